"""Drawn meshes: one primitive for each surface."""

import numpy as np

from levelport.core.arrays import Floats, normalised
from levelport.export.gltf.container import Container, Json, as_float32
from levelport.export.gltf.materials import Materials
from levelport.level import Level, Mesh, Surface


class Meshes:
    """Writes each mesh once, however many instances use it."""

    def __init__(self, file: Container, level: Level) -> None:
        self._file = file
        self._level = level
        self._materials = Materials(file, level)
        self._written: dict[int, int | None] = {}

    def index(self, index: int) -> int | None:
        """Where a mesh of the level is in the file; None when it has nothing to draw."""
        if index not in self._written:
            mesh = self._level.meshes[index]
            drawn = [primitive for surface in mesh.surfaces if (primitive := self._primitive(mesh, surface))]
            self._written[index] = self._file.add_named("meshes", mesh.name, {"primitives": drawn}) if drawn else None
        return self._written[index]

    def _primitive(self, mesh: Mesh, surface: Surface) -> Json | None:
        vertices = slice(surface.first_vertex, surface.first_vertex + surface.vertex_count)
        positions = as_float32(mesh.positions[vertices])
        triangles = mesh.triangles[surface.first_triangle :][: surface.triangle_count] - surface.first_vertex
        finite = np.asarray(np.isfinite(positions).all(axis=1))
        if not finite.all():
            triangles = triangles[finite[triangles].all(axis=1)]
            positions = np.where(finite[:, None], positions, positions[finite.argmax()])
        if not len(triangles):
            return None
        page = None if mesh.lightmap_uvs is None else surface.lightmap
        attributes = {
            "POSITION": self._file.add_positions(positions),
            "NORMAL": self._file.add_attribute(normalised(mesh.normals[vertices].astype(np.float64))),
        }
        for number, uvs in enumerate(self._uv_sets(mesh, surface, vertices)):
            uvs = np.nan_to_num(as_float32(uvs), posinf=0, neginf=0)
            attributes[f"TEXCOORD_{number}"] = self._file.add_attribute(uvs)
        return {
            "attributes": attributes,
            "indices": self._file.add_indices(triangles, len(positions)),
            "material": self._materials.index(surface.material, page),
        }

    def _uv_sets(self, mesh: Mesh, surface: Surface, vertices: slice) -> list[Floats]:
        """The texture's, the lightmap's, and the share of the second texture.

        Viewers multiply vertex colours into a surface, and Godot drops custom attributes. All keep a third UV set.
        """
        uvs = mesh.uvs[vertices]
        lightmap_uvs = np.zeros_like(uvs) if mesh.lightmap_uvs is None else mesh.lightmap_uvs[vertices]
        if mesh.colours is not None and self._level.materials[surface.material].second_texture is not None:
            shares = np.zeros_like(uvs)
            shares[:, 0] = mesh.colours[vertices, 3] / 255
            return [uvs, lightmap_uvs, shares]
        return [uvs] if mesh.lightmap_uvs is None or surface.lightmap is None else [uvs, lightmap_uvs]
