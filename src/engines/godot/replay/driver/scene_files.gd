## What the loaded scenes say of their nodes, and changing that for the nodes that are yet to come.
extends RefCounted

## How many numbers come before a node's count of properties, in a packed scene's list of nodes.
const NODE_HEAD := 5

## Each file that has been looked at. One that has been changed must stay in the cache.
var _loaded: Dictionary = {}
## For each scene, the place of each node by its path.
var _places: Dictionary = {}


func hold(file: String) -> Resource:
	if not _loaded.has(file):
		_loaded[file] = load(file)
	return _loaded[file]


## A scene, and then each that it inherits from.
func lineage(file: String) -> Array[String]:
	var files: Array[String] = []
	var scene := hold(file) as PackedScene
	while scene != null and not scene.resource_path in files:
		files.append(scene.resource_path)
		var state := scene.get_state()
		scene = state.get_node_instance(0) if state.get_node_count() > 0 else null
	return files


## Whether a scene gives a node a property of its own, and outranks `file` in that. Every scene
## outranks a script.
func is_overridden(node: Node, property: String, file: String) -> bool:
	var layers: Array[Array] = []
	var root := node
	while root != null:
		if root.scene_file_path != "":
			var path := str(root.get_path_to(node))
			var own := lineage(root.scene_file_path)
			for index in own.size():
				layers.insert(index, [own[index], path])
		root = root.owner
	for layer in layers:
		var scene: String = layer[0]
		var path: String = layer[1]
		if scene == file:
			return false
		if _place_of_property(scene, path, property) >= 0:
			return true
	return false


## What a scene gives a node's property, or `otherwise`.
func value_in(file: String, path: String, property: String, otherwise: Variant) -> Variant:
	var place := _place_of_property(file, path, property)
	if place < 0:
		return otherwise
	return _state_of(file).get_node_property_value(_place_of_node(file, path), place)


## Has a scene give a node's property this value from now on.
func set_in(file: String, path: String, property: String, value: Variant) -> void:
	var node_place := _place_of_node(file, path)
	if node_place < 0:
		return
	var place := _place_of_property(file, path, property)
	# A packed scene has no method for this, but it can be read and written whole.
	var bundle: Dictionary = hold(file).get(&"_bundled")
	var nodes: PackedInt32Array = bundle["nodes"]
	var names: PackedStringArray = bundle["names"]
	var values: Array = bundle["variants"]
	var at := NODE_HEAD
	for _node in node_place:
		at += 1 + 2 * nodes[at]
		at += 1 + nodes[at] + NODE_HEAD
	if place < 0:
		place = nodes[at]
		nodes[at] += 1
		nodes.insert(at + 1 + 2 * place, names.size())
		nodes.insert(at + 2 + 2 * place, 0)
		names.append(property)
	nodes[at + 2 + 2 * place] = values.size()
	values.append(value)
	bundle.merge({"nodes": nodes, "names": names, "variants": values}, true)
	hold(file).set(&"_bundled", bundle)


func _state_of(file: String) -> SceneState:
	return (hold(file) as PackedScene).get_state()


func _place_of_node(file: String, path: String) -> int:
	if not _places.has(file):
		var found := {}
		if hold(file) is PackedScene:
			var state := _state_of(file)
			for place in state.get_node_count():
				found[str(state.get_node_path(place)).trim_prefix("./")] = place
		_places[file] = found
	var places: Dictionary = _places[file]
	return places.get(path, -1)


func _place_of_property(file: String, path: String, property: String) -> int:
	var node_place := _place_of_node(file, path)
	if node_place >= 0:
		var state := _state_of(file)
		for place in state.get_node_property_count(node_place):
			if state.get_node_property_name(node_place, place) == property:
				return place
	return -1
