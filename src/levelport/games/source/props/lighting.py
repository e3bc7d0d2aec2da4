"""The light around models, and in the air, from what the compiler has baked."""

from typing import NamedTuple

import numpy as np

from levelport.core.arrays import Floats, Ints, dot, ranges, run_edges, starts_of
from levelport.formats.source.ambient import AmbientSamples
from levelport.formats.source.bsp import Bsp
from levelport.formats.source.lumps import Contents, Lump
from levelport.formats.source.tree import leaves_at
from levelport.level import AmbientField, Space

_MOST_FIELD_POINTS = 2048
_FINEST_FIELD_CELL = 96.0  # units
_MOST_SAMPLES = 32  # of one leaf; the compiler keeps 16
_BATCH = 1_000_000  # pairs of a point and a sample
_SIDES = np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]], np.float32)
# Where to look for air, in units, from a point that is in a wall.
_ESCAPES = np.concatenate([_SIDES[[4, 5, 0, 1, 2, 3]] * 32, _SIDES[4:] * 96])


class Lighting(NamedTuple):
    """At some points, in the level's axes."""

    ambient: Floats
    """(points, 6, 3)"""
    directions: Floats
    """(points, lamps, 3)"""
    colours: Floats
    """(points, lamps, 3)"""

    def cubes(self) -> Floats:
        """(points, 6, 3), with the lamps' light added."""
        cubes: Floats = self.ambient + np.maximum(_SIDES @ self.directions.transpose(0, 2, 1), 0) @ self.colours
        return cubes

    def on(self, point: int, normals: Floats) -> Floats:
        """The linear light on surfaces at one of the points."""
        facing = np.maximum(normals @ _SIDES.T, 0)
        direct = np.maximum(normals @ self.directions[point].T, 0) @ self.colours[point]
        light: Floats = (facing * facing) @ self.ambient[point] + direct
        return light


def in_open_air(bsp: Bsp, points: Floats) -> tuple[Floats, Ints]:
    """The points, with those in walls moved out where that is near; and their leaves, or -1."""
    is_open = np.append(bsp.table(Lump.LEAVES)["contents"] & Contents.SOLID == 0, False)
    points, leaves = points.copy(), leaves_at(bsp, points)
    buried = np.flatnonzero(~is_open[leaves])
    if len(buried):
        tried = points[buried, None] + _ESCAPES
        found = leaves_at(bsp, tried.reshape(-1, 3)).reshape(len(buried), -1)
        best = np.arange(len(buried)), is_open[found].argmax(axis=1)
        points[buried], leaves[buried] = tried[best], found[best]
    return points, np.where(is_open[leaves], leaves, -1)


def ambient_at(samples: AmbientSamples, points: Floats, leaves: Ints, space: Space) -> Floats:
    """As in the game, a leaf's samples count by their inverse squared distance. Without any, the nearest is taken."""
    firsts = samples.leaf_starts[leaves]
    counts = np.where(leaves < 0, 0, samples.leaf_starts[leaves + 1] - firsts).clip(0, _MOST_SAMPLES)
    alone = np.flatnonzero(counts == 0)
    firsts[alone], counts[alone] = _nearest(samples.positions, points[alone]), 1
    chosen, starts = ranges(firsts, counts), starts_of(counts)[:-1]
    offsets = samples.positions[chosen] - points.repeat(counts, axis=0)
    weights = (1 / (dot(offsets, offsets) + 1))[:, None, None]
    cubes = np.add.reduceat(samples.cubes(chosen) * weights, starts) / np.add.reduceat(weights, starts)
    return _turned(cubes, space)


def ambient_field(samples: AmbientSamples, space: Space) -> AmbientField:
    """One sample from each cell of the finest grid that gives few enough."""
    count, size = len(samples.positions), _FINEST_FIELD_CELL
    kept = np.arange(0, count, 1 + count // (4 * _MOST_FIELD_POINTS))  # those in a row are mostly of one leaf
    while len(kept) > _MOST_FIELD_POINTS:
        x, y, z = ((samples.positions.take(kept, axis=0) + 32768) / size).astype(np.int64).T
        cells, kept = np.divmod(np.sort((x << 20 | y << 10 | z) * count + kept), count)
        kept, size = kept[run_edges(cells)[:-1]], size * 1.5
    return AmbientField(space.points(samples.positions[kept]), _turned(samples.cubes(kept), space))


def _nearest(positions: Floats, points: Floats) -> Ints:
    step, squares = max(1, _BATCH // len(positions)), dot(positions, positions)
    batches = (points[first : first + step].astype(np.float32) for first in range(0, len(points), step))
    return np.concatenate([np.zeros(0, int), *((squares - 2 * own @ positions.T).argmin(axis=1) for own in batches)])


def _turned(cubes: Floats, space: Space) -> Floats:
    """With their sides in the order of the level's axes."""
    return cubes[:, (_SIDES @ space.directions(_SIDES).T).argmax(axis=1)].astype(np.float32)
