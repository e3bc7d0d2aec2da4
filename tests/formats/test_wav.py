import io
import struct
import wave

import numpy as np
import pytest

from levelport.core.errors import FormatError, UnsupportedFormatError
from levelport.formats.wav import read_wav

SAMPLES = np.array([(-32768, 32767), (0, 256), (-512, 1280)])


def written(width, channels=2):
    """By Python's own writer."""
    stream = io.BytesIO()
    with wave.open(stream, "wb") as sound:
        sound.setparams((channels, width, 22050, 0, "NONE", ""))
        values = SAMPLES[:, :channels].ravel().tolist()
        if width == 1:
            sound.writeframes(bytes((value >> 8) + 128 for value in values))
        else:
            sound.writeframes(b"".join((v << 8 * width - 16).to_bytes(width, "little", signed=True) for v in values))
    return stream.getvalue()


def changed(data, offset, layout, value):
    data = bytearray(data)
    struct.pack_into(layout, data, offset, value)
    return data


@pytest.mark.parametrize("width", [1, 2, 3, 4])
@pytest.mark.parametrize("channels", [1, 2])
def test_samples_are_signed_and_at_most_16_bits(width, channels):
    rate, samples = read_wav("a.wav", written(width, channels))
    assert (rate, samples.itemsize) == (22050, min(width, 2))
    assert samples.tolist() == (SAMPLES[:, :channels] >> (8 if width == 1 else 0)).tolist()


def test_other_chunks_wrong_sizes_and_the_extensible_header_are_taken():
    plain = written(2)
    form = b"\xfe\xff" + plain[22:36] + struct.pack("<2HIH14x", 22, 16, 3, 1)
    data = b"RIFF\0\0\0\0WAVELIST\3\0\0\0abc\0fmt \x28\0\0\0" + form + b"data\xff\xff\xff\xff" + plain[44:] + b"\1"
    assert read_wav("a.wav", data).samples.tolist() == SAMPLES.tolist()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"OggS" + bytes(60), "not a WAV file"),
        (changed(written(2), 20, "<H", 0x11), "IMA ADPCM"),
        (changed(written(2), 22, "<H", 0), "0 channels"),
        (changed(written(2), 24, "<I", 0), "0 Hz"),
        (changed(written(2), 34, "<H", 0), "0 bits"),
    ],
)
def test_other_sounds_are_refused_by_name(data, cause):
    with pytest.raises(UnsupportedFormatError, match=rf"a\.wav: .*{cause}"):
        read_wav("a.wav", data)


def test_a_file_that_is_cut_gives_its_whole_frames_or_an_error():
    data = written(2)
    for size in range(48):
        with pytest.raises(FormatError, match=r"a\.wav"):
            read_wav("a.wav", data[:size])
    assert read_wav("a.wav", data[:-1]).samples.tolist() == SAMPLES[:2].tolist()
