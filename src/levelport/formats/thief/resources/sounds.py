"""The WAV and Ogg files inside a sound metafile (`.csc`), found by their own headers.

`SchemaMetafile_HardDrive.csc` begins with a database that names the sounds of all metafiles; the others hold sounds
alone. Public descriptions of it are partial, and no real file has been at hand. So the database is not walked. It is
searched for what they agree on, a name followed by an offset and a size, and a name counts only when both numbers are
those of a sound that was found.
"""

import re
import struct
from collections.abc import Iterator
from typing import Literal, NamedTuple

from levelport.core.files import Bytes

_START = re.compile(rb"RIFF....WAVE|OggS\0\x02", re.DOTALL)
_NAME_LENGTH = re.compile(rb"[\x01-\xff]\0\0\0(?=[ -~])")
_NAME = re.compile(rb"([ -~\xa0-\xff]+)\0?")
_OFFSET_BITS = 0x1FFFFFFF  # the three above them choose the metafile
_RIFF_HEAD, _PAGE_HEAD = 8, 27
_FIRST_PAGE, _LAST_PAGE = 0x02, 0x04


class EmbeddedSound(NamedTuple):
    kind: Literal["wav", "ogg"]
    offset: int
    data: memoryview
    """A whole file, or as much as there is of one that is cut off."""
    name: str
    """Empty where the database does not give one. It is a stranger's text, and no safe path."""


def find_sounds(data: Bytes, database: Bytes | None = None) -> list[EmbeddedSound]:
    """The sounds in order. `database` is the metafile with the names, if that is not `data` itself."""
    view = memoryview(data)
    names = _names(view if database is None else memoryview(database))
    sounds = []
    for kind, start, end in _streams(view):
        # A RIFF file of odd size is followed by a byte of padding, which its own header may or may not count.
        name = next((names[key] for slack in (0, 1, -1) if (key := (start, end - start + slack)) in names), "")
        sounds.append(EmbeddedSound(kind, start, view[start:end], name))
    return sounds


def _streams(data: memoryview) -> Iterator[tuple[Literal["wav", "ogg"], int, int]]:
    position = 0
    while hit := _START.search(data, position):
        start = hit.start()
        is_wav = data[start] == ord("R")
        end = _wav_end(data, start) if is_wav else _ogg_end(data, start)
        if end > hit.end():
            yield "wav" if is_wav else "ogg", start, end
        position = max(end, hit.end())


def _wav_end(data: memoryview, start: int) -> int:
    end = start + _RIFF_HEAD + int.from_bytes(data[start + 4 : start + _RIFF_HEAD], "little")
    if end <= len(data):
        return end
    following = _START.search(data, start + _RIFF_HEAD)  # a wrong size must not swallow the sounds after it
    return following.start() if following else len(data)


def _ogg_end(data: memoryview, start: int) -> int:
    """After the last whole page of the stream."""
    position = start
    while position + _PAGE_HEAD <= len(data) and bytes(data[position : position + 4]) == b"OggS":
        flags, body = data[position + 5], position + _PAGE_HEAD + data[position + _PAGE_HEAD - 1]
        end = body + sum(data[position + _PAGE_HEAD : body])
        if end > len(data) or (flags & _FIRST_PAGE and position > start):
            break
        position = end
        if flags & _LAST_PAGE:
            break
    return position


def _names(data: memoryview) -> dict[tuple[int, int], str]:
    """By offset and size, from the bytes before the first sound."""
    first_sound = _START.search(data)
    database = data[: first_sound.start()] if first_sound else data
    names: dict[tuple[int, int], str] = {}
    for hit in _NAME_LENGTH.finditer(database):
        end = hit.end() + database[hit.start()]
        if end + 8 <= len(database) and (name := _NAME.fullmatch(database, hit.end(), end)):
            offset, size = struct.unpack_from("<2I", database, end)
            names.setdefault((offset & _OFFSET_BITS, size), str(name[1], "latin-1"))
    return names
