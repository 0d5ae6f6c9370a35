## Reports the variables of the player's scripts, and its animations, each time that one changes.
extends RefCounted

const Wire := preload("wire.gd")
const Words := preload("words.gd")

## Each is looked at on every tick.
const MAX_VARIABLES := 128
const MAX_ANIMATIONS := 4
const TYPES: Array[int] = [
	TYPE_NIL,
	TYPE_BOOL,
	TYPE_INT,
	TYPE_FLOAT,
	TYPE_STRING,
	TYPE_STRING_NAME,
	TYPE_VECTOR2,
	TYPE_VECTOR2I,
	TYPE_VECTOR3,
	TYPE_VECTOR3I,
]

var _wire: Wire
## The names of the variables that run code when they are read, by their scripts' paths.
var _getters: Dictionary
var _getter_head := RegEx.create_from_string(r"\bget\s*(:|=|\(\s*\)\s*:)")
var _holders: Array[Holder] = []
## Each variable's name, its script's path and its holder's name.
var _roster: Array[Array] = []
## The value that was last reported for each.
var _values: Array = []


## An object with variables. It is not held itself, since that would keep a resource alive.
class Holder:
	extends RefCounted

	var node: Variant
	## The node's variable that has the object, or nothing if that is the node.
	var through: StringName
	var names: Array[StringName] = []


func _init(wire: Wire, setup: Dictionary) -> void:
	_wire = wire
	_getters = setup["getters"]


## Takes the variables of these nodes, which are the player's, in place of any others.
func follow(nodes: Array[Node]) -> void:
	_holders.clear()
	_roster.clear()
	var scripted := nodes.filter(func(node: Node) -> bool: return node.get_script() != null)
	var held := {}
	for node: Node in scripted:
		_add_variables(node, &"", node)
	for node: Node in scripted:
		for variable in _variables_of(node):
			var value: Variant = node.get(variable)
			if _is_scripted_data(value) and not held.has(value) and not _is_state(variable):
				var object: Object = value
				held[object] = true
				_add_variables(node, variable, object)
	_add_animations(nodes)
	_values.clear()
	_values.resize(_roster.size())
	_wire.add({"variables": _roster.duplicate()})


func report() -> void:
	var changes := []
	var place := 0
	for holder in _holders:
		var object: Variant = holder.node
		if holder.through != &"" and is_instance_valid(object):
			object = (object as Object).get(holder.through)
		var source: Object = object if is_instance_valid(object) else null
		for variable in holder.names:
			var value: Variant = source.get(variable) if source != null else null
			if typeof(value) > TYPE_VECTOR3I:
				value = _word_for(value, variable)
			if not is_same(value, _values[place]):
				_values[place] = value
				changes.append([place, _sendable(value)])
			place += 1
	if not changes.is_empty():
		_wire.add({"values": changes})


func _is_state(variable: String) -> bool:
	return variable.to_lower().ends_with("state") or variable.ends_with("playback")


func _is_scripted_data(value: Variant) -> bool:
	return is_instance_valid(value) and not value is Node and (value as Object).get_script() != null


func _word_for(value: Variant, variable: StringName) -> Variant:
	if typeof(value) == TYPE_STRING_NAME:
		return value
	var is_named := typeof(value) == TYPE_OBJECT or typeof(value) == TYPE_CALLABLE
	return Words.name_of(value) if is_named and _is_state(variable) else null


func _sendable(value: Variant) -> Variant:
	if value is float:
		var number: float = value
		return value if is_finite(number) else null
	if value is String or value is StringName:
		return str(value).left(Words.MAX_LETTERS)
	return Words.plain(value) if typeof(value) in TYPES else null


## The names of an object's script variables that can be read with no effect.
func _variables_of(object: Object) -> Array[StringName]:
	var names: Array[StringName] = []
	var getters := []
	var script := object.get_script() as Script
	while script != null:
		# Of a script that is no file of its own, it is not known which variables have a getter.
		var is_file := script.resource_path.ends_with(".gd")
		if not is_file and (script.source_code == "" or _getter_head.search(script.source_code)):
			return names
		getters += _getters.get(script.resource_path, [])
		script = script.get_base_script()
	for property in (object.get_script() as Script).get_script_property_list():
		var name: String = property["name"]
		var usage: int = property["usage"]
		var is_own := usage & PROPERTY_USAGE_SCRIPT_VARIABLE != 0 and not name.begins_with("_feelbench")
		if is_own and not name in getters:
			names.append(name)
	return names


func _add_variables(node: Node, through: StringName, object: Object) -> void:
	var holder := _add_holder(node, through)
	var path := (object.get_script() as Script).resource_path
	for variable in _variables_of(object):
		var is_wanted := typeof(object.get(variable)) in TYPES or _is_state(variable)
		if is_wanted and _roster.size() < MAX_VARIABLES:
			holder.names.append(variable)
			_roster.append([variable, path, through if through != &"" else node.name])


func _add_holder(node: Node, through: StringName) -> Holder:
	var holder := Holder.new()
	holder.node = node
	holder.through = through
	_holders.append(holder)
	return holder


func _add_animations(nodes: Array[Node]) -> void:
	var last_place := _roster.size() + MAX_ANIMATIONS
	for type: String in ["AnimationTree", "AnimatedSprite2D", "AnimatedSprite3D", "AnimationPlayer"]:
		for node in nodes:
			var property := _animation_property(node) if node.is_class(type) else ""
			if property != "" and _roster.size() < last_place:
				_add_holder(node, &"").names.append(property)
				_roster.append(["animation", "", node.name])


## The property that says what a node is playing, or nothing.
func _animation_property(node: Node) -> String:
	if not node is AnimationTree:
		return "assigned_animation" if node is AnimationPlayer else "animation"
	for property in node.get_property_list():
		var name: String = property["name"]
		if name.begins_with("parameters/") and name.ends_with("/playback"):
			return name
	return ""
