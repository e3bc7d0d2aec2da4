extends RefCounted
## Finds the converted levels of the project.


## The path of each [FOLDER/]levels/NAME/NAME.tscn that has a report beside it or levelport's metadata in it.
static func find(folder := "res://") -> PackedStringArray:
	var scenes: PackedStringArray = []
	var listing := DirAccess.open(folder)
	if listing == null:
		return scenes
	for child: String in listing.get_directories():
		var path := folder.path_join(child)
		if child.begins_with(".") or listing.is_link(child) or _is_outside_project(path):
			continue
		var scene := path.path_join(child + ".tscn")
		if folder.get_file() == "levels" and _is_converted(scene):
			scenes.append(scene)
		else:
			scenes.append_array(find(path))
	return scenes


static func _is_outside_project(folder: String) -> bool:
	return (
		FileAccess.file_exists(folder.path_join(".gdignore"))
		or FileAccess.file_exists(folder.path_join("project.godot"))
	)


static func _is_converted(scene: String) -> bool:
	if FileAccess.file_exists(scene.get_base_dir().path_join("report.json")):
		return ResourceLoader.exists(scene)
	return FileAccess.file_exists(scene) and FileAccess.get_file_as_string(scene).contains('"levelport-scene"')
