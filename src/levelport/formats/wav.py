"""RIFF WAVE files of plain samples or Microsoft's ADPCM."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from levelport.core.binary import Span
from levelport.core.errors import UnsupportedFormatError
from levelport.core.files import Bytes

_PCM, _ADPCM, _MP3, _EXTENSIBLE = 1, 2, 0x55, 0xFFFE
_ENCODINGS = {3: "floating point", 6: "A-law", 7: "mu-law", 0x11: "IMA ADPCM", _MP3: "MP3"}
_MOST_CHUNKS = 1000  # real files have a dozen; a run of zeros would be a chunk every eight bytes
_HIGHEST_RATE = 768_000
# ADPCM: the weights of the last two samples, in 256ths; and by a sample's four bits, how the step changes after it.
_PREDICTORS = ((256, 0), (512, -256), (0, 0), (192, 64), (240, 0), (460, -208), (392, -232))
_ADAPTATION = (230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230)
_SMALLEST_STEP, _LARGEST_STEP = 16, 1 << 21
_ADPCM_HEAD = 7  # bytes of a block for each channel


class Wave(NamedTuple):
    rate: int
    """Frames per second."""
    samples: NDArray[np.int8] | NDArray[np.int16]
    """(frames, channels), signed. Samples of more than 16 bits keep their upper 16."""


def read_wav(file: str, data: Bytes) -> Wave:
    """Mono or stereo PCM of 8 to 32 bits, or ADPCM. A file that is cut short gives the frames that it has."""
    form, body = _chunks(file, data)
    encoding, channels, rate, _, block_size, bits = form.unpack("<2H2I2H")
    if encoding == _EXTENSIBLE:
        (encoding,) = form.unpack("<H", 24)
    if encoding not in (_PCM, _ADPCM):
        name = _ENCODINGS.get(encoding, f"encoding {encoding:#x}")
        raise UnsupportedFormatError(f"{file}: the sound is in {name}, and only PCM and Microsoft's ADPCM are read")
    if channels not in (1, 2) or not 1 <= bits <= 32 or not 1 <= rate <= _HIGHEST_RATE:
        raise UnsupportedFormatError(f"{file}: a sound of {channels} channels and {bits} bits at {rate} Hz is not read")
    if encoding == _ADPCM:
        return Wave(rate, _adpcm(body, channels, block_size))
    width = -(-bits // 8)
    frames = len(body) // (width * channels)
    if not frames:
        raise body.error(0, "there are no samples")
    stored = body.records(np.dtype(np.uint8), 0, frames * channels * width).reshape(frames, channels, width)
    if width == 1:
        return Wave(rate, (stored[..., 0] ^ 0x80).view(np.int8))
    return Wave(rate, np.ascontiguousarray(stored[..., -2:]).view("<i2")[..., 0])


def mp3_inside(file: str, data: Bytes) -> Bytes | None:
    """The frames of a WAV file that only wraps an MP3; None for any other encoding."""
    form, body = _chunks(file, data)
    return body.data if form.unpack("<H")[0] == _MP3 else None


def _adpcm(body: Span, channels: int, block_size: int) -> NDArray[np.int16]:
    """Each sample depends on the two before it, but blocks are independent, so all of them advance together."""
    head = _ADPCM_HEAD * channels
    block_size = min(block_size, len(body))
    if block_size < head:
        raise body.error(0, "there are no samples")
    blocks = np.zeros((-(-len(body) // block_size), block_size), np.uint8)
    blocks.reshape(-1)[: len(body)] = body.records(np.dtype(np.uint8), 0, len(body))
    predictors = np.minimum(blocks[:, :channels].ravel(), len(_PREDICTORS) - 1)
    last_weight, earlier_weight = np.array(_PREDICTORS, np.int32)[predictors].T.copy()
    words = blocks[:, channels:head].copy().view("<i2").reshape(-1, 3, channels)
    step, last, earlier = words.transpose(1, 0, 2).reshape(3, -1).astype(np.int32)
    codes = np.stack([blocks[:, head:] >> 4, blocks[:, head:] & 15], axis=-1)
    codes = codes.reshape(len(blocks), (block_size - head) * 2 // channels, channels).transpose(1, 0, 2)
    codes = codes.reshape(len(codes), len(step))
    errors, changes = (codes ^ 8).view(np.int8) - 8, np.array(_ADAPTATION, np.int16)[codes]

    samples = np.empty((len(codes) + 2, len(step)), "<i2")
    samples[0], samples[1] = earlier, last
    for row, error, change in zip(samples[2:], errors, changes, strict=True):
        value = ((last * last_weight + earlier * earlier_weight) >> 8) + error * step
        earlier, last = last, np.minimum(np.maximum(value, -32768), 32767)
        row[:] = last
        step = np.minimum(np.maximum(step * change >> 8, _SMALLEST_STEP), _LARGEST_STEP)
    whole, rest = divmod(len(body), block_size)
    frames = whole * len(samples) + ((rest - head) * 2 // channels + 2 if rest >= head else 0)
    return samples.reshape(len(samples), -1, channels).transpose(1, 0, 2).reshape(-1, channels)[:frames]


def _chunks(file: str, data: Bytes) -> tuple[Span, Span]:
    """The format and the samples. The sizes in many games' files reach past the end, so they are not trusted."""
    if (bytes(data[:4]), bytes(data[8:12])) != (b"RIFF", b"WAVE"):
        raise UnsupportedFormatError(f"{file}: this is not a WAV file")
    span = Span(file, "WAV file", data)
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
