"""The light in a map's air: cubes of bounced light in its leaves, and the lamps as the compiler saw them."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from levelport.core.arrays import Floats, Ints, Records, ranges, starts_of, within
from levelport.formats.source.bsp import Bsp
from levelport.formats.source.lumps import LUXEL, Contents, Lump

CUBE = np.dtype(("<u4", 6))
"""A `LUXEL` each, for the light on a surface that faces +X, -X, +Y, -Y, +Z and -Z. Words copy faster than records."""
SAMPLE = np.dtype([
    ("cube", CUBE),
    ("place", "u1", 3),  # within the leaf's box, from 0 to 255
    ("padding", "u1"),
])  # fmt: skip
LEAF_SAMPLES = np.dtype([("count", "<u2"), ("first", "<u2")])

_LAMP_FRONT = [("origin", "<f4", 3), ("intensity", "<f4", 3), ("direction", "<f4", 3)]
_LAMP_BACK = [
    ("cluster", "<i4"),
    ("kind", "<i4"),
    ("style", "<i4"),
    ("inner_cosine", "<f4"),
    ("outer_cosine", "<f4"),
    ("exponent", "<f4"),
    ("radius", "<f4"),  # 0 is without end
    ("attenuation", "<f4", 3),  # constant, linear, quadratic
    ("flags", "<i4"),
    ("texinfo", "<i4"),
    ("owner", "<i4"),
]
LAMP = np.dtype([*_LAMP_FRONT, *_LAMP_BACK])
LAMP_WITH_SHADOW_OFFSET = np.dtype([*_LAMP_FRONT, ("shadow_offset", "<f4", 3), *_LAMP_BACK])
IN_AMBIENT_CUBES = 0x1
"""A lamp's flag: it is faint, and the cubes hold its light."""


class LampKind(IntEnum):
    SURFACE = 0
    POINT = 1
    SPOT = 2
    SUN = 3
    QUAKE = 4
    SKY_AMBIENT = 5


class AmbientSamples(NamedTuple):
    positions: Floats
    stored: Records
    """Of `CUBE`."""
    leaf_starts: Ints
    """The samples of leaf `i` are the rows from `leaf_starts[i]` up to `leaf_starts[i + 1]`."""

    def cubes(self, samples: Ints) -> Floats:
        """(samples, 6, 3) of linear light. Unlike a lightmap's, these colours are not divided by 255."""
        stored = self.stored[samples].view(LUXEL)
        light: Floats = stored["colour"] * np.exp2(stored["exponent"].clip(None, 8), dtype=np.float32)[..., None]
        return light


def read_ambient(bsp: Bsp, *, hdr: bool) -> AmbientSamples | None:
    """The samples of the leaves that are not solid; None when the map has no light in any."""
    leaves = bsp.table(Lump.LEAVES)
    index = bsp.lump(Lump.LEAF_AMBIENT_INDEX_HDR if hdr else Lump.LEAF_AMBIENT_INDEX)
    lump = bsp.lump(Lump.LEAF_AMBIENT_HDR if hdr else Lump.LEAF_AMBIENT)
    is_open = leaves["contents"] & Contents.SOLID == 0
    places: Floats | float = 0.5
    if len(index):
        runs, samples = index.records(LEAF_SAMPLES, 0, len(leaves)), lump.table(SAMPLE)
        counts = np.where(is_open & within(runs["first"], runs["count"], len(samples)), runs["count"], 0)
        bsp.check_demand("ambient samples", counts, len(samples))
        samples = samples.take(ranges(runs["first"], counts))
        stored, places = samples["cube"], samples["place"] / np.float32(255)
    elif len(lump):  # before 2007: one cube for each leaf
        counts, stored = is_open, lump.records(CUBE, 0, len(leaves))[is_open]
    elif "ambient_cube" in (leaves.dtype.names or ()):
        counts, stored = is_open, leaves["ambient_cube"].view("<u4")[is_open]
    else:
        return None
    if not (stored & 0xFFFFFF).any():
        return None
    counts = counts.astype(np.int64)
    lows, highs = (leaves[corner].astype(np.float32).repeat(counts, axis=0) for corner in ("mins", "maxs"))
    return AmbientSamples(lows + (highs - lows) * places, stored, starts_of(counts))


def read_lamps(bsp: Bsp, *, hdr: bool) -> Records:
    """A surface that faces a lamp gets its `intensity`, divided by its attenuation."""
    lump = bsp.lump(Lump.WORLD_LIGHTS_HDR if hdr and bsp.has(Lump.WORLD_LIGHTS_HDR) else Lump.WORLD_LIGHTS)
    for layout in (LAMP_WITH_SHADOW_OFFSET, LAMP) if bsp.version >= 21 else (LAMP, LAMP_WITH_SHADOW_OFFSET):
        if len(lump) % layout.itemsize == 0 and within(lump.table(layout)["kind"], 1, len(LampKind)).all():
            return lump.table(layout)
    raise lump.error(0, f"{len(lump)} bytes are no list of lamps")
