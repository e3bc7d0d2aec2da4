import pytest

from levelport.level import Environment, Fog, Instance, Light, LightKind, Material, Sky, Transform
from levelport.passes.stand_ins import add_stand_ins
from support.levels import bare_level, quad_mesh

OVERHEAD = Transform(((1, 0, 0), (0, 0, 1), (0, -1, 0)))


def sky_of(lights=(), **air):
    return add_stand_ins(bare_level(environment=Environment(is_open=True, **air), lights=list(lights)))


@pytest.mark.parametrize(
    ("given", "detail"),
    [
        ({"sky_name": "sky_Night_01"}, "table row *night*: night"),
        ({"sky_name": "sky_day01_01"}, "table row *day*: day"),
        ({"lights": [Light(LightKind.SUN, (1, 0.6, 0.3), 1, transform=OVERHEAD)]}, "the sun: day"),
        ({"lights": [Light(LightKind.SUN, (1, 0.6, 0.3), 1)]}, "the sun: dusk"),
        ({"lights": [Light(LightKind.SUN, (0.5, 0.6, 1), 0.04)]}, "the sun: night"),
        ({"fog": Fog((0.4, 0.4, 0.4), 0, 40)}, "the fog: overcast"),
        ({}, "no match: day"),
    ],
)
def test_a_sky_is_chosen_by_name_then_sun_then_fog(given, detail):
    level = sky_of(**given)
    assert [answer.detail for answer in level.ledger.assets["skies"].values()] == [detail]
    assert (max(level.environment.sky_gradient.zenith) < 0.05) == detail.endswith("night")


def test_the_horizon_takes_the_fogs_colour():
    red, _, blue = sky_of(sky_name="day", fog=Fog((0.9, 0.2, 0.1), 0, 500)).environment.sky_gradient.horizon
    assert red > 2 * blue


def test_a_closed_level_and_a_sky_that_was_found_get_none():
    assert add_stand_ins(bare_level()).environment.sky_gradient is None
    assert sky_of(sky_box=(0,) * 6).environment.sky_gradient is None


@pytest.mark.parametrize(
    ("found", "parallax", "is_replaced"), [(False, 0, True), (True, 0, False), (False, 0.1, False)]
)
def test_only_a_backdrop_that_is_all_missing_is_replaced(found, parallax, is_replaced):
    scenery = {"meshes": [quad_mesh()], "instances": [Instance("sky", 0, in_sky=True)], "sky": Sky(parallax=parallax)}
    level = add_stand_ins(bare_level(materials=[Material("Pack.Sky.Starfield2", found=found)], **scenery))
    assert (level.sky is None, not level.instances[0].visible) == (is_replaced, is_replaced)
    assert [one.detail[-5:] for one in level.ledger.assets.get("skies", {}).values()] == ["space"] * is_replaced
