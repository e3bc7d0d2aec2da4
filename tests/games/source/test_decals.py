"""Overlays and decals."""

import numpy as np
import pytest

import levelport
from levelport.core.images import Image, PixelFormat
from levelport.formats.source.vtf import write_vtf
from support.vbsp import MapBuilder
from support.vbsp.probing import Probe

FLOOR = np.array([(0, 0, 0), (0, 128, 0), (64, 128, 0), (64, 0, 0)])
SQUARE = [(-16, 16), (-16, -16), (16, -16), (16, 16)]
POSTER = write_vtf(Image(PixelFormat.RGBA8, 64, 32, [bytes(64 * 32 * 4)]))


def with_poster(parameters=""):
    b = MapBuilder()
    b.pack("materials/poster.vmt", f"LightmappedGeneric {{ $basetexture poster $translucent 1 {parameters} }}")
    b.pack("materials/poster.vtf", POSTER)
    return b


def printed(level, point):
    return [hit for hit in Probe(level).at(point) if hit.material.decal_order is not None]


def printed_area(level):
    """In square units."""
    total = 0
    for mesh in level.meshes:
        for surface in mesh.surfaces:
            if level.materials[surface.material].decal_order is not None:
                a, b, c = mesh.positions[mesh.triangles[surface.first_triangle :][: surface.triangle_count].T]
                total += np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
    return total / level.space.metres_per_unit**2


def test_an_overlay_is_clipped_to_its_faces_and_lit_by_them(load):
    b = with_poster()
    for x in (0, 64, -64):
        b.face(np.add(FLOOR, (x, 0, 0)))
    b.overlay("poster", (56, 8, 0), SQUARE, [0, 1], order=2)
    b.overlay("poster", (-8, 64, 0), SQUARE, [0])
    b.light(lambda positions, _: 0.25 + positions[:, :1] / 256)
    level = load(b)
    assert printed_area(level) == pytest.approx(32 * 24 + 8 * 32, rel=1e-3)
    (hit,) = printed(level, (68, 15, 0.15))
    assert hit.uv == pytest.approx([28 / 32, 9 / 32], abs=1e-4)
    assert hit.light == pytest.approx([0.25 + 68 / 256] * 3, rel=0.02)
    assert (hit.material.decal_order, *hit.front) == pytest.approx((2, 0, 0, 1))
    assert level.ledger["overlays"].converted == 2


def test_a_mirrored_overlay_still_faces_outwards(load):
    b = with_poster()
    b.face(FLOOR)
    b.overlay("poster", (32, 32, 0), SQUARE, [0], mirrored=True)
    (hit,) = printed(load(b), (34, 40, 0.1))
    assert (*hit.uv, hit.front[2]) == pytest.approx((18 / 32, 24 / 32, 1), abs=1e-4)


@pytest.mark.parametrize("turn", range(4))
def test_a_concave_overlay_keeps_its_shape(load, turn):
    b = with_poster()
    b.face(FLOOR)
    b.overlay("poster", (32, 32, 0), np.roll([(0, 16), (-16, -16), (0, 0), (16, -16)], turn, axis=0), [0])
    assert printed_area(load(b)) == pytest.approx(256, rel=1e-3)


def test_an_overlay_rises_with_terrain(load):
    b = with_poster()
    b.displacement(FLOOR, offsets=lambda flat: flat[..., :1] * (0, 0.25, 0) + (0, 0, 40))
    b.overlay("poster", (32, 32, 0), SQUARE, [0])
    (hit,) = printed(load(b), (40, 35 + 10, 40.1))
    assert hit.uv == pytest.approx([24 / 32, 13 / 32], abs=1e-4)


@pytest.mark.parametrize(
    ("outwards", "right", "up"),
    [((0, -1, 0), (1, 0, 0), (0, 0, 1)), ((1, 0, 0), (0, 1, 0), (0, 0, 1)), ((0, 0, 1), (1, 0, 0), (0, 1, 0))],
)
def test_a_decal_is_upright_and_has_the_size_of_its_texture_times_its_scale(load, outwards, right, up):
    b, middle = with_poster("$decalscale .5"), np.multiply(outwards, 64)
    b.box((-64, -64, -64), (64, 64, 64))
    b.entity("infodecal", texture="Poster", origin=middle + outwards)
    level = load(b)
    assert printed_area(level) == pytest.approx(32 * 16, rel=1e-3)
    (hit,) = printed(level, middle + np.array([0.25, 8, 3]) @ [outwards, right, up])
    assert hit.uv == pytest.approx([24 / 32, 5 / 16], abs=1e-4)


def test_a_decal_on_a_door_belongs_to_the_door(load):
    b = with_poster()
    door = b.brush_entity("func_door", origin=(500, 0, 0), angles=(0, 90, 0))
    b.box((400, -16, -64), (600, 0, 64), model=door)
    b.entity("infodecal", texture="poster", origin=(499, 50, 0))
    level = load(b)
    assert [instance.entity for instance in level.instances] == ["1"]
    (hit,) = printed(level, (499.75, 34, 1))
    assert hit.uv == pytest.approx([48 / 64, 15 / 32], abs=1e-4)


def test_a_decal_lies_on_terrain(load):
    b = with_poster()
    b.displacement(FLOOR, offsets=100)
    b.entity("infodecal", texture="poster", origin=(32, 64, 100))
    assert printed_area(load(b)) == pytest.approx(64 * 32, rel=1e-3)


def test_what_cannot_be_shown_is_left_out_and_accounted_for(load):
    b = with_poster()
    b.face(FLOOR)
    b.overlay("absent", (32, 32, 0), SQUARE, [0])
    b.overlay("poster", (32, 32, 0), SQUARE, [-5, 7])
    b.overlay("poster", (np.nan, 32, 0), SQUARE, [0])
    b.entity("infodecal", texture="absent", origin=(32, 32, 0))
    b.entity("infodecal", texture="poster", origin=(32, 32, 5))
    b.entity("infodecal", texture="poster", origin=(32, 32, 0), targetname="later")
    level = load(b)
    both = {"its picture was not found": 1, "it lies on no drawn face": 1}
    assert (level.ledger["overlays"].omitted, level.ledger["overlays"].failed) == (both, {"its record is damaged": 1})
    assert level.ledger["decals"].omitted == both | {"it appears only when it is triggered": 1}
    assert [material.name for material in level.materials] == ["test/wall"]


def test_the_signs_of_a_real_map_are_upright_and_not_mirrored(corpus, tmp_path):
    path, game = corpus / "source" / "maps" / "rock.bsp.bz2", tmp_path / "game"
    (game / "materials" / "signs").mkdir(parents=True)
    (game / "materials" / "poster.vtf").write_bytes(POSTER)
    for name in ("sign089", "sign090", "sign115"):
        (game / "materials" / "signs" / f"{name}.vmt").write_text("LightmappedGeneric { $basetexture poster }")
    level, count = levelport.load(path, game_dirs=[game]), 0
    for mesh in level.meshes:
        for surface in mesh.surfaces:
            if level.materials[surface.material].decal_order is not None:
                corners, count = mesh.triangles[surface.first_triangle], count + 1
                steps = [values[corners[1:]] - values[corners[0]] for values in (mesh.uvs, mesh.positions)]
                right, down = (axis / np.linalg.norm(axis) for axis in np.linalg.solve(*steps))
                assert down[1] < -0.99
                assert np.cross(down, right) @ mesh.normals[corners[0]] > 0.99
    assert count >= 4
