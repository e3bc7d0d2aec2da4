"""A BSP tree whose leaves are each wholly inside or outside every brush.

Faces belong to leaves and not to nodes, as the faces of detail brushes do.
"""

from dataclasses import dataclass, replace

import numpy as np

from levelport.formats.source.lumps import LEAF_BY_LUMP_VERSION, NODE, Contents
from support.vbsp.polygons import EPSILON, clipped, on_plane
from support.vbsp.tables import Table

_CANDIDATES = 48
_MARGIN = 8
_IN_AREA_1 = 1


@dataclass
class Item:
    """What is left of a brush or a face on its way down the tree."""

    index: int
    sides: dict
    """Polygons by the index of their plane. A face has one, under None."""
    contents: int = 0
    planes: frozenset = frozenset()
    """Those of a brush's planes that no node above has used."""

    def __post_init__(self):
        self.points = np.concatenate(list(self.sides.values()))


class Tree:
    def __init__(self, planes, lump_version):
        self.planes = planes
        self.nodes = Table(NODE)
        self.leaves = Table(LEAF_BY_LUMP_VERSION[lump_version])
        self.leaves.add(contents=Contents.SOLID, cluster=-1, water=-1)  # leaf 0 is never used
        self.leaf_faces = []
        self.leaf_brushes = []

    def add_model(self, brushes, faces, mins, maxs):
        """Returns the head node. Even a model without brushes has one."""
        box = np.array([mins - _MARGIN, maxs + _MARGIN])
        plane = self._best_plane(brushes) if brushes else self.planes.index(np.eye(3)[0], box[0, 0])
        return self._node(plane, brushes, faces, box)

    def _child(self, brushes, faces, box):
        if any(brush.planes for brush in brushes):
            return self._node(self._best_plane(brushes), brushes, faces, box)
        contents = int(np.bitwise_or.reduce([0] + [brush.contents for brush in brushes]))
        solid = contents & Contents.SOLID
        faces = [] if solid else faces
        leaf = self.leaves.add(
            contents=contents, cluster=-1 if solid else 0, area_and_flags=0 if solid else _IN_AREA_1, water=-1,
            first_face=len(self.leaf_faces), face_count=len(faces),
            first_brush=len(self.leaf_brushes), brush_count=len(brushes), **_bounds(box),
        )  # fmt: skip
        self.leaf_faces += [face.index for face in faces]
        self.leaf_brushes += [brush.index for brush in brushes]
        return -1 - leaf

    def _node(self, plane, brushes, faces, box):
        node = self.nodes.add(plane=plane, **_bounds(box))
        self.nodes.rows[node]["children"] = [
            self._child(self._behind(bound, brushes), self._behind(bound, faces), self._box_behind(bound, box))
            for bound in (plane ^ 1, plane)
        ]
        return node

    def _behind(self, plane, items):
        normal, distance = self.planes.rows[plane]
        kept = []
        for item in items:
            heights = item.points @ normal - distance
            if plane in item.planes:
                kept.append(replace(item, planes=item.planes - {plane}))
            elif plane ^ 1 not in item.planes and heights.min() <= -EPSILON:
                kept.append(item if heights.max() < EPSILON else self._cut(plane, item))
        return kept

    def _cut(self, plane, item):
        sides = {own: clipped(polygon, *self.planes.rows[plane]) for own, polygon in item.sides.items()}
        if None not in sides:
            sides[plane] = on_plane(*self.planes.rows[plane], [self.planes.rows[own] for own in sides])
        sides = {own: polygon for own, polygon in sides.items() if len(polygon)}
        return replace(item, sides=sides, planes=item.planes.intersection(sides))

    def _box_behind(self, plane, box):
        normal, distance = self.planes.rows[plane]
        axis, box = np.argmax(np.abs(normal)), box.copy()
        if abs(normal[axis]) == 1:
            box[int(normal[axis] > 0), axis] = np.clip(distance * normal[axis], *box[:, axis])
        return box

    def _best_plane(self, brushes):
        """Of a few planes, the one that cuts the fewest brushes and parts them most evenly."""
        planes = sorted({plane & ~1 for brush in brushes for plane in brush.planes})
        if len(brushes) == 1:
            return planes[0]
        points = np.concatenate([brush.points for brush in brushes])
        starts = np.cumsum([0] + [len(brush.points) for brush in brushes[:-1]])

        def cost(plane):
            normal, distance = self.planes.rows[plane]
            heights = points @ normal - distance
            front = (np.maximum.reduceat(heights, starts) > EPSILON).sum()
            back = (np.minimum.reduceat(heights, starts) < -EPSILON).sum()
            return max(front, back) + 2 * (front + back)

        return min(planes[:: max(1, len(planes) // _CANDIDATES) | 1], key=cost)


def _bounds(box):
    box = box.round(3).clip(-32768, 32767)
    return {"mins": np.floor(box[0]), "maxs": np.ceil(box[1])}
