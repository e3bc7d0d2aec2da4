import math

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.spatial.transform import Rotation

from levelport.core.colour import srgb_to_linear
from levelport.export.gltf import encode_glb
from levelport.level import (
    Blend,
    Entity,
    Instance,
    Layer,
    Light,
    LightKind,
    Material,
    Mesh,
    Surface,
    Texture,
    Transform,
)
from support.gltf import Glb, validator_complaints
from support.levels import (
    AWKWARD_TEXT,
    at,
    awkward_level,
    bare_level,
    coast_level,
    flat_image,
    lightmap_page,
    outdoor_level,
    quad_mesh,
    sample_level,
)

BASES = [
    np.diag([-1.0, 1, 1]),
    np.diag([-2.0, -3, -4]),
    np.diag([-1.0, -1, 1]),
    np.diag([1.0, 0, 1]),
    np.array([(1.0, 0.5, 0), (0, 1, 0), (0, 0, -1)]),
    *(Rotation.random(20, random_state=1).as_matrix() * (2, -1, 0.5)),
    *np.random.default_rng(1).normal(size=(10, 3, 3)),
]


def one_mesh_level(mesh=None, material=None, **fields):
    fields.setdefault("instances", [Instance("thing", 0)])
    return bare_level(meshes=[mesh or quad_mesh()], materials=[material or Material("plain")], **fields)


def transformed_level():
    transforms = [Transform.of(basis, np.array([1.0, 2, 3])) for basis in BASES]
    return one_mesh_level(
        entities=[Entity(str(i), "Actor", transform=transform) for i, transform in enumerate(transforms)],
        instances=[Instance("thing", 0, entity=str(i), transform=at(0, 0, 5)) for i in range(len(BASES))],
    )


def many_vertices_level(count):
    positions = np.random.default_rng(1).random((count, 3), np.float32)
    triangles, surfaces = np.array([(0, 1, count - 1)]), (Surface(0, None, 0, count, 0, 1),)
    return one_mesh_level(Mesh("big", positions, positions, positions[:, :2], triangles, surfaces))


def awkward_outdoor_level():
    level, nan = outdoor_level(), float("nan")
    broken = ((nan, 1e300, 0.0), (0.0, 0.0, math.inf))
    layers = (Layer("", (nan, -1.0, 9.0), 0, broken, 1), Layer("", texture=2, uv_transform=((0.0,) * 3,) * 2))
    level.materials = [replace(item, uv_transform=broken, glow=(nan, -1.0, math.inf)) for item in level.materials]
    level.materials[0] = replace(level.materials[0], layers=layers)
    level.meshes[0].uvs[:2] = (nan, 3e38), (-3e38, math.inf)
    level.meshes[2].positions[16:18] = (3e38, 0, 0), (nan, 0, 0)
    return level


@pytest.fixture(scope="module")
def glb():
    return Glb(encode_glb(sample_level()))


def test_the_validator_finds_no_error_and_no_warning(gltf_validator, tmp_path):
    unlit_terrain = one_mesh_level(
        quad_mesh(blend_alpha=(0, 0, 9, 9)),
        Material("blend", second_texture=0, blend=Blend.MULTIPLY),
        textures=[Texture("odd", flat_image((1, 2, 3, 4), size=3))],
    )
    levels = [bare_level(), sample_level(), awkward_level(), transformed_level(), unlit_terrain]
    levels += [
        coast_level(),
        outdoor_level(),
        awkward_outdoor_level(),
        many_vertices_level(65535),
        many_vertices_level(65536),
    ]
    paths = [tmp_path / f"{number}.glb" for number in range(len(levels))]
    for path, level in zip(paths, levels, strict=True):
        path.write_bytes(encode_glb(level))
    spoilt = tmp_path / "spoilt.glb"
    spoilt.write_bytes(paths[1].read_bytes().replace(b'"metallicFactor":0', b'"metallicFactor":2', 1))
    complaints = validator_complaints(gltf_validator, [*paths, spoilt])
    assert "VALUE_NOT_IN_RANGE" in complaints.pop("spoilt.glb")[0]
    assert complaints == {}


def test_the_same_level_gives_the_same_bytes():
    level = sample_level()
    assert encode_glb(level) == encode_glb(level) == encode_glb(sample_level())


def test_an_entity_keeps_its_data_and_its_children(glb):
    entities = {node["extras"]["levelport_id"]: node for node in glb.children(*glb.named("nodes", "entities"))}
    assert [node["extras"]["is_spawn"] for node in entities.values()] == [False, True, False, False, False, False]
    assert entities["0"]["extras"]["properties"] == [{"name": "message", "value": AWKWARD_TEXT}]
    assert entities["2"]["extras"]["properties"][-1] == {"name": "Broken", "value": {"$float": "nan"}}
    trigger = entities["3"]["extras"]
    assert trigger["class_name"] == "trigger_multiple"
    assert [item["value"] for item in trigger["properties"][1:]] == ["first", "second"]
    assert [(link["target"], link["input"]) for link in trigger["links"]] == [("door", "Open"), ("door", "Close")]
    assert glb.children(entities["2"]) == glb.named("nodes", "leaf")
    assert glb.children(entities["5"]) == glb.named("nodes", "spot")


def test_names_are_unique_and_neither_paths_nor_commands():
    entities = [Entity("0", "a", "../$col/x"), Entity("1", "a", "front_wheel"), Entity("2", "a", "front_wheel")]
    names = [node["name"] for node in Glb(encode_glb(bare_level(entities=entities)))["nodes"]]
    assert names[3:] == ["col_x#3", "front_wheel#4", "front_wheel#5"]


def test_scaled_mirrored_and_sheared_transforms_are_kept():
    glb = Glb(encode_glb(transformed_level()))
    assert len(glb["meshes"]) == 1
    for basis, node in zip(BASES, glb.named("nodes", "thing"), strict=True):
        matrix = glb.world_matrix(node)
        assert matrix[:3, :3] == pytest.approx(basis, abs=2e-4)
        assert matrix[:3, 3] == pytest.approx(basis @ (0, 0, 5) + (1, 2, 3), abs=1e-3)


def test_each_surface_is_a_primitive_with_its_own_triangles(glb):
    mesh = sample_level().meshes[2]
    primitives = glb.named("meshes", "swatches")[0]["primitives"]
    corners = [glb.array(item["attributes"]["POSITION"])[glb.array(item["indices"])] for item in primitives]
    assert np.array_equal(np.reshape(corners, (-1, 3, 3)), mesh.positions[mesh.triangles])


@pytest.mark.parametrize(("count", "layout"), [(65535, "<u2"), (65536, "<u4")])
def test_indices_widen_before_they_reach_65535(count, layout):
    glb = Glb(encode_glb(many_vertices_level(count)))
    indices = glb.array(glb["meshes"][0]["primitives"][0]["indices"])
    assert (indices.dtype, indices.max()) == (layout, count - 1)


def test_only_the_sound_parts_of_damaged_geometry_are_written():
    glb = Glb(encode_glb(awkward_level()))
    assert [mesh["name"] for mesh in glb["meshes"]] == ["torn#0", "convex#1", "trimesh#2"]
    (primitive,) = glb["meshes"][0]["primitives"]
    assert glb.array(primitive["indices"]).ravel().tolist() == [0, 2, 3]


def test_materials_keep_their_look(glb):
    (fence,), (pane,), (sign,) = (glb.named("materials", name) for name in ("metal_fence", "glass_pane", "signs_exit"))
    assert (fence["alphaMode"], fence["alphaCutoff"], fence["doubleSided"]) == ("MASK", 0.3, True)
    texture = glb["textures"][fence["pbrMetallicRoughness"]["baseColorTexture"]["index"]]
    assert glb.pixels(texture["source"])[0, 0].tolist() == [200, 200, 200, 128]
    assert [glb["samplers"][texture["sampler"]][axis] for axis in ("wrapS", "wrapT")] == [33071, 10497]
    assert (pane["alphaMode"], pane["pbrMetallicRoughness"]["baseColorFactor"]) == ("BLEND", [0.5, 0.8, 1, 0.25])
    assert sign["extensions"] == {"KHR_materials_unlit": {}}
    assert {material["pbrMetallicRoughness"]["metallicFactor"] for material in glb["materials"]} == {0}


def test_each_used_texture_is_written_once(glb):
    names = sorted(image["name"].partition("_")[2] for image in glb["images"])
    grass = ["nature_grass", "nature_grass_add", "nature_grass_multiply"]
    assert names == ["brick_floor", "lightmap", "lightmap", "metal_fence", *grass]


@pytest.mark.parametrize("texture", [None, 0])
@pytest.mark.parametrize(
    ("blend", "colour", "behind", "seen"),
    [
        (Blend.ADD, (0.5, 0.25, 0.0), 0.0, (0.5, 0.25, 0.0)),
        (Blend.ADD, (0.0, 0.0, 0.0), 0.8, 0.8),
        (Blend.MULTIPLY, (0.25, 0.25, 0.25), 0.8, 0.2),
        (Blend.MULTIPLY, (1.0, 1.0, 1.0), 0.8, 0.8),
    ],
)
def test_adding_and_multiplying_become_alpha_blends_that_look_the_same(texture, blend, colour, behind, seen):
    material = Material("effect", colour, texture=texture, blend=blend)
    glb = Glb(encode_glb(one_mesh_level(material=material, textures=[Texture("white", flat_image(255))])))
    assert glb["materials"][0]["alphaMode"] == "BLEND"
    value = np.array(glb["materials"][0]["pbrMetallicRoughness"].get("baseColorFactor", [1.0] * 4))
    if texture is not None:
        texel = glb.pixels(0)[0, 0] / 255
        value *= [*srgb_to_linear(texel[:3]), texel[3]]
    assert value[:3] * value[3] + behind * (1 - value[3]) == pytest.approx(seen, abs=0.01)


def test_terrain_keeps_its_blend_out_of_the_colours(glb):
    (primitive,) = glb.named("meshes", "terrain")[0]["primitives"]
    assert list(primitive["attributes"]) == ["POSITION", "NORMAL", "TEXCOORD_0", "TEXCOORD_1", "TEXCOORD_2"]
    assert glb.array(primitive["attributes"]["TEXCOORD_2"])[:, 0] * 255 == pytest.approx([0, 0, 255, 128])
    assert glb.pixels(glb["materials"][primitive["material"]]["extras"]["second_image"])[0, 0, 1] == 128


@pytest.mark.parametrize(("light", "kept"), [((0.5, 0.1, 0),) * 2, ((3, 1.5, 0.2),) * 2, ((40, 1, 0), (8, 1, 0))])
def test_the_lightmap_times_its_scale_is_the_light(light, kept):
    mesh = quad_mesh(lightmap=1)
    glb = Glb(encode_glb(one_mesh_level(mesh, lightmaps=[lightmap_page(), lightmap_page(light)])))
    lightmap = glb["materials"][0]["extensions"]["MOZ_lightmap"]
    texel = glb.pixels(glb["textures"][lightmap["index"]]["source"])[0, 0, :3]
    assert srgb_to_linear(texel / 255) * lightmap["intensity"] == pytest.approx(kept, rel=0.03)
    uvs = glb["meshes"][0]["primitives"][0]["attributes"][f"TEXCOORD_{lightmap['texCoord']}"]
    assert np.array_equal(glb.array(uvs), mesh.lightmap_uvs)


@pytest.mark.parametrize("material", [Material("sign", unlit=True), Material("stain", blend=Blend.MULTIPLY)])
def test_an_unlit_material_takes_no_lightmap(material):
    glb = Glb(encode_glb(one_mesh_level(quad_mesh(lightmap=0), material, lightmaps=[lightmap_page()])))
    assert (glb["materials"][0]["extensions"], glb["images"]) == ({"KHR_materials_unlit": {}}, [])


@pytest.mark.parametrize("falloff", [0, 1, 2])
def test_a_lamp_is_as_bright_as_the_original_at_a_quarter_of_its_range(falloff):
    lamp = Light(LightKind.POINT, (2.0, 1.0, 0.0), 6.0, falloff=falloff, range=12.0)
    sun = replace(lamp, kind=LightKind.SUN)
    point, directional = Glb(encode_glb(bare_level(lights=[lamp, sun])))["extensions"]["KHR_lights_punctual"]["lights"]
    shown = np.multiply(point["color"], point["intensity"]) / 3**2
    assert shown == pytest.approx(np.multiply(lamp.colour, 6) / 3**falloff)
    assert (directional["intensity"], "range" in directional) == (12, False)


def test_a_spot_keeps_its_cone_and_direction(glb):
    cone = glb["extensions"]["KHR_lights_punctual"]["lights"][1]["spot"]
    assert [math.degrees(cone[key]) for key in ("innerConeAngle", "outerConeAngle")] == pytest.approx([20, 40])
    assert glb.world_matrix(*glb.named("nodes", "spot")) @ (0, 0, -1, 1) == pytest.approx((40, 3, 0, 1))


def test_shapes_are_shared_and_never_drawn(glb):
    shapes = glb["extensions"]["OMI_physics_shape"]["shapes"]
    assert [shape["type"] for shape in shapes] == ["box", "convex", "box", "trimesh", "box", "box"]
    drawn = {node["mesh"] for node in glb["nodes"] if "mesh" in node}
    assert drawn.isdisjoint({shapes[1]["convex"]["mesh"], shapes[3]["trimesh"]["mesh"]})


def test_a_body_that_starts_switched_off_still_names_its_shapes(glb):
    (body,) = glb.children(*glb.named("nodes", "hidden"))
    assert body["extras"] == {"kind": "solid", "blocks": True, "collides": False}
    shape = glb.children(body)[0]["extras"]["shape"]
    assert glb["extensions"]["OMI_physics_shape"]["shapes"][shape]["box"]["size"] == [1, 1, 1]
