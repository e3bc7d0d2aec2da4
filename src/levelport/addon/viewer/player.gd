extends Node3D
## The visitor of a level: keys and mouse in, a moving camera out. Keys are read by their place on the keyboard,
## and without input actions, so it works with any layout and in any project.

const Pose := preload("pose.gd")
const Survey := preload("survey.gd")
const Walker := preload("walker.gd")

## Metres below all that is drawn at which a fall with nothing beneath it ends.
const LOST_DEPTH := 10.0
## How quickly the eyes follow the body up a stair or into a crouch, per second.
const EYE_EASING := 18.0

## Radians of turn for a pixel of mouse movement.
@export var mouse_sensitivity := 0.0025

var walker: Walker
var camera := Camera3D.new()
## The player start that was last visited.
var start_index := 0

var _survey: Survey
var _pose := Pose.new()
var _earlier_eye := Vector3.ZERO
var _must_find_room := false


func _init(survey: Survey) -> void:
	_survey = survey
	walker = Walker.new(survey.build, survey.blocking_mask)
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	add_child(walker)
	add_child(camera)


func _ready() -> void:
	camera.make_current()
	go_to_start(0)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn: Vector2 = event.screen_relative * mouse_sensitivity
		_pose.yaw = wrapf(_pose.yaw - turn.x, -PI, PI)
		_pose.pitch = clampf(_pose.pitch - turn.y, -PI / 2.0, PI / 2.0)
	elif event is InputEventKey and event.pressed and not event.echo:
		match event.physical_keycode:
			KEY_F:
				set_flying(not walker.flying)
			KEY_N:
				go_to_start(start_index + 1)
			KEY_R:
				go_to_start(start_index)


func _physics_process(delta: float) -> void:
	if _must_find_room and not walker.flying:
		walker.flying = not walker.get_unstuck()
	_must_find_room = false
	_read_keys()
	var was_grounded := walker.grounded
	var eye_before := _body_eye()
	walker.advance(delta)
	_earlier_eye = _pose.position
	var lag := _pose.position.y - (_body_eye().y if was_grounded and walker.grounded else eye_before.y)
	_pose.position = _body_eye() + Vector3.UP * lag * exp(-EYE_EASING * delta)
	if _is_lost():
		go_to_start(start_index)


func _process(_delta: float) -> void:
	camera.transform = _pose.as_transform()
	camera.position = _earlier_eye.lerp(_pose.position, Engine.get_physics_interpolation_fraction())
	_survey.fit_lens(camera)


## Where the eyes are and where they look.
func pose() -> Pose:
	return _pose


## Goes to a player start; after the last comes the first. In a level without one, flies to a view of it all.
func go_to_start(index: int) -> void:
	if _survey.starts.is_empty():
		set_flying(true)
		go_to(_survey.overview())
	else:
		start_index = posmod(index, _survey.starts.size())
		go_to(_survey.start_pose(start_index))


func go_to(eyes: Pose) -> void:
	_pose = eyes
	_earlier_eye = eyes.position
	walker.place(eyes.position + Vector3.DOWN * _survey.build.eye_height)
	_must_find_room = true


## Flight goes on if the body is deep inside something.
func set_flying(flying: bool) -> void:
	walker.flying = flying
	_must_find_room = true


func _body_eye() -> Vector3:
	return walker.position + Vector3.UP * walker.eye_height()


func _read_keys() -> void:
	var sideways := int(_held(KEY_D, KEY_RIGHT)) - int(_held(KEY_A, KEY_LEFT))
	var backwards := int(_held(KEY_S, KEY_DOWN)) - int(_held(KEY_W, KEY_UP))
	walker.wants_jump = Input.is_physical_key_pressed(KEY_SPACE)
	walker.wants_crouch = _held(KEY_CTRL, KEY_C)
	walker.wants_sprint = Input.is_physical_key_pressed(KEY_SHIFT)
	var facing := _pose.as_transform().basis if walker.flying else Basis(Vector3.UP, _pose.yaw)
	var wish := facing * Vector3(sideways, 0.0, backwards)
	if walker.flying:
		wish.y += int(walker.wants_jump) - int(walker.wants_crouch)
	walker.wish = wish.limit_length()


func _held(key: Key, other: Key) -> bool:
	return Input.is_physical_key_pressed(key) or Input.is_physical_key_pressed(other)


func _is_lost() -> bool:
	if walker.flying or walker.grounded or walker.position.y > _survey.bounds.position.y - LOST_DEPTH:
		return false
	return walker.trace(walker.position, Vector3.DOWN * 100.0).normals.is_empty()
