@tool
extends Node3D
## Tells a game the level's baked light at any point, so that its own moving objects can match their surroundings.

const AmbientField := preload("ambient_field.gd")

@export var field: AmbientField


## The light on a surface at [param global_point] whose normal is [param global_facing]; without one, the mean of all
## sides. It is in sRGB, as Godot's colour properties are, and can exceed 1.
func light_at(global_point: Vector3, global_facing := Vector3.ZERO) -> Color:
	if field == null:
		return Color.BLACK
	var light := field.light_at(to_local(global_point), (global_facing * global_basis).normalized())
	return Color(light.x, light.y, light.z).linear_to_srgb()
