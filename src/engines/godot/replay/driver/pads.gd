## Keeps real gamepads from a game that is being replayed. Godot reads them with no focus and even
## with no window, and the user may be playing another process of the game meanwhile.
##
## A pad is given a mapping that leads nowhere.
extends RefCounted

## From this version, a pad that loses its mappings still has SDL's.
const SDL_VERSION := 0x040500
const SDL_NAMES := {
	JOY_BUTTON_BACK: "back",
	JOY_BUTTON_RIGHT_STICK: "rightstick",
	JOY_BUTTON_LEFT_STICK: "leftstick",
	JOY_BUTTON_GUIDE: "guide",
	JOY_BUTTON_MISC1: "misc1",
}

var _bindings := ""
var _guids: Dictionary = {}


## Whether pads that are ignored can be heard again.
static func can_be_restored() -> bool:
	return Engine.get_version_info()["hex"] >= SDL_VERSION


## Ignores all of every pad from now on, except these buttons.
func ignore_all_but(buttons: Array) -> void:
	_bindings = ""
	for button: int in buttons if can_be_restored() else []:
		_bindings += "%s:b%d," % [SDL_NAMES[button], button]
	if not Input.joy_connection_changed.is_connected(_map):
		Input.joy_connection_changed.connect(_map)
	for pad in Input.get_connected_joypads():
		_map(pad, true)


func restore() -> void:
	if Input.joy_connection_changed.is_connected(_map):
		Input.joy_connection_changed.disconnect(_map)
	for guid: String in _guids:
		Input.remove_joy_mapping(guid)


func _map(pad: int, is_there: bool) -> void:
	if is_there:
		var guid := Input.get_joy_guid(pad)
		_guids[guid] = true
		Input.add_joy_mapping("%s,Ignored,%s" % [guid, _bindings], true)
