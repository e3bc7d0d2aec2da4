"""Finding Godot and running it on a converted project."""

from levelport.launch.camera import Camera
from levelport.launch.finding import Godot, find_godot
from levelport.launch.shot import Renderer, take_shot

__all__ = ["Camera", "Godot", "Renderer", "find_godot", "take_shot"]
