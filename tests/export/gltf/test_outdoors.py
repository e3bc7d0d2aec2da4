"""Skins, baked vertex light, merged textures, painted terrain, the sky and gameplay."""

import numpy as np
import pytest
from msgspec.structs import replace

from levelport.export.gltf import encode_glb
from levelport.level import Blend, Instance, Layer, Material, Texture
from support.gltf import Glb
from support.levels import at, bare_level, image_of, outdoor_level, quad_mesh

RED, GREEN, BLUE, BLACK = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 255]


@pytest.fixture(scope="module")
def glb():
    return Glb(encode_glb(outdoor_level()))


def primitives(glb, node):
    return glb["meshes"][glb.named("nodes", node)[0]["mesh"]]["primitives"]


def material(glb, name):
    return glb.named("materials", name)[0]


def base_pixels(glb, name):
    return glb.pixels(material(glb, name)["pbrMetallicRoughness"]["baseColorTexture"]["index"])


def seen_on_terrain(glb, x, z):
    """The colour at a place, by way of the written coordinates."""
    attributes = primitives(glb, "terrain")[0]["attributes"]
    places = np.column_stack([glb.array(attributes["POSITION"])[:, ::2], np.ones(4)])
    u, v = (x, z, 1) @ np.linalg.lstsq(places, glb.array(attributes["TEXCOORD_0"]))[0]
    pixels = base_pixels(glb, "ground")
    return pixels[int(v * pixels.shape[0]), int(u * pixels.shape[1])].tolist()


def test_other_materials_make_a_variant_that_shares_its_accessors(glb):
    plain, skinned = primitives(glb, "crate"), primitives(glb, "skinned")
    assert [glb["materials"][item["material"]]["extras"]["name"] for item in skinned] == ["belt", "crate"]
    assert skinned[1] == plain[1]
    own = [name for name, accessor in skinned[0]["attributes"].items() if accessor != plain[0]["attributes"][name]]
    assert (own, skinned[0]["indices"]) == (["TEXCOORD_0"], plain[0]["indices"])


def test_equal_variants_are_one_mesh():
    level = outdoor_level()
    lit = level.instances[3]
    level.instances = [lit, replace(lit, materials=(1, 1), vertex_light=lit.vertex_light.copy())]
    assert len(Glb(encode_glb(level))["meshes"]) == 1


def test_vertex_light_is_the_colour_of_an_unlit_variant(glb):
    dim, bright = primitives(glb, "lit")
    colours = [glb.array(item["attributes"]["COLOR_0"])[0] / 65535 for item in (dim, bright)]
    assert colours[0] == pytest.approx([0.2195] * 3 + [1], abs=1e-3)
    assert colours[1] == pytest.approx([1, 0.2195, 0, 1], abs=1e-3)
    assert dim["attributes"].items() > primitives(glb, "crate")[0]["attributes"].items()
    assert "KHR_materials_unlit" in glb["materials"][dim["material"]]["extensions"]
    assert "extensions" not in glb["materials"][primitives(glb, "crate")[0]["material"]]


def test_vertex_light_does_not_dim_what_glows_or_is_unlit():
    level = outdoor_level()
    level.instances = [replace(level.instances[3], materials=(4, 6))]
    assert not any("COLOR_0" in item["attributes"] for item in primitives(Glb(encode_glb(level)), "lit"))


def test_a_texture_transform_is_in_the_coordinates(glb):
    uvs = glb.array(primitives(glb, "skinned")[0]["attributes"]["TEXCOORD_0"])
    assert uvs.tolist() == [[0.5, 0], [2.5, 1], [2.5, 4], [0.5, 3]]
    assert material(glb, "belt")["extras"]["uv_speed"] == [0.25, 0]


def test_an_opacity_texture_becomes_the_alpha(glb):
    row = base_pixels(glb, "grate")[0]
    assert (row[0].tolist(), row[-1].tolist()) == ([255, 0, 0, 0], RED)


def test_glow_is_emission(glb):
    lava = material(glb, "lava")
    strength = lava["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"]
    assert np.multiply(lava["emissiveFactor"], strength).tolist() == [2, 1, 0]
    assert glb.pixels(lava["emissiveTexture"]["index"])[0, 0].tolist() == GREEN


def test_a_glow_mask_chooses_between_lit_colour_and_glow(glb):
    assert base_pixels(glb, "panel")[0, [0, -1]].tolist() == [RED, BLACK]
    assert glb.pixels(material(glb, "panel")["emissiveTexture"]["index"])[0, [0, -1]].tolist() == [BLACK, GREEN]


def test_the_glow_of_an_unlit_material_is_in_its_colour(glb):
    assert base_pixels(glb, "screen")[0, 0].tolist() == [255, 255, 0, 255]


def test_what_adds_only_its_glow_is_not_faded_away():
    beam = Material("beam", (0.0, 0.0, 0.0), blend=Blend.ADD, glow=(0.5, 0.0, 0.0))
    glb = Glb(encode_glb(bare_level(instances=[Instance("", 0)], meshes=[quad_mesh()], materials=[beam])))
    assert glb["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] == [1, 0, 0, 0.5]


@pytest.mark.parametrize(("v_scale", "v_axis"), [(1.0, 1), (-1.0, -1)])
def test_a_normal_map_tilts_the_surface_towards_its_own_v(v_scale, v_axis):
    level = outdoor_level()
    level.materials[7] = replace(level.materials[7], uv_transform=((1.0, 0.0, 0.0), (0.0, v_scale, 0.0)))
    glb = Glb(encode_glb(level))
    attributes = primitives(glb, "swatches")[4]["attributes"]
    normal, tangent = glb.array(attributes["NORMAL"])[0], glb.array(attributes["TANGENT"])[0]
    texel = glb.pixels(material(glb, "bumps")["normalTexture"]["index"])[0, 0, :3] / 127.5 - 1
    assert tangent[:3].tolist() == [1, 0, 0]
    tilted = texel @ [tangent[:3], np.cross(normal, tangent[:3]) * tangent[3], normal]
    assert tilted == pytest.approx([0, 0.8, 0.57 * v_axis], abs=0.01)


@pytest.mark.parametrize(("x", "z", "colour"), [(-3, 3, RED), (3, 3, BLUE), (3, -3, BLUE), (-3, -3, GREEN)])
def test_terrain_is_painted_with_its_layers(glb, x, z, colour):
    assert seen_on_terrain(glb, x, z) == colour


def test_layers_fade_into_each_other(glb):
    assert seen_on_terrain(glb, 0, 3)[:3] == pytest.approx([128, 0, 128], abs=20)


def test_a_layer_repeats_and_turns_wherever_the_coordinates_lie():
    mesh = quad_mesh(size=8)
    mesh.uvs[:] = mesh.uvs * 2 - 5
    stripes = Layer("stripes", texture=0, uv_transform=((0.0, 1.0, 0.0), (1.0, 0.0, 0.0)))
    level = bare_level(
        instances=[Instance("terrain", 0, materials=(1,))],
        meshes=[mesh],
        materials=[Material("unused"), Material("ground", layers=(stripes,))],
        textures=[Texture("stripes", image_of([RED, BLUE]))],
    )
    glb = Glb(encode_glb(level))
    assert [seen_on_terrain(glb, 1, z) for z in (-3, -1, 1, 3)] == [RED, BLUE, RED, BLUE]


def test_the_layers_themselves_are_kept(glb):
    ground, water, grass = material(glb, "ground")["extras"]["layers"]
    assert ("coverage" in ground, "image" in water, water["colour"]) == (False, False, [0, 0, 1])
    assert (glb.pixels(grass["image"])[0, 0].tolist(), grass["image_uvs"]) == (GREEN, [[8, 0, 0], [0, 8, 0]])
    assert glb.pixels(grass["coverage"])[[0, -1], 0, 3].tolist() == [255, 0]


def test_the_sky_is_a_group_of_its_own_and_its_windows_are_open(glb):
    assert glb.children(*glb.named("nodes", "sky")) == glb.named("nodes", "Cloud0") + glb.named("nodes", "dome")
    assert glb.named("nodes", "cloud")[0]["extras"] == {"in_sky": True}
    assert (len(primitives(glb, "swatches")), glb.named("materials", "backdrop")) == (5, [])


def test_an_editor_only_entity_has_no_node_and_loses_nothing_of_its_own():
    level = outdoor_level()
    level.instances.append(Instance("orphan", 1, entity="Brush0", transform=at(1, 0, 0)))
    glb = Glb(encode_glb(level))
    assert not glb.named("nodes", "Brush")
    assert glb.world_matrix(*glb.named("nodes", "orphan"))[:3, 3].tolist() == [1, 5, 0]


def test_gameplay_is_in_the_extras(glb):
    root = glb["nodes"][0]["extras"]
    assert (root["environment"]["fog"]["end"], root["sky"]["viewpoint"]["origin"]) == (80, [0, 99, 0])
    assert (root["zones"]["zones"][1]["entity"], root["navigation"]["edges"][0]["target"]) == ("Zone0", "Health0")
    zone, lift, pad, health = (glb.named("nodes", name)[0]["extras"] for name in ("Zone0", "Lift0", "Pad0", "Health0"))
    assert root["sounds"][zone["speakers"][0]["sound"]]["name"] == "Ambience.Wind"
    assert (lift["movers"][0]["behaviour"], lift["properties"][0]["index"]) == ("StandOpenTimed", 1)
    assert (pad["volumes"][0]["kind"], health["pickups"][0]["kind"]) == ("push", "health")
    assert glb["materials"][pad["emitters"][0]["material"]] is material(glb, "lava")
