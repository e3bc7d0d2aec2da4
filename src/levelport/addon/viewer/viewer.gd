extends Node
## Shows a converted level from the inside. After [code]--[/code], Godot's command line takes
## [code]--level=res://...[/code], [code]--camera=X,Y,Z,YAW,PITCH[/code] and [code]--fly[/code].

const LevelList := preload("level_list.gd")
const Overlay := preload("overlay.gd")
const Picker := preload("picker.gd")
const Player := preload("player.gd")
const Pose := preload("pose.gd")
const Survey := preload("survey.gd")

## The level to open. When empty, it is the project's only level, or one that the user picks from a list.
@export_file("*.tscn") var level_scene := ""
## Start in flight, which passes through walls.
@export var fly := false

## Null until a level is open.
var player: Player

var _first_pose: Pose
var _visit: Node
var _picker := Picker.new()


func _ready() -> void:
	var top := CanvasLayer.new()
	add_child(top)
	top.add_child(_picker)
	_picker.chosen.connect(open)
	_read_arguments(OS.get_cmdline_user_args())
	var scenes := PackedStringArray([level_scene]) if level_scene else LevelList.find()
	if scenes.size() == 1:
		open(scenes[0])
	else:
		_offer_levels()


func _unhandled_input(event: InputEvent) -> void:
	if player == null or not event.is_pressed() or event.is_echo():
		return
	var key: Key = event.physical_keycode if event is InputEventKey else KEY_NONE
	if _picker.visible:
		if key == KEY_ESCAPE:
			_resume()
	elif event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif key == KEY_ESCAPE:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif key == KEY_L:
		_offer_levels()


## Replaces the level that is shown by the one with the path [param scene].
func open(scene: String) -> void:
	var packed := load(scene) as PackedScene
	var level := packed.instantiate() if packed != null else null
	if level == null:
		_offer_levels("%s does not load. `levelport check` tells why.\n" % scene)
		return
	if _visit != null:
		_visit.free()
	_visit = Node.new()
	_visit.add_child(level)
	add_child(_visit)
	var survey := Survey.new(level)
	player = Player.new(survey)
	_visit.add_child(player)
	if _first_pose != null:
		player.go_to(_first_pose)
	if fly or _first_pose != null:
		player.set_flying(true)
	_first_pose = null
	var title := scene.get_file().get_basename()
	_visit.add_child(Overlay.new(player, title, survey.starts.size()))
	get_window().title = "%s - levelport" % title
	_resume()


func _read_arguments(arguments: PackedStringArray) -> void:
	for argument: String in arguments:
		if argument == "--fly":
			fly = true
		elif argument.begins_with("--level="):
			level_scene = argument.trim_prefix("--level=")
		elif argument.begins_with("--camera="):
			_first_pose = Pose.parse(argument.trim_prefix("--camera="))
			if _first_pose == null:
				push_warning("%s is ignored: a camera is X,Y,Z[,YAW[,PITCH]]" % argument)


func _offer_levels(preface := "") -> void:
	var scenes := LevelList.find()
	var advice := "Open a level with a double click or Enter."
	if scenes.is_empty():
		advice = "This project holds no converted level. Make one with `levelport convert`."
	_picker.offer(scenes, preface + advice)
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	if player != null:
		player.process_mode = Node.PROCESS_MODE_DISABLED


func _resume() -> void:
	_picker.hide()
	player.process_mode = Node.PROCESS_MODE_INHERIT
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
