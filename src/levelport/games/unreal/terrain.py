"""Terrain: a grid with holes and turned edges."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from levelport.core.arrays import Flags, Floats, Ints, normalised
from levelport.core.errors import FormatError
from levelport.formats.unreal.terrain import Terrain, grid_from_heights, read_terrain, turned_quads, visible_quads
from levelport.games.unreal.building import Building, undoing
from levelport.games.unreal.colours import light_page
from levelport.games.unreal.entities import Placed
from levelport.games.unreal.space import FARTHEST
from levelport.games.unreal.terrain_layers import layered_material
from levelport.games.unreal.zones import MapZones
from levelport.level import Collider, ColliderKind, Instance, Mesh, Space, Surface

_CHUNK_QUADS = 64  # along each side


class _Ground(NamedTuple):
    """In the level's space. All arrays are indexed `[y, x]`: three by vertex, then two by quad."""

    positions: Floats
    normals: Floats
    uvs: Floats
    visible: Flags
    turned: Flags
    is_flipped: bool


def add_terrains(building: Building, zones: MapZones, *, baked: bool) -> None:
    ledger = building.level.ledger
    tally = ledger["terrains"]
    for item in building.of_class("terraininfo"):
        tally.read += 1
        try:
            omission = _add_terrain(building, item, zones, baked)
        except FormatError as error:
            tally.fail("it cannot be read")
            ledger.note("bad-terrain", str(error), item.entity.id)
            continue
        if omission:
            tally.omit(omission)
            continue
        tally.converted += 1
        if item.settings.elements("decolayers"):
            message = f"The grass and stones that the game scatters over {item.entity.id} are left out."
            ledger.note("no-decoration", message, item.entity.id)


def _add_terrain(building: Building, item: Placed, zones: MapZones, baked: bool) -> str | None:
    """Returns the reason when the terrain is left out."""
    level, package = building.level, building.package
    export = package.resolve(item.actor.object.identity) if package else None
    record = read_terrain(package, export) if package and export else None
    grid = _grid(building, item, record)
    if grid is None:
        return "it has no height map, or that is missing"
    ground = _ground(item, grid, level.space)
    if not ground.visible.any():
        return "all of it is a hole"
    page = None
    if baked and record and record.colours is not None and record.colours.shape[:2] == grid.shape[:2]:
        page = len(level.lightmaps)
        level.lightmaps.append(light_page(record.colours))
    material = building.materials.add(layered_material(building, item, grid))
    placing, in_sky = undoing(item.entity), zones.of(item) == zones.sky
    for mesh in _chunks(item.entity.id, ground, material, page):
        solid = [] if in_sky else [Collider(ColliderKind.SOLID, triangles=mesh.positions[mesh.triangles])]
        number, colliders = building.add_mesh(mesh), building.add_colliders(solid)
        level.instances.append(Instance(mesh.name, number, colliders, item.entity.id, placing, in_sky=in_sky))
    return None


def _grid(building: Building, item: Placed, record: Terrain | None) -> Floats | None:
    """World positions of shape (height, width, 3). A map stores them, so its height map can be elsewhere."""
    grid = record.vertices if record else None
    reference = item.settings.reference("terrainmap")
    if grid is None and reference and (bitmap := building.materials.graph.look(building.package, reference).bitmap):
        grid = grid_from_heights(item.actor.object, bitmap.record.heights())
    if grid is None or min(grid.shape[:2]) < 2:
        return None
    if not (np.abs(grid) < FARTHEST).all():
        raise FormatError(f"{building.level.provenance.file}: the terrain {item.entity.id} has a vertex out of range")
    return np.asarray(grid, np.float64)


def _ground(item: Placed, grid: Floats, space: Space) -> _Ground:
    height, width = grid.shape[:2]
    # Heights grow along +Z, and a negative scale or `Inverted` turns the surface to face the other way.
    normals = normalised(np.cross(np.gradient(grid, axis=1), np.gradient(grid, axis=0)), (0, 0, 1))
    is_flipped = bool(normals[..., 2].mean() < 0) != item.settings.flag("inverted")
    uvs = (np.mgrid[:height, :width][::-1].transpose(1, 2, 0) + 0.5) / (width, height)
    return _Ground(
        space.points(grid).astype(np.float32),
        space.directions(-normals if is_flipped else normals).astype(np.float32),
        uvs.astype(np.float32),
        visible_quads(item.actor.object, width, height),
        turned_quads(item.actor.object, width, height),
        is_flipped,
    )


def _chunks(name: str, ground: _Ground, material: int, page: int | None) -> Iterator[Mesh]:
    for top, left in product(*(range(0, quads, _CHUNK_QUADS) for quads in ground.visible.shape)):
        quads = np.s_[top : top + _CHUNK_QUADS, left : left + _CHUNK_QUADS]
        vertices = np.s_[top : top + _CHUNK_QUADS + 1, left : left + _CHUNK_QUADS + 1]
        triangles = _triangles(ground.visible[quads], ground.turned[quads], ground.is_flipped)
        if len(triangles):
            positions, normals, uvs = (array[vertices].reshape(-1, array.shape[2]) for array in ground[:3])
            surfaces = (Surface(material, page, 0, len(positions), 0, len(triangles)),)
            light_uvs = None if page is None else uvs
            yield Mesh(f"{name}_{left}_{top}", positions, normals, uvs, triangles, surfaces, light_uvs)


def _triangles(visible: Flags, turned: Flags, is_flipped: bool) -> Ints:
    y, x = np.nonzero(visible)
    here = y * (visible.shape[1] + 1) + x
    right, below = here + 1, here + visible.shape[1] + 1
    plain = np.stack([here, below, below + 1, here, below + 1, right], axis=1)
    other = np.stack([here, below, right, right, below, below + 1], axis=1)
    triangles = np.where(turned[y, x, None], other, plain).reshape(-1, 3).astype(np.int32)
    return triangles[:, ::-1] if is_flipped else triangles
