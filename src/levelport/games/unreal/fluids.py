"""Fluid surfaces, as the flat sheets that they are at rest."""

import numpy as np

from levelport.formats.unreal import Reference
from levelport.formats.unreal.polys import PolyFlag
from levelport.games.unreal import polygons
from levelport.games.unreal.building import Building
from levelport.level import Blend, Instance, Material
from levelport.level.patches import build_meshes

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
_HEXAGONAL_ROWS = 0.75**0.5  # of the spacing


def add_fluids(building: Building) -> None:
    for item in building.of_class("fluidsurfaceinfo"):
        settings = item.settings
        cells = np.array([settings.number("fluidxsize") - 1, settings.number("fluidysize") - 1])
        size = cells * settings.number("fluidgridspacing")
        size[1] *= _HEXAGONAL_ROWS if settings.label("fluidgridtype") == "hexagonal" else 1
        if not (0 < size.min() <= size.max() < 1e6):
            continue
        corners = np.column_stack([(_SQUARE - 0.5) * size, np.zeros(4)])
        uvs = _SQUARE * (settings.number("utiles"), settings.number("vtiles"))
        material = np.array([_material(building, settings.elements("skins").get(0))])
        patches = polygons.polygon_patches(corners, np.array([4]), np.eye(3)[2:], uvs, material, building.level.space)
        mesh = building.add_mesh(build_meshes(patches, np.zeros(1, np.int64), [item.entity.id])[0])
        building.level.instances.append(Instance(item.entity.id, mesh, entity=item.entity.id))


def _material(building: Building, skin: object) -> int:
    reference = skin if isinstance(skin, Reference) else None
    name, look = building.materials.look(building.package, reference)
    if reference and not look.missing:
        return building.materials.index(building.package, reference, PolyFlag.TWO_SIDED)
    return building.materials.add(
        Material(name, (0.03, 0.09, 0.12), 0.7, blend=Blend.ALPHA, two_sided=True, found=False, is_water=True)
    )
