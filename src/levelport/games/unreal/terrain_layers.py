"""The material of a terrain: its layers, and where their textures lie."""

import math

import numpy as np

from levelport.core.arrays import Floats
from levelport.formats.unreal import StructValue
from levelport.games.unreal.building import Building
from levelport.games.unreal.entities import Placed
from levelport.games.unreal.materials import NO_MATERIAL, stand_in_colour
from levelport.games.unreal.space import FARTHEST, QUARTER_TURN
from levelport.level import Layer, Material
from levelport.level.materials import UvTransform

_MOST_LAYERS = 32  # the length of the engine's array


def layered_material(building: Building, item: Placed, grid: Floats) -> Material:
    """`grid` has the world positions, indexed `[y, x]`."""
    materials, package, found = building.materials, building.package, True
    layers: list[Layer] = []
    for _, stored in sorted(item.settings.elements("layers").items())[:_MOST_LAYERS]:
        if not isinstance(stored, StructValue) or not (texture := stored.reference("Texture")):
            continue
        name, look = materials.look(package, texture)
        # The first layer lies over black in the game, where mappers keep it whole.
        alpha_map = stored.reference("AlphaMap") if layers else None
        bitmap = materials.graph.look(package, alpha_map).bitmap if alpha_map else None
        coverage = materials.textures.index(bitmap, as_coverage=True)
        if layers and coverage is None:
            continue  # nothing says where it shows
        rows, per_unit = _layer_uvs(stored, grid)
        own = materials.material(name, look.moved(rows))
        along_u, along_v = (
            np.array(look.uv_transform)[:, :2] @ per_unit / building.level.space.metres_per_unit
        ).tolist()
        layers.append(Layer(name, own.colour, own.texture, own.uv_transform, coverage, (along_u, along_v)))
        found = found and own.found
    name = layers[0].name if layers else NO_MATERIAL
    return Material(name, stand_in_colour(NO_MATERIAL), found=found, layers=tuple(layers))


def _layer_uvs(layer: StructValue, grid: Floats) -> tuple[UvTransform, Floats]:
    """From the mesh's coordinates, which span the terrain and have each vertex in the middle of a texel.

    With it, the repeats for each unit of height.
    """
    height, width = grid.shape[:2]
    steps = np.array([grid[0, 1, 0] - grid[0, 0, 0], grid[1, 0, 1] - grid[0, 0, 1]])
    steps[np.abs(steps) < 1e-3] = 1
    left, top = grid[0, 0, :2] - steps / 2
    to_world = np.array([[width * steps[0], 0, left], [0, height * steps[1], top], [0, 0, 1]])
    stored = _stored_projection(layer)
    projection, per_height = stored or (_projection(layer, steps), np.zeros(2))
    rows = projection @ to_world
    rows[:, 2] %= 1
    first, second = map(tuple, rows.tolist())
    return (first, second), per_height


def _stored_projection(layer: StructValue) -> tuple[Floats, Floats] | None:
    """(2, 3): from the world's (x, y, 1) to the texture, and the part of z, as the editor worked them out."""
    matrix = layer.struct("TerrainMatrix")
    x, y, z, offset = np.array([matrix.vector(f"{axis}Plane")[:2] for axis in "XYZW"])
    rows = np.stack([x, y, offset], axis=1)
    is_usable = (np.abs([*rows.T, z]) < FARTHEST).all() and np.cross(*np.stack([x, y, z], axis=1)).any()
    return (rows, z) if is_usable else None


def _projection(layer: StructValue, steps: Floats) -> Floats:
    """The same from the layer's settings, always from above. A texture repeats every `UScale` quads."""
    u_scale, v_scale, u_pan, v_pan, turn = (
        value if abs(value := layer.number(name)) < FARTHEST else 0.0
        for name in ("UScale", "VScale", "UPan", "VPan", "TextureRotation")
    )
    sine, cosine = math.sin(turn * math.pi / 2 / QUARTER_TURN), math.cos(turn * math.pi / 2 / QUARTER_TURN)
    scales = np.array([[scale if abs(scale) > 1e-4 else 1] for scale in (u_scale, v_scale)])
    return np.column_stack([np.array([[cosine, sine], [-sine, cosine]]) / scales / steps, (-u_pan, -v_pan)])
