import io
import struct

import numpy as np
import PIL.Image
import pytest

from levelport.core.colour import linear_to_srgb, pack_rgb9e5, srgb_to_linear, unpack_rgb9e5
from levelport.core.images import Image, PixelFormat, encode_png


def test_srgb_has_its_published_values():
    assert srgb_to_linear([0, 0.04045, 0.5, 1]) == pytest.approx([0, 0.0031308, 0.21404, 1], abs=1e-5)
    assert linear_to_srgb([0, 0.0031308, 0.21404, 1]) == pytest.approx([0, 0.04045, 0.5, 1], abs=1e-5)


def test_rgb9e5_has_its_published_layout():
    assert pack_rgb9e5(np.array([[1.0, 0.5, 0.0]])).tolist() == [256 | 128 << 9 | 16 << 27]


def test_rgb9e5_keeps_nine_bits_of_the_brightest_channel():
    light = np.random.default_rng(1).random((500, 3)) * np.logspace(-3, 4, 500)[:, None]
    error = np.abs(unpack_rgb9e5(pack_rgb9e5(light)) - light).max(axis=1) / light.max(axis=1)
    assert error.max() < 1 / 256


@pytest.mark.parametrize(
    ("pixel_format", "data", "rgba"),
    [
        (PixelFormat.BGR8, b"\1\2\3", [3, 2, 1, 255]),
        (PixelFormat.BGRA8, b"\1\2\3\4", [3, 2, 1, 4]),
        (PixelFormat.DXT1, struct.pack("<HHI", 0xF800, 0, 0), [255, 0, 0, 255]),
        (PixelFormat.RGBA16F, struct.pack("<4e", 8, 0.2140, 0, 1), [255, 127, 0, 255]),
    ],
)
def test_each_format_decodes_to_srgb(pixel_format, data, rgba):
    assert Image(pixel_format, 1, 1, [data]).rgba()[0, 0].tolist() == pytest.approx(rgba, abs=1)


def test_mips_of_the_wrong_size_are_refused():
    with pytest.raises(ValueError, match="2 x 2"):
        Image(PixelFormat.RGBA8, 2, 2, [bytes(15)])


@pytest.mark.parametrize(("alpha", "mode"), [(255, "RGB"), (7, "RGBA")])
def test_a_png_has_alpha_only_when_it_is_used(alpha, mode):
    picture = PIL.Image.open(io.BytesIO(encode_png(np.array([[[1, 2, 3, alpha]]], np.uint8))))
    assert (picture.mode, picture.convert("RGBA").getpixel((0, 0))) == (mode, (1, 2, 3, alpha))
