"""Convex hulls from their corners: which of them are boxes, and triangles around the others."""

import numpy as np

from levelport.core.arrays import Flags, Ints, spread, starts_of
from levelport.level import Hulls

_BOX_TOLERANCE = 1e-4  # metres
_GRID = 2**20 - 1  # the determinant of three differences, at most 6 * 2**60, then fits in an int64


def find_boxes(hulls: Hulls) -> Flags:
    """Which hulls are boxes along the axes."""
    boxes: Flags = np.diff(hulls.starts) == 8
    corners = hulls.select(np.flatnonzero(boxes)).points.reshape(-1, 8, 3)
    low = corners - corners.min(axis=1, keepdims=True) <= _BOX_TOLERANCE
    high = corners.max(axis=1, keepdims=True) - corners <= _BOX_TOLERANCE
    octants = np.sort(high @ np.array([1, 2, 4]), axis=1)
    boxes[boxes.copy()] = (low != high).all(axis=(1, 2)) & (octants == np.arange(8)).all(axis=1)
    return boxes


def triangulate(hulls: Hulls) -> tuple[Ints, Ints]:
    """Triangles around hulls that each have one or more finite corners, and where each hull's triangles start.

    They are counter-clockwise from outside, and count from their hull's first corner. A flat hull gets one side;
    a line or a point gets nothing. All hulls grow together, a corner at a time. The corners are moved to a fine
    grid of whole numbers, where "is it above this face?" has an exact answer however many lie in one plane.
    """
    counts, firsts = np.diff(hulls.starts), hulls.starts[:-1]
    owners, _ = spread(counts)
    points, faces = _first_faces(_on_grid(hulls, owners), firsts, owners)
    finished = []
    for step in range(int(counts.max(initial=0))):
        growing = counts[owners[faces[:, 0]]] > step
        finished.append(faces[~growing])
        faces = faces[growing]
        faces = _grow(points, faces, firsts[owners[faces[:, 0]]] + step)
    faces = np.concatenate([*finished, faces])
    faces = faces[faces.max(axis=1) < len(owners)]
    faces = faces[np.argsort(faces[:, 0], kind="stable")]
    hull = owners[faces[:, 0]]
    return faces - firsts[hull, None], starts_of(np.bincount(hull, minlength=len(hulls)))


def _on_grid(hulls: Hulls, owners: Ints) -> Ints:
    points = hulls.points.astype(np.float64)
    points -= np.minimum.reduceat(points, hulls.starts[:-1])[owners]
    size = np.maximum.reduceat(points, hulls.starts[:-1])[owners]
    return np.rint(points / np.where(size > 0, size, 1) * _GRID).astype(np.int64)


def _first_faces(points: Ints, firsts: Ints, owners: Ints) -> tuple[Ints, Ints]:
    """A tetrahedron in each hull. A flat hull borrows its tip from points that are added after the real ones."""

    def farthest(distances: Ints) -> Ints:
        chosen: Ints = np.lexsort((-distances, owners))[firsts]
        return chosen

    offsets = points - points[firsts][owners]
    seconds = farthest(np.abs(offsets).sum(axis=1))
    normals = np.cross(offsets[seconds][owners], offsets)
    thirds = farthest(np.abs(normals).sum(axis=1))
    normals = normals[thirds]
    heights = (offsets * normals[owners]).sum(axis=1)
    tips = farthest(np.abs(heights))
    tips = np.where(heights[tips] != 0, tips, len(points) + np.arange(len(firsts)))
    points = np.concatenate([points, points[firsts] + np.sign(normals)])
    usable = normals.any(axis=1)
    bases = np.stack([firsts, seconds, thirds], axis=1)[usable]
    return points, _grow(points, np.concatenate([bases, bases[:, ::-1]]), np.tile(tips[usable], 2))


def _grow(points: Ints, faces: Ints, corners: Ints) -> Ints:
    """Replace the faces that lie below their hull's new corner with a cone from that corner to their rim."""
    a, b, c = points[faces.T]
    below = (np.cross(b - a, c - a) * (points[corners] - a)).sum(axis=1) > 0
    tails, heads = faces[below].ravel(), np.roll(faces[below], -1, axis=1).ravel()
    rim = ~np.isin(tails * len(points) + heads, heads * len(points) + tails, assume_unique=True)
    cone = np.stack([tails, heads, np.repeat(corners[below], 3)], axis=1)[rim]
    cone = np.where(cone[:, :1] > cone[:, 1:2], np.roll(cone, -1, axis=1), cone)  # a borrowed tip is never first
    return np.concatenate([faces[~below], cone])
