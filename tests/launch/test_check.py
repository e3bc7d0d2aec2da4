import struct

import pytest
from PIL import Image

import levelport
from levelport.core.errors import LevelportError
from levelport.launch import Godot, LevelCheck, check_project
from support.godot import Scene, run_snippet, write_project

SHADER = "shader_type spatial;\nuniform sampler2D albedo;\nvoid fragment() { ALBEDO = texture(albedo, UV).rgb; }\n"
MATERIAL = """[gd_resource type="ShaderMaterial" format=3]
[ext_resource type="Shader" path="res://library/s.gdshader" id="1"]
[ext_resource type="Texture2D" path="res://library/t.dds" id="2"]
[resource]
shader = ExtResource("1")
shader_parameter/albedo = ExtResource("2")
"""
SAVE_MESH = """
var arrays = []
arrays.resize(Mesh.ARRAY_MAX)
arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array([Vector3.ZERO, Vector3.UP, Vector3.RIGHT, Vector3(1, 7.5, 0)])
arrays[Mesh.ARRAY_INDEX] = PackedInt32Array([0, 1, 2, 2, 1, 3])
var mesh = ArrayMesh.new()
mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
mesh.surface_set_material(0, load("res://library/m.tres"))
return ResourceSaver.save(mesh, "res://library/mesh.res")
"""


@pytest.fixture(scope="module")
def library(godot, tmp_path_factory):
    """The bytes of a mesh that Godot saved, and of its material, shader and texture."""
    folder = write_project(tmp_path_factory.mktemp("library")) / "library"
    folder.mkdir()
    Image.new("RGB", (16, 8), "red").save(folder / "t.dds", pixel_format="DXT1")
    texture = bytearray((folder / "t.dds").read_bytes())
    texture[20:24] = struct.pack("<I", 64)  # Pillow states a row's size here, and Godot wants the image's
    (folder / "t.dds").write_bytes(texture)
    (folder / "s.gdshader").write_text(SHADER)
    (folder / "m.tres").write_text(MATERIAL)
    assert run_snippet(godot, folder.parent, SAVE_MESH) == 0
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def level(project, library):
    (project / "library").mkdir()
    for name, data in library.items():
        (project / "library" / name).write_bytes(data)
    scene = Scene()
    scene.box((-5, -1, -5), (5, 0, 5))
    scene.box((15, -1, -5), (25, 0, 5), layer=2)
    scene.node("MeshInstance3D", f"mesh = {scene.file('ArrayMesh', 'res://library/mesh.res')}")
    scene.node("OmniLight3D", "metadata/levelport_id = 99")
    for position in ((0, 0, 0), (5.1, 30, 0), (0, -5, 0), (20, 0, 0)):
        scene.start(position)
    return scene.save(project, "двор", folder="old maps")


@pytest.mark.parametrize("physics", ["GodotPhysics3D", "Jolt Physics"])
def test_counts_what_a_sound_level_holds(engine, project, level, physics):
    (project / "project.godot").write_text(f'config_version=5\n[physics]\n3d/physics_engine="{physics}"\n')
    before = sorted(project.rglob("*"))
    checked = check_project(engine, project)
    counts = {"meshes": 3, "triangles": 26, "bodies": 2, "shapes": 2, "lights": 1, "entities": 5, "starts": 4}
    assert checked.levels == (LevelCheck(scene=level, ok=True, loaded=True, starts_with_floor=2, **counts),)
    assert checked.ok
    assert sorted(project.rglob("*")) == before


def swap(old, new):
    def damage(data):
        assert old in data
        return data.replace(old, new, 1)

    return damage


DAMAGE = {
    "missing": None,
    "empty": lambda data: b"",
    "halved": lambda data: data[: len(data) // 2],
    "noise": lambda data: bytes(range(256)),
}
CASES = [
    *(
        pytest.param(f"library/{name}", damage, name, id=f"{name} {kind}")
        for name in ("mesh.res", "t.dds", "m.tres", "s.gdshader")
        for kind, damage in DAMAGE.items()
    ),
    pytest.param("library/t.dds", lambda data: data[:-1], "cut short", id="last texel"),
    pytest.param("library/s.gdshader", swap(b"ALBEDO", b"ALBINO"), "ALBINO", id="shader"),
    pytest.param("library/mesh.res", swap(b"\2\0\1\0\3\0", b"\2\0\1\0\4\0"), "does not have", id="index"),
    pytest.param("library/mesh.res", swap(struct.pack("<f", 7.5), b"\xff" * 4), "bounds", id="vertex"),
    pytest.param("old maps/levels/двор/двор.tscn", None, "двор.tscn", id="scene"),
]


@pytest.mark.parametrize(("name", "damage", "mention"), CASES)
def test_fails_for_damage_and_names_it(engine, project, level, name, damage, mention):
    path = project / name
    if damage is None:
        path.unlink()
    else:
        path.write_bytes(damage(path.read_bytes()))
    checked = check_project(engine, project)
    assert not checked.ok
    assert [result.scene for result in checked.levels] == [level]
    assert mention in "\n".join(checked.levels[0].errors)


def scripted(project, name, line):
    (project / f"{name}.gd").write_text(f"extends Node\nfunc _ready():\n\t{line}\n")
    scene = Scene()
    scene.node("Node", f"script = {scene.file('Script', f'res://{name}.gd')}")
    scene.save(project, name)


def test_each_level_has_its_own_verdict(engine, project):
    scripted(project, "a", "OS.kill(OS.get_process_id())")
    scripted(project, "b", "get_tree().quit()")
    scripted(project, "c", 'push_warning("mind the gap")')
    crashed, ended, warned = check_project(engine, project).levels
    assert (crashed.ok, ended.ok, warned.ok) == (False, False, True)
    assert "Godot" in crashed.errors[0]
    assert "ended before" in ended.errors[0]
    assert warned.warnings == ("mind the gap",)


def test_a_hang_is_a_failure(engine, project):
    scripted(project, "a", "while true: OS.delay_msec(50)")
    checked = check_project(engine, project, timeout=1)
    assert not checked.ok
    assert "did not finish" in checked.levels[0].errors[0]


def test_refuses_a_folder_without_levels(tmp_path, project):
    Scene().save(project, folder=".backup")
    Scene().save(write_project(project / "nested"))
    for folder, cause in ((tmp_path / "x", "no such folder"), (tmp_path, "not a Godot project"), (project, "no conv")):
        with pytest.raises(LevelportError, match=cause):
            check_project(Godot(tmp_path / "unused", "4.6", "PATH"), folder)


def test_a_floor_of_large_triangles_is_found(corpus, godot, tmp_path):
    levelport.convert(corpus / "thief/install/Content/T3/Maps/cellar2.gmp", tmp_path)
    (level,) = levelport.check(tmp_path, godot=godot).levels
    assert (level.starts, level.starts_with_floor) == (2, 2)
