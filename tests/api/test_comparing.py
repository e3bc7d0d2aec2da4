import pytest
from msgspec.structs import astuple, replace

from levelport import load
from levelport.api.comparing import diff
from support.unreal import Byte, PackageBuilder
from support.vbsp import MapBuilder


def source_map(path, doors):
    builder = MapBuilder()
    builder.box((-512, -512, -16), (512, 512, 0))
    for x, height in doors:
        builder.box((x, 0, 0), (x + 8, 64, height), model=builder.brush_entity("func_wall"))
    builder.entity("info_player_start", origin=(0, 0, 8))
    path.write_bytes(builder.build())
    return path


def test_a_new_brush_entity_does_not_renumber_the_others(tmp_path):
    before = source_map(tmp_path / "a.bsp", [(0, 64), (100, 64)])
    found = diff(before, source_map(tmp_path / "b.bsp", [(-100, 64), (0, 64), (100, 64)]))
    assert ([item.id for item in found.added], found.removed, found.changed) == (["1"], [], [])
    assert ("brushes", 3, 4) in map(astuple, found.counts)


def test_a_brush_entity_that_was_resized_is_found(tmp_path):
    before = source_map(tmp_path / "a.bsp", [(0, 64), (100, 64)])
    (change,) = diff(before, source_map(tmp_path / "b.bsp", [(0, 64), (100, 96)])).changed
    (item,) = change.properties
    assert (change.after.id, item.name, item.member) == ("2", "(shape)", ".bounds")
    assert item.after[0][4] / item.before[0][4] == pytest.approx(96 / 64, abs=0.01)


def test_unreal_actors_are_matched_by_name_and_enums_have_labels(tmp_path):
    for name, lights in ("a.ut2", {"Light0": 1, "Light1": 1}), ("b.ut2", {"Light1": 2}):
        builder = PackageBuilder()
        builder.room((-256, -256, 0), (256, 256, 256))
        for light, kind in lights.items():
            builder.actor("Light", light, LightType=Byte(kind))
        (tmp_path / name).write_bytes(builder.build())
    found = diff(tmp_path / "a.ut2", tmp_path / "b.ut2")
    assert [item.id for item in found.removed] == ["Light0"]
    assert [astuple(item) for item in found.changed[0].properties] == [
        ("LightType", 0, "", ["LT_Steady"], ["LT_Pulse"])
    ]


def test_a_real_map_differs_from_the_editor_s_export_by_its_cameras_and_one_brush(corpus):
    found = diff(corpus / "unreal/maps/test_map.unr", corpus / "unreal/t3d/test_map.t3d")
    assert [item.class_name for item in found.added] == ["Brush"]
    assert {item.class_name for item in found.removed} == {"Camera"}


def test_a_real_map_in_another_order_is_the_same(corpus):
    level = load(corpus / "source/maps/de_rats.bsp.bz2")
    ids = {entity.id: str(len(level.entities) - number) for number, entity in enumerate(level.entities)}
    other = replace(
        level,
        entities=[replace(entity, id=ids[entity.id]) for entity in level.entities[::-1]],
        instances=[replace(item, entity=ids.get(item.entity)) for item in level.instances],
    )
    level.brushes = other.brushes = None
    assert not diff(level, other).differs
