"""Render data as meshes and colliders."""

from collections.abc import Sequence

import numpy as np

from levelport.assets.thief import LevelResources
from levelport.core.errors import FormatError
from levelport.formats.thief.resources import RenderData, is_drawn
from levelport.games.thief.materials import Materials
from levelport.games.unreal.space import FARTHEST
from levelport.level import Collider, ColliderKind, Level, Mesh, Surface


def check_range(render: RenderData, label: str) -> None:
    if not (np.abs(render.vertices["position"]) < FARTHEST).all():
        raise FormatError(f"{label} has a vertex out of range")


class Meshes:
    """Adds to a level. Swapping two axes turns every triangle round, so their corners are taken backwards."""

    def __init__(self, level: Level, source: LevelResources) -> None:
        self._level = level
        self._materials = Materials(level, source)

    def add_mesh(self, name: str, render: RenderData, materials: Sequence[str]) -> int | None:
        """`materials` has a name for each section. None when nothing of it is drawn."""
        surfaces: list[Surface] = []
        vertices, triangles, vertex_count, triangle_count = [], [], 0, 0
        for section, material in zip(render.sections, materials, strict=True):
            corners = render.triangles(section)[:, ::-1]
            if not len(corners) or not is_drawn(material):
                continue
            is_used = np.zeros(len(render.vertices), bool)  # surfaces share no vertex, and sections can
            is_used[corners] = True
            vertices.append(np.flatnonzero(is_used))
            triangles.append((np.cumsum(is_used, dtype=np.int32) + (vertex_count - 1))[corners])
            index = self._materials.index(material)
            surfaces.append(Surface(index, None, vertex_count, len(vertices[-1]), triangle_count, len(corners)))
            vertex_count, triangle_count = vertex_count + len(vertices[-1]), triangle_count + len(corners)
        if not surfaces:
            return None
        order, space = np.concatenate(vertices), self._level.space
        positions, normals, uvs = (v.take(order, axis=0) for v in (render.positions(), render.normals(), render.uvs()))
        self._level.meshes.append(
            Mesh(name, space.points(positions), space.directions(normals), uvs, np.concatenate(triangles), (*surfaces,))
        )
        return len(self._level.meshes) - 1

    def add_collider(self, render: RenderData) -> tuple[int, ...]:
        """Of all its triangles: a face that is not drawn still closes the shape."""
        corners = [render.triangles(section)[:, ::-1] for section in render.sections if section.index_count >= 3]
        if not corners:
            return ()
        triangles = self._level.space.points(render.positions()).take(np.concatenate(corners), axis=0)
        self._level.colliders.append(Collider(ColliderKind.SOLID, triangles=triangles))
        return (len(self._level.colliders) - 1,)
