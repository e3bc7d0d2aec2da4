"""Reading DirectDraw Surface files. DXT data passes through."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from levelport.core import limits
from levelport.core.binary import Span
from levelport.core.errors import UnsupportedFormatError
from levelport.core.files import Bytes
from levelport.core.images import Image, PixelFormat, full_mip_count, mip_size
from levelport.core.text import printable

_HEADER_BYTES, _DX10_BYTES = 128, 20
_ALPHA_PIXELS, _ALPHA_ONLY, _FOUR_CC, _RGB, _LUMINANCE = 0x1, 0x2, 0x4, 0x40, 0x20000
_CUBE, _CUBE_FACES, _VOLUME = 0x200, 0xFC00, 0x200000
_DX10_CUBE = 0x4


class Masks(NamedTuple):
    """Pixels of whole bytes, with each channel in a run of bits. A mask of 0 means black, or opaque."""

    bits: int
    red: int
    green: int
    blue: int
    alpha: int = 0

    def byte_size(self, width: int, height: int) -> int:
        return width * height * self.bits // 8


Encoding: TypeAlias = PixelFormat | Masks

_BGRX = Masks(32, 0xFF0000, 0xFF00, 0xFF)
_NATIVE = {
    Masks(32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000): PixelFormat.BGRA8,
    Masks(32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000): PixelFormat.RGBA8,
    Masks(24, 0xFF0000, 0xFF00, 0xFF): PixelFormat.BGR8,
}


def _code(text: bytes) -> int:
    return int.from_bytes(text, "little")


DIRECT3D_FORMATS: dict[int, tuple[str, Encoding]] = {
    _code(b"DXT1"): ("DXT1", PixelFormat.DXT1),
    _code(b"DXT3"): ("DXT3", PixelFormat.DXT3),
    _code(b"DXT5"): ("DXT5", PixelFormat.DXT5),
    # These two differ only in that their colour is multiplied by alpha, which is not undone.
    _code(b"DXT2"): ("DXT2", PixelFormat.DXT3),
    _code(b"DXT4"): ("DXT4", PixelFormat.DXT5),
    20: ("R8G8B8", PixelFormat.BGR8),
    21: ("A8R8G8B8", PixelFormat.BGRA8),
    22: ("X8R8G8B8", _BGRX),
    23: ("R5G6B5", Masks(16, 0xF800, 0x7E0, 0x1F)),
    24: ("X1R5G5B5", Masks(16, 0x7C00, 0x3E0, 0x1F)),
    25: ("A1R5G5B5", Masks(16, 0x7C00, 0x3E0, 0x1F, 0x8000)),
    26: ("A4R4G4B4", Masks(16, 0xF00, 0xF0, 0xF, 0xF000)),
    28: ("A8", Masks(8, 0, 0, 0, 0xFF)),
    32: ("A8B8G8R8", PixelFormat.RGBA8),
    50: ("L8", Masks(8, 0xFF, 0xFF, 0xFF)),
    51: ("A8L8", Masks(16, 0xFF, 0xFF, 0xFF, 0xFF00)),
    113: ("A16B16G16R16F", PixelFormat.RGBA16F),
}
"""The name and encoding of each `D3DFORMAT` number."""

_NAMES = {encoding: name for name, encoding in reversed(DIRECT3D_FORMATS.values())}
_DXGI_FORMATS: dict[int, Encoding] = {
    10: PixelFormat.RGBA16F,
    67: PixelFormat.RGB9E5,
    **dict.fromkeys((27, 28, 29), PixelFormat.RGBA8),
    **dict.fromkeys((70, 71, 72), PixelFormat.DXT1),
    **dict.fromkeys((73, 74, 75), PixelFormat.DXT3),
    **dict.fromkeys((76, 77, 78), PixelFormat.DXT5),
    **dict.fromkeys((87, 90, 91), PixelFormat.BGRA8),
    **dict.fromkeys((88, 92, 93), _BGRX),
}


class Dds(NamedTuple):
    faces: tuple[Image, ...]
    """One image, or those of a cube map in the order +X, -X, +Y, -Y, +Z, -Z."""
    format: str
    """As stored: `DXT1`, `X8R8G8B8`, `DX10 format 71`."""
    spare: int
    """Bytes after the last mip. Negative when the file is cut off, and so has lost mips or faces."""

    @property
    def image(self) -> Image:
        return self.faces[0]


def is_dds(data: Bytes) -> bool:
    return data[:4] == b"DDS "


def read_dds(file: str, data: Bytes) -> Dds:
    """A file that is cut off gives the mips that are whole."""
    span = Span(file, "DDS file", data)
    if not is_dds(data):
        raise UnsupportedFormatError(f"{file}: this is not a DDS file")
    height, width, mip_count, shape = span.unpack("<12x2I8xI80xI12x")
    if shape & _VOLUME:
        raise UnsupportedFormatError(f"{file}: this is a volume texture, and only flat ones and cube maps are read")
    if not width or not height:
        raise span.error(12, f"the image is {width} x {height}")
    limits.check(file, "the longer side of the image", max(width, height), limits.TEXTURE_SIDE)
    name, encoding = _encoding(span)
    offset = _HEADER_BYTES
    face_count = max(1, (shape & _CUBE_FACES).bit_count()) if shape & _CUBE else 1
    if name.startswith("DX10"):
        offset += _DX10_BYTES
        face_count = 6 if span.unpack("<I", _HEADER_BYTES + 8)[0] & _DX10_CUBE else 1
    mip_count = min(max(mip_count, 1), full_mip_count(width, height))
    sizes = [encoding.byte_size(*mip_size(width, height, mip)) for mip in range(mip_count)]
    span.take(offset, sizes[0], f"{width} x {height} pixels of {name}")
    faces = []
    for _ in range(face_count):
        mips = []
        for size in sizes:
            if offset + size <= len(span):
                mips.append(span.take(offset, size))
            offset += size
        if mips:
            faces.append(make_image(encoding, width, height, mips))
    return Dds(tuple(faces), name, len(span) - offset)


def make_image(encoding: Encoding, width: int, height: int, mips: Sequence[Bytes]) -> Image:
    """From mips of the right sizes. They are copied only where `Image` lacks their encoding."""
    if isinstance(encoding, PixelFormat):
        return Image(encoding, width, height, mips)
    if encoding == _BGRX:
        opaque = [(np.frombuffer(mip, "<u4") | np.uint32(0xFF000000)).tobytes() for mip in mips]
        return Image(PixelFormat.BGRA8, width, height, opaque)
    return Image(PixelFormat.RGBA8, width, height, [_unmask(encoding, mip) for mip in mips])


def _encoding(span: Span) -> tuple[str, Encoding]:
    flags, code, bits, red, green, blue, alpha = span.unpack("<7I", 80)
    if flags & _FOUR_CC:
        return _coded(span, code)
    if not flags & (_RGB | _LUMINANCE | _ALPHA_ONLY) or bits not in (8, 16, 24, 32):
        raise UnsupportedFormatError(f"{span.file}: pixels of {bits} bits with the flags {flags:#x} are not read")
    if flags & _LUMINANCE:
        green = blue = red
    masks = Masks(bits, red, green, blue, alpha if flags & (_ALPHA_PIXELS | _ALPHA_ONLY) else 0)
    encoding = _NATIVE.get(masks, masks)
    return _NAMES.get(encoding, f"{bits} bits with other masks"), encoding


def _coded(span: Span, code: int) -> tuple[str, Encoding]:
    if code in DIRECT3D_FORMATS:
        return DIRECT3D_FORMATS[code]
    name = format_name(code)
    if name == "DX10":
        (number,) = span.unpack("<I16x", _HEADER_BYTES)
        name = f"DX10 format {number}"
        if number in _DXGI_FORMATS:
            return name, _DXGI_FORMATS[number]
    raise UnsupportedFormatError(f"{span.file}: the pixels are in {name}, which is not read; save them as DXT1 or DXT5")


def format_name(code: int) -> str:
    """Of any `D3DFORMAT` number, be it known or not."""
    if code in DIRECT3D_FORMATS:
        return DIRECT3D_FORMATS[code][0]
    return printable(code.to_bytes(4, "little").decode("latin-1")) if code >> 24 else f"Direct3D format {code}"


def _unmask(masks: Masks, data: Bytes) -> bytes:
    stored = np.frombuffer(data, np.uint8).reshape(-1, masks.bits // 8)
    widened = np.zeros((len(stored), 4), np.uint8)
    widened[:, : stored.shape[1]] = stored
    words = widened.view("<u4")[:, 0]
    pixels = np.zeros((len(stored), 4), np.uint8)
    pixels[:, 3] = 255
    for channel, mask in enumerate(masks[1:]):
        if mask:
            pixels[:, channel] = np.rint((words & np.uint32(mask)) * (255 / mask))
    return pixels.tobytes()
