"""Writes small studio models, their baked vertex light, and the lumps that light props. Start at `ModelBuilder`."""

import struct
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from levelport.formats.source import ambient
from levelport.formats.source.bsp import Bsp
from levelport.formats.source.lumps import Lump
from levelport.formats.source.studio.vvd import VERTEX
from support.vbsp import replace_lump

CHECKSUM = 0x1234567


@dataclass
class Box:
    """One mesh. Each of its sides is a strip group of four vertices."""

    mins: tuple = (-8, -16, 0)
    maxs: tuple = (8, 16, 64)
    slot: int = 0
    bone: int = 0

    @property
    def corners(self):
        return np.array(list(product(*zip(self.mins, self.maxs, strict=True))), float)

    def vertices(self):
        rows = []
        for axis, side in product(range(3), range(2)):
            normal = np.eye(3)[axis] * (side * 2 - 1)
            quad = self.corners[self.corners[:, axis] == (self.mins, self.maxs)[side][axis]]
            if np.cross(quad[1] - quad[0], quad[2] - quad[0]) @ normal > 0:  # the first three must be clockwise
                quad = quad[[0, 2, 1, 3]]
            rows += [((1, 0, 0), (self.bone, 0, 0), 1, at, normal, divmod(n, 2)) for n, at in enumerate(quad)]
        return np.array(rows, VERTEX)


class _File(bytearray):
    def add(self, data):
        """Appends bytes, or that many zeros, and returns their offset."""
        self.extend(bytes(data))
        return len(self) - len(bytes(data))

    def put(self, at, form, *values):
        struct.pack_into("<" + form, self, at, *values)

    def table(self, count, size, at, origin=0):
        """Appends empty records, and stores their count and their offset from `origin` at `at`."""
        start = self.add(count * size)
        self.put(at, "2i", count, start - origin)
        return range(start, start + count * size, size)

    def text(self, text):
        return self.add(text.encode() + b"\0")


@dataclass
class ModelBuilder:
    """In Source's axes and units. `body` has, for each body part, its choices, each of which is a list of boxes."""

    body: list = field(default_factory=lambda: [[[Box()]]])
    hulls: list = field(default_factory=lambda: [Box()])
    """Boxes; with `jointed`, each is a solid of its own in the space of its bone."""
    jointed: bool = False
    version: int = 48
    materials: tuple = ("paint",)
    folders: tuple = ("models\\things\\",)
    skins: tuple = ((0,),)
    static: bool = True
    bones: tuple = ((-1, (0, 0, 0)),)
    """A parent and a position each."""
    sequences: dict = field(default_factory=dict)
    """By name: the flags and the bytes of an animation."""
    wide_groups: bool = False
    strips: bool = False
    fix_ups: bool = False

    @property
    def boxes(self):
        return [box for part in self.body for choice in part for box in choice]

    def files(self, stem="models/thing"):
        files = {".mdl": self.mdl(), ".vvd": self.vvd(), ".dx90.vtx": self.vtx()}
        files |= {".phy": self.phy()} if self.hulls else {}
        return {stem + suffix: bytes(data) for suffix, data in files.items()}

    def pack(self, map_builder, stem="models/thing"):
        for name, data in self.files(stem).items():
            map_builder.pack(name, data)

    def mdl(self):
        f = _File(408)
        corners = np.concatenate([box.corners for box in self.boxes])
        f.put(0, "4s2i", b"IDST", self.version, CHECKSUM)
        f.put(92, "9f", *corners.mean(axis=0), *corners.min(axis=0), *corners.max(axis=0))
        f.put(152, "i", 0x10 * self.static)
        places = []
        for at, (parent, position) in zip(f.table(len(self.bones), 216, 156), self.bones, strict=True):
            places.append(np.add(position, places[parent] if parent >= 0 else 0))
            f.put(at + 4, "i", parent)
            f.put(at + 32, "16f", *position, 0, 0, 0, 1, 0, 0, 0, *[0.5] * 3, *[np.pi / 180] * 3)
            f.put(at + 96, "12f", *np.column_stack([np.eye(3), -places[-1]]).ravel())
        animations, sequences = f.table(len(self.sequences), 100, 180), f.table(len(self.sequences), 212, 188)
        for number, (name, (flags, data)) in enumerate(self.sequences.items()):
            f.put(animations[number] + 12, "i", flags)
            f.put(animations[number] + 56, "i", f.add(data) - animations[number])
            f.put(sequences[number] + 4, "i", f.text(name) - sequences[number])
            f.put(sequences[number] + 60, "i", f.add(struct.pack("<h", number)) - sequences[number])
        for at, name in zip(f.table(len(self.materials), 64, 204), self.materials, strict=True):
            f.put(at, "i", f.text(name) - at)
        for at, name in zip(f.table(len(self.folders), 4, 212), self.folders, strict=True):
            f.put(at, "i", f.text(name))
        f.put(220, "3i", len(self.skins[0]), len(self.skins), f.add(np.array(self.skins, "<i2").tobytes()))
        base, first = 1, 0
        for at, part in zip(f.table(len(self.body), 16, 232), self.body, strict=True):
            start = f.add(148 * len(part))
            f.put(at + 4, "3i", len(part), base, start - at)
            base *= len(part)
            for choice_at, choice in zip(range(start, len(f), 148), part, strict=True):
                f.put(choice_at + 80, "2i", 24 * len(choice), 48 * first)
                for number, mesh_at in enumerate(f.table(len(choice), 116, choice_at + 72, choice_at)):
                    f.put(mesh_at, "4i", choice[number].slot, 0, 24, 24 * number)
                first += 24 * len(choice)
        return f

    def vvd(self):
        vertices, fix_ups = np.concatenate([box.vertices() for box in self.boxes]), b""
        count = len(vertices)
        if self.fix_ups:  # the last five come first, as if a coarser level of detail used them
            vertices, fix_ups = np.roll(vertices, 5), struct.pack("<6i", 0, 5, count - 5, 1, 0, 5)
        header = struct.pack("<4s4i28x4i", b"IDSV", 4, CHECKSUM, 1, count, len(fix_ups) // 12, 64, 64 + len(fix_ups), 0)
        return header + fix_ups + vertices.tobytes()

    def vtx(self):
        f = _File(36)
        f.put(0, "i12x2i", 7, CHECKSUM, 1)
        for part_at, part in zip(f.table(len(self.body), 8, 28), self.body, strict=True):
            for choice_at, choice in zip(f.table(len(part), 8, part_at, part_at), part, strict=True):
                (lod_at,) = f.table(1, 12, choice_at, choice_at)
                for mesh_at in f.table(len(choice), 9, lod_at, lod_at):
                    for side, at in enumerate(f.table(6, 25 + 8 * self.wide_groups, mesh_at, mesh_at)):
                        self._strip_group(f, at, side)
        return f

    def _strip_group(self, f, at, side):
        for number, vertex_at in enumerate(f.table(4, 9, at, at)):
            f.put(vertex_at + 4, "H", side * 4 + number)
        runs = [(0, 1, 2, 3, 3)] if self.strips else [(0, 1, 2), (2, 1, 3)]
        indices = [index for run in runs for index in run]
        f.put(f.table(len(indices), 2, at + 8, at)[0], f"{len(indices)}H", *indices)
        for number, strip_at in enumerate(f.table(len(runs), 27 + 8 * self.wide_groups, at + 16, at)):
            f.put(strip_at, "4ihB", len(runs[number]), 3 * number, 4, 0, 1, 1 + self.strips)

    def phy(self):
        solids = [_solid([box]) for box in self.hulls] if self.jointed else [_solid(self.hulls)]
        header = struct.pack("<4i", 16, 0, len(solids), CHECKSUM)
        return header + b"".join(struct.pack("<i", len(solid)) + solid for solid in solids)


def _solid(boxes):
    """Its tree is a chain: each fork has one box on the left, and the others on the right."""
    f, pieces = _File(28 + 48), []
    f.put(0, "4sh", b"VPHY", 0x100)
    for box in boxes:
        pieces.append(f.add(struct.pack("<3ihh", 16 + 3 * 16, box.bone + 1, 0, 3, 0)))
        for corners in ((0, 1, 2), (3, 4, 5), (5, 6, 7)):
            f.add(struct.pack("<4x" + "H2x" * 3, *corners))
        for x, y, z in box.corners * 0.0254:
            f.add(struct.pack("<3f4x", x, -z, y))
    f.put(28 + 32, "i", len(f) - 28)
    for piece in pieces:
        if piece != pieces[-1]:
            f.add(struct.pack("<2i20x", 56, 0))
        f.add(struct.pack("<2i20x", 0, piece - len(f)))
    return f


def vertex_light(colours, *, checksum=CHECKSUM):
    """A `.vhv` from RGB bytes of shape (vertices, 3) or (vertices, 3, 3), after a coarser level of detail."""
    colours = np.array(colours, np.uint8).reshape(len(colours), -1, 3)
    stored = np.concatenate([colours[..., ::-1], colours[..., :1] * 0], axis=-1)
    header = struct.pack("<6i16x", 2, checksum, 4, stored[0].size, len(colours) + 1, 2)
    groups = struct.pack("<3i16x3i16x", 1, 1, 96, 0, len(colours), 108)
    return header + groups + bytes(12) + stored.tobytes()


def with_ambient(data, cube, *, indexed=True):
    """A built map with one ambient cube in every leaf: six grey values below 2, for +X, -X, +Y, -Y, +Z and -Z."""
    words = [round(value * 128) * 0x010101 | 249 << 24 for value in cube]
    leaves = Bsp("map", data).table(Lump.LEAVES).copy()
    if "ambient_cube" in leaves.dtype.names:
        leaves["ambient_cube"].view("<u4")[:] = words
        return replace_lump(data, Lump.LEAVES, leaves)
    if not indexed:
        return replace_lump(data, Lump.LEAF_AMBIENT, np.array([words] * len(leaves), "<u4"))
    data = replace_lump(data, Lump.LEAF_AMBIENT_INDEX, np.array([(1, n) for n in range(len(leaves))], "<u2"))
    return replace_lump(data, Lump.LEAF_AMBIENT, np.array([[*words, 0x808080]] * len(leaves), "<u4"))


def with_lamps(data, *lamps):
    """A built map with these lamps, each a dict of the fields of `ambient.LAMP`."""
    table = np.zeros(len(lamps), ambient.LAMP_WITH_SHADOW_OFFSET if data[4] >= 21 else ambient.LAMP)
    for row, lamp in enumerate(lamps):
        for name, value in lamp.items():
            table[name][row] = value
    return replace_lump(data, Lump.WORLD_LIGHTS, table)
