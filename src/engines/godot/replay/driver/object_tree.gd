## Describes the game's nodes and resources: what each holds now, and where it was loaded from.
extends RefCounted

const Finder := preload("finder.gd")

const MAX_NODES := 20_000
## How many nodes have their properties read. The player's come first.
const MAX_READ_NODES := 4000
const MAX_RESOURCES := 4000
## How many entries of an array or a dictionary are read, and how deep those may lie in one another.
const MAX_ENTRIES := 64
const MAX_DEPTH := 4
const LISTED := PROPERTY_USAGE_EDITOR | PROPERTY_USAGE_SCRIPT_VARIABLE
## What Godot's inspector leaves out, though it tells how a game moves.
const UNLISTED_PROPERTIES: Array[String] = ["velocity", "max_slides", "time_left"]
## What holds art or code, and nothing to tune.
const UNLISTED_CLASSES: Array[String] = [
	"Script", "Texture", "Font", "PackedScene", "Shader", "ArrayMesh", "Skin", "Theme", "TileSet"
]

var _tree: SceneTree
var _arrivals: Array = []
## The home of each node that there has ever been, by its path.
var _homes: Dictionary = {}
## Each resource's place in `_resources`, by its id.
var _places: Dictionary = {}
var _resources: Array[Dictionary] = []


func _init(tree: SceneTree) -> void:
	_tree = tree
	tree.node_added.connect(func(node: Node) -> void: _arrivals.append(node))


func note_arrivals() -> void:
	for arrival: Variant in _arrivals:
		if is_instance_valid(arrival) and (arrival as Node).is_inside_tree():
			var node: Node = arrival
			if _homes.size() < MAX_NODES:
				_homes[Finder.path_of(node)] = _home_of(node)
	_arrivals.clear()


## The record that object_tree.rs reads.
func describe(player: Node) -> Dictionary:
	var nodes: Array[Dictionary] = []
	var waiting := _tree.root.get_children()
	waiting.reverse()
	while not waiting.is_empty() and nodes.size() < MAX_NODES:
		var node: Node = waiting.pop_back()
		var is_players := player != null and (node == player or player.is_ancestor_of(node))
		var entry := _object(node, is_players or nodes.size() < MAX_READ_NODES)
		entry["name"] = node.name
		entry["path"] = Finder.path_of(node)
		entry["home"] = _home_of(node)
		entry["depth"] = node.get_path().get_name_count() - 2
		entry["is_player"] = node == player
		nodes.append(entry)
		var children := node.get_children()
		children.reverse()
		waiting.append_array(children)
	return {"nodes": nodes, "resources": _resources, "homes": _homes}


## A node's scene file and its path in that, or nothing for a node that code has made.
func _home_of(node: Node) -> String:
	var root := Finder.root_of(node)
	if root.scene_file_path == "":
		return String(node.get_path()) if node.get_parent() == _tree.root else ""
	return root.scene_file_path + ("" if root == node else "/" + String(root.get_path_to(node)))


func _object(object: Object, is_read: bool) -> Dictionary:
	var script: Script = object.get_script()
	var own_class := String(script.get_global_name()) if script != null else ""
	var entry := {"values": [], "resources": [], "worked_out": []}
	entry["class"] = own_class if own_class != "" else object.get_class()
	if not is_read:
		return entry
	# Godot lists a class's properties after those of its base, but they are likelier to be wanted.
	var classes: Array[Array] = [[]]
	for property in object.get_property_list():
		var usage: int = property["usage"]
		if usage & PROPERTY_USAGE_CATEGORY:
			classes.push_front([])
		elif str(property["name"]).contains("_feelbench_"):
			continue
		elif usage & LISTED or property["name"] in UNLISTED_PROPERTIES:
			classes[0].append(property)
	for properties in classes:
		for property: Dictionary in properties:
			_add_property(entry, object, property)
	return entry


func _add_property(entry: Dictionary, object: Object, property: Dictionary) -> void:
	var key: String = property["name"]
	var value: Variant = object.get(key)
	var is_of_script: bool = property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE != 0
	var is_of_layout := object is Control and key in ["position", "size"]
	if not is_of_script and (is_of_layout or key in ["velocity", "time_left"]):
		var worked_out: Array = entry["worked_out"]
		worked_out.append(key)
	if value is int and property["hint"] == PROPERTY_HINT_ENUM:
		var number: int = value
		var choices: String = property["hint_string"]
		var values: Array = entry["values"]
		values.append([key, _choice(number, choices)])
	else:
		_add(entry, key, value, 0)


## The name of an enum's value, from a hint such as "Walk,Run:4".
func _choice(number: int, choices: String) -> String:
	var next := 0
	for choice in choices.split(","):
		next = choice.get_slice(":", 1).to_int() if choice.contains(":") else next
		if next == number:
			return choice.get_slice(":", 0)
		next += 1
	return str(number)


func _add(entry: Dictionary, key: String, value: Variant, depth: int) -> void:
	var values: Array = entry["values"]
	match typeof(value):
		TYPE_BOOL, TYPE_INT, TYPE_FLOAT:
			values.append([key, value])
		TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3, TYPE_VECTOR3I:
			for axis: int in 3 if value is Vector3 or value is Vector3i else 2:
				values.append([key + "." + "xyz"[axis], value[axis]])
		TYPE_ARRAY, TYPE_PACKED_FLOAT32_ARRAY, TYPE_PACKED_FLOAT64_ARRAY, TYPE_PACKED_INT32_ARRAY:
			for index in len(value) if len(value) <= MAX_ENTRIES and depth < MAX_DEPTH else 0:
				_add(entry, "%s[%d]" % [key, index], value[index], depth + 1)
		TYPE_DICTIONARY:
			for own: Variant in value if len(value) <= MAX_ENTRIES and depth < MAX_DEPTH else {}:
				_add(entry, ("%s[%d]" if own is int else "%s.%s") % [key, own], value[own], depth + 1)
		TYPE_OBJECT:
			if is_instance_valid(value) and value is Resource:
				var resource: Resource = value
				_add_resource(entry, key, resource)


func _add_resource(entry: Dictionary, key: String, resource: Resource) -> void:
	var values: Array = entry["values"]
	var resources: Array = entry["resources"]
	var id := resource.get_instance_id()
	if resource is Curve:
		values.append([key, {"curve": (resource as Curve).point_count}])
	elif not UNLISTED_CLASSES.any(resource.is_class):
		if not _places.has(id) and _resources.size() < MAX_RESOURCES:
			_places[id] = _resources.size()
			# Its place is taken first, since it may hold itself.
			var described := {"home": resource.resource_path}
			_resources.append(described)
			described.merge(_object(resource, true))
		if _places.has(id):
			resources.append([key, _places[id]])
