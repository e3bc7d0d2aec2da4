import hashlib
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from levelport.core.images import Image, PixelFormat
from levelport.passes.stand_ins import art, pictures
from levelport.passes.stand_ins.art.dxt import encode_alpha, encode_colour
from levelport.rules.textures import generics

TILED = sorted({one.picture for one in generics().values() if one.use in ("tiled", "cut-out")})
PRINT_DIGEST = """
import hashlib, sys
from levelport.passes.stand_ins.pictures import picture, pictures_folder
one = picture("brick", pictures_folder())
print(hashlib.sha256(b"".join(one.image.mips + one.normals.mips)).hexdigest(), one.average)
print("levelport.passes.stand_ins.art" in sys.modules)
"""


def test_the_version_follows_the_generators():
    code = "".join(path.read_text("utf-8") for path in sorted(Path(art.__file__).parent.glob("*.py")))
    digest = hashlib.sha256(code.encode()).hexdigest()[:8]
    assert digest == pictures.ART_VERSION, f"set ART_VERSION to {digest}, or users keep the old textures"


def test_each_generic_material_has_a_painter_and_each_painter_a_use():
    assert {one.picture for one in generics().values()} == set(art.PAINTERS)


@pytest.mark.parametrize("name", sorted(art.PAINTERS))
def test_a_picture_has_all_mips_its_stated_average_and_no_seam(name, tmp_path):
    picture = pictures.picture(name, tmp_path)
    assert (len(picture.image.mips), len(picture.normals.mips)) == (9, 8)
    texels = picture.image.linear()
    average = np.average(texels[..., :3].reshape(-1, 3), axis=0, weights=texels[..., 3].ravel())
    assert average == pytest.approx(picture.average, rel=0.05)
    assert picture.normals.rgba().mean(axis=(0, 1))[:2] == pytest.approx(127.5, abs=6)
    if name in TILED:
        assert texels[..., 1].std() > 0.01 * average[1]
        for lines in (texels[..., 1], texels[..., 1].T):
            steps = np.abs(lines - np.roll(lines, 1, axis=0)).mean(axis=1)
            assert steps[0] <= 1.5 * steps[1:].max() or name == "corrugated"  # whose sheets overlap just there


def test_normals_point_down_the_image_below_a_ridge(tmp_path):
    normals = pictures.picture("grate", tmp_path).normals.rgba()
    assert normals[1:3, 5, 1].max() > 170  # a bar lies along the top edge
    assert normals[-3:-1, 5, 1].min() < 85
    assert normals[10, 1:3, 0].max() > 170


def test_pillow_decodes_our_blocks_to_what_went_in():
    ramp = np.linspace(0, 1, 16, dtype=np.float32)[:, None]
    colour = np.stack([0.8 - 0.2 * ramp, 0.3 + 0.1 * ramp, 0.5 + 0 * ramp])
    block = np.hstack([encode_alpha(ramp), encode_colour(colour)]).tobytes()
    decoded = Image(PixelFormat.DXT5, 4, 4, [block]).rgba().reshape(16, 4) / 255
    assert np.abs(decoded[:, :3] - colour[..., 0].T).max() < 0.05
    assert np.abs(decoded[:, 3:] - ramp).max() < 0.08


def test_any_state_of_the_cache_gives_the_same_bytes(tmp_path):
    def start(home):
        environment = os.environ | {"LEVELPORT_HOME": str(home)}
        return subprocess.Popen([sys.executable, "-c", PRINT_DIGEST], env=environment, stdout=-1, text=True)

    def result(process):
        return process.communicate(timeout=60)[0].splitlines()

    first, second = map(result, [start(tmp_path), start(tmp_path)])
    assert first[0] == second[0]
    assert result(start(tmp_path)) == [first[0], "False"]
    (kept,) = (path for path in tmp_path.rglob("*") if path.is_file())
    whole = kept.read_bytes()
    for damaged in (b"", whole[:5000], whole[:900] + bytes(8) + whole[908:]):
        kept.write_bytes(damaged)
        assert result(start(tmp_path)) == [first[0], "True"]
        assert kept.read_bytes() == whole
    assert result(start(kept)) == [first[0], "True"]  # no folder can be made inside a file
