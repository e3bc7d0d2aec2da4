"""From a map's faces to the meshes of its world and its brush entities."""

from typing import NamedTuple

import numpy as np

from levelport.core.arrays import Flags, Floats, Ints, groups, starts_of
from levelport.core.images import Image
from levelport.core.ledger import Ledger
from levelport.formats.source.bsp import Bsp
from levelport.formats.source.lumps import Lump
from levelport.games.source import displacements
from levelport.games.source.brush_entities import ModelUse, Tint
from levelport.games.source.faces import Faces, drawn_faces
from levelport.games.source.lightmaps import Lightmaps, pack_lightmaps
from levelport.games.source.materials import Materials
from levelport.games.source.polygons import Shapes, polygon_shapes
from levelport.games.source.texinfo import Texinfos
from levelport.level import Mesh, Space
from levelport.level.patches import Patches, build_meshes, chunks, plain_colours


class Drawing(NamedTuple):
    world: list[Mesh]
    """In chunks."""
    models: dict[int, Mesh]
    lightmaps: list[Image]
    terrain: Floats
    """(triangles, 3, 3): the displacements that stop a player."""


def draw(
    bsp: Bsp,
    texinfos: Texinfos,
    uses: list[ModelUse],
    materials: Materials,
    dark_styles: set[int],
    space: Space,
    ledger: Ledger,
) -> Drawing:
    faces = drawn_faces(bsp, texinfos, np.array([use.model for use in uses]), ledger)
    is_terrain = faces.records["dispinfo"] >= 0
    flat, terrain = faces.select(~is_terrain), _sound_terrain(bsp, faces.select(is_terrain), ledger)
    grids = displacements.displacement_shapes(bsp, terrain, texinfos)
    shapes = polygon_shapes(bsp, flat, texinfos).followed_by(grids)
    records, models = np.concatenate([flat.records, terrain.records]), np.concatenate([flat.models, terrain.models])

    lightmaps = pack_lightmaps(bsp, records, texinfos, dark_styles, ledger)
    patches = _patches(shapes, _face_materials(records["texinfo"], models, uses, texinfos, materials), lightmaps, space)
    is_shown = ~texinfos.is_tool[records["texinfo"]]
    ledger["faces"].converted = int(is_shown.sum())
    ledger["faces"].omit("tool surface", int(np.count_nonzero(~is_shown)))

    # A brush entity's mesh has its model's number, and the world's chunks follow the last of those.
    model_count, in_world = len(bsp.table(Lump.MODELS)), np.flatnonzero((models == 0) & is_shown)
    chunk_numbers = chunks(patches, in_world)
    mesh_numbers = np.where(is_shown, models, -1)
    mesh_numbers[in_world] = model_count + chunk_numbers
    names = [f"model_{model}" for model in range(model_count)]
    names += [f"world_{chunk}" for chunk in range(chunk_numbers.max(initial=-1) + 1)]
    meshes = build_meshes(patches, mesh_numbers, names)
    return Drawing(
        [mesh for number, mesh in meshes.items() if number >= model_count],
        {number: mesh for number, mesh in meshes.items() if number < model_count},
        lightmaps.pages() if lightmaps else [],
        space.points(_triangle_corners(grids, displacements.stop_players(bsp, terrain))).astype(np.float32),
    )


def _sound_terrain(bsp: Bsp, faces: Faces, ledger: Ledger) -> Faces:
    sound = displacements.are_sound(bsp, faces)
    ledger["faces"].fail("its displacement is damaged", int(np.count_nonzero(~sound)))
    tally = ledger["displacements"]
    tally.read = len(bsp.table(Lump.DISPINFO))
    tally.converted = len(set(faces.records["dispinfo"][sound].tolist()))
    tally.fail("it or its face is damaged", tally.read - tally.converted)
    return faces.select(sound)


def _face_materials(rows: Ints, models: Ints, uses: list[ModelUse], texinfos: Texinfos, materials: Materials) -> Ints:
    tints = {Tint(): 0}
    tint_of_model = np.zeros(max((use.model for use in uses), default=0) + 1, np.int64)
    for use in reversed(uses):  # of entities that share a model, the first decides
        tint_of_model[use.model] = tints.setdefault(use.tint, len(tints))
    tint_list, indices = list(tints), np.full(len(rows), -1)
    keys = np.where(texinfos.is_tool[rows], -1, (texinfos.texdata[rows] + 1) * len(tints) + tint_of_model[models])
    for key, members in groups(keys):
        if key >= 0:
            indices[members] = materials.index(int(rows[members[0]]), tint_list[key % len(tints)])
    return indices


def _patches(shapes: Shapes, materials: Ints, lightmaps: Lightmaps | None, space: Space) -> Patches:
    counts = shapes.vertex_counts
    colours = plain_colours(len(shapes.positions))
    colours[:, 3] = np.rint(shapes.blends)
    # Whole repeats are taken off each face, so that 32-bit coordinates keep their precision far from the origin.
    uvs = shapes.uvs - np.floor(np.minimum.reduceat(shapes.uvs, starts_of(counts)[:-1]) + 1e-3).repeat(counts, axis=0)
    return Patches(
        counts,
        shapes.triangle_counts,
        materials,
        lightmaps.atlas.page[lightmaps.images] if lightmaps else np.full(len(counts), -1),
        shapes.triangles,
        space.points(shapes.positions),
        space.directions(shapes.normals),
        uvs,
        lightmaps.uvs(counts, shapes.luxels) if lightmaps else np.zeros_like(uvs),
        colours,
    )


def _triangle_corners(shapes: Shapes, which: Flags) -> Floats:
    corners = shapes.triangles + starts_of(shapes.vertex_counts)[:-1].repeat(shapes.triangle_counts)[:, None]
    return np.asarray(shapes.positions[corners[which.repeat(shapes.triangle_counts)]])
