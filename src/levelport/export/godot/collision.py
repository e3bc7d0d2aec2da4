"""Colliders as small binary scenes of bodies and areas."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from levelport.core.arrays import Floats, starts_of
from levelport.core.chunks import neighbourhoods
from levelport.core.hulls import bounds
from levelport.export.godot import binary
from levelport.export.godot.options import BLOCKING, GodotOptions
from levelport.level import Collider, Hulls

_SHAPES_PER_BODY = 64  # freeing a body takes time by the square of its shapes: 9 s for 20,000
_TRIANGLES_PER_SHAPE = 4096
_BOX_TOLERANCE = 1e-6  # of the box's size


class _Shape(NamedTuple):
    kind: str
    property: str
    value: bytes
    centre: bytes
    """Shapes are centred on their nodes: far from its own origin, Jolt rejects a hull."""


class _Body(NamedTuple):
    kind: str
    blocks: bool
    shapes: tuple[_Shape, ...]


class CollisionScenes:
    """Shapes all colliders of a level at once, and then encodes any choice of them."""

    def __init__(self, colliders: Sequence[Collider], options: GodotOptions) -> None:
        self._colliders = colliders
        self._options = options
        self._encoded: dict[tuple[_Body, ...], bytes] = {}
        hulls = [collider.hulls for collider in colliders if collider.hulls]
        self._hull_starts = starts_of(np.array([len(collider.hulls or ()) for collider in colliders], np.int64))
        self._centres, self._hull_shapes = _hull_shapes(hulls)

    def encode(self, numbers: Sequence[int]) -> bytes:
        bodies = tuple(
            _Body(self._colliders[number].kind.value, self._colliders[number].blocks, tuple(shapes))
            for number in numbers
            for shapes in self._shapes_by_body(number)
        )
        if bodies not in self._encoded:  # a floor of tiles is hundreds of entities with one shape
            self._encoded[bodies] = _encode(bodies, self._options)
        return self._encoded[bodies]

    def _shapes_by_body(self, number: int) -> Iterator[list[_Shape]]:
        first, end = self._hull_starts[number : number + 2].tolist()
        if end - first > _SHAPES_PER_BODY:
            for group in neighbourhoods(self._centres[first:end], _SHAPES_PER_BODY):
                yield [self._hull_shapes[first + hull] for hull in group.tolist()]
        elif end > first:
            yield self._hull_shapes[first:end]
        triangles = self._colliders[number].triangles
        if triangles is not None:
            for group in neighbourhoods(triangles[:, 0], _TRIANGLES_PER_SHAPE):
                yield [_triangle_shape(triangles[group])]


def _encode(bodies: Sequence[_Body], options: GodotOptions) -> bytes:
    scene = binary.BinaryScene()
    root = scene.node("Node3D", "Collision", -1, {})
    for number, (kind, blocks, shapes) in enumerate(bodies):
        layers = options.mask(kind, BLOCKING) if blocks else options.mask(kind)
        properties = {"collision_layer": binary.integer(layers), "metadata/levelport_kind": binary.string(kind)}
        body = scene.node("StaticBody3D" if blocks else "Area3D", f"{kind.title()}{number}", root, properties)
        for count, shape in enumerate(shapes):
            placed = {"position": shape.centre, "shape": scene.internal(shape.kind, {shape.property: shape.value})}
            scene.node("CollisionShape3D", f"Shape{count}", body, placed)
    return scene.encode_scene()


def _hull_shapes(parts: list[Hulls]) -> tuple[Floats, list[_Shape]]:
    if not parts:
        return np.zeros((0, 3)), []
    points = np.concatenate([hulls.points for hulls in parts])
    counts = np.concatenate([np.diff(hulls.starts) for hulls in parts])
    starts = starts_of(counts)
    low, high = bounds(points, starts)
    centres, sizes = (low + high) / 2, high - low
    points = points - centres.repeat(counts, axis=0)
    halves = (sizes / 2).repeat(counts, axis=0)
    at_corner = (np.abs(np.abs(points) - halves) <= halves * _BOX_TOLERANCE).all(axis=1)
    is_box = ((counts == 8) & np.logical_and.reduceat(at_corner, starts[:-1])).tolist()

    point_bytes, centre_bytes, size_bytes = (values.astype("<f4").tobytes() for values in (points, centres, sizes))
    shapes = []
    for hull, (first, end) in enumerate(pairwise((starts * 12).tolist())):
        own = slice(hull * 12, hull * 12 + 12)
        if is_box[hull]:
            shape = "BoxShape3D", "size", binary.vector3(size_bytes[own])
        else:
            shape = "ConvexPolygonShape3D", "points", binary.vector3_array(point_bytes[first:end])
        shapes.append(_Shape(*shape, binary.vector3(centre_bytes[own])))
    return centres, shapes


def _triangle_shape(triangles: Floats) -> _Shape:
    """Not moved to its middle: that would round the vertices that it shares with its neighbours differently."""
    clockwise = triangles[:, ::-1].astype("<f4").tobytes()
    return _Shape("ConcavePolygonShape3D", "data", binary.vector3_array(clockwise), binary.vector3(bytes(12)))
