"""Meshes and colliders for shapes, all built at once."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct

from levelport.core.arrays import normalised, ranges, starts_of
from levelport.level import Collider, ColliderKind, Hulls, Mesh, Vector3
from levelport.level.patches import Patches, build_meshes, plain_colours
from levelport.passes.stand_ins.shapes import SHAPES, Parts
from levelport.passes.stand_ins.solids import solid
from levelport.rules.models import Category
from levelport.rules.textures import TextureRule, generics

FRONTS = {0: (1, 0), 90: (0, -1), 180: (-1, 0), 270: (0, 1)}
"""For each turn, x and z of the direction that the front faces."""

_BOX_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (0, 1) for z in (-0.5, 0.5)], np.float32)
_MOST_HULLS = 12  # a shape of more parts is slats or rungs, and collides as its box


class Design(Struct, frozen=True):
    """What models that share a mesh have in common."""

    category: Category
    size: Vector3
    """Width, height and depth."""
    foot: Vector3
    """The middle of its underside, in the model's space."""
    turn: int = 0
    """As `Category.turn`."""

    def parts(self) -> Parts:
        return SHAPES[self.category.shape](*self.size)

    def look(self, material: str) -> TextureRule:
        return TextureRule(generics()[material]) if material else self.category.look


def build(designs: Sequence[Design], material_of: Callable[[TextureRule], int], scale: float) -> list[Mesh]:
    """Textures lie at their size in the world, times `scale`. A fitted one covers each side once."""
    rows: list[float] = []
    for number, design in enumerate(designs):
        known: dict[str, tuple[int, float]] = {}
        for kind, name, *box in design.parts():
            if name not in known:
                look = design.look(name)
                known[name] = material_of(look), 0 if look.material.use == "fitted" else look.material.metres * scale
            rows += number, kind, *known[name], *box
    table = np.array(rows, np.float32).reshape(-1, 10)
    owners, kinds, materials = table[:, :3].T.astype(np.int64)
    repeat, feet, sizes = table[:, 3:4], table[:, 4:7], table[:, 7:]

    used = sorted(set(kinds.tolist()))
    solids, which = [solid(kind) for kind in used], np.searchsorted(used, kinds)
    vertex_counts, triangle_counts = np.array([(len(one.vertices), len(one.triangles)) for one in solids]).T
    vertices = np.concatenate([one.vertices for one in solids])
    vertices = vertices.take(ranges(starts_of(vertex_counts)[which], vertex_counts[which]), axis=0)
    triangles = np.concatenate([one.triangles for one in solids])
    triangles = triangles.take(ranges(starts_of(triangle_counts)[which], triangle_counts[which]), axis=0)
    vertex_counts, triangle_counts = vertex_counts[which], triangle_counts[which]

    places = np.array([(*design.foot, *FRONTS[design.turn]) for design in designs], np.float32)[owners]
    repeats = np.where(repeat > 0, sizes / np.maximum(repeat, 1e-9), 1)
    own = np.repeat(np.hstack([sizes, feet, repeats, places]), vertex_counts, axis=0)
    positions = vertices[:, :3] * own[:, :3] + own[:, 3:6]
    normals = normalised(vertices[:, 3:6] / own[:, :3])
    uvs = np.einsum("vai,vi->va", vertices[:, 6:].reshape(-1, 2, 3), own[:, 6:9])
    front_x, front_z = own[:, 12:].T
    for x, _, z in (positions.T, normals.T):
        x[:], z[:] = x * front_z + z * front_x, z * front_z - x * front_x
    positions += own[:, 9:12]

    unlit = np.full(len(owners), -1)
    arrays = positions, normals, uvs, uvs, plain_colours(len(uvs))
    patches = Patches(vertex_counts, triangle_counts, materials, unlit, triangles, *arrays)
    return list(build_meshes(patches, owners, [f"stand-in/{design.category.id}" for design in designs]).values())


def collider_of(design: Design) -> Collider | None:
    """A box for each part, so that there is room under a table. Leaves stop nobody."""
    boxes = [box for _, name, *box in design.parts() if design.look(name).material.id != "foliage"]
    if not boxes:
        return None
    table = np.array(boxes if len(boxes) <= _MOST_HULLS else [(0, 0, 0, *design.size)], np.float32)
    points = (_BOX_CORNERS * table[:, None, 3:] + table[:, None, :3]).reshape(-1, 3)
    front_x, front_z = FRONTS[design.turn]
    points = points @ np.array([[front_z, 0, -front_x], [0, 1, 0], [front_x, 0, front_z]], np.float32)
    hulls = Hulls(points + np.array(design.foot, np.float32), np.arange(len(table) + 1) * len(_BOX_CORNERS))
    return Collider(ColliderKind.SOLID, hulls=hulls)
