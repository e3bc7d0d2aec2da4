"""Which of an object's values the editor exports, and in which order."""

import struct
from collections.abc import Iterable

from levelport.formats.unreal.schema import Field, Schema
from levelport.formats.unreal.text_values import ZEROS
from levelport.formats.unreal.values import Array, Kind, Object, Property, StructValue, Value

_PLACEMENT = frozenset(
    {"basepos", "baserot", "collocation", "keypos", "keyrot", "location", "oldlocation", "prepivot", "region"}
    | {"mainscale", "postscale", "rotation", "savedpos", "savedrot", "tempscale"}
)
"""Structs whose defaults a mod's class hardly ever changes."""

_NOT_STORED = frozenset({"native", "transient"})
_NO_DEFAULTS = StructValue("", ())
_float32 = struct.Struct("<f").pack

# The engine sets these on every mover that it loads.
_SAVED_POS = StructValue("Vector", tuple(Property(axis, Kind.FLOAT, -12345.0) for axis in "XYZ"))
_SAVED_ROT = StructValue("Rotator", tuple(map(Property, ("Pitch", "Yaw", "Roll"), [Kind.INT] * 3, (123, 456, 789))))
_MOVER_MARKS = (Property("SavedPos", Kind.STRUCT, _SAVED_POS), Property("SavedRot", Kind.STRUCT, _SAVED_ROT))


def stand_in_class(actor: Object, schema: Schema) -> str:
    """An actor's class, or for one that is not known, the stock class that its properties point to."""
    if schema.knows(actor.class_name):
        return actor.class_name
    if "BasePos" in actor or "KeyPos" in actor:
        return "Mover"
    return "Brush" if "MainScale" in actor or "CsgOper" in actor else "Actor"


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

    def field(self, name: str) -> Field | None:
        return self._fields.get(name.lower())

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

    def is_exported(self, field: Field | None) -> bool:
        return not self.is_exact or field is None or bool(field.category) or _NOT_STORED.isdisjoint(field.modifiers)

    def difference(self, item: Property) -> list[tuple[int, Value]]:
        """The elements of a property that differ from the class's defaults, each with the members that do."""
        name, value = item.name.lower(), item.value
        field = self._fields.get(name)
        if not self.is_exported(field):
            return []
        has_defaults = field is not None and (not self._is_stand_in or name in _PLACEMENT)
        defaults = self._schema.defaults(self._class_name) if has_defaults else _NO_DEFAULTS
        if isinstance(value, Array):
            inherited = defaults.elements(name)
            elements = [Property(name, value.kind, part, index) for index, part in enumerate(value.items)]
            rests = (_without(element, inherited.get(element.index)) for element in elements)
            return [(rest.index, rest.value) for rest in rests if rest is not None]
        if not has_defaults or not (self.is_exact or item.kind is Kind.STRUCT):
            return [(item.index, value)]
        is_element = field is not None and field.is_dynamic_array
        rest = _without(item, defaults.elements(name).get(item.index) if is_element else defaults.get(name, item.index))
        if rest is None:
            return [] if self.is_exact else [(item.index, value)]
        return [(item.index, rest.value)]


def _without(item: Property, default: Value) -> Property | None:
    """What is left of a value without its default; None for nothing. A default that is None is the kind's zero."""
    value = item.value
    if not isinstance(value, StructValue):
        return None if _is_same(item.kind, value, ZEROS.get(item.kind) if default is None else default) else item
    base = default if isinstance(default, StructValue) else _NO_DEFAULTS
    rests = [_without(member, base.get(member.name, member.index)) for member in value.properties]
    members = tuple([rest for rest in rests if rest is not None])
    return Property(item.name, item.kind, StructValue(value.name, members), item.index) if members else None


def _is_same(kind: Kind, value: Value, default: Value) -> bool:
    if type(value) is float and type(default) is float:
        return value == default or (abs(value - default) < 1 and _float32(value) == _float32(default))
    if isinstance(value, Array):
        return value.items == (default.items if isinstance(default, Array) else ())
    if isinstance(value, str) and isinstance(default, str) and kind is Kind.NAME:
        return value.lower() == default.lower()
    return value == default
