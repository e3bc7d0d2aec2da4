"""Turn the levels of old games into Godot levels, glTF and JSON."""
