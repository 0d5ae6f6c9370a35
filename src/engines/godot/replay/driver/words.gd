## Puts any value in a few words, and runs none of the game's code to do so.
extends RefCounted

const MAX_LETTERS := 60


## A number, a flag or a vector as it is, and anything else as text or null.
static func plain(value: Variant) -> Variant:
	var kept: Variant = value
	match typeof(value):
		TYPE_NIL, TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_VECTOR2, TYPE_VECTOR3:
			pass
		TYPE_VECTOR2I:
			kept = type_convert(value, TYPE_VECTOR2)
		TYPE_VECTOR3I:
			kept = type_convert(value, TYPE_VECTOR3)
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			kept = '"%s"' % str(value).left(MAX_LETTERS)
		TYPE_OBJECT, TYPE_CALLABLE:
			kept = name_of(value)
		TYPE_SIGNAL, TYPE_RID:
			kept = type_string(typeof(value))
		var type:
			kept = "%d items" % len(value) if type >= TYPE_DICTIONARY else str(value).left(MAX_LETTERS)
	return kept


## What an object or a function is called, or null if there is none.
static func name_of(value: Variant) -> Variant:
	if typeof(value) == TYPE_CALLABLE:
		var callable: Callable = value
		return String(callable.get_method()) if callable.is_valid() else null
	if not is_instance_valid(value):
		return null
	var object: Object = value
	if object is Node:
		return String((object as Node).name)
	if object is AnimationNodeStateMachinePlayback:
		return String((object as AnimationNodeStateMachinePlayback).get_current_node())
	var file := (object as Resource).resource_path if object is Resource else ""
	var script := object.get_script() as Script
	if (file == "" or file.contains("::")) and script != null:
		file = script.resource_path
	return file.get_file().get_basename() if file != "" else object.get_class()
