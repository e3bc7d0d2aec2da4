import struct

import numpy as np
import pytest

from levelport.core.errors import FormatError, LimitError, UnsupportedFormatError
from levelport.formats.source.bsp import Bsp
from levelport.formats.source.game_lumps import count_static_props
from levelport.formats.source.lumps import Lump
from levelport.formats.source.relatives import is_bsp
from levelport.formats.source.tree import brush_models
from support.vbsp import MapBuilder, cut_lump, lump_bytes, replace_lump


def sample(**options):
    b = MapBuilder()
    b.box((0, 0, 0), (64, 64, 16), "stone/floor")
    b.box((0, 0, 16), (8, 8, 64), "wood/door", model=b.brush_entity("func_door"))
    for step in range(40):
        b.static_prop("models/crate.mdl", (step, 0, 0))
    return b.build(**options)


@pytest.mark.parametrize("lzma", [False, True])
@pytest.mark.parametrize(("version", "l4d2_order"), [(19, False), (20, False), (21, False), (21, True)])
def test_every_container_gives_the_same_records(version, l4d2_order, lzma):
    bsp = Bsp("map.bsp", sample(version=version, l4d2_order=l4d2_order, lzma=lzma))
    assert bsp.version == version
    assert bsp.table(Lump.FACES).tobytes() == lump_bytes(sample(), Lump.FACES)
    assert bsp.table(Lump.LEAVES).itemsize == (56 if version == 19 else 32)
    assert bsp.texture_names == ["stone/floor", "wood/door"]
    assert brush_models(bsp).tolist() == [0, 1]
    assert count_static_props(bsp) == 40


def test_a_cut_off_file_names_the_lumps_past_its_end():
    data = sample()
    with pytest.raises(FormatError, match=r"map\.bsp: the file is cut off.*: lump 40 \(pakfile\)$"):
        Bsp("map.bsp", data[:-5])
    with pytest.raises(FormatError, match=r"past its end: lump 1 \(planes\), lump 2 \(texdata\), .*lump 7 \(faces\)"):
        Bsp("map.bsp", data[: 1040 + len(lump_bytes(data, Lump.ENTITIES))])
    with pytest.raises(FormatError, match="cut off inside its 1036-byte header"):
        Bsp("map.bsp", data[:500])


@pytest.mark.parametrize(
    ("start", "name"),
    [
        (struct.pack("<31i", 30, *[124] * 30), "GoldSrc"),
        (struct.pack("<31i", 29, *[124] * 30), "Quake 1"),
        (b"IBSP\x26\0\0\0", "Quake 2"),
        (b"IBSP\x2e\0\0\0", "Quake 3"),
        (b"PSBV\0\0\0\x14", "Xbox 360"),
        (b"VBSP\x19\0\0\0", "Strata"),
        (b"VBSP\x14\0\x04\0", "Dark Messiah"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_engines_are_refused_by_name(start, name):
    assert is_bsp(start + bytes(2000))
    with pytest.raises(UnsupportedFormatError, match=name):
        Bsp("map.bsp", start + bytes(2000))


@pytest.mark.parametrize("data", [b"", b"VBS", b"PSBV is a word", struct.pack("<i", 30) + bytes(200)], ids=len)
def test_other_files_are_no_maps(data):
    assert not is_bsp(data)


def test_records_of_another_size_or_version_are_refused():
    with pytest.raises(UnsupportedFormatError, match=r"lump 7 \(faces\) has 72 bytes"):
        Bsp("map.bsp", replace_lump(sample(), Lump.FACES, bytes(72)))
    with pytest.raises(UnsupportedFormatError, match=r"lump 10 \(leaves\) has version 2"):
        Bsp("map.bsp", replace_lump(sample(), Lump.LEAVES, bytes(56), version=2))


@pytest.mark.parametrize(
    ("offset", "patch", "cause"),
    [(4, b"\xff\xff\xff\xff", "over the limit"), (4, b"\0\0\1\0", "gives"), (12, b"\xff", "damaged")],
)
def test_a_damaged_lzma_lump_is_named(offset, patch, cause):
    data = sample(lzma=True)
    at = data.index(lump_bytes(data, Lump.PLANES)) + offset
    with pytest.raises(FormatError, match=rf"lump 1 \(planes\).*{cause}"):
        Bsp("map.bsp", data[:at] + patch + data[at + len(patch) :]).table(Lump.PLANES)
    with pytest.raises(FormatError, match=r"lump 1 \(planes\)"):
        Bsp("map.bsp", cut_lump(data, Lump.PLANES, -9)).table(Lump.PLANES)


def test_a_tree_with_a_loop_ends():
    nodes = Bsp("map.bsp", sample()).table(Lump.NODES).copy()
    nodes["children"][0] = 0
    assert brush_models(Bsp("map.bsp", replace_lump(sample(), Lump.NODES, nodes))).tolist() == [-1, 1]


def test_records_cannot_ask_for_far_more_than_the_file_holds():
    leaves = Bsp("map.bsp", sample()).table(Lump.LEAVES).copy()
    leaves["first_brush"], leaves["brush_count"] = 0, 65_000
    data = replace_lump(sample(), Lump.LEAF_BRUSHES, np.zeros(65_000, "<u2"))
    data = replace_lump(data, Lump.LEAVES, np.tile(leaves, 4))
    models = np.repeat(Bsp("map.bsp", data).table(Lump.MODELS)[:1], 4 * len(leaves))
    models["head_node"] = -1 - np.arange(len(models))
    with pytest.raises(LimitError, match="brushes in leaves"):
        brush_models(Bsp("map.bsp", replace_lump(data, Lump.MODELS, models)))
