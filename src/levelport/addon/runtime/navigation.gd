@tool
extends Resource
## The graph that a level's bots follow. All arrays but [member nodes] and [member positions] have an entry per edge.

## What an edge asks of a bot. SPECIAL is a lift, a teleporter or a jump pad; a PROSCRIBED edge must not be used.
enum Travel {
	WALK = 1,
	FLY = 2,
	SWIM = 4,
	JUMP = 8,
	DOOR = 16,
	SPECIAL = 32,
	LADDER = 64,
	PROSCRIBED = 128,
	FORCED = 256,
	PLAYERS_ONLY = 512,
}

## The [code]levelport_id[/code] of each node's entity.
@export var nodes: PackedStringArray
## Where each node was when the level was converted, in the level's own space.
@export var positions: PackedVector3Array
## Where an edge starts, as an index into [member nodes].
@export var starts: PackedInt32Array
## Where an edge ends.
@export var ends: PackedInt32Array
## [enum Travel] flags.
@export var travel: PackedInt32Array
## Metres, as the game's editor weighed them.
@export var lengths: PackedFloat32Array
## The radius of the largest body that fits, in metres.
@export var radii: PackedFloat32Array
## The height of the largest body that fits, in metres.
@export var heights: PackedFloat32Array
