"""The interface that tests use."""

from dataclasses import replace

import numpy as np

from levelport.formats.source.lumps import Contents
from support.vbsp import container, polygons
from support.vbsp.compiler import compile_lumps
from support.vbsp.props import StaticProp, static_prop_lump
from support.vbsp.shapes import DIRECTIONS, Brush, Displacement, Face, Side, Surface, grid_on, tool_properties


class MapBuilder:
    """Collects the parts of a map and compiles them. All positions are in the world, in Source units.

        b = MapBuilder()
        b.box((-256, -256, -16), (256, 256, 0), "stone/floor", sides={"bottom": "tools/toolsnodraw"})
        door = b.brush_entity("func_door", ("OnOpen", "lamp,TurnOn,,0,-1"), origin=(0, 64, 56))
        b.box((-32, 60, 0), (32, 68, 112), "wood/door", model=door)
        b.entity("info_player_start", origin=(0, 0, 1))
        b.light(lambda positions, normals: 0.5)
        data = b.build(version=21)

    `**surface` stands for the fields of `Surface`. Brushes and their sides can be changed until `build`.
    With `carve`, the parts of faces that solid brushes hide are cut away and the T-junctions are mended;
    without it, every visible side is one face. `sun_shadow_bytes` is 1 or 4 for the data that Counter-Strike: Global
    Offensive keeps for each luxel after each style's light. `cubemaps` is a list of positions.
    """

    def __init__(self, *, carve=False, sun_shadow_bytes=0, **worldspawn):
        self.carve = carve
        self.sun_shadow_bytes = sun_shadow_bytes
        self.entities = []
        self.brushes = []
        self.faces = []
        self.props = []
        self.overlays = []
        self.cubemaps = []
        self.areas = []
        self.files = {}
        self.textures = {}
        self.lights = {False: {}, True: {}}
        self.model_origins = [np.zeros(3)]
        self.entity("worldspawn", **worldspawn)

    def entity(self, classname, /, *pairs, **keys):
        """`pairs` follow `keys` and can repeat. Keys and values may be bytes; a tuple is written `1 2 3`."""
        self.raw_entity(b"{\n%s}\n" % b"".join(map(_entity_line, [("classname", classname), *keys.items(), *pairs])))

    def raw_entity(self, text):
        """Bytes that go into the entity lump as they are, braces included."""
        self.entities.append(text)

    def brush_entity(self, classname, /, *pairs, **keys):
        """Returns the `model` to give its brushes. They are stored relative to the keyword `origin`."""
        origin = keys.get("origin", (0, 0, 0))
        self.model_origins.append(np.array(origin.split() if isinstance(origin, str) else origin, float))
        model = len(self.model_origins) - 1
        self.entity(classname, *pairs, model=f"*{model}", **keys)
        return model

    def box(self, mins, maxs, material=Surface.material, **options):
        """A brush along the axes. `options` are those of `brush`."""
        distances = np.column_stack([np.negative(mins), maxs]).ravel()
        return self.brush(zip(DIRECTIONS.values(), distances, strict=True), material, **options)

    def hull(self, points, material=Surface.material, **options):
        """The convex brush around some points. `options` are those of `brush`."""
        return self.brush(polygons.hull_planes(points), material, **options)

    def brush(
        self,
        planes,
        material=Surface.material,
        *,
        contents=None,
        model=0,
        sides=None,
        bevels=False,
        thin=False,
        **surface,
    ):
        """A convex brush from (outward normal, distance) pairs.

        `contents` is by default that of the tool material, or SOLID. `sides` maps directions, as `Brush.side` takes
        them, to a material or to a dict of `Surface` fields. `bevels` completes the six axial sides that real brushes
        begin with. `thin` sets that byte on every side.
        """
        planes = [(polygons.unit(normal), distance / np.linalg.norm(normal)) for normal, distance in planes]
        contents = tool_properties(material)[1] if contents is None else contents
        made = [Side(*plane, polygons.on_plane(*plane, planes), Surface(material, **surface)) for plane in planes]
        brush = Brush(made, int(contents), model)
        for direction, change in (sides or {}).items():
            side = brush.side(direction)
            side.surface = replace(side.surface, **({"material": change} if isinstance(change, str) else change))
        if bevels:
            _add_bevels(brush)
        for side in brush.sides:
            side.thin = thin
        self.brushes.append(brush)
        return brush

    def face(self, points, material=Surface.material, *, model=0, **surface):
        """A convex face without a brush. `points` run clockwise when seen from the front."""
        polygon = np.array(points, float)
        self.faces.append(
            Face(polygon, polygons.unit(polygons.area_vector(polygon)), Surface(material, **surface), model)
        )
        return self.faces[-1]

    def displacement(
        self, corners, material=Surface.material, *, power=2, start=0, offsets=0, alphas=0,
        contents=Contents.SOLID, collision_flags=0, **surface,
    ):  # fmt: skip
        """Terrain on four `corners`, clockwise from the front; its grid begins at `corners[start]`.

        `offsets` (vectors, or heights along the normal) and `alphas` (0-255) are each one value, an array of
        (rows, columns), or a function of the flat grid's positions. `collision_flags` are bits 1-3 of the record's.
        """
        face = self.face(corners, material, **surface)
        corners, side = np.roll(face.polygon, -start, axis=0), 2**power + 1
        flat = grid_on(corners, side, side)
        offsets, alphas = (np.asarray(value(flat) if callable(value) else value, float) for value in (offsets, alphas))
        if offsets.ndim in (0, 2):
            offsets = offsets[..., None] * face.normal
        offsets, alphas = np.broadcast_to(offsets, flat.shape), np.broadcast_to(alphas, (side, side))
        face.displacement = Displacement(corners, power, offsets, alphas, int(contents), 1 << 31 | collision_flags)
        return face.displacement

    def overlay(self, material, origin, corners, faces, *, normal=(0, 0, 1), across=(1, 0, 0), order=0, mirrored=False):
        """`corners` are four (x, y) with x along `across`, from the picture's top left round by its bottom left.

        `faces` count in the order of compiling: brush sides, then loose faces and displacements.
        """
        stored = np.column_stack([corners, [*across, mirrored]])
        self.overlays.append((material, {
            "face_count_and_order": order << 14 | len(faces), "faces": [*faces, *[0] * (64 - len(faces))],
            "u": (0, 1), "v": (0, 1), "corners": stored, "origin": origin, "normal": normal,
        }))  # fmt: skip

    def room(self, mins, maxs, material=Surface.material):
        """Six walls around this space, drawn on the inside."""
        for index, inward in enumerate(("east", "west", "north", "south", "top", "bottom")):
            box, (axis, is_high) = np.array([mins, maxs]), divmod(index, 2)
            box[1 - is_high, axis] = box[is_high, axis] + (16 if is_high else -16)
            self.box(*np.sort(box, axis=0), "tools/toolsnodraw", sides={inward: material})

    def area(self, mins, maxs):
        """Makes the open leaves within this box an area. Without a call, all open leaves are one area."""
        self.areas.append(np.array([mins, maxs]))

    def light(self, function, *, style=0, hdr=False):
        """Bake `function(positions, normals)`: arrays of (n, 3) to linear light that broadcasts to (n, 3).

        Lightmaps reach a little past their faces. Where the function gives NaN, it is asked again just inside the face.
        Call this once for each style, and for LDR, HDR or both. Without a call the map has no lighting.
        """
        self.lights[hdr][style] = function

    def texture(self, material, size=(64, 64), reflectivity=(0.5, 0.5, 0.5)):
        """What the map records about a material's texture. Other materials get these defaults."""
        self.textures[material] = size, reflectivity

    def pack(self, name, data):
        """Add a file to the map's zip, under exactly this name."""
        self.files[name] = data.encode() if isinstance(data, str) else bytes(data)

    def static_prop(self, model, origin=(0, 0, 0), **fields):
        """`fields` are those of `StaticProp`."""
        self.props.append(StaticProp(model, origin, **fields))

    def build(self, version=20, *, l4d2_order=False, lzma=False, prop_version=None):
        """The map's bytes. `prop_version` is by default one that is common in maps of this `version`."""
        prop_version = prop_version or {19: 5, 20: 10}.get(version, 11)
        game_lumps = [
            (b"sprp", prop_version, static_prop_lump(self.props, prop_version, version)),
            (b"dprp", 4, bytes(12)),
        ]
        return container.write_map(
            compile_lumps(self, version), game_lumps, self.files, version=version, l4d2_order=l4d2_order, lzma=lzma
        )


def _entity_line(pair):
    return b'"%s" "%s"\n' % tuple(map(_entity_text, pair))


def _entity_text(value):
    if isinstance(value, bytes):
        return value
    if isinstance(value, str):
        return value.encode()
    return " ".join(f"{number:.10g}" for number in np.ravel(value)).encode()


def _add_bevels(brush):
    axial = []
    for direction in np.array(list(DIRECTIONS.values()), float):
        side = brush.side(direction)
        if side.normal @ direction < 1 - 1e-9:
            side = Side(direction, (brush.points @ direction).max(), np.zeros((0, 3)), side.surface, bevel=True)
        axial.append(side)
    brush.sides = axial + [side for side in brush.sides if not any(side is first for first in axial)]
