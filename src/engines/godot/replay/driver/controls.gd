## Turns a player's input into named controls, and those back into input.
##
## A control is an action, or else a device's own key, button, axis or motion. Those are recorded
## only where an action would lose something. An action that one of them causes is not given again.
extends RefCounted

const MOTIONS: Array[String] = ["mouse_x", "mouse_y", "screen_mouse_x", "screen_mouse_y"]

var _window: Window
var _actions: Array
## The kinds of device control that the project's scripts read, such as "key".
var _devices: Array
## The changes still to be given, last first.
var _changes: Array
var _held: Dictionary = {}
## What the player has done since the last tick.
var _noted: Dictionary = {}
## Controls that were pressed and let go within one tick. They are let go on the next.
var _tapped: Dictionary = {}


func _init(window: Window, setup: Dictionary, run: Dictionary) -> void:
	_window = window
	_actions = setup["actions"]
	_devices = setup["devices"]
	_changes = run["input"]
	_changes.reverse()


## Gives the input of a tick that is about to begin.
func give(tick: int) -> void:
	if not _changes.is_empty() and _changes[-1]["tick"] == tick:
		var controls: Dictionary = _changes.pop_back()["controls"]
		_give_changes(controls)
	if _held.has("mouse_x") or _held.has("mouse_y"):
		_give_motion()


## Notes an event of the player's.
func note(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_note_motion(event as InputEventMouseMotion)
	elif not event.is_echo():
		_note_device(event)
		for action: String in _actions:
			if InputMap.has_action(action) and event.is_action(action):
				var strength := event.get_action_strength(action)
				_note(action, maxf(strength, Input.get_action_strength(action)))


## The controls that the player has changed since this was last asked.
func take_changes() -> Dictionary:
	var changes := _noted
	for axis: String in ["mouse_x", "mouse_y"]:
		if changes.get("screen_" + axis) == changes.get(axis):
			changes.erase("screen_" + axis)
	_noted = _tapped
	_tapped = {}
	for motion in MOTIONS:
		if changes.get(motion, 0.0) != 0.0:
			_noted[motion] = 0.0
	return changes


func _note(control: String, value: float) -> void:
	if value == 0.0 and _noted.get(control, 0.0) != 0.0 and not control.begins_with("pad_axis"):
		_tapped[control] = 0.0
	else:
		_noted[control] = value
		_tapped.erase(control)


func _note_motion(motion: InputEventMouseMotion) -> void:
	if "mouse" in _devices:
		var screen: Vector2 = motion.relative
		if "screen_relative" in motion:
			screen = motion.get("screen_relative")
		var amounts: Array[float] = [motion.relative.x, motion.relative.y, screen.x, screen.y]
		for index in MOTIONS.size():
			_noted[MOTIONS[index]] = _noted.get(MOTIONS[index], 0.0) + amounts[index]


func _note_device(event: InputEvent) -> void:
	var pressed := float(event.is_pressed())
	if event is InputEventJoypadMotion:
		# An action's strength does not say how far a stick is into its dead zone.
		var stick := event as InputEventJoypadMotion
		_note("pad_axis:%d" % stick.axis, stick.axis_value)
	elif event is InputEventJoypadButton and "pad_button" in _devices:
		_note("pad_button:%d" % (event as InputEventJoypadButton).button_index, pressed)
	elif event is InputEventMouseButton and "mouse_button" in _devices:
		_note("mouse_button:%d" % (event as InputEventMouseButton).button_index, pressed)
	elif event is InputEventKey and "key" in _devices:
		var key := event as InputEventKey
		var control := "key:" + OS.get_keycode_string(key.physical_keycode)
		if key.keycode != key.physical_keycode:
			control += ":" + OS.get_keycode_string(key.keycode)
		_note(control, pressed)


func _give_changes(controls: Dictionary) -> void:
	var events: Array[InputEvent] = []
	var actions: Array[String] = []
	for control: String in controls:
		var value: float = controls[control]
		if value != _held.get(control, 0.0):
			_held[control] = value
			if InputMap.has_action(control):
				actions.append(control)
			elif not control in MOTIONS:
				events.append(_device_event(control.split(":"), value))
	for action in actions:
		if not events.any(func(event: InputEvent) -> bool: return event.is_action(action)):
			var event := InputEventAction.new()
			event.action = action
			event.strength = _held[action]
			event.pressed = event.strength > 0.0
			events.append(event)
	# Queued events arrive as the next frame begins, as a player's do, and so are "just pressed" in it.
	var was_accumulating := Input.use_accumulated_input
	Input.use_accumulated_input = true
	for event in events:
		Input.parse_input_event(event)
	Input.use_accumulated_input = was_accumulating


func _device_event(parts: PackedStringArray, value: float) -> InputEvent:
	match parts[0]:
		"key":
			var key := InputEventKey.new()
			key.physical_keycode = OS.find_keycode_from_string(parts[1])
			key.keycode = OS.find_keycode_from_string(parts[-1])
			key.pressed = value > 0.0
			return key
		"mouse_button":
			var click := InputEventMouseButton.new()
			click.button_index = parts[1].to_int() as MouseButton
			click.position = _window.size / 2.0
			click.pressed = value > 0.0
			return click
		"pad_button":
			var button := InputEventJoypadButton.new()
			button.button_index = parts[1].to_int() as JoyButton
			button.pressed = value > 0.0
			return button
		"pad_axis":
			var stick := InputEventJoypadMotion.new()
			stick.axis = parts[1].to_int() as JoyAxis
			stick.axis_value = value
			return stick
	push_error("Feelbench: the game has no input action named ", ":".join(parts))
	return InputEventAction.new()


func _give_motion() -> void:
	var motion := InputEventMouseMotion.new()
	motion.relative = _held_vector("mouse", Vector2.ZERO)
	if motion.relative != Vector2.ZERO:
		motion.set("screen_relative", _held_vector("screen_mouse", motion.relative))
		motion.position = _window.get_visible_rect().get_center()
		# In the viewport's own units, as it was recorded, whatever the window's size is now.
		if _window.is_inside_tree():
			_window.push_input(motion, true)
		else:
			_window.push_input.call_deferred(motion, true)


func _held_vector(stem: String, if_zero: Vector2) -> Vector2:
	var x: float = _held.get(stem + "_x", 0.0)
	var y: float = _held.get(stem + "_y", 0.0)
	return Vector2(x if x != 0.0 else if_zero.x, y if y != 0.0 else if_zero.y)
