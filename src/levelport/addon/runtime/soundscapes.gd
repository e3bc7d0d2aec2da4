extends Node3D
## Wakes the speakers of the soundscape around the listener, and silences those of the others.
##
## Of the soundscapes that reach the listener, the nearest comes into force. Where none does, the last one stays.

## Another soundscape has come into force: an index into [member soundscapes].
signal soundscape_changed(soundscape: int)

const Speaker := preload("speaker.gd")

## Each has [code]entity[/code] (an id), [code]name[/code], [code]position[/code] in the level's own space,
## [code]radius[/code] in metres (0 is without limit), [code]enabled[/code] and the paths of its [code]speakers[/code].
@export var soundscapes: Array[Dictionary] = []

## The one in force; -1 until the listener has reached one.
var current_soundscape := -1


func _ready() -> void:
	soundscapes = soundscapes.duplicate(true)  # copies of a scene share these, and a game may switch one off


func _process(_delta: float) -> void:
	var listener: Node3D = get_viewport().get_audio_listener_3d()
	if listener == null:
		listener = get_viewport().get_camera_3d()
	var nearest := _nearest(to_local(listener.global_position)) if listener != null else -1
	if nearest < 0 or nearest == current_soundscape:
		return
	if current_soundscape >= 0:
		_set_dormant(current_soundscape, true)
	current_soundscape = nearest
	_set_dormant(nearest, false)
	soundscape_changed.emit(nearest)


func _nearest(point: Vector3) -> int:
	var nearest := -1
	var least := INF
	for index: int in soundscapes.size():
		var one := soundscapes[index]
		var metres := point.distance_to(one.position)
		if metres < least and one.enabled and (one.radius <= 0.0 or metres <= one.radius):
			nearest = index
			least = metres
	return nearest


func _set_dormant(soundscape: int, dormant: bool) -> void:
	for path: NodePath in soundscapes[soundscape].speakers:
		var speaker := get_node_or_null(path) as Speaker
		if speaker != null:
			speaker.dormant = dormant
