## Stands in for `Input` where a script reads or sets the mouse's mode. With no window Godot forgets
## the mode, and a game that tests it would ignore replayed mouse look.
extends RefCounted

static var mouse_mode: Input.MouseMode = Input.MOUSE_MODE_VISIBLE


static func get_mouse_mode() -> Input.MouseMode:
	return mouse_mode


static func set_mouse_mode(mode: Input.MouseMode) -> void:
	mouse_mode = mode
