## An autoload that plays a game with no Feelbench, and prints how long the ticks of a moment take.
##
## stopwatch.json has the moment's first and last tick, and each change of an action with its tick.
extends Node

var _plan: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://stopwatch.json"))
var _input_left: Array = _plan["input"]
var _tick := 0
var _start_usec := 0


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS


func _process(_delta: float) -> void:
	_tick += 1
	while not _input_left.is_empty() and _input_left[0][0] <= _tick:
		var change: Array = _input_left.pop_front()
		var event := InputEventAction.new()
		event.action = change[1]
		event.pressed = change[2] > 0
		Input.parse_input_event(event)
	if _tick == _plan["from_tick"]:
		_start_usec = Time.get_ticks_usec()
	elif _tick == _plan["to_tick"]:
		print("moment_usec ", Time.get_ticks_usec() - _start_usec)
