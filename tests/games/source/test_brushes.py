"""Brushes and brush entities of built maps."""

import numpy as np
import pytest

from levelport.formats.source.lumps import Contents, Lump
from levelport.level import Blend
from support.vbsp import MapBuilder, replace_lump
from support.vbsp.probing import Probe, gap, placed_colliders, placed_hulls, to_source

BOX = (0, 0, 0), (64, 32, 16)
WEDGE = [(0, 0, 0), (64, 0, 0), (0, 32, 0), (64, 32, 0), (64, 0, 48), (64, 32, 48)]
TRIGGER = "tools/toolstrigger"


def kinds(level):
    return [(collider.kind, collider.blocks) for _, collider in placed_colliders(level)]


def with_entity(classname, material="test/wall", contents=None, **keys):
    b = MapBuilder()
    b.box(*BOX, material, contents=contents, model=b.brush_entity(classname, **keys))
    return b


@pytest.mark.parametrize(
    ("material", "contents", "kind", "blocks"),
    [
        ("brick/wall", None, "solid", True),
        ("tools/toolsnodraw", None, "solid", True),
        ("tools/toolsclip", None, "clip", True),
        ("tools/toolsplayerclip", None, "clip", True),
        ("tools/toolsinvisible", None, "clip", True),
        ("tools/toolsblockbullets", None, "clip", True),
        ("tools/toolsskybox", None, "sky", True),
        ("glass/window", Contents.WINDOW, "glass", True),
        ("metal/mesh", Contents.GRATE, "fence", True),
        ("metal/chainlink01", Contents.WINDOW, "fence", True),
        ("wood/woodfence01", None, "solid", True),
        ("nature/water", Contents.WATER, "water", False),
        ("nature/slime", Contents.SLIME, "water", False),
        ("tools/toolsinvisibleladder", None, "ladder", True),
        ("metal/ladder", Contents.LADDER, "ladder", False),
    ],
)
def test_collider_kinds(load, material, contents, kind, blocks):
    b = MapBuilder()
    b.box(*BOX, material, contents=contents)
    assert kinds(load(b)) == [(kind, blocks)]


@pytest.mark.parametrize("material", ["tools/toolsnpcclip", "tools/toolshint", "tools/toolsareaportal"])
def test_what_no_player_feels_is_omitted(load, material):
    b = MapBuilder()
    b.box(*BOX, material)
    level = load(b)
    assert kinds(level) == []
    assert level.ledger["brushes"].omitted == {"not solid to players": 1}


@pytest.mark.parametrize("options", [{}, {"bevels": True}, {"thin": True}, {"bevels": True, "thin": True}])
def test_bevels_and_thin_sides_leave_the_corners_alone(load, options):
    b = MapBuilder()
    b.hull(WEDGE, **options).sides[0].has_texinfo = False
    level = load(b.build(21))
    (hull,) = placed_hulls(level, *placed_colliders(level)[0])
    assert len(hull) == 6
    assert gap(hull, WEDGE) < 0.01
    brushes = level.brushes
    assert brushes.side_starts.tolist() == [0, 5]
    heights = brushes.hulls.points @ brushes.side_planes[:, :3].T - brushes.side_planes[:, 3]
    assert heights.max(axis=0) == pytest.approx([0] * 5, abs=1e-5)


def test_a_side_without_a_texinfo_does_not_take_the_last_one(load):
    b = MapBuilder()
    for side in b.box(*BOX, "tools/toolsnodraw").sides:
        side.has_texinfo = False
    b.face([(0, 0, 99), (0, 9, 99), (9, 0, 99)], "tools/toolsskybox")
    level = load(b)
    assert kinds(level) == [("solid", True)]
    assert level.brushes.side_materials.tolist() == [-1] * 6


@pytest.mark.parametrize(
    ("classname", "low", "high"),
    [("func_brush", (68, 200, 300), (100, 264, 316)), ("func_illusionary", (100, 200, 300), (164, 232, 316))],
)
def test_brush_entities_stand_at_their_origin_and_turn_if_their_class_does(load, classname, low, high):
    b = MapBuilder()
    b.box((100, 200, 300), (164, 232, 316), model=b.brush_entity(classname, origin=(100, 200, 300), angles=(0, 90, 0)))
    level = load(b)
    hulls = [hull for placed in placed_colliders(level) for hull in placed_hulls(level, *placed)]
    for points in (Probe(level).corners.reshape(-1, 3), *hulls):
        assert np.allclose([points.min(axis=0), points.max(axis=0)], [low, high], atol=0.01)
    assert level.brushes.entities.tolist() == [1]


@pytest.mark.parametrize(
    ("classname", "keys", "visible", "felt"),
    [
        ("func_door", {}, True, "solid"),
        ("FUNC_DOOR", {"spawnflags": 8}, True, None),
        ("func_illusionary", {}, True, None),
        ("func_brush", {"Solidity": 1}, True, None),
        ("func_brush", {"StartDisabled": 1}, False, None),
        ("func_brush", {"StartDisabled": 1, "Solidity": 2}, False, "solid"),
        ("func_brush", {"rendermode": 10}, False, "solid"),
        ("func_brush", {"rendermode": 1, "renderamt": 0}, False, "solid"),
        ("func_brush", {"rendermode": 0, "renderamt": 0}, True, "solid"),
        ("func_brush", {"effects": 32}, False, "solid"),
        ("func_wall_toggle", {"spawnflags": 1}, False, None),
        ("func_lod", {"solid": 0}, True, "solid"),
        ("func_lod", {"solid": 1}, True, None),
        ("func_physbox", {"notsolid": 1}, True, None),
        ("func_rotating", {"spawnflags": 64}, True, None),
        ("func_dustmotes", {}, False, None),
        ("func_clip_vphysics", {}, False, None),
        ("trigger_hurt", {}, False, "trigger"),
        ("trigger_hurt", {"StartDisabled": 1}, False, None),
        ("func_buyzone", {}, False, "trigger"),
        ("func_simpleladder", {}, True, "ladder"),
        ("func_of_some_mod", {}, True, "solid"),
    ],
)
def test_how_each_class_starts(load, classname, keys, visible, felt):
    level = load(with_entity(classname, **keys))
    assert [instance.visible for instance in level.instances] == [visible]
    assert [collider.kind for instance, collider in placed_colliders(level) if instance.collides] == [felt] * bool(felt)


@pytest.mark.parametrize(
    ("classname", "kind", "blocks"),
    [("parallax_obb", "trigger", False), ("func_of_some_mod", "trigger", False), ("func_button", "solid", True)],
)
def test_the_trigger_material_is_no_wall_unless_the_class_is_known_to_be_one(load, classname, kind, blocks):
    assert kinds(load(with_entity(classname, TRIGGER))) == [(kind, blocks)]


@pytest.mark.parametrize("classname", ["func_water_analog", "func_illusionary"])
def test_water_in_an_entity_is_water(load, classname):
    assert kinds(load(with_entity(classname, "nature/water", Contents.WATER))) == [("water", False)]


def test_the_brush_that_hides_a_far_window_is_not_drawn(load):
    b = with_entity("func_illusionary", targetname="Cover")
    b.entity("func_areaportalwindow", target="cover")
    assert [instance.visible for instance in load(b).instances] == [False]


def test_render_modes_tint_the_material(load):
    (material,) = load(
        with_entity("func_brush", rendermode=2, renderamt=51, rendercolor=(255, 0, 0)), stand_ins=False
    ).materials
    assert (material.colour, material.opacity, material.blend) == ((0.5, 0, 0), pytest.approx(0.2), Blend.ALPHA)


@pytest.mark.parametrize("classes", [("func_wall", "func_illusionary"), ("func_illusionary", "func_wall")])
def test_entities_can_share_a_model(load, classes):
    b = with_entity(classes[0])
    b.entity(classes[1], model="*1", origin=(0, 0, 100))
    level = load(b)
    assert [instance.mesh for instance in level.instances] == [0, 0]
    assert [level.entities[int(instance.entity)].class_name for instance, _ in placed_colliders(level)] == ["func_wall"]
    assert to_source(level, level.entities[2].transform.origin) == pytest.approx([0, 0, 100])


def test_a_model_without_an_entity_and_an_entity_without_a_model(load):
    text = b'{"classname" "worldspawn"}{"classname" "func_wall" "model" "*7"}'
    level = load(replace_lump(with_entity("func_wall").build(), Lump.ENTITIES, text))
    assert level.ledger["faces"].omitted == {"no entity uses its model": 6}
    assert level.ledger["brushes"].omitted == {"no entity uses its model": 1}
    assert "missing-model" in [note.code for note in level.ledger.notes]
