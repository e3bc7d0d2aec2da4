"""Finding Godot and running it on a converted project."""

from levelport.launch.camera import Camera
from levelport.launch.check import LevelCheck, ProjectCheck, check_project
from levelport.launch.finding import Godot, find_godot
from levelport.launch.shot import Renderer, take_shot
from levelport.launch.viewer import open_viewer

__all__ = [
    "Camera",
    "Godot",
    "LevelCheck",
    "ProjectCheck",
    "Renderer",
    "check_project",
    "find_godot",
    "open_viewer",
    "take_shot",
]
