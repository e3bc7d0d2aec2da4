"""Pillow is the judge here; Godot's verdict is in the tests of its exporter."""

import io
import struct

import numpy as np
import PIL.Image
import pytest

from levelport.core.images import Image, PixelFormat, mip_size
from levelport.formats.dds import encode_dds


def noise(form, mips):
    random = np.random.default_rng(0)
    return Image(form, 16, 8, [random.bytes(form.byte_size(*mip_size(16, 8, mip))) for mip in range(mips)])


@pytest.mark.parametrize("form", [form for form in PixelFormat if not form.is_linear])
@pytest.mark.parametrize("mips", [1, 5])
def test_another_reader_gets_the_same_pixels(form, mips):
    image = noise(form, mips)
    with PIL.Image.open(io.BytesIO(encode_dds(image))) as read:
        np.testing.assert_array_equal(np.asarray(read.convert("RGBA")), image.rgba())


@pytest.mark.parametrize("form", PixelFormat)
def test_the_mips_follow_the_header_as_they_are(form):
    image = noise(form, 5)
    data = encode_dds(image)
    assert struct.unpack_from("<I", data, 28) == (5,)
    assert data[148 if form is PixelFormat.RGB9E5 else 128 :] == b"".join(image.mips)
