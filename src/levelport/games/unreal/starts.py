"""Player starts that reach into the ground. The game lifts a player out of it; other engines let them fall through."""

import numpy as np
from msgspec import structs

from levelport.core.arrays import Floats
from levelport.games.unreal.building import Building
from levelport.level import Transform

_MOST_STARTS = 1024


def lift_sunken_starts(building: Building) -> None:
    """Onto the highest floor of the world or of a terrain that lies between a start's feet and its middle."""
    level = building.level
    starts = [index for index, entity in enumerate(level.entities) if entity.is_spawn][:_MOST_STARTS]
    if not starts:
        return
    feet = np.array([level.entities[index].transform.origin for index in starts])
    middles = level.space.points(np.array([level.entities[index].placement.position for index in starts]))[:, 1]
    floors = feet[:, 1].copy()
    in_level_space = {None, *(item.entity.id for item in building.of_class("terraininfo"))}
    for number in (n for instance in level.instances if instance.entity in in_level_space for n in instance.colliders):
        triangles = level.colliders[number].triangles
        if triangles is None:
            continue
        a, b, c = np.ascontiguousarray(triangles.transpose(1, 2, 0))
        low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        is_over = (feet[:, ::2] >= low[::2].min(axis=1)) & (feet[:, ::2] <= high[::2].max(axis=1))
        for start in np.flatnonzero(is_over.all(axis=1)).tolist():
            x, y, z = feet[start].tolist()
            near = (low[0] <= x) & (high[0] >= x) & (low[2] <= z) & (high[2] >= z) & (high[1] > y)
            if near.any():
                heights = _floor_heights(triangles[near] - (x, 0, z))
                floors[start] = heights[heights <= middles[start]].max(initial=floors[start])
    for index, (x, y, z), floor in zip(starts, feet.tolist(), floors.tolist(), strict=True):
        if floor > y:
            entity = level.entities[index]
            level.entities[index] = structs.replace(entity, transform=Transform(entity.transform.basis, (x, floor, z)))


def _floor_heights(triangles: Floats) -> Floats:
    """Where the Y axis passes through those that face up."""
    following, last = triangles[:, [1, 2, 0]], triangles[:, [2, 0, 1]]
    weights = following[..., 2] * last[..., 0] - following[..., 0] * last[..., 2]
    areas = weights.sum(axis=1)
    is_met = (weights >= 0).all(axis=1) & (areas > 0)
    heights: Floats = (weights * triangles[..., 1]).sum(axis=1)[is_met] / areas[is_met]
    return heights
