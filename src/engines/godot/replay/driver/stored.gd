## Gives objects a value that has changed, unless the game has made it its own state since.
extends RefCounted

const Objects := preload("objects.gd")
const Properties := preload("properties.gd")
const SceneFiles := preload("scene_files.gd")

## What marks a resource, and so each copy of it, with its path.
const ORIGIN := &"_feelbench_origin"

var scenes := SceneFiles.new()
## How many objects have taken a value and how many have kept their own, since these were reset.
var taken := 0
var kept := 0

## For an object's id and the steps to a value of it, what it holds if the game has left that alone.
var _expected: Dictionary = {}


static func is_same_value(one: Variant, other: Variant) -> bool:
	if (one is float or one is int) and (other is float or other is int):
		var numbers: Array[float] = [one, other]
		return is_equal_approx(numbers[0], numbers[1])
	return typeof(one) == typeof(other) and one == other


## A copy of a value, with another at the end of some steps into it.
static func with_part(whole: Variant, steps: Array, part: Variant) -> Variant:
	if steps.is_empty():
		return part
	var step: String = steps[0]
	var key: Variant = step
	var copy: Variant = whole
	if typeof(whole) >= TYPE_DICTIONARY:
		copy = whole.duplicate()
		if not (whole is Dictionary and step in whole):
			key = step.to_int()
	copy[key] = with_part(copy[key], steps.slice(1), part)
	return copy


## Changes a value of a scene's node or of a resource. stored.rs describes it.
func change(stored: Dictionary, before: Variant, after: Variant) -> void:
	var file: String = stored["file"]
	var steps: Array = stored["steps"]
	var is_forced: bool = stored["is_forced"]
	# A file that cannot be loaded has no part in the game.
	if scenes.hold(file) == null:
		return
	for holder: Object in _resources_of(stored) if stored["node"] == "" else _nodes_of(stored):
		give(holder, steps, before, after, is_forced)
	if stored["node"] != "":
		var path: String = stored["node"]
		var in_file: Array = stored["steps_in_file"]
		var property: String = in_file[0]
		var unwritten: String = stored["unwritten"]
		var usual: Variant = str_to_var(unwritten) if unwritten != "" else null
		var whole: Variant = scenes.value_in(file, path, property, usual)
		scenes.set_in(file, path, property, with_part(whole, in_file.slice(1), after))


## Takes one object's value from `before` to `after`.
func give(object: Object, steps: Array, before: Variant, after: Variant, is_forced: bool) -> void:
	var key := [object.get_instance_id(), steps]
	var held: Variant = Properties.follow(object, steps)
	var expected: Variant = _expected.get_or_add(key, before)
	# A resource may have a value of its own that a drag only passes through.
	var is_in_step := not object is Resource and is_same_value(held, before)
	if held == null or not (is_forced or is_in_step or is_same_value(held, expected)):
		kept += 1
		return
	var property: String = steps[0]
	object.set(property, with_part(object.get(property), steps.slice(1), after))
	_expected[key] = Properties.follow(object, steps)
	taken += 1


func _resources_of(stored: Dictionary) -> Array:
	var path: String = stored["resource"]
	var script: String = stored["copies_script"]
	var is_copy := func(other: Object) -> bool: return other.get_meta(ORIGIN, "") == path
	if script != "":
		return Objects.of(script).filter(is_copy)
	return [load(path)] if ResourceLoader.has_cached(path) else []


func _nodes_of(stored: Dictionary) -> Array:
	var file: String = stored["file"]
	var path: String = stored["node"]
	var property: String = stored["steps_in_file"][0]
	var nodes := []
	for scene: String in Objects.files():
		if scene.get_extension() == "gd" or not file in scenes.lineage(scene):
			continue
		for root: Node in Objects.of(scene):
			var node := root.get_node_or_null(path)
			if node != null and not scenes.is_overridden(node, property, file):
				nodes.append(node)
	return nodes
