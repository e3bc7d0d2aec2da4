@tool
extends Resource
## A tree of planes that finds the zone around a point of a level. Node 0 is its root.

## For each node, the normal of its plane.
@export var normals: PackedVector3Array
## For each node, the distance of its plane from the level's origin.
@export var distances: PackedFloat32Array
## For each node, what is behind its plane and what is in front: a later node, or the zone [code]-1 - child[/code].
@export var children: PackedInt32Array


## The zone around [param point], which is in the level's own space.
func zone_at(point: Vector3) -> int:
	var node := 0
	for _step: int in normals.size():
		node = children[2 * node + int(normals[node].dot(point) >= distances[node])]
		if node < 0:
			return -1 - node
	return 0
