"""Lamps as Godot's nodes."""

from typing import Any

from levelport.export.godot import text
from levelport.level import Light, LightKind

BAKED_LAYER = 1 << 19
"""Render layer 20 holds the meshes with baked light. A lamp that was baked into them leaves it out."""

_ALL_LAYERS = (1 << 32) - 1
_WIDEST_SPOT = 89.0  # degrees; Godot's spots break down at 90
_STEEPEST_FALLOFF = 10.0


def light_node(light: Light) -> tuple[str, dict[str, Any]]:
    """The class and properties of a lamp's node."""
    properties: dict[str, Any] = {"light_color": text.colour(light.colour), "light_energy": text.bounded(light.energy)}
    if not light.enabled:
        properties["visible"] = False
    if light.casts_shadows:
        properties["shadow_enabled"] = True
    if light.baked:
        properties["light_cull_mask"] = _ALL_LAYERS & ~BAKED_LAYER
    if light.kind is LightKind.SUN:
        return "DirectionalLight3D", properties
    reach, falloff = text.bounded(light.range, 0.001), text.bounded(light.falloff, 0, _STEEPEST_FALLOFF)
    if light.kind is LightKind.POINT:
        return "OmniLight3D", properties | {"omni_range": reach, "omni_attenuation": falloff}
    # Godot fades from the axis to the edge by 1 - rim ** (1 / attenuation): a wide core needs a small number.
    core = text.bounded(light.inner_angle / light.outer_angle, 0, 1) if light.outer_angle else 0.0
    return "SpotLight3D", properties | {
        "spot_range": reach,
        "spot_attenuation": falloff,
        "spot_angle": text.bounded(light.outer_angle, 0.01, _WIDEST_SPOT),
        "spot_angle_attenuation": max(0.1, 1 - core**2),
    }
