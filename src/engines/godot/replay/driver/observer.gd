## Finds the player, and reports it and the world after each tick. It changes nothing in the game.
extends RefCounted

const Space := preload("space.gd")
const Space2D := preload("space_2d.gd")
const Space3D := preload("space_3d.gd")
const Wire := preload("wire.gd")

## How many of the bodies that have never moved are looked at on each tick, in turn.
const STILL_BODIES_A_TICK := 3

var _tree: SceneTree
var _wire: Wire
var _is_drawn: bool
var _player_path: String
var _player_script: String
## Whether another body may stand in where the player's path leads nowhere.
var _may_guess: bool
## Each signal's name, and the path to its node and property.
var _signals: Dictionary
## The autoload of feelbench.gd, if the game has it.
var _link: Node
var _player: Node
## Absent until the first player has been found.
var _space: Space
## Nodes that have entered the tree, and have yet to be reported.
var _arrivals: Array = []
var _moving: Array[Body] = []
var _still: Array[Body] = []
var _next_still := 0


## A body that has been reported.
class Body:
	extends RefCounted

	var id: int
	var node: Node
	## As the node gives it, in 2D or 3D.
	var pose: Variant


func _init(tree: SceneTree, wire: Wire, setup: Dictionary, is_drawn: bool) -> void:
	_tree = tree
	_wire = wire
	_is_drawn = is_drawn
	_player_path = setup["player"]
	_player_script = setup["player_script"]
	_may_guess = setup["may_guess"]
	_signals = setup["signals"]
	_link = tree.root.get_node_or_null(^"Feelbench")
	if is_drawn:
		tree.node_added.connect(_arrivals.append)


## Looks for a player, unless the last one is still there.
func find_player() -> void:
	if is_instance_valid(_player) and _player.is_inside_tree():
		return
	var scene := _tree.current_scene
	_player = null
	if scene != null and _player_path != "":
		_player = scene.get_node_or_null(_player_path)
		if _player == null:
			_player = scene.find_child(_player_path, true, false)
	if _player == null and _may_guess:
		_player = _guess_player()
	if _space == null and (_player is Node2D or _player is Node3D):
		_space = Space2D.new(_wire) if _player is Node2D else Space3D.new(_wire)
	if _space == null or not _space.follow(_player):
		_player = null


func end_tick() -> void:
	find_player()
	if _is_drawn and _space != null:
		_report_bodies()
	for key: String in _signals:
		var path: String = _signals[key]
		_report_signal(key, path)
	if _link != null and "_frame" in _link:
		var frame: Dictionary = _link.get("_frame")
		_wire.add({"report": frame.duplicate(true)})
	if _player == null:
		_wire.add({"tick": null})
	else:
		_space.report_player(_is_drawn)


## The first body with the player's script, or else with any that reads the input.
func _guess_player() -> Node:
	var reads_input: Node = null
	for type: String in ["CharacterBody3D", "CharacterBody2D", "RigidBody3D", "RigidBody2D"]:
		for body in _tree.root.find_children("*", type, true, false):
			var script: Script = body.get_script()
			if script != null and script.resource_path == _player_script:
				return body
			if script != null and reads_input == null and script.source_code.contains("Input."):
				reads_input = body
	return reads_input


func _report_signal(key: String, path: String) -> void:
	var scene := _tree.current_scene
	var node := scene.get_node_or_null(path.get_slice(":", 0)) if scene != null else null
	if node != null:
		var value: Variant = node.get_indexed(path.substr(path.find(":") + 1))
		if value is Vector2 or value is Vector3 or value is Vector2i or value is Vector3i:
			for index: int in 3 if value is Vector3 or value is Vector3i else 2:
				_wire.add({"signal": [key + "_" + "xyz"[index], value[index]]})
		elif value is float or value is int or value is bool:
			_wire.add({"signal": [key, value]})
		elif value != null:
			_wire.add({"signal": [key, str(value)]})


func _report_bodies() -> void:
	for arrival: Variant in _arrivals:
		if is_instance_valid(arrival):
			var node: Node = arrival
			_report_arrival(node)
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


func _report_arrival(node: Node) -> void:
	if node != _player and node.is_inside_tree():
		var role := _space.report_body(node)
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
