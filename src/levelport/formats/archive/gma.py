"""Garry's Mod add-ons: a description, a table of files, then the files end to end."""

from typing import NamedTuple

from levelport.core import limits
from levelport.core.binary import Cursor, Span
from levelport.core.errors import UnsupportedFormatError
from levelport.core.files import Bytes
from levelport.core.text import decode, printable
from levelport.formats.archive.base import Archive, cut_off
from levelport.formats.archive.budget import Budget

_NEWEST_VERSION = 3
_LONGEST_DESCRIPTION = limits.MIB


class _Member(NamedTuple):
    offset: int  # from the end of the table
    size: int
    crc: int  # 0 from the packers that compute none


class GmaArchive(Archive):
    def __init__(self, file: str, data: Bytes, budget: Budget) -> None:
        cursor = Cursor(Span(file, "GMA header", data))
        _skip_description(file, cursor)
        self._members = _read_table(cursor)
        self._body = cursor.take(cursor.remaining)
        super().__init__(file, list(self._members), budget)
        self._first_lost = next((name for name in self.names if self._is_lost(name)), "")

    def size(self, name: str) -> int:
        return self._members[name].size

    def head(self, name: str, count: int) -> Bytes:
        if self._is_lost(name):
            raise cut_off(self.file, f"its files from {printable(self._first_lost)} on are missing")
        offset, size, _ = self._members[name]
        return self._body[offset : offset + min(size, count)]

    def read(self, name: str) -> Bytes:
        _, size, crc = self._members[name]
        data = self.head(name, size)
        self._admit(name)
        return self._verified(name, data, crc) if crc else data

    def _is_lost(self, name: str) -> bool:
        offset, size, _ = self._members[name]
        return offset + size > len(self._body)


def _skip_description(file: str, cursor: Cursor) -> None:
    (version,) = cursor.unpack("<4xB16x")  # the author's Steam id and a time follow
    if version > _NEWEST_VERSION:
        raise UnsupportedFormatError(f"{file}: is a GMA of version {version}; levelport reads up to {_NEWEST_VERSION}")
    while version > 1 and cursor.c_string():  # required content
        pass
    for _ in ("title", "description", "author"):  # these outgrow what `c_string` takes
        length = bytes(cursor.span.data[cursor.offset : cursor.offset + _LONGEST_DESCRIPTION]).find(0)
        if length < 0:
            raise cursor.error("a string has no end")
        cursor.take(length + 1)
    cursor.take(4, "the add-on's version")


def _read_table(cursor: Cursor) -> dict[str, _Member]:
    members: dict[str, _Member] = {}
    offset = 0
    while cursor.unpack("<I")[0] and len(members) <= limits.ARCHIVE_MEMBERS:  # the file's number; 0 ends the table
        name = decode(cursor.c_string())
        size, crc = cursor.unpack("<QI")
        members[name] = _Member(offset, size, crc)
        offset += size
    return members
