"""A model's files, joined."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from levelport.core.arrays import Floats, Ints, Records, normalised, ranges, starts_of
from levelport.core.errors import FormatError
from levelport.core.files import Bytes
from levelport.core.text import printable
from levelport.formats.source.studio.mdl import Mdl, read_mdl
from levelport.formats.source.studio.pose import bone_places
from levelport.formats.source.studio.vtx import BodyTriangles, read_vtx
from levelport.formats.source.studio.vvd import read_vvd

_TRIANGLE_FILES = (".dx90.vtx", ".vtx", ".dx80.vtx", ".sw.vtx")


class Geometry(NamedTuple):
    """The meshes that are shown, end to end, in Source's axes and units. A damaged file can give any floats."""

    positions: Floats
    normals: Floats
    uvs: Floats
    triangles: Ints
    """Clockwise from the front."""
    slots: list[int]
    """For each mesh: its column of `Mdl.skins`."""
    vertex_starts: Ints
    triangle_starts: Ints
    light_rows: Ints
    """For each vertex: its place in baked vertex light, which covers the meshes that are not shown too."""


class Studio(NamedTuple):
    mdl: Mdl
    vertices: Records
    triangles: BodyTriangles

    @property
    def lit_vertex_count(self) -> int:
        """How many colours baked vertex light has for this model."""
        return sum(len(mesh.vertices) for part in self.triangles for choice in part for mesh in choice)

    def bone_places(self, sequence: str = "") -> Floats:
        return bone_places(self.mdl, sequence)

    def geometry(self, choices: Sequence[int], places: Floats) -> Geometry:
        """With one choice for each body part, and with the bones at `places`."""
        meshes, slots, light_starts, seen = [], [], [], 0
        for part, own, chosen in zip(self.mdl.body_parts, self.triangles, choices, strict=True):
            for number, (choice, triangles) in enumerate(zip(part.choices, own, strict=True)):
                for record, mesh in zip(choice, triangles, strict=True):
                    if number == chosen and len(mesh.corners):
                        meshes.append(mesh)
                        slots.append(record.slot)
                        light_starts.append(seen)
                    seen += len(mesh.vertices)
        counts = np.array([len(mesh.vertices) for mesh in meshes], np.int64)
        starts = starts_of(counts)
        vertices = self.vertices.take(np.concatenate([counts[:0], *(mesh.vertices for mesh in meshes)]))
        corners = [mesh.corners + first for mesh, first in zip(meshes, starts, strict=False)]
        positions, normals = self._posed(vertices, places)
        return Geometry(
            positions,
            normalised(normals, (0.0, 0.0, 1.0)),
            vertices["uv"],
            np.concatenate([np.zeros((0, 3), np.int64), *corners]),
            slots,
            starts,
            starts_of(np.array([len(own) for own in corners], np.int64)),
            ranges(np.array(light_starts, np.int64), counts),
        )

    def _posed(self, vertices: Records, places: Floats) -> tuple[Floats, Floats]:
        if self.mdl.is_static or not len(places):
            return vertices["position"], vertices["normal"]
        from_model = np.tile(np.eye(4), (len(places), 1, 1))
        from_model[:, :3] = self.mdl.bones["from_model"]
        moves = (places @ from_model)[:, :3].astype(np.float32)
        weights = np.where(np.arange(3) < vertices["bone_count"][:, None], vertices["weights"], 0)
        weights[vertices["bone_count"] <= 1, 0] = 1
        mixed = np.einsum("vb,vbij->vij", weights, moves.take(vertices["bones"], axis=0, mode="clip"))
        positions, normals = (np.einsum("vij,vj->vi", mixed[..., :3], vertices[key]) for key in ("position", "normal"))
        return positions + mixed[..., 3], normals


def read_studio(path: str, data: Bytes, find: Callable[[str], Bytes | None]) -> Studio:
    """`data` is the `.mdl` at `path`, and `find` gives the files beside it."""
    mdl, stem = read_mdl(printable(path), data), path.rpartition(".")[0] or path

    def beside(*suffixes: str) -> tuple[str, Bytes]:
        for suffix in suffixes:
            if (found := find(stem + suffix)) is not None:
                return printable(stem + suffix), found
        raise FormatError(printable(f"{path}: {stem}{suffixes[0]}, which is a part of it, was not found"))

    meshes = [mesh for part in mdl.body_parts for choice in part.choices for mesh in choice]
    if not meshes:
        raise FormatError(f"{printable(path)}: the model has no meshes; it holds only animations or bones")
    vertices = read_vvd(*beside(".vvd"), mdl.checksum)
    if not all(0 <= mesh.first_vertex <= len(vertices) - mesh.vertex_count for mesh in meshes):
        raise FormatError(f"{printable(path)}: a mesh lies outside the {len(vertices)} vertices of its .vvd")
    return Studio(mdl, vertices, read_vtx(*beside(*_TRIANGLE_FILES), mdl))
