"""The world, meshes, terrain and zones of built packages."""

import numpy as np
import pytest

from levelport.level import ColliderKind, LightKind
from support.unreal import UT99, VERSIONS, Byte, PackageBuilder, Struct, box, color, levels, rotator, vector

GREY = np.full((4, 4, 4), 128)
LEVEL_GROUND = 32767


def room(material=0, **settings):
    return [wall.flipped() for wall in box((-256, -256, 0), (256, 256, 256), material, **settings)]


def region(zone):
    return Struct("PointRegion", Zone=None, iLeaf=0, ZoneNumber=Byte(zone))


def lit_room():
    b = PackageBuilder()
    b.world(room(), light_map=(5, 4, bytes([128] * 64)))
    b.actor("Light", "Lamp", Location=vector(0, 0, 128))
    return b


@pytest.mark.parametrize("version", VERSIONS)
def test_a_room_faces_in_and_is_solid(load, version):
    b = PackageBuilder(*version)
    b.room((-256, -128, 0), (256, 128, 64))
    level = load(b)
    (mesh,) = level.meshes
    assert np.allclose(levels.facing(mesh), 1)
    assert ((mesh.positions - mesh.positions.mean(axis=0)) * mesh.normals).sum(axis=1).max() < 0
    assert levels.extent(levels.solid_triangles(level, level.instances)) == [[-256, -128, 0], [256, 128, 64]]
    assert level.brushes.subtracts.tolist() == [1]


@pytest.mark.parametrize(
    ("flags", "drawn", "kinds"),
    [(1, 0, ["clip"]), (8, 6, []), (0x80, 6, ["sky"]), (0x4000109, 0, []), (0x8000000, 6, ["solid"])],
    ids=["invisible", "not solid", "backdrop", "portal", "antiportal"],
)
def test_surface_flags(load, flags, drawn, kinds):
    b = PackageBuilder()
    b.world(room(flags=flags))
    level = load(b)
    assert level.ledger["faces"].converted == drawn
    assert [collider.kind for collider in level.colliders] == kinds


def test_light_maps_are_doubled_and_their_lamps_are_baked(load):
    b = lit_room()
    b.actor("Spotlight", "Spot", Rotation=rotator(pitch=-16384), LightCone=Byte(128), bDynamicLight=True)
    b.actor("Sunlight", "Sun", Rotation=rotator(yaw=16384), LightHue=Byte(85), LightSaturation=Byte(0))
    level = load(b)
    assert np.allclose(level.lightmaps[0].linear()[..., :3], 1, atol=0.02)
    lamp, spot, sun = level.lights
    assert [light.kind for light in level.lights] == [LightKind.POINT, LightKind.SPOT, LightKind.SUN]
    assert (lamp.baked, spot.baked, spot.outer_angle, sun.colour) == (True, False, pytest.approx(60), (0, 1, 0))
    for light, towards in (spot, (0, -1, 0)), (sun, (0, 0, 1)):
        basis = (levels.entity(level, light.entity).transform @ light.transform).basis
        assert np.allclose(np.array(basis) @ (0, 0, -1), towards)


def test_a_zone_gives_its_fog_and_ambient_light(load):
    b = PackageBuilder()
    fog = {"bDistanceFog": True, "DistanceFogColor": color(255, 0, 0), "DistanceFogStart": 100.0}
    zone = b.actor("ZoneInfo", "Hall", AmbientBrightness=Byte(64), DistanceFogEnd=1000.0, **fog)
    b.world(room(), zones=[0, 0, zone], light_map=(5, 4, bytes(64)))
    b.actor("PlayerStart", Location=vector(0, 0, 100))
    level = load(b)
    fog = level.environment.fog
    assert (fog.colour, fog.start, fog.end) == ((1, 0, 0), pytest.approx(1.905), pytest.approx(19.05))
    inside = level.zones.zones[level.zones.at((0, 1, 0))]
    assert (inside.entity, inside.ambient) == ("Hall", level.environment.ambient)
    assert min(inside.ambient) > 0
    assert level.zones.at((0, -1, 0)) == 0


def test_the_sky_zone_is_scenery_without_collision_and_its_stand_ins_shine(load):
    b = PackageBuilder()
    sky = b.actor("SkyZoneInfo", Location=vector(0, 0, 5000), Region=region(1))
    b.world(room(flags=0x80), zones=[0, sky, 0])
    dome = b.cube_mesh("Dome", material=b.imported("Texture", "Skies.Clouds"))
    b.actor("StaticMeshActor", "Far", StaticMesh=dome, Region=region(1))
    b.actor("StaticMeshActor", "Near", StaticMesh=dome, Location=vector(0, 0, 64))
    level = load(b)
    (far,), (near,) = levels.instances(level, "Far"), levels.instances(level, "Near")
    assert (far.in_sky, far.colliders, near.in_sky, len(near.colliders)) == (True, (), False, 1)
    assert level.materials[far.materials[0]].unlit
    assert levels.in_units(level, level.sky.viewpoint.origin) == pytest.approx((0, 0, 5000))
    assert level.materials[0].shows_sky


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"DrawScale": 2.0, "DrawScale3D": vector(1, 2, 3)}, [(2, 0, 0), (0, 8, 0), (0, 0, 18)]),
        ({"DrawScale3D": vector(-1, 1, 1)}, [(-1, 0, 0), (0, 2, 0), (0, 0, 3)]),
        ({"PrePivot": vector(1, 0, 0), "DrawScale": 2.0}, [(0, 0, 0), (-2, 4, 0), (-2, 0, 6)]),
        ({"Rotation": rotator(yaw=16384), "DrawScale3D": vector(5, 1, 1)}, [(0, 5, 0), (-2, 0, 0), (0, 0, 3)]),
        ({"Rotation": rotator(pitch=16384)}, [(0, 0, 1), (0, 2, 0), (-3, 0, 0)]),
        ({"Rotation": rotator(roll=16384)}, [(1, 0, 0), (0, 0, -2), (0, 3, 0)]),
    ],
)
def test_a_mesh_is_pivoted_scaled_turned_and_moved(load, settings, expected):
    b = PackageBuilder()
    mesh = b.static_mesh("M", np.diag([1, 2, 3]), [(0, [(0, 1, 2)])])
    b.actor("StaticMeshActor", StaticMesh=mesh, Location=vector(10, 20, 30), **settings)
    level = load(b)
    points = levels.placed(level, level.instances[0], level.meshes[0].positions)
    assert np.allclose(points - (10, 20, 30), expected, atol=1e-4)


def test_skins_go_by_section_and_actors_share_their_mesh(load):
    b = PackageBuilder()
    own, skin = b.texture("Own", GREY), b.texture("Skin", GREY)
    mesh = b.static_mesh("M", np.eye(3), [(own, [(0, 1, 2)]), (own, []), (own, [(0, 2, 1)])])
    b.actor("StaticMeshActor", StaticMesh=mesh)
    b.actor("StaticMeshActor", StaticMesh=mesh, Skins=[None, None, skin])
    level = load(b)
    plain, skinned = level.instances
    assert (plain.mesh, plain.colliders, plain.materials) == (skinned.mesh, skinned.colliders, ())
    assert [level.materials[n].name for n in skinned.materials] == ["map.Own", "map.Skin"]


@pytest.mark.parametrize(
    ("of_mesh", "of_actor", "half_size"),
    [
        ({}, {}, 8),
        ({}, {"bHidden": True}, 8),
        ({"UseSimpleBoxCollision": False}, {}, 32),
        ({"UseSimpleBoxCollision": False, "Materials": [Struct("StaticMeshMaterial", EnableCollision=False)]}, {}, 0),
        ({}, {"bCollideActors": False}, 0),
        ({}, {"bBlockActors": False}, 0),
        ({}, {"bBlockNonZeroExtentTraces": False}, 0),
    ],
)
def test_what_a_player_meets_of_a_mesh(load, of_mesh, of_actor, half_size):
    b = PackageBuilder()
    simple = b.model(box((-8,) * 3, (8,) * 3), built=True)
    b.actor("StaticMeshActor", StaticMesh=b.cube_mesh("M", collision_model=simple, **of_mesh), **of_actor)
    level = load(b)
    corners = levels.solid_triangles(level, level.instances)
    assert np.abs(corners).max(initial=0) == pytest.approx(half_size)
    assert (np.linalg.det(corners) < 0).all()  # they face out
    assert level.instances[0].visible != ("bHidden" in of_actor)


def test_a_collision_cylinder_stays_upright(load):
    b = PackageBuilder()
    sizes = {"CollisionRadius": 10.0, "CollisionHeight": 40.0, "bUseCylinderCollision": True}
    b.actor("StaticMeshActor", "A", StaticMesh=b.cube_mesh("M"), Rotation=rotator(pitch=9000), DrawScale=3.0, **sizes)
    assert levels.extent(levels.hull_corners(load(b), "A")) == [[-10, -10, -40], [10, 10, 40]]


def test_baked_light_goes_to_vertices_and_other_meshes_keep_their_glow(load):
    b = lit_room()
    mesh = b.cube_mesh("M", material=b.texture("A", GREY))
    fresh, stale = (b.mesh_instance([(100, 28, 0, 0)] * count) for count in (24, 23))
    b.actor("StaticMeshActor", "Fresh", StaticMesh=mesh, StaticMeshInstance=fresh, AmbientGlow=Byte(28))
    b.actor("StaticMeshActor", "Stale", StaticMesh=mesh, StaticMeshInstance=stale, AmbientGlow=Byte(128))
    b.actor("StaticMeshActor", "Unlit", StaticMesh=mesh, StaticMeshInstance=fresh, bUnlit=True)
    level = load(b)
    fresh, stale, unlit = (levels.instances(level, name)[0] for name in ("Fresh", "Stale", "Unlit"))
    red, green, blue, _ = fresh.vertex_light[0]
    assert 128 == red > green > blue > 0
    assert (fresh.materials, stale.vertex_light, unlit.vertex_light) == ((), None, None)
    glowing = level.materials[stale.materials[0]]
    assert (glowing.glow, glowing.glow_texture) == (pytest.approx((1, 1, 1), abs=0.02), glowing.texture)
    assert level.materials[unlit.materials[0]].unlit


def test_a_ue1_mover_is_drawn_with_its_mirrored_brush(load):
    b = PackageBuilder(*UT99)
    scale = Struct("Scale", Scale=vector(-2, 1, 1), SheerRate=0.0, SheerAxis=Byte(5))
    b.brush(box((0, 0, 0), (8, 16, 32)), "Mover", MainScale=scale, Rotation=rotator(yaw=16384))
    level = load(b)
    assert np.allclose(levels.facing(level.meshes[0]), 1)
    assert levels.extent(levels.solid_triangles(level, level.instances)) == [[-16, -16, 0], [0, 0, 32]]


def test_terrain_has_holes_and_turned_edges(load):
    b = PackageBuilder()
    heights = np.full((4, 4), LEVEL_GROUND)
    heights[1, 1] += 256
    b.terrain(heights, (128, 128, 0), QuadVisibilityBitmap=[0xFFFF & ~4], EdgeTurnBitmap=[1 << 5])
    level = load(b)
    ground = levels.solid_triangles(level, level.instances)
    assert len(ground) == 16
    assert levels.heights_at(ground, (32, 32, 0)).max() == pytest.approx(32, abs=0.01)
    assert levels.heights_at(ground, (96, 96, 0)).max() == pytest.approx(0, abs=0.01)
    assert not len(levels.heights_at(ground, (160, 32, 0)))
    assert (levels.facing(level.meshes[0]) > 0).all()


@pytest.mark.parametrize(
    ("settings", "up"), [({}, 1), ({"Inverted": True}, -1), ({"scale": (-64, 64, 64)}, 1), ({"bHidden": True}, 1)]
)
def test_large_terrain_is_whole_and_faces_one_way(load, settings, up):
    b = PackageBuilder()
    b.terrain(np.full((4, 130), LEVEL_GROUND), Rotation=rotator(yaw=5000), **settings)
    level = load(b)
    assert sum(len(mesh.triangles) for mesh in level.meshes) == 2 * 3 * 129
    assert all(np.allclose(levels.facing(mesh), 1) and (mesh.normals[:, 1] == up).all() for mesh in level.meshes)
    assert np.allclose(
        np.ptp(levels.extent(levels.solid_triangles(level, level.instances)), axis=0), (129 * 64, 192, 0)
    )
    assert all(instance.visible for instance in level.instances)


def test_terrain_layers_have_coverage_and_a_place(load):
    b = lit_room()
    planes = {"XPlane": (0.01, 0), "YPlane": (0, 0.02), "WPlane": (0.25, 0.5)}
    matrix = Struct("Matrix", **{name: Struct("Plane", X=float(u), Y=float(v)) for name, (u, v) in planes.items()})
    alpha = b.raw_texture("Alpha", 9, 4, 4, [bytes(range(16))])
    layers = [
        Struct("TerrainLayer", Texture=b.texture("Soil", GREY), UScale=2.0, VScale=4.0, UPan=0.25),
        Struct("TerrainLayer", Texture=b.texture("Grass", GREY), AlphaMap=alpha, TerrainMatrix=matrix),
        Struct("TerrainLayer", Texture=b.texture("Snow", GREY), AlphaMap=b.imported("Texture", "Gone.Alpha")),
    ]
    deco = [Struct("DecorationLayer", ShowOnTerrain=1)]
    b.terrain(np.full((4, 4), LEVEL_GROUND), Layers=dict(enumerate(layers)), DecoLayers=deco)
    level = load(b)
    mesh = level.meshes[-1]
    soil, grass = level.materials[mesh.surfaces[0].material].layers
    places = levels.in_units(level, mesh.positions)[:, :2]
    for layer, expected in (soil, places / (128, 256) - (0.25, 0)), (grass, places * (0.01, 0.02) + (0.25, 0.5)):
        uvs = np.column_stack([mesh.uvs, np.ones(16)]) @ np.transpose(layer.uv_transform)
        assert np.allclose((uvs - expected + 0.5) % 1, 0.5, atol=1e-4)
    assert soil.coverage is None
    assert level.textures[grass.coverage].image.rgba()[..., 3].ravel().tolist() == list(range(16))
    assert mesh.surfaces[0].lightmap == 1
    assert levels.notes(level, "no-decoration")


def test_a_terrain_layer_can_be_projected_from_the_side(load):
    b = lit_room()
    planes = {"XPlane": (0, 0.01), "ZPlane": (0.02, 0)}
    matrix = Struct("Matrix", **{name: Struct("Plane", X=float(u), Y=float(v)) for name, (u, v) in planes.items()})
    cliff = Struct("TerrainLayer", Texture=b.texture("Cliff", GREY), TerrainMatrix=matrix)
    b.terrain(np.full((4, 4), LEVEL_GROUND), Layers={0: cliff})
    level = load(b)
    (layer,) = level.materials[level.meshes[-1].surfaces[0].material].layers
    assert layer.uv_per_height == pytest.approx((0.02 / level.space.metres_per_unit, 0))
    assert np.array(layer.uv_transform)[:, :2] == pytest.approx(np.array([(0, 0), (4 * 64 * 0.01, 0)]))


def test_terrain_in_text_takes_its_shape_from_its_height_map(load):
    art = PackageBuilder()
    art.raw_texture("Hills", 10, 4, 4, [np.full(16, LEVEL_GROUND + 256, "<u2").tobytes()])
    text = "Begin Actor Class=TerrainInfo Name=T\nTerrainMap=Texture'Art.Hills'\nTerrainScale=(X=10)\nEnd Actor\n"
    assert load(text).ledger["terrains"].omitted == {"it has no height map, or that is missing": 1}
    level = load(text, Art_utx=art)
    assert levels.extent(levels.solid_triangles(level, level.instances)) == [[-20, -128, 64], [10, 64, 64]]


def test_a_fluid_surface_is_a_sheet(load):
    b = PackageBuilder()
    b.actor("FluidSurfaceInfo", FluidXSize=11, FluidYSize=5, FluidGridSpacing=10.0, FluidGridType=Byte(0))
    level = load(b)
    assert levels.extent(levels.in_units(level, level.meshes[0].positions)) == [[-50, -20, 0], [50, 20, 0]]


@pytest.mark.parametrize(("middle", "feet"), [(100, 57), (43, 0), (16, 0)])
def test_a_start_stands_upright_and_never_in_the_floor(load, middle, feet):
    b = PackageBuilder()
    b.world(room())
    b.actor("PlayerStart", "Start", Location=vector(5, 9, middle), Rotation=rotator(3000, 16384, 500))
    level = load(b)
    start = levels.entity(level, "Start")
    assert levels.in_units(level, start.transform.origin) == pytest.approx((5, 9, feet), abs=1e-3)
    assert np.allclose(start.transform.basis, np.diag([-1, 1, -1]))  # it looks along Unreal's +Y
    assert start.placement.position == (5, 9, middle)


def test_a_start_is_lifted_out_of_terrain(load):
    b = PackageBuilder()
    b.terrain(np.full((4, 4), LEVEL_GROUND), (0, 0, 100))
    b.actor("PlayerStart", "Start", Location=vector(5, 9, 110))
    level = load(b)
    assert levels.in_units(level, levels.entity(level, "Start").transform.origin)[2] == pytest.approx(100, abs=1e-3)


def test_a_ue1_water_zone_is_a_volume(load):
    b = PackageBuilder(*UT99)
    pool = b.actor("LavaZone", "Pool", Location=vector(9, 9, 9), Rotation=rotator(yaw=4000))
    b.world(room(), zones=[0, pool])
    level = load(b)
    assert [(volume.entity, volume.kind, volume.damage) for volume in level.volumes] == [("Pool", "water", 40)]
    assert levels.extent(levels.hull_corners(level, "Pool")) == [[-256, -256, 0], [256, 256, 256]]
    assert level.colliders[-1].kind is ColliderKind.WATER
