"""Small levels built by hand, for the tests of passes and exporters."""

import io
import wave
from itertools import product

import numpy as np

from levelport.core.arrays import starts_of
from levelport.core.colour import pack_rgb9e5
from levelport.core.images import Image, PixelFormat
from levelport.core.ledger import Origin
from levelport.level import (
    AmbientField,
    Blend,
    Brushes,
    Collider,
    ColliderKind,
    Emitter,
    Entity,
    Environment,
    Fog,
    Hulls,
    Instance,
    Layer,
    Level,
    Light,
    LightKind,
    Link,
    Material,
    Mesh,
    MissingModel,
    Mover,
    Navigation,
    Pickup,
    PickupKind,
    Placement,
    Probe,
    Property,
    Provenance,
    Sky,
    SkyGradient,
    Sound,
    Soundscape,
    Space,
    Speaker,
    Surface,
    Texture,
    Transform,
    Travel,
    Volume,
    VolumeKind,
    Zone,
    Zones,
)

AWKWARD_TEXT = 'say "hi" \\ [b]%s[/b]\n\t<é中😀>'
LOOKING_DOWN = ((1.0, 0.0, 0.0), (0.0, 0.0, 1.0), (0.0, -1.0, 0.0))
QUARTER_TURN = ((0.0, 0.0, 1.0), (0.0, 1.0, 0.0), (-1.0, 0.0, 0.0))
MIRRORED = ((-2.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 0.5))


def at(x, y, z):
    return Transform(origin=(float(x), float(y), float(z)))


def bare_level(name="bare", **fields):
    """A level that holds nothing but the given fields."""
    space = Space(((1.0, 0.0, 0.0), (0.0, 0.0, 1.0), (0.0, -1.0, 0.0)), 0.0254)
    return Level(name, Provenance(f"{name}.bsp", "ab" * 32, "source", 20), space, **fields)


def quad_mesh(name="quad", *, size=2.0, materials=(0,), lightmap=None, blend_alpha=None):
    """One square for each material, facing up at y = 0. The first is centred on the origin; others follow along +X."""
    count = len(materials)
    uvs = np.tile(np.array([(0, 0), (0, 1), (1, 1), (1, 0)], np.float32), (count, 1))
    positions = np.zeros((4 * count, 3), np.float32)
    positions[:, ::2] = (uvs - 0.5) * size
    positions[:, 0] += np.repeat(np.arange(count), 4) * size
    colours = None
    if blend_alpha is not None:
        colours = np.full((4 * count, 4), 255, np.uint8)
        colours[:, 3] = np.tile(blend_alpha, count)
    return Mesh(
        name,
        positions,
        normals=np.tile(np.array([0, 1, 0], np.float32), (4 * count, 1)),
        uvs=uvs,
        triangles=(np.array([(0, 1, 2), (0, 2, 3)]) + 4 * np.arange(count)[:, None, None]).reshape(-1, 3),
        surfaces=tuple(Surface(material, lightmap, 4 * i, 4, 2 * i, 2) for i, material in enumerate(materials)),
        lightmap_uvs=None if lightmap is None else uvs * 0.5 + 0.25,
        colours=colours,
    )


def box_corners(low, high):
    return np.array(list(product(*zip(low, high, strict=True))), np.float32)


def wedge_corners():
    """A ramp over x from 10 to 12 and z from -1 to 1, rising along +X from y = 0 to y = 1."""
    return np.array([(x, y, z) for x, y in ((10, 0), (12, 0), (12, 1)) for z in (-1, 1)], np.float32)


def hulls_of(*corners):
    points = np.concatenate([np.zeros((0, 3), np.float32), *corners])
    return Hulls(points, starts_of(np.array([len(hull) for hull in corners], np.int64)))


def flat_image(rgba, size=4):
    return Image.from_rgba(np.full((size, size, 4), rgba, np.uint8))


def red_dxt1_image():
    return Image(PixelFormat.DXT1, 4, 4, [bytes.fromhex("00f8 0000 00000000")] * 3)


def lightmap_page(light=(0.5, 0.5, 0.5), size=4):
    texels = pack_rgb9e5(np.full((size, size, 3), light, np.float32))
    return Image(PixelFormat.RGB9E5, size, size, [texels.astype("<u4").tobytes()])


def floor_brushes():
    """The slab under the floor of `sample_level`."""
    planes = [(1, 0, 0, 4), (-1, 0, 0, 4), (0, 1, 0, 0), (0, -1, 0, 1), (0, 0, 1, 4), (0, 0, -1, 4)]
    return Brushes(
        hulls_of(box_corners((-4, -1, -4), (4, 0, 4))),
        subtracts=np.array([0]),
        entities=np.array([-1]),
        side_starts=np.array([0, 6]),
        side_planes=np.array(planes, np.float32),
        side_materials=np.array([-1, -1, 0, -1, -1, -1]),
        side_texture_axes=np.tile(np.array([(1, 0, 0, 0), (0, 0, 1, 0)], np.float32), (6, 1, 1)),
        material_names=("brick/floor",),
    )


def sample_level():
    """A level with every feature. Seen from above, along z = 0 unless it says otherwise:

    x -4..4    a lightmapped floor at y = 0, on a box
    x 10..12   a ramp (a hull without a mesh)
    x 18..22   blended terrain at y = 0, on triangles
    x 29..31   water, up to y = 1
    x 40       a crate with its top at y = 1; at x 50, a mirrored and scaled one
    x 60       a crate that starts hidden and without collision
    z 10       one square for each other kind of material, from x = 0
    z -6       a door, and at z -10 its trigger
    """
    terrain = quad_mesh("terrain", size=4, materials=(1,), lightmap=1, blend_alpha=(0, 0, 255, 128))
    level = bare_level(
        "sample",
        environment=Environment((0.2, 0.3, 0.5), (0.1, 0.1, 0.1), "sky_day"),
        entities=_sample_entities(),
        links=[Link("3", "OnStartTouch", "door", "Open", "", 0.5, 1), Link("3", "OnEndTouch", "door", "Close")],
        lights=_sample_lights(),
        instances=[
            Instance("world", 0, (0, 2)),
            Instance("terrain", 1, (1,), transform=at(20, 0, 0)),
            Instance("swatches", 2, transform=at(0, 0, 10)),
            Instance("crate", 3, (4,), transform=at(40, 1, 0)),
            Instance("crate", 3, (4,), transform=Transform(MIRRORED, (50.0, 1.0, 0.0))),
            Instance("hidden", 3, (4,), transform=at(60, 1, 0), visible=False, collides=False),
            Instance("leaf", 3, (4,), entity="2", transform=at(0, 1, 0)),
            Instance("volume", None, (3,), entity="3"),
        ],
        meshes=[
            quad_mesh("floor", size=8, lightmap=0),
            terrain,
            quad_mesh("swatches", materials=(2, 3, 4, 5, 6, 7)),
            quad_mesh("crate", size=1),
        ],
        colliders=[
            Collider(ColliderKind.SOLID, hulls=hulls_of(box_corners((-4, -1, -4), (4, 0, 4)), wedge_corners())),
            Collider(ColliderKind.SOLID, triangles=terrain.positions[terrain.triangles]),
            Collider(ColliderKind.WATER, blocks=False, hulls=hulls_of(box_corners((29, 0, -1), (31, 1, 1)))),
            Collider(ColliderKind.TRIGGER, blocks=False, hulls=hulls_of(box_corners((-1, 0, -1), (1, 2, 1)))),
            Collider(ColliderKind.SOLID, hulls=hulls_of(box_corners((-0.5, -1, -0.5), (0.5, 0, 0.5)))),
        ],
        brushes=floor_brushes(),
        materials=[
            Material("brick/floor", texture=0),
            Material("nature/blend", texture=0, second_texture=1),
            Material("metal/fence", texture=2, blend=Blend.MASK, mask_threshold=0.3, two_sided=True),
            Material("glass/pane", colour=(0.5, 0.8, 1.0), opacity=0.25, blend=Blend.ALPHA),
            Material("effects/glow", texture=1, blend=Blend.ADD, unlit=True),
            Material("decals/stain", texture=1, blend=Blend.MULTIPLY),
            Material("signs/exit", colour=(0.0, 1.0, 0.0), unlit=True),
            Material("gone/missing", colour=(0.5, 0.5, 0.5), found=False),
        ],
        textures=[
            Texture("brick/floor", red_dxt1_image()),
            Texture("nature/grass", flat_image((0, 128, 0, 255))),
            Texture("metal/fence", flat_image((200, 200, 200, 128)), clamp_u=True),
            Texture("unused", flat_image((0, 0, 255, 255))),
        ],
        lightmaps=[lightmap_page(), lightmap_page((3.0, 1.5, 0.75))],
    )
    brushes = level.ledger["brushes"]
    brushes.read, brushes.converted = 4, 1
    brushes.omit("hint", 2)
    brushes.fail("encloses nothing")
    level.ledger["entities"].read = level.ledger["entities"].converted = len(level.entities)
    level.ledger.note("missing-material", "The material was not found.", "gone/missing")
    return level


def _sample_entities():
    typed = (
        Property("Health", 100),
        Property("Speed", 1.5),
        Property("Locked", True),
        Property("Blob", b"\x00\xff"),
        Property("Keys", (1, 2.5, "three")),
        Property("Region", {"zone": 2, "far": float("inf")}),
        Property("Home", Placement((1.0, 2.0, 3.0))),
        Property("Broken", float("nan")),
    )
    outputs = (Property("OnStartTouch", "door,Open,,0.5,1"), Property("note", "first"), Property("note", "second"))
    return [
        Entity("0", "worldspawn", properties=(Property("message", AWKWARD_TEXT),)),
        Entity("1", "info_player_start", transform=Transform(QUARTER_TURN, (1.0, 0.0, 2.0)), is_spawn=True),
        Entity("2", "func_door", "door", at(0, 0, -6), Placement((0.0, 236.22, 0.0)), typed),
        Entity("3", "trigger_multiple", transform=at(0, 0, -10), properties=outputs),
        Entity("4", "light", "lamp", at(0, 3, 0)),
        Entity("5", "light_spot", "lamp", at(40, 4, 0)),
    ]


def _sample_lights():
    down = Transform(LOOKING_DOWN)
    return [
        Light(LightKind.POINT, (1.0, 0.8, 0.6), 9.0, "4", falloff=2.0, range=12.0, baked=True),
        Light(LightKind.SPOT, (1.0, 1.0, 1.0), 3.0, "5", down, 1.0, 10.0, inner_angle=20.0, outer_angle=40.0),
        Light(LightKind.SUN, (1.0, 0.9, 0.8), 0.8, transform=down, baked=True),
        Light(LightKind.POINT, (1.0, 0.0, 0.0), 1.0, transform=at(0, 2, 10), range=5.0, enabled=False),
    ]


def image_of(*rows):
    return Image.from_rgba(np.array(rows, np.uint8))


def outdoor_level():
    """What Unreal's maps hold and `sample_level` lacks. Seen from above, along z = 0:

    x -4..4        terrain: red, with blue painted over its half at +X, and green over the quarter at -X, -Z
    x 10, 14, 18   a crate of two squares; with other materials; with baked light
    x 20..32       one square for each other kind of material, the last of which shows the sky
    y 100          the sky's scenery
    """
    clear, solid = (0, 0, 0, 0), (0, 0, 0, 255)
    tiled, fog = ((8.0, 0.0, 0.0), (0.0, 8.0, 0.0)), Fog((0.5, 0.5, 0.6), 10.0, 80.0)
    layers = (Layer("water", (0.0, 0.0, 1.0), coverage=1), Layer("grass", texture=2, uv_transform=tiled, coverage=3))
    light = np.repeat(np.array([(64, 64, 64, 0), (255, 128, 0, 0)], np.uint8), 4, axis=0)
    skins = (Property("Skins", "Crates.Old", "object", 1), Property("Style", "STY_Masked", "ERenderStyle"))
    return bare_level(
        "outdoors",
        environment=Environment(fog=fog),
        entities=[
            Entity("Zone0", "ZoneInfo"),
            Entity("Brush0", "Brush", transform=at(0, 5, 0), editor_only=True),
            Entity("Lift0", "Mover", transform=at(14, 0, 0), properties=skins),
            Entity("Pad0", "JumpPad"),
            Entity("Health0", "HealthPack"),
            Entity("Cloud0", "StaticMeshActor", transform=at(0, 100, 0)),
        ],
        instances=[
            Instance("terrain", 0),
            Instance("crate", 1, transform=at(10, 0, 0)),
            Instance("skinned", 1, entity="Lift0", materials=(2, 1)),
            Instance("lit", 1, transform=at(18, 0, 0), vertex_light=light),
            Instance("swatches", 2, transform=at(21, 0, 0)),
            Instance("dome", 1, transform=at(0, 101, 0), in_sky=True),
            Instance("cloud", 1, entity="Cloud0", in_sky=True),
        ],
        meshes=[
            quad_mesh("terrain", size=8),
            quad_mesh("crate", size=1, materials=(1, 1)),
            quad_mesh("swatches", materials=(3, 4, 5, 6, 7, 8)),
        ],
        materials=[
            Material("ground", texture=0, uv_transform=tiled, layers=layers),
            Material("crate", texture=2),
            Material("belt", texture=0, uv_transform=((0.0, 2.0, 0.5), (3.0, 1.0, 0.0)), uv_speed=(0.25, 0.0)),
            Material("grate", texture=0, opacity_texture=1, blend=Blend.MASK),
            Material("lava", texture=0, glow=(2.0, 1.0, 0.0), glow_texture=2),
            Material("panel", texture=0, glow=(1.0, 1.0, 1.0), glow_texture=2, glow_mask=1),
            Material("screen", texture=0, unlit=True, glow=(1.0, 1.0, 1.0), glow_texture=2),
            Material("bumps", normal_texture=4),
            Material("backdrop", shows_sky=True),
        ],
        textures=[
            Texture("red", red_dxt1_image()),
            Texture("right", image_of([clear] * 4 + [solid] * 4), True, True),
            Texture("green", flat_image((0, 255, 0, 255))),
            Texture("corner", image_of(*[[solid] * 4 + [clear] * 4] * 4, *[[clear] * 8] * 4), True, True),
            Texture("tilted", flat_image((128, 200, 230, 255))),
        ],
        sky=Sky(at(0, 99, 0), fog=fog),
        zones=Zones(
            (Zone(None), Zone("Zone0", (0.1, 0.2, 0.3), fog)), np.array([(1.0, 0, 0, 5)]), np.array([(-1, -2)])
        ),
        sounds=[Sound("Ambience.Wind", silent_wav())],
        speakers=[Speaker("Zone0", "Ambience.Wind", 0, range=30.0), Speaker("Lift0", "Machines.Hum")],
        emitters=[Emitter("Pad0", "sparks", 4, 20, (1.0, 2.0), (0.1, 0.2), colours=((0.0, (1.0, 1.0, 1.0, 0.5)),))],
        movers=[Mover("Lift0", (at(14, 0, 0), at(14, 3, 0)), behaviour="StandOpenTimed")],
        volumes=[Volume("Pad0", VolumeKind.PUSH, ("Health0",), (0.0, 9.0, 0.0))],
        pickups=[Pickup("Health0", PickupKind.HEALTH, "HealthPack")],
        navigation=Navigation(
            ("Pad0", "Health0"),
            edges=np.array([(0, 1)]),
            travel=np.array([Travel.JUMP | Travel.PLAYERS_ONLY]),
            lengths=np.array([7.1], np.float32),
            clearances=np.array([(0.5, 1.8)], np.float32),
        ),
    )


def coast_level(*, sky_box=True):
    """Skies, water, decals, soundscapes and folders. Along z = 0, one square for each material from x = 0."""
    gradient = SkyGradient((0.1, 0.2, 0.6), (0.6, 0.7, 0.8), (0.2, 0.2, 0.1))
    sky = {"sky_box": (2, 2, 1, 2, 2, 2)} if sky_box else {"sky_gradient": gradient}
    fog = Fog((0.5, 0.5, 0.5), 5.0, 90.0, 0.8)
    level = bare_level(
        "coast",
        environment=Environment(fog=fog, is_open=True, exposure=1.5, tone_mapped=True, wind=(2.0, 0.0, 0.0), **sky),
        entities=[Entity("1", "env_soundscape"), Entity("2", "Actor", folder=("Loot", "Cups"), label="Goblet #0")],
        lights=[Light(LightKind.POINT, (1.0, 1.0, 1.0), 1.0, "2", range=4.0, casts_shadows=True)],
        instances=[Instance("swatches", 0)],
        meshes=[quad_mesh("swatches", materials=range(7), lightmap=0, blend_alpha=(0, 0, 255, 255))],
        materials=[
            Material("sea", (0.0, 0.1, 0.2), 0.7, is_water=True),
            Material("poster", texture=0, normal_texture=2, decal_order=4),
            Material("stain", texture=1, blend=Blend.MULTIPLY, decal_order=9),
            Material("screen", texture=0, frames=(0, 1), frame_rate=5.0),
            Material("tiles", shine=0.25, colour_known=False),
            Material("dune", texture=0, second_texture=1, second_colour=(0.5, 0.25, 0.0)),
            Material("sky", shows_sky=True),
        ],
        textures=[Texture(f"grey{value}", flat_image((value, value, value, 255))) for value in (40, 80, 120)],
        lightmaps=[lightmap_page()],
        sounds=[Sound("gulls", silent_wav())],
        speakers=[Speaker("1", "gulls", 0, pause=(2.0, 6.0), soundscape="1")],
        soundscapes=[Soundscape("1", "coast.shore", 12.0)],
        missing_models=[MissingModel("models/boat.mdl", bounds=((-1.0, 0.0, -2.0), (1.0, 1.0, 2.0)))],
        probes=[Probe((8.0, 1.0, 0.0), 10.0)],
        ambient_field=AmbientField(np.eye(3, dtype=np.float32), np.ones((3, 6, 3), np.float32)),
    )
    level.ledger.answer("materials", "tiles", Origin.STAND_IN, "ceramic")
    level.ledger.answer("materials", "sea", Origin.GAME, "pak01_dir.vpk")
    return level


def silent_wav():
    stream = io.BytesIO()
    with wave.open(stream, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(160))
    return stream.getvalue()


def awkward_level():
    """What a damaged map leaves: empty arrays, numbers that are not finite or out of range, and broken text."""
    nan, inf = float("nan"), float("inf")
    torn = quad_mesh("torn", materials=(0, 0), lightmap=0)
    torn.positions[1] = nan
    torn.positions[4:] = inf
    torn.normals[0], torn.normals[2], torn.normals[3] = 0, nan, (0, 5, 0)
    torn.uvs[0] = torn.lightmap_uvs[2] = (nan, inf)
    line = np.array([(0, 0, 0), (1, 1, 1), (2, 2, 2), (3, 3, 3)], np.float32)
    nothing = np.zeros((0, 3), np.float32)
    return bare_level(
        "caf\udce9",
        environment=Environment((nan, 0.0, inf)),
        entities=[
            Entity("0", "", AWKWARD_TEXT, Transform(((nan,) * 3,) * 3, (inf, nan, 1e300)), Placement((nan, 0.0, 0.0))),
            Entity("1", "prop_vehicle", transform=Transform(((0.0,) * 3,) * 3), properties=(Property("", "\ud800"),)),
        ],
        links=[Link("0", "OnUse", "nobody", "Kill", delay=nan)],
        lights=[
            Light(LightKind.SPOT, (nan, -1.0, 7.0), inf, "0", falloff=nan, range=inf, inner_angle=nan, outer_angle=nan),
            Light(LightKind.SPOT, (0.0, 0.0, 0.0), -5.0, falloff=-1e9, range=-1.0, inner_angle=170, outer_angle=120),
            Light(LightKind.SPOT, (1.0, 1.0, 1.0), 1.0),
            Light(LightKind.SUN, (2.0, 1.0, 1.0), nan, range=5.0),
        ],
        instances=[Instance("torn", 0, (0, 1, 2)), Instance("empty", 1, (1,), "1"), Instance("")],
        meshes=[torn, quad_mesh("empty", materials=())],
        colliders=[
            Collider(ColliderKind.SOLID, hulls=hulls_of(nothing, line, line[:1], line * nan, wedge_corners())),
            Collider(ColliderKind.TRIGGER, blocks=False, hulls=hulls_of(), triangles=nothing.reshape(0, 3, 3)),
            Collider(ColliderKind.SOLID, triangles=torn.positions[torn.triangles]),
        ],
        materials=[Material(AWKWARD_TEXT, (nan, -1.0, 9.0), inf, blend=Blend.MASK, mask_threshold=nan)],
        lightmaps=[lightmap_page((0.0, 0.0, 0.0))],
    )
