import contextlib
import struct

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from srctools.filesys import VirtualFileSystem
from srctools.mdl import Model

from levelport.core.errors import FormatError, UnsupportedFormatError
from levelport.formats.source.studio import read_phy, read_studio
from support.judges import corpus_files
from support.studio import Box, ModelBuilder
from support.vbsp import packed_files

MDL = "models/thing.mdl"


def opened(files, path=MDL):
    return read_studio(path, files[path], files.get)


def geometry_of(builder, body=0, sequence=""):
    studio = opened(builder.files())
    return studio.geometry(studio.mdl.choices(body), studio.bone_places(sequence))


def box_of(points):
    return np.array([points.min(axis=0), points.max(axis=0)])


def clockwise_share(geometry):
    a, b, c = geometry.positions[geometry.triangles].transpose(1, 0, 2)
    return ((np.cross(b - a, c - a) * geometry.normals[geometry.triangles].sum(axis=1)).sum(axis=1) < 0).mean()


@pytest.mark.parametrize("version", [44, 49])
@pytest.mark.parametrize("form", [{}, {"wide_groups": True}, {"strips": True}, {"fix_ups": True}], ids=str)
def test_every_form_gives_the_same_box(version, form):
    geometry = geometry_of(ModelBuilder(version=version, **form))
    assert geometry.positions.tolist() == Box().vertices()["position"].tolist()
    assert (len(geometry.triangles), clockwise_share(geometry)) == (12, 1)


def test_body_picks_one_choice_of_each_part():
    def high(top):
        return [Box(maxs=(1, 1, top))]

    builder = ModelBuilder(body=[[high(1), high(2)], [[], high(3), high(4)]])
    tops = [sorted(set(geometry_of(builder, body).positions[:, 2]) - {0}) for body in range(7)]
    assert tops == [[1], [2], [1, 3], [2, 3], [1, 4], [2, 4], [1]]
    assert geometry_of(builder, 5).light_rows.tolist() == [*range(24, 48), *range(72, 96)]


TURN = Rotation.from_euler("xyz", (50, -40, 70), degrees=True)
X, Y, Z, W = TURN.as_quat()
QUATERNION_48 = struct.pack("<3H", round((X + 1) * 32768), round((Y + 1) * 32768), round((Z + 1) * 16384))
QUATERNION_64 = struct.pack("<Q", sum(round((v + 1) * 2**20) << 21 * n for n, v in enumerate((X, Y, Z))))
FROM_Y = [round(value * 23168) + 16384 for value in (Y, Z, W)]  # X is left out, and is positive
MOVE = struct.pack("<3e", 1, 2, 3)
CURVES = struct.pack("<6h", 12, 16, 20, 18, 22, 26) + b"".join(
    struct.pack("<2Bh", 1, 1, value) for value in (50, -40, 70, 2, 4, 6)
)
ANIMATIONS = {
    "48 bits": (0, b"\0\x03\0\0" + QUATERNION_48 + MOVE),
    "64 bits": (0, b"\0\x21\0\0" + QUATERNION_64 + MOVE),
    "curves": (0, b"\0\x0c\0\0" + CURVES),
    "by frame": (0x40, struct.pack("<6iB", 25, 31, 12, 0, 0, 0, 0x12) + QUATERNION_48 + struct.pack("<3f", 1, 2, 3)),
    "smallest three": (
        0x40,
        struct.pack("<6iB3H", 31, 25, 6, 0, 0, 0, 0x81, FROM_Y[0], FROM_Y[1] | 0x8000, FROM_Y[2]) + MOVE,
    ),
}


@pytest.mark.parametrize("name", ANIMATIONS)
def test_a_model_stands_in_the_first_frame_of_its_sequence(name):
    builder = ModelBuilder(version=49, static=False, sequences={"still": (0, b"\xff\0\0\0")} | ANIMATIONS)
    stored, posed = Box().vertices(), geometry_of(builder, sequence=name.upper())
    assert posed.positions == pytest.approx(TURN.apply(stored["position"]) + np.array([1, 2, 3]), abs=0.02)
    assert posed.normals == pytest.approx(TURN.apply(stored["normal"]), abs=0.001)
    assert geometry_of(builder, sequence="unknown").positions == pytest.approx(stored["position"])


def test_without_an_animation_a_model_gets_the_compilers_quarter_turn():
    assert box_of(geometry_of(ModelBuilder(static=False)).positions).tolist() == [[-16, -8, 0], [16, 8, 64]]


def test_hulls_are_the_leaves_of_the_tree():
    boxes = [Box((n, -2, 3), (n + 1, 5, 9)) for n in range(3)]
    pieces = read_phy("thing.phy", ModelBuilder(hulls=boxes).phy())
    assert [piece.bone for piece in pieces] == [None] * 3
    assert np.array([piece.points for piece in pieces]) == pytest.approx(np.array([box.corners for box in boxes]))


def test_refusals_name_the_file_and_the_cause():
    files = ModelBuilder().files()
    with pytest.raises(UnsupportedFormatError, match=r"thing\.mdl.*version 37"):
        opened(ModelBuilder(version=37).files())
    with pytest.raises(FormatError, match=r"thing\.vvd.*not found"):
        opened({MDL: files[MDL]})
    for name, at in (("models/thing.vvd", 8), ("models/thing.dx90.vtx", 16)):
        with pytest.raises(FormatError, match=f"{name}.*another model"):
            opened(files | {name: files[name][:at] + bytes(4) + files[name][at + 4 :]})


@pytest.mark.parametrize("suffix", ["mdl", "vvd", "dx90.vtx", "phy"])
def test_damage_raises_only_format_errors(suffix):
    files = ModelBuilder(version=49, static=False, sequences=ANIMATIONS, fix_ups=True, hulls=[Box()] * 2).files()
    name, random = f"models/thing.{suffix}", np.random.default_rng(1)
    whole, refused = files[name], 0
    for at in range(0, min(len(whole), 3600) - 4, 4):
        word = struct.pack("<i", random.choice([-1, -28, 0, 3, 255, 2**31 - 1, -(2**31)]))
        for data in (whole[:at], whole[:at] + word + whole[at + 4 :]):
            refused += 1
            with contextlib.suppress(FormatError), np.errstate(all="ignore"):
                if suffix == "phy":
                    read_phy(name, data)
                else:
                    studio = opened(files | {name: data})
                    studio.geometry(studio.mdl.choices(0), studio.bone_places("curves"))
                    studio.mdl.material_paths(0, 0)
                refused -= 1
    assert refused > 50


REAL = [
    *corpus_files("source/mdl/*.mdl"),
    *(case for name in ("fy_mario_quick", "soccer_cps", "hns_floppy") for case in corpus_files(f"source/maps/{name}*")),
]


@pytest.mark.parametrize("path", REAL)
def test_real_models_agree_with_their_own_boxes_and_with_srctools(path):
    is_loose = path.suffix == ".mdl"
    files = (
        {one.name: one.read_bytes() for one in path.parent.glob(f"{path.stem}.*")} if is_loose else packed_files(path)
    )
    names = [name for name in files if name.endswith(".mdl")]
    assert names
    for name in names:
        studio = opened(files, name)
        geometry, hull = studio.geometry(studio.mdl.choices(0), studio.bone_places()), studio.mdl.hull
        assert clockwise_share(geometry) > 0.98
        points = geometry.positions
        if phy := files.get(name[:-3] + "phy"):
            points = np.concatenate([points, *(piece.points for piece in read_phy(name, phy))])
        # The compiler's box is around the mesh and its hulls. An animation, or the author, can widen it.
        margins = (box_of(points) - hull) * [[1], [-1]]
        assert margins.min() > -0.01
        assert np.median(margins) < 1

        system = VirtualFileSystem({name: files[name]})
        theirs = Model(system, system[name])
        assert (studio.mdl.version, hull.ravel().tolist()) == (theirs.version, [*theirs.hull_min, *theirs.hull_max])
        for skin, materials in enumerate(theirs.skins):
            ours = {studio.mdl.material_paths(slot, skin)[0].rpartition("/")[2] for slot in geometry.slots}
            assert ours == {material.lower().rpartition("/")[2] for material in materials}
