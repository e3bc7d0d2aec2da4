"""A level's environment, and the runtime nodes for what Godot has no setting for."""

from collections.abc import Sequence
from typing import Any

from levelport.export.godot import binary, text
from levelport.export.godot.heavens import is_painted
from levelport.export.godot.library import RUNTIME, Library
from levelport.export.godot.materials import MaterialFiles, is_animated
from levelport.export.godot.placement import Placements
from levelport.export.godot.tree import ROOT, Tree
from levelport.level import Blend, Colour, Environment, Fog, Level, Probe, Sky, Zones

_PLAIN_BACKGROUND, _SKY_BACKGROUND, _SMALLEST_RADIANCE = 1, 2, 0
_AMBIENT_FROM_COLOUR, _NO_REFLECTIONS, _DEPTH_FOG = 2, 1, 1
_LEAST_FOG_DEPTH = 0.01  # metres; Godot divides by it
_FARTHEST_FOG, _FARTHEST_PROBE = 1e5, 1e3
_FILMIC, _WHITE = 2, 3.0  # with this white the curve leaves light up to 0.5 nearly as it is


def add_environment(tree: Tree, level: Level, materials: MaterialFiles) -> None:
    air = level.environment
    properties = _environment(tree, level, materials, air.ambient, air.fog, may_have_fog=_has_fog(level))
    if air.tone_mapped:
        properties |= {"tonemap_mode": _FILMIC, "tonemap_white": _WHITE}
    if air.exposure != 1:
        properties["tonemap_exposure"] = _exposure(air)
    environment = tree.resource.internal("Environment", properties)
    tree.add(ROOT, "Environment", 'type="WorldEnvironment"', {"environment": environment})


def add_runtime_nodes(
    tree: Tree, level: Level, library: Library, materials: MaterialFiles, vertex_light: str | None
) -> None:
    """A level gets only those that it needs."""
    if vertex_light or _needs_copies(level):
        properties = {"script": tree.script("materials")}
        if vertex_light:
            properties["vertex_light"] = tree.resource.external("Texture2D", vertex_light)
        tree.add(ROOT, "Materials", 'type="Node"', properties)
    if level.sky is not None:
        _add_sky(tree, level, materials, level.sky)
    if level.zones is not None:
        _add_zones(tree, level.zones, library)
    if level.probes and any(material.shine > 0 for material in level.materials):
        _add_reflections(tree, level.probes)


def _needs_copies(level: Level) -> bool:
    if level.sky or is_painted(level.environment) or any(map(is_animated, level.materials)):
        return True
    blends = any(material.blend in (Blend.ADD, Blend.MULTIPLY) for material in level.materials)
    return blends and (_has_fog(level) or _is_toned(level.environment))


def _add_sky(tree: Tree, level: Level, materials: MaterialFiles, sky: Sky) -> None:
    air = level.environment
    ambient = air.ambient
    if level.zones is not None and len(level.zones.planes):
        ambient = level.zones.zones[level.zones.at(sky.viewpoint.origin)].ambient
    settings = _environment(tree, level, materials, ambient, sky.fog, may_have_fog=sky.fog is not None)
    if _is_toned(air):  # the scenery's picture ends at 1, which is to be the light that is displayed as white
        settings["tonemap_exposure"] = _exposure(air) / (_WHITE if air.tone_mapped else 1)
    environment = tree.resource.internal("Environment", settings)
    properties = {"script": tree.script("sky"), "parallax": text.bounded(sky.parallax, 0), "environment": environment}
    tree.add(ROOT, "Sky", 'type="Node3D"', properties, Placements([sky.viewpoint]).texts()[0])


def _add_reflections(tree: Tree, probes: Sequence[Probe]) -> None:
    positions = [text.bounded(number) for probe in probes for number in probe.position]
    properties = {
        "script": tree.script("reflections"),
        "positions": text.constructed("PackedVector3Array", positions),
        "ranges": text.constructed("PackedFloat32Array", [text.bounded(p.range, 0, _FARTHEST_PROBE) for p in probes]),
    }
    tree.add(ROOT, "Reflections", 'type="Node3D"', properties)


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


def _is_toned(air: Environment) -> bool:
    return air.tone_mapped or air.exposure != 1


def _exposure(air: Environment) -> float:
    return text.bounded(air.exposure, 0.01, 100) if air.exposure > 0 else 1.0


def _environment(
    tree: Tree, level: Level, materials: MaterialFiles, ambient: Colour, fog: Fog | None, *, may_have_fog: bool
) -> dict[str, Any]:
    air = level.environment
    # Each copy of a level changes an environment of its own.
    properties: dict[str, Any] = {"resource_local_to_scene": True} if level.zones or is_painted(air) else {}
    properties |= {
        "background_mode": _PLAIN_BACKGROUND,
        "background_color": text.colour(air.background),
        "ambient_light_source": _AMBIENT_FROM_COLOUR,
        "ambient_light_color": text.colour(ambient),
        "reflected_light_source": _NO_REFLECTIONS,
    }
    if may_have_fog or is_painted(air) or _is_toned(air):
        paint = tree.resource.external("Material", materials.background_path())
        sky = tree.resource.internal("Sky", {"sky_material": paint, "radiance_size": _SMALLEST_RADIANCE})
        properties |= {"background_mode": _SKY_BACKGROUND, "sky": sky}
    if may_have_fog:
        properties |= {"fog_mode": _DEPTH_FOG, "fog_density": 1.0, "fog_sky_affect": 0.0}
    if fog is not None:
        colour, start, end, density = _fog(fog).values()
        properties |= {"fog_enabled": True, "fog_light_color": colour, "fog_density": density}
        properties |= {"fog_depth_begin": start, "fog_depth_end": end}
    return properties


def _fog(fog: Fog) -> dict[str, Any]:
    start = text.bounded(fog.start, -_FARTHEST_FOG, _FARTHEST_FOG)
    end = text.bounded(fog.end, start + _LEAST_FOG_DEPTH)
    return {"colour": text.colour(fog.colour), "start": start, "end": end, "density": text.bounded(fog.density, 0, 1)}
