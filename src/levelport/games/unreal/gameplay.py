"""Movers, teleporters, jump pads, triggers and pickups."""

import re

import numpy as np

from levelport.formats.unreal import StructValue
from levelport.games.unreal.building import Building
from levelport.games.unreal.entities import Placed
from levelport.games.unreal.shapes import cylinder
from levelport.games.unreal.space import FARTHEST, rotations
from levelport.level import Collider, ColliderKind, Instance, Mover, Pickup, PickupKind, Transform, Volume, VolumeKind

_MOST_KEYS = 64
_PICKUP_CLASSES = ("pickup", "xpickupbase", "inventory", "weaponlocker")
_PICKUP_KINDS = {  # by the names of the item and of its ancestors; the first that fits
    PickupKind.AMMO: r"ammo",
    PickupKind.WEAPON: r"weapon",
    PickupKind.HEALTH: r"health|medbox|medkit|firstaid",
    PickupKind.ARMOUR: r"shield|armor|thighpads|vest",
    PickupKind.POWER_UP: r"udamage|adrenaline|invisibility|jumpboots|wildcard",
}


def add_gameplay(building: Building) -> None:
    level = building.level
    by_tag: dict[str, list[str]] = {}
    for item in building.of_class("teleporter"):
        by_tag.setdefault(item.entity.name.lower(), []).append(item.entity.id)
    for item in building.placed:
        if item.settings.is_a("mover"):
            level.movers.append(_mover(building, item))
        elif item.settings.is_a(*_PICKUP_CLASSES):
            level.pickups.append(_pickup(building, item))
        elif item.actor.polys is None and (volume := _volume(building, item, by_tag)):
            level.volumes.append(volume)
            if hull := cylinder(item.settings, item.entity, level.space):
                colliders = building.add_colliders([Collider(ColliderKind.TRIGGER, blocks=False, hulls=hull)])
                level.instances.append(Instance("cylinder", colliders=colliders, entity=item.entity.id))


def _mover(building: Building, item: Placed) -> Mover:
    settings, space, placement = item.settings, building.level.space, item.entity.placement
    count = int(min(max(settings.number("numkeys", 2), 1), _MOST_KEYS))
    start = int(min(max(settings.number("keynum"), 0), count - 1))
    offsets = _keys(item, "keypos", ("x", "y", "z"), count)
    turns = _keys(item, "keyrot", ("pitch", "yaw", "roll"), count)
    # A mover stands at its start key, so without a stored base that gives it: pasted text often has none.
    base = settings.vector("basepos") if settings.stores("basepos") else placement.position - offsets[start]
    base_turn = settings.rotator("baserot") if settings.stores("baserot") else placement.rotation - turns[start]
    poses = zip(space.bases(rotations(turns + base_turn)), space.points(offsets + base), strict=True)
    return Mover(
        item.entity.id,
        tuple(Transform.of(basis, origin) for basis, origin in poses),
        start,
        settings.number("movetime"),
        settings.number("stayopentime"),
        settings.text("initialstate"),
    )


def _keys(item: Placed, name: str, members: tuple[str, str, str], count: int) -> np.ndarray:
    keys = np.zeros((count, 3))
    for index, value in item.settings.elements(name).items():
        if 0 <= index < count and isinstance(value, StructValue):
            keys[index] = [value.number(member) for member in members]
    return np.nan_to_num(keys).clip(-FARTHEST * 100, FARTHEST * 100)


def _volume(building: Building, item: Placed, teleporters: dict[str, list[str]]) -> Volume | None:
    settings, entity, space = item.settings, item.entity, building.level.space
    if settings.is_a("teleporter") and (url := settings.text("url")):
        destinations = tuple(other for other in teleporters.get(url.lower(), ()) if other != entity.id)
        return Volume(entity.id, VolumeKind.TELEPORT, destinations, enabled=settings.flag("benabled"))
    if settings.is_a("jumppad", "kicker", "xkicker"):
        velocity = settings.vector("jumpvelocity" if settings.is_a("jumppad") else "kickvelocity")
        x, y, z = space.points(np.array(velocity)).tolist()
        target = building.actor(settings.reference("jumptarget"))
        return Volume(entity.id, VolumeKind.PUSH, (target.entity.id,) if target else (), (x, y, z))
    if settings.is_a("triggers") and settings.flag("bcollideactors"):
        return Volume(entity.id, VolumeKind.TRIGGER, enabled=settings.get("binitiallyactive") is not False)
    return None


def _pickup(building: Building, item: Placed) -> Pickup:
    """A base, such as a weapon's charger, names what it gives."""
    given = item.settings.reference("weapontype") or item.settings.reference("powerup")
    name = given.name if given else item.entity.class_name
    lineage = " ".join(
        [*building.classes.schema.ancestors(name), *building.classes.schema.ancestors(item.settings.kin)]
    )
    kind = next((kind for kind, pattern in _PICKUP_KINDS.items() if re.search(pattern, lineage)), PickupKind.OTHER)
    return Pickup(item.entity.id, kind, name)
