extends RefCounted
## A value that the game has declared, and that the editor may change.

var default: Variant
var value: Variant

var _key: String
var _details: Dictionary


func _init(key: String, first_value: Variant, details: Dictionary) -> void:
	default = first_value
	value = first_value
	_key = key
	_details = details.duplicate()


## Returns the protocol's message that declares it.
func declaration() -> Dictionary:
	var message := {
		"type": "cvar",
		"name": _key,
		"default": default,
		"value": value,
		"integer": default is int,
	}
	message.merge(_details)
	return message


## Returns a number as the type of number that this holds, and anything else as it is.
func converted(wanted: Variant) -> Variant:
	if _is_number(default) and _is_number(wanted):
		return type_convert(wanted, typeof(default))
	return wanted


## Returns whether a value has the default's type, and is among the choices if there are any.
func can_hold(wanted: Variant) -> bool:
	if typeof(wanted) != typeof(default):
		return false
	return not _details.has("choices") or wanted in _details["choices"]


static func _is_number(candidate: Variant) -> bool:
	return candidate is int or candidate is float
