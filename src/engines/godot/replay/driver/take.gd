## Turns a player's input into named controls, which controls.gd turns back.
##
## A control is an action, or else a device's own key, button, axis or motion. A key or a pad's
## button is recorded only where its actions would lose something.
extends RefCounted

const Controls := preload("controls.gd")
const GameWindow := preload("game_window.gd")
const StandIn := preload("stand_in.gd")

const MOTIONS: Array[String] = ["mouse_x", "mouse_y", "screen_mouse_x", "screen_mouse_y"]

var _window: Window
var _game_window: GameWindow
var _actions: Array
## The kinds of device control that the project reads, such as "key".
var _devices: Array
## What the player has done since the last tick.
var _noted: Dictionary = {}
## What comes a tick later, such as the end of a tap.
var _postponed: Dictionary = {}
## The controls that were held as this tick began.
var _held_before: Dictionary = {}
## The keys and buttons whose press has been noted, and whose release must be.
var _down: Dictionary = {}
var _size: Vector2i
var _has_clicked := false


## `size` is the one that a replay would give the window.
func _init(window: Window, setup: Dictionary, game_window: GameWindow, size: Vector2i) -> void:
	_window = window
	_game_window = game_window
	_size = size
	_actions = setup["actions"]
	_devices = setup["devices"]
	# Unlike `_input`, this also has what goes to a dialog.
	window.window_input.connect(_note_event)
	window.focus_exited.connect(_let_go)
	(Engine.get_main_loop() as SceneTree).physics_frame.connect(_note_size)


## The controls that the player has changed since this was last asked.
func take_changes() -> Dictionary:
	var changes := _noted
	for axis: String in ["mouse_x", "mouse_y"]:
		var on_screen := "screen_" + axis
		if changes.get(on_screen) == changes.get(axis) and not _held_before.has(on_screen):
			changes.erase(on_screen)
	for control: String in changes:
		if changes[control] > 0.0 or control in MOTIONS and changes[control] != 0.0:
			_held_before[control] = true
		else:
			_held_before.erase(control)
	_noted = _postponed
	_postponed = {}
	_has_clicked = false
	for motion in MOTIONS:
		if changes.get(motion, 0.0) != 0.0:
			_noted[motion] = 0.0
	if _noted.has("pointer_x"):
		StandIn.pointer = Vector2(_noted["pointer_x"], _noted["pointer_y"])
	return changes


## Notes changes that no player has made.
func note_all(controls: Dictionary) -> void:
	_noted.merge(controls, true)


## Godot lets go of everything when its window loses the keyboard, and sends no event for that.
func _let_go() -> void:
	for control: String in _held_before.keys() + _noted.keys():
		if not control in Controls.AMOUNTS:
			_note(control, 0.0)
	_down.clear()


## The window's size decides where a menu's buttons are, and what is on screen.
func _note_size() -> void:
	if _window.size != _size:
		_size = _window.size
		_noted["window_width"] = _size.x
		_noted["window_height"] = _size.y


func _note_event(in_window: InputEvent) -> void:
	# The game makes such an event itself, and will again in a replay.
	if in_window is InputEventAction or in_window.is_echo():
		return
	if _game_window.use_of(in_window) != "":
		return
	var event := in_window.xformed_by(_window.get_final_transform().affine_inverse())
	if event is InputEventMouse:
		_note_pointer(event as InputEventMouse)
	if event is InputEventMouseMotion:
		_note_motion(event as InputEventMouseMotion)
		return
	var is_action := false
	for action: String in _actions:
		if InputMap.has_action(action) and event.is_action(action):
			is_action = true
			_note(action, maxf(event.get_action_strength(action), Input.get_action_strength(action)))
	_note_device(event, not is_action or _window.gui_get_focus_owner() != null)


func _note(control: String, value: float) -> void:
	var is_tap: bool = value == 0.0 and _noted.get(control, 0.0) != 0.0
	if is_tap and not control.begins_with("pad_axis") and not _held_before.has(control):
		_noted[control] = Controls.TAP
		_postponed[control] = 0.0
	else:
		_noted[control] = value
		_postponed.erase(control)


## A replay moves the pointer before it clicks, so a move after a click waits for the next tick.
func _note_pointer(event: InputEventMouse) -> void:
	var controls := _postponed if _has_clicked else _noted
	controls["pointer_x"] = event.position.x
	controls["pointer_y"] = event.position.y
	if not _has_clicked:
		StandIn.pointer = event.position
	_has_clicked = _has_clicked or event is InputEventMouseButton


func _note_motion(motion: InputEventMouseMotion) -> void:
	if "mouse" in _devices:
		StandIn.add_motion(motion.relative)
		var screen := motion.screen_relative
		var amounts: Array[float] = [motion.relative.x, motion.relative.y, screen.x, screen.y]
		for index in MOTIONS.size():
			_noted[MOTIONS[index]] = _noted.get(MOTIONS[index], 0.0) + amounts[index]


func _note_device(event: InputEvent, is_for_menu: bool) -> void:
	if event is InputEventJoypadMotion:
		# An action's strength does not say how far a stick is into its dead zone.
		var stick := event as InputEventJoypadMotion
		_note("pad_axis:%d" % stick.axis, stick.axis_value)
	elif event is InputEventMouseButton:
		_note_button("mouse_button:%d" % (event as InputEventMouseButton).button_index, event, true)
	elif event is InputEventJoypadButton:
		var control := "pad_button:%d" % (event as InputEventJoypadButton).button_index
		_note_button(control, event, is_for_menu or "pad_button" in _devices)
	elif event is InputEventKey:
		var key := event as InputEventKey
		var control := "key:" + OS.get_keycode_string(key.physical_keycode)
		if key.keycode != key.physical_keycode:
			control += ":" + OS.get_keycode_string(key.keycode)
		_note_button(control, event, is_for_menu or "key" in _devices)


func _note_button(control: String, event: InputEvent, is_wanted: bool) -> void:
	if event.is_pressed() and is_wanted:
		_down[control] = true
		_note(control, 1.0)
	elif not event.is_pressed() and _down.erase(control):
		_note(control, 0.0)
