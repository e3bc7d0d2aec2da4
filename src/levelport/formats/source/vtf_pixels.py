"""The pixel encodings of VTF textures, and how each becomes one that `Image` holds."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from levelport.core.arrays import Pixels
from levelport.core.files import Bytes
from levelport.core.images import Image, PixelFormat

Decoder = Callable[[Bytes, int, int], Bytes]
"""One mip's stored bytes, width and height, to its bytes in another format."""

_HALF_FLOAT_MAX = 65504


class Encoding(Struct, frozen=True):
    bits: int
    """Per pixel."""
    has_alpha: bool
    format: PixelFormat = PixelFormat.RGBA8
    decode: Decoder | None = None
    """None when the stored bytes are in `format` already."""
    block: int = 1
    """Width and height are stored rounded up to a multiple of this."""

    def byte_size(self, width: int, height: int) -> int:
        return -(-width // self.block) * -(-height // self.block) * self.block**2 * self.bits // 8


def _native(pixel_format: PixelFormat, *, has_alpha: bool) -> Encoding:
    block = 4 if pixel_format.is_block_compressed else 1
    return Encoding(pixel_format.byte_size(4, 4) // 2, has_alpha, pixel_format, block=block)


def _gather(stored: Pixels, order: str) -> Pixels:
    """RGBA rows from rows whose channels are in `order`; `i` is grey and `x` is unused."""
    pixels = np.zeros((len(stored), 4), np.uint8)
    pixels[:, 3] = 255
    for place, channel in enumerate(order):
        if channel != "x":
            pixels[:, [0, 1, 2] if channel == "i" else ["rgba".index(channel)]] = stored[:, place, None]
    return pixels


def _bytes(order: str, *, blue_is_clear: bool = False) -> Encoding:
    def decode(data: Bytes, _width: int, _height: int) -> Bytes:
        pixels = _gather(np.frombuffer(data, np.uint8).reshape(-1, len(order)), order)
        if blue_is_clear:
            pixels[(pixels == (0, 0, 255, 255)).all(axis=1)] = 0
        return pixels.tobytes()

    return Encoding(8 * len(order), "a" in order or blue_is_clear, decode=decode)


def _bit_fields(order: str, *widths: int) -> Encoding:
    """Sixteen bits; `order` starts at the lowest."""

    def decode(data: Bytes, _width: int, _height: int) -> Bytes:
        words = np.frombuffer(data, "<u2")
        channels = []
        for bits in widths:
            levels = np.rint(np.linspace(0, 255, 1 << bits)).astype(np.uint8)
            channels.append(levels[words & (len(levels) - 1)])
            words = words >> bits
        return _gather(np.stack(channels, axis=1), order).tobytes()

    return Encoding(16, "a" in order, decode=decode)


def _floats(channels: int) -> Encoding:
    def decode(data: Bytes, width: int, height: int) -> Bytes:
        stored = np.nan_to_num(np.frombuffer(data, "<f4").reshape(-1, channels))
        pixels = np.ones((width * height, 4), "<f2")
        pixels[:, : max(channels, 3)] = stored.clip(-_HALF_FLOAT_MAX, _HALF_FLOAT_MAX)
        return pixels.tobytes()

    return Encoding(32 * channels, channels == 4, PixelFormat.RGBA16F, decode)


def _ati(bits: int, mode: str, pillow_codec: int) -> Encoding:
    def decode(data: Bytes, width: int, height: int) -> Bytes:
        import PIL.Image

        return PIL.Image.frombytes(mode, (width, height), bytes(data), "bcn", pillow_codec).convert("RGBA").tobytes()

    return Encoding(bits, False, decode=decode, block=4)


def _decode_dxt1(data: Bytes, width: int, height: int) -> Bytes:
    return Image(PixelFormat.DXT1, width, height, [data]).rgba().tobytes()


def _high_bytes(data: Bytes, _width: int, _height: int) -> Bytes:
    return bytes(data)[1::2]


DXT1 = 13
DXT1_WITH_ALPHA = 20

ENCODINGS = {
    0: _native(PixelFormat.RGBA8, has_alpha=True),
    1: _bytes("abgr"),
    2: _bytes("rgb"),
    3: _native(PixelFormat.BGR8, has_alpha=False),
    4: _bit_fields("rgb", 5, 6, 5),
    5: _bytes("i"),
    6: _bytes("ia"),
    # 7 is a palette format that has no place for its palette.
    8: _bytes("a"),
    9: _bytes("rgb", blue_is_clear=True),
    10: _bytes("bgr", blue_is_clear=True),
    11: _bytes("gbar"),  # named ARGB8888, but this is the order in the sample file and in srctools
    12: _native(PixelFormat.BGRA8, has_alpha=True),
    DXT1: _native(PixelFormat.DXT1, has_alpha=False),
    14: _native(PixelFormat.DXT3, has_alpha=True),
    15: _native(PixelFormat.DXT5, has_alpha=True),
    16: _bytes("bgrx"),
    17: _bit_fields("bgr", 5, 6, 5),
    18: _bit_fields("bgrx", 5, 5, 5, 1),
    19: _bit_fields("bgra", 4, 4, 4, 4),
    DXT1_WITH_ALPHA: Encoding(4, True, decode=_decode_dxt1, block=4),
    21: _bit_fields("bgra", 5, 5, 5, 1),
    22: _bytes("rg"),  # UV88
    23: _native(PixelFormat.RGBA8, has_alpha=True),  # UVWQ8888
    24: _native(PixelFormat.RGBA16F, has_alpha=True),
    25: Encoding(64, True, decode=_high_bytes),  # RGBA16161616
    26: _native(PixelFormat.RGBA8, has_alpha=True),  # UVLX8888
    27: _floats(1),
    28: _floats(3),
    29: _floats(4),
    34: _ati(8, "RGB", 5),  # ATI2N and ATI1N, as numbered from Alien Swarm on
    35: _ati(4, "L", 4),
    37: _ati(8, "RGB", 5),  # the same two, as numbered before
    38: _ati(4, "L", 4),
}
"""By the number in the file's header."""
