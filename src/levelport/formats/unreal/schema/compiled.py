"""The classes in a script package: their source text, and the default values that end each class's export."""

import re
from collections.abc import Iterator
from itertools import islice

from levelport.core.errors import FormatError
from levelport.core.text import printable
from levelport.formats.unreal.compact import MALFORMED, read_index
from levelport.formats.unreal.elements import ElementTypes
from levelport.formats.unreal.native import NativeReader
from levelport.formats.unreal.package import Package
from levelport.formats.unreal.schema.lossless_text import property_lines
from levelport.formats.unreal.tables import Export
from levelport.formats.unreal.tags import TagReader
from levelport.formats.unreal.values import Property

_DEEP_DEPENDENCY = re.compile(rb"\x01\0\0\0")
_MOST_CANDIDATES = 256
_MOST_ATTEMPTS = 4
_FIRST_WITH_CONFIG_NAME = 62
_FIRST_WITH_HIDDEN_CATEGORIES = 99


class CompiledClasses:
    """`name` is the package's own, which its file does not store."""

    def __init__(self, package: Package, name: str, schema: ElementTypes | None = None) -> None:
        self.exports = [export for export in package.exports if not export.class_number]
        self._package = package
        self._name = name
        self._texts = {export.outer: export for export in package.named("ScriptText")}
        self._tags = TagReader(package.names, package.reference, package.dialect, schema)

    def text(self, export: Export) -> str:
        """A class's source, which has no `defaultproperties`."""
        buffer = self._texts.get(export.number)
        text = NativeReader(self._package, buffer, "TextBuffer").run(_read_text) if buffer else ""
        if not text.strip():
            raise FormatError(f"{self._package.file}: class {printable(export.name)} has no script text")
        return text.replace("\r\n", "\n")

    def defaults(self, export: Export) -> tuple[Property, ...]:
        """The values in which a class differs from its parent.

        They follow byte code, whose stored size is that in memory. So the place is found from the other side: the list
        of dependencies comes after the code, and from there everything must parse to the export's very end.
        """
        data = bytes(self._package.span(export).data)
        for start in islice(dependency_lists(data, export.number), _MOST_ATTEMPTS):
            try:
                properties, end = self._tags.read(data, self._defaults_offset(data, start), export.name)
            except MALFORMED:
                continue
            if end == len(data):
                return properties
        raise FormatError(f"{self._package.file}: the default values of class {printable(export.name)} cannot be read")

    def default_lines(self, export: Export) -> tuple[str, ...]:
        """`defaults` as text that `parse_property` reads without loss. A value that is not understood is left out."""
        return tuple(property_lines(self.defaults(export), self._name))

    def _defaults_offset(self, data: bytes, offset: int) -> int:
        offset = _skip_list(data, offset, 8)  # dependencies: a class, whether it is deep, a checksum
        offset = _skip_list(data, offset, 0)  # the names of imported packages
        if self._package.version >= _FIRST_WITH_CONFIG_NAME:
            offset = read_index(data, offset)[1]  # the class that it must be within
            offset = read_index(data, offset)[1]  # the name of its .ini file
        if self._package.version >= _FIRST_WITH_HIDDEN_CATEGORIES:
            offset = _skip_list(data, offset, 0)
        return offset


def _read_text(reader: NativeReader) -> str:
    reader.take(8)  # where the editor's caret and window stood
    return reader.string()


def dependency_lists(data: bytes, class_number: int) -> Iterator[int]:
    """Where the list can begin: a count, and then the class itself as a deep dependency."""
    for deep in islice(_DEEP_DEPENDENCY.finditer(data), _MOST_CANDIDATES):
        for start in range(max(deep.start() - 6, 0), deep.start() - 1):
            try:
                count, offset = read_index(data, start)
                if count > 0 and read_index(data, offset) == (class_number, deep.start()):
                    yield start
            except MALFORMED:
                continue


def _skip_list(data: bytes, offset: int, extra: int) -> int:
    """Pass a list whose items are a compact index and `extra` bytes."""
    count, offset = read_index(data, offset)
    for _ in range(count):
        offset = read_index(data, offset)[1] + extra
    return offset
