"""What differs between two levels."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct

from levelport.analysis.matching import Traits, match
from levelport.analysis.measures import Shape, counts, shapes
from levelport.level import Entity, Level, Property

SHAPE = "(shape)"
"""The name under which a change in an entity's own geometry is listed among those of its properties."""


class CountChange(Struct, frozen=True):
    """How many there are in each level."""

    name: str
    before: int
    after: int


class ClassChange(Struct, frozen=True):
    """How many entities of a class each level has, and what became of them."""

    class_name: str
    before: int
    after: int
    added: int
    removed: int
    changed: int


class PropertyChange(Struct, frozen=True):
    """The values that only one of the levels has. A name can be absent, or stored several times."""

    name: str
    index: Annotated[int, Meta(description="In a fixed array.")]
    member: Annotated[str, Meta(description="The way into a structure or list, such as `.Scale.X` or `[2]`; or empty.")]
    before: list[Any]
    after: list[Any]


class EntityLabel(Struct, frozen=True):
    """An entity of one of the levels. Its position is in the engine's own axes and units."""

    id: str
    class_name: str
    name: str
    position: tuple[float | None, float | None, float | None]


class EntityChange(Struct, frozen=True):
    """An entity that both levels have."""

    before: EntityLabel
    after: EntityLabel
    properties: list[PropertyChange]


class Comparison(Struct, frozen=True):
    """What differs between the levels of two files. What is the same is left out."""

    before: str
    after: str
    differs: bool
    counts: list[CountChange]
    classes: list[ClassChange]
    added: list[EntityLabel]
    removed: list[EntityLabel]
    changed: list[EntityChange]


class Habits(NamedTuple):
    """How an engine numbers things."""

    editor_id: str = ""
    """The property in which its editor keeps an id."""
    is_renumbered: Callable[[Property], bool] = lambda item: False
    """Whether a value only counts the entities before this one, and so says nothing about it."""


class _Subject(NamedTuple):
    entity: Entity
    values: dict[tuple[str, int], list[Property]]
    traits: Traits


def compare(before: Level, after: Level, *, ignore: Collection[str] = (), habits: Habits | None = None) -> Comparison:
    """Properties that are named in `ignore` are not compared, whatever their case."""
    ignored = {name.lower() for name in ignore}
    old, new = (list(_subjects(level, ignored, habits or Habits())) for level in (before, after))
    pairs = match([item.traits for item in old], [item.traits for item in new])
    kept = set(pairs.values())
    removed = [_label(item.entity) for number, item in enumerate(old) if number not in pairs]
    added = [_label(item.entity) for number, item in enumerate(new) if number not in kept]
    changed = [change for first, second in sorted(pairs.items()) if (change := _change(old[first], new[second]))]
    totals = counts(after)
    sizes = [CountChange(name, count, totals[name]) for name, count in counts(before).items() if count != totals[name]]
    classes = _classes(before, after, added, removed, [change.after for change in changed])
    differs = bool(sizes or added or removed or changed)
    return Comparison(before.provenance.file, after.provenance.file, differs, sizes, classes, added, removed, changed)


def _subjects(level: Level, ignored: set[str], habits: Habits) -> Iterator[_Subject]:
    own_shapes = shapes(level)
    for entity in level.entities:
        shape = own_shapes.get(entity.id)
        values = defaultdict(list)
        for item in (*entity.properties, *_as_properties(shape)):
            if item.name.lower() not in ignored and not habits.is_renumbered(item):
                values[item.name.lower(), item.index].append(item)
        traits = Traits(
            lasting_id="" if entity.id.isdecimal() else entity.id.lower(),  # a number is a place in the file
            editor_id=str(entity.get(habits.editor_id, "")) if habits.editor_id else "",
            class_name=entity.class_name.lower(),
            name=entity.name.lower(),
            place=(_frozen(entity.placement.position), shape and shape.bounds),
            facts=frozenset((key, _frozen(item.value)) for key, items in values.items() for item in items),
        )
        yield _Subject(entity, values, traits)


def _as_properties(shape: Shape | None) -> list[Property]:
    return [] if shape is None else [Property(SHAPE, {key: value for key, value in shape._asdict().items() if value})]


def _frozen(value: Any) -> Hashable:
    """Equal for equal values, NaN too. A struct's members have no order and no case."""
    match value:
        case dict():
            return frozenset((str(key).lower(), _frozen(item)) for key, item in value.items())
        case list() | tuple():
            return tuple(map(_frozen, value))
        case bytearray() | memoryview():
            return bytes(value)
        case None | str() | bytes() | int() | float() if value == value:
            return value
    return type(value).__name__, repr(value)


def _change(old: _Subject, new: _Subject) -> EntityChange | None:
    properties = []
    for key in old.values | new.values:
        first, second = old.values.get(key, []), new.values.get(key, [])
        lost, gained = _without(first, second), _without(second, first)
        properties += [PropertyChange((second or first)[0].name, key[1], *part) for part in _parts("", lost, gained)]
    is_same = not properties and old.traits.class_name == new.traits.class_name
    return None if is_same else EntityChange(_label(old.entity), _label(new.entity), properties)


def _parts(member: str, lost: list[Any], gained: list[Any]) -> Iterator[tuple[str, list[Any], list[Any]]]:
    """Of a structure, or a list that keeps its length, only the members that differ."""
    match lost, gained:
        case [dict() as old], [dict() as new]:
            names = {str(key).lower(): f"{member}.{key}" for key in (*old, *new)}
            first, second = ({str(key).lower(): [value] for key, value in side.items()} for side in (old, new))
            for key, name in names.items():
                yield from _parts(name, first.get(key, []), second.get(key, []))
        case [list() as old], [list() as new] if len(old) == len(new):
            for place, (one, other) in enumerate(zip(old, new, strict=True)):
                yield from _parts(f"{member}[{place}]", [one], [other])
        case _ if _frozen(lost) != _frozen(gained):
            yield member, lost, gained


def _without(items: list[Property], others: list[Property]) -> list[Any]:
    spare = Counter(_frozen(item.value) for item in others)
    left = []
    for item in items:
        spare[key := _frozen(item.value)] -= 1
        if spare[key] < 0:
            left.append(item.value)
    return left


def _label(entity: Entity) -> EntityLabel:
    return EntityLabel(entity.id, entity.class_name, entity.name, entity.placement.position)


def _classes(before: Level, after: Level, *fates: list[EntityLabel]) -> list[ClassChange]:
    names = {entity.class_name.lower(): entity.class_name for entity in (*before.entities, *after.entities)}
    old, new = (Counter(item.class_name.lower() for item in level.entities) for level in (before, after))
    tallies = [Counter(item.class_name.lower() for item in fate) for fate in fates]
    return [
        ClassChange(name, old[key], new[key], *(tally[key] for tally in tallies))
        for key, name in sorted(names.items())
        if old[key] != new[key] or any(tally[key] for tally in tallies)
    ]
