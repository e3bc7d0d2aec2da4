"""The few solids that shapes are made of. Each fills a unit box that stands on y = 0 around the y axis."""

from functools import cache

import numpy as np
from msgspec import Struct

from levelport.core.arrays import Floats, Ints

BOX, CARD, ROD, DRUM, WHEEL, KEG, TUB, TAPER, CONE, BALL, LUMP = range(11)

# Sides, and the radius at each height. Radii of 0 close the ends, and a repeated ring makes a sharp edge.
_FLAT_ENDS = (0, 0, 0, 1, 1, 1)
_TURNED = {
    ROD: (4, (1, 1, 1, 0), (0, 1, 1, 1)),
    DRUM: (12, (0, 1, 1, 1, 1, 0), _FLAT_ENDS),
    WHEEL: (8, (0, 1, 1, 1, 1, 0), _FLAT_ENDS),
    KEG: (8, (0, 0.8, 0.8, 1, 1, 0.8, 0.8, 0), (0, 0, 0, 0.3, 0.7, 1, 1, 1)),
    TUB: (8, (0, 0.72, 0.72, 1, 1, 0), _FLAT_ENDS),
    TAPER: (8, (0, 1, 1, 0.6, 0.6, 0), _FLAT_ENDS),
    CONE: (8, (0, 1, 1, 0.01), (0, 0, 0, 1)),
    BALL: (8, (0, 0.85, 1, 0.85, 0), (0, 0.15, 0.5, 0.85, 1)),
    LUMP: (8, (0, 0.8, 1, 0.92, 0.55, 0), (0, 0.05, 0.32, 0.64, 0.92, 1)),
}


class Solid(Struct, frozen=True):
    vertices: Floats
    """(vertices, 12): the position, the normal, and what each side of the box adds to u and to v, in metres."""
    triangles: Ints


@cache
def solid(kind: int) -> Solid:
    return _turned(kind) if kind in _TURNED else _flat(6 if kind == BOX else 1)


def _flat(sides: int) -> Solid:
    """A box, or its front alone, in the box's middle."""
    rows = []
    for axis, sign in ((2, 1), (2, -1), (0, 1), (0, -1), (1, 1), (1, -1))[:sides]:
        across, up = ((2, 1), (0, 2), (0, 1))[axis]
        for a, b in ((0, 0), (1, 0), (1, 1), (0, 1)):
            row = [0.0, 0.5, *[0.0] * 10]
            row[axis] += sign / 2 if sides > 1 else 0
            row[across] += (a - 0.5) * (sign if axis == 2 else -sign)
            row[up] += b - 0.5
            row[3 + axis], row[6 + across], row[9 + up] = sign, a, 1 - b
            rows.append(row)
    triangles = np.arange(sides)[:, None, None] * 4 + np.array([[0, 1, 2], [0, 2, 3]])
    return Solid(np.array(rows, np.float32), triangles.reshape(-1, 3))


def _turned(kind: int) -> Solid:
    sides, *outline = _TURNED[kind]
    radii, heights = np.array(outline, np.float32)[..., None]
    radii = radii / 2
    angles = np.arange(sides + 1) * (2 * np.pi / sides)
    sine, cosine = np.sin(angles), np.cos(angles)
    before, after = [0, *range(len(radii) - 1)], [*range(1, len(radii)), -1]
    outward, upward = heights[after] - heights[before], radii[before] - radii[after]
    is_end = outward == 0
    vertices: Floats = np.zeros((len(radii), sides + 1, 12), np.float32)
    x, z = radii * sine, radii * cosine
    if kind == LUMP:
        dent = 1 + 0.14 * np.sin(3 * angles + 3 * heights) + 0.07 * np.cos(2 * angles - 8 * heights)
        x, z = ((side - side.min()) / np.ptp(side) - 0.5 for side in (x * dent, z * dent))
    columns = (x, heights, z, outward * sine, upward, outward * cosine, np.where(is_end, x, angles / 2))
    for column, values in enumerate(columns):
        vertices[..., column] = values
    vertices[..., 10] = np.where(is_end, 0, 1 - heights)
    vertices[..., 11] = np.where(is_end, z, np.cumsum(np.abs(radii - radii[before]), axis=0) * -0.5)
    vertices = vertices.reshape(-1, 12)
    if kind == WHEEL:  # laid along x
        vertices = vertices[:, [1, 2, 0, 4, 5, 3, 7, 8, 6, 10, 11, 9]] + np.array([-0.5, 0.5, *[0] * 10], np.float32)

    triangles = []
    for ring, (low, high) in enumerate(zip(outline[0], outline[0][1:], strict=False)):
        if low != high or outline[1][ring] != outline[1][ring + 1]:
            for at in range(ring * (sides + 1), ring * (sides + 1) + sides):
                triangles += [at, at + 1, at + sides + 2] if low else []
                triangles += [at, at + sides + 2, at + sides + 1] if high else []
    return Solid(vertices, np.array(triangles).reshape(-1, 3))
