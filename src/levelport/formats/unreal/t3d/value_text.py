"""A value as the editor prints it."""

from levelport.formats.unreal.actors import TextStyle
from levelport.formats.unreal.schema import Field, Schema
from levelport.formats.unreal.t3d.escaping import Escaper
from levelport.formats.unreal.t3d.numbers import float_text
from levelport.formats.unreal.values import Array, Kind, Property, Reference, StructValue, Unknown, Value


class ValueText:
    def __init__(self, schema: Schema, style: TextStyle, escaper: Escaper, *, signed_zero: bool) -> None:
        self._schema = schema
        self._style = style
        self._escaper = escaper
        self._signed_zero = signed_zero
        self.has_unknown = False
        """Set when a member that is not understood is left out. Whoever reports that clears it."""

    def of(self, kind: Kind, value: Value, field: Field | None) -> str:
        if isinstance(value, float):
            return float_text(value if value or self._signed_zero else 0.0)
        if isinstance(value, StructValue):
            return self._struct(value, field)
        if isinstance(value, Reference):
            path = self._escaper.path(value.full_path(self._style.package))
            return f"{self._escaper.word(value.class_name)}'{path}'"
        if isinstance(value, bool) or value is None:
            return str(value)
        if isinstance(value, int):
            is_enum = field is not None and field.kind is Kind.BYTE and field.type_name
            labels = self._schema.enum_labels(field.type_name) if field and is_enum else ()
            return self._escaper.word(labels[value]) if 0 <= value < len(labels) else str(value)
        if isinstance(value, str):
            return self._text(kind, value)
        if isinstance(value, Array):
            return f"({','.join(self.of(value.kind, item, field) for item in value.items)})"
        self.has_unknown = True
        return ""

    def _text(self, kind: Kind, value: str) -> str:
        is_bare = kind is Kind.ENUM or (kind is Kind.NAME and not self._style.quoted_names)
        return value if is_bare and (value.isidentifier() or not value) else self._escaper.string(value)

    def _struct(self, value: StructValue, field: Field | None) -> str:
        owner = field.type_name if field is not None and field.kind is Kind.STRUCT else value.name
        is_declared = self._schema.struct_entry(owner) is not None
        parts = []
        for member in value.properties:
            if isinstance(member.value, Unknown):
                self.has_unknown = True
            else:
                parts.append(self._member(member, self._schema.field(owner, member.name) if is_declared else None))
        return f"({','.join(parts)})"

    def _member(self, member: Property, field: Field | None) -> str:
        index = f"[{member.index}]" if member.index or (field is not None and field.count > 1) else ""
        return f"{self._escaper.word(member.name)}{index}={self.of(member.kind, member.value, field)}"
