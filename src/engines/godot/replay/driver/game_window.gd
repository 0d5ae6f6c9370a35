## The game's own window as the user has it: our keys in it, our tag on it, and bringing it to the
## front once the ticks that nobody is to see have been played.
extends RefCounted

const Tag := preload("tag.gd")
const Wire := preload("wire.gd")

const KEYS := {KEY_F7: "again", KEY_F8: "swap", KEY_F9: "pick"}
## What a pad's buttons do, in the order in which they get one that the game has no use for.
const PAD_USES: Array[String] = ["swap", "pick", "again"]
const PAD_BUTTONS := {
	JOY_BUTTON_BACK: "Back",
	JOY_BUTTON_RIGHT_STICK: "R3",
	JOY_BUTTON_LEFT_STICK: "L3",
	JOY_BUTTON_GUIDE: "Guide",
	JOY_BUTTON_MISC1: "Share",
}
const SILENT_DB := -200.0
const WAITING_TITLE := "Waiting for the next try"
const COUNT_FROM := 3
const COUNTDOWN_FRAME_MSEC := 10
## Lets whichever window of ours comes next take the keyboard, on Windows.
const ANY_PROCESS := -1

var _root: Window
var _wire: Wire
var _tag: Tag
var _text := ""
var _mode: DisplayServer.WindowMode
var _place := Vector2i.MIN
## The use of each of a pad's buttons that is ours.
var _pad: Dictionary = {}
## An effect on the master bus. Muting that would show in a game's own settings.
var _silence := AudioEffectAmplify.new()


func _init(root: Window, wire: Wire, setup: Dictionary) -> void:
	_root = root
	_wire = wire
	_mode = setup["window_mode"]
	_tag = Tag.new(root)
	var free := PAD_BUTTONS.keys().filter(_is_free)
	for index in mini(free.size(), PAD_USES.size()):
		_pad[free[index]] = PAD_USES[index]
	root.window_input.connect(_note_event)
	root.size_changed.connect(func() -> void: _tag.show(_text, ""))


## What an event does, if it is of one of our keys, and else nothing.
func use_of(event: InputEvent) -> String:
	if event is InputEventKey:
		return KEYS.get((event as InputEventKey).keycode, "")
	if event is InputEventJoypadButton:
		return _pad.get((event as InputEventJoypadButton).button_index, "")
	return ""


## The buttons of a pad that are ours.
func pad_buttons() -> Array:
	return _pad.keys()


## Keeps the game from being heard or felt until it is revealed. It may undo that, so this is called
## on every tick.
func silence() -> void:
	if _place_of_silence() < 0:
		_silence.volume_db = SILENT_DB
		AudioServer.add_bus_effect(0, _silence)
	for pad in Input.get_connected_joypads():
		Input.stop_joy_vibration(pad)


## Shows a tag. With a pad plugged in, each of our keys in it is followed by its button.
func set_tag(text: String) -> void:
	_text = text
	for button: int in _pad if not Input.get_connected_joypads().is_empty() else {}:
		var code: Key = KEYS.find_key(_pad[button])
		var key := OS.get_keycode_string(code)
		_text = _text.replace(key + " ", "%s or %s " % [key, PAD_BUTTONS[button]])
	_tag.show(_text, "")


## Keeps it out of sight while it is parked. A game's own settings may have brought it back.
func hide() -> void:
	DisplayServer.window_set_title(WAITING_TITLE)
	if DisplayServer.window_get_mode() != DisplayServer.WINDOW_MODE_MINIMIZED:
		_mode = DisplayServer.window_get_mode()
		DisplayServer.window_set_mode(DisplayServer.WINDOW_MODE_MINIMIZED)
	# The first picture has shaders to compile, which the player should not wait for.
	_draw_still()


## Brings it into sight: at a place on the screen, unless that is null.
func reveal(place: Variant) -> void:
	if _place_of_silence() >= 0:
		AudioServer.remove_bus_effect(0, _place_of_silence())
	DisplayServer.window_set_title(_root.title)
	DisplayServer.window_set_mode(_mode)
	if place != null and _mode == DisplayServer.WINDOW_MODE_WINDOWED:
		var corner: Array = place
		var position := Vector2i(type_convert(corner[0], TYPE_INT), type_convert(corner[1], TYPE_INT))
		DisplayServer.window_set_position(position)
	DisplayServer.window_move_to_foreground()


## Holds the game still while it counts. What is pressed meanwhile arrives with the next frame.
func count_down(seconds: float) -> void:
	var end_usec := Time.get_ticks_usec() + seconds * 1e6
	while Time.get_ticks_usec() < end_usec:
		var share := (end_usec - Time.get_ticks_usec()) / (seconds * 1e6)
		_tag.show(_text, str(maxi(ceili(share * COUNT_FROM), 1)))
		_draw_still()
		OS.delay_msec(COUNTDOWN_FRAME_MSEC)
	_tag.show(_text, "")
	DisplayServer.window_move_to_foreground()


## Says where it is, if it has been moved.
func report_place() -> void:
	if _root.position != _place:
		if _place != Vector2i.MIN and _root.mode == Window.MODE_WINDOWED:
			_wire.add({"window": [_root.position.x, _root.position.y]})
		_place = _root.position


## Draws a picture that is no frame of the game's.
func _draw_still() -> void:
	RenderingServer.set_block_signals(true)
	RenderingServer.force_draw()
	RenderingServer.set_block_signals(false)


func _place_of_silence() -> int:
	for place in AudioServer.get_bus_effect_count(0):
		if AudioServer.get_bus_effect(0, place) == _silence:
			return place
	return -1


func _is_free(button: JoyButton) -> bool:
	var event := InputEventJoypadButton.new()
	event.button_index = button
	return not InputMap.get_actions().any(event.is_action)


func _note_event(event: InputEvent) -> void:
	if use_of(event) != "" and event.is_pressed() and not event.is_echo():
		if OS.get_name() == "Windows":
			DisplayServer.enable_for_stealing_focus(ANY_PROCESS)
		_wire.add({"key": use_of(event)})
