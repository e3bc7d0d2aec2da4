@tool
extends Resource
## The baked light in a level's air, at scattered points, with a tree of boxes that finds those near a place.

const POINTS_PER_LEAF := 8
## The farthest of them has no share, so the light does not jump when another point takes its place.
const NEIGHBOURS := 5

## In the level's own space. Each run of [constant POINTS_PER_LEAF] is a leaf of the tree.
@export var positions: PackedVector3Array
## For each point, the linear light on a surface that faces +X, -X, +Y, -Y, +Z and -Z.
@export var cubes: PackedVector3Array
## The lowest corner of each box. Box 1 is the root, box n holds 2n and 2n + 1, and the second half are the leaves.
@export var lows: PackedVector3Array
## The highest corner of each box.
@export var highs: PackedVector3Array


## Linear light. [param facing] has unit length, or none for the mean of all sides. Both are in the level's space.
func light_at(point: Vector3, facing: Vector3) -> Vector3:
	var found := PackedInt32Array()
	var squares := PackedFloat64Array()
	_find_neighbours(point, found, squares)
	var edge := 1.0 / sqrt(squares[-1] + 1e-12) if found.size() == NEIGHBOURS else 0.0
	var light := Vector3.ZERO
	var total := 0.0
	for rank: int in found.size():
		var weight := (1.0 / sqrt(squares[rank] + 1e-12) - edge) ** 2.0 + 1e-18
		light += _side(found[rank] * 6, facing) * weight
		total += weight
	return light / total if total > 0.0 else light


func _side(first: int, facing: Vector3) -> Vector3:
	var light := Vector3.ZERO
	for axis: int in 3:
		if facing == Vector3.ZERO:
			light += (cubes[first + 2 * axis] + cubes[first + 2 * axis + 1]) / 6.0
		else:
			light += cubes[first + 2 * axis + int(facing[axis] < 0.0)] * facing[axis] * facing[axis]
	return light


## Fills the arrays with the nearest points and their squared distances, the nearest first.
func _find_neighbours(point: Vector3, found: PackedInt32Array, squares: PackedFloat64Array) -> void:
	var leaves := lows.size() >> 1
	var limit := INF
	var waiting: Array[int] = [1]
	while leaves > 0 and point.is_finite() and not waiting.is_empty():
		var box: int = waiting.pop_back()
		if point.distance_squared_to(point.clamp(lows[box], highs[box])) >= limit:
			continue
		if box < leaves:
			var left := point.distance_squared_to(point.clamp(lows[2 * box], highs[2 * box]))
			var right := point.distance_squared_to(point.clamp(lows[2 * box + 1], highs[2 * box + 1]))
			waiting.append(2 * box + int(left <= right))
			waiting.append(2 * box + int(left > right))
			continue
		var first := (box - leaves) * POINTS_PER_LEAF
		for index: int in range(first, mini(first + POINTS_PER_LEAF, positions.size())):
			var square := point.distance_squared_to(positions[index])
			if square < limit:
				var rank := squares.bsearch(square)
				squares.insert(rank, square)
				found.insert(rank, index)
				if found.size() >= NEIGHBOURS:
					squares.resize(NEIGHBOURS)
					found.resize(NEIGHBOURS)
					limit = squares[-1]
