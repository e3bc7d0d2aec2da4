"""The summary, the tables and tagged properties."""

import struct
from dataclasses import dataclass

from support.unreal.values import Byte, Name, Raw, Ref, Struct, compact, counted, floats, ints, string

UNREAL, UT99, POSTAL_2, UT2003, RUNTIME, UT2004 = (62, 0), (69, 0), (118, 2), (121, 29), (126, 0), (128, 29)
VERSIONS = [UNREAL, UT99, (118, 0), POSTAL_2, UT2003, RUNTIME, UT2004]

PUBLIC = 0x00070004
ACTOR = 0x02070001

_TYPES = {Byte: 1, int: 2, bool: 3, float: 4, Ref: 5, type(None): 5, Name: 6, list: 9, Struct: 10, str: 13}
_SIZE_CODES = {1: 0, 2: 1, 4: 2, 12: 3, 16: 4}


@dataclass
class Lazy:
    """Bytes that follow the file offset of their own end."""

    data: bytes


@dataclass
class Entry:
    class_ref: int
    name: str
    outer: int
    flags: int
    properties: dict
    native: list
    """Pieces of `bytes` and `Lazy`."""


class Container:
    def __init__(self, version=128, licensee=29, *, signature=0x9E2A83C1, names=("None",)):
        self.version, self.licensee, self.signature = version, licensee, signature
        self.is_ue1 = version < 100
        self.names = {name: number for number, name in enumerate(names)}
        self.imports = {}
        self.exports = []

    def name(self, text):
        return compact(self.names.setdefault(str(text), len(self.names)))

    def imported(self, class_name, path):
        """An object of another package: `imported("Texture", "Package.Group.Name")`."""
        outer, _, name = path.rpartition(".")
        key = class_name, self.imported("Package", outer) if outer else 0, name
        return Ref(self.imports.setdefault(key, -len(self.imports) - 1))

    def add(self, class_name, name=None, /, *, native=b"", outer=0, flags=PUBLIC, **properties):
        """An export. The class is `Class` of Engine or `Package.Class`; a name `Group.Name` makes the group."""
        if name is None:
            stem = class_name.rpartition(".")[2]
            taken = {entry.name for entry in self.exports}
            name = next(f"{stem}{n}" for n in range(len(taken) + 1) if f"{stem}{n}" not in taken)
        if "." in name:
            group, _, name = name.rpartition(".")
            outer = self._group(group)
        class_ref = self.imported("Class", class_name if "." in class_name else f"Engine.{class_name}")
        pieces = native if isinstance(native, list) else [native]
        self.exports.append(Entry(class_ref, name, outer, flags, properties, pieces))
        return Ref(len(self.exports))

    def entry(self, ref):
        return self.exports[ref - 1]

    def set(self, ref, /, **properties):
        """Add properties later, as two objects that refer to each other need."""
        self.entry(ref).properties.update(properties)

    def build(self):
        summary_size = 44 if self.version < 68 else 64
        bodies, rows = bytearray(), bytearray()
        for entry in self.exports:
            offset = summary_size + len(bodies)
            body = self._body(entry, offset)
            bodies += body
            rows += compact(entry.class_ref, 0) + ints(entry.outer) + self.name(entry.name)
            rows += struct.pack("<I", entry.flags) + compact(len(body), offset)
        imports = b"".join(
            self.name("Core" if kind in ("Class", "Package") else "Engine")
            + self.name(kind)
            + ints(outer)
            + self.name(name)
            for kind, outer, name in self.imports
        )
        names = b"".join(
            (string(name) if self.version >= 64 else name.encode() + b"\0") + ints(0x70010) for name in self.names
        )
        names_at = summary_size + len(bodies)
        imports_at = names_at + len(names)
        summary = struct.pack("<IHHI", self.signature, self.version, self.licensee, 1)
        summary += ints(len(self.names), names_at, len(self.exports), imports_at + len(imports))
        summary += ints(len(self.imports), imports_at)
        summary += ints(0, 0) if self.version < 68 else bytes(range(16)) + ints(1, len(self.exports), len(self.names))
        return bytes(summary + bodies + names + imports + rows)

    def tags(self, properties):
        elements = (
            (name, index, value)
            for name, values in properties.items()
            for index, value in (values if isinstance(values, dict) else {0: values}).items()
        )
        return b"".join(self._tag(*element) for element in elements) + self.name("None")

    def value(self, value):
        match value:
            case Raw():
                return value.data
            case Struct():
                return self._struct(value)
            case list():
                return counted(map(self.value, value))
            case Name():
                return self.name(value)
            case Ref() | None:
                return compact(value)
            case Byte():
                return bytes([value])
        return {int: ints, float: floats, str: string}[type(value)](value)

    def _group(self, path):
        outer, _, name = path.rpartition(".")
        key = self.imported("Class", "Core.Package"), name, self._group(outer) if outer else 0
        known = [n for n, entry in enumerate(self.exports, 1) if (entry.class_ref, entry.name, entry.outer) == key]
        return Ref(known[0]) if known else self.add("Core.Package", name, outer=key[2])

    def _body(self, entry, offset):
        body = b""
        if entry.flags & 0x02000000:
            body = compact(entry.class_ref, entry.class_ref) + b"\xff" * 8 + ints(0) + compact(-1)
        body += self.tags(entry.properties)
        for piece in entry.native:
            if isinstance(piece, Lazy):
                body += ints(offset + len(body) + 4 + len(piece.data)) if self.version >= 63 else b""
            body += piece.data if isinstance(piece, Lazy) else piece
        return body

    def _struct(self, value):
        members = value.members
        if value.name == "Color" and not self.is_ue1:
            members = {channel: members[channel] for channel in "BGRA"}
        if self.is_ue1 or value.name in ("Vector", "Rotator", "Color"):
            return b"".join(map(self.value, members.values()))
        return self.tags(members)

    def _tag(self, name, index, value):
        if isinstance(value, bool):
            return self.name(name) + bytes([0xD3 if value else 0x53, 0])
        kind = value.type if isinstance(value, Raw) else _TYPES[type(value)]
        data = self.value(value)
        code = _SIZE_CODES.get(len(data), 5 if len(data) < 1 << 8 else 6 if len(data) < 1 << 16 else 7)
        head = self.name(name) + bytes([kind | code << 4 | (0x80 if index else 0)])
        if kind == 10:
            head += self.name(value.struct if isinstance(value, Raw) else value.name)
        if code > 4:
            head += len(data).to_bytes(1 << code - 5, "little")
        if index:
            width, mark = (1, 0) if index < 0x80 else (2, 0x8000) if index < 0x4000 else (4, 0xC0000000)
            head += (index | mark).to_bytes(width, "big")
        return head + data
