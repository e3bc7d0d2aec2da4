"""The `.vvd` file: a model's vertices."""

import numpy as np

from levelport.core.arrays import Records, ranges, within
from levelport.core.binary import Span
from levelport.core.files import Bytes

VERTEX = np.dtype([
    ("weights", "<f4", 3),
    ("bones", "u1", 3),
    ("bone_count", "u1"),
    ("position", "<f4", 3),
    ("normal", "<f4", 3),
    ("uv", "<f4", 2),
])  # fmt: skip
FIX_UP = np.dtype([("coarsest_lod", "<i4"), ("first", "<i4"), ("count", "<i4")])


def read_vvd(file: str, data: Bytes, checksum: int) -> Records:
    """In the order that meshes count them. The file sorts them by level of detail, and its fix-ups lead back."""
    span = Span(file, "the vertices", data)
    magic, version, own_checksum, _, count, fix_up_count, fix_ups_at, vertices_at = span.unpack("<4s4i28x3i")
    if (magic, version) != (b"IDSV", 4):
        raise span.error(0, "a vertex file begins with IDSV and version 4")
    if own_checksum != checksum:
        raise span.error(8, "the checksum is that of another model")
    vertices = span.records(VERTEX, vertices_at, count)
    if not fix_up_count:
        return vertices
    fix_ups = span.records(FIX_UP, fix_ups_at, fix_up_count)
    if not within(fix_ups["first"], fix_ups["count"], count).all() or fix_ups["count"].sum(dtype=np.int64) > count:
        raise span.error(fix_ups_at, f"the fix-ups pass the file's {count} vertices")
    return vertices.take(ranges(fix_ups["first"], fix_ups["count"]))
