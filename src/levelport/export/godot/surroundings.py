"""A level's environment, and the runtime nodes for what Godot has no setting for."""

from typing import Any

from levelport.export.godot import binary, text
from levelport.export.godot.library import RUNTIME, Library
from levelport.export.godot.placement import Placements
from levelport.export.godot.tree import ROOT, Tree
from levelport.level import Blend, Colour, Fog, Level, Sky, Zones

_PLAIN_BACKGROUND, _SKY_BACKGROUND, _SMALLEST_RADIANCE = 1, 2, 0
_AMBIENT_FROM_COLOUR, _NO_REFLECTIONS, _DEPTH_FOG = 2, 1, 1
_LEAST_FOG_DEPTH = 0.01  # metres; Godot divides by it
_FARTHEST_FOG = 1e5


def add_environment(tree: Tree, level: Level) -> None:
    air = level.environment
    properties = _environment(tree, air.background, air.ambient, air.fog, may_have_fog=_has_fog(level))
    if level.zones is not None:  # each copy of the level changes an environment of its own
        properties = {"resource_local_to_scene": True, **properties}
    environment = tree.resource.internal("Environment", properties)
    tree.add(ROOT, "Environment", 'type="WorldEnvironment"', {"environment": environment})


def add_runtime_nodes(tree: Tree, level: Level, library: Library, vertex_light: str | None) -> None:
    """A level gets only those that it needs, so most have no script at all."""
    fades = _has_fog(level) and any(material.blend in (Blend.ADD, Blend.MULTIPLY) for material in level.materials)
    if vertex_light or level.sky or fades:
        properties = {"script": tree.script("materials")}
        if vertex_light:
            properties["vertex_light"] = tree.resource.external("Texture2D", vertex_light)
        tree.add(ROOT, "Materials", 'type="Node"', properties)
    if level.sky is not None:
        _add_sky(tree, level, level.sky)
    if level.zones is not None:
        _add_zones(tree, level.zones, library)


def _add_sky(tree: Tree, level: Level, sky: Sky) -> None:
    ambient = level.environment.ambient
    if level.zones is not None and len(level.zones.planes):
        ambient = level.zones.zones[level.zones.at(sky.viewpoint.origin)].ambient
    air = _environment(tree, level.environment.background, ambient, sky.fog, may_have_fog=sky.fog is not None)
    environment = tree.resource.internal("Environment", air)
    properties = {"script": tree.script("sky"), "parallax": text.bounded(sky.parallax, 0), "environment": environment}
    tree.add(ROOT, "Sky", 'type="Node3D"', properties, Placements([sky.viewpoint]).texts()[0])


def _add_zones(tree: Tree, zones: Zones, library: Library) -> None:
    resource = binary.BinaryResource()
    arrays = {
        "script": resource.external("Script", f"{RUNTIME}/zone_tree.gd"),
        "normals": binary.vector3_array(zones.planes[:, :3].astype("<f4").tobytes()),
        "distances": binary.float_array(zones.planes[:, 3]),
        "children": binary.int_array(zones.children.ravel().tolist()),
    }
    path = library.add("zones", "", ".res", resource.encode("Resource", arrays))
    settings = [
        {"entity": zone.entity, "ambient": text.colour(zone.ambient), "fog": zone.fog and _fog(zone.fog)}
        for zone in zones.zones
    ]
    properties = {
        "script": tree.script("zones"),
        "zones": text.Code(f"Array[Dictionary]({text.literal(settings)})"),
        "tree": tree.resource.external("Resource", path),
    }
    tree.add(ROOT, "Zones", 'type="Node3D"', properties)


def _has_fog(level: Level) -> bool:
    return any([level.environment.fog, *(zone.fog for zone in (level.zones.zones if level.zones else ()))])


def _environment(
    tree: Tree, background: Colour, ambient: Colour, fog: Fog | None, *, may_have_fog: bool
) -> dict[str, Any]:
    properties = {
        "background_mode": _PLAIN_BACKGROUND,
        "background_color": text.colour(background),
        "ambient_light_source": _AMBIENT_FROM_COLOUR,
        "ambient_light_color": text.colour(ambient),
        "reflected_light_source": _NO_REFLECTIONS,
    }
    if may_have_fog:
        shader = tree.resource.external("Shader", f"{RUNTIME}/background.gdshader")
        paint = {"shader": shader, "shader_parameter/colour": text.colour(background)}
        sky = {"sky_material": tree.resource.internal("ShaderMaterial", paint), "radiance_size": _SMALLEST_RADIANCE}
        properties |= {"background_mode": _SKY_BACKGROUND, "sky": tree.resource.internal("Sky", sky)}
        properties |= {"fog_mode": _DEPTH_FOG, "fog_density": 1.0, "fog_sky_affect": 0.0}
    if fog is not None:
        colour, start, end = _fog(fog).values()
        properties |= {"fog_enabled": True, "fog_light_color": colour, "fog_depth_begin": start, "fog_depth_end": end}
    return properties


def _fog(fog: Fog) -> dict[str, Any]:
    start = text.bounded(fog.start, -_FARTHEST_FOG, _FARTHEST_FOG)
    return {"colour": text.colour(fog.colour), "start": start, "end": text.bounded(fog.end, start + _LEAST_FOG_DEPTH)}
