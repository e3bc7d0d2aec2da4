"""Conversions of real maps, held against other things that the editor stored in them."""

from functools import cache

import numpy as np
import pytest
from msgspec import structs
from scipy.spatial import ConvexHull

from levelport.formats.unreal.level import read_level
from levelport.formats.unreal.model import read_model
from levelport.formats.unreal.static_mesh import read_static_mesh_instance
from levelport.formats.unreal.terrain import read_terrain
from levelport.games.unreal import lightmaps, loading, world
from levelport.games.unreal.colours import from_hue
from levelport.level import Travel, VolumeKind
from support import judges
from support.unreal import levels
from support.unreal.levels import real_level
from support.unreal.reading import known_facts, real_maps, real_package

WHOLE_TEXTS = [
    text
    for name in ("DM-*", "MG_*", "Office*", "U1-*", "test_map*", "xiii*")
    for text in judges.corpus_files(f"unreal/t3d/{name}")
]


@pytest.fixture
def maps(corpus):
    return [param.values[0] for param in real_maps()]


@cache
def world_of(path):
    package = real_package(path)
    return read_model(package, package.resolve(read_level(package).model))


def actors(path):
    """Each entity with its stored object."""
    package = real_package(path)
    stored = {export.name: export for export in read_level(package).actors}
    return [(entity, package.object(stored[entity.id])) for entity in real_level(path).entities]


def terrains(maps):
    for path in maps:
        package = real_package(path)
        for export in package.of_class("TerrainInfo"):
            if chunks := levels.instances(real_level(path), export.name):
                yield real_level(path), chunks, package.object(export), read_terrain(package, export)


@pytest.mark.parametrize("path", real_maps() + WHOLE_TEXTS)
def test_every_actor_is_accounted_for_and_nothing_of_the_map_fails(path):
    ledger = real_level(path).ledger
    assert all(tally.balanced for tally in ledger.tallies.values())
    assert ledger["entities"].converted == known_facts(path)["actors"]
    assert not any(ledger[kind].failed for kind in ("faces", "brushes", "entities", "terrains"))


def test_triangles_face_their_normals(maps):
    for path in maps:
        for mesh in real_level(path).meshes:
            if mesh.name == "sky" or mesh.name.startswith("world_"):
                assert not (levels.facing(mesh) < 0).any(), path.name
    cosines = np.concatenate([levels.facing(m) for path in maps for m in real_level(path).meshes if "." in m.name])
    assert len(cosines) > 10_000
    assert (cosines < 0).mean() < 0.01


def test_computed_texture_coordinates_are_the_stored_ones_up_to_whole_repeats(maps, monkeypatch):
    stored = {path: real_level(path) for path in maps if real_package(path).dialect.engine == 2}
    monkeypatch.setattr(world, "_with_sections", lambda building, world, drawn, patches, lighting: patches)
    errors = []
    for path, level in stored.items():
        if level.textures:
            computed, own = textured_corners(levels.level_at(path)), textured_corners(level)
            errors += [np.abs((computed[key] - uv + 0.5) % 1 - 0.5).max() for key, uv in own.items() if key in computed]
    assert len(errors) > 200
    assert (np.array(errors) < 0.01).mean() > 0.99


def textured_corners(level):
    found = {}
    for mesh in (mesh for mesh in level.meshes if mesh.name.startswith("world_")):
        for surface in mesh.surfaces:
            material = level.materials[surface.material]
            if material.texture is not None and level.textures[material.texture].name == material.name:
                for triangle in mesh.triangles[surface.first_triangle :][: surface.triangle_count]:
                    found[mesh.positions[triangle].tobytes()] = mesh.uvs[triangle]
    return found


def test_hues_give_the_ambient_colours_that_zones_store(maps):
    zones = [stored for path in maps for _, stored in actors(path) if "AmbientVector" in stored]
    assert len(zones) >= 10
    for zone in zones:
        hue, saturation = zone.number("AmbientHue"), zone.number("AmbientSaturation", 255)
        colour = from_hue(hue, saturation, zone.number("AmbientBrightness"))
        assert colour == pytest.approx(zone.vector("AmbientVector"), abs=1e-4)


@pytest.mark.parametrize(
    "name", ["UWRM-Torpedo.ut2", "KF-BoxWithoutHope-Extended-IGCEdit-Fix.rom", "EM_WarpZone.unr", "KarmaExample.ut2"]
)
def test_light_made_from_shadow_bits_is_the_light_that_the_editor_finished(corpus, name, monkeypatch):
    """These have point lamps, spots, suns and lamps without incidence, in both kinds of UE2."""
    pages = []

    def both_ways(package, export, model, tail, lighting):
        unfinished = tuple(structs.replace(texture, image=None) for texture in tail.light_map_textures)
        relit = lightmaps.stored_pages(
            package, export, model, structs.replace(tail, light_map_textures=unfinished), lighting
        )
        pages.extend([tail, [texture.image.rgba() for texture in tail.light_map_textures], relit])
        return relit

    monkeypatch.setattr(world, "stored_pages", both_ways)
    monkeypatch.setattr(lightmaps, "light_page", lambda texels: texels)
    monkeypatch.setattr(loading, "add_terrains", lambda *_, **__: None)
    levels.level_at(corpus / "unreal/maps" / name)
    tail, *versions = pages
    areas = [
        (page, np.s_[y : y + h, x : x + w, :3])
        for page, (x, y), (w, h) in tail.light_maps[["texture", "offset", "size"]]
    ]
    finished, ours = (np.concatenate([own[page][area].ravel() for page, area in areas]) * 1.0 for own in versions)
    assert np.corrcoef(finished, ours)[0, 1] > 0.97
    assert np.abs(finished - ours).mean() < 4


def test_a_surface_that_the_editor_lit_is_never_left_out(maps):
    for path in maps:
        model = world_of(path)
        if "light_map" in model.nodes.dtype.names:
            unlit = (model.nodes["light_map"] < 0) & (model.nodes["vertex_count"] >= 3)
            assert sum(real_level(path).ledger["faces"].omitted.values()) <= unlit.sum()


def test_placed_vertices_are_bright_where_they_face_the_lamps_that_reach_them(maps):
    """The editor lit each vertex at its place in the world, so a wrong transform would not fit."""
    fits = {"ours": [], "unturned": []}
    for path in maps:
        package, level = real_package(path), real_level(path)
        by_id = {entity.id: (entity, stored) for entity, stored in actors(path)}
        lamps = {light.entity: light for light in level.lights if light.kind == "point"}
        for instance in (instance for instance in level.instances if instance.vertex_light is not None):
            entity, stored = by_id[instance.entity]
            record = read_static_mesh_instance(
                package, package.resolve(stored.reference("StaticMeshInstance")), lights=True
            )
            reaching = [package.entry(number).name for number in record.lights if number]
            light = instance.vertex_light[:, :3].mean(axis=1)
            if light.std() < 8 or np.trace(entity.transform.basis) > 2 or not set(reaching) <= set(lamps):
                continue
            own = [(by_id[name][0].transform.origin, lamps[name]) for name in reaching]
            unturned = structs.replace(entity.transform, basis=np.eye(3))
            for key, outer in ("ours", entity.transform), ("unturned", unturned):
                guess = lamp_light(level.meshes[instance.mesh], outer @ instance.transform, own)
                fits[key].append(np.corrcoef(guess, light)[0, 1] if guess.std() else 0)
    assert len(fits["ours"]) > 50
    assert np.median(fits["ours"]) > 0.7
    assert np.median(fits["unturned"]) < 0.4


def lamp_light(mesh, transform, lamps):
    points, normals = transform.apply(mesh.positions), mesh.normals @ np.linalg.inv(transform.basis)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    total = np.zeros(len(points))
    for origin, lamp in lamps:
        distances = np.linalg.norm(origin - points, axis=1)
        incidence = (((origin - points) * normals).sum(axis=1) / distances).clip(0)
        total += lamp.energy**0.45 * incidence * (1 - distances / lamp.range / 1.6).clip(0)
    return total


def test_path_nodes_stand_on_the_meshes_that_they_name_as_their_base(maps):
    gaps = []
    for path in maps:
        level = real_level(path)
        for entity, stored in actors(path):
            base = stored.reference("Base")
            if base and base.class_name == "StaticMeshActor" and "PathList" in stored:
                triangles = levels.solid_triangles(level, levels.instances(level, base.name))
                if len(triangles):
                    heights = levels.heights_at(triangles, entity.placement.position)
                    gaps.append(-heights[heights < 0].max(initial=-1000))
    assert len(gaps) > 50
    assert np.mean([20 < gap < 90 for gap in gaps]) > 0.9


def test_terrain_triangles_have_the_stored_face_normals(maps):
    errors = []
    for level, chunks, _, record in terrains(maps):
        corners = levels.solid_triangles(level, chunks)
        fronts = -np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        fronts /= np.linalg.norm(fronts, axis=1, keepdims=True)
        step = (record.vertices[1, 1] - record.vertices[0, 0])[:2]
        x, y = ((corners.mean(axis=1) - record.vertices[0, 0])[:, :2] // step).astype(int).T
        errors.append(np.linalg.norm(record.face_normals[y, x] - fronts[:, None], axis=2).min(axis=1))
    assert len(errors) >= 3
    assert (np.concatenate(errors) < 0.01).mean() > 0.999


def test_terrain_layers_lie_where_their_stored_matrices_say(maps):
    checked = 0
    for level, chunks, stored, _ in terrains(maps):
        mesh = level.meshes[chunks[-1].mesh]
        matrix = stored.struct("Layers").struct("TerrainMatrix")
        rows = np.array([matrix.vector(f"{axis}Plane")[:2] for axis in "XYZW"])
        expected = levels.placed(level, chunks[-1], mesh.positions) @ rows[:3] + rows[3]
        own = np.array(level.materials[mesh.surfaces[0].material].layers[0].uv_transform)
        assert np.abs((mesh.uvs @ own[:, :2].T + own[:, 2] - expected + 0.5) % 1 - 0.5).max() < 0.01
        checked += 1
    assert checked >= 3


@pytest.mark.parametrize("path", real_maps())
def test_built_surfaces_lie_on_the_placed_sides_of_their_brushes(path):
    level, model, package = real_level(path), world_of(path), real_package(path)
    brushes, gaps = level.brushes, []
    numbers = {level.entities[index].id: brush for brush, index in enumerate(brushes.entities)} if brushes else {}
    found = model.polygons()
    for node, first in zip(model.nodes[found.nodes], found.starts, strict=False):
        actor = int(model.surfs[node["surf"]]["actor"])
        if actor and (brush := numbers.get(package.entry(actor).name)) is not None:
            transform = level.entities[brushes.entities[brush]].transform
            corners = level.space.points(model.points[found.points[first : first + 3]].astype(float))
            planes = brushes.side_planes[brushes.side_starts[brush] : brushes.side_starts[brush + 1]]
            heights = (corners - transform.origin) @ transform.basis @ planes[:, :3].T - planes[:, 3]
            gaps.append(np.abs(heights).max(axis=0).min() / level.space.metres_per_unit)
    assert len(gaps) >= len(found.nodes) * 0.9
    assert np.count_nonzero(np.array(gaps) > 1) <= len(gaps) * 0.02


def test_paths_are_as_long_as_their_ends_are_apart(maps):
    ratios = []
    for level in (level for level in map(real_level, maps) if level.navigation):
        graph, places = level.navigation, {entity.id: entity.placement.position for entity in level.entities}
        ends = np.array([places[node] for node in graph.nodes])[graph.edges] * level.space.metres_per_unit
        walked = graph.travel == Travel.WALK
        ratios += (np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1)[walked] / graph.lengths[walked]).tolist()
    assert len(ratios) > 3000
    assert (np.abs(np.array(ratios) - 1) < 0.05).mean() > 0.95


def test_movers_stand_at_their_start_key(maps):
    count = 0
    for level in map(real_level, maps):
        for mover in level.movers:
            key, own = mover.keys[mover.start_key], levels.entity(level, mover.entity).transform
            assert key.origin == pytest.approx(own.origin, abs=0.01), mover.entity
            assert np.allclose(key.basis, own.basis, atol=0.01), mover.entity
            count += 1
    assert count > 50


@pytest.mark.parametrize("path", real_maps())
def test_starts_have_a_floor_below_their_feet(path):
    level = real_level(path)
    triangles = levels.solid_triangles(level, level.instances)
    for start in (entity for entity in level.entities if entity.is_spawn):
        heights = levels.heights_at(triangles, levels.in_units(level, start.transform.origin))
        assert ((heights < 1) & (heights > -100)).any()


def is_within(point, hulls):
    return any((ConvexHull(corners).equations @ (*point, 1) < 1).all() for corners in hulls)


def test_actors_lie_in_the_volume_that_the_editor_found_for_them(maps):
    inside = []
    for path in maps:
        for entity, stored in actors(path):
            volume = stored.reference("PhysicsVolume")
            if volume and volume.name != entity.id and (hulls := levels.hull_corners(real_level(path), volume.name)):
                inside.append(is_within(entity.placement.position, hulls))
    assert len(inside) > 20
    assert np.mean(inside) > 0.9


def test_a_deadly_ue1_zone_holds_the_actors_of_that_zone_and_no_others(corpus):
    path = corpus / "unreal/maps/DM-Longestyard][.unr"
    level = real_level(path)
    assert [volume.kind for volume in level.volumes if volume.entity == "VacuumZone1"] == [VolumeKind.HURT]
    hulls = levels.hull_corners(level, "VacuumZone1")
    found = [
        (zone.name == "VacuumZone1", is_within(entity.placement.position, hulls))
        for entity, stored in actors(path)
        if not entity.editor_only and (zone := stored.struct("Region").reference("Zone"))
    ]
    assert set(found) == {(True, True), (False, False)}
