"""Saving one frame of a level."""

from pathlib import Path
from typing import Literal, TypeAlias

import msgspec

from levelport.core import limits
from levelport.core.errors import LevelportError
from levelport.core.files import write_file
from levelport.launch.camera import Camera
from levelport.launch.finding import Godot
from levelport.launch.project import require_scene
from levelport.launch.tools import run_tool

Renderer: TypeAlias = Literal["compatibility", "forward_plus"]

_METHODS = {"compatibility": "gl_compatibility", "forward_plus": "forward_plus"}
_ERRORS_SHOWN = 3


class _Answer(msgspec.Struct):
    problem: str = ""
    camera: str = ""


def take_shot(
    godot: Godot,
    project: Path,
    scene: str,
    output: Path,
    *,
    camera: Camera | None = None,
    start: int = 0,
    size: tuple[int, int] = (1280, 720),
    renderer: Renderer = "compatibility",
    timeout: float = 300,
) -> Camera:
    """Draw `scene`, a `res://` path, into the PNG file `output`, and return the camera that was used.

    Without `camera` the view is from eye height at player start number `start`, counted from 0. A level without
    starts is seen as a whole, from above. `timeout` is in seconds.
    """
    require_scene(project, scene)
    if not all(1 <= side <= limits.TEXTURE_SIDE for side in size):
        raise LevelportError(f"a picture cannot be {size[0]}x{size[1]}: a side has 1 to {limits.TEXTURE_SIDE} pixels")
    if renderer not in _METHODS:
        raise LevelportError(f"there is no renderer {renderer!r}: choose {' or '.join(_METHODS)}")
    method = _METHODS[renderer]
    request = {"scene": scene, "camera": str(camera or ""), "start": start, "size": size, "method": method}
    window = ["--rendering-method", method, "--windowed", "--resolution", "64x64"]  # the frame is drawn off screen
    ran = run_tool(godot, project, "shot.gd", request, seconds=timeout, window=window)
    answer = _Answer(ran.failure) if ran.failure else msgspec.json.decode(ran.files["answer.json"], type=_Answer)
    if answer.problem:
        raise LevelportError(
            "\n  ".join([f"{scene}: no frame was drawn: {answer.problem}", *ran.errors[:_ERRORS_SHOWN]])
        )
    write_file(output, ran.files["frame.png"])
    return Camera.parse(answer.camera)
