"""RAR archives, versions 4 and 5. rarfile reads the headers, and an installed program unpacks the data.

rarfile's own unpacking is not used: it starts a program for each member, which unpacks a solid archive from the front
every time, and it hands that program the member's name as a pattern.
"""

import zlib
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import rarfile  # type: ignore[import-untyped]

from levelport.core.errors import FormatError, UnsupportedFormatError
from levelport.core.files import Bytes
from levelport.core.text import counted, printable
from levelport.formats.archive import decoding
from levelport.formats.archive.base import Archive, cut_off, damaged, password_protected
from levelport.formats.archive.budget import Budget
from levelport.formats.archive.rar_tools import ADVICE, RarTool, find_rar_tools
from levelport.formats.archive.spool import Spool
from levelport.formats.archive.stream import MemoryStream

_COPIES = (rarfile.RAR5_XREDIR_FILE_COPY, rarfile.RAR5_XREDIR_HARD_LINK)
_SPLIT = rarfile.RAR_FILE_SPLIT_BEFORE | rarfile.RAR_FILE_SPLIT_AFTER
_FIRST_WITH_END_BLOCK = 50  # the version needed to unpack; older archives may just stop
_RETRIES = 16  # runs of one program over one archive; each gets past one damaged member


class RarArchive(Archive):
    """Stored members are views of the data. All others are unpacked in one run, when the first is asked for."""

    def __init__(self, file: str, data: Bytes, budget: Budget) -> None:
        self._data = memoryview(data)
        self._entries, self._solid, fault = _read_headers(file, data)
        self._members: dict[str, Any] = {}
        for entry in self._entries:
            if entry.file_redir:
                kind, _, original = entry.file_redir
                if kind in _COPIES and original in self._members:
                    self._members[entry.filename] = self._members[original]
            elif entry.is_file():
                self._members[entry.filename] = entry
        self._spool = Spool(file)
        super().__init__(file, list(self._members), budget)
        self.listing_fault = fault

    def size(self, name: str) -> int:
        return int(self._members[name].file_size)

    def head(self, name: str, count: int) -> Bytes:
        entry = self._members[name]
        if obstacle := self._obstacle(entry):
            raise obstacle
        count = min(count, entry.file_size)
        if not _is_compressed(entry):
            return self._data[entry.data_offset : _end_of(entry)][:count]
        if entry.header_offset not in self._spooled_at:
            raise self._failure
        return self._spool.read(self._spooled_at[entry.header_offset], count)

    def read(self, name: str) -> Bytes:
        entry = self._members[name]
        self._check_size(name)
        data = self.head(name, entry.file_size)
        if not _is_compressed(entry) and (len(data) != entry.file_size or not _matches(entry, [data])):
            raise damaged(self.label(name), "its checksum is wrong")
        return data

    def _obstacle(self, entry: Any) -> FormatError | None:
        if entry.needs_password():
            return password_protected(self.file)
        if entry.flags & _SPLIT:
            return _split(self.file)
        if _end_of(entry) > len(self._data):
            return _cut_within(self.file, entry)
        return None

    @cached_property
    def _tools(self) -> list[RarTool]:
        return find_rar_tools()

    @cached_property
    def _compressed(self) -> list[Any]:
        return [e for e in self._entries if e.is_file() and _is_compressed(e) and not self._obstacle(e)]

    @cached_property
    def _spooled_at(self) -> dict[int, int]:
        """Where each member that came out whole lies in the spool, by the offset of its header."""
        self._budget.spend(self.file, sum(entry.file_size for entry in self._compressed))
        spooled_at: dict[int, int] = {}
        for tool in self._tools:
            waiting = [entry for entry in self._compressed if entry.header_offset not in spooled_at]
            if waiting and self._solid:
                self._run(tool, self._compressed, spooled_at)
                continue
            for _ in range(_RETRIES):
                if waiting:
                    waiting = waiting[self._run(tool, waiting, spooled_at) + 1 :]
        return spooled_at

    def _run(self, tool: RarTool, entries: list[Any], spooled_at: dict[int, int]) -> int:
        """Unpack an archive of just these entries, and return how many came out whole before the first that did not."""
        archive = [
            self._data[: self._entries[0].header_offset],
            *(self._data[entry.header_offset : _end_of(entry)] for entry in entries),
            self._data[_end_of(self._entries[-1]) :],
        ]
        start = self._spool.size
        for chunk in tool.unpack(self.file, archive, sum(entry.file_size for entry in entries)):
            self._spool.append(chunk)
        for done, entry in enumerate(entries):
            end = start + entry.file_size
            chunks = (self._spool.read(at, min(decoding.STEP, end - at)) for at in range(start, end, decoding.STEP))
            if end > self._spool.size or not _matches(entry, chunks):
                self._spool.size = start
                return done
            spooled_at[entry.header_offset] = start
            start = end
        return len(entries)

    @cached_property
    def _failure(self) -> FormatError:
        if not self._tools:
            return UnsupportedFormatError(f"{self.file}: no program to unpack RAR archives was found; {ADVICE}")
        lost = [printable(entry.filename) for entry in self._compressed if entry.header_offset not in self._spooled_at]
        others = f" and {counted(len(lost) - 1, 'other file')}" if len(lost) > 1 else ""
        tried = " or ".join(tool.program.stem for tool in self._tools)
        message = f"{self.file}: {lost[0]}{others} did not unpack with {tried}: the archive is damaged"
        if all(tool.program.stem != "unrar" for tool in self._tools):
            message += f", or {'is solid and ' if self._solid else ''}needs unrar or a 7-Zip that reads RAR"
        return FormatError(message)


def _read_headers(file: str, data: Bytes) -> tuple[list[Any], bool, FormatError | None]:
    """The entries, whether the archive is solid, and the fault that hides any further entries."""
    blocks: list[Any] = []
    try:
        archive = rarfile.RarFile(MemoryStream(data), info_callback=blocks.append, part_only=True)
    except Exception as error:  # rarfile lets the errors of struct, datetime and others through
        raise damaged(file, str(error) or type(error).__name__) from error
    entries = archive.infolist()
    if not entries and archive.needs_password():
        raise password_protected(file)
    fault = None
    last = blocks[-1] if blocks else None
    if last and last.type == rarfile.RAR_BLOCK_ENDARC:
        fault = _split(file) if last.flags & rarfile.RAR_ENDARC_NEXT_VOLUME else None
    elif entries and _end_of(entries[-1]) > len(data):
        fault = _cut_within(file, entries[-1])
    elif archive.strerror() or not entries or entries[-1].extract_version >= _FIRST_WITH_END_BLOCK:
        after = f" after {printable(entries[-1].filename)}" if entries else ""
        fault = FormatError(f"{file}: is cut off or damaged: its list of files breaks off{after}; download it again")
    if fault and not entries:
        raise fault
    return entries, archive.is_solid(), fault


def _cut_within(file: str, entry: Any) -> FormatError:
    return cut_off(file, f"it ends within {printable(entry.filename)}")


def _split(file: str) -> FormatError:
    return UnsupportedFormatError(f"{file}: is one volume of a split RAR archive; unpack it first, and give the folder")


def _is_compressed(entry: Any) -> bool:
    return bool(entry.compress_type != rarfile.RAR_M0 and entry.file_size and not entry.file_redir)


def _end_of(entry: Any) -> int:
    return int(entry.data_offset + entry.compress_size)


def _matches(entry: Any, chunks: Iterable[Bytes]) -> bool:
    """An entry has a CRC, a BLAKE2 hash or neither."""
    if entry.blake2sp_hash:
        digest = rarfile.Blake2SP()
        for chunk in chunks:
            digest.update(chunk)
        return bool(digest.digest() == entry.blake2sp_hash)
    crc = 0
    for chunk in chunks:
        crc = zlib.crc32(chunk, crc)
    return entry.CRC in (None, crc)
