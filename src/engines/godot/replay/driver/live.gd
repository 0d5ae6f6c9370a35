## Puts edits in force between two ticks, with no script loaded again. live/mod.rs has made the
## project's text ready for that.
extends RefCounted

const Addon := preload("addon.gd")
const Objects := preload("objects.gd")
const Stored := preload("stored.gd")
const Wire := preload("wire.gd")

const NUMBERS := "res://.feelbench/numbers.gd"
## Ends the name of the true constant that a live one starts from.
const FIXED := "_feelbench_fixed"
const CHANGED_BY_GAME := "the game has changed it since it started"

var _root: Window
var _wire: Wire
var _stored := Stored.new()
## The edits that have yet to be made, in order.
var _edits: Array = []
## How each value is changed, and what it holds, by its place among the live ones.
var _places: Dictionary = {}
## The changed files that have yet to be seen loaded, and the scenes that have been seen to arrive.
var _unstarted: Array
var _arrived: Dictionary = {}


func _init(tree: SceneTree, wire: Wire, changed_files: Array) -> void:
	_unstarted = changed_files.filter(func(path: String) -> bool: return path.ends_with(".gd"))
	_root = tree.root
	_wire = wire
	tree.node_added.connect(_note_arrival)


## Takes in more edits, as edits.rs describes them.
func add(live: Dictionary) -> void:
	var places: Dictionary = live["places"]
	var edits: Array = live["edits"] + live["addon_edits"]
	_places.merge(places)
	# One that is dragged has tick 0. It comes before those of a take, and replaces them.
	var is_earlier := func(one: Dictionary, other: Dictionary) -> bool:
		return one["tick"] < other["tick"]
	for edit: Dictionary in edits:
		if edit["tick"] == 0:
			var is_of_another := func(other: Dictionary) -> bool: return other["name"] != edit["name"]
			_edits = _edits.filter(is_of_another)
		_edits.insert(_edits.bsearch_custom(edit, is_earlier, false), edit)


## Makes the edits up to a tick that is about to begin.
func make_until(tick: int) -> void:
	while not _edits.is_empty() and _edits[0]["tick"] <= tick:
		var edit: Dictionary = _edits.pop_front()
		_wire.add({"edited": [edit["name"], edit["value"], _make(edit)]})


## Gives the live constants of each newly loaded script their values. Godot plays a script that
## depends on a broken one, but gives its static variables none.
func start_scripts() -> void:
	for path: String in _unstarted.filter(ResourceLoader.has_cached):
		_unstarted.erase(path)
		var script := _stored.scenes.hold(path) as Script
		var constants := script.get_script_constant_map()
		for constant: String in constants:
			if constant.ends_with(FIXED):
				script.set(constant.trim_suffix(FIXED), constants[constant])


## Makes one edit. Returns why it has not reached all of the game, or nothing.
func _make(edit: Dictionary) -> String:
	if edit.has("key"):
		var key: String = edit["key"]
		var json: String = edit["value"]
		return Addon.give(_root, key, JSON.parse_string(json))
	var cause: String = edit["cause"]
	for change: Array in edit["changes"]:
		var place: Dictionary = _places[change[0]]
		var text: String = change[1]
		if not _change(place, text) and cause == "":
			cause = CHANGED_BY_GAME
	return cause


func _note_arrival(node: Node) -> void:
	if node.scene_file_path != "":
		Objects.add(node, node.scene_file_path)
		if not _arrived.has(node.scene_file_path):
			_arrived[node.scene_file_path] = true
			start_scripts()


## Gives a place a new value. Returns false if all that hold it have kept their own.
func _change(place: Dictionary, text: String) -> bool:
	var followers: Array[Array] = []
	for follower: Dictionary in place["followers"]:
		for object: Object in _objects_of(follower):
			followers.append([follower, object, _worked_out(follower, object)])
	_stored.taken = 0
	_stored.kept = 0
	_set_source(place, str_to_var(text))
	place["held"] = text
	for entry in followers:
		var follower: Dictionary = entry[0]
		var object: Object = entry[1]
		var after: Variant = _worked_out(follower, object)
		if typeof(after) != typeof(entry[2]) or after != entry[2]:
			var is_forced: bool = follower["is_forced"]
			_stored.give(object, [follower["name"]], entry[2], after, is_forced)
	return _stored.taken > 0 or _stored.kept == 0 or place.has("setting")


func _set_source(place: Dictionary, value: Variant) -> void:
	if place.has("number"):
		var variable: String = place["number"]
		_stored.scenes.hold(NUMBERS).set(variable, value)
	elif place.has("stored"):
		var stored: Dictionary = place["stored"]
		var held: String = place["held"]
		_stored.change(stored, str_to_var(held), value)
	elif place.has("setting"):
		var setting: String = place["setting"]
		ProjectSettings.set_setting(setting, value)
		if "/2d/" in setting:
			var flat := _root.find_world_2d().space
			PhysicsServer2D.area_set_param(flat, PhysicsServer2D.AREA_PARAM_GRAVITY, value)
		else:
			var solid := _root.find_world_3d().space
			PhysicsServer3D.area_set_param(solid, PhysicsServer3D.AREA_PARAM_GRAVITY, value)


## What has a member that follows a value: its script, or each object that takes it from there.
func _objects_of(follower: Dictionary) -> Array:
	var script: String = follower["script"]
	var member: String = follower["name"]
	if follower["is_static"]:
		# A script that is loaded later would start from the old value.
		var loaded := _stored.scenes.hold(script) as Script
		start_scripts()
		return [loaded] if loaded != null and loaded.get_instance_base_type() != &"" else []
	var follows := func(object: Object) -> bool:
		var node := object as Node
		if node == null:
			return true
		var has_value: bool = node.is_node_ready() or not follower["is_onready"]
		return has_value and not _stored.scenes.is_overridden(node, member, "")
	return Objects.of(script).filter(follows)


func _worked_out(follower: Dictionary, object: Object) -> Variant:
	var member: String = follower["name"]
	return object.call("_feelbench_" + member)
