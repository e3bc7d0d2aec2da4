"""The baked light in the air, as a binary resource with a tree for finding the points near a place."""

import numpy as np

from levelport.core.arrays import Floats, Ints
from levelport.export.godot import binary
from levelport.export.godot.library import RUNTIME, Library
from levelport.export.godot.tree import ROOT, Tree
from levelport.level import AmbientField

_POINTS_PER_LEAF = 8  # as in ambient_field.gd
_BITS = 10  # for each axis of the curve that orders the points
_FARTHEST = 1e6  # metres


def add_ambient_light(tree: Tree, field: AmbientField, library: Library) -> None:
    x, y, z = np.abs(field.positions.T) < _FARTHEST
    kept = np.flatnonzero(x & y & z)
    if not len(kept):
        return
    order = kept[_along_z_curve(field.positions[kept])]
    positions, cubes = field.positions[order].astype("<f4"), field.cubes.take(order, axis=0).astype("<f4", copy=False)
    if not np.isfinite(cubes).all():
        cubes = np.nan_to_num(cubes, posinf=0, neginf=0)
    resource = binary.BinaryResource()
    arrays = {
        "script": resource.external("Script", f"{RUNTIME}/ambient_field.gd"),
        "positions": binary.vector3_array(positions.tobytes()),
        "cubes": binary.vector3_array(cubes.tobytes()),
        "lows": binary.vector3_array(_corners(positions, np.minimum).tobytes()),
        "highs": binary.vector3_array(_corners(positions, np.maximum).tobytes()),
    }
    path = library.add("lightmaps", "air", ".res", resource.encode("Resource", arrays))
    properties = {"script": tree.script("ambient_light"), "field": tree.resource.external("Resource", path)}
    tree.add(ROOT, "AmbientLight", 'type="Node3D"', properties)


def _along_z_curve(points: Floats) -> Ints:
    """An order in which points that follow each other are mostly near each other."""
    axes = np.ascontiguousarray(points.T)
    axes = axes - axes.min(axis=1, keepdims=True)
    cells = (axes * (((1 << _BITS) - 1) / max(float(axes.max()), 1e-6))).astype(np.intp)
    spaced = ((np.arange(1 << _BITS)[:, None] >> np.arange(_BITS) & 1) << 3 * np.arange(_BITS)).sum(axis=1)
    x, y, z = spaced[cells]
    # With its index in it every key is unique, so the quickest sort gives the same order on every machine.
    order: Ints = np.sort((x | y << 1 | z << 2) << 32 | np.arange(len(points))) & 0xFFFF_FFFF
    return order


def _corners(points: Floats, extreme: np.ufunc) -> Floats:
    """One corner of each box of a complete binary tree, from index 1. A leaf without points lies far away."""
    filled = extreme.reduceat(points, np.arange(0, len(points), _POINTS_PER_LEAF))
    leaves = 1 << (len(filled) - 1).bit_length()
    corners = np.full((2 * leaves, 3), _FARTHEST**2, "<f4")
    while leaves:
        corners[leaves : leaves + len(filled)] = filled
        filled, leaves = extreme.reduceat(filled, np.arange(0, len(filled), 2)), leaves // 2
    return corners
