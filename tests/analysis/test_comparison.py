from msgspec.structs import astuple, replace

from levelport.analysis.comparison import Habits, compare
from levelport.level import Entity, Instance, Placement, Property
from support.levels import awkward_level, bare_level, outdoor_level, quad_mesh, sample_level


def thing(class_name, name="", x=0.0, /, *repeats, id="", **values):
    pairs = [("class", class_name), ("name", name), ("x", x), *values.items(), *repeats]
    properties = tuple(Property(*pair) for pair in pairs)
    return Entity(id, class_name, name, placement=Placement((x, 0.0, 0.0)), properties=properties)


def level_of(entities, **fields):
    return bare_level(entities=[replace(item, id=item.id or str(n)) for n, item in enumerate(entities)], **fields)


def between(before, after, **options):
    return compare(level_of(before), level_of(after), habits=Habits("editor"), **options)


def fates(found):
    pairs = [(change.before.id, change.after.id) for change in found.changed]
    return [item.id for item in found.removed], [item.id for item in found.added], pairs


def changes(found):
    return [astuple(item) for change in found.changed for item in change.properties]


def test_a_level_equals_itself_also_with_numbers_that_are_not_finite():
    for build in (bare_level, sample_level, outdoor_level, awkward_level):
        assert not compare(build(), build()).differs


def test_an_inserted_entity_leaves_the_later_ones_alone():
    lamps = [thing("lamp", "", x) for x in (1.0, 2.0, 2.0, 3.0)]
    found = between(lamps, [thing("lamp", "", 9.0), *lamps])
    assert fates(found) == ([], ["0"], [])
    assert [astuple(item) for item in found.classes] == [("lamp", 4, 5, 1, 0, 0)]
    assert [astuple(item) for item in found.counts] == [("entities", 4, 5)]
    assert not between(lamps, lamps[::-1]).differs


def test_the_editor_s_id_follows_an_entity_that_was_moved_and_renamed():
    before = [thing("door", "a", 1.0, editor=7), thing("door", "b", 2.0, editor=8)]
    after = [thing("door", "d", 4.0, editor=8), thing("door", "c", 3.0, editor=7)]
    assert fates(between(before, after)) == ([], [], [("0", "1"), ("1", "0")])


def test_name_and_place_outweigh_ids_that_were_given_anew():
    before = [thing("door", "a", 1.0, editor=7), thing("door", "b", 2.0, editor=8)]
    after = [thing("door", "a", 1.0, editor=8), thing("door", "b", 2.0, editor=7)]
    assert fates(between(before, after))[2] == [("0", "0"), ("1", "1")]
    assert not between(before, after, ignore=["EDITOR"]).differs


def test_without_ids_the_name_counts_then_the_place_then_the_likeness():
    before = [thing("a", "gate", 1.0), thing("a", "", 2.0, hue=1), thing("a", "", 3.0, hue=2, size=2)]
    after = [
        thing("a", "", 7.0, hue=2, size=2),
        thing("a", "", 2.0, hue=5),
        thing("a", "gate", 8.0),
        thing("b", "", 3.0),
    ]
    assert fates(between(before, after)) == ([], ["3"], [("0", "2"), ("1", "1"), ("2", "0")])


def test_entities_that_the_editor_tells_apart_are_not_paired_for_their_likeness():
    before, after = thing("a", "", 1.0, hue=1, editor=1), thing("a", "", 2.0, hue=1, editor=2)
    assert fates(between([before], [after])) == (["0"], ["0"], [])


def test_an_id_that_is_a_name_decides_alone():
    before = [thing("Light", id="Light0"), thing("Light", id="Light1")]
    after = [thing("Light", id="Light2"), thing("Spotlight", id="LIGHT0")]
    assert fates(between(before, after)) == (["Light1"], ["Light2"], [("Light0", "LIGHT0")])


def test_repeats_and_array_elements_are_compared_one_by_one():
    before = thing("a", "n", 0.0, ("On", "x"), ("On", "y"), ("Skins", 1, "", 2), Gone=1)
    after = thing("a", "n", 0.0, ("on", "y"), ("on", "y"), ("on", "x"), ("Skins", 3, "", 2))
    assert changes(between([before], [after])) == [
        ("Gone", 0, "", [1], []),
        ("on", 0, "", [], ["y"]),
        ("Skins", 2, "", [1], [3]),
    ]


def test_of_a_structure_only_the_members_that_differ_are_listed():
    before = thing("a", "n", Parts=[{"X": 1, "Y": float("nan")}, {"X": 2}], Path=[1])
    after = thing("a", "n", Parts=[{"y": float("nan"), "x": 1}, {"X": 3, "Z": 4}], Path=[1, 2])
    assert changes(between([before], [after])) == [
        ("Parts", 0, "[1].X", [2], [3]),
        ("Parts", 0, "[1].Z", [], [4]),
        ("Path", 0, "", [[1]], [[1, 2]]),
    ]


def test_a_change_of_geometry_shows_in_its_entity_and_in_the_counts():
    before, after = (
        level_of([thing("door")], meshes=[quad_mesh(materials=materials)], instances=[Instance("", 0, entity="0")])
        for materials in ((0,), (0, 0))
    )
    found = compare(before, after)
    assert [astuple(item) for item in found.counts] == [("triangles", 2, 4)]
    assert changes(found)[0] == ("(shape)", 0, ".triangles", [2], [4])
