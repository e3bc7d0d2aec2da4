extends SceneTree
## The base of the scripts that the levelport command runs. The one argument is a folder, from which the script
## reads request.json and to which it writes answer.json.

var folder: String


func _initialize() -> void:
	folder = OS.get_cmdline_user_args()[0]
	var request: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(folder.path_join("request.json")))
	await process_frame
	var answer: Variant = await _answer(request)
	# A script error ends a function early, with an empty result.
	if answer is Dictionary and not answer.is_empty():
		var file := FileAccess.open(folder.path_join("answer.json"), FileAccess.WRITE)
		file.store_string(JSON.stringify(answer))
		file.close()
	quit()


## Does the tool's work. It may await.
func _answer(_request: Dictionary) -> Dictionary:
	await process_frame
	return {}


## Returns null when the scene does not load.
func instantiate(scene: String) -> Node:
	var packed := load(scene) as PackedScene
	return packed.instantiate() if packed != null else null
