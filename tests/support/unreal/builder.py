"""Objects with native data, and maps made of them."""

import copy
import struct
from dataclasses import replace

import numpy as np

from support.unreal.container import ACTOR, Container, Lazy
from support.unreal.geometry import bounds, box, model_data, polys_data
from support.unreal.values import Byte, Struct, compact, counted, floats, ints, rows, string, vector

P8, DXT1, RGBA8, G16 = 0, 3, 5, 10


class PackageBuilder(Container):
    """A package. It becomes a map, with a LevelInfo and a builder brush, when it gets an actor or a world.

    Every maker returns a `Ref`, and takes further properties by keyword.
    """

    def __init__(self, *version, **settings):
        super().__init__(*version, **settings)
        self.actors = []
        """The level's list; a test can reorder it, or put 0 into it."""
        self.world_model = None
        self.reach_specs = []
        """For UE1: (distance, start, end, radius, height, flags, pruned)."""

    @property
    def level_info(self):
        self._begin_map()
        return self.actors[0]

    def actor(self, class_name, name=None, /, *, listed=True, **properties):
        self._begin_map()
        ref = self.add(class_name, name, flags=ACTOR, **properties)
        if listed:
            self.actors.append(ref)
        return ref

    def polys(self, polygons):
        return self.add("Polys", native=polys_data(self, polygons))

    def model(self, polygons, name=None, *, built=False, **settings):
        """A model with its Polys. A built one has nodes too; `settings` are those of `model_data`."""
        return self.add(
            "Model", name, native=model_data(self, polygons if built else [], self.polys(polygons), **settings)
        )

    def brush(self, polygons, class_name="Brush", name=None, **properties):
        """A brush, or with another class a volume or a UE1 mover. `CsgOper=Byte(1)` adds, and 2 subtracts."""
        self._begin_map()
        model = self.model(polygons, built=class_name != "Brush")
        return self.actor(class_name, name, Brush=model, **properties)

    def world(self, polygons, **settings):
        """The built BSP, in world space. Its polygons face the open space."""
        self._begin_map()
        self.world_model = self.add("Model", native=model_data(self, polygons, self.polys([]), **settings))
        return self.world_model

    def room(self, low, high, material=0, **settings):
        """A subtracted box, and the world that building it gives. Returns the brush."""
        walls = box(low, high, material)
        brush = self.brush(walls, CsgOper=Byte(2))
        self.world([replace(wall.flipped(), actor=brush) for wall in walls], **settings)
        return brush

    def palette(self, colours, name=None):
        """From rows of red, green, blue and alpha."""
        return self.add("Palette", name, native=rows(np.array(colours, np.uint8)))

    def raw_texture(self, name, pixel_format, width, height, mips, class_name="Texture", **properties):
        """From the bytes of each mip."""
        native = [compact(len(mips))]
        for level, texels in enumerate(mips):
            w, h = max(1, width >> level), max(1, height >> level)
            native += Lazy(compact(len(texels)) + texels), ints(w, h) + bytes([w.bit_length() - 1, h.bit_length() - 1])
        stored = {"Format": Byte(pixel_format)} if pixel_format else {}
        return self.add(class_name, name, native=native, **{**stored, "USize": width, "VSize": height, **properties})

    def texture(self, name, pixels, **properties):
        """From RGBA bytes of shape (height, width, 4): an RGBA8 texture, or in UE1 a P8 one with its palette."""
        pixels = np.array(pixels, np.uint8)
        height, width, _ = pixels.shape
        if not self.is_ue1:
            return self.raw_texture(name, RGBA8, width, height, [pixels[..., [2, 1, 0, 3]].tobytes()], **properties)
        colours, indices = np.unique(pixels.reshape(-1, 4), axis=0, return_inverse=True)
        mips = [bytes(indices.ravel().tolist())]
        return self.raw_texture(name, P8, width, height, mips, Palette=self.palette(colours), **properties)

    def static_mesh(self, name, positions, sections, *, normals=None, uvs=None, collision_model=0, **properties):
        """`sections` is a list of `(material, triangles)`. `cross(v1 - v0, v2 - v0)` points to a triangle's back."""
        positions = np.array(positions, "<f4")
        normals = np.tile((0, 0, 1), (len(positions), 1)) if normals is None else normals
        uvs = positions[:, :2] if uvs is None else uvs
        triangles = [(*triangle, n) for n, (_, part) in enumerate(sections) for triangle in part]
        table, first = [], 0
        for _, part in sections:
            table.append(struct.pack("<i5H", 0, first & 0xFFFF, 0, len(positions) - 1, len(part), len(part)))
            first += 3 * len(part)
        white = rows(np.full((len(positions), 4), 255, np.uint8)) + ints(0)
        data = bounds(positions) + counted(table) + bounds(positions)[:25]
        data += rows(np.hstack([positions, normals]).astype("<f4")) + ints(0) + white + white
        data += counted([rows(np.array(uvs, "<f4")) + ints(0, 0)])
        data += rows(np.array([triangle[:3] for triangle in triangles], "<u2").ravel()) + ints(0)
        data += compact(0) + ints(0) + compact(collision_model)
        own_version, tree = self._collision_tree(triangles)
        end = ints(own_version) + (compact(0) if own_version >= 10 else b"") + compact(0)
        materials = [Struct("StaticMeshMaterial", EnableCollision=True, Material=ref or None) for ref, _ in sections]
        native = [data, tree, Lazy(compact(0)), end + (ints(0) if self.version > 118 else b"")]
        return self.add("StaticMesh", name, native=native, **{"Materials": materials, **properties})

    def cube_mesh(self, name, half_size=32, material=0, **settings):
        faces = box((-half_size,) * 3, (half_size,) * 3)
        positions = [vertex for face in faces for vertex in face.vertices]
        normals = np.repeat([face.axes()[1] for face in faces], 4, axis=0)
        triangles = [(n, n + b, n + c) for n in range(0, 24, 4) for b, c in ((2, 1), (3, 2))]
        uvs = [(0, 0), (1, 0), (1, 1), (0, 1)] * 6
        return self.static_mesh(name, positions, [(material, triangles)], normals=normals, uvs=uvs, **settings)

    def mesh_instance(self, colours, lights=()):
        """Baked light, from rows of red, green, blue and alpha."""
        visible = counted([b"\xff"] * -(-len(colours) // 8))
        reached = counted(compact(light) + visible + ints(1) for light in lights)
        return self.add(
            "StaticMeshInstance", flags=0x70000, native=rows(np.array(colours, np.uint8)) + ints(0) + reached
        )

    def terrain(self, heights, location=(0, 0, 0), scale=(64, 64, 64), **properties):
        """A TerrainInfo actor and its height map, from 16-bit heights indexed `[y, x]`."""
        heights = np.array(heights, "<u2")
        height, width = heights.shape
        places = [(x - width // 2, y - height // 2, (int(h) - 32767) / 256) for (y, x), h in np.ndenumerate(heights)]
        data = compact(0) + rows((np.array(places) * scale + location).astype("<f4")) + ints(1, 1)
        data += counted([floats(0, 0, 1, 0, 0, 1)] * heights.size) + bytes(96) + ints(width, height)
        data += rows(np.full((heights.size, 4), 128, np.uint8))
        stored = {"TerrainMap": self.raw_texture(None, G16, width, height, [heights.tobytes()])}
        stored |= {"Location": vector(*location), "TerrainScale": vector(*scale)}
        return self.actor("TerrainInfo", native=data, **stored | properties)

    def sound(self, name, audio):
        likelihood = floats(0.5) if self.version >= 121 else b""
        return self.add("Sound", name, native=[self.name("WAV") + likelihood, Lazy(compact(len(audio)) + audio)])

    def build(self):
        """The package's bytes. The builder can be changed and built again."""
        finished = copy.deepcopy(self)
        if self.actors:
            finished._add_level()
        return Container.build(finished)

    def _begin_map(self):
        if not self.actors:
            self.actors.append(self.add("LevelInfo", flags=ACTOR))
            self.actors.append(self.add("Brush", flags=ACTOR, Brush=self.model([], "Brush")))

    def _add_level(self):
        data = ints(len(self.actors), len(self.actors)) + compact(*self.actors)
        data += b"".join(map(string, ("unreal", "", "Index.unr", ""))) + compact(0) + ints(7777, 1)
        data += compact(self.world_model or self.world([]))
        if self.is_ue1:
            data += counted(
                ints(distance) + compact(start, end) + ints(*sizes) + bytes([pruned])
                for distance, start, end, *sizes, pruned in self.reach_specs
            )
        self.add("Level", "myLevel", native=data + floats(0) + bytes(18))

    def _collision_tree(self, triangles):
        """The mesh's own version, and that version's triangles without nodes."""
        if self.version < 126:
            tree = counted(bytes(64) + compact(*triangle) for triangle in triangles) + compact(0)
            return 8 if self.version == 118 else 10, tree
        if self.licensee == 0:
            return 9, counted(struct.pack("<3H", *t[:3]) + compact(t[3]) for t in triangles) + compact(0) + bytes(12)
        return 11, compact(0) + counted(struct.pack("<4H", *triangle) for triangle in triangles)
