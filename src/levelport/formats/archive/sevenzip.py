"""7z archives. py7zr reads the header and supplies the decoders.

Its `extract` is not used, because that treats names as paths and gives up the whole archive at the first fault.
"""

import contextlib
import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import py7zr

from levelport.core.errors import FormatError, LevelportError, UnsupportedFormatError
from levelport.core.files import Bytes
from levelport.core.text import counted, printable
from levelport.formats.archive import decoding
from levelport.formats.archive.base import Archive, cut_off, damaged, password_protected
from levelport.formats.archive.budget import Budget
from levelport.formats.archive.spool import Spool
from levelport.formats.archive.stream import MemoryStream

_START_HEADER = struct.Struct("<12xQQ4x")  # the offset and size of the header proper, which comes last
_FEED = 16 * 1024  # some of py7zr's decoders give all that they can, so they get little at a time


@dataclass
class _Block:
    """Members that are compressed as one stream. A solid archive has one block, or a few."""

    folder: Any  # py7zr's record of it
    packed: memoryview
    size: int = 0
    spooled_at: int | None = None
    unpacked: int = 0
    fault: FormatError | None = None


class _Member(NamedTuple):
    block: _Block | None  # an empty file has none
    offset: int
    size: int
    crc: int | None


class SevenZipArchive(Archive):
    """Each block is unpacked once, when the first of its members is asked for."""

    def __init__(self, file: str, data: Bytes, budget: Budget) -> None:
        if len(data) < _START_HEADER.size or _START_HEADER.size + sum(_START_HEADER.unpack_from(data)) > len(data):
            raise cut_off(file, "the directory at the end of the 7z is missing")
        with _translating_errors(file), py7zr.SevenZipFile(io.BufferedReader(MemoryStream(data))) as archive:
            self._members = _list_members(archive, memoryview(data))
        self._spool = Spool(file)
        super().__init__(file, list(self._members), budget)

    def size(self, name: str) -> int:
        return self._members[name].size

    def head(self, name: str, count: int) -> Bytes:
        block, offset, size, _ = self._members[name]
        if block is None:
            return b""
        if block.spooled_at is None:
            self._budget.spend(self.file, block.size)
            block.spooled_at = self._spool.size
            self._unpack(block)
        if offset + size > block.unpacked:
            raise block.fault or damaged(self.label(name), "it was not unpacked to its end")
        return self._spool.read(block.spooled_at + offset, min(size, count))

    def read(self, name: str) -> Bytes:
        _, _, size, crc = self._members[name]
        self._check_size(name)
        data = self.head(name, size)
        return data if crc is None else self._verified(name, data, crc)

    def _unpack(self, block: _Block) -> None:
        members = [(name, member) for name, member in self._members.items() if member.block is block]
        try:
            for chunk in _chunks(self.file, block, [member.offset + member.size for _, member in members]):
                self._spool.append(chunk)
                block.unpacked += len(chunk)
        except UnsupportedFormatError as error:
            block.fault = error
        except FormatError as error:
            lost = [printable(name) for name, member in members if member.offset + member.size > block.unpacked]
            others = f" and {counted(len(lost) - 1, 'file')} after it" if len(lost) > 1 else ""
            block.fault = FormatError(f"{error}; this costs {''.join(lost[:1])}{others}")


@contextlib.contextmanager
def _translating_errors(file: str) -> Iterator[None]:
    try:
        yield
    except LevelportError:
        raise
    except py7zr.PasswordRequired as error:
        raise password_protected(file) from error
    except py7zr.UnsupportedCompressionMethodError as error:
        raise UnsupportedFormatError(
            f"{file}: uses a 7z method that levelport does not read; unpack it with 7-Zip first"
        ) from error
    except Exception as error:  # on bad data py7zr and its many decoders raise errors of every class
        raise damaged(file, str(error) or type(error).__name__) from error


def _list_blocks(streams: Any, data: memoryview) -> Iterator[_Block]:
    offset = _START_HEADER.size + streams.packinfo.packpos
    sizes = iter(streams.packinfo.packsizes)
    for folder in streams.unpackinfo.folders:
        inputs = sum(coder["numinstreams"] for coder in folder.coders) - len(folder.bindpairs)
        size = sum([next(sizes) for _ in range(inputs)])
        yield _Block(folder, data[offset : offset + size])
        offset += size


def _list_members(archive: Any, data: memoryview) -> dict[str, _Member]:
    streams = archive.header.main_streams
    blocks = {id(block.folder): block for block in _list_blocks(streams, data)} if streams else {}
    members = {}
    for entry in archive.files:
        block = None if entry.emptystream else blocks[id(entry.folder)]
        if not (entry.is_directory or entry.is_symlink):
            members[entry.filename] = _Member(block, block.size if block else 0, entry.uncompressed, entry.crc32)
        if block:
            block.size += entry.uncompressed
    return members


def _chunks(file: str, block: _Block, member_ends: list[int]) -> Iterator[bytes]:
    """No step passes the end of a member, so that a fault does not take the member before it along."""
    source, done = MemoryStream(block.packed), 0
    with _translating_errors(file):
        decoder = block.folder.get_decompressor(len(block.packed))
        decoder.block_size = _FEED
        block.folder.decompressor = None  # or the folder keeps the decoder's dictionary alive
        for end in sorted(member_ends):
            while done < end:
                position = source.tell()
                chunk = decoder.decompress(source, min(decoding.STEP, end - done))
                if not chunk and source.tell() == position:
                    raise damaged(file, "it unpacks to less than its header says")
                done += len(chunk)
                yield chunk
