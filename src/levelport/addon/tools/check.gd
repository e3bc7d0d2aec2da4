extends "tool.gd"
## Loads one level and counts what it holds, for `levelport check`. The command collects Godot's own messages.

const Faults := preload("faults.gd")
const Survey := preload("../viewer/survey.gd")

const DEEPEST_DROP_METRES := 10000.0

var _counts := {"meshes": 0, "triangles": 0, "bodies": 0, "shapes": 0, "lights": 0, "entities": 0}
var _faults := Faults.new()
var _triangles_of: Dictionary[Mesh, int] = {}


func _answer(request: Dictionary) -> Dictionary:
	var level := instantiate(request.scene)
	_faults.inspect_file(request.scene)
	if level == null:
		return {"loaded": false, "faults": _faults.found + ["%s: Godot cannot load it" % request.scene]}
	root.add_child(level)
	await physics_frame
	await physics_frame
	for node: Node in level.find_children("*", "", true, false):
		_count(node)
	var survey := Survey.new(level)
	_counts.starts = survey.starts.size()
	_counts.starts_with_floor = survey.starts.filter(_has_floor.bind(survey)).size()
	return {"loaded": true, "counts": _counts, "faults": _faults.found}


func _count(node: Node) -> void:
	_counts.entities += int(node.has_meta("levelport_id"))
	_counts.bodies += int(node is PhysicsBody3D)
	_counts.shapes += int(node is CollisionShape3D and node.shape != null)
	_counts.lights += int(node is Light3D)
	if node is MeshInstance3D:
		_count_mesh(node.mesh, 1)
	elif node is MultiMeshInstance3D and node.multimesh != null:
		_count_mesh(node.multimesh.mesh, node.multimesh.instance_count)


func _count_mesh(mesh: Mesh, copies: int) -> void:
	if mesh == null:
		return
	if not _triangles_of.has(mesh):
		_triangles_of[mesh] = _faults.inspect_mesh(mesh)
	_counts.meshes += copies
	_counts.triangles += copies * _triangles_of[mesh]


## A ray alone would fall through a grating or beside a ledge. The player's footprint alone is so long a box that
## Godot's physics misses large triangles with it.
func _has_floor(start: Node3D, survey: Survey) -> bool:
	var space := start.get_world_3d().direct_space_state
	var waist := start.global_position + Vector3.UP * survey.build.height / 2.0
	var ray := PhysicsRayQueryParameters3D.create(
		waist, waist + Vector3.DOWN * DEEPEST_DROP_METRES, survey.blocking_mask
	)
	if not space.intersect_ray(ray).is_empty():
		return true
	var column := BoxShape3D.new()
	column.size = Vector3(survey.build.radius * 1.9, DEEPEST_DROP_METRES, survey.build.radius * 1.9)
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = column
	query.transform.origin = waist + Vector3.DOWN * DEEPEST_DROP_METRES / 2.0
	query.collision_mask = survey.blocking_mask
	return not space.intersect_shape(query, 1).is_empty()
