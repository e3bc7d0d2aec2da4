"""Lamps and the environment as Godot's nodes and resources."""

from typing import Any

from levelport.export.godot import text
from levelport.level import Environment, Light, LightKind

BAKED_LAYER = 1 << 19
"""Render layer 20 holds the meshes with baked light. A lamp that was baked into them leaves it out."""

_ALL_LAYERS = (1 << 32) - 1
_WIDEST_SPOT = 89.0  # degrees; Godot's spots break down at 90
_PLAIN_BACKGROUND, _AMBIENT_FROM_COLOUR, _NO_REFLECTIONS = 1, 2, 1


def light_node(light: Light) -> tuple[str, dict[str, Any]]:
    """The class and properties of a lamp's node."""
    properties: dict[str, Any] = {"light_color": text.colour(light.colour), "light_energy": float(light.energy)}
    if not light.enabled:
        properties["visible"] = False
    if light.baked:
        properties["light_cull_mask"] = _ALL_LAYERS & ~BAKED_LAYER
    if light.kind is LightKind.SUN:
        return "DirectionalLight3D", properties
    if light.kind is LightKind.POINT:
        return "OmniLight3D", properties | {"omni_range": float(light.range), "omni_attenuation": float(light.falloff)}
    # Godot fades from the axis to the edge by 1 - rim ** (1 / attenuation): a wide core needs a small number.
    core = light.inner_angle / light.outer_angle if light.outer_angle else 0.0
    return "SpotLight3D", properties | {
        "spot_range": float(light.range),
        "spot_attenuation": float(light.falloff),
        "spot_angle": min(float(light.outer_angle), _WIDEST_SPOT),
        "spot_angle_attenuation": max(0.1, 1 - core**2),
    }


def environment_properties(environment: Environment) -> dict[str, Any]:
    return {
        "background_mode": _PLAIN_BACKGROUND,
        "background_color": text.colour(environment.background),
        "ambient_light_source": _AMBIENT_FROM_COLOUR,
        "ambient_light_color": text.colour(environment.ambient),
        "reflected_light_source": _NO_REFLECTIONS,
    }
