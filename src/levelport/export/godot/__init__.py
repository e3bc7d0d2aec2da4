"""A level as Godot's own resources, which load without an import step."""

from levelport.export.godot.options import GodotOptions
from levelport.export.godot.project import export_godot

__all__ = ["GodotOptions", "export_godot"]
