"""Entities, links, lamps, starts and scales of built maps."""

import numpy as np
import pytest

import levelport
from levelport.core.errors import FormatError
from levelport.formats.source.lumps import Lump
from levelport.level import LightKind, Link
from support.vbsp import MapBuilder, lump_file
from support.vbsp.probing import light_direction, source_directions

PATCH = b'{\n"classname" "worldspawn"\n}\n{\n"classname" "info_target"\n"message" "two\nlines"\n}\n'


def lit_room(*, hdr=False):
    b = MapBuilder()
    b.face([(0, 0, 0), (0, 16, 0), (16, 0, 0)])
    b.light(lambda *_: 1, hdr=hdr)
    return b


@pytest.fixture
def lamp(load):
    def made(classname="light", *, hdr=False, **keys):
        b = lit_room(hdr=hdr)
        b.entity("info_target", targetname="mark", origin=(0, 30, 40))
        b.entity(classname, **{"_light": (255, 255, 255, 255), **keys})
        level = load(b, scale=1)
        return level, level.lights[0]

    return made


def test_properties_keep_their_order_and_repeats_and_outputs_become_links(load):
    b = MapBuilder()
    pairs = [("OutValue", "a,Kill,,0,-1"), ("targetname", "last"), ("OutValue", "b\x1bSay\x1bx, y\x1b1.5\x1b1")]
    b.entity("math_counter", *pairs, targetname="first")
    level = load(b)
    assert [(item.name, item.value) for item in level.entities[1].properties][2:] == pairs
    assert level.entities[1].name == "last"
    assert level.links == [Link("1", "OutValue", "a", "Kill"), Link("1", "OutValue", "b", "Say", "x, y", 1.5, 1)]


@pytest.mark.parametrize(("scale", "metres"), [("visual", 0.01905), ("hull", 0.0254), (0.5, 0.5)])
def test_scales(load, scale, metres):
    b = MapBuilder()
    b.box((0, 0, 0), (10, 20, 30))
    b.entity("info_target", origin=(10, 20, 30))
    level, corner = load(b, scale=scale), np.array([10, 30, -20]) * metres
    assert level.entities[1].transform.origin == pytest.approx(corner)
    assert level.entities[1].placement.position == (10, 20, 30)
    for points in (level.meshes[0].positions, level.colliders[0].hulls.points):
        assert np.ptp(points, axis=0) == pytest.approx(np.abs(corner))
    assert level.player.height == pytest.approx(72 * metres)


@pytest.mark.parametrize(
    ("angles", "forward", "up"),
    [((90, 0, 0), (0, 0, -1), (1, 0, 0)), ((0, 90, 0), (0, 1, 0), (0, 0, 1)), ((0, 90, 90), (0, 1, 0), (1, 0, 0))],
)
def test_angles_are_pitch_down_yaw_left_and_roll_right(load, angles, forward, up):
    b = MapBuilder()
    b.entity("prop_dynamic", angles=angles)
    x, y, _ = source_directions(np.transpose(load(b).entities[1].transform.basis))
    assert np.allclose([x, y], [forward, up])


@pytest.mark.parametrize("keys", [{"angles": (30, 180, 10)}, {"angle": 180}])
@pytest.mark.parametrize("classname", ["info_player_start", "info_player_terrorist", "ins_spawnpoint"])
def test_a_start_is_upright_and_looks_along_its_yaw(load, classname, keys):
    b = MapBuilder()
    b.entity(classname, **keys)
    b.entity("info_player_logo")
    (start,) = [entity for entity in load(b).entities if entity.is_spawn]
    _, up, back = source_directions(np.transpose(start.transform.basis))
    assert np.allclose([up, -back], [(0, 0, 1), (-1, 0, 0)])


@pytest.mark.parametrize(
    ("keys", "direction"),
    [
        ({"angles": (0, 90, 0)}, (0, 1, 0)),
        ({"angles": (-90, 0, 0)}, (0, 0, -1)),
        ({"angles": (10, 180, 20), "pitch": -45}, (-(0.5**0.5), 0, -(0.5**0.5))),
        ({"angles": (10, 180, 20), "target": "mark"}, (0, 0.6, 0.8)),
    ],
)
@pytest.mark.parametrize("classname", ["light_spot", "light_environment"])
def test_where_lamps_point(lamp, classname, keys, direction):
    assert light_direction(*lamp(classname, **keys)) == pytest.approx(direction, abs=1e-6)


@pytest.mark.parametrize(("term", "falloff"), [("constant", 0), ("linear", 1), ("quadratic", 2)])
def test_brightness_is_rated_at_100_units(lamp, term, falloff):
    _, light = lamp(_light=(255, 128, 0, 51), **{f"_{term}_attn": 1})
    assert (light.falloff, light.baked, light.enabled) == (falloff, True, True)
    assert np.multiply(light.colour, light.energy / 100**falloff) == pytest.approx([0.2, 0.0439, 0], abs=1e-4)


@pytest.mark.parametrize(
    ("hdr", "keys", "energy"),
    [
        (False, {"_lightHDR": (255, 255, 255, 510), "_lightscaleHDR": 3}, 1),
        (True, {"_lightHDR": (255, 255, 255, 510), "_lightscaleHDR": 3}, 6),
        (True, {"_lightHDR": (-1, -1, -1, 1)}, 1),
        (True, {"_light": (255, 255, 255, 255, 255, 255, 255, 510)}, 2),
        (False, {"_light": (255, -1, 255, 255)}, 0),
    ],
)
def test_a_lamp_is_as_strong_as_in_the_bake_that_is_used(lamp, hdr, keys, energy):
    assert lamp(hdr=hdr, **keys)[1].energy == pytest.approx(energy)


def test_cones(lamp):
    _, light = lamp("light_spot", _inner_cone=20, _cone=120)
    assert (light.kind, light.inner_angle, light.outer_angle) == (LightKind.SPOT, 20, 90)
    assert lamp("light_spot", _inner_cone=180, _cone=180)[1].kind is LightKind.POINT


def test_only_a_lamp_with_a_name_can_start_dark(lamp):
    assert lamp(spawnflags=1)[1].enabled
    assert not lamp(spawnflags=1, targetname="switched")[1].enabled


def test_the_first_sun_counts_and_further_directional_lamps(load):
    b = lit_room()
    for brightness in (255, 510):
        b.entity("light_environment", _light=(255, 255, 255, brightness), _ambient=(255, 0, 0, brightness / 5))
    b.entity("light_directional", _light=(255, 255, 255, 765))
    level = load(b)
    assert [light.energy for light in level.lights] == [1, 3]
    assert level.environment.ambient == pytest.approx((0.2, 0, 0))


@pytest.mark.parametrize("text", [PATCH, PATCH + b"\0", b"\xef\xbb\xbf// edited\r\n" + PATCH.replace(b"\n", b"\r\n")])
def test_a_lump_file_replaces_the_entities(load, tmp_path, text):
    (tmp_path / "MAP_l_0.lmp").write_bytes(lump_file(Lump.ENTITIES, text))
    level = load(lit_room())
    assert level.entities[1].get("message") == "two\nlines"
    assert [note.code for note in level.ledger.notes if "patch" in note.code] == ["entity-patch"]
    assert levelport.info(tmp_path / "map.bsp")[0]["entities"] == 2


def test_a_lump_file_of_another_revision_is_used_with_a_note(load, tmp_path):
    (tmp_path / "map_l_0.lmp").write_bytes(lump_file(Lump.ENTITIES, PATCH, revision=77))
    level = load(lit_room())
    assert len(level.entities) == 2
    assert "entity-patch-revision" in [note.code for note in level.ledger.notes]


def test_a_lump_file_for_another_lump_is_passed_over_with_a_note(load, tmp_path):
    (tmp_path / "map_l_0.lmp").write_bytes(lump_file(Lump.CUBEMAPS, bytes(16)))
    level = load(lit_room())
    assert len(level.entities) == 1
    assert "unused-lump-file" in [note.code for note in level.ledger.notes]


def test_a_cut_lump_file_is_named(load, tmp_path):
    (tmp_path / "map_l_0.lmp").write_bytes(lump_file(Lump.ENTITIES, PATCH)[:-9])
    with pytest.raises(FormatError, match=r"map_l_0\.lmp"):
        load(lit_room())
