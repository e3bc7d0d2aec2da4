import numpy as np
import pytest
from msgspec import structs

from levelport.core.ledger import Origin
from levelport.level import Blend, Instance, Layer, Material, Mesh, Player, Sky, Surface, Texture, Transform
from levelport.passes.stand_ins import add_stand_ins
from levelport.rules.textures import generics
from support.levels import bare_level, flat_image

CORNERS = np.array([[0, 0, 0], [6, 0, 0], [6, 3, 0], [0, 3, 0]], np.float32)
UPRIGHT = np.array([[1, 0], [0, -1]])


def wall_level(*materials, axes=UPRIGHT, **fields):
    uvs = (CORNERS[:, :2] @ np.array(axes).T).astype(np.float32)
    triangles, normals = np.array([[0, 1, 2], [0, 2, 3]]), np.tile(np.float32([0, 0, 1]), (4, 1))
    mesh = Mesh("wall", CORNERS, normals, uvs, triangles, (Surface(0, None, 0, 4, 0, 2),))
    fields = {"instances": [Instance("wall", 0)], "player": Player(height=1.3716)} | fields
    return bare_level(materials=list(materials), meshes=[mesh], **fields)


def missing(name, colour=None, **fields):
    return Material(name, colour or (0.5, 0.5, 0.5), found=False, colour_known=colour is not None, **fields)


def dressed(material):
    level = add_stand_ins(wall_level(material))
    return level, level.materials[0], level.ledger.assets["materials"][material.name].detail


def average(level, texture, colour):
    return level.textures[texture].image.linear()[..., :3].mean(axis=(0, 1)) * colour


def on_texture(level, rows):
    """The corners' places on the stand-in texture."""
    return level.meshes[0].uvs @ np.array(rows)[:, :2].T


@pytest.mark.parametrize(
    ("material", "colour"),
    [
        (missing("brick/brickwall001", (0.1, 0.2, 0.4)), (0.1, 0.2, 0.4)),
        (missing("Pack.Group.GoldBar"), (0.479, 0.296, 0.051)),
        (missing("Pack.Group.BrickWall"), generics()["brick_red"].colour),
        (missing("Pack.Group.CarpetGrey"), (0.216, 0.216, 0.216)),
        (missing("brick/brickwall001", (0.0, 0.0, 0.0)), generics()["brick_red"].colour),
        (missing("brick/brickwall001", (0.5, 0.0, 0.5)), generics()["brick_red"].colour),
        (missing("brick/brickwall001", (0.001, 0.001, 0.001)), (0.012, 0.012, 0.012)),
    ],
)
def test_the_average_is_the_maps_else_the_rows_else_the_materials_and_never_black_or_magenta(material, colour):
    level, result, _ = dressed(material)
    assert average(level, result.texture, result.colour) == pytest.approx(colour, rel=0.03)


def test_what_is_meant_to_be_black_stays_so():
    _, result, _ = dressed(missing("tools/toolsblack"))
    assert (result.colour, result.texture) == ((0, 0, 0), None)


@pytest.mark.parametrize(
    ("material", "detail"),
    [
        (missing("x/mybrick"), "table row *brick*: brick_red"),
        (missing("x/graveel"), "nearest name *gravel*: gravel"),
        (missing("Pack.OldCarpets.Qq1"), "nearest name *carpet*: carpet"),
        (missing("qq/zz", (0.1, 0.16, 0.03)), "average colour: grass"),
        (missing("qq/zz", (0.0, 0.1, 0.9)), "average colour: flat"),
        (missing("qq/zz"), "no match: flat"),
    ],
)
def test_the_ledger_tells_how_each_was_chosen(material, detail):
    assert dressed(material)[2] == detail


def test_tallies_found_materials_and_the_given_level_are_left_alone():
    original = wall_level(missing("brick/a"), Material("brick/b", (0.2, 0.2, 0.2)))
    original.ledger["materials"].read = 1
    original.ledger["materials"].fail("not found")
    level = add_stand_ins(original)
    assert level.ledger.tallies["materials"].failed == {"not found": 1}
    assert {name: one.origin for name, one in level.ledger.assets["materials"].items()} == {"brick/a": Origin.STAND_IN}
    assert (level.materials[0].found, level.materials[1]) == (False, original.materials[1])
    assert (original.materials[0].texture, original.textures, original.ledger.assets) == (None, [], {})
    assert add_stand_ins(level).materials == level.materials


def test_tints_share_their_textures():
    level = add_stand_ins(wall_level(missing("brick/a", (0.3, 0.1, 0.1)), missing("brick/whitebrick", (0.6, 0.6, 0.6))))
    assert [texture.name for texture in level.textures] == ["stand-in/brick", "stand-in/brick_normal"]


@pytest.mark.parametrize(
    "axes",
    [
        UPRIGHT,
        UPRIGHT / 20,
        UPRIGHT * 9,
        [[0.1, 0], [0, -2]],
        [[0, 0.3], [1.1, 0]],
        [[1, 0], [0, 1]],
        [[3, 4], [4, -3]],
    ],
)
def test_bricks_have_their_size_and_run_level_however_the_map_laid_its_texture(axes):
    level = add_stand_ins(wall_level(missing("brick/a"), axes=axes))
    places = on_texture(level, level.materials[0].uv_transform) * generics()["brick_red"].metres
    along, up = places[1] - places[0], places[3] - places[0]
    assert (abs(along[0]), -up[1]) == pytest.approx((6, 3), rel=0.2)
    assert (along[1], up[0]) == pytest.approx((0, 0), abs=1e-3)


def test_an_instances_scale_and_a_skys_scale_count():
    grown = Instance("wall", 0, transform=Transform.of(np.eye(3) * 16, np.zeros(3)))
    far = {"instances": [Instance("wall", 0, in_sky=True)], "sky": Sky(parallax=1 / 16)}
    for fields in ({"instances": [grown]}, far):
        rows = add_stand_ins(wall_level(missing("brick/a"), **fields)).materials[0].uv_transform
        assert rows[0][0] == pytest.approx(16 / generics()["brick_red"].metres, rel=0.2)


@pytest.mark.parametrize("axes", [[[0, 0], [0, 0]], [[np.nan, 0], [0, 1]], [[1e30, 0], [0, 1e-30]]])
def test_coordinates_that_tell_nothing_still_give_a_usable_transform(axes):
    rows = add_stand_ins(wall_level(missing("brick/a"), axes=axes)).materials[0].uv_transform
    assert 0.1 < np.linalg.det(np.array(rows)[:, :2]) < 10


def test_a_door_lies_as_the_map_fitted_it():
    assert dressed(missing("wood/wooddoor001"))[1].uv_transform == Material("").uv_transform


def test_settings_are_kept():
    settings = {"blend": Blend.ALPHA, "opacity": 0.4, "two_sided": True, "unlit": True, "decal_order": 3}
    result = dressed(missing("glass/pane", **settings))[1]
    assert {name: getattr(result, name) for name in settings} == settings
    water = missing("qq/zz", (0.0, 0.1, 0.2), is_water=True, blend=Blend.ALPHA)
    result = dressed(water)[1]
    assert result.normal_texture is not None
    assert structs.replace(result, normal_texture=None, uv_transform=water.uv_transform) == water


@pytest.mark.parametrize("name", ["metal/metalfence001a", "foliage/ivy01"])
def test_fences_and_leaves_have_holes(name):
    level, result, _ = dressed(missing(name))
    assert result.blend is Blend.MASK
    assert 0.1 < (level.textures[result.texture].image.linear()[..., 3] > result.mask_threshold).mean() < 0.9


def test_an_unknown_decal_fades_out_before_its_edge():
    level, result, _ = dressed(missing("qq/zz", decal_order=0))
    alpha = level.textures[result.texture].image.rgba()[..., 3]
    assert (result.blend, alpha[0].max() < 4, alpha[128, 128] > 100) == (Blend.ALPHA, True, True)


def test_a_blend_gets_two_layers_from_its_words():
    level, result, detail = dressed(missing("nature/blendrockgrass004", (0.2, 0.18, 0.16)))
    assert detail.endswith("rock and grass")
    assert average(level, result.texture, result.colour) == pytest.approx((0.2, 0.18, 0.16), rel=0.03)
    red, green, blue = average(level, result.second_texture, result.second_colour)
    assert green > red > blue
    assert dressed(missing("nature/blenddirtgrass", (0.08, 0.12, 0.03)))[2].endswith("grass and dirt")


def test_only_a_terrains_bare_layers_are_replaced():
    own = Layer("Pack.Own", texture=0)
    terrain = missing("Pack.Own", layers=(own, Layer("Pack.Grass1", coverage=0)))
    level = add_stand_ins(
        wall_level(terrain, axes=UPRIGHT / 100, textures=[Texture("own", flat_image((9, 9, 9, 255)))])
    )
    first, second = level.materials[0].layers
    assert (first, second.coverage, level.textures[second.texture].name) == (own, 0, "stand-in/grass")
    assert on_texture(level, second.uv_transform)[1, 0] == pytest.approx(6 / generics()["grass"].metres, rel=0.2)
