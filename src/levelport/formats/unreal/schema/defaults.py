"""Laying a class's own default values over those that it inherits."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from levelport.formats.unreal import text_values
from levelport.formats.unreal.schema.table import Field
from levelport.formats.unreal.values import Array, Kind, Property, StructValue, Value

if TYPE_CHECKING:
    from levelport.formats.unreal.schema.lookup import Schema

_LONGEST_ARRAY = 4096  # one short line can name any index
_DEEPEST = 16  # structs within structs


class Defaults:
    def __init__(self, schema: "Schema") -> None:
        self._schema = schema
        self._zero_structs: dict[str, StructValue] = {}

    def apply(self, lines: Iterable[str], owner: str, inherited: tuple[Property, ...]) -> tuple[Property, ...]:
        """A line that names no field, or does not fit its field, is passed over, as the compiler does."""
        changes = (text_values.parse_property(line, owner, self._schema) for line in lines)
        return self._merge(owner, inherited, filter(None, changes))

    def _merge(self, owner: str, earlier: tuple[Property, ...], changes: Iterable[Property]) -> tuple[Property, ...]:
        merged: dict[str, dict[int, Property]] = {}
        for item in earlier:
            merged.setdefault(item.name.lower(), {})[item.index] = item
        for change in changes:
            field = self._schema.field(owner, change.name)
            if field is None or change.index >= (_LONGEST_ARRAY if field.is_dynamic_array else field.count):
                continue
            elements = merged.setdefault(field.name.lower(), {})
            index = 0 if field.is_dynamic_array else change.index
            before = elements[index].value if index in elements else None
            if field.is_dynamic_array:
                elements[0] = Property(field.name, Kind.ARRAY, self._array(field, before, change))
            elif (fitted := _fitted(field, change)) is not None:
                elements[index] = Property(field.name, field.kind, self._value(field, before, fitted.value), index)
        in_order = (merged.get(field.name.lower()) for field in self._schema.fields(owner))
        return tuple(elements[index] for elements in in_order if elements for index in sorted(elements))

    def _value(self, field: Field, before: Value, value: Value) -> Value:
        if not isinstance(value, StructValue):
            return value
        base = before if isinstance(before, StructValue) else self._zero_struct(field.type_name, 0)
        return StructValue(base.name, self._merge(field.type_name, base.properties, value.properties))

    def _array(self, field: Field, before: Value, change: Property) -> Array:
        """`Name=(A,B)` replaces the array. `Name(1)=B` changes one element, and keeps the inherited others."""
        if isinstance(change.value, Array):
            values = change.value.items if change.value.kind is field.kind else ()
            return Array(field.kind, tuple(self._value(field, None, value) for value in values))
        items = list(before.items) if isinstance(before, Array) else []
        if (fitted := _fitted(field, change)) is not None:
            items += [self._zero(field, 0)] * (change.index + 1 - len(items))
            items[change.index] = self._value(field, items[change.index], fitted.value)
        return Array(field.kind, tuple(items))

    def _zero(self, field: Field, depth: int) -> Value:
        if field.kind is Kind.STRUCT:
            return self._zero_struct(field.type_name, depth)
        return text_values.ZEROS.get(field.kind)

    def _zero_struct(self, name: str, depth: int) -> StructValue:
        if name not in self._zero_structs:
            fields = self._schema.fields(name) if depth < _DEEPEST and self._schema.struct_entry(name) else ()
            members = tuple(
                Property(field.name, Kind.ARRAY, Array(field.kind, ()))
                if field.is_dynamic_array
                else Property(field.name, field.kind, self._zero(field, depth + 1))
                for field in fields
                if field.kind is not Kind.UNKNOWN
            )
            self._zero_structs[name] = StructValue(name.rpartition(".")[2], members)
        return self._zero_structs[name]


def _fitted(field: Field, item: Property) -> Property | None:
    """People write `Health=100.0` for an int and `bHidden=1` for a bool, and the compiler takes both."""
    value = item.value
    if item.kind is field.kind:
        return item
    if not isinstance(value, int | float) or not math.isfinite(value):
        return None
    fitting: dict[Kind, Value] = {Kind.INT: int(value), Kind.BYTE: int(value) & 255, Kind.BOOL: bool(value)}
    return Property(item.name, field.kind, fitting[field.kind]) if field.kind in fitting else None
