"""Packages that the games' own editors wrote, held against other readers and against what they store twice."""

import colorsys
import io
import wave
from collections import Counter

import numpy as np
import pytest

from levelport.core.arrays import dot, spread
from levelport.core.errors import UnsupportedFormatError
from levelport.formats.unreal import Array, Kind, Package, StructValue, Unknown
from levelport.formats.unreal.level import read_level
from levelport.formats.unreal.model import read_model, read_model_head
from levelport.formats.unreal.pixels import TextureFormat
from levelport.formats.unreal.polys import read_polys
from levelport.formats.unreal.sound import read_sound
from levelport.formats.unreal.static_mesh import read_static_mesh, read_static_mesh_instance
from levelport.formats.unreal.summary import Dialect
from levelport.formats.unreal.tables import HAS_STATE_FRAME
from levelport.formats.unreal.terrain import grid_from_heights, read_terrain, turned_quads
from levelport.formats.unreal.texture import read_texture
from support.unreal.reading import READERS, known_facts, real_maps, real_package, real_packages


def everywhere(class_name):
    found = [(p, e) for p in (real_package(path.values[0]) for path in real_packages()) for e in p.of_class(class_name)]
    assert found
    return found


def unknowns(value):
    match value:
        case Unknown():
            return [value.stored_as]
        case Array():
            return [name for item in value.items for name in unknowns(item)]
        case StructValue():
            return [name for item in value.properties for name in unknowns(item.value)]
    return []


@pytest.mark.parametrize("path", real_packages())
def test_counts_agree_with_other_readers(path):
    package, facts = real_package(path), known_facts(path)
    found = {"engine": "unreal", "version": package.version, "licensee": package.licensee}
    found |= {table: len(getattr(package, table)) for table in ("names", "imports", "exports")}
    found |= {"static_meshes": len(package.of_class("StaticMesh")), "textures": len(package.of_class("Texture"))}
    if "actors" in facts:
        level = read_level(package)
        brushes = filter(None, (package.resolve(package.object(actor).reference("Brush")) for actor in level.actors))
        polys = filter(None, (package.resolve(read_model_head(package, brush).polys) for brush in brushes))
        found["actors"] = len(level.actors)
        found["classes"] = Counter(actor.class_name for actor in level.actors)
        found["brush_polygons"] = sum(len(read_polys(package, export)) for export in polys)
        found["bsp_nodes"] = len(read_model(package, package.resolve(level.model)).nodes)
    wanted = {key: value for key, value in facts.items() if not key.startswith("_")}
    assert {key: found[key] for key in wanted} == wanted


@pytest.mark.parametrize("path", real_packages())
def test_every_object_is_consumed_exactly(path):
    package = real_package(path)
    for export in package.exports:
        assert {name for item in package.object(export).properties for name in unknowns(item.value)} <= {"delegate"}
        native_size = export.offset + export.size - package.native_offset(export)
        if export.class_name == "Palette":
            assert native_size == 2 + READERS["Palette"](package, export).size
        elif export.class_name in READERS:  # Polys and Sound have no `unread`: they are refused unless they end exactly
            assert getattr(READERS[export.class_name](package, export), "unread", 0) == 0, export
        elif package.layout(export).frame:
            assert native_size == 0, export


@pytest.mark.parametrize("path", real_maps())
def test_the_world_agrees_with_itself(path):
    package = real_package(path)
    model = read_model(package, package.resolve(read_level(package).model))
    polygons = model.polygons()
    polygon, place = spread(np.diff(polygons.starts))
    nodes, corners = model.nodes[polygons.nodes], model.points[polygons.points]
    assert polygons.broken == 0
    assert (abs(dot(corners, nodes["plane"][polygon, :3]) - nodes["plane"][polygon, 3]) < 2).all()
    assert (abs(dot(model.vectors[model.surfs["normal"][nodes["surf"]]], nodes["plane"][:, :3])) > 0.99).all()
    centres = np.full((len(model.nodes) + 1, 3), np.nan)
    centres[polygons.nodes] = [corners[polygon == n].mean(axis=0) for n in range(len(nodes))] or np.zeros((0, 3))
    for child, side in ("front", 1), ("back", -1):
        assert not (side * (dot(centres[nodes[child]], nodes["plane"][:, :3]) - nodes["plane"][:, 3]) < -1).any()
    for number, section in enumerate(model.tail.sections):
        mine = nodes["section"][polygon] == number
        drawn = section.vertices["position"][nodes["first_section_vertex"][polygon][mine] + place[mine]]
        assert (drawn == corners[mine]).all()


def test_brush_polygons_are_those_of_the_editors_text(corpus):
    package = real_package(corpus / "unreal/maps/test_map.unr")
    blocks = (corpus / "unreal/t3d/test_map.t3d").read_text("latin-1").split("Begin Actor ")[1:]
    text = {block.split()[1].removeprefix("Name="): [line.split() for line in block.splitlines()] for block in blocks}
    brushes = [actor for actor in read_level(package).actors if actor.class_name == "Brush"]
    assert len(brushes) == 41
    for actor in brushes:
        model = read_model_head(package, package.resolve(package.object(actor).reference("Brush")))
        polys = read_polys(package, package.resolve(model.polys))
        axes = {"Origin": "origin", "Normal": "normal", "TextureU": "texture_u", "TextureV": "texture_v"}
        for word, values in {"Vertex": polys.vertices, **{k: polys.polygons[v] for k, v in axes.items()}}.items():
            written = [line[1] for line in text[actor.name] if line[:1] == [word]]
            assert [",".join(f"{number:+013.6f}" for number in row) for row in values.tolist()] == written


def test_a_map_finds_its_imports_in_other_packages(corpus):
    folder = corpus / "unreal/complex_movers"
    others = {path.stem: real_package(path) for path in folder.glob("*/*x")}
    package = real_package(folder / "Maps/EM_ComplexMovers.unr")
    wanted = [ref for ref in map(package.identity, package.imports) if ref.package in others and ref.path]
    assert {"StaticMesh", "Texture"} <= {ref.class_name for ref in wanted}
    assert all(others[ref.package].find(ref.path.upper(), ref.class_name) for ref in wanted)


@pytest.mark.usefixtures("corpus")
def test_collision_trees_hold_the_triangles_that_collide():
    for package, export in everywhere("StaticMesh"):
        mesh = read_static_mesh(package, export)
        drawn = {
            (n, *sorted(t)) for n, part in enumerate(mesh.sections) if part.collides for t in part.triangles.tolist()
        }
        in_tree = zip(mesh.collision.sections.tolist(), mesh.collision.triangles.tolist(), strict=True)
        assert {(n, *sorted(t)) for n, t in in_tree} == drawn, export


@pytest.mark.usefixtures("corpus")
def test_textures_have_the_mean_colour_that_the_editor_stored():
    judged = Counter()
    for package, export in everywhere("Texture"):
        texture = read_texture(package, export)
        image = texture.image()
        assert (image.width, image.height, len(image.mips)) == (texture.width, texture.height, len(texture.mips))
        stored = np.array([package.object(export).struct("MipZero").integer(channel) for channel in "RGB"])
        if texture.format in (TextureFormat.P8, TextureFormat.RGBA8) and abs(stored[0] - stored[2]) > 4:
            mean = image.rgba()[..., :3].mean(axis=(0, 1))
            # For RGBA8 the editor stores a quarter of the mean.
            assert np.allclose(mean / mean.sum(), stored / stored.sum(), atol=0.03), export
            judged[texture.format] += 1
    assert len(judged) == 2


def test_baked_vertex_light_has_the_hue_of_its_lamps(corpus):
    package, agree = real_package(corpus / "unreal/maps/KF-NoScape.rom"), []
    for export in package.of_class("StaticMeshInstance"):
        instance = read_static_mesh_instance(package, export, lights=True)
        lamps = [package.object(package.entry(number)) for number in instance.lights if number]
        colours = [
            colorsys.hsv_to_rgb(lamp.integer("LightHue") / 255, 1 - lamp.integer("LightSaturation", 255) / 255, 1)
            for lamp in lamps
        ]
        warmth = {np.sign(round(red - blue, 1)) for red, _, blue in colours}
        if warmth in ({1}, {-1}) and len(instance.colours):
            red, _, blue, _ = instance.colours.mean(axis=0)
            agree += [np.sign(red - blue) in warmth] if abs(red - blue) > 1 else []
    assert len(agree) > 100
    assert all(agree)


@pytest.mark.usefixtures("corpus")
def test_terrain_vertices_and_normals_follow_from_the_height_map_and_the_turned_edges():
    for package, export in everywhere("TerrainInfo"):
        actor, terrain = package.object(export), read_terrain(package, export)
        grid = grid_from_heights(actor, read_texture(package, package.resolve(actor.reference("TerrainMap"))).heights())
        assert np.allclose(grid, terrain.vertices, atol=0.01)
        turned = turned_quads(actor, terrain.width, terrain.height)[..., None]
        diagonal = np.where(turned, grid[1:, :-1] - grid[:-1, 1:], grid[1:, 1:] - grid[:-1, :-1])
        assert (abs(dot(terrain.face_normals[:-1, :-1], diagonal[:, :, None])) < 0.5).mean() > 0.999


@pytest.mark.usefixtures("corpus")
def test_sounds_are_wave_files():
    for package, export in everywhere("Sound"):
        with wave.open(io.BytesIO(read_sound(package, export).data)) as audio:
            assert audio.getnframes() > 0


def test_another_game_is_refused_by_version_until_it_brings_its_dialect(corpus):
    data = (corpus / "thief/real/hobbit1.gmp").read_bytes()
    with pytest.raises(UnsupportedFormatError, match="version 95, licensee 133"):
        read_level(Package("hobbit1.gmp", data))
    package = Package("hobbit1.gmp", data, dialect=Dialect(2, {}, tagged_structs=True))
    actors = [export for export in package.exports if export.flags & HAS_STATE_FRAME]
    kinds = Counter(item.kind for export in actors for item in package.object(export).properties)
    assert kinds[Kind.STRUCT] > 1000
    assert Kind.UNKNOWN not in kinds
