## Reads the game's properties: those that the user has picked as signals, and those that are tuned,
## to see whether the game really holds what its files say.
extends RefCounted

const Wire := preload("wire.gd")

var _tree: SceneTree
var _wire: Wire
## Each signal's name, with its node's path and the steps from that to its value.
var _signals: Dictionary
## The tuned values whose holders have yet to appear, by the file that each holder comes from.
var _awaited: Dictionary
## The roots of scenes that have entered the tree since the last tick.
var _arrivals: Array = []
## Each tuned value whose holder has appeared, and that holder.
var _found: Array[Array] = []


func _init(tree: SceneTree, wire: Wire, setup: Dictionary, asked: Dictionary) -> void:
	_tree = tree
	_wire = wire
	_signals = setup["signals"]
	_awaited = asked["held"]
	tree.node_added.connect(_note_arrival)


## What some steps lead to from a value, or null. A step is a property, a key, an index or an axis.
static func follow(start: Variant, steps: Array) -> Variant:
	var value: Variant = start
	for step: String in steps:
		value = _part_of(value, step)
	return value


static func _part_of(value: Variant, step: String) -> Variant:
	if typeof(value) == TYPE_OBJECT:
		return (value as Object).get(step) if is_instance_valid(value) else null
	if value is Dictionary:
		var entries: Dictionary = value
		return entries.get(step, entries.get(step.to_int()) if step.is_valid_int() else null)
	if typeof(value) >= TYPE_ARRAY:
		var is_inside := step.is_valid_int() and step.to_int() >= 0 and step.to_int() < len(value)
		return value[step.to_int()] if is_inside else null
	# Only an object can be asked for a part that may not be there.
	var holder := RefCounted.new()
	holder.set_meta(&"value", value)
	return holder.get_indexed("metadata/value:" + step) if value != null else null


func report(is_last_tick: bool) -> void:
	var scene := _tree.current_scene
	for key: String in _signals:
		var path: String = _signals[key][0]
		var steps: Array = _signals[key][1]
		var from := _tree.root if path.begins_with("/") else scene
		_report_signal(key, follow(from.get_node_or_null(path) if from != null else null, steps))
	if is_last_tick:
		for pair in _found:
			var tuned: Dictionary = pair[0]
			_check(tuned, pair[1])
		_find_resources()
	_find_nodes()


func _report_signal(key: String, value: Variant) -> void:
	if value is Vector2 or value is Vector3 or value is Vector2i or value is Vector3i:
		for index: int in 3 if value is Vector3 or value is Vector3i else 2:
			_report_signal(key + "_" + "xyz"[index], value[index])
	elif value is float:
		var number: float = value
		_wire.add({"signal": [key, value if is_finite(number) else null]})
	elif value is int or value is bool:
		_wire.add({"signal": [key, value]})
	elif value != null:
		_wire.add({"signal": [key, str(value)]})


func _note_arrival(node: Node) -> void:
	# One that has an owner is a part of a larger scene, which may give it other values.
	if node.owner == null and _awaited.has(node.scene_file_path):
		_arrivals.append(node)


func _find_nodes() -> void:
	for arrival: Variant in _arrivals:
		if is_instance_valid(arrival):
			var root: Node = arrival
			_find_in(root, root.scene_file_path)
	_arrivals.clear()
	# Autoloads are listed under the root's path.
	_find_in(_tree.root, "/root")


func _find_in(root: Node, file: String) -> void:
	for tuned: Dictionary in _awaited.get(file, []):
		var path: String = tuned["node"]
		var node := root.get_node_or_null(path)
		if _check(tuned, node):
			_found.append([tuned, node])
	_awaited.erase(file)


func _find_resources() -> void:
	for path: String in _awaited:
		for tuned: Dictionary in _awaited[path]:
			if tuned["node"] == "" and ResourceLoader.has_cached(path):
				_check(tuned, load(path))


## Says so if a holder has another value than its file gives it. Returns whether it has the same.
func _check(tuned: Dictionary, holder: Variant) -> bool:
	var steps: Array = tuned["steps"]
	var value: Variant = follow(holder, steps)
	if not (value is float or value is int or value is bool):
		return false
	var held: float = type_convert(value, TYPE_FLOAT)
	var written: float = tuned["value"]
	var is_same := is_equal_approx(held, written)
	if not is_same:
		_wire.add({"overwritten": [tuned["name"], held]})
	return is_same
