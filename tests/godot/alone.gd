## An autoload that plays a game with no Feelbench, and prints a node's place each frame.
##
## alone.json has the node's path, the count of frames, and each action or click with its frame.
extends Node

var _plan: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://alone.json"))
var _frame: int = 0


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = 1 << 30


func _ready() -> void:
	if DisplayServer.get_name() == "headless":
		var width: int = ProjectSettings.get_setting("display/window/size/viewport_width")
		var height: int = ProjectSettings.get_setting("display/window/size/viewport_height")
		get_window().size = Vector2i(width, height)
	_give_input()


func _process(_delta: float) -> void:
	var timer: SceneTreeTimer = get_tree().create_timer(0.0, true, false, true)
	timer.timeout.connect(_end_frame, CONNECT_DEFERRED)


func _end_frame() -> void:
	var path: String = _plan["node"]
	var node: Node = get_node_or_null(path)
	print("place ", var_to_str(node.get(&"global_position")) if node != null else "none")
	_frame += 1
	if _frame >= _plan["frames"]:
		OS.kill(OS.get_process_id())
	_give_input()


func _give_input() -> void:
	for change: Array in _plan["input"]:
		if change[0] == _frame:
			var event: InputEvent
			if change[1] is Array:
				event = InputEventMouseButton.new()
				event.set(&"button_index", MOUSE_BUTTON_LEFT)
				var place: Vector2 = Vector2(change[1][0], change[1][1])
				event.set(&"position", get_window().get_final_transform() * place)
			else:
				event = InputEventAction.new()
				event.set(&"action", change[1])
			event.set(&"pressed", change[2] > 0)
			Input.parse_input_event(event)
