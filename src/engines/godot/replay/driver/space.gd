## What a 2D world and a 3D one report alike. Points and poses go in Godot's own units and axes.
extends RefCounted

enum Role { NONE, FIXED, MOVING, AREA }

const Wire := preload("wire.gd")

## Half the size that an endless floor is drawn at, in metres.
const HORIZON := 200.0
## How many contacts are looked for under a rigid body.
const MAX_CONTACTS := 4

var _wire: Wire
## The shapes that have been reported, by their ids.
var _shapes: Dictionary = {}


func _init(wire: Wire) -> void:
	_wire = wire


## Takes this node as the player, if it is of this space.
func follow(_node: Node) -> bool:
	return false


## Reports the player, which ends the tick. Its casts are left out unless it `is_drawn`.
func report_player(_is_drawn: bool) -> void:
	pass


## Reports a node if things collide with it, and says what it is.
func report_body(_node: Node) -> Role:
	return Role.NONE


## Reports a shape if its id is new, and returns that id. `describe` gives its record.
func _shape(id: int, describe: Callable) -> int:
	if not _shapes.has(id):
		_shapes[id] = true
		_wire.add({"shape": [id, describe.call()]})
	return id


## `parts` holds a shape's id and its pose within the node, for each shape.
func _add_body(node: Node, role: Role, parts: Array) -> Role:
	if parts.is_empty():
		return Role.NONE
	var kind: String = Role.find_key(role)
	var pose: Variant = node.get(&"global_transform")
	_wire.add({"body": [node.get_instance_id(), kind.to_lower(), pose, parts]})
	return role


func _name_of(collider: Object) -> StringName:
	return (collider as Node).name if collider is Node else &""
