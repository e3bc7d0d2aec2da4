import bz2
import struct

import numpy as np
import pytest
from srctools.bsp import BSP

from levelport.core.errors import FormatError
from levelport.formats.source.bsp import Bsp
from levelport.formats.source.static_props import read_static_props
from levelport.formats.source.vertex_light import read_vertex_light
from support.judges import corpus_files
from support.studio import CHECKSUM, vertex_light
from support.vbsp import container

FRONT = struct.pack("<6f3H2Bi5f", 1, 2, 3, 4, 5, 6, 0, 0, 0, 6, 2, 3, 0, 0, 7, 8, 9)
FADE, ANY_HARDWARE, RED, WHITE = struct.pack("<f", 1), bytes(4), b"\xff\0\0\xff", b"\xff" * 4
LIGHTMAPPED = FADE + ANY_HARDWARE + struct.pack("<I2H", 2, 32, 32)
TINTED = FADE + ANY_HARDWARE + RED


def props_of(record, version, map_version=20):
    leaves = struct.pack("<i", 1) + bytes(4 if version >= 12 else 2)
    lump = struct.pack("<i128s", 1, b"a.mdl\0junk") + leaves + struct.pack("<i", 2) + record * 2
    data = container.write_map({}, [(b"sprp", version, lump)], {}, version=map_version, l4d2_order=False, lzma=False)
    return read_static_props(Bsp("map", data))


@pytest.mark.parametrize(
    ("version", "map_version", "rest", "tint", "scale"),
    [
        (4, 19, b"", WHITE, 1),
        (5, 19, FADE, WHITE, 1),
        (6, 20, FADE + ANY_HARDWARE, WHITE, 1),
        (7, 20, TINTED, RED, 1),
        (7, 20, LIGHTMAPPED, WHITE, 1),
        (8, 20, TINTED, RED, 1),
        (9, 21, TINTED + bytes(4), RED, 1),
        (10, 20, LIGHTMAPPED, WHITE, 1),
        (10, 21, TINTED + bytes(8), RED, 1),
        (11, 21, TINTED + bytes(8) + struct.pack("<f", 2.5), RED, 2.5),
        (11, 20, LIGHTMAPPED + RED + bytes(4), RED, 1),
        (12, 20, TINTED + bytes(8) + struct.pack("<f", 2.5), RED, 2.5),
        (5, 20, FADE + bytes(128), WHITE, 1),
    ],
    ids=lambda value: len(value) if isinstance(value, bytes) else None,
)
def test_layouts(version, map_version, rest, tint, scale):
    props = props_of(FRONT + rest, version, map_version)
    assert props.names == ["a.mdl"]
    second = [np.ravel(column[1]).tolist() for column in props[1:]]
    assert second == [[0], [1, 2, 3], [4, 5, 6], [scale], [6], [3], list(tint), [7, 8, 9], [False]]


def test_the_old_flags_byte_of_a_lightmapped_prop_is_junk():
    assert np.isnan(props_of(FRONT + FADE + bytes(12), 10).lighting_origins).all()


@pytest.mark.parametrize(("highest", "is_weak"), [(81, True), (95, False)])
def test_props_for_old_graphics_cards(highest, is_weak):
    assert props_of(FRONT + FADE + struct.pack("<2H", 0, highest), 6).for_weak_hardware.tolist() == [is_weak] * 2


NAMES = ("hns_floppytown", "es_cave3", "ar_churches", "testmap", "fy_mario_quick", "gg_quad_7")


@pytest.mark.parametrize("path", [case for name in NAMES for case in corpus_files(f"source/maps/{name}*")])
def test_real_props_agree_with_srctools(path, tmp_path):
    data = bz2.decompress(path.read_bytes()) if path.suffix == ".bz2" else path.read_bytes()
    (tmp_path / "map.bsp").write_bytes(data)
    ours, theirs = read_static_props(Bsp("map", data)), BSP(tmp_path / "map.bsp").props
    assert theirs
    assert [ours.names[model] for model in ours.models] == [prop.model for prop in theirs]
    assert ours.angles % 360 == pytest.approx(np.array([list(prop.angles) for prop in theirs]), abs=1e-3)
    rows = np.column_stack([ours.origins, ours.scales, ours.solids, ours.skins, ours.tints[:, :3]]).tolist()
    assert rows == [[*prop.origin, prop.scaling.x, prop.solidity, prop.skin, *prop.tint] for prop in theirs]
    assert np.isfinite(ours.lighting_origins[:, 0]).tolist() == [bool(prop.flags.value & 2) for prop in theirs]


def test_vertex_light_is_that_of_the_finest_detail():
    data = vertex_light([(1, 2, 3), (4, 5, 6)])
    for stored in (data, container._compressed(data)):
        light = read_vertex_light("sp_0.vhv", stored)
        assert (light.checksum, light.colours.tolist()) == (CHECKSUM, [[1, 2, 3], [4, 5, 6]])
    with pytest.raises(FormatError, match=r"sp_0\.vhv.*end of the file"):
        read_vertex_light("sp_0.vhv", data[:-1])


def test_three_colours_are_mixed_as_light():
    light = read_vertex_light("sp_0.vhv", vertex_light([[(255, 9, 0), (0, 9, 0), (0, 9, 0)]]))
    assert light.colours.tolist() == [[round(255 * (1 / 3) ** (1 / 2.2)), 9, 0]]
