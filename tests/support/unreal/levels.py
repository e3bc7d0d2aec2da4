"""Measuring a converted level in Unreal's own axes and units."""

from functools import cache

import numpy as np

from levelport.api.maps import only_map
from levelport.api.reading import level_of
from levelport.games.game import LoadOptions


def level_at(path, *, stand_ins=False):
    """Stand-ins replace missing skies and rescale missing textures, which would hide what the conversion made."""
    return level_of(only_map(path, None), LoadOptions(stand_ins=stand_ins))


@cache
def real_level(path):
    return level_at(path)


def entity(level, name):
    return next(entity for entity in level.entities if entity.id == name)


def instances(level, name):
    return [instance for instance in level.instances if instance.entity == name]


def in_units(level, points):
    return level.space.source_points(np.array(points, float))


def placed(level, instance, points):
    """Points of an instance, in the map's space."""
    outer = entity(level, instance.entity).transform @ instance.transform if instance.entity else instance.transform
    return in_units(level, outer.apply(np.array(points, float)))


def extent(points):
    points = np.reshape(points, (-1, 3))
    return np.round([points.min(axis=0), points.max(axis=0)], 2).tolist()


def facing(mesh):
    """For each triangle, the cosine between its front and its normals; NaN for one under a centimetre wide."""
    a, b, c = mesh.positions[mesh.triangles].astype(float).transpose(1, 0, 2)
    fronts, normals = np.cross(b - a, c - a), mesh.normals[mesh.triangles].mean(axis=1)
    areas = np.linalg.norm(fronts, axis=1)
    longest = np.linalg.norm([b - a, c - b, a - c], axis=2).max(axis=0)
    return (fronts * normals).sum(axis=1) / np.where(areas > 0.01 * longest, areas, np.nan)


def solid_triangles(level, which):
    """In the map's space, clockwise from the open side."""
    found = [
        placed(level, instance, collider.triangles)
        for instance in which
        for collider in (level.colliders[number] for number in instance.colliders)
        if collider.blocks and collider.triangles is not None
    ]
    return np.concatenate([np.zeros((0, 3, 3)), *found])


def heights_at(triangles, point):
    """Where the upright line through a point meets triangles, relative to the point."""
    a, b, c = (triangles - point).transpose(1, 0, 2)
    sides = np.stack([np.cross(p, q)[:, 2] for p, q in ((b, c), (c, a), (a, b))], axis=1)
    met = ((sides >= 0).all(axis=1) | (sides <= 0).all(axis=1)) & (np.abs(sides.sum(axis=1)) > 1e-6)
    return (sides * np.stack([a, b, c], axis=1)[..., 2])[met].sum(axis=1) / sides[met].sum(axis=1)


def hull_corners(level, name):
    """For each convex shape of an entity, its corners in the map's space."""
    return [
        placed(level, instance, hulls.corners(hull))
        for instance in instances(level, name)
        for hulls in (level.colliders[number].hulls for number in instance.colliders)
        for hull in range(len(hulls or ()))
    ]


def notes(level, code):
    return [note for note in level.ledger.notes if note.code == code]
