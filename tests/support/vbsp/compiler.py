"""From the parts that a `MapBuilder` collected to the bytes of each lump."""

import struct

import numpy as np

from levelport.formats.source import lumps
from levelport.formats.source.lumps import I32, U16, Lump, SurfaceFlag
from support.vbsp import carving, polygons
from support.vbsp.container import leaf_lump_version
from support.vbsp.lightmaps import Lightmap, world_axes
from support.vbsp.shapes import Surface
from support.vbsp.tables import Planes, Pool, Table
from support.vbsp.tree import Item, Tree

_NO_STYLE = 255
_WALKABLE_AND_BUILDABLE = 0b110
_NO_NEIGHBOURS = np.frombuffer(b"\xff\xff\0\0\0\0" * 8 + bytes(40), np.uint8)


def compile_lumps(builder, version):
    compiler = _Compiler(builder, version)
    for model, origin in enumerate(builder.model_origins):
        compiler.add_model(model, origin)
    parts = compiler.placed_lumps() | compiler.geometry_lumps() | compiler.face_lumps() | compiler.fixed_lumps()
    parts[Lump.ENTITIES] = b"".join(builder.entities) + b"\0"
    return {index: part if isinstance(part, bytes) else part.tobytes() for index, part in parts.items()}


class _Compiler:
    """`origin` is that of the model being added: what is stored is relative to it."""

    def __init__(self, builder, version):
        self.builder = builder
        self.planes = Planes()
        self.tree = Tree(self.planes, leaf_lump_version(version))
        self.models, self.faces = Table(lumps.MODEL), Table(lumps.FACE)
        self.brushes, self.sides = Table(lumps.BRUSH), Table(lumps.BRUSH_SIDE)
        self.texinfo, self.texdata = Table(lumps.TEXINFO), Table(lumps.TEXDATA)
        self.primitives, self.dispinfo = Table(lumps.PRIMITIVE), Table(lumps.DISPINFO)
        self.names, self.vertices, self.normals = Pool(), Pool(), Pool()
        self.edges = Pool({(0, 0): 0})  # edge 0 is never used, as it could not be reversed
        self.surfedges, self.normal_indices, self.primitive_indices = [], [], []
        self.disp_vertices, self.disp_triangles, self.lightmaps = [], [], []

    def add_model(self, model, origin):
        brushes = [brush for brush in self.builder.brushes if brush.model == model]
        faces = (carving.carved_faces if self.builder.carve else carving.whole_faces)(brushes)
        faces += [face for face in self.builder.faces if face.model == model]
        first_face = len(self.faces)
        brush_items = [self._add_brush(brush, origin) for brush in brushes]
        face_items = [self._add_face(face, origin) for face in faces]
        points = [brush.points for brush in brushes]
        points += [face.displacement.positions.reshape(-1, 3) if face.displacement else face.polygon for face in faces]
        points = np.concatenate(points or [[origin]]) - origin
        mins, maxs = points.min(axis=0), points.max(axis=0)
        in_leaves = [item for item, face in zip(face_items, faces, strict=True) if not face.displacement]
        head_node = self.tree.add_model(brush_items, in_leaves, mins, maxs)
        self.models.add(mins=mins, maxs=maxs, head_node=head_node, first_face=first_face, face_count=len(faces))

    def _add_brush(self, brush, origin):
        index = self.brushes.add(first_side=len(self.sides), side_count=len(brush.sides), contents=brush.contents)
        sides = {}
        for side in brush.sides:
            plane = self.planes.index(side.normal, side.distance - side.normal @ origin)
            light_axes = world_axes(side.normal) / side.surface.luxel
            texinfo = self._texinfo(side.surface, side.normal, light_axes, origin) if side.has_texinfo else -1
            self.sides.add(plane=plane, texinfo=texinfo, bevel=side.bevel, thin=side.thin)
            if len(side.polygon):
                sides[plane] = side.polygon - origin
        return Item(index, sides, brush.contents, frozenset(sides))

    def _texinfo(self, surface, normal, light_axes, origin):
        size, reflectivity = self.builder.textures.get(surface.material, ((64, 64), (0.5, 0.5, 0.5)))
        name = self.names.index(surface.material)
        texdata = self.texdata.add_once(reflectivity=reflectivity, name=name, size=size, view_size=size)
        texture_axes = (
            world_axes(normal) / surface.texture_scale if surface.texture_axes is None else surface.texture_axes
        )
        return self.texinfo.add_once(
            texture_axes=_relative_axes(texture_axes, origin),
            light_axes=_relative_axes(light_axes, origin),
            flags=surface.surface_flags,
            texdata=texdata,
        )

    def _add_face(self, face, origin):
        polygon, lightmap, surface = face.polygon - origin, Lightmap(face), face.surface
        plane = self.planes.index(face.normal, face.normal @ polygon[0])
        index = self.faces.add(
            plane=plane,
            side=plane & 1,
            first_edge=len(self.surfedges),
            edge_count=len(polygon),
            texinfo=self._texinfo(surface, face.normal, lightmap.axes, origin),
            dispinfo=self._add_displacement(face.displacement) if face.displacement else -1,
            fog_volume=-1,
            styles=_NO_STYLE,
            light_offset=-1,
            area=np.linalg.norm(polygons.area_vector(polygon)),
            luxel_mins=lightmap.mins,
            luxel_size=lightmap.size,
            original_face=len(self.faces),
            primitive_count=bool(surface.primitive),
            first_primitive=self._add_primitive(polygon, surface.primitive) if surface.primitive else 0,
            smoothing_groups=bool(surface.normals),
        )
        self.lightmaps.append(lightmap)
        corners = [self.vertices.index_of_vector(corner, 4) for corner in polygon]
        for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
            self.surfedges.append(
                -self.edges[end, start] if (end, start) in self.edges else self.edges.index((start, end))
            )
        normals = polygons.unit(surface.normals(face.polygon)) if surface.normals else [face.normal] * len(polygon)
        self.normal_indices += [self.normals.index_of_vector(normal, 6) for normal in normals]
        return Item(index, {None: polygon + 0.1 * face.normal})

    def _add_primitive(self, polygon, kind):
        indices = {"list": polygons.triangle_list, "strip": polygons.triangle_strip}[kind](polygon)
        first = len(self.primitive_indices)
        self.primitive_indices += indices
        return self.primitives.add(is_strip=kind == "strip", first_index=first, index_count=len(indices))

    def _add_displacement(self, displacement):
        index = self.dispinfo.add(
            start=displacement.corners[0],
            first_vertex=len(self.disp_vertices),
            first_triangle=len(self.disp_triangles),
            power=displacement.power,
            flags=displacement.flags,
            contents=displacement.contents,
            face=len(self.faces),
            neighbours=_NO_NEIGHBOURS,
            allowed_vertices=0xFFFFFFFF,
        )
        offsets = displacement.offsets.reshape(-1, 3)
        distances = np.linalg.norm(offsets, axis=1)
        directions = offsets / np.where(distances > 0, distances, 1)[:, None]
        self.disp_vertices += zip(directions, distances, displacement.alphas.ravel(), strict=True)
        self.disp_triangles += [_WALKABLE_AND_BUILDABLE] * (2 * 4**displacement.power)
        return index

    def placed_lumps(self):
        overlays = Table(lumps.OVERLAY)
        for material, fields in self.builder.overlays:
            overlays.add(
                texinfo=self._texinfo(Surface(material), np.eye(3)[2], np.zeros((2, 3)), np.zeros(3)), **fields
            )
        cubemaps = np.array([(origin, 0) for origin in self.builder.cubemaps], lumps.CUBEMAP)
        return {Lump.OVERLAYS: overlays.array(), Lump.CUBEMAPS: cubemaps}

    def _leaves(self):
        leaves = self.tree.leaves.array()
        is_open = leaves["area_and_flags"] > 0
        leaves["area_and_flags"] *= not self.builder.areas
        for area, (low, high) in enumerate(self.builder.areas, 1):
            leaves["area_and_flags"][is_open & ((leaves["mins"] >= low) & (leaves["maxs"] <= high)).all(axis=1)] = area
        return leaves

    def geometry_lumps(self):
        names = [name.encode() + b"\0" for name in self.names]
        return {
            Lump.PLANES: self.planes.array(),
            Lump.TEXDATA: self.texdata.array(),
            Lump.VERTICES: np.array(list(self.vertices), "<f4"),
            Lump.NODES: self.tree.nodes.array(),
            Lump.TEXINFO: self.texinfo.array(),
            Lump.LEAVES: self._leaves(),
            Lump.EDGES: np.array(list(self.edges), U16),
            Lump.SURFEDGES: np.array(self.surfedges, I32),
            Lump.MODELS: self.models.array(),
            Lump.LEAF_FACES: np.array(self.tree.leaf_faces, U16),
            Lump.LEAF_BRUSHES: np.array(self.tree.leaf_brushes, U16),
            Lump.BRUSHES: self.brushes.array(),
            Lump.BRUSH_SIDES: self.sides.array(),
            Lump.DISPINFO: self.dispinfo.array(),
            Lump.VERTEX_NORMALS: np.array(list(self.normals), "<f4"),
            Lump.VERTEX_NORMAL_INDICES: np.array(self.normal_indices, U16),
            Lump.DISP_VERTICES: np.array(self.disp_vertices, lumps.DISP_VERTEX),
            Lump.PRIMITIVES: self.primitives.array(),
            Lump.PRIMITIVE_INDICES: np.array(self.primitive_indices, U16),
            Lump.TEXDATA_STRINGS: b"".join(names),
            Lump.TEXDATA_STRING_TABLE: np.cumsum([0, *map(len, names)])[:-1].astype(I32),
            Lump.DISP_TRIANGLES: np.array(self.disp_triangles, U16),
        }

    def face_lumps(self):
        faces, (ldr, hdr) = self.faces.array(), self.builder.lights.values()
        parts = {Lump.FACES: faces, Lump.ORIGINAL_FACES: faces.copy()}
        parts[Lump.ORIGINAL_FACES]["original_face"] = -1
        if self.builder.sun_shadow_bytes:
            parts[Lump.MAP_FLAGS] = struct.pack("<I", {1: 0x4, 4: 0x14}[self.builder.sun_shadow_bytes])
        if hdr:
            parts[Lump.FACES_HDR], parts[Lump.LIGHTING_HDR] = self._lit(faces, hdr)
        if ldr:
            parts[Lump.FACES], parts[Lump.LIGHTING] = self._lit(faces, ldr)
        elif hdr:
            faces["styles"] = faces["light_offset"] = 0
        return parts

    def _lit(self, faces, lights):
        faces, data = faces.copy(), bytearray()
        for face, lightmap in zip(faces, self.lightmaps, strict=True):
            surface = lightmap.face.surface
            styles = [style for style in (lights if surface.styles is None else surface.styles) if style in lights]
            if styles and not surface.surface_flags & SurfaceFlag.NO_LIGHT:
                images = [lightmap.bake(lights[style]) for style in styles]
                data += b"".join(map(_middle_luxel, reversed(images)))  # where real maps keep each style's average
                face["styles"][: len(styles)], face["light_offset"] = styles, len(data)
                shadows = b"\x7f" * (self.builder.sun_shadow_bytes * (lightmap.size + 1).prod())
                data += b"".join(image + shadows for image in images)
        return faces, bytes(data)

    def fixed_lumps(self):
        """One area, and no occluders, water or physics models."""
        return {
            Lump.OCCLUSION: bytes(12),
            Lump.FACE_IDS: np.arange(len(self.faces)).astype(U16),
            Lump.AREAS: struct.pack("<4i", 0, 0, 0, 1),
            Lump.AREA_PORTALS: bytes(12),
            Lump.PHYS_COLLIDE: struct.pack("<4i", -1, -1, 0, 0),
            Lump.LEAF_WATER_DISTANCE: b"\xff\xff" * len(self.tree.leaves),
            Lump.FACE_MACRO_TEXTURES: b"\xff\xff" * len(self.faces),
        }


def _middle_luxel(image):
    at = len(image) // 8 * 4
    return image[at : at + 4]


def _relative_axes(axes, origin):
    """Two rows with an offset, which give a stored point what `axes` give its place in the world."""
    axes = np.array(axes, float)
    offsets = axes[:, 3] if axes.shape[1] == 4 else 0
    return np.column_stack([axes[:, :3], offsets + axes[:, :3] @ origin]) + 0.0
