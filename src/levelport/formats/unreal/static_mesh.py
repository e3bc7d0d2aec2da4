"""`StaticMesh`, and `StaticMeshInstance`, which holds the light that is baked into one placed mesh."""

from collections.abc import Callable
from itertools import takewhile

import numpy as np
from msgspec import Struct

from levelport.core import limits
from levelport.core.arrays import Floats, Ints, Pixels, Records, within
from levelport.formats.unreal.compact import INDEX, RecordLayout
from levelport.formats.unreal.native import BOX, COLOUR, F32, U16, NativeReader
from levelport.formats.unreal.package import Package
from levelport.formats.unreal.tables import Export
from levelport.formats.unreal.values import Kind, Object, Property, Reference, StructValue

_SECTION = np.dtype(
    [
        ("is_strip", "<i4"),
        ("first_index", "<u2"),
        ("vertex_range", "<u2", 2),
        ("stale_triangle_count", "<u2"),  # in some meshes these do not add up to the indices; the next always do
        ("triangle_count", "<u2"),
    ]
)
_VERTEX = np.dtype([("position", "<f4", 3), ("normal", "<f4", 3)])
_UV = np.dtype(("<f4", 2))

_CORNERS = ("a", INDEX), ("b", INDEX), ("c", INDEX)
_BSP_TRIANGLE = RecordLayout(("planes", "<f4", (4, 4)), *_CORNERS, ("section", INDEX))
_BSP_NODE = RecordLayout(("triangle", INDEX), ("coplanar", INDEX), ("back", INDEX), ("front", INDEX), ("box", BOX))
_RUNTIME_TRIANGLE = RecordLayout(("a", "<u2"), ("b", "<u2"), ("c", "<u2"), ("section", INDEX))
_RUNTIME_NODE = np.dtype("V20")
_KDOP_TRIANGLE = np.dtype([("a", "<u2"), ("b", "<u2"), ("c", "<u2"), ("section", "<u2")])
_KDOP_NODE = np.dtype("V32")

_FIRST_WITH_FLOATS = 10  # the mesh's own version
_UNLISTED_MATERIAL = StructValue("", (Property("EnableCollision", Kind.BOOL, True),))


class MeshSection(Struct, frozen=True, eq=False):
    """The triangles of one material. An actor's `Skins(i)` replaces the material of section `i`."""

    triangles: Ints
    """(triangles, 3), possibly none. `cross(v1 - v0, v2 - v0)` points against the normal."""
    material: Reference | None
    collides: bool


class MeshCollision(Struct, frozen=True, eq=False):
    """The triangles in the mesh's collision tree."""

    triangles: Ints
    """(triangles, 3), of the mesh's vertices."""
    sections: Ints


class StaticMesh(Struct, frozen=True, eq=False):
    """Every triangle names vertices that exist, and every stream is as long as the positions."""

    bounds: tuple[float, ...]
    """The least X, Y, Z, then the greatest."""
    positions: Floats
    normals: Floats
    uvs: tuple[Floats, ...]
    """(vertices, 2) for each channel, in repeats of the texture. There can be none."""
    colours: Pixels | None
    """(vertices, 4), as stored."""
    alphas: Pixels | None
    sections: tuple[MeshSection, ...]
    collision_model: Reference | None
    """A `Model` of simpler shape."""
    collision: MeshCollision | None
    """None when the tree is not understood."""
    karma_properties: Reference | None
    unread: int
    """Bytes at the object's end that are not understood."""


class StaticMeshInstance(Struct, frozen=True, eq=False):
    colours: Pixels
    """(vertices, 4): red, green, blue, alpha, as the hues of the lights that reach real meshes show.

    They are stale when the mesh has changed since, so compare the lengths.
    """
    lights: tuple[int, ...] | None
    """The numbers of the light actors that reach the mesh; None when they were not asked for."""
    unread: int


def read_static_mesh(package: Package, export: Export) -> StaticMesh:
    return NativeReader(package, export, "StaticMesh").run(_read)


def read_static_mesh_instance(package: Package, export: Export, *, lights: bool = False) -> StaticMeshInstance:
    return NativeReader(package, export, "StaticMeshInstance").run(_read_lit_instance if lights else _read_instance)


def _read(reader: NativeReader) -> StaticMesh:
    bounds = reader.unpack("<6f17x")  # then whether the box is valid, and a sphere
    section_table = reader.array(_SECTION)
    reader.take(BOX.itemsize)
    vertices, colours, alphas = _stream(reader, _VERTEX), _stream(reader, COLOUR), _stream(reader, COLOUR)
    channels = [_stream(reader, _UV, after=8) for _ in range(reader.count(9))]
    indices = _stream(reader, U16)
    if len(indices) and indices.max() >= len(vertices):
        raise reader.error(f"a triangle has vertex {indices.max()}, and there are {len(vertices)}")
    sections = _sections(reader, section_table, indices, reader.package.object(reader.export))
    _stream(reader, U16)  # the wireframe
    collision_model = reader.reference()
    collision, karma = _read_tail(reader, len(vertices))
    return StaticMesh(
        bounds=bounds,
        positions=vertices["position"],
        normals=vertices["normal"],
        uvs=tuple(takewhile(lambda channel: len(channel) == len(vertices), channels)),
        colours=colours if len(colours) == len(vertices) else None,
        alphas=alphas if len(alphas) == len(vertices) else None,
        sections=sections,
        collision_model=collision_model,
        collision=collision,
        karma_properties=karma,
        unread=reader.remaining,
    )


def _stream(reader: NativeReader, layout: np.dtype[np.generic], after: int = 4) -> Records:
    """An array, and after it a revision; texture coordinates have their channel there too."""
    values = reader.array(layout)
    reader.take(after)
    return values


def _sections(reader: NativeReader, table: Records, indices: Ints, properties: Object) -> tuple[MeshSection, ...]:
    corners = 3 * table["triangle_count"].astype(np.int64)
    limits.check(reader.span.file, "a mesh's number of corners", int(corners.sum()), limits.CORNERS)
    # A first index has 16 bits and a mesh can have more indices. Sections lie end to end, which gives the rest.
    end_to_end = np.cumsum(corners) - corners
    firsts = np.where(end_to_end & 0xFFFF == table["first_index"], end_to_end, table["first_index"])
    if not (within(firsts, corners, len(indices)) | (corners == 0)).all():
        raise reader.error(f"a section lies outside the {len(indices)} indices")
    if table["is_strip"][corners > 0].any():
        raise reader.error("a section is a triangle strip, which levelport does not read")
    materials, sections = properties.elements("Materials"), []
    for number, (first, count) in enumerate(zip(firsts.tolist(), corners.tolist(), strict=True)):
        entry = materials.get(number)
        entry = entry if isinstance(entry, StructValue) else _UNLISTED_MATERIAL
        triangles = indices[first : first + count].reshape(-1, 3)
        sections.append(MeshSection(triangles, entry.reference("Material"), entry.flag("EnableCollision")))
    return tuple(sections)


def _read_tail(reader: NativeReader, vertex_count: int) -> tuple[MeshCollision | None, Reference | None]:
    """The version that names the kind of tree comes after the tree, so each kind is tried."""
    is_late = reader.package.version >= 126
    for read_tree in (_kdop_tree, _runtime_tree, _bsp_tree) if is_late else (_bsp_tree, _runtime_tree, _kdop_tree):
        if found := reader.attempt(_read_tree_and_rest, read_tree):
            table, karma = found
            triangles = np.stack([table["a"], table["b"], table["c"]], axis=1).astype(np.int32)
            is_sound = within(triangles, 1, vertex_count).all()
            return MeshCollision(triangles, table["section"].astype(np.int32)) if is_sound else None, karma
    return None, None


def _read_tree_and_rest(
    reader: NativeReader, read_tree: Callable[[NativeReader], Records]
) -> tuple[Records, Reference | None]:
    triangles = read_tree(reader)
    reader.take(reader.lazy_end() - reader.offset)  # the editor's own copy of the triangles
    if reader.int32() >= _FIRST_WITH_FLOATS:
        reader.array(F32)
    karma = reader.reference()
    if reader.remaining:
        reader.take(4)  # a key, which version 118 does not have
    return triangles, karma


def _bsp_tree(reader: NativeReader) -> Records:
    triangles = reader.table(_BSP_TRIANGLE)
    reader.table(_BSP_NODE)
    return triangles


def _runtime_tree(reader: NativeReader) -> Records:
    triangles = reader.table(_RUNTIME_TRIANGLE)
    reader.array(_RUNTIME_NODE)
    reader.take(12)
    return triangles


def _kdop_tree(reader: NativeReader) -> Records:
    reader.array(_KDOP_NODE)
    return reader.array(_KDOP_TRIANGLE)


def _read_instance(reader: NativeReader) -> StaticMeshInstance:
    return StaticMeshInstance(_stream(reader, COLOUR), None, reader.remaining)


def _read_lit_instance(reader: NativeReader) -> StaticMeshInstance:
    colours, lights = _stream(reader, COLOUR), []
    for _ in range(reader.count(6)):
        lights.append(reader.index())
        reader.take(reader.count() + 4)  # a bit for each vertex that it reaches, and whether it is applied
    return StaticMeshInstance(colours, tuple(lights), reader.remaining)
