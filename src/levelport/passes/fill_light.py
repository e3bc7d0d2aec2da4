"""Light for a level that has none baked."""

import math

import numpy as np
from msgspec import structs

from levelport.level import Level, Light, LightKind, Transform

_AMBIENT = 0.3
# Yaw and pitch in degrees, and energy. No wall of a box gets the same light as its neighbour, so edges show.
_SUNS = ((30.0, -55.0, 0.55), (200.0, -15.0, 0.2))


def add_fill_light(level: Level) -> Level:
    """Even light from all sides and two soft suns. The level's own lamps start switched off.

    Their strength assumes the shadows and the exposure of a bake. Without either they would burn out the picture.
    """
    if level.has_baked_light:
        return level
    lamps = [structs.replace(light, enabled=False) for light in level.lights]
    suns = [Light(LightKind.SUN, (1.0, 1.0, 1.0), energy, transform=_aimed(yaw, pitch)) for yaw, pitch, energy in _SUNS]
    ledger = structs.replace(level.ledger, notes=list(level.ledger.notes))
    ledger.note("unlit", "The map has no baked light. It is lit evenly, and its own lamps are switched off.")
    environment = structs.replace(level.environment, ambient=(_AMBIENT, _AMBIENT, _AMBIENT))
    return structs.replace(level, lights=lamps + suns, environment=environment, ledger=ledger)


def _aimed(yaw: float, pitch: float) -> Transform:
    (sy, cy), (sp, cp) = ((math.sin(angle), math.cos(angle)) for angle in map(math.radians, (yaw, pitch)))
    return Transform.of(np.array([[cy, sy * sp, sy * cp], [0, cp, -sp], [-sy, cy * sp, cy * cp]]), np.zeros(3))
