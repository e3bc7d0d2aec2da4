"""How much geometry a level has, as a whole and for each entity."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from levelport.core.arrays import Floats, groups
from levelport.level import Level

_DECIMALS = 3  # of a metre


class Shape(NamedTuple):
    """An entity's meshes and brushes, each in its own space."""

    triangles: int
    brush_sides: int
    bounds: tuple[float, ...]
    """The least X, Y, Z, then the greatest; or nothing."""


def counts(level: Level) -> dict[str, int]:
    colliders = [level.colliders[index] for instance in level.instances for index in instance.colliders]
    return {
        "entities": len(level.entities),
        "links": len(level.links),
        "lights": level.lamp_count,
        "brushes": len(level.brushes.hulls) if level.brushes else 0,
        "brush_sides": len(level.brushes.side_planes) if level.brushes else 0,
        "triangles": level.triangle_count,
        "collision_hulls": sum(len(item.hulls) for item in colliders if item.hulls is not None),
        "collision_triangles": sum(len(item.triangles) for item in colliders if item.triangles is not None),
        "materials": len(level.materials),
        "textures": len(level.textures),
        "lightmap_pages": len(level.lightmaps),
        "sounds": len(level.sounds),
        "paths": len(level.navigation.edges) if level.navigation else 0,
    }


def shapes(level: Level) -> dict[str, Shape]:
    """Of each entity that has one, by its id."""
    corners_of_mesh = cache(lambda mesh: _corners(level.meshes[mesh].positions))
    corners: dict[str, list[Floats]] = defaultdict(list)
    triangles: dict[str, int] = defaultdict(int)
    sides: dict[str, int] = defaultdict(int)
    for instance in level.instances:
        if instance.entity is not None and instance.mesh is not None:
            corners[instance.entity].append(corners_of_mesh(instance.mesh))
            triangles[instance.entity] += len(level.meshes[instance.mesh].triangles)
    if brushes := level.brushes:
        side_counts = np.diff(brushes.side_starts)
        for owner, own in groups(brushes.entities):
            if owner >= 0:
                corners[level.entities[owner].id].append(brushes.hulls.select(own).points)
                sides[level.entities[owner].id] = int(side_counts[own].sum())
    return {entity: Shape(triangles[entity], sides[entity], _bounds(parts)) for entity, parts in corners.items()}


def _corners(points: Floats) -> Floats:
    points = points[np.isfinite(points).all(axis=1)].astype(np.float64)
    return np.stack([points.min(axis=0), points.max(axis=0)]) if len(points) else points


def _bounds(parts: list[Floats]) -> tuple[float, ...]:
    return tuple((_corners(np.concatenate(parts)).round(_DECIMALS) + 0.0).ravel().tolist())
