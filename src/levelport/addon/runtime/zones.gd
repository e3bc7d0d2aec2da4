extends Node3D
## Gives a level's environment the fog and ambient light of the zone around the camera.

## The camera has come into [param zone], an index into [member zones]. The first frame sends it too.
signal zone_changed(zone: int)

const ZoneTree := preload("zone_tree.gd")

const AFTER_THE_GAME := 1000

## Each has [code]entity[/code] (an id, or null), [code]ambient[/code] (a Color) and [code]fog[/code]: null, or
## [code]colour[/code], [code]start[/code] and [code]end[/code] in metres, and [code]density[/code].
@export var zones: Array[Dictionary] = []
@export var tree: ZoneTree
## The node whose environment is changed. Leave it empty to get only the signal.
@export_node_path("WorldEnvironment") var world_environment := ^"../Environment"

## The zone around the camera; -1 until there is a camera.
var current_zone := -1


func _init() -> void:
	process_priority = AFTER_THE_GAME


func _process(_delta: float) -> void:
	var camera := get_viewport().get_camera_3d()
	if camera == null:
		return
	var zone := zone_at(camera.global_position)
	if zone != current_zone and zone < zones.size():
		current_zone = zone
		_apply(zones[zone])
		zone_changed.emit(zone)


## The zone around [param global_point], as an index into [member zones].
func zone_at(global_point: Vector3) -> int:
	return tree.zone_at(to_local(global_point)) if tree != null else 0


func _apply(zone: Dictionary) -> void:
	var holder := get_node_or_null(world_environment) as WorldEnvironment
	if holder == null or holder.environment == null:
		return
	var environment := holder.environment
	environment.ambient_light_color = zone.ambient
	environment.fog_enabled = zone.fog != null
	if zone.fog != null:
		environment.fog_light_color = zone.fog.colour
		environment.fog_depth_begin = zone.fog.start
		environment.fog_depth_end = zone.fog.end
		environment.fog_density = zone.fog.density
