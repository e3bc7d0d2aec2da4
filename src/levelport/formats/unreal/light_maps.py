"""What a `Model` stores for drawing: sections of ready vertices, and light maps."""

import struct

import numpy as np
from msgspec import Struct

from levelport.core.arrays import Ints, Records
from levelport.core.images import Image
from levelport.formats.unreal.compact import INDEX, RecordLayout, read_index
from levelport.formats.unreal.native import I32, NativeReader
from levelport.formats.unreal.pixels import Mip, to_image
from levelport.formats.unreal.values import Reference

SECTION_VERTEX = np.dtype([("position", "<f4", 3), ("uv", "<f4", 2), ("light_map_uv", "<f4", 2), ("normal", "<f4", 3)])

LIGHT_MAP = np.dtype(
    [
        ("texture", "<i4"),
        ("surf", "<i4"),
        ("zone", "<i4"),
        ("offset", "<i4", 2),  # texels, in the texture
        ("size", "<i4", 2),
        ("world_to_light_map", "<f4", (4, 4)),
        ("base", "<f4", 3),
        ("x_axis", "<f4", 3),
        ("y_axis", "<f4", 3),
        ("shadows_at", "<i4"),  # not stored: where its `Shadow` list begins within the object
    ]
)

UE1_LIGHT_MAP = RecordLayout(
    ("first_bit_byte", "<i4"),  # in the light bits, which say where each light is in shadow
    ("pan", "<f4", 3),
    ("width", INDEX),
    ("height", INDEX),
    ("scale", "<f4", 2),
    ("first_light", "<i4"),  # in the lights, up to the next 0; -1 for none
)

_INDICES = 7  # at the head of a light map
_FLOATS_SIZE = LIGHT_MAP.itemsize - 4 * _INDICES - 4
_BITMAP_BOUNDS_SIZE = 7 * 4


class Section(Struct, frozen=True, eq=False):
    """The polygons of the nodes that share a material and a light map texture."""

    vertices: Records
    """`SECTION_VERTEX` records."""
    material: Reference | None
    node_count: int
    flags: int
    light_map_texture: int
    """-1 for none."""


class LightMapTexture(Struct, frozen=True, eq=False):
    light_maps: Ints
    image: Image | None
    """None when the map was saved without it."""


class Shadow(Struct, frozen=True, eq=False, gc=False):
    """Which texels of a light map one light reaches."""

    light: int
    """The actor's number."""
    bits: memoryview
    """Row by row, the lowest bit first."""
    width: int
    height: int
    stride: int
    """Bytes in a row."""
    left: int
    """Where it lies in the light map."""
    top: int


def read_sections(reader: NativeReader) -> tuple[Section, ...]:
    sections = []
    for _ in range(reader.count()):
        vertices = reader.array(SECTION_VERTEX)
        reader.take(4)  # revision
        sections.append(Section(vertices, reader.reference(), *reader.unpack("<iIi")))
    return tuple(sections)


def read_light_maps(reader: NativeReader) -> Records:
    """`LIGHT_MAP` records. Each light's shadow bits are passed over: the textures hold their sum."""
    parts: list[bytes | memoryview] = []
    for _ in range(reader.count(_FLOATS_SIZE)):
        parts += struct.pack("<7i", *[reader.index() for _ in range(_INDICES)]), reader.take(_FLOATS_SIZE)
        parts.append(struct.pack("<i", reader.offset))
        data, bitmaps, offset = reader.span.data, reader.count(_BITMAP_BOUNDS_SIZE), reader.offset
        for _ in range(bitmaps):
            size, offset = read_index(data, read_index(data, offset)[1])  # after the light
            if size < 0:
                raise reader.error(f"a light has {size} bytes of shadow")
            offset += size + _BITMAP_BOUNDS_SIZE
        reader.offset = offset
        reader.index()  # level
        reader.take(4)  # revision
    return np.frombuffer(b"".join(parts), LIGHT_MAP)


def read_shadows(reader: NativeReader, light_maps: Records) -> list[list[Shadow]]:
    """For each `LIGHT_MAP` record, its lights. From these the engine lights a map that was saved without textures."""
    found = []
    for reader.offset in light_maps["shadows_at"].tolist():
        count = reader.count(_BITMAP_BOUNDS_SIZE)
        found.append(
            [Shadow(reader.index(), reader.take(reader.count()), *reader.unpack("<5i8x")) for _ in range(count)]
        )
    return found


def read_light_map_textures(reader: NativeReader) -> tuple[LightMapTexture, ...]:
    return tuple(_read_texture(reader) for _ in range(reader.count()))


def _read_texture(reader: NativeReader) -> LightMapTexture:
    reader.index()  # level
    light_maps = reader.array(I32)
    reader.take(12)  # cache id, revision
    large, small = reader.lazy_bytes(), reader.lazy_bytes()
    pixel_format, width, height, _ = reader.unpack("<Biii")
    try:
        image = to_image(pixel_format, [Mip(large, width, height), Mip(small, width // 2, height // 2)])
    except ValueError:  # where there are no texels, the format and the size are junk
        image = None
    return LightMapTexture(light_maps, image)
