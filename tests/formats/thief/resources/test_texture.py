from dataclasses import replace

import numpy as np
import pytest

from levelport.core.errors import FormatError, UnsupportedFormatError
from levelport.core.images import Image, PixelFormat
from levelport.formats.thief.resources import Texture, Usage, read_texture, write_texture
from support.thief import resources as make

PLAIN = Texture.from_image(make.image())


def reread(texture):
    resource = write_texture("t", texture)
    assert write_texture("t", read_texture(resource)) == resource
    return read_texture(resource)


@pytest.mark.parametrize("format", [PixelFormat.DXT1, PixelFormat.DXT3, PixelFormat.DXT5, PixelFormat.BGRA8])
def test_pixels_pass_through(format):
    image = make.image((255, 0, 255, 255), (16, 4), format)
    found = reread(Texture.from_image(image)).image()
    assert (found.format, found.width, found.height, found.mips) == (format, 16, 4, image.mips)
    assert found.rgba(4).tolist() == [[[255, 0, 255, 255]]]


def test_other_encodings_are_written_as_32_bits():
    texture = reread(Texture.from_image(Image.from_rgba(np.array([[[1, 2, 3, 4]]], np.uint8))))
    assert (texture.format_name, texture.mips[0].data) == ("A8R8G8B8", bytes([3, 2, 1, 4]))


def test_the_spare_byte_of_x8r8g8b8_is_no_alpha():
    texture = replace(Texture.from_image(make.image((1, 2, 3, 0), format=PixelFormat.BGRA8)), format=22)
    assert reread(texture).image().rgba()[0, 0].tolist() == [1, 2, 3, 255]


@pytest.mark.parametrize(("alignment", "origin"), [(1, 0), (16, 0), (128, 39)])
def test_any_padding_is_read(alignment, origin):
    texture = Texture.from_image(make.image(), alignment=alignment, origin=origin)
    starts = np.cumsum(write_texture("t", texture).part_sizes)[16::6]
    assert ((starts - origin) % alignment).tolist() == [0] * 4
    assert reread(texture).image().mips == make.image().mips


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"mips": (), "flags": (0, 1)}, "holds no pixels"),
        ({"mips": (), "rest": (b"odd", b"layout")}, "layout that is not known"),
        ({"mips": (PLAIN.mips[0]._replace(data=bytes(6 * 32)),), "usage": Usage.ENVIRONMENT}, "cube maps"),
        ({"format": int.from_bytes(b"ATI2", "little")}, "ATI2"),
    ],
)
def test_what_cannot_be_decoded_is_kept(changes, cause):
    with pytest.raises(UnsupportedFormatError, match=f"texture t: .*{cause}"):
        reread(replace(PLAIN, **changes)).image()


@pytest.mark.parametrize("size", [(8, 8), (1, 1)])
def test_further_faces_are_kept_and_are_no_mips(size):
    face = Texture.from_image(make.image(size=size))
    texture = reread(replace(face, mips=face.mips * 6, rest=(b"more",)))
    assert (len(texture.mips), len(texture.image().mips)) == (6 * len(face.mips), len(face.mips))


def test_each_read_is_held_to_the_part_table():
    with pytest.raises(FormatError, match="part 1 has 2 bytes, and the format needs 4"):
        read_texture(make.raw(8, "t", b"\1", b"DX", b"T1"))
