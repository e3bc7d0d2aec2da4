import numpy as np
import pytest

import levelport
from levelport.assets.inputs import MapFile, find_maps
from levelport.assets.search_path import Folder
from levelport.core.ledger import Origin
from levelport.formats.source.ambient import LampKind
from levelport.formats.source.lumps import Contents, Lump
from levelport.formats.source.vertex_light import read_vertex_light
from levelport.games import source
from levelport.games.game import LoadOptions
from levelport.games.registry import is_map
from levelport.games.source.extracting import compound_asset
from support.gltf import Glb, validator_complaints
from support.judges import corpus_files
from support.studio import Box, ModelBuilder, vertex_light, with_ambient, with_lamps
from support.vbsp import MapBuilder, cut_lump, lump_bytes, packed_files, replace_lump

THING, ABSENT = "models/thing.mdl", "models/absent.mdl"
CUBE = (0.125, 0.25, 0.375, 0.5, 0.625, 0.75)
CUBE_IN_LEVEL = [0.125, 0.25, 0.625, 0.75, 0.5, 0.375]
SUN = {"kind": LampKind.SUN, "direction": (0, 0, -1), "intensity": 1}


def level_at(path):
    """In Source's units, before any pass puts stand-ins in place of the missing models."""
    (file,) = find_maps(path, is_map)
    level = source.load(file, LoadOptions(scale=1, find_games=False))
    assert level.ledger["props"].balanced
    return level


@pytest.fixture
def load(tmp_path):
    def loaded(built):
        (tmp_path / "map.bsp").write_bytes(built.build() if isinstance(built, MapBuilder) else built)
        return level_at(tmp_path / "map.bsp")

    return loaded


def yard(model=None):
    """Under the sky, but for a roof around x = 300."""
    b = MapBuilder()
    b.box((-512, -512, -16), (512, 512, 0))
    b.box((-512, -512, 512), (512, 512, 528), "tools/toolsskybox")
    b.box((200, -100, 200), (400, 100, 216))
    b.light(lambda positions, normals: 0.5)
    (model or ModelBuilder()).pack(b)
    return b


def things(level):
    return [instance for instance in level.instances if instance.name == "thing"]


def box_of(level, instance, points):
    """In the level, where +Y is up and -Z is Source's +Y."""
    points = instance.transform.apply(points)
    if instance.entity:
        points = level.entities[int(instance.entity)].transform.apply(points)
    return np.round([points.min(axis=0), points.max(axis=0)], 3).tolist()


def light_of(instance):
    return (instance.vertex_light[:, :3] / 127.5) ** 2.2


def codes(level):
    return {note.code for note in level.ledger.notes}


def test_repeats_share_a_mesh_and_stand_where_the_map_puts_them(load):
    b = yard()
    b.static_prop("Models\\Thing.mdl", (100, 50, 0))
    b.static_prop(THING, angles=(0, 90, 0), scale=2)
    b.entity("prop_physics", model=THING, origin=(0, 0, 10), angles=(90, 0, 0), modelscale=0.5)
    level = load(b.build(21))
    ((mesh, (collider,)),) = {(one.mesh, one.colliders) for one in things(level)}
    expected = [[[92, 0, -66], [108, 64, -34]], [[-32, 0, -16], [32, 128, 16]], [[0, 6, -8], [32, 14, 8]]]
    for points in (level.meshes[mesh].positions, level.colliders[collider].hulls.points):
        assert [box_of(level, one, points) for one in things(level)] == expected
    mesh = level.meshes[mesh]
    a, b, c = mesh.positions[mesh.triangles].transpose(1, 0, 2)
    assert ((np.cross(b - a, c - a) * mesh.normals[mesh.triangles[:, 0]]).sum(axis=1) > 0).all()
    assert (level.ledger["props"].converted, level.ledger.assets["models"][THING].origin) == (3, Origin.PACKED)


def test_skins_and_tints_replace_materials(load):
    b = yard(ModelBuilder(materials=("paint", "rust"), folders=("none/", "models\\things"), skins=((0,), (1,))))
    for name in ("paint", "rust"):
        b.pack(f"materials/models/things/{name}.vmt", "VertexLitGeneric {}")
    for skin in (0, 1, 7):
        b.static_prop(THING, skin=skin)
    b.entity("prop_dynamic", model=THING, skin=1, rendercolor=(255, 0, 0))
    level = load(b)
    own = level.meshes[things(level)[0].mesh].surfaces[0].material
    assert level.materials[own].name == "models/things/paint"
    worn = [[(level.materials[n].name, level.materials[n].colour) for n in one.materials] for one in things(level)]
    assert worn == [[], [("models/things/rust", (1, 1, 1))], [], [("models/things/rust", (1, 0, 0))]]


def test_collision_is_as_the_prop_asks(load):
    b = yard(ModelBuilder(hulls=[Box(maxs=(0, 0, 8)), Box(maxs=(0, 0, 4))]))
    ModelBuilder(hulls=[]).pack(b, "models/bare/thing")
    for solid in (6, 2, 0):
        b.static_prop(THING, solid=solid)
    b.static_prop("models/bare/thing.mdl")
    level = load(b)
    hulls = [[level.colliders[n].hulls for n in one.colliders] for one in things(level)]
    assert [[(len(h), round(h.points[:, 1].max())) for h in own] for own in hulls] == [[(2, 8)], [(1, 64)], [], []]


def test_jointed_hulls_follow_their_bones(load):
    arm = Box((0, 0, 0), (4, 2, 2), bone=1)
    bones = ((-1, (0, 0, 10)), (0, (20, 0, 0)))
    b = yard(ModelBuilder(static=False, bones=bones, hulls=[Box(), arm], jointed=True))
    b.entity("prop_dynamic", model=THING, solid=6)
    level = load(b)
    (one,) = things(level)
    assert box_of(level, one, level.colliders[one.colliders[0]].hulls.corners(1)) == [[-2, 10, -24], [0, 12, -20]]


@pytest.mark.parametrize(
    ("name", "keys", "state"),
    [
        ("prop_physics_multiplayer", {}, "seen solid"),
        ("prop_physics", {"spawnflags": 4}, "seen"),
        ("prop_door_rotating", {}, "seen solid"),
        ("prop_ragdoll", {}, "seen"),
        ("prop_dynamic", {"solid": 0}, "seen"),
        ("prop_dynamic", {"solid": 6, "spawnflags": 256}, "seen"),
        ("prop_dynamic_override", {"solid": 6, "StartDisabled": 1}, "solid"),
        ("prop_dynamic", {"solid": 2, "rendermode": 10}, "solid"),
        ("weapon_pistol_spawn", {"solid": 6}, "seen"),
        ("some_mods_statue", {"solid": 6}, "seen solid"),
        ("info_coop_spawn", {}, None),
        ("npc_maker", {}, None),
    ],
)
def test_entities(load, name, keys, state):
    b = yard()
    for model in (THING, ABSENT):
        b.entity(name, model=model, **keys)
    level = load(b)
    expected = [] if state is None else [("seen" in state, "solid" in state)]
    assert [(one.visible, bool(one.colliders) and one.collides) for one in things(level)] == expected
    assert [(one.visible, one.solid) for one in level.missing_models] == expected


def test_body_groups_and_door_handles(load):
    b = yard(ModelBuilder(body=[[[Box()]], [[], [Box(), Box()]]]))
    for name, keys in (("prop_dynamic", {}), ("prop_dynamic", {"body": 1}), ("prop_door_rotating", {"hardware": 1})):
        b.entity(name, model=THING, **keys)
    level = load(b)
    assert [len(level.meshes[one.mesh].surfaces) for one in things(level)] == [1, 3, 3]


@pytest.mark.parametrize(("version", "indexed"), [(19, False), (20, False), (21, True)])
def test_ambient_cubes_light_props_and_the_air(load, version, indexed):
    b = yard()
    b.static_prop(THING, angles=(0, 90, 0))
    b.static_prop(ABSENT, (0, 0, -24))
    level = load(with_ambient(b.build(version), CUBE, indexed=indexed))
    # The model's sides are -X, +X, -Y, +Y, -Z and +Z, and it is turned to the left.
    assert light_of(things(level)[0])[::4, 0] == pytest.approx([0.5, 0.375, 0.125, 0.25, 0.75, 0.625], rel=0.03)
    (missing,) = level.missing_models
    assert (missing.name, missing.transform.origin, missing.bounds) == (ABSENT, (0, -24, 0), None)
    assert missing.light[:, 0] == pytest.approx(CUBE_IN_LEVEL)
    assert level.ledger["props"].failed == {"its model was not found": 1}
    assert level.ledger.assets["models"][ABSENT].origin is Origin.MISSING
    assert {tuple(cube) for cube in level.ambient_field.cubes[:, :, 1].tolist()} == {tuple(CUBE_IN_LEVEL)}


def direct_light_from_above(level):
    return [round(float(one.light[2, 0]) - CUBE[4], 3) for one in level.missing_models]


@pytest.mark.parametrize("version", [20, 21])
def test_the_sun_shines_where_the_sky_is_seen(load, version):
    b = yard()
    b.box((-400, -100, 200), (-200, 100, 216), contents=Contents.WINDOW)
    b.box((-100, 200, 200), (100, 400, 216), contents=Contents.OPAQUE | Contents.DETAIL)  # its leaf is not solid
    for place in ((0, 0, 0), (300, 0, 0), (300, 0, 216), (-300, 0, 0), (0, 300, 0)):
        b.static_prop(ABSENT, place)
    b.static_prop(THING)
    level = load(with_lamps(with_ambient(b.build(version), CUBE), SUN))
    assert direct_light_from_above(level) == [1, 0, 1, 1, 0]
    assert light_of(things(level)[0])[[16, 20], 0] == pytest.approx([0.75, 1.625], rel=0.02)


def test_lamps_fade_aim_and_switch(load):
    b = yard()
    b.entity("light", targetname="off", spawnflags=1, style=32)
    for x in (0, 100, 300):
        b.static_prop(ABSENT, (x, 0, 0))
    bulb = {"kind": LampKind.POINT, "origin": (0, 0, 116), "intensity": 10_000, "attenuation": (0, 0, 1)}
    spot = bulb | {"kind": LampKind.SPOT, "direction": (0, 0, -1), "inner_cosine": 0.9, "outer_cosine": 0.8}
    data = with_ambient(b.build(), CUBE)
    assert direct_light_from_above(load(with_lamps(data, bulb))) == [1, 0.354, 0.032]
    assert direct_light_from_above(load(with_lamps(data, spot, bulb | {"style": 32}))) == [1, 0, 0]
    assert direct_light_from_above(load(with_lamps(data, bulb | {"origin": (300, 0, 300)})))[2] == 0


def test_baked_light_is_used_where_it_fits_the_model(load):
    b, colours = yard(), [(n, 2 * n, 3 * n) for n in range(24)]
    for number, data in enumerate([vertex_light(colours), vertex_light(colours, checksum=1), b"cut"]):
        b.static_prop(THING)
        b.pack(f"sp_{number}.vhv", data)
    level = load(with_ambient(b.build(), CUBE))
    baked, *others = things(level)
    assert list(map(tuple, baked.vertex_light[:, :3].tolist())) == colours
    assert [light_of(one)[20, 0] for one in others] == pytest.approx([CUBE[4]] * 2, rel=0.02)
    assert "bad-prop-light" in codes(level)


def test_an_unlit_map_leaves_its_props_to_the_lamps(load):
    b = yard()
    b.lights[False].clear()
    b.static_prop(THING)
    level = load(with_ambient(b.build(), CUBE))
    assert (things(level)[0].vertex_light, level.ambient_field, level.has_baked_light) == (None, None, False)


@pytest.mark.parametrize("suffix", ["mdl", "vvd", "dx90.vtx", "phy"])
def test_a_cut_file_costs_only_its_model(load, suffix):
    b = yard()
    ModelBuilder().pack(b, "models/cut")
    b.files[f"models/cut.{suffix}"] = b.files[f"models/cut.{suffix}"][:-40]
    for name in ("models/cut.mdl", THING, "models/cut.mdl"):
        b.static_prop(name)
    level = load(b)
    (note,) = (note for note in level.ledger.notes if note.code.startswith("bad-model"))
    assert f"models/cut.{suffix}" in note.message
    assert (len(things(level)), len(level.missing_models)) == (1, 0 if suffix == "phy" else 2)


@pytest.mark.parametrize(
    "lump", [Lump.LEAF_AMBIENT, Lump.LEAF_AMBIENT_INDEX, Lump.WORLD_LIGHTS, Lump.NODES, Lump.LEAVES, Lump.BRUSHES]
)
def test_damaged_light_or_trees_cost_no_prop(load, lump):
    b = yard()
    b.static_prop(THING)
    b.static_prop(ABSENT, (300, 0, 0))
    data, random = with_lamps(with_ambient(b.build(), CUBE), SUN, SUN | {"kind": 2}), np.random.default_rng(2)
    damaged = [cut_lump(data, lump)]
    for _ in range(12):
        words = np.frombuffer(lump_bytes(data, lump), "<i4").copy()
        words[random.integers(len(words), size=1 + len(words) // 8)] = random.choice([-1, 0, 1, 2**31 - 1, 0x7F000000])
        damaged.append(replace_lump(data, lump, words))
    for level in map(load, damaged):
        assert (len(things(level)), len(level.missing_models)) == (1, 1)
        assert level.missing_models[0].light is None or np.isfinite(level.missing_models[0].light).all()


@pytest.mark.parametrize("path", corpus_files("source/maps/soccer_cps_mini*"))
def test_real_baked_light_fits_its_model(path):
    level = level_at(path)
    skylights = [one for one in level.instances if one.name == "skylight01"]
    files = packed_files(path)
    baked = [read_vertex_light("", files[f"sp_{number}.vhv"]).colours.tolist() for number in range(6)]
    assert [one.vertex_light[:, :3].tolist() for one in skylights] == baked


@pytest.mark.parametrize("path", corpus_files("source/maps/testmap.bsp*") + corpus_files("source/maps/ntre_class*"))
def test_the_light_of_missing_models_is_like_what_the_compiler_baked_for_them(path):
    level, files = level_at(path), packed_files(path)
    pairs = [
        (one.light.mean(), ((read_vertex_light("", data).colours / 127.5) ** 2.2).mean())
        for number, one in enumerate(level.missing_models)
        if (data := files.get(f"sp_{number}.vhv"))
    ]
    ours, theirs = np.log(np.array(pairs).T + 0.003)
    assert np.corrcoef(ours, theirs)[0, 1] > 0.85
    assert 0.8 < np.exp(np.median(ours - theirs)) < 1.25
    assert 500 < len(level.ambient_field.positions) <= 2048


def test_extract_writes_a_packed_model(tmp_path, gltf_validator):
    (tmp_path / "map.bsp").write_bytes(yard().build())
    (done,) = levelport.extract(tmp_path / "map.bsp", tmp_path / "out", kinds=["mesh"])
    assert done.path == tmp_path / "out/map/models/thing.glb"
    (material,) = Glb(done.path.read_bytes())["materials"]
    assert "paint" in material["name"]
    assert validator_complaints(gltf_validator, [done.path]) == {}


def test_a_loose_model_finds_its_materials_above_its_folder(tmp_path):
    files = ModelBuilder().files("Models/Props/thing") | {"materials/models/things/paint.vmt": b"UnlitGeneric {}"}
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    path = tmp_path / "Models/Props/thing.mdl"
    file = MapFile(path.name, path.name, path.read_bytes(), Folder(path.parent), path.name, path)
    level = compound_asset(file, LoadOptions(find_games=False)).read()
    assert [(one.name, one.found, one.unlit) for one in level.materials] == [("models/things/paint", True, True)]
    assert (len(level.meshes[0].triangles), len(level.colliders)) == (12, 1)
