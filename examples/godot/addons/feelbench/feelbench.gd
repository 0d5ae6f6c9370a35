extends "feelbench_reports.gd"
## The Feelbench autoload, which links a Godot 4 game to the editor.
##
## [codeblock]
## Feelbench.declare("Hop.JumpSpeed", 7.0, {"range": [0, 15], "unit": "m/s"})
## Feelbench.connect_to_editor()
## Feelbench.wait_for_values()
##
## # In _physics_process:
## velocity.y = Feelbench.get_float("Hop.JumpSpeed")
## Feelbench.plot("height_m", global_transform.origin.y)
## [/codeblock]
## The calls that report are in feelbench_reports.gd, and those that make shapes in
## feelbench_shapes.gd. Only [method wait_for_values] waits for the editor. In a release build it
## connects to nothing and reports nothing.

## Emitted when a CVar takes a new value.
signal changed(key: String, value: Variant)
## Emitted with a sentence for the game's log: a link made or lost, or what is wrong.
signal notice(text: String)

# The prefix keeps these apart from the game's own classes, and the files from its scripts, after
# which its values are named.
const FeelbenchConnection := preload("feelbench_connection.gd")
const FeelbenchCVar := preload("feelbench_cvar.gd")
const FeelbenchNotices := preload("feelbench_notices.gd")
const FeelbenchWatch := preload("feelbench_watch.gd")

## Whether Feelbench launched the game. Its driver then reads the frames, with no link.
var _is_launched := OS.get_environment("FEELBENCH_MODE") != ""
var _connection := FeelbenchConnection.new()
var _notices := FeelbenchNotices.new()
## The file that is followed, if there is one.
var _watch: FeelbenchWatch
## Each FeelbenchCVar, by its name.
var _cvars: Dictionary = {}
## The values that a replay has for CVars that are yet to be declared, by their names.
var _launch_values: Dictionary = {}
var _is_synced := false
var _time_sec := 0.0


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	_connection.linked.connect(_on_linked)
	_connection.received.connect(_on_received)
	_connection.failed.connect(_notify)


func _ready() -> void:
	set_physics_process(_is_active)


# An autoload runs before the game's nodes, so this ends their last step and begins their next.
func _physics_process(delta: float) -> void:
	if not get_tree().paused or not _frame.is_empty():
		_end_frame(delta)
	if _watch != null and _watch.is_due():
		_follow_file()
	_connection.poll()


## Adds a CVar. [param details] may hold "range", "unit", "help" and "choices".
## A name that is declared again keeps its first declaration.
func declare(key: String, default: Variant, details: Dictionary = {}) -> void:
	if _cvars.has(key):
		return
	var cvar := FeelbenchCVar.new(key, default, details)
	_cvars[key] = cvar
	_connection.send(cvar.declaration())
	if _launch_values.has(key):
		set_value(key, _launch_values[key])
	if _watch != null:
		_watch.make_due()


## Returns a CVar's value, which has the type of its default.
func value(key: String) -> Variant:
	var cvar: FeelbenchCVar = _cvars[key]
	return cvar.value


## Returns a CVar's value as a float.
func get_float(key: String) -> float:
	return type_convert(value(key), TYPE_FLOAT)


## Returns a CVar's value as an integer.
func get_int(key: String) -> int:
	return type_convert(value(key), TYPE_INT)


## Returns a CVar's value as a boolean.
func get_bool(key: String) -> bool:
	return type_convert(value(key), TYPE_BOOL)


## Returns a CVar's value as text.
func get_text(key: String) -> String:
	return str(value(key))


## Changes a value from the game's side, and tells the editor. One of the wrong type is refused.
func set_value(key: String, wanted: Variant) -> void:
	var cvar: FeelbenchCVar = _cvars[key]
	var converted: Variant = cvar.converted(wanted)
	if not cvar.can_hold(converted):
		_notify("%s cannot be %s" % [key, wanted])
	elif converted != cvar.value:
		cvar.value = converted
		changed.emit(key, converted)
	_connection.send({"type": "value", "name": key, "value": cvar.value})


## Looks for an editor from now on, and again whenever it goes away. Asking for the same again
## changes nothing. [param ip] cannot be a host name, since looking one up would stall the game.
func connect_to_editor(ip: String = "127.0.0.1", port: int = 7463, token: String = "") -> void:
	if _is_active and not _is_launched:
		_connection.open(ip, port, token)


## Holds up the game until the editor's values are in force, and returns whether they are. With no
## editor listening it returns at once. Call it once the CVars are declared, before the first step.
func wait_for_values(timeout_msec: int = 2000) -> bool:
	var end_msec := Time.get_ticks_msec() + timeout_msec
	var has_asked := false
	_is_synced = false
	while not _is_synced and Time.get_ticks_msec() < end_msec:
		if is_linked() and not has_asked:
			has_asked = true
			_connection.send({"type": "ready"})
		_connection.poll()
		if _connection.is_idle():
			break
		OS.delay_msec(1)
	return _is_synced


## Follows a file from [code]feelbench export --to godot-cfg[/code]. It is read twice a second, or
## once in a release build.
func watch(path: String) -> void:
	if _watch == null:
		_watch = FeelbenchWatch.new()
	_watch.path = path
	_follow_file()


## Returns whether an editor has welcomed the game, and is still there.
func is_linked() -> bool:
	return _connection.is_linked()


## Gives a CVar a value, now or once it is declared. In a replay, Feelbench's driver calls it by
## this name.
func _take_launch_value(key: String, wanted: Variant) -> void:
	_launch_values[key] = wanted
	if _cvars.has(key):
		set_value(key, wanted)


## Sends what was reported, or drops it if the editor has fallen behind.
func _end_frame(delta: float) -> void:
	_frame["type"] = "frame"
	_frame["time_sec"] = _time_sec
	_time_sec += delta
	if _connection.has_room():
		if _is_scenery_due:
			for message: Dictionary in _scenery:
				_connection.send(message)
			_is_scenery_due = false
		_connection.send(_frame)
	_frame = {}


## Applies only what the file has changed, so that it does not undo the editor's edits.
func _follow_file() -> void:
	if _watch.read() != OK:
		_notify("%s cannot be read; the values stay as they were" % _watch.path)
		return
	var changes := _watch.take_changes(_cvars.keys())
	for key: String in changes:
		var cvar: FeelbenchCVar = _cvars[key]
		set_value(key, cvar.default if changes[key] == null else changes[key])


func _notify(text: String) -> void:
	if _notices.admit(text):
		notice.emit(text)


func _on_linked() -> void:
	_is_scenery_due = not _scenery.is_empty()
	for cvar: FeelbenchCVar in _cvars.values():
		_connection.send(cvar.declaration())
	_notify("linked to the editor")


func _on_received(message: Dictionary) -> void:
	match message.get("type"):
		"synced":
			_is_synced = true
		"set":
			var key := str(message.get("name"))
			if _cvars.has(key):
				set_value(key, message.get("value"))
		"error":
			_notify("the editor says: %s" % str(message.get("message")))
