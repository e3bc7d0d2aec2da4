extends AudioStreamPlayer3D
## Plays one of a level's sounds over and over, except in a Godot without a window.
##
## Nobody listens to a server or a check, and Godot reports a sound that plays while it quits as an error.


func _enter_tree() -> void:
	if DisplayServer.get_name() == "headless":
		stop()
