extends Node3D
## Keeps one reflection probe at the place, of those that the level's author chose, that is nearest to the camera.
##
## A probe for each place would be drawn six times while the level loads, and Compatibility gives a mesh only two.

## A probe takes several frames to draw, and starts again when it is moved.
const LEAST_SECONDS := 0.5
## Metres. The one probe also serves the shiny things that are seen from afar.
const LEAST_REACH := 60.0

## The places, in the level's own space.
@export var positions: PackedVector3Array
## For each place, how many metres it reaches.
@export var ranges: PackedFloat32Array

var _probe: ReflectionProbe
var _seconds_to_wait := 0.0


func _process(delta: float) -> void:
	_seconds_to_wait -= delta
	var camera := get_viewport().get_camera_3d()
	if _seconds_to_wait > 0.0 or camera == null or positions.is_empty():
		return
	_seconds_to_wait = LEAST_SECONDS
	var eye := to_local(camera.global_position)
	var nearest := 0
	for place: int in positions.size():
		if eye.distance_squared_to(positions[place]) < eye.distance_squared_to(positions[nearest]):
			nearest = place
	if _probe == null:
		_probe = ReflectionProbe.new()
		_probe.ambient_mode = ReflectionProbe.AMBIENT_DISABLED
		add_child(_probe, false, Node.INTERNAL_MODE_BACK)
	elif _probe.position == positions[nearest]:
		return
	_probe.position = positions[nearest]
	_probe.size = Vector3.ONE * 2.0 * maxf(ranges[nearest], LEAST_REACH)
