"""Colliders as OMI_physics_body nodes over OMI_physics_shape shapes.

A shape's mesh belongs to no node, so nothing draws it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from levelport.core.arrays import Floats, Ints, spread
from levelport.export.gltf.container import Container, Json, as_float32
from levelport.export.gltf.hulls import find_boxes, triangulate
from levelport.export.gltf.nodes import add_node
from levelport.level import IDENTITY, Collider, Hulls, Transform

_BODY, _SHAPE = "OMI_physics_body", "OMI_physics_shape"
_DECIMALS = 5  # of a metre; beyond them, float32 corners hold only rounding


class _Shape(NamedTuple):
    type: str
    number: int
    transform: Transform = IDENTITY


class Bodies:
    """Writes each collider's shapes once, however many instances use them."""

    def __init__(self, file: Container, colliders: list[Collider]) -> None:
        self._file = file
        self._colliders = colliders
        self._shapes: dict[int, list[_Shape]] = {}
        self._boxes: dict[tuple[float, ...], int] = {}

    def add(self, parent: Json, index: int, *, collides: bool) -> None:
        """Put a body under `parent`. glTF cannot switch one off, so one that is off names its shapes in `extras`."""
        collider = self._colliders[index]
        if index not in self._shapes:
            self._shapes[index] = list(self._write_shapes(collider))
        if not self._shapes[index]:
            return
        body: Json = {"extras": {"kind": collider.kind, "blocks": collider.blocks, "collides": collides}}
        add_node(self._file, parent, collider.kind, body)
        for shape in self._shapes[index]:
            node: Json = {}
            if collides:
                self._file.extend(node, _BODY, {"collider" if collider.blocks else "trigger": {"shape": shape.number}})
            else:
                node["extras"] = {"shape": shape.number}
            add_node(self._file, body, shape.type, node, shape.transform)
        if collides:
            role = {"motion": {"type": "static"}} if collider.blocks else {"trigger": {"nodes": body["children"]}}
            self._file.extend(body, _BODY, role)

    def _write_shapes(self, collider: Collider) -> Iterator[_Shape]:
        if collider.hulls is not None:
            hulls = _usable(collider.hulls)
            boxes = find_boxes(hulls)
            yield from self._write_boxes(hulls.select(np.flatnonzero(boxes)))
            yield from self._write_hulls(hulls.select(np.flatnonzero(~boxes)))
        if collider.triangles is not None:
            corners = as_float32(collider.triangles)
            corners = corners[np.isfinite(corners).all(axis=(1, 2))]
            if len(corners):
                yield self._write_mesh("trimesh", corners.reshape(-1, 3))

    def _write_boxes(self, boxes: Hulls) -> Iterator[_Shape]:
        corners = boxes.points.reshape(-1, 8, 3).astype(np.float64)
        low, high = corners.min(axis=1), corners.max(axis=1)
        sizes, centres = np.round([high - low, (low + high) / 2], _DECIMALS).tolist()
        for size, centre in zip(map(tuple, sizes), centres, strict=True):
            if size not in self._boxes:
                self._boxes[size] = self._file.add("shapes", {"type": "box", "box": {"size": size}}, _SHAPE)
            yield _Shape("box", self._boxes[size], Transform(origin=tuple(centre)))

    def _write_hulls(self, hulls: Hulls) -> Iterator[_Shape]:
        if len(hulls):
            triangles, starts = triangulate(hulls)
            for hull in np.flatnonzero(np.diff(starts)).tolist():
                yield self._write_mesh("convex", hulls.corners(hull), triangles[starts[hull] : starts[hull + 1]])

    def _write_mesh(self, shape: str, points: Floats, triangles: Ints | None = None) -> _Shape:
        primitive: Json = {"attributes": {"POSITION": self._file.add_positions(points)}}
        if triangles is not None:
            primitive["indices"] = self._file.add_indices(triangles, len(points))
        mesh = self._file.add_named("meshes", shape, {"primitives": [primitive]})
        return _Shape(shape, self._file.add("shapes", {"type": shape, shape: {"mesh": mesh}}, _SHAPE))


def _usable(hulls: Hulls) -> Hulls:
    """The hulls that have three corners or more, all of them finite."""
    hulls = Hulls(as_float32(hulls.points), hulls.starts)
    counts = np.diff(hulls.starts)
    usable = counts >= 3
    usable[spread(counts)[0][~np.isfinite(hulls.points).all(axis=1)]] = False
    return hulls.select(np.flatnonzero(usable))
