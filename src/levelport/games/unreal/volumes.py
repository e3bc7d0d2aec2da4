"""Volumes: brushes that are not drawn, and that block or notice a player."""

import re

import numpy as np

from levelport.core.convex import convex_parts
from levelport.formats.unreal import Reference
from levelport.games.unreal import polygons
from levelport.games.unreal.building import Building
from levelport.games.unreal.classes import Settings
from levelport.games.unreal.entities import Placed
from levelport.games.unreal.shapes import BrushShape
from levelport.level import Collider, ColliderKind, Hulls, Instance, Volume, VolumeKind

_TOLERANCE = 0.1  # units, within which the editor takes a point to lie on a plane
_PLAYER_CLASSES = re.compile(r"(?i)(actor|pawn|unrealpawn|xpawn|kfpawn|.*(human|player).*)")
_COLLIDER_KINDS = {VolumeKind.WATER: ColliderKind.WATER, VolumeKind.LADDER: ColliderKind.LADDER}


def add_volume(building: Building, item: Placed, shape: BrushShape) -> str | None:
    """Returns the reason when the volume means nothing to a player."""
    level, settings = building.level, item.settings
    if settings.is_a("antiportalactor"):
        return "an antiportal, which only speeds up drawing"
    is_wall = settings.is_a("blockingvolume")
    if is_wall and not _blocks_players(settings):
        return "it does not block players"
    kind = _kind(settings)
    points, starts = convex_parts(shape.corners, shape.counts, shape.normals, _TOLERANCE)
    if len(points):
        hulls = Hulls(level.space.points(points), starts)
        collider = Collider(
            ColliderKind.CLIP if is_wall else _COLLIDER_KINDS.get(kind, ColliderKind.TRIGGER), is_wall, hulls
        )
    elif is_wall:  # a sheet, or a shape too intricate to cut up
        front = polygons.polygon_triangles(shape.corners, shape.counts, np.ones(len(shape.counts), bool), level.space)
        collider = Collider(ColliderKind.CLIP, triangles=np.concatenate([front, front[:, ::-1]]))
    else:
        return "it encloses no volume"
    collides = settings.flag("bcollideactors") or not settings.stores("bcollideactors")
    colliders = building.add_colliders([collider])
    level.instances.append(Instance("volume", colliders=colliders, entity=item.entity.id, collides=collides))
    if not is_wall:
        x, y, z = level.space.points(np.array(settings.vector("zonevelocity"))).tolist()
        damage = settings.number("damagepersec") if settings.flag("bpaincausing") else 0.0
        level.volumes.append(Volume(item.entity.id, kind, velocity=(x, y, z), damage=damage))
    return None


def _blocks_players(settings: Settings) -> bool:
    if any(settings.get(name) is False for name in ("bblockactors", "bblocknonzeroextenttraces")):
        return False
    blocked = [value.name for value in settings.elements("blockedclasses").values() if isinstance(value, Reference)]
    return not settings.flag("bclassblocker") or any(map(_PLAYER_CLASSES.fullmatch, blocked))


def _kind(settings: Settings) -> VolumeKind:
    if settings.is_a("laddervolume"):
        return VolumeKind.LADDER
    if settings.flag("bwatervolume"):
        return VolumeKind.WATER
    if settings.flag("bpaincausing") and settings.number("damagepersec"):
        return VolumeKind.HURT
    return VolumeKind.PUSH if any(settings.vector("zonevelocity")) else VolumeKind.TRIGGER
