"""`Polys`: the polygons of a brush, as the editor keeps them."""

import struct
from enum import IntFlag

import numpy as np
from msgspec import Struct

from levelport.core.arrays import Floats, Ints, Records
from levelport.formats.unreal.compact import read_index
from levelport.formats.unreal.native import VECTOR, NativeReader
from levelport.formats.unreal.package import Package
from levelport.formats.unreal.tables import Export
from levelport.formats.unreal.values import Reference


class PolyFlag(IntFlag):
    """Of brush polygons and of built surfaces."""

    INVISIBLE = 0x1
    MASKED = 0x2
    TRANSLUCENT = 0x4
    NOT_SOLID = 0x8
    SEMI_SOLID = 0x20
    MODULATED = 0x40
    FAKE_BACKDROP = 0x80  # shows the sky zone
    TWO_SIDED = 0x100
    SPECIAL_LIT = 0x100000
    UNLIT = 0x400000
    PORTAL = 0x4000000
    ANTIPORTAL = 0x8000000  # in UE1, a mirror
    MIRROR = 0x20000000  # UE2


POLYGON = np.dtype(
    [
        ("origin", "<f4", 3),  # of the texture; it need not lie on the polygon
        ("normal", "<f4", 3),
        ("texture_u", "<f4", 3),  # texels per unit
        ("texture_v", "<f4", 3),
        ("flags", "<u4"),
        ("link", "<i4"),  # -1 for none
        ("brush_poly", "<i4"),
        ("pan", "<i2", 2),  # texels; 0 in UE2
        ("light_map_scale", "<f4"),  # 0 in UE1
    ]
)

_AXES_SIZE = 4 * VECTOR.itemsize
_SHORTEST = 1 + _AXES_SIZE + 4 + 5 + 4
_pack_links = struct.Struct("<ii").pack


class Polys(Struct, frozen=True, eq=False):
    """Polygons in the space of their brush. The corners of polygon `i` are `vertices[starts[i] : starts[i + 1]]`.

    Like properties, these need no package.
    """

    polygons: Records
    """`POLYGON` records."""
    vertices: Floats
    """(corners, 3). `cross(v1 - v0, v2 - v0)` points along the normal."""
    starts: Ints
    materials: tuple[Reference | None, ...]
    items: tuple[str, ...]
    """The name that a brush builder gave each polygon; empty for none."""
    actors: tuple[Reference | None, ...]

    def __len__(self) -> int:
        return len(self.polygons)

    def corners(self, polygon: int) -> Floats:
        return self.vertices[self.starts[polygon] : self.starts[polygon + 1]]


def read_polys(package: Package, export: Export) -> Polys:
    return NativeReader(package, export, "Polys").run(_read)


def _read(reader: NativeReader) -> Polys:
    count = reader.checked(reader.unpack("<ii")[0], _SHORTEST)
    data, offset = bytes(reader.span.data), reader.offset
    # The last four bytes are the pan in UE1 and the light map scale in UE2; the other field is filled with zeros.
    no_pan, no_scale = (b"", bytes(4)) if reader.package.dialect.engine == 1 else (bytes(4), b"")
    fields: list[bytes] = []
    vertices, starts, labels = [], [0], []
    for _ in range(count):
        reader.offset = offset
        corners, axes = read_index(data, offset)
        flags = axes + _AXES_SIZE + corners * VECTOR.itemsize
        if corners < 0:
            raise reader.error(f"a polygon has {corners} corners")
        actor, offset = read_index(data, flags + 4)
        material, offset = read_index(data, offset)
        item, offset = read_index(data, offset)
        link, offset = read_index(data, offset)
        brush_poly, last = read_index(data, offset)
        offset = last + 4
        links = _pack_links(link, brush_poly)
        fields += data[axes : axes + _AXES_SIZE], data[flags : flags + 4], links, no_pan, data[last:offset], no_scale
        vertices.append(data[axes + _AXES_SIZE : flags])
        starts.append(starts[-1] + corners)
        labels.append((material, item, actor))
    if offset != len(data):
        raise reader.error(f"the polygons end at {offset:#x}, and the object at {len(data):#x}")
    resolved = {label: _resolve(reader, *label) for label in set(labels)}
    materials, items, actors = zip(*map(resolved.__getitem__, labels), strict=True) if labels else ((), (), ())
    polygons = np.frombuffer(b"".join(fields), POLYGON)
    return Polys(polygons, np.frombuffer(b"".join(vertices), VECTOR), np.array(starts), materials, items, actors)


def _resolve(
    reader: NativeReader, material: int, item: int, actor: int
) -> tuple[Reference | None, str, Reference | None]:
    name = reader.name_at(item)
    return reader.reference_to(material), "" if name.lower() == "none" else name, reader.reference_to(actor)
