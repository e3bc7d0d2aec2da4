"""The map writer that other tests rely on, judged by srctools' reader."""

import struct

import numpy as np
import pytest
from srctools import Vec
from srctools.bsp import BSP, BSP_LUMPS

from levelport.formats.source import lumps
from levelport.formats.source.lumps import Contents, Lump, SurfaceFlag
from support.vbsp import MapBuilder, cut_lump, lump_bytes, lump_file, replace_lump

VARIANTS = [
    {"version": 19},
    {"version": 20},
    {"version": 20, "lzma": True},
    {"version": 21},
    {"version": 21, "l4d2_order": True},
]
WEDGE = [(0, 0, 0), (64, 0, 0), (0, 32, 0), (64, 32, 0), (64, 0, 48), (64, 32, 48)]
QUAD = [(0, 0, 0), (0, 128, 0), (64, 128, 0), (64, 0, 0)]


@pytest.fixture
def judge(tmp_path):
    def read(data):
        (tmp_path / "map.bsp").write_bytes(data)
        return BSP(tmp_path / "map.bsp")

    return read


def sample():
    b = MapBuilder(skyname="sky_day")
    b.box((-256, -256, -16), (256, 256, 0), "stone/floor", sides={"bottom": "tools/toolsnodraw"})
    b.hull(WEDGE, "stone/ramp", bevels=True)
    b.box((-64, -64, 0), (16, 16, 32), "tools/toolsplayerclip")
    door = b.brush_entity("func_door", ("OnOpen", "a,Kill,,0,-1"), ("OnOpen", "b,Kill,,1,1"), origin=(100, 64, 56))
    b.box((68, 60, 0), (132, 68, 112), "wood/door", model=door)
    b.displacement(QUAD, "nature/blend", start=1, offsets=8)
    b.entity("info_player_start", origin=(0, -128, 1.5))
    b.static_prop("models/crate.mdl", (1, 2, 3), angles=(0, 90, 0), skin=2, flags=1, scale=2)
    b.static_prop("models/bush.mdl", (4, 5, 6), solid=0)
    b.pack("materials/stone/floor.vmt", "LightmappedGeneric {}")
    b.light(lambda positions, normals: 0.5)
    return b


def corners(face):
    return np.array([tuple(edge.a) for edge in face.edges])


def area_along_normal(face, triangles):
    """Positive for clockwise triangles."""
    a, b, c = corners(face)[np.array(triangles).T]
    return np.cross(c - a, b - a) @ tuple(face.plane.normal) / 2


def fan(face):
    return [(0, at, at + 1) for at in range(1, len(face.edges) - 1)]


def table(bsp, index, layout):
    return np.frombuffer(bsp.get_lump(BSP_LUMPS(index)), layout)


def light_of(luxels):
    return luxels["colour"] * 2.0 ** luxels["exponent"][:, None] / 255


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_srctools_sees_what_was_built(judge, variant):
    bsp = judge(sample().build(**variant))
    assert [(len(brush.sides), brush.contents.value) for brush in bsp.brushes] == [(6, 1), (7, 1), (6, 0x10000), (6, 1)]
    assert [side.is_bevel_plane for side in bsp.brushes[1].sides] == [True, False, False, False, False, True, False]
    materials = ["stone/floor"] * 5 + ["stone/ramp"] * 5 + ["nature/blend"] + ["wood/door"] * 6
    assert [face.texinfo.mat for face in bsp.faces] == materials
    for face in bsp.faces:
        assert area_along_normal(face, fan(face)).sum() == pytest.approx(face.area)
        assert corners(face) @ tuple(face.plane.normal) == pytest.approx(face.plane.dist, abs=1e-4)

    door, start = bsp.ents.entities
    assert (bsp.ents.spawn["skyname"], start["origin"]) == ("sky_day", "0 -128 1.5")
    assert [(output.output, output.target) for output in door.outputs] == [("OnOpen", "a"), ("OnOpen", "b")]
    model = bsp.bmodels[door]
    assert (tuple(model.mins), tuple(model.maxes), len(model.faces)) == ((-32, -4, -56), (32, 4, 56), 6)
    assert model.node.test_point(Vec(0, 0, 0)).brushes == [bsp.brushes[3]]

    assert [(prop.model, tuple(prop.origin), prop.angles.yaw, prop.skin, prop.solidity) for prop in bsp.props] == [
        ("models/crate.mdl", (1, 2, 3), 90, 2, 6),
        ("models/bush.mdl", (4, 5, 6), 0, 0, 0),
    ]
    assert bsp.pakfile.read("materials/stone/floor.vmt") == b"LightmappedGeneric {}"


@pytest.mark.parametrize(
    ("version", "props"), [(19, 4), (19, 5), (20, 6), (20, 7), (20, 8), (21, 9), (20, 10), (21, 10), (21, 11)]
)
def test_every_prop_layout(judge, version, props):
    crate, bush = judge(sample().build(version, prop_version=props)).props
    assert (crate.flags.value, tuple(bush.origin)) == (1, (4, 5, 6))
    assert np.allclose(tuple(crate.scaling) if props == 11 else 2, 2)


def test_each_leaf_lists_the_brushes_that_contain_its_points(judge):
    b, random = MapBuilder(), np.random.default_rng(1)
    for _ in range(4):
        b.hull(random.integers(-64, 64, (5, 3)))
        b.box(low := random.integers(-64, 32, 3), low + random.integers(16, 48, 3), contents=Contents.WATER)
    bsp = judge(b.build())
    hits = 0
    for point in random.uniform(tuple(bsp.nodes[0].mins), tuple(bsp.nodes[0].maxes), (1000, 3)):
        inside = [at for at, brush in enumerate(b.brushes) if all(n @ point < d for n, d in brush.planes)]
        assert bsp.nodes[0].test_point(Vec(*point)).brushes == [bsp.brushes[at] for at in inside]
        hits += bool(inside)
    assert hits > 50


def test_faces_are_listed_by_the_leaves_in_front_of_them(judge):
    bsp = judge(sample().build())
    floor = next(face for face in bsp.faces if face.plane.normal.z == 1)
    leaf = bsp.nodes[0].test_point(Vec(-200, -200, 1))
    assert any(face is floor for face in leaf.faces)


def test_an_empty_map_has_a_tree(judge):
    bsp = judge(MapBuilder().build())
    assert (bsp.faces, bsp.nodes[0].test_point(Vec(0, 0, 0)).brushes) == ([], [])


@pytest.mark.parametrize("kind", ["list", "strip"])
def test_primitives_cover_their_face(judge, kind):
    b = MapBuilder()
    b.face([(0, 0, 0), (0, 32, 0), (0, 64, 0), (64, 64, 0), (64, 0, 0)], primitive=kind)
    (face,) = judge(b.build()).faces
    (primitive,) = face.primitives
    at = primitive.indexed_verts
    strip = [(at[i + i % 2], at[i + 1 - i % 2], at[i + 2]) for i in range(len(at) - 2)]
    areas = area_along_normal(face, strip if primitive.is_tristrip else np.reshape(at, (-1, 3)))
    assert (bool(primitive.is_tristrip), len(areas), areas.sum()) == (kind == "strip", 3, 64 * 64)
    assert areas.min() > 0


def test_carving_leaves_the_closed_surface_of_the_union(judge):
    b = MapBuilder(carve=True)
    b.box((0, 0, 0), (64, 64, 16))
    b.box((0, 16, 8), (32, 48, 48))
    faces = judge(b.build()).faces
    assert sum(face.area for face in faces) == 2 * 64 * 64 + 4 * 64 * 16 + 4 * 32 * 32
    edges = sorted((tuple(edge.a), tuple(edge.b)) for face in faces for edge in face.edges)
    assert edges == sorted((end, start) for start, end in edges)


def test_thin_bytes_missing_texinfo_and_smooth_normals():
    b = MapBuilder()
    b.box((-8, -8, -8), (8, 8, 8), thin=True, normals=lambda positions: positions).side("top").has_texinfo = False
    data = b.build(21)
    sides = np.frombuffer(lump_bytes(data, Lump.BRUSH_SIDES), lumps.BRUSH_SIDE)
    assert (sides["thin"].tolist(), sides["texinfo"][5]) == ([1] * 6, -1)
    assert np.abs(np.frombuffer(lump_bytes(data, Lump.VERTEX_NORMALS), "<f4")) == pytest.approx([3**-0.5] * 24)
    assert len(lump_bytes(data, Lump.VERTEX_NORMAL_INDICES)) == 2 * 5 * 4


def test_luxels_hold_the_light_at_their_place_in_the_world(judge):
    b = MapBuilder()
    model = b.brush_entity("func_brush", origin=(16, 32, 48))
    b.box((16, 16, 16), (80, 48, 64), model=model, flags=SurfaceFlag.BUMP_LIGHT)
    b.light(lambda positions, normals: positions / 64)
    b.light(lambda positions, normals: 0.25, style=32)
    bsp = judge(b.build())
    light = light_of(table(bsp, Lump.LIGHTING, lumps.LUXEL))
    for record, face in zip(table(bsp, Lump.FACES, lumps.FACE), bsp.faces, strict=True):
        info, (width, height) = face.texinfo, record["luxel_size"] + 1
        images = light[record["light_offset"] // 4 :][: 8 * width * height].reshape(2, 4, height, width, 3)
        assert record["styles"].tolist() == [0, 32, 255, 255]
        assert np.allclose(images[1], 0.25, atol=0.01)
        for edge in face.edges:
            u = edge.a.dot(info.lightmap_s_off) + info.lightmap_s_shift - record["luxel_mins"][0]
            v = edge.a.dot(info.lightmap_t_off) + info.lightmap_t_shift - record["luxel_mins"][1]
            assert images[0, 0, round(v), round(u)] == pytest.approx(np.add(tuple(edge.a), (16, 32, 48)) / 64, abs=0.01)


def test_hdr_only_light_leaves_zeros_in_the_plain_faces(judge):
    b = MapBuilder()
    b.face(QUAD)
    b.light(lambda positions, normals: 4 * normals, hdr=True)
    bsp = judge(b.build())
    (plain,), (hdr,) = table(bsp, Lump.FACES, lumps.FACE), table(bsp, Lump.FACES_HDR, lumps.FACE)
    assert (plain["light_offset"], plain["styles"].tolist(), hdr["light_offset"]) == (0, [0] * 4, 4)
    assert not bsp.get_lump(BSP_LUMPS.LIGHTING)
    assert np.allclose(light_of(table(bsp, Lump.LIGHTING_HDR, lumps.LUXEL)), (0, 0, 4), atol=0.02)


def test_a_displacement_runs_from_its_start_corner():
    b = MapBuilder()
    b.displacement(QUAD, power=3, start=1, offsets=lambda flat: flat[..., 0], alphas=lambda flat: flat[..., 1])
    data = b.build()
    (info,) = np.frombuffer(lump_bytes(data, Lump.DISPINFO), lumps.DISPINFO)
    grid = np.frombuffer(lump_bytes(data, Lump.DISP_VERTICES), lumps.DISP_VERTEX).reshape(9, 9)
    assert (info["start"].tolist(), info["power"]) == ([0, 128, 0], 3)
    assert grid["distance"][:, 0].tolist() == list(range(0, 65, 8))
    assert grid["alpha"][0].tolist() == list(range(128, -1, -16))


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_replacing_and_cutting_a_lump(judge, variant):
    data = sample().build(**variant)
    bsp = judge(replace_lump(data, Lump.ENTITIES, b'{\n"classname" "worldspawn"\n"new" "1"\n}\n\0'))
    assert (bsp.ents.spawn["new"], len(bsp.brushes)) == ("1", 4)
    assert judge(cut_lump(data, Lump.LIGHTING)).get_lump(BSP_LUMPS.LIGHTING) == b""
    assert lump_bytes(cut_lump(data, Lump.FACES, -3), Lump.FACES) == lump_bytes(data, Lump.FACES)[:-3]


def test_a_lump_file_carries_the_revision_of_its_map(judge):
    data = lump_file(Lump.ENTITIES, b"{}\0")
    offset, index, _, length, revision = struct.unpack_from("<5i", data)
    assert (index, data[offset : offset + length], revision) == (0, b"{}\0", judge(MapBuilder().build()).map_revision)
