extends PanelContainer
## A list of levels that fills the window.

## The user has picked the level with this scene path.
signal chosen(scene: String)

var _heading := Label.new()
var _list := ItemList.new()
var _scenes: PackedStringArray


func _init() -> void:
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	set_anchors_preset(Control.PRESET_FULL_RECT)
	var background := StyleBoxFlat.new()
	background.bg_color = Color(0.11, 0.12, 0.14)
	background.set_content_margin_all(32.0)
	add_theme_stylebox_override("panel", background)
	var column := VBoxContainer.new()
	add_child(column)
	column.add_child(_heading)
	column.add_child(_list)
	_list.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_list.item_activated.connect(func(index: int) -> void: chosen.emit(_scenes[index]))
	hide()


func offer(scenes: PackedStringArray, heading: String) -> void:
	_scenes = scenes
	_heading.text = heading
	_list.clear()
	for scene: String in scenes:
		var folder := scene.get_base_dir().get_base_dir().get_base_dir().trim_prefix("res://")
		_list.add_item(scene.get_file().get_basename() + ("    (%s)" % folder if folder else ""))
	show()
	if not scenes.is_empty():
		_list.select(0)
		_list.grab_focus()
