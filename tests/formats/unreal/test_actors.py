import pytest

from levelport.formats.unreal import Package
from levelport.formats.unreal.actors import read_actors
from levelport.formats.unreal.schema import builtin_schema
from support.unreal import PackageBuilder, Raw, box
from support.unreal.reading import known_facts, opened, real_maps, real_package

SCHEMA = builtin_schema(2)
PRIVATE = 0x70000


def actors_of(builder, **settings):
    return read_actors(opened(builder, schema=SCHEMA), SCHEMA, **settings)


@pytest.mark.parametrize("path", real_maps())
def test_real_maps_agree_with_other_readers(path):
    package, facts = real_package(path), known_facts(path)
    found = read_actors(package, builtin_schema(package.dialect.engine))
    counts = {"actors": len(found.actors), "brush_polygons": sum(len(a.polys) for a in found.actors if a.polys)}
    assert counts == {key: facts.get(key, count) for key, count in counts.items()}
    assert "actors" in facts
    assert found.unreadable == ()


def test_the_level_list_decides_what_is_read_and_in_which_order():
    b = PackageBuilder()
    b.actor("Light", "First")
    b.actor("Light", "Deleted", listed=False)
    b.brush(box((0, 0, 0), (8, 8, 8)), "Volume", "Second")
    b.actors[2:] = b.actors[:1:-1]
    second, first = actors_of(b).actors[2:]
    assert (second.object.name, len(second.polys), first.object.name, first.polys) == ("Second", 6, "First", None)
    assert actors_of(b, polys=False).actors[2].polys is None


def test_sub_objects_are_those_that_the_editor_inlines():
    b = PackageBuilder()
    action = b.add("ActionPause", "Pause", SubActions=[b.add("SubActionFade", "Fade")])
    b.actor("SceneManager", Actions=[action], Texture=b.add("Texture", "Icon"))
    b.actor("ZoneInfo", ZoneEffect=b.add("I3DL2Listener", "Echo", flags=PRIVATE))
    b.actor("Mod.Gadget", Part=b.add("Mod.Part", "Own", flags=PRIVATE), Look=b.add("Shader", "Shared"))
    inlined = [[item.name for item in actor.sub_objects] for actor in actors_of(b).actors[2:]]
    assert inlined == [["Pause", "Fade"], [], ["Own"]]


def test_sub_objects_can_form_a_cycle():
    b = PackageBuilder()
    action = b.add("ActionPause")
    b.set(action, SubActions=[action])
    b.actor("SceneManager", Actions=[action])
    assert len(actors_of(b).actors[2].sub_objects) == 1


def test_an_unreadable_object_costs_that_object():
    b = PackageBuilder()
    b.actor("Light", "Broken", Junk=Raw(2, b"MARK"))
    b.actor("Brush", "Hollow", Brush=b.add("Model", "Cut", native=b"\1\2"))
    b.actor("Light", "Fine")
    data = b.build()
    damaged = data.replace(b"\x22MARK", b"\x72MARK")  # the value becomes its size
    found = read_actors(Package("test.ut2", damaged), SCHEMA)
    assert [(actor.object.name, actor.polys) for actor in found.actors[2:]] == [("Hollow", None), ("Fine", None)]
    assert [identity.name for identity, _ in found.unreadable] == ["Broken", "Cut"]
    assert all(message.startswith("test.ut2: ") for _, message in found.unreadable)
