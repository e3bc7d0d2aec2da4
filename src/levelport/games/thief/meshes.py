"""Render data as meshes and colliders."""

from collections.abc import Sequence

import numpy as np

from levelport.assets.thief import LevelResources
from levelport.core.errors import FormatError
from levelport.formats.thief.resources import RenderData, is_drawn
from levelport.games.thief.materials import Materials
from levelport.games.unreal.space import FARTHEST
from levelport.level import Collider, ColliderKind, Level, Mesh
from levelport.level.patches import split_surfaces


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
        parts = [
            (corners, self._materials.index(material))
            for section, material in zip(render.sections, materials, strict=True)
            if len(corners := render.triangles(section)[:, ::-1]) and is_drawn(material)
        ]
        if not parts:
            return None
        (order, triangles, surfaces), space = split_surfaces(len(render.vertices), parts), self._level.space
        positions, normals, uvs = (v.take(order, axis=0) for v in (render.positions(), render.normals(), render.uvs()))
        self._level.meshes.append(
            Mesh(name, space.points(positions), space.directions(normals), uvs, triangles, surfaces)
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
