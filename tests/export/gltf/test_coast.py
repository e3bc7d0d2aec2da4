"""Skies, water, decals, animation and folders."""

import pytest

from levelport.export.gltf import encode_glb
from support.gltf import Glb
from support.levels import coast_level


@pytest.fixture(scope="module")
def glb():
    return Glb(encode_glb(coast_level()))


def material(glb, name):
    return glb.named("materials", name)[0]


def greys(glb, images):
    return [int(glb.pixels(image)[0, 0, 0]) for image in images]


def test_the_sky_box_and_the_frames_are_images_of_the_file(glb):
    assert greys(glb, glb.named("nodes", "coast")[0]["extras"]["environment"]["sky_box"]) == [
        120,
        120,
        80,
        120,
        120,
        120,
    ]
    assert greys(glb, material(glb, "screen")["extras"]["frame_images"]) == [40, 80]


def test_water_and_shine_are_smooth(glb):
    names = ("sea", "tiles", "dune")
    assert [material(glb, name)["pbrMetallicRoughness"]["roughnessFactor"] for name in names] == [0.1, 0.5, 1]
    assert (material(glb, "sea")["alphaMode"], material(glb, "sea")["extras"]["is_water"]) == ("BLEND", True)
    assert material(glb, "dune")["extras"]["second_colour"] == [0.5, 0.25, 0]


def test_decals_are_lifted_in_their_order(glb):
    heights = [glb.array(one["attributes"]["POSITION"])[0, 1] for one in glb["meshes"][0]["primitives"]]
    assert heights == pytest.approx([0, 0.003, 0.004, 0, 0, 0])


def test_an_entity_is_in_its_folder(glb):
    node = glb.named("nodes", "entities")[0]
    for name in ("Loot", "Cups", "Goblet_0"):
        node = glb["nodes"][node["children"][-1]]
        assert node["name"].partition("#")[0] == name
    assert node["extras"]["label"] == "Goblet #0"
    assert glb["nodes"][node["children"][0]]["extras"]["casts_shadows"]
