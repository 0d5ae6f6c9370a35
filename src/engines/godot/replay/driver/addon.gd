## Gives values to the CVars that the game declares through the Feelbench addon.
extends RefCounted

const TOO_OLD := "the project's copy of the Feelbench addon is too old to take it as the game runs"


## Gives a CVar a value, now or once it is declared. Returns why it has not, or nothing.
static func give(root: Window, key: String, value: Variant) -> String:
	var addon := root.get_node_or_null(^"Feelbench")
	if addon == null:
		return ""
	if not addon.has_method(&"_take_launch_value"):
		return TOO_OLD
	addon.call(&"_take_launch_value", key, value)
	return ""
