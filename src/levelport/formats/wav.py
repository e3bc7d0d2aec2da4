"""RIFF WAVE files that hold plain samples."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from levelport.core.binary import Span
from levelport.core.errors import UnsupportedFormatError
from levelport.core.files import Bytes

_PCM, _EXTENSIBLE = 1, 0xFFFE
_ENCODINGS = {2: "ADPCM", 3: "floating point", 6: "A-law", 7: "mu-law", 0x11: "IMA ADPCM", 0x55: "MP3"}
_MOST_CHUNKS = 1000  # real files have a dozen; a run of zeros would be a chunk every eight bytes
_HIGHEST_RATE = 768_000


class Wave(NamedTuple):
    rate: int
    """Frames per second."""
    samples: NDArray[np.int8] | NDArray[np.int16]
    """(frames, channels), signed. Samples of more than 16 bits keep their upper 16."""


def read_wav(file: str, data: Bytes) -> Wave:
    """Mono or stereo PCM of 8 to 32 bits. A file that is cut short gives the frames that it has."""
    span = Span(file, "WAV file", data)
    if (bytes(data[:4]), bytes(data[8:12])) != (b"RIFF", b"WAVE"):
        raise UnsupportedFormatError(f"{file}: this is not a WAV file")
    form, body = _chunks(span)
    encoding, channels, rate, _, _, bits = form.unpack("<2H2I2H")
    if encoding == _EXTENSIBLE:
        (encoding,) = form.unpack("<H", 24)
    if encoding != _PCM:
        name = _ENCODINGS.get(encoding, f"encoding {encoding:#x}")
        raise UnsupportedFormatError(f"{file}: the sound is in {name}, and only PCM is read")
    if channels not in (1, 2) or not 1 <= bits <= 32 or not 1 <= rate <= _HIGHEST_RATE:
        raise UnsupportedFormatError(f"{file}: a sound of {channels} channels and {bits} bits at {rate} Hz is not read")
    width = -(-bits // 8)
    frames = len(body) // (width * channels)
    if not frames:
        raise body.error(0, "there are no samples")
    stored = body.records(np.dtype(np.uint8), 0, frames * channels * width).reshape(frames, channels, width)
    if width == 1:
        return Wave(rate, (stored[..., 0] ^ 0x80).view(np.int8))
    return Wave(rate, np.ascontiguousarray(stored[..., -2:]).view("<i2")[..., 0])


def _chunks(span: Span) -> tuple[Span, Span]:
    """The format and the samples. The sizes in many games' files reach past the end, so they are not trusted."""
    found: dict[bytes, Span] = {}
    offset = 12
    for _ in range(_MOST_CHUNKS):
        if offset + 8 > len(span):
            break
        name, size = span.unpack("<4sI", offset)
        if name in (b"fmt ", b"data") and name not in found:
            found[name] = span.part(f"{name.decode().strip()} chunk", offset + 8, min(size, len(span) - offset - 8))
        offset += 8 + size + size % 2
    if len(found) < 2:
        raise span.error(min(offset, len(span)), f"there is no {'data' if b'fmt ' in found else 'fmt'} chunk")
    return found[b"fmt "], found[b"data"]
