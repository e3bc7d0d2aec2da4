extends "hull.gd"
## Walks, jumps, crouches and flies. It reads no input: its owner sets the wishes and calls [method advance].

const Build := preload("build.gd")

## The upward part of the normal of the steepest ground, about 45.6 degrees.
const STEEPEST_FLOOR := 0.7
## Metres by which a stair may exceed the step height: stairs of exactly that height are common.
const STEP_SLACK := 0.008
## Metres. Jolt rounds the edges of brushes by up to 4 cm, which makes the very edge of a stair a steep slope.
const ROUNDED_EDGE := 0.04
const MOST_PUSHES := 3
const CROUCHED_HEIGHT := 0.5
const CROUCHED_SPEED := 0.4
const SPRINT_SPEED := 1.7
const FLIGHT_SPEED := 2.5
const FLIGHT_SPRINT_SPEED := 10.0
## Full speeds gained in a second.
const GROUND_ACCELERATION := 10.0
const AIR_ACCELERATION := 2.0
## Metres a second.
const FASTEST_FALL := 60.0

## Where to go, in the world, at most 1 long. Its height counts only in flight.
var wish := Vector3.ZERO
var wants_jump := false
var wants_crouch := false
var wants_sprint := false
## Flight passes through everything.
var flying := false
var grounded := false
var velocity := Vector3.ZERO
var build: Build


func _init(player_build: Build, blocking_mask: int) -> void:
	super()
	build = player_build
	collision_mask = blocking_mask
	set_width(build.radius * 2.0)
	height = build.height


## Metres from the feet to the eyes, which stay the same distance below the top of the head.
func eye_height() -> float:
	return maxf(height - (build.height - build.eye_height), height / 2.0)


## Puts the feet [param at] a place, standing and at rest.
func place(at: Vector3) -> void:
	position = at
	height = build.height
	velocity = Vector3.ZERO
	grounded = false


## Moves out of whatever the body is in, to a free place nearby, preferably upwards. Returns whether there is one.
func get_unstuck() -> bool:
	var ways: Array[Vector3] = [Vector3.UP, Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]
	ways.append_array([Vector3(1, 0, 1), Vector3(1, 0, -1), Vector3(-1, 0, 1), Vector3(-1, 0, -1)])
	for way: Vector3 in ways.slice(1):
		ways.append(way + Vector3.UP)
	ways.append(Vector3.DOWN)
	for ring: int in 41:
		for way: Vector3 in ways:
			var at := position + way * ring * build.height / 20.0
			if fits(at, height):
				position = at
				return true
	return false


## Lets [param delta] seconds pass. Call it in a physics frame.
func advance(delta: float) -> void:
	if flying:
		place(position + wish * build.speed * (FLIGHT_SPRINT_SPEED if wants_sprint else FLIGHT_SPEED) * delta)
		return
	_change_stance()
	_accelerate(delta)
	if grounded and wants_jump:
		velocity.y = sqrt(2.0 * build.gravity * build.jump_height)
		grounded = false
	var before := position
	var sideways := Vector3(velocity.x, 0.0, velocity.z) * delta
	if grounded:
		_walk(sideways)
	else:
		_fall(delta)
	_stay_outside(before)
	# While the body touches two walls at once, the physics engine may refuse even a move away from them.
	var refused := (position - before).dot(sideways) < 0.1 * sideways.length_squared()
	if refused and sideways.length() > SKIN and fits(position + sideways, height):
		position += sideways
		velocity = Vector3(sideways.x / delta, velocity.y, sideways.z / delta)


## Both physics engines let a grazing move enter a wall a little. Mostly the body can be pushed out again. In a gap
## that narrows it cannot, and would stick for good, so there the move is taken back.
func _stay_outside(before: Vector3) -> void:
	for _push: int in MOST_PUSHES:
		if fits(position, height):
			return
		position = trace(position, Vector3.ZERO).end
	if not fits(position, height) and fits(before, height):
		position = before
		velocity = Vector3.ZERO
		grounded = true


## In the air the head stays and the feet move, so crouching in a jump reaches higher ledges.
func _change_stance() -> void:
	var wanted := build.height * (CROUCHED_HEIGHT if wants_crouch else 1.0)
	if wanted == height:
		return
	var feet := position if grounded else position + Vector3.UP * (height - wanted)
	if wants_crouch or fits(feet, wanted):
		position = feet
		height = wanted


func _accelerate(delta: float) -> void:
	var speed := build.speed * (SPRINT_SPEED if wants_sprint else 1.0)
	if grounded and height < build.height:
		speed *= CROUCHED_SPEED
	var gain := build.speed * (GROUND_ACCELERATION if grounded else AIR_ACCELERATION) * delta
	var wanted := Vector3(wish.x * speed, velocity.y, wish.z * speed)
	if grounded or not wish.is_zero_approx():
		velocity = velocity.move_toward(wanted, gain)


func _walk(motion: Vector3) -> void:
	if motion.is_zero_approx():
		grounded = not trace(position, Vector3.DOWN * build.step_height).normals.is_empty()
		return
	# A stride with lifted feet takes stairs, slopes and seams alike. A level one passes under low lintels.
	var stride := _stride(position, motion, build.step_height + STEP_SLACK)
	if stride == null or _progress(stride, motion) < 0.99:
		var level := _stride(position, motion, 0.0)
		if stride == null or _progress(level, motion) > _progress(stride, motion):
			stride = level
	position = stride.end
	grounded = not stride.normals.is_empty()


func _progress(stride: Trace, motion: Vector3) -> float:
	return (stride.end - position).dot(motion) / motion.length_squared()


## Rises by [param lift], moves, and comes down. The result has a normal if it ends on the ground.
## It is null if the lift has carried the feet onto a slope that is too steep.
func _stride(from: Vector3, motion: Vector3, lift: float) -> Trace:
	var raised := trace(from, Vector3.UP * lift).end if lift > 0.0 else from
	var ahead := slide(raised, motion, true).end
	var drop := Vector3.DOWN * (ahead.y - from.y + build.step_height + 2.0 * STEP_SLACK)
	var landing := trace(ahead, drop)
	var footing := _footing(landing, ahead, drop)
	if footing != null:
		footing.end.y = minf(footing.end.y + SKIN, maxf(ahead.y, footing.end.y))
		return footing
	if lift > 0.0 and not landing.normals.is_empty() and landing.end.y > from.y:
		return null
	var airborne := Trace.new()
	airborne.end = Vector3(ahead.x, from.y, ahead.z)
	return airborne


func _on_floor(landing: Trace) -> bool:
	return not landing.normals.is_empty() and landing.normals[0].y >= STEEPEST_FLOOR


## Where a drop from [param above] that ended in [param landing] leaves the body standing; null if it does not.
func _footing(landing: Trace, above: Vector3, drop: Vector3) -> Trace:
	if landing.normals.is_empty():
		return null
	if _on_floor(landing):
		return landing
	var downhill := Vector3(landing.normals[0].x, 0.0, landing.normals[0].z).normalized()
	var past_edge := trace(trace(above, -downhill * ROUNDED_EDGE).end, drop)
	if _on_floor(past_edge) and past_edge.end.y > landing.end.y:
		return landing
	var foot_of_slope := trace(trace(above, downhill * 3.0 * SKIN).end, drop)
	return foot_of_slope if _on_floor(foot_of_slope) else null


func _fall(delta: float) -> void:
	var pull := Vector3.DOWN * build.gravity * delta
	var path := slide(position, (velocity + pull / 2.0) * delta, false)
	position = path.end
	velocity += pull
	velocity.y = maxf(velocity.y, -FASTEST_FALL)
	if path.normals.is_empty():
		return
	var met_floor := path.normals.any(func(normal: Vector3) -> bool: return normal.y >= STEEPEST_FLOOR)
	var along := clip(velocity, path.normals)
	# Between two steep slopes the body comes to rest without a floor, and must be able to jump out.
	var wedged := velocity.y < 0.0 and absf(clip(Vector3.DOWN, path.normals).y) < 0.05
	grounded = wedged or (met_floor and velocity.y <= 0.0)
	velocity = Vector3(velocity.x, 0.0, velocity.z) if grounded else along
