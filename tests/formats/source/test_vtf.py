import contextlib
import io
import struct

import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st
from srctools import vtf as judge

from levelport.core.errors import FormatError, LevelportError
from levelport.core.images import Image, PixelFormat, mip_size
from levelport.formats.source.vtf import read_vtf, write_vtf
from support.judges import corpus_files
from support.vbsp import packed_files

FLAGS_AT, ENCODING_AT, DEPTH_AT = 20, 52, 63
CUBE_MAP = 0x4000


def random_image(pixel_format=PixelFormat.RGBA8, width=8, height=4, mips=4, seed=0):
    sizes = [pixel_format.byte_size(*mip_size(width, height, mip)) for mip in range(mips)]
    return Image(pixel_format, width, height, list(map(np.random.default_rng(seed).bytes, sizes)))


def changed(data, offset, layout, *values):
    data = bytearray(data)
    struct.pack_into(layout, data, offset, *values)
    return bytes(data)


def header_of_one_pixel(encoding, version=(7, 2)):
    return changed(
        write_vtf(random_image(width=1, height=1, mips=1), version=version)[:-4], ENCODING_AT, "<i", encoding
    )


def stored(image):
    return image.format, image.width, image.height, list(map(bytes, image.mips))


@pytest.mark.parametrize("path", corpus_files("source/vtf/expected/*.png"))
def test_every_sample_format_decodes_to_its_expected_pixels(path):
    sample = path.parents[1] / f"sample_{path.stem.removeprefix('test_load_cython_')}.vtf"
    pixels = read_vtf(sample.name, sample.read_bytes()).image.rgba()
    rounding = "565" in path.name or "5551" in path.name  # widening 5 or 6 bits can round either way
    assert np.abs(pixels - np.asarray(PIL.Image.open(path), int)).max() <= rounding


@pytest.mark.parametrize(
    "path",
    [path for name in ("de_office_h2", "deathrun", "testmap", "csgo") for path in corpus_files(f"source/maps/{name}*")],
)
def test_packed_textures_agree_with_srctools(path):
    files = {name: data for name, data in packed_files(path).items() if name.endswith(".vtf")}
    assert files
    for name, data in files.items():
        ours, theirs = read_vtf(name, data), judge.VTF.read(io.BytesIO(data))
        assert (ours.version, ours.frame_count) == (theirs.version, theirs.frame_count)
        if not ours.image.format.is_linear:  # srctools does not decode floats
            frame, face = ours.frame_count - 1, ours.face_count - 1
            expected = theirs.get(frame=frame, side=judge.CubeSide(face) if face else None).to_PIL()
            assert np.array_equal(ours.frame(frame, face).rgba(), expected), name


@pytest.mark.parametrize("minor", range(6))
@pytest.mark.parametrize("pixel_format", sorted(set(PixelFormat) - {PixelFormat.RGB9E5}))
def test_what_is_written_reads_back_without_a_copy(pixel_format, minor):
    frames = [random_image(pixel_format, seed=seed) for seed in range(3)]
    data = write_vtf(frames, clamp_v=True, version=(7, minor)) + b"spare bytes"
    texture = read_vtf("a.vtf", data)
    assert (texture.version, texture.clamp_u, texture.clamp_v, texture.frame_count) == ((7, minor), False, True, 3)
    if pixel_format is PixelFormat.DXT1:  # random blocks have clear pixels
        assert (texture.has_alpha, texture.image.format) == (True, PixelFormat.RGBA8)
        assert np.array_equal(texture.frame(2).rgba(), frames[2].rgba())
    else:
        assert [stored(texture.frame(at)) for at in range(3)] == list(map(stored, frames))
        assert texture.image.mips[0].obj is data


@pytest.mark.parametrize("minor", range(2, 6))
def test_srctools_reads_what_is_written(minor):
    frames = [random_image(seed=seed) for seed in range(2)]
    theirs = judge.VTF.read(io.BytesIO(write_vtf(frames, clamp_u=True, version=(7, minor))))
    assert theirs.flags == judge.VTFFlags.CLAMP_S | judge.VTFFlags.EIGHTBITALPHA
    assert np.array_equal(theirs.get(frame=1, mipmap=1).to_PIL(), frames[1].rgba(1))


def test_reflectivity_is_the_mean_linear_colour():
    image = Image(PixelFormat.BGR8, 2, 1, [bytes([0, 0, 255, 0, 255, 255])])
    texture = read_vtf("a.vtf", write_vtf(image))
    assert (texture.reflectivity, texture.has_alpha) == (pytest.approx((1, 0.5, 0)), False)


@pytest.mark.parametrize(
    ("minor", "first_frame", "faces", "spare"),
    [(2, 0, 7, 0), (2, 0, 6, 0), (4, 0, 7, 0), (4, 0xFFFF, 6, 999), (5, 0, 6, 999)],
)
def test_cube_maps_with_and_without_a_sphere_map(minor, first_frame, faces, spare):
    images = [random_image(width=4, mips=3, seed=seed) for seed in range(faces)]
    data = changed(write_vtf(images, version=(7, minor)), FLAGS_AT, "<IHH", CUBE_MAP, 1, first_frame)
    texture = read_vtf("a.vtf", data + bytes(spare))
    assert [stored(texture.frame(0, face)) for face in range(texture.face_count)] == list(map(stored, images))


def test_a_volume_gives_its_first_slice():
    header = write_vtf(random_image(width=2, height=2, mips=2))[:80]
    texture = read_vtf("a.vtf", changed(header, DEPTH_AT, "<H", 2) + b"s" * 4 + b"1" * 16 + b"2" * 16)
    assert list(map(bytes, texture.image.mips)) == [b"1" * 16, b"s" * 4]


@pytest.mark.parametrize(
    ("encoding", "pixel", "expected"),
    [
        (25, struct.pack("<4H", 0xFFFF, 0, 0xFFFF, 0), (1, 0, 1, 0)),
        (27, struct.pack("<f", 4), (4, 4, 4, 1)),
        (28, struct.pack("<3f", 1e30, 2, float("nan")), (65504, 2, 0, 1)),
        (29, struct.pack("<4f", 1, 2, 3, 0.5), (1, 2, 3, 0.5)),
        (34, b"\xff\xff" + bytes(6) + b"\xff\xff" + bytes(6), (1, 1, 0, 1)),
        (35, b"\xff\xff" + bytes(6), (1, 1, 1, 1)),
    ],
)
def test_formats_without_a_sample(encoding, pixel, expected):
    image = read_vtf("a.vtf", header_of_one_pixel(encoding) + pixel).image
    assert image.linear()[0, 0] == pytest.approx(expected)


GOOD = write_vtf(random_image(), version=(7, 4))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a VTF"),
        (b"VTFX" + GOOD[4:], "console"),
        (GOOD[:40], "bytes are needed"),
        (GOOD[:-1], "pixels of mip 0"),
        (changed(GOOD, 8, "<I", 6), "VTF 7.6"),
        (changed(GOOD, 16, "<H", 0), "0 x 4"),
        (changed(GOOD, 16, "<H", 40_000), "over the limit"),
        (changed(GOOD, ENCODING_AT, "<i", 7), "pixel format 7"),
        (changed(GOOD, 68, "<I", 0), "none of the resources"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, cause):
    with pytest.raises(FormatError, match=f"a.vtf: .*{cause}"):
        read_vtf("a.vtf", data)


def test_a_frame_that_is_not_there():
    with pytest.raises(FormatError, match="no frame 1"):
        read_vtf("a.vtf", GOOD).frame(1)


@pytest.mark.parametrize("frames", [[], [random_image(), random_image(width=4)], [random_image(PixelFormat.RGB9E5)]])
def test_what_cannot_be_written(frames):
    with pytest.raises(LevelportError):
        write_vtf(frames)


@given(st.dictionaries(st.integers(4, 87), st.integers(0, 255), max_size=3))
def test_a_damaged_header_gives_an_image_or_a_format_error(damage):
    data = bytes(damage.get(at, byte) for at, byte in enumerate(GOOD + bytes(range(256)) * 8))
    with contextlib.suppress(FormatError):
        image = read_vtf("a.vtf", data).image
        assert image.rgba().shape == (image.height, image.width, 4)
