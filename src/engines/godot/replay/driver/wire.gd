## The connection to Feelbench. Records go in batches, in Godot's own encoding: JSON would cost more
## than the tick of a light game.
extends RefCounted

const SEND_EVERY_USEC := 8000
const NEWLINE := 10

var _peer := StreamPeerTCP.new()
var _records: Array[Dictionary] = []
var _sent_usec := 0
## What has come from Feelbench, and has yet to be read.
var _heard := PackedByteArray()


func greet() -> void:
	var address := OS.get_environment("FEELBENCH_ADDRESS").rsplit(":", true, 1)
	_peer.connect_to_host(address[0], address[1].to_int())
	while _peer.poll() == OK and _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_usec(200)
	_peer.set_no_delay(true)
	var token := OS.get_environment("FEELBENCH_TOKEN")
	_say({"type": "hello", "version": 1, "token": token, "replay": true, "play": true})
	hear()


## Says that it is ready, and returns the `run` or `play` that answers.
func wait_for_run() -> Dictionary:
	_say({"type": "ready"})
	return hear()


## The next line from Feelbench. It waits for that.
func hear() -> Dictionary:
	while not has_line():
		_read(1)
	var end := _heard.find(NEWLINE)
	var line := _heard.slice(0, end)
	_heard = _heard.slice(end + 1)
	return JSON.parse_string(line.get_string_from_utf8())


## Whether a whole line has come.
func has_line() -> bool:
	var count := _peer.get_available_bytes()
	if count > 0:
		_read(count)
	return _heard.has(NEWLINE)


## Queues a record. records.rs lists what there are.
func add(record: Dictionary) -> void:
	_records.append(record)


func send_if_due() -> void:
	if Time.get_ticks_usec() - _sent_usec >= SEND_EVERY_USEC:
		send()


func close() -> void:
	send()
	# A socket that is closed with bytes unread is reset, which on Windows loses the last records.
	has_line()
	_peer.disconnect_from_host()


func send() -> void:
	_sent_usec = Time.get_ticks_usec()
	var line := '{"type":"godot","records":"%s"}\n' % Marshalls.variant_to_base64(_records)
	_records.clear()
	_write(line.to_ascii_buffer())


func _say(message: Dictionary) -> void:
	_write((JSON.stringify(message) + "\n").to_utf8_buffer())


func _write(bytes: PackedByteArray) -> void:
	if _peer.put_data(bytes) != OK:
		_give_up()


func _read(count: int) -> void:
	var read := _peer.get_data(count)
	if read[0] != OK:
		_give_up()
	var more: PackedByteArray = read[1]
	_heard.append_array(more)


## Feelbench has gone. Quitting would first start the game.
func _give_up() -> void:
	OS.kill(OS.get_process_id())
