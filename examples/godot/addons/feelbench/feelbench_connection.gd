extends RefCounted
## The connection to the editor, which carries a JSON message on each line.
##
## It never waits, and it dials again whenever the editor goes away.

## Emitted when the editor has welcomed the game.
signal linked
## Emitted for each message after the welcome.
signal received(message: Dictionary)
## Emitted with a sentence that says why a link or a message was lost.
signal failed(cause: String)

enum LinkPhase { OFF, RESTING, DIALLING, GREETING, LINKED }

const PROTOCOL_VERSION := 1
const NEWLINE := 10
const MAX_LINE_BYTES := 256 * 1024
## Frames are dropped while this much waits to be sent.
const MAX_QUEUED_BYTES := 512 * 1024
## The link is given up once this much waits to be sent.
const MAX_OUTBOX_BYTES := 16 * MAX_QUEUED_BYTES
## The link is given up once this much has come with no line's end.
const MAX_INBOX_BYTES := 16 * MAX_LINE_BYTES
const RETRY_MSEC := 500
const PING_MSEC := 1000
## The link is given up after this much silence.
const PATIENCE_MSEC := 5000

var _phase := LinkPhase.OFF
var _peer := StreamPeerTCP.new()
var _ip := ""
var _port := 0
var _token := ""
var _inbox := PackedByteArray()
var _outbox := PackedByteArray()
var _dial_due_msec := 0
var _ping_due_msec := 0
var _heard_msec := 0


## Looks for an editor at this address from now on. Asking for the same again changes nothing.
func open(ip: String, port: int, token: String) -> void:
	if _phase != LinkPhase.OFF and ip == _ip and port == _port and token == _token:
		return
	_ip = ip
	_port = port
	_token = token
	_rest(0)


## Returns whether an editor has welcomed the game, and is still there.
func is_linked() -> bool:
	return _phase == LinkPhase.LINKED


## Returns whether it is neither linked nor on its way to a link.
func is_idle() -> bool:
	return _phase == LinkPhase.OFF or _phase == LinkPhase.RESTING


## Returns whether the editor is keeping up with what it is sent.
func has_room() -> bool:
	return _outbox.size() < MAX_QUEUED_BYTES


## Queues a message for the editor. With no link it is dropped.
func send(message: Dictionary) -> void:
	if is_linked():
		_queue(message)


## Dials, reads and writes, as far as that can be done at once.
func poll() -> void:
	if _phase == LinkPhase.RESTING and Time.get_ticks_msec() >= _dial_due_msec:
		_dial()
	if is_idle():
		return
	_peer.poll()
	match _peer.get_status():
		StreamPeerTCP.STATUS_CONNECTING:
			pass
		StreamPeerTCP.STATUS_CONNECTED:
			_exchange()
		_ when _phase == LinkPhase.DIALLING:
			_hang_up("no editor is listening")
		_:
			_hang_up("the editor closed the connection")
	if not is_idle() and Time.get_ticks_msec() - _heard_msec > PATIENCE_MSEC:
		_hang_up("the editor has gone silent")


func _dial() -> void:
	_peer.connect_to_host(_ip, _port)
	_phase = LinkPhase.DIALLING
	_heard_msec = Time.get_ticks_msec()


func _rest(pause_msec: int) -> void:
	_peer.disconnect_from_host()
	_inbox.clear()
	_outbox.clear()
	_phase = LinkPhase.RESTING
	_dial_due_msec = Time.get_ticks_msec() + pause_msec


func _hang_up(cause: String) -> void:
	_rest(RETRY_MSEC)
	failed.emit(cause)


func _exchange() -> void:
	if _phase == LinkPhase.DIALLING:
		_greet()
	for line in _read_lines():
		if not is_idle():
			_take_in(line)
	if _outbox.is_empty() and Time.get_ticks_msec() >= _ping_due_msec:
		_ping_due_msec = Time.get_ticks_msec() + PING_MSEC
		send({"type": "ping"})
	_write()


func _greet() -> void:
	_peer.set_no_delay(true)
	_phase = LinkPhase.GREETING
	var hello := {
		"type": "hello",
		"version": PROTOCOL_VERSION,
		"game": ProjectSettings.get_setting("application/config/name"),
		"hz": Engine.physics_ticks_per_second,
		"token": _token,
	}
	_queue(hello)


## Returns the whole lines that have come. The start of the next stays in the inbox.
func _read_lines() -> PackedStringArray:
	var waiting_bytes := _peer.get_available_bytes()
	if waiting_bytes <= 0:
		return PackedStringArray()
	var arrived: PackedByteArray = _peer.get_partial_data(waiting_bytes)[1]
	_inbox.append_array(arrived)
	var whole_bytes := _inbox.rfind(NEWLINE) + 1
	if whole_bytes == 0:
		if _inbox.size() > MAX_INBOX_BYTES:
			_hang_up("the editor sent a line that is too long")
		return PackedStringArray()
	var text := _inbox.slice(0, whole_bytes).get_string_from_utf8()
	_inbox = _inbox.slice(whole_bytes)
	_heard_msec = Time.get_ticks_msec()
	return text.split("\n", false)


func _take_in(line: String) -> void:
	var json := JSON.new()
	if json.parse(line) != OK or not json.data is Dictionary:
		_hang_up("a line from the editor is not a message")
		return
	var message: Dictionary = json.data
	var type := str(message.get("type"))
	if is_linked():
		received.emit(message)
	elif type == "welcome":
		_phase = LinkPhase.LINKED
		linked.emit()
	elif type == "error":
		_hang_up("the editor refused the link: %s" % str(message.get("message")))


func _queue(message: Dictionary) -> void:
	var line := (JSON.stringify(message, "", false) + "\n").to_utf8_buffer()
	if line.size() > MAX_LINE_BYTES:
		failed.emit("a %s is over the limit of 256 KiB" % message["type"])
	else:
		_outbox.append_array(line)


func _write() -> void:
	if _outbox.is_empty():
		return
	var sent_bytes: int = _peer.put_partial_data(_outbox)[1]
	_outbox = _outbox.slice(sent_bytes)
	if _outbox.size() > MAX_OUTBOX_BYTES:
		_hang_up("the editor has stopped reading")
