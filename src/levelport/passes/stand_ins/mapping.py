"""How the meshes lay each material on: the metres in a repeat, and which way is down on walls.

The missing texture's size and orientation are unknown, so they are measured from a sample of its triangles.
"""

import math
from collections.abc import Collection

import numpy as np
from msgspec import Struct

from levelport.core.arrays import Floats, Ints, spread, starts_of
from levelport.level import Level, Mesh, Transform
from levelport.level.materials import SAME_UVS, UvTransform
from levelport.level.space import UNIT_BASIS

_SAMPLES = 12  # triangles of each surface
_STEEP = 0.5  # the square of the sine of the slope from which a face is a wall
_SNAP = math.radians(4)
_FIT = 1.2  # how much a texture may be stretched so that it repeats where the map's own did
_FITTED_RANGE = 4  # a door that is this many times too large is no door, and is tiled


class Mapping(Struct, frozen=True):
    along_u: float = 2.4384
    """Metres in one repeat of the mesh's coordinates. The default is the commonest: 128 units."""
    along_v: float = 2.4384
    turn: float = 0.0
    """Radians from +v towards +u, to where down is on most walls."""

    def tiled(self, metres: float) -> UvTransform:
        """For a square texture of this side, upright on walls."""
        u, v = _fitting(self.along_u / metres), _fitting(self.along_v / metres)
        if not self.turn:
            return (u, 0.0, 0.0), (0.0, v, 0.0)
        sine, cosine = round(math.sin(self.turn), 9), round(math.cos(self.turn), 9)
        return (u * cosine + 0.0, 0.0 - v * sine, 0.0), (u * sine + 0.0, v * cosine + 0.0, 0.0)

    def fitted(self, metres: float) -> UvTransform:
        """For a texture that the mapper has fitted to its face, if it is of about this size."""
        ratio = math.sqrt(self.along_u * self.along_v) / metres
        return SAME_UVS if ratio < _FITTED_RANGE else self.tiled(metres)


def _fitting(repeats: float) -> float:
    whole = round(repeats) if repeats >= 1 else 1 / round(1 / repeats)
    return whole if 1 / _FIT < whole / repeats < _FIT else round(repeats, 6)


def measure_mappings(level: Level, wanted: Collection[int]) -> dict[int, Mapping]:
    """For each of the materials that is on some mesh, what most of its area has."""
    sample = _sample(level, wanted)
    if sample is None:
        return {}
    materials, weights, edges, uv_edges = sample
    with np.errstate(all="ignore"):
        (du1, dv1), (du2, dv2) = uv_edges
        determinant = du1 * dv2 - du2 * dv1
        along_u = (edges[0] * dv2 - edges[1] * dv1) / determinant
        along_v = (edges[1] * du1 - edges[0] * du2) / determinant
        u, v = np.sqrt((along_u * along_u).sum(axis=0)), np.sqrt((along_v * along_v).sum(axis=0))
        parallel = (along_u * along_v).sum(axis=0)
        area = weights * np.abs(determinant) * np.sqrt(np.maximum((u * v) ** 2 - parallel**2, 0))
        usable = np.flatnonzero((area > 0) & (np.minimum(u, v) > 1e-4) & (np.maximum(u, v) < 1e5))
        down_u, down_v = (-along_u[1] / u)[usable], (-along_v[1] / v)[usable]
    materials, area, u, v = materials[usable], area[usable], u[usable], v[usable]
    sizes = _commonest(materials, np.rint(np.log2(u) * 2 + 32) * 128 + np.rint(np.log2(v) * 2 + 32), area)

    walls = np.flatnonzero(down_u * down_u + down_v * down_v > _STEEP)
    angles = np.arctan2(down_u[walls], down_v[walls])
    square = np.rint(angles / (np.pi / 2)) * (np.pi / 2)
    angles = np.where(np.abs(angles - square) < _SNAP, square, angles)
    rows = _commonest(materials[walls], np.rint(angles / _SNAP) % round(2 * np.pi / _SNAP), area[walls])
    turns = dict(zip(materials[walls[rows]].tolist(), angles[rows].tolist(), strict=True))
    measured = zip(materials[sizes].tolist(), u[sizes].tolist(), v[sizes].tolist(), strict=True)
    return {number: Mapping(own_u, own_v, turns.get(number, 0.0)) for number, own_u, own_v in measured}


def _commonest(materials: Ints, kinds: Floats, area: Floats) -> Ints:
    """For each material, the largest triangle of the kind that has the most area. Kinds are below 2 ** 16."""
    if not len(materials):
        return np.zeros(0, np.int64)
    keys = materials << 16 | kinds.astype(np.int64)
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    totals = np.repeat(np.add.reduceat(area[order], firsts), np.diff(firsts, append=len(order)))
    owners, scores = materials[order], totals + area[order] * 1e-3
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    best = np.flatnonzero(scores == np.repeat(np.maximum.reduceat(scores, firsts), np.diff(firsts, append=len(order))))
    return order[best[np.diff(owners[best], prepend=-1) > 0]]


def _sample(level: Level, wanted: Collection[int]) -> tuple[Ints, Floats, Floats, Floats] | None:
    """Triangles: their materials, how many each stands for, and two edges in space (2, 3, n) and on the texture."""
    meshes: list[Mesh] = []
    bases, seen = [], set()
    surfaces: list[int] = []
    # A sky's scenery is built small, and its textures must suit the size at which it is seen.
    enlarged = Transform.of(np.eye(3) / ((level.sky and level.sky.parallax) or 1.0), np.zeros(3))
    for instance in level.instances:
        if instance.mesh is None or (instance.mesh, instance.materials) in seen:
            continue
        seen.add((instance.mesh, instance.materials))
        mesh, before = level.meshes[instance.mesh], len(surfaces)
        for number, surface in enumerate(mesh.surfaces):
            material = instance.materials[number] if instance.materials else surface.material
            if material in wanted:
                surfaces += material, len(meshes), surface.first_triangle, surface.triangle_count
        if len(surfaces) > before:
            meshes.append(mesh)
            bases.append((enlarged @ instance.transform if instance.in_sky else instance.transform).basis)
    if not meshes:
        return None
    materials, owners, firsts, counts = np.array(surfaces).reshape(-1, 4).T
    taken = np.minimum(counts, _SAMPLES)
    surface_of, step = spread(taken)
    weights, owners = (counts / np.maximum(taken, 1))[surface_of], owners[surface_of]
    rows = starts_of(np.array([len(mesh.triangles) for mesh in meshes]))[owners] + firsts[surface_of]
    corners = np.concatenate([mesh.triangles for mesh in meshes]).take(rows + (step * weights).astype(np.int64), axis=0)
    corners = corners.T + starts_of(np.array([len(mesh.positions) for mesh in meshes]))[owners]
    points = np.concatenate([mesh.positions for mesh in meshes]).take(corners, axis=0)
    uvs = np.concatenate([mesh.uvs for mesh in meshes]).take(corners, axis=0).astype(np.float64)
    with np.errstate(all="ignore"):
        edges = (points[1:] - points[0]).transpose(0, 2, 1).astype(np.float64, order="C")
        if bases.count(UNIT_BASIS) < len(bases):
            edges = np.einsum("nij,ejn->ein", np.array(bases)[owners], edges)
        return materials[surface_of], weights, edges, (uvs[1:] - uvs[0]).transpose(0, 2, 1)
