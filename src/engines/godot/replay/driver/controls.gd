## Turns named controls back into a player's input. An action that a key or a button of the take
## causes is not given again.
extends RefCounted

const StandIn := preload("stand_in.gd")

## The value of a control that is pressed and let go within each tick.
const TAP := -1.0
## The controls that are no press of anything.
const AMOUNTS: Array[String] = [
	"mouse_x",
	"mouse_y",
	"screen_mouse_x",
	"screen_mouse_y",
	"pointer_x",
	"pointer_y",
	"window_width",
	"window_height",
]
const MODIFIERS := {
	"key:Shift": &"shift_pressed",
	"key:Ctrl": &"ctrl_pressed",
	"key:Alt": &"alt_pressed",
}

var _window: Window
var _has_shortcuts: bool
## Whether a script has a handler that only keys and a pad's buttons reach.
var _has_key_handlers: bool
## The changes still to be given, last first.
var _changes: Array
var _next_tick := 0
var _held: Dictionary = {}
var _tapped: Array[String] = []
## The key that each action is being held by, where it needs one.
var _keys: Dictionary = {}
## The actions that were held on the last tick, where there is a window.
var _pressed_before: Array = []


func _init(window: Window, setup: Dictionary, run: Dictionary) -> void:
	_window = window
	_has_shortcuts = setup["has_shortcuts"]
	_has_key_handlers = setup["has_key_handlers"]
	var input: Array = run["input"]
	add(input)
	window.focus_exited.connect(_hold_again)


## Adds changes that come after all those so far.
func add(changes: Array) -> void:
	changes.reverse()
	_changes = changes + _changes


## Lets go of all that is held, and returns the change that does so.
func let_go() -> Dictionary:
	var released := {}
	for control: String in _held.keys() + _tapped:
		var is_place := control.begins_with("pointer_") or control.begins_with("window_")
		if not is_place and (control in _tapped or _held[control] != 0.0):
			released[control] = 0.0
	_give(released)
	return released


## Gives the window the size that the take began with.
func size_window() -> void:
	if not _changes.is_empty() and _changes[-1]["tick"] == 0:
		var controls: Dictionary = _changes[-1]["controls"]
		_keep_size(controls)


## Gives the input up to a tick that is about to begin. As for a player, it arrives with a frame.
func give_until(tick: int) -> void:
	if DisplayServer.get_name() != "headless":
		_pressed_before = InputMap.get_actions().filter(Input.is_action_pressed)
	while _next_tick <= tick:
		var controls := {}
		if not _changes.is_empty() and _changes[-1]["tick"] == _next_tick:
			controls = _changes.pop_back()["controls"]
		_give(controls)
		_next_tick += 1


func _give(controls: Dictionary) -> void:
	var changed: Array[String] = []
	for control: String in controls:
		var value: float = controls[control]
		_tapped.erase(control)
		if value == TAP and not control in AMOUNTS and not control.begins_with("pad_axis"):
			_tapped.append(control)
			continue
		if value != _held.get(control, 0.0) and not control in AMOUNTS:
			changed.append(control)
		_held[control] = value
	_keep_size(_held)
	_give_motion(controls.has("pointer_x") or controls.has("pointer_y"))
	_give_presses(changed)
	for value: float in [] if _tapped.is_empty() else [1.0, 0.0]:
		for control in _tapped:
			_held[control] = value
		_give_presses(_tapped)


## Godot lets go of everything when its window loses the keyboard, as at a drag in the editor.
func _hold_again() -> void:
	var held: Array[String] = []
	for control: String in _held:
		if _held[control] != 0.0 and not control in AMOUNTS:
			held.append(control)
	var was_disabled := _window.gui_disable_input
	_window.gui_disable_input = true
	_give_presses(held)
	Input.flush_buffered_events()
	_window.gui_disable_input = was_disabled
	for action: StringName in InputMap.get_actions().filter(Input.is_action_pressed):
		StandIn.held_again[action] = action in _pressed_before


func _keep_size(controls: Dictionary) -> void:
	if controls.has("window_width") or controls.has("window_height"):
		var width: int = controls.get("window_width", _window.size.x)
		var height: int = controls.get("window_height", _window.size.y)
		var size := Vector2i(width, height).clampi(1, 16384)
		if size != _window.size:
			_window.size = size


func _give_motion(has_pointer_moved: bool) -> void:
	var relative := _held_vector("mouse", Vector2.ZERO)
	if relative == Vector2.ZERO and not has_pointer_moved:
		return
	var before := StandIn.pointer_in_root()
	if has_pointer_moved:
		StandIn.pointer = _held_vector("pointer", Vector2.ZERO)
	var motion := InputEventMouseMotion.new()
	motion.position = StandIn.pointer_in_root()
	motion.global_position = motion.position
	var has_own_motion := _held.has("mouse_x") or _held.has("mouse_y")
	var is_captured := StandIn.mouse_mode == Input.MOUSE_MODE_CAPTURED
	motion.relative = relative if has_own_motion or is_captured else motion.position - before
	motion.screen_relative = _held_vector("screen_mouse", motion.relative)
	StandIn.add_motion(motion.relative)
	motion.velocity = StandIn.get_last_mouse_velocity()
	_add_held_buttons(motion)
	# In the viewport's own units, as it was recorded, whatever the window's size is now.
	_window.push_input(motion, true)


func _give_presses(controls: Array[String]) -> void:
	if controls.is_empty():
		return
	var events: Array[InputEvent] = []
	for control in controls:
		if not InputMap.has_action(control):
			var value: float = _held[control]
			events.append(_device_event(control.split(":"), value))
	for action in controls:
		var is_caused := func(event: InputEvent) -> bool: return event.is_action(action)
		if InputMap.has_action(action) and (_keys.has(action) or not events.any(is_caused)):
			events.append(_action_event(action))
	# Queued events arrive as the next frame begins, as a player's do, and so are "just pressed" in it.
	var was_accumulating := Input.use_accumulated_input
	Input.use_accumulated_input = true
	for event in events:
		Input.parse_input_event(event)
	Input.use_accumulated_input = was_accumulating


func _action_event(action: String) -> InputEvent:
	var event := InputEventAction.new()
	event.action = action
	event.strength = _held[action]
	event.pressed = event.strength > 0.0
	var key: InputEvent = _keys.get(action)
	if key == null and event.strength == 1.0:
		key = _key_for_shortcut(event)
	if key == null:
		return event
	_keys[action] = key
	if not event.pressed:
		_keys.erase(action)
	var press: InputEvent = key.duplicate()
	press.device = maxi(press.device, 0)
	press.set(&"pressed", event.pressed)
	return press


## The key or the pad's button of an action that a shortcut waits for. No bare action reaches one.
func _key_for_shortcut(event: InputEventAction) -> InputEvent:
	var buttons: Array[Node] = []
	if _has_shortcuts:
		buttons = _window.find_children("*", "BaseButton", true, false)
	for key in InputMap.action_get_events(event.action):
		var is_shortcut := func(button: BaseButton) -> bool:
			return button.shortcut != null and button.shortcut.matches_event(key)
		if key is InputEventKey or key is InputEventJoypadButton:
			if _has_key_handlers or buttons.any(is_shortcut):
				return key
	return null


func _device_event(parts: PackedStringArray, value: float) -> InputEvent:
	var event: InputEvent = InputEventAction.new()
	match parts[0]:
		"key":
			event = _key_event(parts[1], parts[-1])
		"mouse_button":
			var click := InputEventMouseButton.new()
			click.set(&"button_index", parts[1].to_int())
			click.position = _window.get_final_transform() * StandIn.pointer_in_root()
			click.global_position = click.position
			_add_held_buttons(click)
			event = click
		"pad_button":
			event = InputEventJoypadButton.new()
			event.set(&"button_index", parts[1].to_int())
		"pad_axis":
			event = InputEventJoypadMotion.new()
			event.set(&"axis", parts[1].to_int())
			event.set(&"axis_value", value)
			return event
		_:
			push_error("Feelbench: the game has no input action named ", ":".join(parts))
			return event
	event.set(&"pressed", value > 0.0)
	return event


func _key_event(physical_name: String, key_name: String) -> InputEventKey:
	var key := InputEventKey.new()
	key.physical_keycode = OS.find_keycode_from_string(physical_name)
	key.keycode = OS.find_keycode_from_string(key_name)
	key.key_label = key.keycode
	_add_held_modifiers(key, "key:" + physical_name)
	# A text field goes by the letter.
	if key.keycode > 0 and key.keycode < KEY_SPECIAL:
		var letter := String.chr(key.keycode)
		key.unicode = (letter if key.shift_pressed else letter.to_lower()).unicode_at(0)
	return key


func _add_held_modifiers(event: InputEventWithModifiers, own_control: String) -> void:
	for control: String in MODIFIERS:
		var property: StringName = MODIFIERS[control]
		event.set(property, control != own_control and _held.get(control, 0.0) > 0.0)


func _add_held_buttons(event: InputEventMouse) -> void:
	_add_held_modifiers(event, "")
	var mask := 0
	for index in 3:
		mask |= int(_held.get("mouse_button:%d" % (index + 1), 0.0) > 0.0) << index
	event.set(&"button_mask", mask)


func _held_vector(stem: String, if_zero: Vector2) -> Vector2:
	var x: float = _held.get(stem + "_x", 0.0)
	var y: float = _held.get(stem + "_y", 0.0)
	return Vector2(x if x != 0.0 else if_zero.x, y if y != 0.0 else if_zero.y)
