extends Label
## The keys, and where the player is. It is a plain label, so a level's name cannot be taken for markup.

const Player := preload("player.gd")

## Each %s is the letter that the user's keyboard has at the place of the next of [constant NAMED_KEYS].
const HELP := """%s%s%s%s move    Shift sprint    Space jump    Ctrl or %s crouch
%s walk or fly    %s next start    %s back to the start    %s levels
%s copy the camera    %s hide this    Esc free the mouse"""
const NAMED_KEYS: Array[Key] = [KEY_W, KEY_A, KEY_S, KEY_D, KEY_C, KEY_F, KEY_N, KEY_R, KEY_L, KEY_P, KEY_H]

var _player: Player
var _title: String
var _start_count: int
var _help := HELP % NAMED_KEYS.map(_key_name)


func _init(player: Player, title: String, start_count: int) -> void:
	_player = player
	_title = title
	_start_count = start_count
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	position = Vector2(8.0, 8.0)
	var background := StyleBoxFlat.new()
	background.bg_color = Color(0.0, 0.0, 0.0, 0.55)
	background.set_content_margin_all(8.0)
	add_theme_stylebox_override("normal", background)
	add_theme_font_size_override("font_size", 14)


func _process(_delta: float) -> void:
	var start := "start %d (0 to %d)" % [_player.start_index, _start_count - 1] if _start_count else "no player start"
	var mode := "flying" if _player.walker.flying else "walking"
	text = "%s    %s    %s\n%s\n%s" % [_title, mode, start, _camera_option(), _help]


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and not event.is_echo():
		match event.physical_keycode:
			KEY_H:
				visible = not visible
			KEY_P:
				DisplayServer.clipboard_set(_camera_option())


func _camera_option() -> String:
	return "--camera=" + _player.pose().as_text(2)


static func _key_name(place: Key) -> String:
	var has_keyboard := DisplayServer.get_name() != "headless"
	return OS.get_keycode_string(DisplayServer.keyboard_get_keycode_from_physical(place) if has_keyboard else place)
