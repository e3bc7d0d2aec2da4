"""Godot's own importer and physics judge the file."""

import re
import textwrap

import pytest

from levelport.export.gltf import encode_glb
from levelport.level import Instance, Transform
from support.godot import run_snippet, write_project
from support.judges import REPOSITORY
from support.levels import AWKWARD_TEXT, MIRRORED, awkward_level, bare_level, outdoor_level, sample_level

MANUAL = (REPOSITORY / "docs" / "gltf.md").read_text(encoding="utf-8")
LOAD = 'var path := "res://level.glb"\n' + re.search(r"```gdscript\n(.*?)```", MANUAL, re.DOTALL)[1]
SURVEY = """
    root.add_child(level)
    await ticks(2)
    var found := {"hits": {}, "counts": {}}
    var places := [[0, 0], [11.5, 0], [20, 0], [30, 0], [40, 0], [50.9, 0], [60, 0]]
    for place in places + [[0, -6], [0, -10], [58.5, 30], [83, 30]]:
        var ray := PhysicsRayQueryParameters3D.create(Vector3(place[0], 9, place[1]), Vector3(place[0], -9, place[1]))
        ray.collide_with_areas = true
        var hit: Dictionary = level.get_world_3d().direct_space_state.intersect_ray(ray)
        if hit:
            var kind = hit.collider.get_meta("extras").kind
            found.hits["%s %s" % place] = [snappedf(hit.position.y, 0.25), hit.collider.get_class(), kind]
    for node in level.find_children("*", "", true, false):
        var counts: Array = found.counts.get_or_add(node.get_class(), [0, 0])
        counts[0 if node.is_visible_in_tree() else 1] += 1
    found.message = level.find_child("worldspawn#*").get_meta("extras").properties[0].value
    var spot: SpotLight3D = level.find_child("spot#*")
    found.spot = [spot.light_energy / pow(2.5, spot.spot_attenuation), spot.spot_angle]
    var terrain: Mesh = level.find_child("terrain#*").mesh
    var material: BaseMaterial3D = terrain.surface_get_material(0)
    found.blend = terrain.surface_get_arrays(0)[Mesh.ARRAY_CUSTOM0]
    found.terrain = [material.transparency, material.vertex_color_use_as_albedo]
    var texel := material.detail_albedo.get_image().get_pixel(0, 0)
    found.light = texel.srgb_to_linear() * material.albedo_color.srgb_to_linear()
    return found
"""


def ask_godot(godot, folder, level, question, physics="GodotPhysics3D"):
    project = write_project(folder, physics)
    (project / "level.glb").write_bytes(encode_glb(level))
    return run_snippet(godot, project, LOAD + textwrap.dedent(question))


@pytest.fixture(scope="module", params=["GodotPhysics3D", "Jolt Physics"])
def found(godot, tmp_path_factory, request):
    level = sample_level()
    level.instances += [
        Instance("mirrored ramp", None, (0,), transform=Transform(MIRRORED, (81.5, 2.0, 30.0))),
        Instance("mirrored triangles", None, (1,), transform=Transform(MIRRORED, (80.0, 3.0, 30.0))),
    ]
    return ask_godot(godot, tmp_path_factory.mktemp("glb"), level, SURVEY, request.param)


def test_rays_hit_each_kind_of_shape(found):
    solid = ["StaticBody3D", "solid"]
    assert found["hits"] == {
        "0 0": [0, *solid],
        "11.5 0": [0.75, *solid],
        "20 0": [0, *solid],
        "30 0": [1, "Area3D", "water"],
        "40 0": [1, *solid],
        "50.9 0": [1, *solid],
        "0 -6": [1, *solid],
        "0 -10": [2, "Area3D", "trigger"],
        "58.5 30": [2.75, *solid],
        "83 30": [3, *solid],
    }


def test_only_what_starts_visible_is_drawn(found):
    shown_and_hidden = {"MeshInstance3D": [6, 1], "OmniLight3D": [1, 1], "DirectionalLight3D": [1, 0]}
    assert {kind: found["counts"][kind] for kind in shown_and_hidden} == shown_and_hidden


def test_properties_arrive_as_metadata(found):
    assert found["message"] == AWKWARD_TEXT


def test_a_spot_has_its_brightness_and_cone(found):
    assert found["spot"] == pytest.approx([3 / 2.5, 40])


def test_terrain_is_opaque_and_keeps_its_blend(found):
    assert found["terrain"] == [0, False]
    assert found["blend"][::2] == pytest.approx([0, 0, 1, 128 / 255])


def test_the_manual_hooks_up_the_lightmap(found):
    assert found["light"][:3] == pytest.approx([3, 1.5, 0.75], rel=0.02)


@pytest.mark.parametrize(("build", "meshes"), [(bare_level, 0), (awkward_level, 1)])
def test_empty_and_damaged_levels_load_without_complaint(godot, tmp_path, build, meshes):
    question = """
        root.add_child(level)
        await ticks(2)
        return level.find_children("*", "MeshInstance3D", true, false).size()
    """
    assert ask_godot(godot, tmp_path, build(), question) == meshes


def test_baked_vertex_light_shows_on_its_own_instance_only(godot, tmp_path):
    question = """
        var found := []
        for name in ["crate#*", "lit#*"]:
            var material: BaseMaterial3D = level.find_child(name).mesh.surface_get_material(0)
            found.append([material.shading_mode == material.SHADING_MODE_UNSHADED, material.vertex_color_use_as_albedo])
        level.free()
        return found
    """
    assert ask_godot(godot, tmp_path, outdoor_level(), question) == [[False, False], [True, True]]
