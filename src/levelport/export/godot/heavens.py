"""The sky's box, gradient or colour, as the features and parameters of `heavens.gdshaderinc`."""

import math
from typing import Any

from levelport.export.godot import text
from levelport.level import IDENTITY, Environment, Level, LightKind, Transform, Vector3

FACES = ("sky_right", "sky_left", "sky_top", "sky_bottom", "sky_back", "sky_front")
"""In the order of `Environment.sky_box`."""

_MOST_SUNS = 4


def is_painted(air: Environment) -> bool:
    """The sky is more than one colour."""
    return bool(air.sky_box or air.sky_gradient)


def plain_values(level: Level) -> dict[str, Any]:
    """The parameters of a sky without pictures."""
    gradient = level.environment.sky_gradient
    if gradient is None:
        return {"sky_colour": text.colour(level.environment.background)}
    suns = list(_suns(level).items())[:_MOST_SUNS]
    unused = [0.0] * 3 * (_MOST_SUNS - len(suns))
    return {
        "sky_zenith": text.colour(gradient.zenith),
        "sky_horizon": text.colour(gradient.horizon),
        "sky_ground": text.colour(gradient.ground),
        "sun_count": len(suns),
        "sun_directions": text.constructed("PackedVector3Array", [n for way, _ in suns for n in way] + unused),
        "sun_colours": text.constructed("PackedVector3Array", [n for _, colour in suns for n in colour] + unused),
    }


def _suns(level: Level) -> dict[Vector3, list[float]]:
    """The hue of each sun that shines, by the direction towards it. Maps often repeat their one sun."""
    shining = [light for light in level.lights if light.kind is LightKind.SUN and light.enabled and light.energy > 0]
    owners = {light.entity for light in shining}
    places: dict[str | None, Transform] = {e.id: e.transform for e in level.entities if e.id in owners}
    suns = {}
    for light in shining:
        x, y, z = (row[2] for row in (places.get(light.entity, IDENTITY) @ light.transform).basis)
        colour = [text.bounded(channel, 0) for channel in light.colour]
        if 0 < (length := math.hypot(x, y, z)) < math.inf and max(colour) > 0:
            way = round(x / length, 3), round(y / length, 3), round(z / length, 3)
            suns[way] = [channel / max(colour) for channel in colour]
    return suns
