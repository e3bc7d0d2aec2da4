"""Static meshes, each converted once however often it is placed."""

from typing import NamedTuple

import numpy as np

from levelport.core.arrays import Floats, Ints, normalised
from levelport.core.errors import FormatError
from levelport.formats.unreal import Package, Reference
from levelport.formats.unreal.model import read_model_head
from levelport.formats.unreal.static_mesh import StaticMesh, read_static_mesh
from levelport.games.unreal import polygons
from levelport.games.unreal.building import Building
from levelport.games.unreal.packages import Located
from levelport.games.unreal.space import FARTHEST
from levelport.level import Collider, ColliderKind, Mesh
from levelport.level.patches import split_surfaces


class Model(NamedTuple):
    """A static mesh in the level."""

    found: Located
    record: StaticMesh
    mesh: int | None
    """None when it has no triangles."""
    sections: tuple[int, ...]
    """For each surface, the section that it shows. Empty sections have none."""
    vertices: Ints
    """For each of the mesh's vertices, the stored one: surfaces share no vertex, and sections can."""


class Models:
    def __init__(self, building: Building) -> None:
        self._building = building
        self._models: dict[Reference, Model | str] = {}
        self._colliders: dict[str, tuple[int, ...]] = {}

    def get(self, reference: Reference) -> Model | str:
        """The mesh that the map names, or the reason why there is none."""
        if reference not in self._models:
            found = self._building.packages.locate(self._building.package, reference)
            self._models[reference] = "its mesh cannot be read" if found else "its mesh's package is missing"
            if found:
                with self._building.forgiving("bad-mesh", found.name):
                    self._models[reference] = self.convert(found)
            packages, is_read = self._building.packages, isinstance(self._models[reference], Model)
            name = packages.full_name(self._building.package, reference)
            packages.account(self._building.level.ledger, "models", name, found if is_read else None)
        return self._models[reference]

    def convert(self, found: Located) -> Model:
        record = read_static_mesh(found.package, found.export)
        if not (np.abs(record.positions) < FARTHEST).all():
            raise FormatError(f"{found.package.file}: the mesh {found.export.name} has a vertex out of range")
        sections = tuple(number for number, section in enumerate(record.sections) if len(section.triangles))
        if not sections:
            return Model(found, record, None, (), np.zeros(0, np.int64))
        materials, space = self._building.materials, self._building.level.space
        drawn = [record.sections[number] for number in sections]
        parts = [(section.triangles, materials.index(found.package, section.material)) for section in drawn]
        order, triangles, surfaces = split_surfaces(len(record.positions), parts)
        mesh = Mesh(
            found.name,
            space.points(record.positions[order]),
            space.directions(normalised(record.normals[order], (0, 0, 1))),
            polygons.finite(record.uvs[0][order]) if record.uvs else np.zeros((len(order), 2), np.float32),
            triangles,  # clockwise in Unreal's axes, so counter-clockwise in the level's
            surfaces,
        )
        return Model(found, record, self._building.add_mesh(mesh), sections, order)

    def colliders(self, model: Model) -> tuple[int, ...]:
        """What a player meets: the mesh's simpler model where it has one, else the sections that collide."""
        if model.found.name not in self._colliders:
            triangles = None
            if model.found.object.flag("UseSimpleBoxCollision", True):
                with self._building.forgiving("bad-collision", model.found.name):
                    triangles = self._simple_triangles(model.found.package, model.record.collision_model)
            if triangles is None:
                solid = [section.triangles for section in model.record.sections if section.collides]
                corners = np.concatenate([np.zeros((0, 3), np.int64), *solid])
                triangles = self._building.level.space.points(model.record.positions)[corners]
            colliders = [Collider(ColliderKind.SOLID, triangles=triangles)] if len(triangles) else []
            self._colliders[model.found.name] = self._building.add_colliders(colliders)
        return self._colliders[model.found.name]

    def _simple_triangles(self, package: Package, reference: Reference | None) -> Floats | None:
        export = package.resolve(reference)
        if export is None:
            return None
        model = read_model_head(package, export)
        found = model.polygons()
        corners, counts = model.points[found.points], np.diff(found.starts)
        placed = polygons.are_placed(corners, counts)
        return polygons.polygon_triangles(corners, counts, placed, self._building.level.space) if placed.any() else None
