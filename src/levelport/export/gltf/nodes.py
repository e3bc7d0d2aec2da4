"""The tree of nodes, and transforms in the only form that glTF allows: scale, then rotation, then translation."""

import math
from functools import lru_cache

import numpy as np

from levelport.export.gltf.container import Container, Json, bounded
from levelport.level import IDENTITY, Transform
from levelport.level.space import UNIT_BASIS, Matrix3

_SMALLEST_SCALE = 1e-4  # importers invert transforms, which a scale of 0 does not allow
_LARGEST_SCALE = 1e9
_RIGHT_ANGLE = 1e-5  # the largest cosine that is taken for float32 rounding rather than shear


def add_node(file: Container, parent: Json, name: str, node: Json, transform: Transform = IDENTITY) -> int:
    """Put `node` under `parent`. Shear is more than one node can hold, so it brings a second between the two."""
    *outer, inner = _steps(transform)
    for step in outer:
        _attach(file, parent, name, step)
        parent = step
    node.update(inner)
    return _attach(file, parent, name, node)


def hide(file: Container, node: Json) -> None:
    file.extend(node, "KHR_node_visibility", {"visible": False})


def _attach(file: Container, parent: Json, name: str, node: Json) -> int:
    index = file.add_named("nodes", name, node)
    parent.setdefault("children", []).append(index)
    return index


def _steps(transform: Transform) -> list[Json]:
    """The transform fields of one node or two, the outer first."""
    steps = [dict(step) for step in _basis_steps(transform.basis)]
    if any(transform.origin):
        steps[0]["translation"] = [bounded(value) for value in transform.origin]
    return steps


@lru_cache(maxsize=1024)
def _basis_steps(basis: Matrix3) -> tuple[Json, ...]:
    if not all(abs(value) < _LARGEST_SCALE for row in basis for value in row):  # NaN fails too
        basis = UNIT_BASIS
    matrix = np.array(basis, np.float64) + 0.0  # the cache takes -0 for 0, so the result must too
    axes = matrix.T.copy()
    lengths = np.sqrt((axes * axes).sum(axis=1))
    if lengths.min() >= _SMALLEST_SCALE:
        axes /= lengths[:, None]
        if np.abs(axes @ axes.T - np.eye(3)).max() < _RIGHT_ANGLE:
            return (_fields(axes.T.tolist(), lengths.tolist()),)
    outer, stretch, inner = np.linalg.svd(matrix)
    return _fields(outer.tolist(), np.maximum(stretch, _SMALLEST_SCALE).tolist()), _fields(inner.tolist(), [1.0] * 3)


def _fields(rows: list[list[float]], scale: list[float]) -> Json:
    """From an orthonormal matrix, which may mirror, and the scale that comes before it."""
    (a, b, c), (d, e, f), (g, h, i) = rows
    if a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0:
        flipped = min(range(3), key=lambda axis: rows[axis][axis])  # leaves the smallest rotation
        scale[flipped] *= -1
        for row in rows:
            row[flipped] *= -1
    fields: Json = {}
    if (rotation := _tidy(_quaternion(rows))) != [0, 0, 0, 1]:
        fields["rotation"] = rotation
    if any(abs(value - 1) > 1e-6 for value in scale):
        fields["scale"] = _tidy(scale)
    return fields


def _quaternion(rows: list[list[float]]) -> list[float]:
    """(x, y, z, w). Each candidate is the answer times one of its own parts; the largest part is the most exact."""
    (a, b, c), (d, e, f), (g, h, i) = rows
    candidates = (
        (1 + a - e - i, b + d, c + g, h - f),
        (b + d, 1 - a + e - i, f + h, c - g),
        (c + g, f + h, 1 - a - e + i, d - b),
        (h - f, c - g, d - b, 1 + a + e + i),
    )
    best = candidates[max(range(4), key=lambda part: candidates[part][part])]
    length = math.hypot(*best)
    return [value / length for value in best]


def _tidy(values: list[float]) -> list[float]:
    """Without the digits that differ between machines, and without -0."""
    return [round(value, 9) + 0.0 for value in values]
