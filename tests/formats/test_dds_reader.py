import io
import struct

import numpy as np
import PIL.Image
import pytest

from levelport.core.errors import FormatError
from levelport.core.images import Image, PixelFormat, mip_size
from levelport.formats.dds import encode_dds
from levelport.formats.dds_reader import read_dds
from support.thief.resources import damaged_copies


def noise(format):
    rng = np.random.default_rng(1)
    return Image(format, 16, 4, [rng.bytes(format.byte_size(*mip_size(16, 4, mip))) for mip in range(5)])


def patched(data, offset, *words):
    return data[:offset] + struct.pack(f"<{len(words)}I", *words) + data[offset + 4 * len(words) :]


DXT1 = encode_dds(noise(PixelFormat.DXT1))


@pytest.mark.parametrize("format", PixelFormat)
def test_what_the_project_writes_passes_through(format):
    dds = read_dds("a.dds", encode_dds(noise(format)))
    assert (dds.image.format, dds.image.mips, dds.spare) == (format, noise(format).mips, 0)


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_files_from_pillow(mode):
    picture, stream = PIL.Image.fromarray(noise(PixelFormat.RGBA8).rgba()).convert(mode), io.BytesIO()
    picture.save(stream, "DDS")
    assert np.array_equal(read_dds("a.dds", stream.getvalue()).image.rgba(), picture.convert("RGBA"))


@pytest.mark.parametrize(
    ("name", "layout", "stored", "expected"),
    [
        ("X8R8G8B8", (0x40, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000), b"\1\2\3\0", [3, 2, 1, 255]),
        ("R5G6B5", (0x40, 0, 16, 0xF800, 0x7E0, 0x1F, 0), b"\x10\xf8", [255, 0, 132, 255]),
        ("A4R4G4B4", (0x41, 0, 16, 0xF00, 0xF0, 0xF, 0xF000), b"\x21\x43", [51, 34, 17, 68]),
        ("A8L8", (0x20001, 0, 16, 0xFF, 0, 0, 0xFF00), b"\7\x09", [7, 7, 7, 9]),
        ("A8", (0x2, 0, 8, 0, 0, 0, 0xFF), b"\7", [0, 0, 0, 7]),
    ],
)
def test_channels_given_by_masks(name, layout, stored, expected):
    dds = read_dds("a.dds", patched(patched(DXT1[:128], 12, 1, 1), 80, *layout) + stored)
    assert (dds.format, dds.image.rgba().tolist()) == (name, [[expected]])


def test_a_cube_map_has_six_faces():
    dds = read_dds("a.dds", patched(DXT1, 112, 0xFE00) + bytes(5 * (len(DXT1) - 128)) + b"xy")
    assert ([any(face.mips[0]) for face in dds.faces], dds.spare) == ([True, *[False] * 5], 2)


def test_a_cut_file_keeps_its_whole_mips():
    dds = read_dds("a.dds", DXT1[:-9])
    assert (len(dds.image.mips), dds.spare) == (3, -9)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG", "not a DDS"),
        (DXT1[:140], "16 x 4 pixels of DXT1"),
        (DXT1.replace(b"DXT1", b"ATI2"), "ATI2"),
        (patched(DXT1.replace(b"DXT1", b"DX10"), 128, 98), "DX10 format 98"),
        (patched(DXT1, 112, 0x200000), "volume"),
        (patched(DXT1, 12, 1 << 30), "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_give_the_cause(data, cause):
    with pytest.raises(FormatError, match=f"a.dds: .*{cause}"):
        read_dds("a.dds", data)


@pytest.mark.parametrize("format", [PixelFormat.DXT5, PixelFormat.BGRA8])
def test_damage_gives_an_error_or_pixels(format):
    outcomes = set()
    for data in damaged_copies(encode_dds(noise(format)), reach=128):
        try:
            outcomes.add(read_dds("a.dds", data).image.rgba().shape[2])
        except FormatError as error:
            outcomes.add(str(error).partition(":")[0])
    assert outcomes == {4, "a.dds"}
