extends RefCounted
## A ConfigFile of values that is read again and again, and what has changed in it.

const READ_EVERY_MSEC := 500
## The section of the CVars whose names have no dot.
const UNGROUPED_SECTION := "cvars"

var path := ""

var _file := ConfigFile.new()
var _due_msec := 0
## What the file last gave each CVar.
var _filed: Dictionary = {}


## Returns whether it is time to read the file again.
func is_due() -> bool:
	return Time.get_ticks_msec() >= _due_msec


## Brings the next reading forward to now.
func make_due() -> void:
	_due_msec = 0


## Reads the file as it is now.
func read() -> Error:
	_due_msec = Time.get_ticks_msec() + READ_EVERY_MSEC
	_file.clear()
	return _file.load(path)


## Returns the new value of each of these CVars that has changed in the file since the last call.
## One that the file no longer has is null.
func take_changes(keys: Array) -> Dictionary:
	var changes := {}
	for key: String in keys:
		var filed: Variant = _value_in_file(key)
		if not _is_equal(filed, _filed.get(key)):
			_filed[key] = filed
			changes[key] = filed
	return changes


func _value_in_file(key: String) -> Variant:
	var dot := key.rfind(".")
	var section := key.left(dot) if dot > 0 else UNGROUPED_SECTION
	var last_part := key.substr(dot + 1)
	if not _file.has_section_key(section, last_part):
		return null
	return _file.get_value(section, last_part)


## Compares values of any types, where == alone would be an error.
static func _is_equal(one: Variant, other: Variant) -> bool:
	return typeof(one) == typeof(other) and one == other
