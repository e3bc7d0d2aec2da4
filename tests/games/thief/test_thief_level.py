import zipfile

import numpy as np
import pytest

import levelport
from levelport.core.images import Image, PixelFormat
from levelport.games.thief.materials import blend_of
from levelport.level import Blend, LightKind
from support.thief import resources as r
from support.thief.installs import MAPS, archetypes, install_files, level_resources, room, write_tree, yard
from support.thief.packages import MapBuilder, mesh

UNIT = 0.01905


def load(game, **options):
    return levelport.load("yard", game_dirs=game, **{"stand_ins": False, **options})


def by_id(level):
    return {entity.id: entity for entity in level.entities}


def of(items, entity):
    (item,) = (item for item in items if item.entity == entity)
    return item


def codes(level):
    return [note.code for note in level.ledger.notes]


def test_actors_are_filed_under_readable_names(game):
    assert [(*entity.folder, entity.label) for entity in load(game).entities] == [
        ("Level and mission", "LevelInfo #0"),
        ("Brushes", "Brush #0"),
        ("Player starts", "PlayerStart YardStart #1"),
        ("Player starts", "PlayerStart FromLoft #0"),
        ("Geometry", "Stores", "crate #0"),
        ("Objects", "Loot", "Copper Goblet #0"),
        ("Objects", "Torch", "Torch #0"),
        ("Characters", "Guard", "Guard #0"),
        ("Character parts", "Copper Goblet #1"),
        ("Objects", "Note", "Note #0"),
        ("Lights", "Light #0"),
        ("Editor cameras", "Camera #0"),
    ]


def test_own_values_are_told_from_inherited_ones(game):
    entities = by_id(load(game))
    goblet = entities["D_3__0"]
    typed = {item.name: (item.value, item.type) for item in goblet.properties}
    assert typed["Worth"] == (75, "int")
    assert typed["Metal"] == ("Metal_Copper", "EMetal")
    assert typed["Wear"] == (["Wear_Bent", "Wear_Split"], "bitfield EWear")
    assert sorted(goblet.get("$inherited")) == ["InvName", "Metal", "ObjectMesh", "Wear"]
    assert goblet.get("$family") == ["WorldObj", "Loot", "Goblet"]
    assert entities["D_7__0"].get("$pages") == ["Keep out", "Please"]
    assert entities["LevelInfo__0"].get("$title") == "The Yard"


def test_links(game):
    level = load(game)
    entities = by_id(level)
    assert [(link.source, link.output, link.target, link.parameter) for link in level.links] == [
        ("StaticMeshActor__0", "RigidAttachment", "D_3__0", "hp_lid"),
        ("D_6__0", "RigidAttachment", "D_3__1", "Head"),
        ("StaticMeshActor__0", "HingedAttachment", "StaticMeshActor__0", ""),
    ]
    assert sum(level.ledger["links"].omitted.values()) == 1
    assert entities["StaticMeshActor__0"].get("$attached_to") is None
    assert entities["StaticMeshActor__0"].get("$links")[1]["values"] == {"m_hingeLimitMax": 85.0}
    eye = of(level.instances, "D_3__1")
    assert (eye.visible, eye.colliders) == (False, ())


def test_a_mesh_is_turned_scaled_and_skinned(game):
    level = load(game)
    crate, goblet = of(level.instances, "StaticMeshActor__0"), of(level.instances, "D_3__0")
    plain, mossy = level.meshes[crate.mesh], level.meshes[goblet.mesh]
    points = (by_id(level)[crate.entity].transform @ crate.transform).apply(plain.positions) / UNIT
    assert np.allclose([points.min(axis=0), points.max(axis=0)], [(-16, 0, 32), (16, 64, 96)], atol=1e-3)
    assert (len(plain.triangles), len(mossy.triangles)) == (10, 12)
    assert [level.materials[surface.material].name for surface in mossy.surfaces] == ["moss", "Wood"]
    assert crate.colliders == goblet.colliders
    assert len(level.colliders[crate.colliders[0]].triangles) == 12


def test_triangles_face_where_their_normals_point(game):
    level = load(game)
    for item in level.meshes:
        a, b, c = item.positions[item.triangles].transpose(1, 0, 2)
        assert (np.sum(np.cross(b - a, c - a) * item.normals[item.triangles[:, 0]], axis=1) > 0).all()
    a, b, c = level.colliders[of(level.instances, None).colliders[0]].triangles.transpose(1, 0, 2)
    assert (np.sum(np.cross(b - a, c - a) * ((0, 1, 0) - a), axis=1) > 0).all()
    assert (level.ledger["faces"].converted, level.ledger["faces"].read, len(a)) == (10, 12, 12)


def test_materials(game):
    level = load(game)
    materials = {material.name: material for material in level.materials}
    wall = materials["Wall"]
    names = [level.textures[index].name for index in (wall.texture, wall.normal_texture, wall.glow_texture)]
    assert (names, wall.glow) == (["wall_d", "wall_n", "ember"], (1, 1, 1))
    assert materials["Brass"].colour == pytest.approx((1, 0.214, 0), abs=1e-3)
    assert level.ledger.assets["textures"]["wood_d"].detail == "Kernel_GFXALL.ibt"
    assert all(tally.balanced and not tally.failed for tally in level.ledger.tallies.values())
    assert not level.ledger.notes


@pytest.mark.parametrize(
    ("format", "alphas", "blend"),
    [
        (PixelFormat.DXT1, (255, 255), Blend.OPAQUE),
        (PixelFormat.DXT1, (255, 0), Blend.MASK),
        (PixelFormat.DXT5, (255, 200), Blend.OPAQUE),
        (PixelFormat.DXT5, (255, 0), Blend.MASK),
        (PixelFormat.DXT3, (68, 0), Blend.ALPHA),
        (PixelFormat.BGRA8, (0, 0), Blend.OPAQUE),
    ],
)
def test_alpha_decides_the_blend(format, alphas, blend):
    halves = (r.image((9, 9, 9, alpha), (4, 4), format, mips=False).mips[0] for alpha in alphas)
    assert blend_of(Image(format, 4, 8, [b"".join(halves)])) is blend


def test_lamps_are_left_as_they_are(game):
    level = load(game)
    torch, spot = level.lights
    place = (by_id(level)[torch.entity].transform @ torch.transform).origin
    assert np.allclose(np.array(place) / UNIT, (100, 34, 8))  # the hardpoint is turned, and not scaled
    assert (torch.kind, torch.enabled, torch.casts_shadows) == (LightKind.POINT, True, True)
    assert torch.range == pytest.approx(32 * 0.3048)
    assert (spot.kind, spot.enabled, spot.casts_shadows) == (LightKind.SPOT, False, False)
    aim = np.array((by_id(level)[spot.entity].transform @ spot.transform).basis) @ (0, 0, -1)
    assert np.allclose(aim, (0, -1, 0))
    assert spot.outer_angle == pytest.approx(41.4, abs=0.1)
    fog = level.environment.fog
    assert (*fog.colour, fog.start, fog.end) == pytest.approx((1, 0.216, 0.216, 3000 * UNIT, 4096 * UNIT), abs=1e-3)
    assert 0 < level.environment.ambient[0] == level.environment.ambient[2] < 0.2


def test_the_two_readings_of_saturation(game):
    assert load(game).lights[1].colour == pytest.approx((1, 1, 1))
    assert load(game, light_saturation="unreal").lights[1].colour == pytest.approx((1, 0, 0))
    with pytest.raises(levelport.LevelportError, match="ordinary or unreal"):
        load(game, light_saturation="vivid")


def test_the_default_start_stands_on_the_floor_and_looks_ahead(game):
    start = next(entity for entity in load(game).entities if entity.is_spawn)
    assert np.allclose(np.array(start.transform.origin) / UNIT, (-200, 3, 0))
    assert np.allclose(np.array(start.transform.basis) @ (0, 0, -1), (0, 0, 1))


def test_the_report_of_a_map_alone_is_the_same_wherever_the_map_lies(tmp_path):
    files = {"Yard.gmp": yard().build(room())}
    maps = [write_tree(tmp_path / folder, files) / "Yard.gmp" for folder in ("here", "there")]
    first, second = (levelport.convert(path, path.parent, to="json")[0].report.read_bytes() for path in maps)
    assert first == second
    assert b"Looked in: $T3_GAME_DIR, the folders above the map" in first
    assert tmp_path.name.encode() not in first


def test_a_map_alone_says_what_to_supply(tmp_path):
    path = write_tree(tmp_path, {"Yard.gmp": yard().build(room())}) / "Yard.gmp"
    level = levelport.load(path, stand_ins=False)
    assert codes(level)[:3] == ["missing-bundle", "missing-game", "missing-archetypes"]
    assert "unlit" in codes(level)
    goblet = of(level.missing_models, "D_3__0")
    assert goblet.name.lower() == "crate"
    assert np.allclose(np.array(goblet.bounds) / UNIT, [(-16, 0, -8), (16, 32, 8)])
    assert of(level.missing_models, "StaticMeshActor__0").bounds is None
    assert not of(level.missing_models, "D_3__1").visible
    assert by_id(level)["D_3__0"].get("prop4000") == 75
    assert [(material.found, material.colour_known) for material in level.materials] == [(False, False)]
    assert of(levelport.load(path).instances, "D_3__0").mesh is not None


def test_a_mission_with_a_compressed_bundle_converts_without_it(game, tmp_path):
    gamesys = archetypes()
    gamesys.archetype("D_99", "Relic", "D_3")
    m = MapBuilder()
    m.actor("D_99")
    with zipfile.ZipFile(tmp_path / "mission.zip", "w") as archive:
        archive.writestr("CONTENT/T3/Maps/Crypt.gmp", m.build())
        archive.writestr("CONTENT/T3/Maps/Crypt.cbt", bytes(range(256)))
        archive.writestr("System/T3Gamesys.t3u", gamesys.build())
    level = levelport.load(tmp_path / "mission.zip", game_dirs=game)
    assert level.entities[-1].get("$archetype") == "Relic"
    assert "compressed bundle (.cbt)" in level.ledger.notes[0].message


def test_a_damaged_resource_costs_that_resource(game):
    members = [r.raw(4, "Crate", b"junk"), r.raw(8, "wall_d", b"junk"), *level_resources()[1:]]
    write_tree(game, {f"{MAPS}/Yard.ibt": r.bundle(*members)})
    level = load(game)
    assert level.ledger["props"].failed == {"its mesh cannot be read": 3}
    assert (level.ledger["props"].converted, level.ledger["textures"].failed) == (1, {"it cannot be read": 1})
    assert codes(level) == ["unreadable-resource"] * 2


def test_numbers_out_of_range_do_not_reach_the_scene(game, tmp_path):
    m = MapBuilder()
    for number in (float("nan"), float("inf"), 0.0, -1.0):
        m.actor("D_4", (number, 0, 0), DrawScale=number)
        m.actor("StaticMeshActor", ObjectMesh=mesh("Gone"), StaticMesh=m.proxy("Gone", (number, 0, 0)))
    write_tree(game, {f"{MAPS}/Yard.gmp": m.build()})
    level = load(game, stand_ins=True)
    for item in (*level.entities, *level.instances, *level.lights):
        assert np.isfinite(item.transform.origin).all()
        assert np.linalg.det(item.transform.basis) != 0
    assert levelport.save(level, tmp_path / "out").path.is_file()


def test_what_actors_repeat_is_bounded(game):
    gamesys, m = archetypes(), MapBuilder()
    gamesys.archetype("D_9", "Tome", Group="x" * 1_000_000)
    for _ in range(300):
        m.actor("D_9")
    write_tree(game, {"System/T3Gamesys.t3u": gamesys.build(), f"{MAPS}/Yard.gmp": m.build()})
    with pytest.raises(levelport.LimitError, match="inherit"):
        load(game)


@pytest.mark.parametrize("name", [f"{MAPS}/Yard.gmp", f"{MAPS}/Yard.ibt", "System/T3Gamesys.t3u"])
def test_damage_gives_a_level_or_an_error_that_names_the_file(game, name):
    converted, messages = 0, []
    for data in r.damaged_copies(install_files()[name], count=60):
        write_tree(game, {name: data})
        try:
            assert all(tally.balanced for tally in load(game).ledger.tallies.values())
            converted += 1
            levelport.dump("Yard", "objects", "materials", "meshes", "archetypes", "bsp", "links", game_dirs=game)
        except levelport.LevelportError as error:
            messages.append(str(error))
    assert converted
    assert all("Yard.gmp" in message for message in messages)
