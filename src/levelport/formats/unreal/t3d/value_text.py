"""A value as the editor prints it: whole, or as far as it differs from its default."""

import struct
from functools import cache
from typing import TypeAlias

from levelport.formats.unreal.actors import TextStyle
from levelport.formats.unreal.schema import Field, Schema
from levelport.formats.unreal.t3d.escaping import Escaper
from levelport.formats.unreal.t3d.numbers import float_text
from levelport.formats.unreal.text_values import ZEROS
from levelport.formats.unreal.values import Array, Kind, Reference, StructValue, Unknown, Value

_float32 = struct.Struct("<f").pack

_Member: TypeAlias = tuple[str, Field | None, Value]
"""What precedes its value, its declaration, and its default."""


class ValueText:
    def __init__(self, schema: Schema, style: TextStyle, escaper: Escaper, *, signed_zero: bool) -> None:
        self._schema = schema
        self._style = style
        self._escaper = escaper
        self._signed_zero = signed_zero
        self._class_name = cache(escaper.word)
        self._members: dict[tuple[str, int], dict[str, _Member]] = {}
        self.has_unknown = False
        """Set when something that is not understood is left out. Whoever reports that clears it."""

    def whole(self, kind: Kind, value: Value, field: Field | None) -> str | None:
        """None for a value that is not understood."""
        if isinstance(value, Reference):
            path = self._escaper.path(value.full_path(self._style.package))
            return f"{self._class_name(value.class_name)}'{path}'"
        if isinstance(value, float):
            return float_text(value if value or self._signed_zero else 0.0)
        if isinstance(value, bool) or value is None:
            return str(value)
        if isinstance(value, int):
            labels = self._schema.enum_labels(field.type_name) if field and field.type_name else ()
            return self._escaper.word(labels[value]) if 0 <= value < len(labels) else str(value)
        if isinstance(value, str):
            is_bare = kind is Kind.ENUM or (kind is Kind.NAME and not self._style.quoted_names)
            return value if is_bare and (value.isidentifier() or not value) else self._escaper.string(value)
        if isinstance(value, StructValue):
            return self._struct(value, field, None, is_whole=True) or "()"
        if isinstance(value, Array):
            return f"({','.join(self.whole(value.kind, item, field) or '' for item in value.items)})"
        self.has_unknown = True
        return None

    def difference(self, kind: Kind, value: Value, field: Field | None, default: Value) -> str | None:
        """None when nothing differs. A default that is None is the kind's zero."""
        if isinstance(value, StructValue):
            return self._struct(value, field, default, is_whole=False)
        if _is_same(kind, value, ZEROS.get(kind) if default is None else default):
            return None
        return self.whole(kind, value, field)

    def _struct(self, value: StructValue, field: Field | None, default: Value, *, is_whole: bool) -> str | None:
        owner = (field and field.type_name) or value.name
        members = self._members.setdefault((owner, id(default)), {})  # the schema keeps its defaults alive
        parts = []
        for item in value.properties:
            member = None if item.index else members.get(item.name)
            if member is None:
                member = self._member(owner, item.name, item.index, default)
                if not item.index:
                    members[item.name] = member
            label, declared, usual = member
            inner = item.value
            if is_whole:
                text = self.whole(item.kind, inner, declared)
            elif type(inner) is float and not usual:  # most members are coordinates
                text = float_text(inner) if inner else None
            else:
                text = self.difference(item.kind, inner, declared, usual)
            if text is not None:
                parts.append(label + text)
        return f"({','.join(parts)})" if parts else None

    def _member(self, owner: str, name: str, index: int, default: Value) -> _Member:
        field = self._schema.field(owner, name) if self._schema.struct_entry(owner) else None
        place = f"[{index}]" if index or (field is not None and field.count > 1) else ""
        usual = default.get(name, index) if isinstance(default, StructValue) else None
        return f"{self._escaper.word(name)}{place}=", field, usual


def _is_same(kind: Kind, value: Value, default: Value) -> bool:
    if default is None or isinstance(value, Unknown):
        return value is None or (isinstance(value, Array) and not value.items)
    if type(value) is float and type(default) is float:
        return value == default or (abs(value - default) < 1 and _float32(value) == _float32(default))
    if isinstance(value, Array):
        return isinstance(default, Array) and value.items == default.items
    if isinstance(value, str) and isinstance(default, str) and kind is Kind.NAME:
        return value.lower() == default.lower()
    return value == default
