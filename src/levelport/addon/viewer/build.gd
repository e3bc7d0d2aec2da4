extends RefCounted
## The size and strength of a level's player, in metres and seconds. The defaults serve a scene that states none.

const KEYS: PackedStringArray = ["height", "radius", "eye_height", "step_height", "jump_height", "speed", "gravity"]

var height := 1.8
## Half the side of the body, which is an upright box.
var radius := 0.35
var eye_height := 1.65
var step_height := 0.4
var jump_height := 1.0
var speed := 5.0
var gravity := 12.0


func _init(stated: Dictionary = {}) -> void:
	for key: String in KEYS:
		var value: Variant = stated.get(key)
		if (value is float or value is int) and value > 0:
			set(key, value)
