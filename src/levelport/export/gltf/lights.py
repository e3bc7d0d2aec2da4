"""Lamps as KHR_lights_punctual.

Importers disagree about candela by a factor of 2,000. The intensities here have no unit: 1 shows a white surface
as white from one metre, which is how Godot reads them, and near to what web viewers show without exposure.
"""

import math

from levelport.export.gltf.container import Container, Json, bounded
from levelport.export.gltf.nodes import add_node, hide
from levelport.level import Light, LightKind

_EXTENSION = "KHR_lights_punctual"
_TYPES = {LightKind.POINT: "point", LightKind.SPOT: "spot", LightKind.SUN: "directional"}
_NEAREST_MATCH, _FARTHEST_MATCH = 1.0, 5.0  # metres: how far most lamps are from what they light
_WIDEST_CONE = 89.9  # degrees; glTF stops at 90, and Godot's shadows just before
_NARROWEST_FADE = 0.1  # degrees; glTF wants the inner angle below the outer


def add_light(file: Container, parent: Json, light: Light) -> None:
    extras = {"energy": light.energy, "falloff": light.falloff, "baked": light.baked, "enabled": light.enabled}
    node: Json = {"extras": extras | ({"casts_shadows": True} if light.casts_shadows else {})}
    file.extend(node, _EXTENSION, {"light": file.add_named("lights", light.kind, _definition(light), _EXTENSION)})
    if not light.enabled:
        hide(file, node)
    add_node(file, parent, light.kind, node, light.transform)


def _definition(light: Light) -> Json:
    colour = [bounded(channel, 0) for channel in light.colour]
    peak = max(1.0, *colour)
    intensity = bounded(light.energy, 0) * peak
    definition: Json = {"type": _TYPES[light.kind], "color": [channel / peak for channel in colour]}
    if light.kind is not LightKind.SUN:
        reach = light.range if 0 < light.range < math.inf else math.inf
        if reach < math.inf:
            definition["range"] = bounded(reach)
        # glTF's lamps all fade with the square of the distance, so another falloff can agree at one distance only.
        intensity *= bounded(reach / 4, _NEAREST_MATCH, _FARTHEST_MATCH) ** (2 - bounded(light.falloff, -8, 8))
    if light.kind is LightKind.SPOT:
        outer = bounded(light.outer_angle, _NARROWEST_FADE, _WIDEST_CONE)
        inner = bounded(light.inner_angle, 0, outer - _NARROWEST_FADE)
        definition["spot"] = {"innerConeAngle": math.radians(inner), "outerConeAngle": math.radians(outer)}
    return definition | {"intensity": bounded(intensity)}
