## Prints src/engines/godot/classes.tsv: the classes of nodes and resources, with their numbers.
##
##     godot --headless --no-header --script tests/godot/list_classes.gd
extends SceneTree

const TUNABLE_TYPES: Array[int] = [
	TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3, TYPE_VECTOR3I
]
## What no game holds as it plays.
const LEFT_OUT := "^(VisualShader|OpenXR|GLTF|FBX|RD|Importer|Placeholder|Missing|AudioEffect)"


func _initialize() -> void:
	var left_out := RegEx.create_from_string(LEFT_OUT)
	var names := ClassDB.get_class_list()
	names.sort()
	for own in names:
		var is_held := ClassDB.is_parent_class(own, "Node") or ClassDB.is_parent_class(own, "Resource")
		var is_core := ClassDB.class_get_api_type(own) == ClassDB.API_CORE
		if is_held and is_core and left_out.search(own) == null:
			print(own, "\t", ClassDB.get_parent_class(own))
			for property in ClassDB.class_get_property_list(own):
				_print_property(own, property)
	quit()


## Prints a property where it is declared, and again where a class gives it another default.
func _print_property(own: String, property: Dictionary) -> void:
	var key: String = property["name"]
	var value: Variant = _default(own, key)
	var is_listed: bool = property["usage"] & (PROPERTY_USAGE_EDITOR | PROPERTY_USAGE_STORAGE) != 0
	var is_new: bool = not is_same(_default(ClassDB.get_parent_class(own), key), value)
	if is_listed and is_new and typeof(value) in TUNABLE_TYPES and not key.begins_with("_"):
		var hints := {PROPERTY_HINT_RANGE: "range", PROPERTY_HINT_ENUM: "enum"}
		var hint: String = hints.get(property["hint"], "")
		var words: String = property["hint_string"] if hint != "" else ""
		var parts := [key, var_to_str(type_convert(value, property["type"])), hint, words]
		print("\t", "\t".join(parts).strip_edges())


## An abstract class has no defaults, so it takes those of the first class that extends it.
func _default(own: String, key: String) -> Variant:
	var has_it := func(property: Dictionary) -> bool: return property["name"] == key
	if not ClassDB.class_get_property_list(own).any(has_it):
		return null
	var heirs := ClassDB.get_inheriters_from_class(own)
	heirs.sort()
	for made: String in [own] + Array(heirs):
		if ClassDB.can_instantiate(made) and ClassDB.class_get_api_type(made) == ClassDB.API_CORE:
			return ClassDB.class_get_property_default_value(made, key)
	return null
