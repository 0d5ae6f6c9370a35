## Finds the player: the node that answers the controls.
##
## A script that reads the controls steers the body that it is in, or else one that it holds, or
## else its own node. player.rs makes the same guess from the project's files.
extends RefCounted

const StandIn := preload("stand_in.gd")

## How many of the nodes that could have been the player are named.
const MAX_NAMED := 8

var _tree: SceneTree
## The path or the name that the user has given, or nothing.
var _named: String
## The script of the node that the project's files point to, and its path in the played scene.
var _likely_script: String
var _likely_path: String
## "Node2D" or "Node3D", or nothing where the files do not tell.
var _likely_class: String
var _arrivals: Array = []
## Each candidate, by its node's id.
var _candidates: Dictionary = {}
## The ids of the readers that have been looked at.
var _readers: Dictionary = {}
## The code of each script, with that of the scripts it extends.
var _codes: Dictionary = {}
var _best: Candidate
## The script and the name of the last player that answered.
var _last_kind: Array = []


## A node that may be the player.
class Candidate:
	extends RefCounted

	var node: Node
	var readers: Array = []
	## Whether a reader is the body itself, or a node inside it.
	var is_steered_directly := false
	var is_likely := false
	var is_called_player := false
	var has_camera := false
	var first_place: Variant
	var has_answered := false

	## Greater for a likelier player.
	func rank() -> Array[bool]:
		return [has_answered, is_likely, is_steered_directly, is_called_player, has_camera]


func _init(tree: SceneTree, setup: Dictionary) -> void:
	_tree = tree
	_named = setup["named_player"]
	_likely_script = setup["likely_script"]
	_likely_path = setup["likely_path"]
	_likely_class = setup["likely_class"]
	if _named == "":
		tree.node_added.connect(func(node: Node) -> void: _arrivals.append(node))


static func is_body(node: Node) -> bool:
	var is_character := node is CharacterBody2D or node is CharacterBody3D
	return is_character or node is RigidBody2D or node is RigidBody3D


## A node's path as a scene file would give it: from the played scene, or else from the root.
static func path_of(node: Node) -> String:
	var scene := node.get_tree().current_scene
	var is_in_scene := scene != null and (scene == node or scene.is_ancestor_of(node))
	return String(scene.get_path_to(node) if is_in_scene else node.get_path())


## The outermost node of the scene file that a node was loaded from, or itself if code has made it.
static func root_of(node: Node) -> Node:
	while node.owner != null:
		node = node.owner
	return node


## The likeliest player among the nodes of a class, or null.
func find(node_class: String) -> Candidate:
	if _best != null and not _is_there(_best.node):
		_best = null
	if _named != "":
		return _best if _best != null else _find_named()
	_take_in_arrivals()
	if _best != null and _best.has_answered and _best.is_likely:
		return _best
	for id: int in _candidates.keys():
		var candidate: Candidate = _candidates[id]
		if not is_instance_valid(candidate.node):
			_candidates.erase(id)
		elif candidate.node.is_inside_tree() and candidate.node.is_class(node_class):
			candidate.has_answered = candidate.has_answered or _answers(candidate)
			if _is_worth_following(candidate) and (_best == null or candidate.rank() > _best.rank()):
				_best = candidate
	if _best != null and _best.has_answered:
		_last_kind = _kind_of(_best.node)
	return _best


## The nodes whose scripts read the controls for the player that was last found.
func readers_of_player() -> Array:
	return _best.readers.filter(is_instance_valid)


## The paths of the nodes that could as well be the player. With none found, that is all of them.
func rivals() -> Array[String]:
	var paths: Array[String] = []
	for candidate: Candidate in _candidates.values():
		if _is_there(candidate.node) and paths.size() < MAX_NAMED:
			candidate.has_answered = candidate.has_answered or _answers(candidate)
			if _last_kind.is_empty() or _best != null and _is_rival(candidate):
				paths.append(path_of(candidate.node))
	return paths


func _is_rival(candidate: Candidate) -> bool:
	return candidate != _best and candidate.has_answered and candidate.rank() >= _best.rank()


func _is_there(node: Variant) -> bool:
	return is_instance_valid(node) and (node as Node).is_inside_tree()


func _find_named() -> Candidate:
	var scene := _tree.current_scene
	var node := scene.get_node_or_null(_named) if scene != null else null
	if node == null:
		node = _tree.root.find_child(_named, true, false)
	if node is Node2D or node is Node3D:
		_best = Candidate.new()
		_best.node = node
		_best.has_answered = true
	return _best


## One that has yet to answer is followed in case it will, so that the run has its first ticks.
func _is_worth_following(candidate: Candidate) -> bool:
	var node := candidate.node
	if not _last_kind.is_empty() and (candidate.readers.is_empty() or not candidate.has_answered):
		return _kind_of(node) == _last_kind
	# A cursor or a door may answer too.
	if not (is_body(node) or candidate.is_likely or candidate.is_called_player):
		return candidate.has_answered and _likely_script == ""
	if candidate.has_answered:
		return true
	return _likely_class == "" or node.is_class(_likely_class)


func _kind_of(node: Node) -> Array:
	return [node.get_script(), node.name]


func _answers(candidate: Candidate) -> bool:
	if candidate.readers.is_empty():
		# The controls reach it by way of something else, such as an autoload or C#.
		return candidate.is_likely or candidate.is_called_player
	var has_moved: bool = candidate.node.get(&"global_position") != candidate.first_place
	var stands_out := candidate.is_likely or is_body(candidate.node) and candidate.is_called_player
	return (stands_out or has_moved) and candidate.readers.any(_has_listened)


func _has_listened(reader: Variant) -> bool:
	if not _is_there(reader):
		return false
	var node: Node = reader
	var polls := _code_of(node).contains("Input.is_") or _code_of(node).contains("Input.get_")
	return StandIn.listeners.has(node.get_instance_id()) or not polls and _takes_events(node)


func _takes_events(node: Node) -> bool:
	return _code_of(node).contains("_input(") and _code_of(node).contains("InputEvent")


func _code_of(node: Node) -> String:
	var script: Script = node.get_script()
	if not _codes.has(script):
		var code := ""
		var own := script
		while own != null:
			code += own.source_code
			own = own.get_base_script()
		_codes[script] = code
	return _codes[script]


func _take_in_arrivals() -> void:
	for arrival: Variant in _arrivals:
		if _is_there(arrival):
			var node: Node = arrival
			if node.get_script() != null and (_code_of(node).contains(".heard(") or _takes_events(node)):
				_add_reader(node)
			if is_body(node) and (_is_likely(node) or _is_called_player(node)):
				_candidate_of(node)
	_arrivals.clear()


func _add_reader(reader: Node) -> void:
	if _readers.has(reader.get_instance_id()):
		return
	_readers[reader.get_instance_id()] = true
	var body := reader
	while body != null and not is_body(body):
		body = body.get_parent()
	var steered := body if body != null else _held_by(reader)
	if steered != null:
		var candidate := _candidate_of(steered)
		candidate.readers.append(reader)
		candidate.is_steered_directly = candidate.is_steered_directly or body != null
		candidate.is_likely = candidate.is_likely or body == null and _has_likely_script(reader)


## What a reader that is in no body steers, or null.
func _held_by(reader: Node) -> Node:
	var rig := reader
	while rig != null and not (rig is Node2D or rig is Node3D or rig is Control):
		rig = rig.get_parent()
	if rig == null or rig is Control:
		return null
	var kind := "PhysicsBody2D" if rig is Node2D else "PhysicsBody3D"
	var bodies := rig.find_children("*", kind, true, false).filter(is_body)
	var is_level := rig == _tree.current_scene
	for body: Node in bodies:
		if bodies.size() == 1 and not is_level or _code_of(reader).contains(body.name):
			return body
	var is_view := rig is Camera2D or rig is Camera3D or rig is SpringArm3D
	return rig if not is_view and (not is_level or _has_likely_script(rig)) else null


func _candidate_of(node: Node) -> Candidate:
	if not _candidates.has(node.get_instance_id()):
		var candidate := Candidate.new()
		var camera := "Camera2D" if node is Node2D else "Camera3D"
		candidate.node = node
		candidate.is_likely = _is_likely(node)
		candidate.is_called_player = _is_called_player(node)
		candidate.has_camera = not node.find_children("*", camera, true, false).is_empty()
		candidate.first_place = node.get(&"global_position")
		_candidates[node.get_instance_id()] = candidate
	return _candidates[node.get_instance_id()]


func _has_likely_script(node: Node) -> bool:
	var script: Script = node.get_script()
	return script != null and script.resource_path == _likely_script


func _is_likely(node: Node) -> bool:
	return _has_likely_script(node) or node.get_script() == null and path_of(node) == _likely_path


func _is_called_player(node: Node) -> bool:
	var is_grouped := node.is_in_group(&"player") or node.is_in_group(&"Player")
	return is_grouped or node.name.to_lower().rstrip("0123456789_ ").ends_with("player")
