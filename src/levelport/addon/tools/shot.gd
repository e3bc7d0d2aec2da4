extends "tool.gd"
## Draws one frame of a level into frame.png, for `levelport shot`.

const Pose := preload("../viewer/pose.gd")
const Survey := preload("../viewer/survey.gd")

## Skies and shadows are not complete in the first frame.
const FRAMES := 3


func _answer(request: Dictionary) -> Dictionary:
	if RenderingServer.get_current_rendering_method() != request.method:
		return {"problem": "this machine's graphics driver cannot run the renderer %s" % request.method}
	var level := instantiate(request.scene)
	if level == null:
		return {"problem": "Godot cannot load the scene"}
	# A viewport of its own has the size that was asked for, whatever the screen and the project's settings are.
	var view := SubViewport.new()
	view.size = Vector2i(request.size[0], request.size[1])
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	view.add_child(level)
	root.add_child(view)

	var survey := Survey.new(level)
	var pose := _choose_pose(survey, request.camera, request.start)
	if pose == null:
		var count := survey.starts.size()
		return {"problem": "there is no player start %d: the level has %d, counted from 0" % [request.start, count]}
	var camera := Camera3D.new()
	view.add_child(camera)
	camera.transform = pose.as_transform()
	survey.fit_lens(camera)
	camera.make_current()
	for _frame: int in FRAMES:
		await process_frame
		RenderingServer.force_draw(false)  # Godot draws nothing by itself while its window is hidden.
	return _save(view.get_texture().get_image(), pose)


func _choose_pose(survey: Survey, camera: String, start: int) -> Pose:
	if not camera.is_empty():
		return Pose.parse(camera)
	if start >= 0 and start < survey.starts.size():
		# Rounded as it is reported, so that the reported camera gives the same frame.
		return Pose.parse(survey.start_pose(start).as_text(3))
	return Pose.parse(survey.overview().as_text(3)) if start == 0 else null


func _save(frame: Image, pose: Pose) -> Dictionary:
	frame.convert(Image.FORMAT_RGB8)
	var status := frame.save_png(folder.path_join("frame.png"))
	if status != OK:
		return {"problem": "Godot cannot save it: %s" % error_string(status)}
	return {"camera": pose.as_text(3)}
