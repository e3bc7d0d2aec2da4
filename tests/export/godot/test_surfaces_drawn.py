"""One frame for each renderer, of a board of squares seen from above. Each square's colour is worked out here."""

import numpy as np
import pytest
from msgspec import structs

import levelport
from levelport.core.colour import linear_to_srgb, srgb_to_linear
from levelport.core.images import Image, PixelFormat
from levelport.launch.process import run
from levelport.level import Blend, Environment, Instance, Layer, Light, LightKind, Material, Texture, Transform
from support.levels import LOOKING_DOWN, at, bare_level, flat_image, lightmap_page, quad_mesh

COLUMNS, PIXELS, PITCH = 8, 32, 4.0  # a square is 2 m wide, in a cell of 4 m
RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
BACKGROUND, AMBIENT, SUN = (0.0, 0.0, 0.2), 0.05, 0.4
QUARTERS = [RED, GREEN, BLUE, WHITE]
"""Top left, top right, bottom left, bottom right."""
MIRROR = ((-1.0, 0.0, 0.0), (0.0, 3.0, 0.0), (0.0, 0.0, 1.0))


def shown(linear):
    return np.rint(linear_to_srgb(np.clip(np.broadcast_to(linear, 3), 0, 1)) * 255)


def quartered(colours, alphas=(255,) * 4, size=16):
    corners = np.array([(*colour, alpha) for colour, alpha in zip(colours, alphas, strict=True)], np.uint8)
    return Image.from_rgba(corners.reshape(2, 2, 4).repeat(size // 2, axis=0).repeat(size // 2, axis=1))


class Board:
    def __init__(self, name):
        sun = Light(LightKind.SUN, (1.0, 1.0, 1.0), SUN, transform=Transform(LOOKING_DOWN), baked=True)
        self.level = bare_level(name, environment=Environment(BACKGROUND, (AMBIENT,) * 3), lights=[sun])
        self.expected = {}

    def keep(self, table, item):
        getattr(self.level, table).append(item)
        return len(getattr(self.level, table)) - 1

    def texture(self, image, **settings):
        return self.keep("textures", Texture("t", image, **settings))

    def material(self, **settings):
        return self.keep("materials", Material("m", **settings))

    def mesh(self, light=None, blend_alpha=None, **settings):
        page = None if light is None else self.keep("lightmaps", lightmap_page((light,) * 3))
        mesh = quad_mesh(materials=(self.material(**settings),), lightmap=page, blend_alpha=blend_alpha)
        return self.keep("meshes", mesh)

    def place(self, height=0.0):
        """Over the next cell."""
        row, column = divmod(len(self.expected), COLUMNS)
        return at(column * PITCH, height, row * PITCH)

    def add(self, name, expected, mesh, own=None, **settings):
        transform = self.place() @ own if own else self.place()
        self.level.instances.append(Instance(name, mesh, transform=transform, **settings))
        self.expected[name] = np.broadcast_to(expected, (4, 3))

    def lamp(self, kind, *, baked):
        place = self.place(1.0) @ Transform(LOOKING_DOWN)
        lamp = Light(
            kind, (1.0, 1.0, 1.0), 5.0, transform=place, range=2.2, inner_angle=60, outer_angle=70, baked=baked
        )
        self.level.lights.append(lamp)

    def snippet(self):
        rows = -(-len(self.expected) // COLUMNS)
        return f"""
            stage(Vector2i({COLUMNS * PIXELS}, {rows * PIXELS}))
            open("{self.level.name}")
            camera.set_orthogonal({rows * PITCH}, 1, 100)
            camera.position = Vector3({(COLUMNS - 1) * PITCH / 2}, 10, {(rows - 1) * PITCH / 2})
            camera.rotation_degrees.x = -90
            await snap("{self.level.name}")
        """

    def wrong(self, frame, tolerance=3):
        faults = []
        for cell, (name, expected) in enumerate(self.expected.items()):
            row, column = divmod(cell, COLUMNS)
            seen = np.array([frame[row * PIXELS + y, column * PIXELS + x] for y in (12, 20) for x in (12, 20)])
            if np.abs(seen - expected).max() > tolerance:
                faults.append(f"{name}: {seen.tolist()}, not {expected.tolist()}")
        return faults


def vertex_light(*values):
    """For each square of a mesh, one byte."""
    return np.repeat(np.array(values, np.uint8), 4)[:, None].repeat(4, axis=1)


def add_light_cases(board):
    for light in (0.0, 0.001, 0.004, 0.02, 0.3, 1.8):
        board.add(f"lightmap {light}", shown(0.5 * light), board.mesh(light, colour=(0.5,) * 3))
    for light, lifted in ((0.0, 0.06), (0.8, 0.8)):
        board.add(f"stand-in in light {light}", shown(0.5 * lifted), board.mesh(light, colour=(0.5,) * 3, found=False))
    dark = board.texture(flat_image((8, 20, 60, 255)))
    board.add("dark texture", shown(srgb_to_linear(np.array([8, 20, 60]) / 255) * 2), board.mesh(2.0, texture=dark))
    white, baked = board.mesh(), board.mesh(0.1)
    board.add("lit by lamps", shown(AMBIENT + SUN), white)
    board.add("dark and lit by lamps", shown((AMBIENT + SUN) * 0.02), board.mesh(colour=(0.02,) * 3))
    for byte in (0, 20, 90, 120):
        board.add(f"vertex light {byte}", shown((byte / 127.5) ** 2.2), white, vertex_light=vertex_light(byte))
    for kind in (LightKind.POINT, LightKind.SPOT):
        for name, expected, mesh, is_baked, settings in (
            ("is baked into a lightmap", shown(0.1), baked, True, {}),
            ("is baked into vertices", shown((60 / 127.5) ** 2.2), white, True, {"vertex_light": vertex_light(60)}),
            ("lights the rest", WHITE, white, True, {}),
            ("of a game lights a lightmap", WHITE, baked, False, {}),
            ("of a game lights vertex light", WHITE, white, False, {"vertex_light": vertex_light(60)}),
        ):
            board.lamp(kind, baked=is_baked)
            board.add(f"a {kind} lamp {name}", expected, mesh, **settings)

    narrow = Transform(((0.5, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)), (-0.5, 0.0, 0.0))
    pair = quad_mesh(materials=(board.material(), board.material()), lightmap=0)
    plain = board.keep("meshes", structs.replace(pair, surfaces=quad_mesh(materials=(0, 0)).surfaces))
    red = board.material(colour=(1.0, 0.0, 0.0))
    expected = [shown((40 / 127.5) ** 2.2), shown(((100 / 127.5) ** 2.2, 0, 0))] * 2
    settings = {"materials": (pair.surfaces[0].material, red), "vertex_light": vertex_light(40, 100)}
    board.add("two surfaces, overridden, with vertex light", expected, plain, narrow, **settings)
    surfaces = (pair.surfaces[0], structs.replace(pair.surfaces[1], lightmap=None))
    mixed = board.keep("meshes", structs.replace(pair, surfaces=surfaces))
    board.add("half baked", [BLACK, shown(AMBIENT + SUN)] * 2, mixed, narrow)
    board.add("an override keeps the lightmap", shown((0.1, 0, 0)), baked, materials=(red,))
    board.add("mirrored and lit", shown(AMBIENT + SUN), white, Transform(MIRROR))
    two_sided = board.mesh(two_sided=True)
    board.add("mirrored and two-sided", shown(AMBIENT + SUN), two_sided, Transform(MIRROR))
    upside_down = Transform(((1.0, 0.0, 0.0), (0.0, -1.0, 0.0), (0.0, 0.0, 1.0)))
    board.add("mirrored, from behind", shown(BACKGROUND), white, upside_down)
    board.add("mirrored and two-sided, from behind", shown(AMBIENT + SUN), two_sided, upside_down)


def add_texture_cases(board):
    picture = board.texture(quartered(QUARTERS))
    holes = board.texture(quartered([BLACK] * 4, (255, 0, 0, 255)))
    back = shown(BACKGROUND)
    board.add("texture", QUARTERS, plain := board.mesh(texture=picture, unlit=True))
    board.add("mirrored", [GREEN, RED, WHITE, BLUE], plain, Transform(MIRROR))
    shift = ((1.0, 0.0, 0.5), (0.0, 1.0, 0.0))
    board.add("shifted", [GREEN, RED, WHITE, BLUE], board.mesh(texture=picture, unlit=True, uv_transform=shift))
    clamped = board.texture(quartered(QUARTERS), clamp_u=True)
    both = ((1.0, 0.0, 0.5), (0.0, 1.0, 0.5))
    board.add("clamped", [WHITE, WHITE, GREEN, GREEN], board.mesh(texture=clamped, unlit=True, uv_transform=both))
    masked = board.mesh(texture=picture, opacity_texture=holes, blend=Blend.MASK, unlit=True)
    board.add("opacity texture", [RED, back, back, WHITE], masked)
    blocks = Image(PixelFormat.DXT1, 4, 4, [bytes.fromhex("0000 00f8 5555ffff")])  # red above, and holes below
    cut = board.mesh(texture=board.texture(blocks), blend=Blend.MASK, unlit=True)
    board.add("DXT1 with holes", [RED, RED, back, back], cut)
    second, first = board.texture(flat_image((*GREEN, 255))), board.texture(flat_image((*RED, 255)))
    blended = board.mesh(1.0, (128,) * 4, texture=first, second_texture=second)
    board.add("second texture", shown((0.5, 0.5, 0)), blended)
    board.add("glow", shown((0.35, 0.1, 0.1)), board.mesh(0.1, glow=(0.25, 0.0, 0.0)))
    glowing = board.mesh(0.1, glow=(1.0, 1.0, 0.5), glow_texture=picture, glow_mask=holes)
    board.add("masked glow", [RED, shown(0.1), shown(0.1), shown((1, 1, 0.5))], glowing)
    return picture, holes


def add_layer_cases(board, picture, holes):
    corner = [board.texture(quartered([BLACK] * 4, np.eye(4, dtype=int)[n] * 255, 16 << n % 2)) for n in range(4)]
    half, nothing = board.texture(flat_image((0, 0, 0, 128))), board.texture(flat_image((0, 0, 0, 0)))
    ground = Layer("ground", texture=picture, uv_transform=((0.0, 1.0, 0.0), (1.0, 0.0, 0.0)))
    few = (Layer("hidden"), ground, Layer("soot", (0.0, 0.0, 0.0), coverage=holes), Layer("snow", coverage=half))
    expected = [shown(0.5), shown((0.5, 0.5, 1)), shown((0.5, 1, 0.5)), shown(0.5)]
    board.add("a few layers", expected, board.mesh(1.0, layers=few))
    sideways = Layer("cliff", texture=picture, uv_per_height=(0.25, 0.0))
    raised = quad_mesh(materials=(board.material(layers=(sideways,), unlit=True),))
    raised.positions[:, 1] += 2
    board.add("a layer from the side", [GREEN, RED, WHITE, BLUE], board.keep("meshes", raised))
    many = [ground, *[Layer("unseen", texture=picture, coverage=nothing)] * 31]
    for place, colour, where in ((5, (1, 1, 0), 0), (6, (1, 1, 1), 1), (17, (0, 1, 1), 1), (31, (1, 0, 1), 2)):
        many[place] = Layer("paint", colour, coverage=corner[where])
    expected = np.array([(1, 1, 0), (0, 1, 1), (1, 0, 1), (1, 1, 1)])
    board.add("32 layers", expected * shown(0.5), board.mesh(0.5, layers=tuple(many)))
    lit = expected * shown((90 / 127.5) ** 2.2)
    board.add("32 layers and vertex light", lit, board.mesh(layers=tuple(many)), vertex_light=vertex_light(90))


def surfaces_board():
    board = Board("surfaces")
    add_light_cases(board)
    add_layer_cases(board, *add_texture_cases(board))
    board.level.instances.append(Instance("behind", board.mesh(unlit=True), transform=board.place(-1.0)))
    board.add("sky without scenery", shown(BACKGROUND), board.mesh(shows_sky=True))
    board.add("added", shown((0.25, 0, 0.2)), board.mesh(colour=(0.5, 0, 0), opacity=0.5, blend=Blend.ADD, unlit=True))
    return board


def bumps_board():
    """The sun comes from +X and from above; the texture tilts its quarters towards +u, -u, +v and -v."""
    board, lean = Board("bumps"), np.sqrt(0.5)
    aim = Transform(((0.0, -lean, lean), (0.0, lean, lean), (-1.0, 0.0, 0.0)))
    board.level.lights[0] = Light(LightKind.SUN, (1.0, 1.0, 1.0), SUN, transform=aim)
    normals = board.texture(quartered([(218, 128, 218), (37, 128, 218), (128, 218, 218), (128, 37, 218)]))
    facing, away, aside = (shown(AMBIENT + SUN * share) for share in (1, 0, 0.5))
    board.add("along u", [facing, away, aside, aside], mesh := board.mesh(normal_texture=normals))
    turned = Transform(((0.0, 0.0, 1.0), (0.0, 1.0, 0.0), (-1.0, 0.0, 0.0)))  # v now runs along +X
    board.add("along v", [aside, away, aside, facing], mesh, turned)
    board.add("mirrored", [facing, away, aside, aside], mesh, Transform(MIRROR))
    return board


SURFACES, BUMPS = surfaces_board(), bumps_board()


@pytest.fixture(scope="module")
def frames(draw, tmp_path_factory):
    project = tmp_path_factory.mktemp("boards")
    for board in (SURFACES, BUMPS):
        levelport.save(board.level, project)
    return draw(project, SURFACES.snippet() + BUMPS.snippet())


def test_each_square_has_its_colour(frames):
    assert SURFACES.wrong(frames["surfaces"]) == []


def test_a_normal_texture_tilts_the_light(frames):
    assert BUMPS.wrong(frames["bumps"]) == []


@pytest.mark.usefixtures("private_editor_settings")
def test_png_textures_import_and_draw(godot, draw, project):
    board = Board("imported")
    add_layer_cases(board, *add_texture_cases(board))
    levelport.save(board.level, project, textures="png")
    assert [path.name for path in project.glob("library/textures/*.dds") if "coverage" not in path.name] == []
    imported = run([godot, "--headless", "--path", str(project), "--import"], 200)
    assert imported.status == 0
    assert "ERROR" not in imported.output, imported.output
    frame = draw(project, board.snippet())["imported"]
    assert board.wrong(frame, tolerance=8) == []  # the import compresses them
