"""A level as one binary glTF file, for Blender, Godot and any other program."""

from levelport.export.gltf.scene import encode_glb

__all__ = ["encode_glb"]
