"""Writes `courtyard.bsp`, the example map. Run it from a checkout: `python examples/make_courtyard.py [OUTPUT]`.

Lengths are in Source units (a player is 72 tall); X is east, Y is north and Z is up.
"""

import sys
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))  # the map writer lives with the tests

import courtyard_art as art
from courtyard_light import Baker, Lamp

from levelport.formats.source.lumps import Contents, SurfaceFlag
from levelport.formats.source.vtf import write_vtf
from support.vbsp import MapBuilder

NODRAW = "tools/toolsnodraw"
SKY = "tools/toolsskybox"
EAST, NORTH = 416, 352  # the inner faces of the walls; west and south mirror them
WALL_TOP, CEILING = 128, 448
FRONT = 128  # the south face of the house and of the terrace
TERRACE_TOP = 64
SUN_PITCH, SUN_YAW = -40, 152  # the way that the light travels

# name: (painting, units per texel, shader, further parameters)
MATERIALS = {
    "stone": (art.stone, 0.5, "LightmappedGeneric", {"$surfaceprop": "rock"}),
    "paving": (art.paving, 0.375, "LightmappedGeneric", {"$surfaceprop": "rock"}),
    "trim": (art.trim, 1, "LightmappedGeneric", {"$surfaceprop": "rock"}),
    "brick": (art.brick, 0.375, "LightmappedGeneric", {"$surfaceprop": "brick"}),
    "wood": (art.wood, 0.5, "LightmappedGeneric", {"$surfaceprop": "wood"}),
    "roof": (art.roof, 0.75, "LightmappedGeneric", {"$surfaceprop": "tile"}),
    "leaves": (art.leaves, 0.75, "LightmappedGeneric", {"$surfaceprop": "grass"}),
    "dirt": (art.dirt, 0.75, "LightmappedGeneric", {"$surfaceprop": "dirt"}),
    "lawn": (art.grass, 0.75, "WorldVertexTransition", {"$basetexture2": "courtyard/dirt", "$surfaceprop": "grass"}),
    "sign": (art.sign, 0.375, "LightmappedGeneric", {"$surfaceprop": "wood"}),
    "railing": (art.railing, 0.5, "LightmappedGeneric", {"$alphatest": 1, "%compilepassbullets": 1}),
    "glass": (art.glass, 1, "LightmappedGeneric", {"$translucent": 1, "$surfaceprop": "glass"}),
    "water": (art.water, 1, "LightmappedGeneric", {"$translucent": 1, "$alpha": 0.75, "%compilewater": 1}),
    "lamp": (art.lamp, 1, "UnlitGeneric", {}),
}
SEE_THROUGH = {"railing": Contents.GRATE, "glass": Contents.WINDOW, "water": Contents.WATER}


def look(name, **changes):
    """The surface keywords of one of our materials."""
    flags = {"lamp": SurfaceFlag.NO_LIGHT}.get(name, SurfaceFlag.TRANSLUCENT * (name in SEE_THROUGH))
    return {"material": f"courtyard/{name}", "texture_scale": MATERIALS[name][1], "luxel": 8, "flags": flags, **changes}


def pane(b, mins, maxs, name, *directions):
    """A brush that light passes through, drawn on the given sides only."""
    sides = dict.fromkeys(directions, look(name, luxel=16))
    b.box(mins, maxs, NODRAW, contents=SEE_THROUGH[name] | Contents.TRANSLUCENT, sides=sides)


def turned(b, centre, profile, name, corners=8):
    """A smoothly shaded solid around a vertical axis, from (radius, height) pairs."""
    angles = np.arange(corners) * 2 * np.pi / corners
    ring = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(corners)])
    points = np.concatenate([ring[: corners if radius else 1] * radius + (*centre, z) for radius, z in profile])
    brush = b.hull(points, bevels=True, **look(name))
    for side in brush.sides:
        if abs(side.normal[2]) < 0.9:
            side.surface.normals = lambda positions: (positions - (*centre, 0)) * (1, 1, 0) + (0, 0, 4)


def around(inner, width, bottom, top):
    """The four boxes of a frame around the rectangle (west, south, east, north)."""
    west, south, east, north = inner
    return [
        ((west - width, south - width, bottom), (east + width, south, top)),
        ((west - width, north, bottom), (east + width, north + width, top)),
        ((west - width, south, bottom), (west, north, top)),
        ((east, south, bottom), (east + width, north, top)),
    ]


def add_enclosure(b):
    yard, outer = (-EAST, -NORTH, EAST, NORTH), (-EAST - 16, -NORTH - 16, EAST + 16, NORTH + 16)
    b.box((*outer[:2], -16), (*outer[2:], 0), NODRAW)
    b.box((-224, -NORTH, -16), (160, NORTH, 0), NODRAW, sides={"top": look("paving")})
    b.box((-EAST, -32, -16), (-224, FRONT, 0), NODRAW, sides={"top": look("paving")})
    b.box((160, 32, -16), (EAST, NORTH, 0), NODRAW, sides={"top": look("paving")})
    inwards = ("north", "south", "east", "west")
    for box, inward in zip(around(yard, 16, 0, WALL_TOP), inwards, strict=True):
        b.box(*box, NODRAW, sides={inward: look("stone", luxel=12)})
    for box in around((-EAST + 4, -NORTH + 4, EAST - 4, NORTH - 4), 20, WALL_TOP, WALL_TOP + 8):
        b.box(*box, **look("trim", luxel=24))
    for box in around(yard, 16, WALL_TOP + 8, CEILING):
        b.box(*box, "tools/toolsplayerclip")
    for box, inward in zip(around(outer, 16, -16, CEILING), inwards, strict=True):
        b.box(*box, NODRAW, sides={inward: {"material": SKY, "luxel": 64}})
    b.box((*outer[:2], CEILING), (*outer[2:], CEILING + 16), NODRAW, sides={"bottom": {"material": SKY, "luxel": 64}})


def add_lawn(b, west, south, east, north):
    """A bed of mounds with a worn track. Its edges lie at ground level, inside the kerb and the walls."""

    def heights(flat):
        x, y = (flat[..., 0] - west) / (east - west), (flat[..., 1] - south) / (north - south)
        mound = np.sin(np.pi * x) * np.sin(np.pi * y)
        return mound.round(6) * (30 + 12 * np.sin(flat[..., 0] / 31) * np.cos(flat[..., 1] / 43))

    def wear(flat):
        track = north - 110 + 40 * np.sin(flat[..., 0] / 60)
        return 255 * art.ramp(np.abs(flat[..., 1] - track), 44, 8)

    corners = [(west, south, 0), (west, north, 0), (east, north, 0), (east, south, 0)]
    b.displacement(corners, power=4, offsets=heights, alphas=wear, **look("lawn"))
    inner = west if west > 0 else east
    b.box((inner - 4, south, 0), (inner + 4, north - 4, 6), **look("trim", luxel=16))
    b.box((max(west - 4, -EAST), north - 4, 0), (min(east + 4, EAST), north + 4, 6), **look("trim", luxel=16))


def add_garden(b):
    add_lawn(b, 160, -NORTH, EAST, 32)
    add_lawn(b, -EAST, -NORTH, -224, -32)
    for centre, height in [((300, -8), 200), ((232, -290), 230), ((-262, -64), 184)]:
        turned(b, centre, [(5, 0), (5, 48)], "wood", corners=4)
        turned(b, centre, [(14, 44), (27, 72), (21, height * 0.65), (0, height)], "leaves", corners=6)
    pool = (-80, -112, 80, 0)
    for box in around(pool, 12, 0, 16):
        b.box(*box, **look("trim"))
    pane(b, (*pool[:2], 0), (*pool[2:], 12), "water", "top")
    turned(b, (0, -56), [(10, 0), (6, 36)], "trim")
    turned(b, (0, -56), [(6, 36), (22, 46)], "trim")


def add_terrace(b):
    top = TERRACE_TOP
    b.box((-EAST, FRONT, 0), (-64, NORTH, top), sides={"top": look("paving")}, **look("stone"))
    for step in range(1, top // 8):
        b.box(
            (-240, FRONT - 14 * (8 - step), 0),
            (-144, FRONT - 14 * (7 - step), 8 * step),
            sides={"top": look("trim")},
            **look("paving"),
        )
    for x in (-252, -144):
        slope = [(FRONT - 108, 0), (FRONT - 108, 16), (FRONT, top + 12), (FRONT, 0)]
        b.hull([(side, y, z) for side in (x, x + 12) for y, z in slope], bevels=True, **look("stone"))
    pane(b, (-EAST, FRONT + 3, top), (-252, FRONT + 5, top + 32), "railing", "south", "north")
    pane(b, (-132, FRONT + 3, top), (-76, FRONT + 5, top + 32), "railing", "south", "north")
    pane(b, (-71, FRONT + 12, top), (-69, NORTH, top + 32), "railing", "west", "east")
    for x in (-252, -144, -76):
        b.box((x, FRONT, top), (x + 12, FRONT + 12, top + 40), **look("trim"))

    # A pergola, for its shadows.
    for y in (184, 312):
        for x in (-256, -104):
            b.box((x, y, top), (x + 8, y + 8, top + 104), **look("wood", luxel=16))
        b.box((-272, y, top + 104), (-80, y + 8, top + 112), **look("wood", luxel=16))
    for x in range(-256, -96, 38):
        b.box((x, 168, top + 112), (x + 8, 336, top + 118), **look("wood", luxel=16))


def add_lookout(b):
    """A tower in the corner of the terrace, with a ladder up its south side."""
    top, south = 224, 240
    b.box((-EAST, south, TERRACE_TOP), (-304, NORTH, top), sides={"top": look("paving")}, **look("stone", luxel=12))
    for x in (-EAST, -324):
        for y in (south, NORTH - 20):
            b.box((x, y, top), (x + 20, y + 20, top + 24), **look("stone", luxel=12))
    for x in (-376, -347):
        b.box((x, south - 4, TERRACE_TOP), (x + 3, south, top), **look("wood", luxel=32))
    for z in range(TERRACE_TOP + 12, top, 16):
        b.box((-373, south - 3, z), (-347, south - 1, z + 3), **look("wood", luxel=32))
    b.box((-376, south - 6, TERRACE_TOP), (-344, south, top), "tools/toolsinvisibleladder")


def add_house(b):
    """One room. Beside the door in its front, it has an open doorway to the west."""
    west, back, eaves, inside = 32, NORTH - 16, 144, FRONT + 16
    for x0, x1, z0, z1 in [
        (west, 104, 0, eaves), (104, 160, 100, eaves), (160, 240, 0, eaves),
        (240, 336, 0, 40), (240, 336, 104, eaves), (336, EAST, 0, eaves),
    ]:  # fmt: skip
        b.box((x0, FRONT, z0), (x1, inside, z1), **look("brick"))
    for y0, y1, z0 in [(inside, 200, 0), (200, 264, 104), (264, back, 0)]:
        b.box((west, y0, z0), (west + 16, y1, eaves), **look("brick"))
    b.box((west, back, 0), (EAST, NORTH, eaves), **look("brick", luxel=16))
    b.box((EAST - 16, inside, 0), (EAST, back, eaves), **look("brick", luxel=16))
    ridge = (FRONT + NORTH) / 2
    gable = [(x, y, z) for x in (west, EAST) for y, z in [(FRONT, eaves), (NORTH, eaves), (ridge, eaves + 84)]]
    b.hull(gable, bevels=True, sides={"bottom": look("wood", luxel=16)}, **look("brick", luxel=16))
    for edge, outward in [(FRONT - 12, -1), (NORTH + 12, 1)]:
        section = [(y, z + lift) for y, z in [(edge, eaves - 9), (ridge, eaves + 84)] for lift in (0, 8)]
        tiles = {(0, outward, 1.4): look("roof", luxel=24)}
        b.hull(
            [(x, *point) for x in (west - 12, EAST) for point in section],
            bevels=True,
            sides=tiles,
            **look("wood", luxel=24),
        )

    pane(b, (240, FRONT + 7, 40), (336, FRONT + 9, 104), "glass", "south", "north")
    b.box((286, FRONT + 4, 40), (290, FRONT + 12, 104), **look("wood", luxel=16))
    b.box((240, FRONT + 4, 76), (336, FRONT + 12, 80), **look("wood", luxel=16))
    b.box((234, FRONT - 5, 34), (342, FRONT, 40), **look("trim"))
    lettering = look("sign", texture_axes=np.array([(1, 0, 0, -84), (0, 0, -1, 128)]) / MATERIALS["sign"][1])
    b.box((84, FRONT - 3, 104), (180, FRONT, 128), sides={"south": lettering}, **look("wood"))
    for mins, size in [((356, 80, 0), 40), ((318, 90, 0), 28), ((340, 280, 0), 48)]:
        b.box(mins, np.add(mins, size), **look("wood"))

    door = b.brush_entity(
        "func_door", targetname="front_door", origin=(132, FRONT + 8, 50), movedir=(0, 0, 0), speed=100, wait=4, lip=4
    )
    b.box(
        (104, FRONT + 6, 0),
        (160, FRONT + 10, 100),
        NODRAW,
        sides=dict.fromkeys(("south", "north"), look("wood")),
        model=door,
    )
    button = b.brush_entity(
        "func_button", ("OnPressed", "front_door,Open,,0,-1"),
        targetname="door_button", origin=(176, FRONT - 1, 52), spawnflags=1025, wait=1,
    )  # fmt: skip
    b.box(
        (172, FRONT - 2, 48),
        (180, FRONT, 56),
        sides={"north": {"material": NODRAW, "flags": None}},
        model=button,
        **look("trim"),
    )


def add_light(b):
    """The light entities, and lightmaps that agree with them."""
    sun, sky, bulb = (255, 240, 214, 410), (196, 216, 255, 100), (255, 206, 140, 190)
    b.entity("light_environment", origin=(0, 0, 320), angles=(0, SUN_YAW, 0), pitch=SUN_PITCH, _light=sun, _ambient=sky)
    hanging, spot = (224, 240, 108), (12, 232, 116)
    b.entity("light", origin=hanging, targetname="room_lamp", _light=bulb)
    b.entity("light_spot", origin=spot, angles=(-90, 0, 0), pitch=-90, _light=bulb, _inner_cone=30, _cone=50)
    b.box((223, 239, 124), (225, 241, 144), **look("wood"))
    b.box((8, 230, 128), (32, 234, 132), **look("wood"))
    b.box((219, 235, 112), (229, 245, 124), **look("lamp"))
    b.box((8, 228, 118), (16, 236, 128), **look("lamp"))

    def linear(light):
        return (np.array(light[:3]) / 255) ** 2.2 * light[3] / 255

    def casts_shadow(brush):
        return brush.contents & Contents.SOLID and not {side.surface.material for side in brush.sides} & {
            SKY,
            "courtyard/lamp",
        }

    pitch, yaw = np.radians([SUN_PITCH, SUN_YAW])
    towards_sun = -np.array([np.cos(pitch) * np.cos(yaw), np.cos(pitch) * np.sin(yaw), np.sin(pitch)])
    lamps = [Lamp(hanging, linear(bulb)), Lamp(spot, linear(bulb), direction=(0, 0, -1))]
    bounce = np.array([0.23, 0.2, 0.16])
    b.light(Baker(list(filter(casts_shadow, b.brushes)), towards_sun, linear(sun), linear(sky), bounce, lamps))


def pack_material(b, name, shader, parameters):
    lines = "".join(f'\t"{key}" "{value}"\n' for key, value in parameters.items())
    b.pack(f"materials/{name}.vmt", f'"{shader}"\n{{\n{lines}}}\n')


def add_art(b):
    for short_name, (paint, _, shader, parameters) in MATERIALS.items():
        name, image = f"courtyard/{short_name}", art.encode(paint())
        pack_material(b, name, shader, {"$basetexture": name, **parameters})
        b.pack(f"materials/{name}.vtf", write_vtf(image))
        b.texture(name, (image.width, image.height), image.linear()[..., :3].mean(axis=(0, 1)))
    for part in ("side", "top"):
        image = art.encode(art.sky(overhead=part == "top"), compress=False)
        b.pack(f"materials/skybox/courtyard_{part}.vtf", write_vtf(image, clamp_u=True, clamp_v=True))
    for face in ("ft", "bk", "lf", "rt", "up", "dn"):
        texture = f"skybox/courtyard_{'top' if face in ('up', 'dn') else 'side'}"
        pack_material(
            b, f"skybox/courtyard{face}", "UnlitGeneric", {"$basetexture": texture, "$nofog": 1, "$ignorez": 1}
        )


def build():
    b = MapBuilder(carve=True, message="Courtyard", skyname="courtyard")
    b.entity("info_player_start", origin=(-56, -280, 1), angles=(0, 84, 0))
    for add in (add_enclosure, add_garden, add_terrace, add_lookout, add_house, add_light, add_art):
        add(b)
    return b.build(version=20, lzma=True)  # compressed as Team Fortress 2 maps are


if __name__ == "__main__":
    output = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("courtyard.bsp")
    output.write_bytes(build())
    print(f"{output}: {output.stat().st_size:,} bytes")
