"""The stored form of a schema: a JSON document with one line for each class, struct and enum."""

from collections.abc import Mapping
from typing import Generic, Literal, TypeVar

import msgspec
from msgspec import Raw, Struct

from levelport.core.documents import DocumentFormat, compact_json
from levelport.core.files import Bytes
from levelport.formats.unreal.values import Kind

_Entry = TypeVar("_Entry")


class Field(Struct, frozen=True, gc=False, array_like=True, omit_defaults=True):
    """A variable of a class, or a member of a struct."""

    name: str
    kind: Kind
    """Of the value, or of each element. `BYTE` for an enum; `UNKNOWN` for a native pointer or map."""
    type_name: str = ""
    """The enum, struct or class. It is `Owner.Name` for an enum or struct whose plain name means something else."""
    category: str = ""
    """Where the editor shows it; empty when it does not."""
    modifiers: tuple[str, ...] = ()
    """In lower case: `const`, `export`, `editinline`, `transient`, `native`, `localized`..."""
    count: int = 1
    """The length of a static array."""
    is_dynamic_array: bool = False


class ClassEntry(Struct, frozen=True, omit_defaults=True):
    parent: str = ""
    package: str = ""
    fields: tuple[Field, ...] = ()
    """Its own, in the order of their declaration."""
    constants: dict[str, int] = {}
    """Those that can be the length of an array."""
    defaults: tuple[str, ...] | None = None
    """Property text for what differs from the parent. With None, those of the schema beneath apply."""


class StructEntry(Struct, frozen=True, omit_defaults=True):
    owner: str
    """The class that declares it."""
    parent: str = ""
    fields: tuple[Field, ...] = ()


class EnumEntry(Struct, frozen=True):
    owner: str
    labels: tuple[str, ...]


class ClassTable(Struct, frozen=True):
    """The classes of an Unreal game or mod."""

    engine: Literal[1, 2]
    classes: dict[str, ClassEntry]
    structs: dict[str, StructEntry]
    enums: dict[str, EnumEntry]


CLASS_TABLE = DocumentFormat("levelport-classes", 1, ClassTable)


def encode_table(table: ClassTable) -> bytes:
    """A `CLASS_TABLE` document, in a fifth of the room that indenting takes."""
    head = compact_json({"format": CLASS_TABLE.name, "version": CLASS_TABLE.version, "engine": table.engine})
    sections: dict[bytes, Mapping[str, Struct]] = {
        b"classes": table.classes,
        b"structs": table.structs,
        b"enums": table.enums,
    }
    parts = [head[:-1]]
    for title, entries in sections.items():
        lines = (compact_json({name: entries[name]})[1:-1] for name in sorted(entries, key=str.lower))
        parts.append(b'"%s":{\n%s\n}' % (title, b",\n".join(lines)))
    return b",\n".join(parts) + b"}\n"


class Section(Generic[_Entry]):
    """Entries by name in lower case, each decoded when it is asked for."""

    def __init__(self, stored: dict[str, Raw], entry_type: type[_Entry]) -> None:
        self.names = {name.lower(): name for name in stored}
        self._stored = stored
        self._type = entry_type
        self._decoded: dict[str, _Entry | None] = {}

    def get(self, key: str) -> _Entry | None:
        """A damaged entry is as good as absent."""
        if key in self.names and key not in self._decoded:
            try:
                self._decoded[key] = msgspec.json.decode(self._stored[self.names[key]], type=self._type)
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                self._decoded[key] = None
        return self._decoded.get(key)


class _Outline(Struct):
    format: str
    version: int
    engine: int
    classes: dict[str, Raw]
    structs: dict[str, Raw]
    enums: dict[str, Raw]


class Layer:
    """A `CLASS_TABLE` document, of which only the outline is decoded at first."""

    def __init__(self, data: Bytes, file: str) -> None:
        try:
            outline = msgspec.json.decode(data, type=_Outline)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            outline = None
        if outline is None or (outline.format, outline.version) != (CLASS_TABLE.name, CLASS_TABLE.version):
            # The thorough reader takes other encodings, and says what is wrong.
            outline = msgspec.json.decode(encode_table(CLASS_TABLE.decode(data, file)), type=_Outline)
        self.engine = outline.engine
        self.classes = Section(outline.classes, ClassEntry)
        self.structs = Section(outline.structs, StructEntry)
        self.enums = Section(outline.enums, EnumEntry)
