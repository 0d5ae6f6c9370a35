## What a 2D world and a 3D one report alike. Points and poses go in Godot's own units and axes.
extends RefCounted

enum Role { NONE, FIXED, MOVING, AREA }
enum Kind { CHARACTER, RIGID, OTHER }

const Wire := preload("wire.gd")

## Half the size that an endless floor is drawn at, in metres.
const HORIZON := 200.0
## How many contacts are looked for around a body.
const MAX_CONTACTS := 4

## "Node2D" or "Node3D".
var node_class: String
## How near a surface counts as touched, and how far under a body a spring can hold it.
var reach: float
var spring_reach: float
var _wire: Wire
## The shapes that have been reported, by their ids.
var _shapes: Dictionary = {}


## The player on one tick. A 2D vector has no Z.
class Motion:
	extends RefCounted

	var kind := Kind.OTHER
	## As the node gives it, in 2D or 3D.
	var pose: Variant
	var origin: Vector3
	## What the body takes its velocity to be.
	var velocity: Vector3
	var up: Vector3
	var gravity: Vector3
	var damping: float
	## Whether a character is in the mode that knows no floor.
	var is_floating: bool
	## Whether a character's last move was a `move_and_slide`.
	var has_slid: bool
	var is_on_floor: bool
	var is_on_wall: bool
	var is_on_ceiling: bool


## A surface that the player would meet.
class Touch:
	extends RefCounted

	var gap: float
	var normal: Vector3

	func _init(own_gap: float, own_normal: Vector3) -> void:
		gap = own_gap
		normal = own_normal


func _init(wire: Wire) -> void:
	_wire = wire


## Takes this node as the player, and reports its shapes.
func follow(_node: Node) -> void:
	pass


func motion() -> Motion:
	return Motion.new()


## Reports what the player's last move met, and its casts if it `is_drawn`.
func report_casts(_is_drawn: bool) -> void:
	pass


## What the player would meet on a move. That is reported too, if it `is_contact`.
func touches(_move: Vector3, _is_contact: bool) -> Array[Touch]:
	return []


## The wheels of a player that is a vehicle.
func wheels() -> Array[Node]:
	return []


## A vector as this space's records have it.
func own_vector(vector: Vector3) -> Variant:
	return vector


## The name, the ends, the shape's id and the hit of a node that casts.
func describe_cast(_cast: Node) -> Array:
	return []


## The id of each shape of a body, with its pose within that.
func parts_of(_node: Node) -> Array:
	return []


## A shape's id. The shape is reported if it is new.
func id_of(_shape_resource: Resource) -> int:
	return 0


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
