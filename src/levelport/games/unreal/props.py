"""Actors that show a static mesh."""

from functools import lru_cache

import numpy as np

from levelport.core.arrays import Floats, Pixels
from levelport.formats.unreal import Reference
from levelport.formats.unreal.polys import PolyFlag
from levelport.formats.unreal.static_mesh import read_static_mesh_instance
from levelport.games.unreal.building import Building
from levelport.games.unreal.classes import Settings
from levelport.games.unreal.colours import light_to_linear, vertex_light_table
from levelport.games.unreal.entities import Placed
from levelport.games.unreal.meshes import Model, Models
from levelport.games.unreal.shapes import cylinder
from levelport.games.unreal.zones import MapZones
from levelport.level import IDENTITY, Collider, ColliderKind, Instance, MissingModel, Space, Transform

_SMALLEST_SCALE = 1e-4  # a mesh that is pressed flat must still have a transform that can be inverted
_PULSING_GLOW = 255
# Shares a missing mesh's average light among the six directions, so that its stand-in has a top and sides.
_FROM_ABOVE = np.array([[1.05], [0.95], [1.5], [0.6], [1.0], [0.9]])


def add_props(building: Building, models: Models, zones: MapZones, *, baked: bool) -> None:
    tally = building.level.ledger["props"]
    for item in building.placed:
        draw_type = _draw_type(item.settings)
        if draw_type == "mesh" and not item.entity.editor_only and not item.settings.flag("bhidden"):
            tally.read += 1
            tally.omit("levelport does not convert animated meshes")
        elif draw_type == "staticmesh" and (reference := item.settings.reference("staticmesh")):
            tally.read += 1
            model = models.get(reference)
            if isinstance(model, str):
                tally.fail(model)
                _add_missing(building, item, reference, zones, baked)
            else:
                tally.converted += 1
                _add_prop(building, item, model, models, zones, baked)


def _draw_type(settings: Settings) -> str:
    """The defaults of a mod's class are not known. A mapper who gave one of its actors a mesh saw that mesh."""
    is_guessed = settings.kin != settings.stored.class_name and not settings.stores("drawtype")
    return "staticmesh" if is_guessed and settings.stores("staticmesh") else settings.label("drawtype")


def draw_transform(item: Placed, space: Space) -> Transform:
    """The scale and the pivot, relative to the entity."""
    scale, pivot = item.entity.placement.scale, item.settings.vector("prepivot")
    if scale == (1, 1, 1) and pivot == (0, 0, 0):
        return IDENTITY
    x, y, z = (factor if abs(factor) > _SMALLEST_SCALE else _SMALLEST_SCALE for factor in scale)
    back = -space.metres_per_unit
    origin = x * pivot[0] * back, z * pivot[2] * back, y * pivot[1] * back
    return Transform(((x, 0.0, 0.0), (0.0, z, 0.0), (0.0, 0.0, y)), origin)


def blocks_players(settings: Settings, engine: int) -> bool:
    blocks = settings.flag("bblockplayers") if engine == 1 else settings.flag("bblockactors")
    return blocks and settings.flag("bcollideactors") and (engine == 1 or settings.flag("bblocknonzeroextenttraces"))


def _add_prop(building: Building, item: Placed, model: Model, models: Models, zones: MapZones, baked: bool) -> None:
    level, settings, zone = building.level, item.settings, zones.of(item)
    in_sky = zone == zones.sky
    colliders: tuple[int, ...] = ()
    if blocks_players(settings, building.engine) and not in_sky:
        if not settings.flag("busecylindercollision"):
            colliders = models.colliders(model)
        elif hull := cylinder(settings, item.entity, level.space):
            around = building.add_colliders([Collider(ColliderKind.SOLID, hulls=hull)])
            level.instances.append(Instance("cylinder", colliders=around, entity=item.entity.id))
    if model.mesh is None and not colliders:
        return
    is_lit = baked and not settings.flag("bunlit")
    light = _vertex_light(building, settings, model, zones.ambients[zone]) if is_lit else None
    instance = Instance(
        model.found.export.name,
        model.mesh,
        colliders,
        item.entity.id,
        draw_transform(item, level.space),
        visible=not settings.flag("bhidden"),
        materials=_skins(building, settings, model, _glow(settings) if light is None else 0, in_sky),
        vertex_light=light,
        in_sky=in_sky,
    )
    level.instances.append(instance)


def _add_missing(building: Building, item: Placed, mesh: Reference, zones: MapZones, baked: bool) -> None:
    settings, zone = item.settings, zones.of(item)
    for skin in settings.elements("skins").values():
        if isinstance(skin, Reference):  # so that one report names all the packages to get
            building.packages.locate(building.package, skin)
    colours, light = _stored_colours(building, settings) if baked else None, None
    if colours is not None and len(colours):
        displayed = (colours[:, :3].mean(axis=0) + _glow(settings)) / 127.5 + 2 * zones.ambients[zone]
        light = _FROM_ABOVE * light_to_linear(np.minimum(displayed, 2)) if displayed.any() else None
    missing = MissingModel(
        building.packages.full_name(building.package, mesh),
        item.entity.id,
        draw_transform(item, building.level.space),
        solid=blocks_players(settings, building.engine),
        visible=not settings.flag("bhidden"),
        in_sky=zone == zones.sky,
        light=light,
    )
    building.level.missing_models.append(missing)


def _stored_colours(building: Building, settings: Settings) -> Pixels | None:
    package = building.package
    export = package.resolve(settings.reference("staticmeshinstance")) if package else None
    if package and export:
        with building.forgiving("bad-vertex-light", export.name):
            return read_static_mesh_instance(package, export).colours
    return None


def _skins(building: Building, settings: Settings, model: Model, glow: float, in_sky: bool) -> tuple[int, ...]:
    skins, flags = settings.elements("skins"), PolyFlag.UNLIT if settings.flag("bunlit") else 0
    if not skins and not flags and not glow and not in_sky:
        return ()
    light = light_to_linear(np.full(3, glow / 127.5))[0] if glow else 0.0
    uses = (
        (building.package, skin)
        if isinstance(skin := skins.get(section), Reference)
        else (model.found.package, model.record.sections[section].material)
        for section in model.sections
    )
    materials = []
    for holder, reference in uses:
        # Skies mostly shine by their materials and get no lamps, so a stand-in that waited for light would be black.
        shines = in_sky and building.materials.look(holder, reference)[1].missing
        materials.append(building.materials.index(holder, reference, PolyFlag.UNLIT if shines else flags, light))
    return tuple(materials)


def _glow(settings: Settings) -> float:
    """The actor's own light, of which 127.5 is full light."""
    glow = min(max(settings.number("ambientglow"), 0), 255)
    return glow / 4 if glow == _PULSING_GLOW else glow


def _vertex_light(building: Building, settings: Settings, model: Model, ambient: Floats) -> Pixels | None:
    """The stored colours hold the lamps alone. The engine adds the zone's ambient light and the actor's glow."""
    colours = None if model.mesh is None else _stored_colours(building, settings)
    if colours is None or len(colours) != len(model.record.positions):
        return None  # the mesh has changed since the light was built, so lamps light it
    # In full, which is twice what walls get. No map stores the result; mappers' screenshots come nearer to this.
    offsets, room = _added_light(tuple(ambient.tolist()), _glow(settings))
    light: Pixels = vertex_light_table().take(np.minimum(colours.take(model.vertices, axis=0), room) + offsets)
    return light


@lru_cache(maxsize=64)
def _added_light(ambient: tuple[float, ...], glow: float) -> tuple[Pixels, Pixels]:
    """The bytes to add to a vertex's colour, and the most that the colour can be before that."""
    added = np.append(np.array(ambient) * 255 + glow, 255).clip(0, 255)
    return np.rint(added).astype(np.uint8), (255 - np.rint(added)).astype(np.uint8)
