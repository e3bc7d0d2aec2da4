"""Skies, exposure, decals, water and shine, in frames of 64 x 64 pixels with a lens of 90 degrees."""

import numpy as np
import pytest
from msgspec import structs

import levelport
from levelport.core.colour import linear_to_srgb
from levelport.level import (
    Blend,
    Emitter,
    Entity,
    Environment,
    Fog,
    Instance,
    Light,
    LightKind,
    Material,
    Probe,
    Sky,
    SkyGradient,
    Texture,
    Transform,
)
from support.levels import LOOKING_DOWN, QUARTER_TURN, at, bare_level, flat_image, image_of, lightmap_page, quad_mesh

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
VIEWS = [(0, -90), (0, 90), (90, 0), (-90, 0), (0, 180), (0, 0)]
"""Pitch and yaw towards +X, -X, +Y, -Y, +Z and -Z."""
GRADIENT = SkyGradient((0.0, 0.0, 0.4), (0.4, 0.4, 0.4), (0.1, 0.05, 0.0))
EXPOSURES = {"dim": (0.5, False), "bright": (2.0, False), "rolled": (2.0, True)}


def shown(linear):
    return linear_to_srgb(np.clip(np.broadcast_to(linear, 3), 0, 1)) * 255


def quarters(frame):
    return frame[[16, 16, 48, 48], [16, 48, 16, 48]]


def assert_near(seen, expected, tolerance=3):
    np.testing.assert_allclose(seen, np.broadcast_to(np.array(expected, float), np.shape(seen)), atol=tolerance)


def wall(material, x, y, z, half, mesh=0, **settings):
    """An upright square that faces +Z."""
    upright = ((half, 0.0, 0.0), (0.0, 0.0, -half), (0.0, 1.0, 0.0))
    return Instance("wall", mesh, transform=Transform(upright, (x, y, z)), materials=(material,), **settings)


def face_colours(face):
    return [RED, GREEN, BLUE, (40 * face + 20,) * 3]


def box_level(name, **fields):
    """Towards -Z, a sky surface covers the view's left half and hides a wall."""
    corners = np.array([[(*colour, 255) for colour in face_colours(face)] for face in range(6)]).reshape(6, 2, 2, 4)
    return bare_level(
        name,
        environment=Environment(sky_box=tuple(range(6))),
        textures=[Texture("sky", image_of(*face.repeat(8, axis=0).repeat(8, axis=1))) for face in corners],
        meshes=[quad_mesh()],
        materials=[Material("sky", shows_sky=True), Material("wall", (1, 1, 0), unlit=True)],
        instances=[wall(0, -2, 0, -2, 2), wall(1, -4, 0, -4, 4), wall(1, 5, 205, -10, 2, in_sky=True)],
        **fields,
    )


def scenery_level():
    level = box_level("scenery", sky=Sky(at(0, 200, 0)), entities=[Entity("e", "", transform=at(-5, 195, -10))])
    level.emitters = [Emitter("e", "", 1, 4, (2.0, 2.0), (4.0, 4.0), in_sky=True)]
    return level


def gradient_level():
    """The sun is towards +X. Water lies below, over a red bed."""
    return bare_level(
        "gradient",
        environment=Environment(sky_gradient=GRADIENT),
        entities=[Entity("sun", "", transform=Transform(QUARTER_TURN))],
        lights=[Light(LightKind.SUN, (1.0, 1.0, 1.0), 1.0, "sun")],
        meshes=[quad_mesh(size=400)],
        materials=[
            Material("lake", (0.0, 0.2, 0.0), 0.5, is_water=True, unlit=True),
            Material("bed", (0.2, 0, 0), unlit=True),
        ],
        instances=[
            Instance("", 0, transform=at(0, -2, -205)),
            Instance("", 0, transform=at(0, -3, -205), materials=(1,)),
        ],
    )


def exposure_level(name, exposure, tone_mapped, sky=None):
    """All is 0.25: a baked wall, an unlit one, a sky surface and the background. A white square multiplies."""
    return bare_level(
        name,
        environment=Environment(sky_box=(0,) * 6, exposure=exposure, tone_mapped=tone_mapped),
        sky=sky,
        textures=[Texture("sky", lightmap_page((0.25,) * 3))],
        lightmaps=[lightmap_page((0.5,) * 3)],
        meshes=[quad_mesh(), quad_mesh(lightmap=0)],
        materials=[
            Material("baked", (0.5,) * 3),
            Material("unlit", (0.25,) * 3, unlit=True),
            Material("sky", shows_sky=True),
            Material("clear", blend=Blend.MULTIPLY),
            Material("glare", (1.0,) * 3, unlit=True),
        ],
        instances=[
            *(wall(0, -2, 2, -4, 1, mesh=1), wall(1, 2, 2, -4, 1), wall(2, -2, -2, -4, 1)),
            *(wall(3, 1, 1, -2, 0.25), wall(4, 0, 0, -4, 0.5)),
        ],
    )


def decal_level():
    """A red slope with a green decal all over it, and a blue one over that. None shares the others' corners."""
    slope = Transform(((0.8, -0.6, 0.0), (0.6, 0.8, 0.0), (0.0, 0.0, 1.0)), (100.3, -20.7, 55.1))
    return bare_level(
        "decals",
        meshes=[quad_mesh(size=size, materials=(n,)) for n, size in enumerate((3000, 3170, 3333))] + [quad_mesh()],
        materials=[
            Material("slope", (1, 0, 0), unlit=True),
            Material("upper", (0, 0, 1), unlit=True, decal_order=700, blend=Blend.MASK),
            Material("lower", (0, 1, 0), unlit=True, decal_order=3),
            Material("mat", unlit=True),
        ],
        instances=[
            *(Instance("", mesh, transform=slope) for mesh in range(3)),
            Instance("", 3, transform=slope @ at(0, 0.03, 10), materials=(3,)),
        ],
    )


def materials_level():
    """Frames, a second colour, bumps that face up, and bumps that face down."""
    up, down = flat_image((128, 64, 238, 255)), flat_image((128, 191, 238, 255))
    return bare_level(
        "materials",
        textures=[Texture("", image) for image in (*(flat_image((*c, 255)) for c in (RED, GREEN, BLUE)), up, down)],
        lightmaps=[lightmap_page((0.25,) * 3)],
        meshes=[quad_mesh(lightmap=0, blend_alpha=(128,) * 4)],
        materials=[
            Material("film", texture=0, frames=(0, 1, 2), frame_rate=29.5, unlit=True),
            Material("blend", (1, 0, 0), second_texture=1, second_colour=(0.5, 0.5, 0.5), unlit=True),
            Material("up", normal_texture=3),
            Material("down", normal_texture=4),
        ],
        instances=[wall(n, n % 2 * 4 - 2, 2 - n // 2 * 4, -4, 2) for n in range(4)],
    )


def shine_level():
    """A mirror and a dull wall, both baked. Behind the first probe is a red wall, and behind the second a green one."""
    behind = Transform(((-1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, -1.0)))
    backs = [wall(2, 0, 0, -3, 20), wall(3, -100, 0, -3, 20)]
    return bare_level(
        "shine",
        environment=Environment(ambient=(0.0, 0.0, 1.0)),
        probes=[Probe((0.0, 0.0, 0.0), 10.0), Probe((100.0, 0.0, 0.0), 10.0)],
        lightmaps=[lightmap_page((0.1,) * 3)],
        meshes=[quad_mesh(lightmap=0)],
        materials=[
            *(Material("mirror", shine=0.5), Material("dull")),
            *(Material("red", (1, 0, 0), unlit=True), Material("green", (0, 1, 0), unlit=True)),
        ],
        instances=[wall(n, x + 8 * n - 4, 0, -4, 4) for n in (0, 1) for x in (0, 100)]
        + [structs.replace(back, transform=behind @ back.transform) for back in backs],
    )


def shadow_level():
    """A sun from above and in thin fog; a square hangs over the floor's left half, behind the camera."""
    return bare_level(
        "shadow",
        environment=Environment(fog=Fog((0.0, 0.0, 1.0), 0.1, 0.2, density=0.25)),
        lights=[Light(LightKind.SUN, (1.0, 0.0, 0.0), 1.0, transform=Transform(LOOKING_DOWN), casts_shadows=True)],
        meshes=[quad_mesh(size=8)],
        materials=[Material("floor")],
        instances=[Instance("", 0, transform=at(0, -2, 0)), Instance("", 0, transform=at(-4, 1, 0))],
    )


@pytest.fixture(scope="module")
def frames(draw, tmp_path_factory):
    project = tmp_path_factory.mktemp("looks")
    levels = [box_level("box"), scenery_level(), gradient_level(), decal_level(), materials_level(), shine_level()]
    for name, settings in EXPOSURES.items():
        levels += exposure_level(name, *settings), exposure_level(f"{name}_scenery", *settings, Sky(at(0, 200, 0)))
    for level in (*levels, shadow_level()):
        levelport.save(level, project)
    return draw(
        project,
        f"""
        var show := func(name: String) -> Node3D:
            stage(Vector2i(64, 64))
            return open(name)
        var level: Node3D = show.call("box")
        var views := {[list(view) for view in VIEWS]}
        for face in 6:
            camera.rotation_degrees = Vector3(views[face][0], views[face][1], 0)
            await snap("face %d" % face)
        for name in ["box", "scenery"]:
            level = show.call(name)
            level.transform = Transform3D(Basis(Vector3(1, 2, 3).normalized(), 2.0), Vector3(30, -20, 10))
            camera.transform = level.transform
            await snap("turned " + name, 4)
            assert(level.find_children("*", "SubViewport", true, false).size() == int(name == "scenery"))

        show.call("gradient")
        await snap("lake")
        camera.position = Vector3(0, -1.7, -10)
        await snap("shore")
        await snap("shore later", 10)
        camera.position = Vector3.ZERO
        camera.rotation_degrees.y = -90
        await snap("sun")
        camera.rotation_degrees.x = 90
        await snap("zenith")
        camera.position.z = -20
        camera.rotation_degrees.x = -90
        await snap("depths")

        for name in {list(EXPOSURES)}:
            for suffix in ["", "_scenery"]:
                show.call(name + suffix)
                await snap(name + suffix)

        level = show.call("decals")
        var slope: Transform3D = level.get_node("World").get_child(0).transform
        for height in [0.2, 3, 40, 600]:
            camera.transform = slope * Transform3D(Basis(Vector3.RIGHT, -0.9), Vector3(0, height, -50))
            camera.far = 9000
            await snap("decals %d" % height, 1)
        camera.transform = slope * Transform3D(Basis(Vector3.RIGHT, -PI / 2), Vector3(0, 4, 10))
        await snap("over decals", 1)

        show.call("materials")
        for step in 4:
            await snap("materials %d" % step)

        show.call("shine")
        await snap("shine", 16)
        camera.position.x = 100
        await snap("shine elsewhere", 36)

        show.call("shadow")
        camera.rotation_degrees.x = -90
        await snap("shadow")
        """,
    )


@pytest.mark.parametrize("face", range(6))
def test_a_sky_box_has_its_pictures_the_right_way_round(frames, face):
    assert_near(quarters(frames[f"face {face}"]), face_colours(face))


def test_a_sky_box_turns_with_its_level_and_stands_behind_the_scenery(frames):
    assert_near(quarters(frames["turned box"]), face_colours(5))
    assert_near(quarters(frames["turned scenery"]), [RED, (255, 255, 0), (255, 255, 0), face_colours(5)[3]])


def test_a_gradient_has_its_three_colours_and_the_sun(frames):
    assert_near(frames["zenith"][32, 32], shown(GRADIENT.zenith))
    assert_near(frames["lake"][31, 32], shown(GRADIENT.horizon), 6)
    assert_near(frames["sun"][[31, 60], 32], [WHITE, shown(GRADIENT.ground)])


def test_water_shows_its_depths_from_above_and_the_sky_from_afar(frames):
    red, green, blue = frames["depths"][32, 32]
    assert min(red, green) > blue > 0
    assert frames["lake"][33, 32, 2] > 2 * blue
    assert np.abs(frames["shore"] - frames["shore later"])[34:].max() > 1
    assert (frames["shore"] == frames["shore later"])[:32].all()


@pytest.mark.parametrize("scenery", ["", "_scenery"])
def test_exposure_treats_all_light_alike(frames, scenery):
    for name, (exposure, _) in EXPOSURES.items():  # rolling off leaves 0.5 as it is
        assert_near(quarters(frames[name + scenery]), shown(0.25 * exposure))
    assert_near(frames["bright" + scenery][32, 32], WHITE)
    assert 235 < frames["rolled" + scenery][32, 32, 0] < 250


def test_decals_cover_their_surface_in_order_at_any_distance(frames):
    for height in (0, 3, 40):
        assert_near(frames[f"decals {height}"], BLUE)
    assert_near(frames["decals 600"][24:], BLUE)
    assert_near(frames["over decals"][[32, 8], 32], [WHITE, BLUE])


def test_frames_follow_each_other(frames):
    seen = [int(frames[f"materials {step}"][16, 16].argmax()) for step in range(4)]
    assert seen == [(seen[0] + step) % 3 for step in range(4)]


def test_a_second_colour_and_relief_under_a_lightmap(frames):
    _, blend, up, down = quarters(frames["materials 0"])
    assert_near(blend, shown((0.5, 0.25, 0)))
    assert_near([up, down], [shown(0.25 * 1.35), shown(0.25 * 0.65)])


def test_what_shines_mirrors_the_nearest_probe(frames):
    assert_near(frames["shine"][32, [28, 48]], [shown((0.6, 0.1, 0.1)), shown(0.1)], 8)
    assert_near(frames["shine elsewhere"][32, 28], shown((0.1, 0.6, 0.1)), 8)


def test_a_lamp_casts_shadows_and_thin_fog_hides_its_share(frames):
    assert_near(frames["shadow"][32, [16, 48]], [shown((0, 0, 0.25)), shown((0.75, 0, 0.25))], 6)
