@tool
extends RefCounted
## What the runtime nodes need to know about the level that they are children of.


## The lamps, meshes and particles below [param level], without those of other levels that were put inside it.
static func visuals(level: Node) -> Array[VisualInstance3D]:
	var found: Array[VisualInstance3D] = []
	var waiting := level.get_children()
	while not waiting.is_empty():
		var node: Node = waiting.pop_back()
		if node is Viewport or node.has_meta(&"levelport"):
			continue
		if node is VisualInstance3D:
			found.append(node)
		waiting.append_array(node.get_children())
	return found


## The environment in which the camera of [param viewport] sees the world. It can be null.
static func environment_of(viewport: Viewport) -> Environment:
	var camera := viewport.get_camera_3d()
	if camera != null and camera.environment != null:
		return camera.environment
	var world := viewport.find_world_3d()
	return world.environment if world.environment != null else world.fallback_environment


## What turns a picture that was drawn in [param environment] back into light.
static func picture_energy(environment: Environment) -> float:
	return 1.0 / maxf(environment.tonemap_exposure, 0.0001) if environment != null else 1.0
