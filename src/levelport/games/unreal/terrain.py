"""Terrain: a grid with holes and turned edges, under blended layers."""

import math

import numpy as np
from msgspec import structs

from levelport.core.arrays import Flags, Floats, Ints, normalised
from levelport.core.errors import FormatError
from levelport.formats.unreal import StructValue
from levelport.formats.unreal.terrain import Terrain, grid_from_heights, read_terrain, turned_quads, visible_quads
from levelport.games.unreal.building import Building, undoing
from levelport.games.unreal.colours import light_page
from levelport.games.unreal.entities import Placed
from levelport.games.unreal.materials import NO_MATERIAL, stand_in_colour
from levelport.games.unreal.space import FARTHEST, QUARTER_TURN
from levelport.games.unreal.zones import MapZones
from levelport.level import Collider, ColliderKind, Instance, Layer, Material, Mesh, Surface
from levelport.level.materials import UvTransform

_CHUNK_QUADS = 64  # along each side


def add_terrains(building: Building, zones: MapZones, *, baked: bool) -> None:
    tally = building.level.ledger["terrains"]
    for item in building.of_class("terraininfo"):
        tally.read += 1
        try:
            omission = _add_terrain(building, item, in_sky=zones.of(item) == zones.sky, baked=baked)
        except FormatError as error:
            tally.fail("it cannot be read")
            building.level.ledger.note("bad-terrain", str(error), item.entity.id)
        else:
            tally.omit(omission or "", omission is not None)
            tally.converted += omission is None


def _add_terrain(building: Building, item: Placed, *, in_sky: bool, baked: bool) -> str | None:
    level, package, stored = building.level, building.package, item.actor.object
    export = package.resolve(stored.identity) if package else None
    record = read_terrain(package, export) if package and export else None
    grid = _grid(building, item, record)
    if grid is None:
        return "it has no height map, or that is missing"
    height, width = grid.shape[:2]
    visible, turned = visible_quads(stored, width, height), turned_quads(stored, width, height)
    if not visible.any():
        return "all of it is a hole"
    page = None
    if baked and record and record.colours is not None and record.colours.shape[:2] == (height, width):
        page = len(level.lightmaps)
        level.lightmaps.append(light_page(record.colours))

    # Heights grow along +Z, and a negative scale or `Inverted` turns the surface to face the other way.
    normals = normalised(np.cross(np.gradient(grid, axis=1), np.gradient(grid, axis=0)), (0, 0, 1))
    is_flipped = bool(normals[..., 2].mean() < 0) != item.settings.flag("inverted")
    uvs = (np.mgrid[:height, :width][::-1].transpose(1, 2, 0) + 0.5) / (width, height)
    points = level.space.points(grid).astype(np.float32)
    arrays = (
        points,
        level.space.directions(-normals if is_flipped else normals).astype(np.float32),
        uvs.astype(np.float32),
    )
    material = building.materials.add(_material(building, item, grid))
    placing, visible_now = (
        undoing(item.entity),
        not item.settings.stores("bhidden") or not item.settings.flag("bhidden"),
    )
    for top in range(0, height - 1, _CHUNK_QUADS):
        for left in range(0, width - 1, _CHUNK_QUADS):
            quads = np.s_[top : top + _CHUNK_QUADS, left : left + _CHUNK_QUADS]
            triangles = _triangles(visible[quads], turned[quads], is_flipped)
            if len(triangles):
                part = np.s_[top : top + _CHUNK_QUADS + 1, left : left + _CHUNK_QUADS + 1]
                positions, own_normals, own_uvs = (array[part].reshape(-1, array.shape[2]) for array in arrays)
                surface = Surface(material, page, 0, len(positions), 0, len(triangles))
                name = f"{item.entity.id}_{left}_{top}"
                mesh = Mesh(
                    name, positions, own_normals, own_uvs, triangles, (surface,), None if page is None else own_uvs
                )
                solid = building.add_colliders(
                    [] if in_sky else [Collider(ColliderKind.SOLID, triangles=positions[triangles])]
                )
                number = building.add_mesh(mesh)
                level.instances.append(
                    Instance(name, number, solid, item.entity.id, placing, visible_now, in_sky=in_sky)
                )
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


def _triangles(visible: Flags, turned: Flags, is_flipped: bool) -> Ints:
    y, x = np.nonzero(visible)
    here = y * (visible.shape[1] + 1) + x
    right, below = here + 1, here + visible.shape[1] + 1
    plain = np.stack([here, below, below + 1, here, below + 1, right], axis=1)
    other = np.stack([here, below, right, right, below, below + 1], axis=1)
    triangles = np.where(turned[y, x, None], other, plain).reshape(-1, 3).astype(np.int32)
    return triangles[:, ::-1] if is_flipped else triangles


def _material(building: Building, item: Placed, grid: Floats) -> Material:
    materials, package, found = building.materials, building.package, True
    layers: list[Layer] = []
    for _, stored in sorted(item.settings.elements("layers").items()):
        if not isinstance(stored, StructValue) or not (texture := stored.reference("Texture")):
            continue
        name, look = materials.look(package, texture)
        alpha_map = stored.reference("AlphaMap")
        bitmap = materials.graph.look(package, alpha_map).bitmap if alpha_map else None
        coverage = materials.textures.index(bitmap, as_coverage=True)
        if layers and coverage is None:
            continue  # nothing says where it shows
        own = materials.material(name, look.moved(_layer_uvs(stored, grid)))
        # The first layer lies over black in the game, where mappers keep it whole.
        layers.append(Layer(name, own.colour, own.texture, own.uv_transform, coverage if layers else None))
        found = found and own.found
    plain = Material(layers[0].name if layers else NO_MATERIAL, stand_in_colour(NO_MATERIAL), found=found)
    return structs.replace(plain, layers=tuple(layers))


def _layer_uvs(layer: StructValue, grid: Floats) -> UvTransform:
    """From the mesh's coordinates, which span the terrain. A texture repeats every `UScale` quads of the world's grid.

    A layer that is projected from the side is projected from above here, at the same scale.
    """
    height, width = grid.shape[:2]
    steps = np.array([grid[0, 1, 0] - grid[0, 0, 0], grid[1, 0, 1] - grid[0, 0, 1]])
    first_quad = np.where(steps != 0, grid[0, 0, :2] / steps, 0) - 0.5
    to_quads = np.array([[width, 0, first_quad[0]], [0, height, first_quad[1]], [0, 0, 1]])
    u_scale, v_scale, u_pan, v_pan, turn = (
        value if abs(value := layer.number(name)) < FARTHEST else 0.0
        for name in ("UScale", "VScale", "UPan", "VPan", "TextureRotation")
    )
    sine, cosine = math.sin(turn * math.pi / 2 / QUARTER_TURN), math.cos(turn * math.pi / 2 / QUARTER_TURN)
    scales = np.array([[scale if abs(scale) > 1e-4 else 1] for scale in (u_scale, v_scale)])
    rows = np.array([[cosine, sine, 0], [-sine, cosine, 0]]) / scales @ to_quads
    rows[:, 2] = (rows[:, 2] - (u_pan, v_pan)) % 1
    first, second = map(tuple, rows.tolist())
    return first, second
