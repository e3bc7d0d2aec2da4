"""Convex polygons: arrays of shape (corners, 3), clockwise when seen from the front."""

from itertools import combinations

import numpy as np

EPSILON = 1e-3
_FAR = 1 << 17


def unit(vector):
    vector = np.asarray(vector, float)
    return vector / np.linalg.norm(vector, axis=-1, keepdims=True)


def area_vector(polygon):
    """Points to the front, and is as long as the polygon's area."""
    spokes = polygon - polygon[0]
    return np.cross(spokes[2:], spokes[1:-1]).sum(axis=0) / 2


def clipped(polygon, normal, distance):
    """The part behind a plane; it has no corners when there is none. A polygon on the plane is kept."""
    heights = polygon @ normal - distance
    heights[np.abs(heights) < EPSILON] = 0
    if not (heights > 0).any():
        return polygon
    if not (heights < 0).any():
        return polygon[:0]
    corners = []
    for at, (corner, height) in enumerate(zip(polygon, heights, strict=True)):
        after = (at + 1) % len(polygon)
        if height <= 0:
            corners.append(corner)
        if height * heights[after] < 0:
            corners.append(corner + (polygon[after] - corner) * height / (height - heights[after]))
    return np.round(corners, 6) + 0.0  # adding zero turns -0 into 0


def on_plane(normal, distance, bounds):
    """The polygon that the planes `bounds` leave of a plane."""
    across = unit(np.cross(np.eye(3)[np.argmin(np.abs(normal))], normal))
    along = np.cross(across, normal)
    polygon = normal * distance + _FAR * np.array([across + along, along - across, -across - along, across - along])
    for bound in bounds:
        polygon = clipped(polygon, *bound)
    return polygon


def hull_planes(points):
    """The planes of the convex hull of a few points."""
    points = np.asarray(points, float)
    planes = {}
    for a, b, c in combinations(points, 3):
        direction = np.cross(b - a, c - a)
        if np.linalg.norm(direction) > EPSILON:
            for normal in (unit(direction), -unit(direction)):
                if ((points - a) @ normal).max() < EPSILON:
                    planes.setdefault(tuple(normal.round(4)), (normal, normal @ a))
    return list(planes.values())


def outside(polygon, planes):
    """Convex pieces that cover what lies outside a convex solid. Its surface counts as inside."""
    pieces, rest = [], polygon
    for normal, distance in planes:
        if (rest @ normal - distance).max() >= EPSILON:
            pieces.append(clipped(rest, -normal, -distance))
            rest = clipped(rest, normal, distance)
            if not len(rest):
                return [polygon]
    return pieces


def with_junctions(polygon, points):
    """The polygon with a corner added wherever one of `points` lies on an edge."""
    corners = []
    for start, end in zip(polygon, np.roll(polygon, -1, axis=0), strict=True):
        direction = unit(end - start)
        along = (points - start) @ direction
        on_line = np.abs(points - start - along[:, None] * direction).max(axis=1) < EPSILON
        found = np.flatnonzero(on_line & (along > 0.1) & (along < (end - start) @ direction - 0.1))
        corners += [start, *points[found[np.argsort(along[found])]]]
    return np.array(corners)


def triangle_list(polygon):
    """Indices of triangles that use every corner, those along straight edges too. None of them is flat."""
    left, indices = list(range(len(polygon))), []
    while len(left) > 3:
        for at in range(len(left)):
            ear, rest = [left[at - 1], left[at], left[(at + 1) % len(left)]], left[:at] + left[at + 1 :]
            if min(np.linalg.norm(area_vector(polygon[part])) for part in (ear, rest)) > EPSILON:
                break
        indices, left = indices + ear, rest
    return indices + left


def triangle_strip(polygon):
    """Indices that zigzag across the polygon; the first triangle is clockwise."""
    return [(step + 1) // 2 if step % 2 else -step // 2 % len(polygon) for step in range(len(polygon))]


def pulled_inside(points, polygon, margin):
    """For each point, a place about `margin` inside the polygon's nearest edge."""
    edges = np.roll(polygon, -1, axis=0) - polygon
    along = ((points[:, None] - polygon) * edges).sum(axis=-1) / (edges * edges).sum(axis=-1)
    nearest = polygon + along.clip(0, 1)[..., None] * edges
    gaps = np.linalg.norm(nearest - points[:, None], axis=-1).round(4)
    chosen = gaps.argmin(axis=1)
    nearest = nearest[np.arange(len(points)), chosen]
    inward = unit(np.cross(edges, area_vector(polygon)))[chosen]
    return nearest + margin * (inward + unit(polygon.mean(axis=0) - nearest)) / 2
