## Reports the bodies around the player: each as it appears, and then as it moves.
extends RefCounted

const Space := preload("space.gd")
const Wire := preload("wire.gd")

## How many of the bodies that have never moved are looked at on each tick, in turn.
const STILL_BODIES_A_TICK := 3

var _wire: Wire
## Nodes that have entered the tree, and have yet to be reported.
var _arrivals: Array = []
var _moving: Array[Body] = []
var _still: Array[Body] = []
var _next_still := 0
var _player: Node


## A body that has been reported.
class Body:
	extends RefCounted

	var id: int
	var node: Node
	## As the node gives it, in 2D or 3D.
	var pose: Variant


func _init(tree: SceneTree, wire: Wire) -> void:
	_wire = wire
	tree.node_added.connect(func(node: Node) -> void: _arrivals.append(node))


## Reports what has changed, but for the player, which is drawn by itself.
func report(space: Space, player: Node) -> void:
	if player != _player and is_instance_valid(_player):
		_arrivals.append(_player)
	_player = player
	for arrival: Variant in _arrivals:
		if is_instance_valid(arrival):
			var node: Node = arrival
			_report_arrival(space, node)
	_arrivals.clear()
	for index in range(_moving.size() - 1, -1, -1):
		if not _report_change(_moving[index]):
			_moving.remove_at(index)
	for _turn in mini(STILL_BODIES_A_TICK, _still.size()):
		_next_still = (_next_still + 1) % _still.size()
		var body := _still[_next_still]
		var before: Variant = body.pose
		var is_there := _report_change(body)
		if not is_there or body.pose != before:
			_still.remove_at(_next_still)
			if is_there:
				_moving.append(body)


func _report_arrival(space: Space, node: Node) -> void:
	if node != _player and node.is_inside_tree():
		var role := space.report_body(node)
		if role != Space.Role.NONE:
			var body := Body.new()
			body.id = node.get_instance_id()
			body.node = node
			body.pose = node.get(&"global_transform")
			(_moving if role == Space.Role.MOVING else _still).append(body)


## Reports a body that has moved or gone, and returns whether it is still there.
func _report_change(body: Body) -> bool:
	if not is_instance_valid(body.node) or not body.node.is_inside_tree() or body.node == _player:
		_wire.add({"gone": body.id})
		return false
	var pose: Variant = body.node.get(&"global_transform")
	if pose != body.pose:
		body.pose = pose
		_wire.add({"pose": [body.id, pose]})
	return true
