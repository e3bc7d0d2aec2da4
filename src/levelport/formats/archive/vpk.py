"""Valve's packages, versions 1 and 2: a directory, with the data after it or in numbered parts beside it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from levelport.core import limits
from levelport.core.binary import Cursor, Span
from levelport.core.errors import FormatError, UnsupportedFormatError
from levelport.core.files import Bytes
from levelport.core.text import decode, printable
from levelport.formats.archive.base import Archive, cut_off
from levelport.formats.archive.budget import Budget

Beside: TypeAlias = Callable[[str], Bytes | None]
"""From a file name to the content of that file in the archive's own folder."""

_HEADER_BYTES_BY_VERSION = {1: 12, 2: 28}
_IN_DIRECTORY = 0x7FFF  # in place of a part's number
_END_OF_ENTRY = 0xFFFF
_NONE = " "  # in place of a folder or an extension
_OPEN_PARTS = 64  # a mapped file takes a descriptor, of which macOS allows 256
_READ_PARTS_BYTES = 256 * limits.MIB


class _Member(NamedTuple):
    crc: int
    part: int
    offset: int
    length: int
    preload_offset: int  # the file's first bytes can lie in the directory
    preload_length: int


def directories_of(file_name: str) -> list[str]:
    """For a name such as `pak01_003.vpk`, the names that its directory can have."""
    match = re.fullmatch(r"(?is)(.*)_\d{3,}\.vpk", file_name)
    return [f"{match[1]}_dir.vpk", f"{match[1]}.vpk"] if match else []


class VpkArchive(Archive):
    def __init__(self, file: str, name: str, data: Bytes, beside: Beside | None, budget: Budget) -> None:
        whole = Span(file, "VPK header", data)
        version, tree_size = whole.unpack("<4xII")
        if version not in _HEADER_BYTES_BY_VERSION:
            raise UnsupportedFormatError(f"{file}: is a VPK of version {version}; levelport reads versions 1 and 2")
        start = _HEADER_BYTES_BY_VERSION[version]
        if start + tree_size > len(data):
            raise cut_off(file, "its directory ends early")
        self._tree = whole.part("VPK directory", start, tree_size)
        self._body = whole.data[start + tree_size :]
        self._members = _read_tree(Cursor(self._tree))
        self._stem = re.sub(r"(?i)(_dir)?\.vpk$", "", name)
        self._beside = beside
        self._parts: dict[int, Bytes] = {}
        self._parts_seen: set[int] = set()
        super().__init__(file, list(self._members), budget)
        # The directory is sorted by extension. In the order of the data, reading everything opens each part once.
        self.names = tuple(sorted(self.names, key=lambda name: self._members[name].part))

    def size(self, name: str) -> int:
        member = self._members[name]
        return member.preload_length + member.length

    def head(self, name: str, count: int) -> Bytes:
        preload, rest = self._pieces(name)
        return b"".join((preload[:count], rest[:count]))[:count]

    def read(self, name: str) -> Bytes:
        preload, rest = self._pieces(name)
        self._admit(name)
        return self._verified(name, b"".join((preload, rest)) if preload else rest, self._members[name].crc)

    def _pieces(self, name: str) -> tuple[memoryview, memoryview]:
        member = self._members[name]
        preload = self._tree.take(member.preload_offset, member.preload_length)
        if not member.length:
            return preload, preload[:0]
        inside = member.part == _IN_DIRECTORY
        rest = (self._body if inside else memoryview(self._part(member.part)))[member.offset :][: member.length]
        if len(rest) < member.length:
            raise cut_off(self.file, f"{'its data' if inside else printable(self._part_name(member.part))} ends early")
        return preload, rest

    def _part_name(self, number: int) -> str:
        return f"{self._stem}_{number:03}.vpk"

    def _part(self, number: int) -> Bytes:
        """A part's data. The parts used last are kept."""
        data = self._parts.pop(number, None)
        if data is None and self._beside:
            data = self._beside(self._part_name(number))
            self._drop_old_parts()
        if data is None:
            raise FormatError(f"{self.file}: its part {printable(self._part_name(number))} is not beside it")
        if number not in self._parts_seen:
            self._parts_seen.add(number)
            self._budget.extend(len(data))
        self._parts[number] = data
        return data

    def _drop_old_parts(self) -> None:
        def held() -> int:
            return sum(len(part) for part in self._parts.values() if not isinstance(part, memoryview))

        while len(self._parts) >= _OPEN_PARTS or held() > _READ_PARTS_BYTES:
            del self._parts[next(iter(self._parts))]


def _strings(cursor: Cursor) -> Iterator[str]:
    """Each level of the tree is a list of strings that ends with an empty one."""
    while text := cursor.c_string():
        yield decode(text)


def _read_tree(cursor: Cursor) -> dict[str, _Member]:
    members: dict[str, _Member] = {}
    for extension in _strings(cursor):
        suffix = "" if extension == _NONE else f".{extension}"
        for folder in _strings(cursor):
            prefix = "" if folder == _NONE else f"{folder}/"
            for stem in _strings(cursor):
                crc, preload_length, part, offset, length, end = cursor.unpack("<IHHIIH")
                if end != _END_OF_ENTRY:
                    raise cursor.error("an entry lacks its end mark")
                name = prefix + ("" if stem == _NONE else stem) + suffix
                members[name] = _Member(crc, part, offset, length, cursor.offset, preload_length)
                cursor.take(preload_length, "the start of a file")
                if len(members) > limits.ARCHIVE_MEMBERS:
                    return members  # one too many, which the budget refuses
    return members
