"""The generated textures, which are painted once and then kept in the user's cache."""

import contextlib
import struct
import zlib
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

from msgspec import Struct

from levelport.core.errors import LevelportError
from levelport.core.files import write_file
from levelport.core.folders import cache_folder
from levelport.core.images import Image, PixelFormat, full_mip_count, mip_size
from levelport.level import Colour

ART_VERSION = "b3b6e143"
"""A digest of the code in `art`. A test tells the new one when that changes."""

_SIDE, _NORMALS_SIDE = 256, 128  # every byte is read, hashed and written in each conversion
_HEADER = struct.Struct("<I3f?")  # the checksum of the rest, the average colour, and whether there is alpha


class Picture(Struct, frozen=True):
    image: Image
    normals: Image
    average: Colour
    """Linear, of what is not transparent."""


def pictures_folder() -> Path:
    return cache_folder() / "stand-ins" / ART_VERSION


@cache
def picture(name: str, folder: Path) -> Picture:
    """From `folder` if it is there and whole. A cache that is damaged or cannot be written only costs time."""
    path = folder / f"{name}.bin"
    with contextlib.suppress(OSError), path.open("rb", buffering=0) as stream:
        if kept := _unpacked(stream.read()):
            return kept
    data = _painted(name)
    with contextlib.suppress(LevelportError, OSError):
        write_file(path, data)
    fresh = _unpacked(data)
    assert fresh is not None
    return fresh


@cache
def _painted(name: str) -> bytes:
    from levelport.passes.stand_ins.art.finishing import paint

    average, has_alpha, mips = paint(name)
    body = _HEADER.pack(0, *average, has_alpha)[4:] + mips
    return zlib.crc32(body).to_bytes(4, "little") + body


def _unpacked(data: bytes) -> Picture | None:
    if len(data) < _HEADER.size:
        return None
    checksum, red, green, blue, has_alpha = _HEADER.unpack_from(data)
    layouts = (PixelFormat.DXT5 if has_alpha else PixelFormat.DXT1, _SIDE), (PixelFormat.DXT1, _NORMALS_SIDE)
    view, at, images = memoryview(data), _HEADER.size, []
    if len(data) != at + sum(_edges(*layout)[-1] for layout in layouts) or checksum != zlib.crc32(view[4:]):
        return None
    for kind, side in layouts:
        edges = _edges(kind, side)
        images.append(Image(kind, side, side, [view[at + start : at + end] for start, end in pairwise(edges)]))
        at += edges[-1]
    return Picture(images[0], images[1], (red, green, blue))


@cache
def _edges(kind: PixelFormat, side: int) -> list[int]:
    """Where each mip begins, and where the last ends."""
    return [0, *accumulate(kind.byte_size(*mip_size(side, side, mip)) for mip in range(full_mip_count(side, side)))]
