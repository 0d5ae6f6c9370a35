# Links a Godot game to Feelbench. Add it as an autoload named Feelbench, and then:
#
#     Feelbench.declare("Hop.JumpSpeed", 7.0, {"range": [0, 15], "unit": "m/s"})
#     Feelbench.connect_to_editor()
#     Feelbench.wait_for_values()
#
#     # In _physics_process:
#     velocity.y = Feelbench.get_float("Hop.JumpSpeed")
#     Feelbench.plot("height_m", global_transform.origin.y)
#
# Shapes are in Godot's own axes, in metres or pixels. Only wait_for_values waits for the editor.
# In a release build it connects to nothing and reports nothing.
extends Node

signal changed(key, value)
# A sentence for the game's log: a link made or lost, or what is wrong.
signal notice(text)

const MAX_LINE_BYTES = 262144
# Frames are dropped while this much waits to be sent.
const MAX_QUEUED_BYTES = 524288
const RETRY_MSEC = 500
const PING_MSEC = 1000
const PATIENCE_MSEC = 5000
# A notice is not repeated within this time.
const QUIET_MSEC = 60000
const MAX_REMEMBERED_NOTICES = 64

enum Phase { OFF, RESTING, DIALLING, GREETING, LINKED }

var _is_active: bool = OS.is_debug_build()
# A game that Feelbench has launched is read by the driver, and needs no link.
var _is_launched: bool = OS.get_environment("FEELBENCH_MODE") != ""
var _phase = Phase.OFF
var _peer = StreamPeerTCP.new()
var _target = {}
var _inbox = _utf8("")
var _outbox = _utf8("")
var _heard_msec = 0
var _pinged_msec = 0
var _last_notice = ""
var _noticed_msec: Dictionary = {}
var _is_synced: bool = false

var _cvars = {}
var _scenery = null
var _is_scenery_due = false
var _frame = {}
var _time_sec = 0.0

var _watched_path = ""
var _watched_msec = 0
var _filed = {}


func _init():
	# It runs while the game is paused. Godot 3 knows the first of these, and Godot 4 the second.
	set("pause_mode", 2)
	set("process_mode", 3)


func _ready() -> void:
	set_physics_process(_is_active)


# `details` may hold "range", "unit", "help" and "choices".
func declare(key, default, details = {}):
	if not _cvars.has(key):
		var cvar = details.duplicate()
		cvar["type"] = "cvar"
		cvar["name"] = key
		cvar["default"] = default
		cvar["value"] = default
		cvar["integer"] = typeof(default) == TYPE_INT
		_cvars[key] = cvar
		_send(cvar)
		_watched_msec = 0


func value(key):
	return _cvars[key]["value"]


func get_float(key: String) -> float:
	return float(value(key))


func get_int(key: String) -> int:
	return int(value(key))


func get_bool(key: String) -> bool:
	return bool(value(key))


func get_text(key: String) -> String:
	return str(value(key))


# Changes a value from the game's side. One of the wrong type is refused. The editor is told.
func set_value(key, wanted):
	var cvar = _cvars[key]
	var numbers = [TYPE_INT, typeof(0.0)]
	if typeof(cvar["default"]) in numbers and typeof(wanted) in numbers:
		wanted = int(wanted) if cvar["integer"] else float(wanted)
	if typeof(wanted) != typeof(cvar["default"]) or not wanted in cvar.get("choices", [wanted]):
		_notify("%s cannot be %s" % [key, wanted])
	elif wanted != cvar["value"]:
		cvar["value"] = wanted
		emit_signal("changed", key, wanted)
	_send({"type": "value", "name": key, "value": cvar["value"]})


# `ip` is no host name, since looking one up would stall the game. Asking for the same again changes nothing.
func connect_to_editor(ip = "127.0.0.1", port = 7463, token = ""):
	if not _is_active or _is_launched:
		return
	if _phase != Phase.OFF and [ip, port, token] == _target.values():
		return
	_target = {"ip": ip, "port": port, "token": token}
	_hang_up("")
	_heard_msec -= RETRY_MSEC


# Holds up the game until the editor's values are in force, and returns whether they are. With no editor
# listening it returns at once. Call it once the CVars are declared, before the first step.
func wait_for_values(timeout_msec: int = 2000) -> bool:
	var end_msec: int = _now_msec() + timeout_msec
	var has_asked: bool = false
	_is_synced = false
	while _phase != Phase.OFF and not _is_synced and _now_msec() < end_msec:
		if is_linked() and not has_asked:
			has_asked = true
			_send({"type": "ready"})
		_keep_link()
		if _phase == Phase.RESTING:
			break
		OS.delay_msec(1)
	return _is_synced


# Follows a file from `feelbench export --to godot-cfg`. It is read twice a second, or once in a release build.
func watch(path):
	_watched_path = path
	_follow_file()


func is_linked():
	return _phase == Phase.LINKED


func plot(key, number):
	_part("signals", {})[key] = _finite(number)


func state(key, text):
	_part("states", {})[key] = text


# An alarm stands out in the editor.
func event(kind, reason, text = "", cvars = [], alarm = false):
	_part("events", []).append({"kind": kind, "reason": reason, "text": text, "cvars": cvars, "alarm": alarm})


# A box for `actor`, `body`, `sweep` and `scenery`: its centre, its full size, and its turn about Y.
func box(centre, size, yaw_rad = 0.0):
	return {"at_cm": _cm(centre), "size_cm": _cm(size * Vector3(1, 1, -1)), "yaw_deg": _finite(yaw_rad * 180.0 / PI)}


# The same for a 2D game, whose points may all be given as Vector2. A pixel is drawn as a centimetre.
func rect(centre: Vector2, size: Vector2) -> Dictionary:
	return {"at_cm": _cm(centre), "size_cm": [_finite(size.x), 4.0, _finite(size.y)]}


# What a ray or a sweep met.
func hit(body_name, point, normal):
	return {"body": str(body_name), "at_cm": _cm(point), "normal": _cm(normal / 100.0)}


# The player's body, which the camera follows.
func actor(own_box):
	_shape("actor", own_box)


func body(own_box):
	_shape("box", own_box)


func ray(key, from, to, met = null):
	_shape("ray", {"name": key, "at_cm": _cm(from), "to_cm": _cm(to), "hit": met})


func sweep(key, own_box, to, met = null):
	var shape = _shape("sweep", own_box)
	shape["name"] = key
	shape["to_cm"] = _cm(to)
	shape["hit"] = met


# The boxes that stand still, in place of the last.
func scenery(boxes):
	_scenery = {"type": "scenery", "boxes": boxes}
	_is_scenery_due = true


# An autoload runs before the game's nodes, so this ends their last step and begins their next.
func _physics_process(delta):
	if not get_tree().paused or _frame.size() > 0:
		_frame["type"] = "frame"
		_frame["time_sec"] = _time_sec
		_time_sec += delta
		if _outbox.size() < MAX_QUEUED_BYTES:
			if _is_scenery_due and _scenery != null:
				_send(_scenery)
			_is_scenery_due = false
			_send(_frame)
		_frame = {}
	if _watched_path != "" and _now_msec() - _watched_msec >= RETRY_MSEC:
		_follow_file()
	if _phase != Phase.OFF:
		_keep_link()


func _part(key, empty):
	if not _is_active:
		return empty
	if not _frame.has(key):
		_frame[key] = empty
	return _frame[key]


func _shape(kind, fields):
	var shape = fields.duplicate()
	shape["shape"] = kind
	_part("shapes", []).append(shape)
	return shape


func _finite(number):
	return null if is_nan(float(number)) or is_inf(float(number)) else number


func _cm(point):
	if typeof(point) == TYPE_VECTOR2:
		return null if _finite(point.x + point.y) == null else [point.x, 0.0, -point.y]
	if _finite(point.x + point.y + point.z) == null:
		return null
	return [point.x * 100.0, point.z * -100.0, point.y * 100.0]


func _notify(text):
	var is_recent: bool = _now_msec() - _noticed_msec.get(text, -QUIET_MSEC) < QUIET_MSEC
	if text != _last_notice and text != "" and not is_recent:
		if _noticed_msec.size() >= MAX_REMEMBERED_NOTICES:
			_noticed_msec.clear()
		_last_notice = text
		_noticed_msec[text] = _now_msec()
		emit_signal("notice", text)


func _follow_file():
	_watched_msec = _now_msec()
	var file = ConfigFile.new()
	if file.load(_watched_path) != OK:
		return _notify("%s cannot be read; the values stay as they were" % _watched_path)
	for key in _cvars:
		var dot = key.rfind(".")
		var section = key.substr(0, dot) if dot > 0 else "cvars"
		var last_part = key.substr(dot + 1, key.length())
		var filed = file.get_value(section, last_part) if file.has_section_key(section, last_part) else null
		# Only what the file changes is applied, so that it does not undo the editor's edits.
		if str(filed) != str(_filed.get(key)):
			_filed[key] = filed
			set_value(key, _cvars[key]["default"] if filed == null else filed)


func _hang_up(cause):
	_peer.disconnect_from_host()
	_inbox.resize(0)
	_outbox.resize(0)
	_phase = Phase.RESTING
	_heard_msec = _now_msec()
	_notify(cause)


func _keep_link():
	var quiet_msec = _now_msec() - _heard_msec
	if _phase == Phase.RESTING:
		if quiet_msec >= RETRY_MSEC:
			_peer.connect_to_host(_target["ip"], _target["port"])
			_phase = Phase.DIALLING
			_heard_msec = _now_msec()
		return
	if _peer.has_method("poll"):
		_peer.call("poll")
	var status = _peer.get_status()
	if status == StreamPeerTCP.STATUS_CONNECTED:
		_talk()
	elif status != StreamPeerTCP.STATUS_CONNECTING:
		return _hang_up("no editor is listening" if _phase == Phase.DIALLING else "the editor closed the connection")
	if _phase != Phase.RESTING and _now_msec() - _heard_msec > PATIENCE_MSEC:
		_hang_up("the editor has gone silent")


func _talk():
	if _phase == Phase.DIALLING:
		_peer.set_no_delay(true)
		_phase = Phase.GREETING
		var game = ProjectSettings.get_setting("application/config/name")
		var hz = Engine.get("iterations_per_second" if _is_godot_3() else "physics_ticks_per_second")
		_queue({"type": "hello", "version": 1, "game": game, "hz": hz, "token": _target["token"]})
	var waiting_bytes = _peer.get_available_bytes()
	if waiting_bytes > 0:
		_inbox.append_array(_peer.get_partial_data(waiting_bytes)[1])
	if _inbox.size() > 0 and _inbox[_inbox.size() - 1] == 10:
		var lines = _inbox.get_string_from_utf8().split("\n", false)
		_inbox.resize(0)
		_heard_msec = _now_msec()
		for line in lines:
			if _phase != Phase.RESTING:
				_obey(_parse(line))
	elif _inbox.size() > 16 * MAX_LINE_BYTES:
		_hang_up("the editor sent a line that is too long")
	if _now_msec() - _pinged_msec >= PING_MSEC and _outbox.size() == 0:
		_pinged_msec = _now_msec()
		_send({"type": "ping"})
	if _outbox.size() > 0:
		_outbox = _tail(_outbox, _peer.put_partial_data(_outbox)[1])
	if _outbox.size() > 16 * MAX_QUEUED_BYTES:
		_hang_up("the editor has stopped reading")


func _obey(message):
	if typeof(message) != TYPE_DICTIONARY:
		return _hang_up("a line from the editor is not a message")
	match message.get("type"):
		"welcome":
			_phase = Phase.LINKED
			_is_scenery_due = true
			for cvar in _cvars.values():
				_send(cvar)
			_notify("linked to the editor")
		"synced":
			_is_synced = true
		"set":
			if _cvars.has(message.get("name")):
				set_value(message["name"], message.get("value"))
		"error":
			if is_linked():
				_notify("the editor says: %s" % message.get("message"))
			else:
				_hang_up("the editor refused the link: %s" % message.get("message"))


func _send(message):
	if is_linked():
		_queue(message)


func _queue(message):
	var line = _utf8(_stringify(message) + "\n")
	if line.size() > MAX_LINE_BYTES:
		return _notify("a %s is over the limit of 256 KiB" % message["type"])
	_outbox.append_array(line)


# Godot 3 and 4 name these differently, and neither will load a script that uses the other's names.

func _is_godot_3():
	return Engine.get_version_info()["major"] < 4


func _json():
	return Engine.get_singleton("JSON") if _is_godot_3() else ClassDB.call("instantiate", "JSON")


func _stringify(message):
	return _json().call("print" if _is_godot_3() else "stringify", message, "", false)


func _parse(line):
	return _json().call("parse", line).result if _is_godot_3() else _json().call("parse_string", line)


func _utf8(text):
	return text.to_utf8() if _is_godot_3() else text.to_utf8_buffer()


func _tail(bytes, start):
	if start >= bytes.size():
		return _utf8("")
	return bytes.subarray(start, -1) if _is_godot_3() else bytes.slice(start)


func _now_msec():
	return Engine.get_singleton("OS" if _is_godot_3() else "Time").call("get_ticks_msec")
