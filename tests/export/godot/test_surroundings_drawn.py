"""The sky, fog, zones and particles, in frames of 64 x 64 pixels that look along -Z with a lens of 90 degrees."""

import numpy as np
import pytest
from msgspec import structs

import levelport
from levelport.core.colour import linear_to_srgb
from levelport.core.images import Image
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
    Sky,
    Texture,
    Transform,
    Zone,
    Zones,
)
from support.levels import at, awkward_level, bare_level, outdoor_level, quad_mesh

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
QUARTERS = [RED, GREEN, BLUE, WHITE]
BACKGROUND = (0.2, 0.0, 0.2)


def shown(linear):
    return linear_to_srgb(np.broadcast_to(linear, 3)) * 255


def picture():
    corners = np.array([(*colour, 255) for colour in QUARTERS], np.uint8).reshape(2, 2, 4)
    return Texture("quarters", Image.from_rgba(corners.repeat(64, axis=0).repeat(64, axis=1)))


def wall(material, x, y, z, half, **settings):
    """An upright square that faces +Z."""
    upright = ((half, 0.0, 0.0), (0.0, 0.0, -half), (0.0, 1.0, 0.0))
    return Instance("wall", 0, transform=Transform(upright, (x, y, z)), materials=(material,), **settings)


def sky_level(name, sky):
    """A yellow wall covers the view's left half, and a surface that shows the sky covers that wall's upper half."""
    return bare_level(
        name,
        environment=Environment(BACKGROUND, fog=Fog((0.0, 1.0, 1.0), 50.0, 60.0)),
        sky=sky,
        meshes=[quad_mesh()],
        textures=[picture()],
        materials=[
            Material("clouds", texture=0),
            Material("wall", (1, 1, 0), unlit=True),
            Material("", shows_sky=True),
        ],
        lights=[Light(LightKind.SUN, (1.0, 1.0, 1.0), 1.0)],
        instances=[wall(0, 0, 200, -10, 8, in_sky=True), wall(1, -4, 0, -4, 4), wall(2, -1, 1, -2, 1)],
    )


def fog_level():
    """Grey walls at 10 m. Before them stand a square that adds red and one that multiplies by black."""
    zones = (Zone(None, (0.5,) * 3), Zone(None, (0.1,) * 3, Fog((0.0, 0.3, 0.0), 1.0, 5.0)))
    return bare_level(
        "fog",
        environment=Environment(BACKGROUND, (0.5,) * 3),
        zones=Zones(zones, np.array([(0.0, 1.0, 0.0, 0.1)]), np.array([(-1, -2)])),
        meshes=[quad_mesh()],
        materials=[
            Material("wall"),
            Material("glare", (1.0, 0.0, 0.0), blend=Blend.ADD, unlit=True),
            Material("soot", (0.0, 0.0, 0.0), blend=Blend.MULTIPLY),
        ],
        instances=[wall(0, -5, 5, -10, 5), wall(0, 5, 5, -10, 5), wall(1, 4, 4, -8, 2), wall(2, -4, -4, -8, 2)],
    )


def particles_level():
    still = Emitter("e", "", 0, 4, (2.0, 2.0), (6.0, 6.0))
    fading = ((0.0, (1.0, 0.25, 0.0, 0.5)), (1.0, (1.0, 0.25, 0.0, 0.5)))
    flying = ((0.0, 0.0, 0.0), (0.0, 0.0, 0.0)), ((5.0, 0.0, 0.0), (5.0, 0.0, 0.0))
    return bare_level(
        "particles",
        entities=[Entity("e", "Emitter", transform=at(0, 0, -10))],
        meshes=[structs.replace(quad_mesh(), positions=quad_mesh().positions[:, [0, 2, 1]] * (1, -1, 1))],
        textures=[picture()],
        materials=[Material("card", texture=0, unlit=True), Material("spark", blend=Blend.ADD, unlit=True)],
        emitters=[
            structs.replace(still, transform=at(-5, 5, 0)),
            structs.replace(still, transform=at(5, 5, 0), size=(1.0, 1.0), sizes=((0, 3), (1, 3)), mesh=0),
            structs.replace(still, transform=at(-5, -2, 0), size=(2.0, 2.0), material=1, count=1, colours=fading),
            Emitter("e", "", 0, 8, (2.0, 2.0), (1.2, 1.2), at(-5, -7, 0), *flying, frames=(2, 2)),
            structs.replace(still, transform=at(5, -2, 0), enabled=False),
        ],
    )


def scrolling_level():
    belt = Material("belt", texture=0, unlit=True, uv_speed=(6.0, 0.0))
    instances = [wall(0, 0, 0, -1, 1)]
    return bare_level("belt", meshes=[quad_mesh()], textures=[picture()], materials=[belt], instances=instances)


@pytest.fixture(scope="module")
def frames(draw, tmp_path_factory):
    project = tmp_path_factory.mktemp("surroundings")
    misty = Sky(at(0, 200, 0), 0.5, Fog((0.0, 0.0, 0.0), 20.0, 21.0))
    skies = sky_level("far", Sky(at(0, 200, 0))), sky_level("near", misty)
    for level in (*skies, fog_level(), particles_level(), scrolling_level(), outdoor_level(), awkward_level()):
        levelport.save(level, project)
    return draw(
        project,
        """
        stage(Vector2i(64, 64))
        var level := open("far")
        await snap("sky")
        camera.position.y = 200
        await snap("among the scenery", 1)
        camera.rotation_degrees.y = 180
        await snap("turned", 1)
        view.remove_child(level)
        level.transform = Transform3D(Basis(Vector3(1, 2, 3).normalized(), 2.0), Vector3(30, -20, 10))
        camera.transform = level.transform
        view.add_child(level)
        var other := open("near", Transform3D(Basis(), Vector3(0, -900, 0)))
        await snap("moved, with another level")
        level.free()
        camera.transform = other.transform.translated(Vector3(0, -12, 0))
        await snap("parallax")
        camera.transform = other.transform.translated(Vector3(0, 0, 40))
        await snap("fog in the sky")

        stage(Vector2i(64, 64))
        open("fog")
        await snap("clear")
        camera.position.y = 0.2
        await snap("foggy")

        stage(Vector2i(64, 64))
        open("particles")
        await snap("particles", 4)

        stage(Vector2i(64, 64))
        open("belt")
        for step in 4:
            await snap("belt %d" % step, 1)

        stage(Vector2i(64, 64))
        var hum: AudioStreamPlayer3D = open("outdoors").get_node("Entities/Zone0/Speaker")
        open("caf")
        assert(hum.playing)
        hum.stop()
        camera.position = Vector3(0, 3, 4)
        await snap("a whole level and a damaged one")
        """,
    )


def quarters(frame, left=0, top=0, side=64):
    return np.array([frame[top + side * y // 4, left + side * x // 4] for y in (1, 3) for x in (1, 3)])


def assert_near(seen, expected):
    np.testing.assert_allclose(seen, np.broadcast_to(np.array(expected, float), np.shape(seen)), atol=3)


@pytest.mark.parametrize("name", ["sky", "moved, with another level"])
def test_the_sky_is_the_background_and_shows_on_its_surfaces(frames, name):
    assert_near(quarters(frames[name]), [RED, GREEN, (255, 255, 0), WHITE])
    assert_near(frames[name][[1, 1], [1, 62]], shown(BACKGROUND))


def test_far_scenery_turns_with_the_camera_and_never_comes_closer(frames):
    assert_near(quarters(frames["among the scenery"]), QUARTERS)
    assert_near(frames["among the scenery"][:32], frames["sky"][:32])
    assert_near(frames["turned"], shown(BACKGROUND))


def test_near_scenery_moves_and_has_its_own_fog(frames):
    assert_near(frames["parallax"][[4, 24, 48], 40], [GREEN, WHITE, shown(BACKGROUND)])
    assert_near(frames["fog in the sky"][[28, 10], 36], [BLACK, shown(BACKGROUND)])


def test_a_zone_sets_the_ambient_light_and_the_fog(frames):
    assert_near(frames["clear"][16, 16], shown(0.5))
    assert_near(frames["foggy"][16, 16], shown((0, 0.3, 0)))
    assert_near(frames["foggy"][48, 48], shown(BACKGROUND))


def test_surfaces_that_add_and_multiply_fade_out_in_fog(frames):
    assert_near(frames["clear"][[16, 48], [48, 16]], [shown((1, 0.5, 0.5)), BLACK])
    assert_near(frames["foggy"][[16, 48], [48, 16]], [shown((0, 0.3, 0)), shown(BACKGROUND)])


def test_particles_are_upright_coloured_and_go_through_their_pictures(frames):
    frame = frames["particles"]
    assert_near(quarters(frame, 6, 6, 20), QUARTERS)
    assert_near(quarters(frame, 38, 6, 20), QUARTERS)
    assert_near(frame[38, 16], shown((0.5, 0.125, 0)))
    stream = [colour for pixel in frame[54] for colour in QUARTERS if np.abs(pixel - colour).max() <= 3]
    assert list(dict.fromkeys(stream)) == QUARTERS
    assert_near(frame[32:48, 32:], BLACK)


def test_a_texture_scrolls_against_its_coordinates(frames):
    """Six repeats in a second are a tenth of the view in each frame."""
    before, after = frames["belt 0"][16], frames["belt 3"][16]
    shifts = [np.abs(np.roll(before, -pixels, axis=0) - after).sum() for pixels in range(64)]
    assert np.argmin(shifts) == pytest.approx(0.3 * 64, abs=1)
