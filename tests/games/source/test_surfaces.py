"""Faces, terrain, light and materials of built maps."""

import numpy as np
import pytest

from levelport.core.images import Image, PixelFormat
from levelport.formats.source import lumps
from levelport.formats.source.lumps import Contents, Lump, SurfaceFlag
from levelport.formats.source.vtf import write_vtf
from levelport.level import Blend
from levelport.level.patches import CHUNK_TRIANGLES
from support.vbsp import MapBuilder, lump_bytes, replace_lump
from support.vbsp.probing import Probe, gap, to_source

QUAD = [(0, 0, 0), (0, 128, 0), (64, 128, 0), (64, 0, 0)]
JUNCTIONS = [(0, 0, 0), (0, 64, 0), (0, 128, 0), (64, 128, 0), (64, 0, 0)]
SPOT = (20, 70, 0)
TEXTURE = write_vtf([Image(PixelFormat.RGBA8, 4, 4, [bytes(64)])])


def floor(material="test/floor", **surface):
    b = MapBuilder()
    b.face(QUAD, material, **surface)
    return b


def look(level, point=SPOT):
    return Probe(level).at(point)[0]


def edited(data, lump, layout, **fields):
    records = np.frombuffer(lump_bytes(data, lump), layout).copy()
    for name, value in fields.items():
        records[name][0] = value
    return replace_lump(data, lump, records)


def ramp(positions, normals=None):
    return np.asarray(positions) @ [(0.004, 0, 0.001), (0, 0.002, 0.001), (0, 0, 0)] + 0.25


def codes(level):
    return [note.code for note in level.ledger.notes if note.code != "unlit"]


def test_every_side_of_a_box_faces_outwards(load):
    b = MapBuilder()
    b.box((-8, -16, -32), (8, 16, 32))
    probe = Probe(load(b))
    assert np.linalg.norm(probe.area_vectors, axis=1).sum() == pytest.approx(2 * (16 * 32 + 32 * 64 + 16 * 64))
    for outwards in (*np.eye(3), *-np.eye(3)):
        hit = probe.at(outwards * (8, 16, 32))[0]
        assert hit.front == pytest.approx(outwards)
        assert hit.normal == pytest.approx(outwards)


@pytest.mark.parametrize("tool", ["nodraw", "trigger", "hint", "skip", "areaportal", "clip"])
def test_tool_surfaces_are_omitted_with_that_reason(load, tool):
    level = load(floor(f"TOOLS/TOOLS{tool.upper()}"))
    assert not level.meshes
    assert level.ledger["faces"].omitted == {"tool surface": 1}


def test_black_is_drawn_although_it_is_among_the_tools(load):
    b = floor("tools/toolsblack")
    b.texture("tools/toolsblack", reflectivity=(0, 0, 0))
    assert look(load(b)).material.colour == (0, 0, 0)


def test_texture_coordinates_count_in_repeats_of_the_stored_size(load):
    b = floor(texture_axes=[(2, 0, 0, 8), (0, -1, 0, 0)])
    b.texture("test/floor", size=(256, 32))
    assert look(load(b)).uv % 1 == pytest.approx([48 / 256, -70 / 32 % 1], abs=1e-5)


def test_a_face_that_begins_with_three_corners_in_a_row(load):
    b = MapBuilder()
    b.face(JUNCTIONS)
    assert look(load(b)).normal == pytest.approx([0, 0, 1])


@pytest.mark.parametrize("count", [1, 0x8001], ids=["plain", "shadow flag"])
@pytest.mark.parametrize("primitive", ["list", "strip"])
def test_a_face_with_primitives_has_their_triangles(load, primitive, count):
    b = MapBuilder()
    b.face(JUNCTIONS, primitive=primitive)
    areas = Probe(load(edited(b.build(), Lump.FACES, lumps.FACE, primitive_count=count))).area_vectors[:, 2]
    assert areas.min() > 1  # a fan would have a flat triangle
    assert areas.sum() == pytest.approx(64 * 128)


@pytest.mark.parametrize("change", [{"vertex_count": 3}, {"first_index": 999}])
def test_unusable_primitives_leave_the_outline(load, change):
    data = edited(floor(primitive="list").build(), Lump.PRIMITIVES, lumps.PRIMITIVE, **change)
    assert Probe(load(data)).area_vectors[:, 2] == pytest.approx([64 * 64] * 2)


def test_smooth_normals_follow_omitted_faces(load):
    b = floor("tools/toolsskybox")
    b.face(QUAD, normals=lambda points: points - (32, 0, -32) - points * (0, 1, 0))
    assert look(load(b), (64, 0, 0)).normal == pytest.approx([0.5**0.5, 0, 0.5**0.5], abs=1e-4)


def test_normals_that_do_not_fit_the_faces_give_way_to_the_plane(load):
    data = floor(normals=lambda points: points + 50).build()
    assert look(load(replace_lump(data, Lump.VERTEX_NORMAL_INDICES, bytes(2)))).normal == pytest.approx([0, 0, 1])


def test_the_world_is_split_into_chunks(load):
    b = MapBuilder()
    for step in range(9):
        b.displacement(np.add(QUAD, (step * 64, 0, 0)), power=4)
    counts = [len(mesh.triangles) for mesh in load(b).meshes]
    assert sum(counts) == 9 * 512
    assert max(counts) <= CHUNK_TRIANGLES


@pytest.mark.parametrize(("start", "power"), [(0, 2), (1, 3), (2, 4), (3, 2)])
def test_terrain_has_its_shape_blend_and_light_from_any_start_corner(load, start, power):
    b = MapBuilder()
    shape = b.displacement(
        QUAD, power=power, start=start, offsets=lambda flat: flat[..., 0] * flat[..., 1] / 256,
        alphas=lambda flat: flat[..., 0] + flat[..., 1], texture_scale=1,
    )  # fmt: skip
    b.light(ramp)
    level = load(b)
    hit = look(level, (16, 96, 6))
    assert hit.blend == pytest.approx(112, abs=0.01)
    assert hit.light == pytest.approx(ramp((16, 96, 6)), rel=0.01)
    assert hit.uv % 1 == pytest.approx([0.25, 0.5], abs=1e-4)
    assert hit.normal @ hit.front > 0.98
    assert (Probe(level).area_vectors[:, 2] > 0).all()
    (terrain,) = level.colliders
    a, second, third = to_source(level, terrain.triangles).transpose(1, 0, 2)
    assert (np.cross(second - a, third - a)[:, 2] > 0).all()
    assert gap(np.concatenate([a, second, third]), shape.positions.reshape(-1, 3)) < 0.01


@pytest.mark.parametrize(("row", "column", "triangles"), [(2, 2, 8), (1, 1, 8), (1, 2, 4), (2, 1, 4)])
def test_terrain_diagonals_alternate(load, row, column, triangles):
    b, heights = MapBuilder(), np.zeros((5, 5))
    heights[row, column] = 32
    b.displacement(QUAD, offsets=heights)
    assert (Probe(load(b)).corners[..., 2].max(axis=1) > 1).sum() == triangles


def test_neighbouring_terrain_shares_its_normals(load):
    b = MapBuilder()
    for shift in (0, -64):
        b.displacement(np.add(QUAD, (shift, 0, 0)), offsets=lambda flat: -np.abs(flat[..., 0]) / 2)
    normals = np.array([hit.normal for hit in Probe(load(b)).at((0, 64, 0))])
    assert np.allclose(normals, (0, 0, 1), atol=1e-4)
    assert len(normals) > 1


@pytest.mark.parametrize(
    ("options", "drawn", "collides"),
    [
        ({"collision_flags": 2 | 8}, True, True),
        ({"collision_flags": 4}, True, False),
        ({"contents": Contents.WINDOW}, True, True),
        ({"contents": Contents.WATER}, True, False),
        ({"material": "tools/toolsinvisibledisplacement"}, False, True),
    ],
)
def test_terrain_that_is_only_seen_or_only_felt(load, options, drawn, collides):
    b = MapBuilder()
    b.displacement(QUAD, **options)
    level = load(b)
    assert (bool(level.meshes), bool(level.colliders)) == (drawn, collides)


@pytest.mark.parametrize("change", [{"power": 30}, {"first_vertex": -1}, {"first_vertex": 26}])
def test_a_damaged_displacement_costs_only_itself(load, change):
    b = MapBuilder()
    b.displacement(QUAD)
    b.displacement(np.add(QUAD, 200))
    level = load(edited(b.build(), Lump.DISPINFO, lumps.DISPINFO, **change))
    assert level.ledger["displacements"].failed == {"it or its face is damaged": 1}
    assert len(Probe(level).corners) == 32


@pytest.mark.parametrize("brightness", [1e-3, 1, 40])
@pytest.mark.parametrize("hdr", [False, True])
def test_baked_light_is_where_it_was_baked(load, hdr, brightness):
    b = floor()
    b.face(np.add(QUAD, (64, 0, 0)), luxel=4)
    b.light(lambda *places: ramp(*places) * brightness, hdr=hdr)
    level = load(b)
    for point in (SPOT, (0, 0, 0), (63, 128, 0), (100, 3, 0), (128, 128, 0)):
        assert look(level, point).light == pytest.approx(ramp(point) * brightness, rel=0.01)


def test_of_two_bakes_the_plain_one_is_taken(load):
    b = floor()
    b.light(lambda *_: 0.25)
    b.light(lambda *_: 4, hdr=True)
    assert look(load(b)).light == pytest.approx([0.25] * 3, rel=0.01)
    assert look(load(replace_lump(b.build(), Lump.FACES, b""))).light == pytest.approx([4] * 3, rel=0.01)


@pytest.mark.parametrize("sun_shadow_bytes", [0, 1, 4])
@pytest.mark.parametrize("flags", [0, SurfaceFlag.BUMP_LIGHT])
def test_the_styles_that_start_switched_on_are_added_up(load, flags, sun_shadow_bytes):
    b = MapBuilder(sun_shadow_bytes=sun_shadow_bytes)
    for height in (-16, 0):
        b.face(np.add(QUAD, (0, 0, height)), flags=flags)
    for style, colour in {0: (0.5, 0, 0), 32: (0, 0.25, 0), 33: (9, 9, 9), 34: (0, 0, 0.125)}.items():
        b.light(lambda _, normals, colour=colour: normals[:, 2:] * colour, style=style)
    b.entity("light", targetname="off", style=33, spawnflags=1)
    assert look(load(b.build(21))).light == pytest.approx([0.5, 0.25, 0.125], rel=0.02)


def test_a_face_without_light_or_with_damaged_light_is_fully_lit(load):
    b = floor()
    b.face(np.add(QUAD, (0, 0, 16)), flags=SurfaceFlag.NO_LIGHT)
    b.face(np.add(QUAD, (0, 0, 32)))
    b.light(lambda *_: 0.25)
    level = load(edited(b.build(), Lump.FACES, lumps.FACE, light_offset=1 << 30))
    assert [look(level, (20, 70, z)).light[0] for z in (0, 16, 32)] == pytest.approx([1, 1, 0.25], rel=0.01)
    assert "bad-lightmap" in codes(level)


def test_an_unlit_map_is_lit_by_lamps(load):
    level = load(floor())
    assert look(level).light is None
    assert any(light.enabled for light in level.lights)


def test_a_missing_material_has_its_average_colour(load):
    b = floor()
    b.texture("test/floor", reflectivity=(0.5, 0.25, 0.125))
    level = load(b, stand_ins=False)
    assert (look(level).material.colour, look(level).material.found) == ((0.5, 0.25, 0.125), False)
    assert level.ledger["materials"].failed == {"not found in the map or a game": 1}


@pytest.mark.parametrize("lzma", [False, True])
def test_packed_files_are_found_in_any_spelling(load, lzma):
    b = floor("TEST/Floor")
    b.pack("Materials\\Test\\FLOOR.vmt", 'WorldVertexTransition { $basetexture "Art\\One" $basetexture2 art/two }')
    b.pack("materials/art/one.vtf", TEXTURE)
    b.pack("MATERIALS/ART/TWO.VTF", TEXTURE)
    level = load(b.build(lzma=lzma))
    material = look(level).material
    assert [level.textures[index].name for index in (material.texture, material.second_texture)] == [
        "art/one",
        "art/two",
    ]
    assert codes(level) == []


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("LightmappedGeneric { %s }", {"blend": Blend.OPAQUE, "unlit": False, "two_sided": False}),
        ("UnlitGeneric { %s $nocull 1 }", {"unlit": True, "two_sided": True}),
        (
            "LightmappedGeneric { %s $alphatest 1 $alphatestreference .25 }",
            {"blend": Blend.MASK, "mask_threshold": 0.25},
        ),
        ("LightmappedGeneric { %s $translucent 1 }", {"blend": Blend.ALPHA}),
        ("LightmappedGeneric { %s $translucent 1 $selfillum 1 }", {"blend": Blend.OPAQUE}),
        ("LightmappedGeneric { %s $alpha .5 }", {"blend": Blend.ALPHA, "opacity": 0.5}),
        ("UnlitGeneric { %s $additive 1 }", {"blend": Blend.ADD}),
        ("DecalModulate { %s }", {"blend": Blend.MULTIPLY}),
    ],
)
def test_material_parameters(load, text, fields):
    b = floor()
    b.pack("materials/test/floor.vmt", text % "$basetexture art")
    b.pack("materials/art.vtf", TEXTURE)
    material = look(load(b)).material
    assert {name: getattr(material, name) for name in fields} == fields


def test_water_is_see_through_in_the_colour_of_its_fog(load):
    b = floor(flags=SurfaceFlag.WARP)
    b.pack("materials/test/floor.vmt", 'Water { $fogcolor "{0 255 0}" }')
    material = look(load(b)).material
    assert (material.colour, material.blend, material.found) == ((0, 1, 0), Blend.ALPHA, True)


@pytest.mark.parametrize("packed", [False, True])
def test_the_compilers_patches_of_a_material_are_one_material(load, packed):
    b = floor("test/floor_1_2_3")
    for height, name in enumerate([
        "maps/old_name/test/floor_1_2_3_-64_0_8",
        "maps/old_name/test/floor_1_2_3_wvt_patch",
        "maps/old_name/maps/old_name/test/floor_1_2_3_0_0_0_depth_96",
    ], 1):  # fmt: skip
        b.face(np.add(QUAD, (0, 0, height)), name)
        b.pack(f"materials/{name}.vmt", 'patch { include "materials/test/floor_1_2_3.vmt" replace { $envmap x } }')
    if packed:
        b.pack("materials/test/floor_1_2_3.vmt", "LightmappedGeneric { $basetexture art }")
        b.pack("materials/art.vtf", TEXTURE)
    level = load(b)
    assert [(material.name, material.found) for material in level.materials] == [("test/floor_1_2_3", packed)]
    assert level.ledger["materials"].read == 1


@pytest.mark.parametrize(
    ("material", "texture", "spoilt", "code"),
    [
        ("LightmappedGeneric { $basetexture absent }", TEXTURE, b"", "missing-texture"),
        ("LightmappedGeneric { $basetexture art }", TEXTURE[:-9], b"", "bad-texture"),
        ("LightmappedGeneric { $basetexture art }", TEXTURE + b"checked", b"checked", "bad-texture"),
        ("LightmappedGeneric { $basetexture art } // checked", TEXTURE, b"checked", "bad-material"),
        ("no material", TEXTURE, b"", "bad-material"),
        ("patch { include materials/test/floor.vmt }", TEXTURE, b"", "bad-material"),
    ],
    ids=["no texture", "cut texture", "texture's CRC", "material's CRC", "no material", "patch of itself"],
)
def test_a_damaged_packed_file_costs_only_itself(load, material, texture, spoilt, code):
    b = floor()
    b.face(np.add(QUAD, (0, 0, 16)), "good")
    b.pack("materials/test/floor.vmt", material)
    b.pack("materials/art.vtf", texture)
    b.pack("materials/good.vmt", "LightmappedGeneric { $basetexture good }")
    b.pack("materials/good.vtf", TEXTURE)
    level = load(b.build().replace(spoilt, spoilt.upper()))
    assert [look(level, (20, 70, z)).material.found for z in (0, 16)] == [False, True]
    assert codes(level) == [code]


def test_a_damaged_zip_costs_only_the_art(load):
    level = load(replace_lump(floor().build(), Lump.PAKFILE, b"PK" * 99))
    assert codes(level) == ["bad-packed-files", "missing-material"]
    assert level.meshes
