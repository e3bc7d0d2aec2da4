"""Whatever is done to a map, it is refused with a `FormatError` or gives a level that can be written."""

import functools
import re

import numpy as np
import pytest

import levelport
from levelport.core.errors import FormatError
from levelport.core.images import Image, PixelFormat
from levelport.formats.source.lumps import Contents, Lump, SurfaceFlag
from levelport.formats.source.vtf import write_vtf
from support.vbsp import MapBuilder, cut_lump, lump_bytes, replace_lump

QUAD = [(0, 0, 0), (0, 128, 0), (64, 128, 0), (64, 0, 0)]
# -1, the ends of the integers, NaN, infinity, the largest float and small counts.
WORDS = np.array(
    [0, 0xFFFFFFFF, 0x7FFFFFFF, 0x80000000, 0x7FC00000, 0x7F800000, 0x7F7FFFFF, 0x7FFF7FFF, 1, 5, 300], "<u4"
)


@functools.cache
def sample():
    b = MapBuilder()
    b.box((-64, -64, -16), (64, 64, 0), "floor", flags=SurfaceFlag.BUMP_LIGHT, primitive="strip", luxel=64)
    b.hull([(0, 0, 0), (64, 0, 0), (0, 32, 0), (0, 0, 48)], "water", contents=Contents.WATER, bevels=True)
    b.box((0, 0, 0), (8, 8, 64), model=b.brush_entity("func_door", origin=(4, 4, 32), rendermode=2, renderamt=99))
    b.displacement(QUAD, "floor", offsets=8, alphas=128)
    b.entity("info_player_start", ("OnUser1", "a,Kill,,0.5,1"), origin=(1, 2, 3), angles=(0, 90, 0))
    b.entity("light_environment", _light=(255, 255, 255, 200), _ambient=(9, 9, 9, 20), pitch=-45, _lightscaleHDR=1)
    b.entity("light_spot", _light=(255, 255, 255, 200), _cone=40, _linear_attn=1, _distance=300, style=32, spawnflags=1)
    b.entity("light", _light=(255, 255, 255, 200), _fifty_percent_distance=50, _zero_percent_distance=99)
    b.entity("infodecal", texture="floor", origin=(9, 9, 1))
    b.entity("sky_camera", origin=(9, 9, 99), scale=16, fogenable=1, fogstart=9, fogend=99, fogcolor=(1, 2, 3))
    b.entity("env_fog_controller", fogenable=1, fogstart=9, fogend=99, fogmaxdensity=0.5)
    b.entity("env_wind", minwind=9, maxwind=99, angles=(0, 9, 0))
    b.entity("ambient_generic", message="a.wav", radius=99, health=5, pitch=99)
    b.entity("env_soundscape", soundscape="a", radius=99)
    b.overlay("floor", (9, 9, 0), [(-8, 8), (-8, -8), (8, -8), (8, 8)], range(20))
    b.cubemaps += [(0, 0, 9), (900, 0, 9)]
    b.area((-999, -999, -999), (999, 999, 999))
    b.area((-999, -999, 0), (999, 999, 999))
    b.static_prop("models/crate.mdl")
    b.pack("materials/floor.vmt", "LightmappedGeneric { $basetexture floor }")
    b.pack("materials/floor.vtf", write_vtf([Image(PixelFormat.RGBA8, 4, 4, [bytes(64)])]))
    for style in (0, 1):
        b.light(lambda *_: 0.5, style=style)
    b.light(lambda *_: 0.5, hdr=True)
    return b.build()


def corrupted(content, random, share):
    """With about this share of its words replaced, and at least one."""
    content = bytearray(content)
    for _ in range(int(len(content) / 4 * share) + 1):
        at = random.integers(max(len(content) // 2, 1)) * 2
        word = random.choice(WORDS).tobytes() if random.random() < 0.7 else random.bytes(4)
        at -= at % 4 if random.random() < 0.7 else 0
        content[at : at + 4] = word[: len(content) - at]
    return bytes(content)


def survives(load, data, folder):
    """Whether the map was converted."""
    try:
        level = load(data)
    except FormatError as error:
        assert "map.bsp" in str(error)  # noqa: PT017 (a refusal is only one of the good endings)
        return False
    for mesh in level.meshes:
        assert all(np.isfinite(values).all() for values in (mesh.positions, mesh.normals, mesh.uvs))
        assert mesh.lightmap_uvs is None or np.isfinite(mesh.lightmap_uvs).all()
        assert 0 <= mesh.triangles.min() <= mesh.triangles.max() < len(mesh.positions)
    for target in ("godot", "gltf", "json"):
        levelport.save(level, folder / target, to=target)
    return True


@pytest.mark.parametrize("lump", [lump for lump in Lump if lump_bytes(sample(), lump)], ids=lambda lump: lump.name)
def test_a_lump_that_is_missing_cut_or_corrupted(load, tmp_path, lump):
    content, random = lump_bytes(sample(), lump), np.random.default_rng(lump)
    changes = [cut_lump(sample(), lump, length) for length in (0, len(content) // 2)]
    changes += [replace_lump(sample(), lump, corrupted(content, random, share)) for share in (0.02, 0.2, 2)]
    converted = [survives(load, data, tmp_path) for data in changes]
    assert converted[0] or lump is Lump.TEXDATA_STRINGS


def test_a_corrupted_header(load, tmp_path):
    random = np.random.default_rng(0)
    damaged = [corrupted(sample()[:1036], random, 0) + sample()[1036:] for _ in range(25)]
    assert {survives(load, data, tmp_path) for data in damaged} == {False, True}


@pytest.mark.parametrize(
    "number", ["0", "-1", "1e999", "-1e999", "1e-320", "1e-40", "nan", "", "9" * 400], ids=lambda n: n[:6]
)
def test_entities_with_absurd_numbers(load, tmp_path, number):
    text = re.sub(rb'(?<=[" ])-?[\d.]+(?=[" ])', number.encode(), lump_bytes(sample(), Lump.ENTITIES))
    assert survives(load, replace_lump(sample(), Lump.ENTITIES, text), tmp_path)


@pytest.mark.parametrize("piece", ["_1", "_depth_1", "maps/a/", "tools/", "sky\n", "fence"])
def test_long_names_end(load, piece):
    """Patterns that go back over such names take minutes."""
    b = MapBuilder()
    for index in range(20):
        b.face(QUAD, f"maps/{index}/{piece * (4000 // len(piece))}x")
        b.brush_entity(f"func_{piece * 20_000}!")
    assert load(b).ledger["faces"].converted == 20


@pytest.mark.parametrize(
    "data", [MapBuilder().build(), b"VBSP\x14\0\0\0" + bytes(1028)], ids=["no geometry", "no lumps"]
)
def test_an_empty_map_is_an_empty_level(load, tmp_path, data):
    assert survives(load, data, tmp_path)
    assert load(data).instances == []
