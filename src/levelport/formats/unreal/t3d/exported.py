"""Which of an object's values the editor exports, and in which order."""

from collections.abc import Iterable
from typing import NamedTuple

from levelport.formats.unreal.schema import Field, Schema
from levelport.formats.unreal.values import Kind, Object, Property, StructValue, Value

_PLACEMENT = frozenset(
    {"basepos", "baserot", "collocation", "keypos", "keyrot", "location", "oldlocation", "prepivot", "region"}
    | {"mainscale", "postscale", "rotation", "savedpos", "savedrot", "tempscale"}
)
"""Structs whose defaults a mod's class hardly ever changes."""

_NOT_STORED = frozenset({"native", "transient"})

# The engine sets these on every mover that it loads.
_SAVED_POS = StructValue("Vector", tuple(Property(axis, Kind.FLOAT, -12345.0) for axis in "XYZ"))
_SAVED_ROT = StructValue("Rotator", tuple(map(Property, ("Pitch", "Yaw", "Roll"), [Kind.INT] * 3, (123, 456, 789))))
_MOVER_MARKS = (Property("SavedPos", Kind.STRUCT, _SAVED_POS), Property("SavedRot", Kind.STRUCT, _SAVED_ROT))


def stand_in_class(actor: Object) -> str:
    """For an actor of a class that is not known, the stock class that its properties point to."""
    names = {item.name.lower() for item in actor.properties}
    if "basepos" in names or "keypos" in names:
        return "Mover"
    return "Brush" if "mainscale" in names or "csgoper" in names else "Actor"


class Variable(NamedTuple):
    field: Field | None
    is_exported: bool
    has_defaults: bool
    """They are known well enough for a struct's members, or an array's elements, to be left out."""
    is_array: bool


class ClassRules:
    """The declarations and defaults of one class.

    `is_exact`: they are those of the editor that would load the map. Otherwise they are a relative's, or a stand-in
    class's, and a stored value that looks like a default is kept, since it was stored for not being one.
    """

    def __init__(self, schema: Schema, class_name: str, *, is_stand_in: bool, is_exact: bool) -> None:
        known = schema.knows(class_name)
        self.is_exact = is_exact and known and not is_stand_in
        self._is_stand_in = is_stand_in or not known
        self._is_mover = schema.is_a(class_name, "Mover")
        self._schema = schema
        self._class_name = class_name
        self._fields = {field.name.lower(): field for field in schema.fields(class_name)} if known else {}
        self._ranks = {name: rank for rank, name in enumerate(self._fields)}
        self._variables: dict[str, Variable] = {}
        self._defaults: dict[str, dict[int, Value]] = {}

    def arranged(self, properties: tuple[Property, ...]) -> Iterable[Property]:
        """In the order of their declaration, with what loading adds. One that is not declared follows its neighbour."""
        if self._is_mover:
            properties = (*(p for p in properties if p.name.lower() not in ("savedpos", "savedrot")), *_MOVER_MARKS)
        elif not self.is_exact:
            return properties
        rank, keys = -1, []
        for place, item in enumerate(properties):
            rank = self._ranks.get(item.name.lower(), rank)
            keys.append((rank, place))
        return [properties[place] for _, place in sorted(keys)]

    def variable(self, name: str) -> Variable:
        found = self._variables.get(name)
        if found is None:
            field = self._fields.get(name.lower())
            is_hidden = field is not None and not field.category and not _NOT_STORED.isdisjoint(field.modifiers)
            has_defaults = field is not None and (not self._is_stand_in or name.lower() in _PLACEMENT)
            is_array = field is not None and (field.count > 1 or field.is_dynamic_array)
            found = self._variables[name] = Variable(field, not (is_hidden and self.is_exact), has_defaults, is_array)
        return found

    def defaults(self, name: str) -> dict[int, Value]:
        """By index. What is absent is zero."""
        if name not in self._defaults:
            self._defaults[name] = self._schema.defaults(self._class_name).elements(name)
        return self._defaults[name]
