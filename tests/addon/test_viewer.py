"""The viewer's scene, driven by key presses."""

import pytest

from levelport.launch import Camera
from support.godot import PLAYER, Scene, run_snippet, write_project

EYES = PLAYER["eye_height"]

OPEN = """
var viewer = await open("res://addons/levelport/viewer/viewer.tscn")
var hold = func(key, count):
    for pressed in [true, false]:
        var event = InputEventKey.new()
        event.physical_keycode = key
        event.pressed = pressed
        Input.parse_input_event(event)
        await ticks(count if pressed else 30)
var eye = func(): return root.get_camera_3d().global_position
var shown = func(kind):
    return viewer.find_children("*", kind, true, false).filter(func(n): return n.is_visible_in_tree())
await ticks(40)
"""


def near(*position):
    return pytest.approx(position, abs=0.02)


def yard(*starts):
    scene = Scene()
    scene.box((-10, -1, -10), (10, 0, 10))
    for start in starts:
        scene.start(*start)
    return scene


@pytest.fixture(params=["GodotPhysics3D", "Jolt Physics"])
def physical_project(request, tmp_path):
    return write_project(tmp_path / "game", request.param)


@pytest.fixture
def project(tmp_path):
    return write_project(tmp_path / "game")


def view(godot, project, snippet, *arguments):
    return run_snippet(godot, project, OPEN + snippet, arguments=arguments)


def test_opens_the_only_level_and_follows_the_keys(godot, project):
    yard(((1, 0.3, 2), 90), ((5, 0, 5), 0)).save(project, "двор", folder="maps/old")
    snippet = """
var seen = [eye.call()]
for step in [[KEY_W, 60], [KEY_R, 2], [KEY_N, 2], [KEY_D, 30], [KEY_N, 2], [KEY_F, 2], [KEY_SPACE, 30], [KEY_F, 90]]:
    await hold.call(step[0], step[1])
    seen.append(eye.call())
return seen
"""
    first, walked, back, second, strafed, wrapped, _, risen, landed = view(godot, project, snippet)
    assert [first, back, wrapped] == [near(1, EYES, 2)] * 3
    assert walked == pytest.approx((1 - PLAYER["speed"], EYES, 2), abs=0.15)
    assert second == near(5, EYES, 5)
    assert strafed == pytest.approx((5 + PLAYER["speed"] / 2, EYES, 5), abs=0.15)
    assert risen[1] > EYES + 3
    assert landed == near(1, EYES, 2)


def test_frees_starts_that_are_inside_the_floor_or_a_wall(godot, physical_project):
    scene = yard(((0, -0.5, 0), 0), ((4.9, 0, 0), 0))
    scene.box((5, 0, -10), (6, 9, 10))
    scene.save(physical_project)
    snippet = """
var first = eye.call()
await hold.call(KEY_N, 2)
return [first, eye.call(), viewer.player.walker.grounded]
"""
    buried, walled, grounded = view(godot, physical_project, snippet)
    assert buried == near(0, EYES, 0)
    assert walled == pytest.approx((5 - PLAYER["radius"], EYES, 0), abs=0.08)
    assert grounded


def test_returns_to_the_start_after_falling_out(godot, physical_project):
    yard(((0, 0, -9), 0)).save(physical_project)
    snippet = """
await hold.call(KEY_W, 50)
var falling = eye.call()
await ticks(150)
return [falling, eye.call()]
"""
    falling, after = view(godot, physical_project, snippet)
    assert falling[1] < -1
    assert after == near(0, EYES, -9)


def test_flies_above_a_level_without_a_start(godot, project):
    yard().save(project)
    flying, eye = view(godot, project, "return [viewer.player.walker.flying, eye.call()]")
    assert flying
    assert eye[1] > 5


def test_starts_at_a_given_camera_and_shows_it_as_the_option(godot, project):
    yard().save(project, "a")
    scene = yard(((0, 0, 0), 0)).save(project, "[b]b")
    camera = Camera((-1.5, 20, 0), 135, -30.25)
    text = view(godot, project, 'return shown.call("Label")[0].text', f"--level={scene}", f"--camera={camera}")
    assert f"--camera={camera}\n" in text
    assert text.startswith("[b]b    flying")


def test_offers_a_list_of_several_levels(godot, project):
    yard(((1, 0, 0), 0)).save(project, "a")
    yard(((2, 0, 0), 0)).save(project, "b", folder="more")
    (project / "more/levels/b/report.json").unlink()
    (project / "levels/own").mkdir()
    (project / "levels/own/own.tscn").write_text('[gd_scene format=3]\n[node name="Own" type="Node"]\n')
    snippet = """
var list = shown.call("ItemList")[0]
var seen = [range(list.item_count).map(list.get_item_text)]
for index in [1, 0]:
    list.item_activated.emit(index)
    await ticks(40)
    seen.append([eye.call(), list.is_visible_in_tree()])
    await hold.call(KEY_L, 2)
return seen + [list.is_visible_in_tree()]
"""
    names, second, first, listed_again = view(godot, project, snippet)
    assert names == ["a", "b    (more)"]
    assert second == [near(2, EYES, 0), False]
    assert first == [near(1, EYES, 0), False]
    assert listed_again


def test_says_so_when_there_is_no_level(godot, project):
    assert "no converted level" in view(godot, project, 'return shown.call("Label")[0].text')
