## The main loop of a Godot that Feelbench has launched. It plays one run, and exits.
##
## It waits for its run before any script of the project is loaded. By then Feelbench has written
## the run's values into this copy of the project. So the game runs the very text that writing back
## would save.
extends SceneTree

const Controls := preload("controls.gd")
const Loading := preload("loading.gd")
const Observer := preload("observer.gd")
const Pacer := preload("pacer.gd")
const Wire := preload("wire.gd")

var _wire := Wire.new()
var _loading := Loading.new()
var _observer: Observer
var _controls: Controls
## Absent where there is no window, and so no clock to keep to.
var _pacer: Pacer
var _setup: Dictionary
var _run: Dictionary
var _is_by_hand := false
var _tick := 0
var _is_over := false
var _is_window_closed := false


## Calls back once every node of the game has had its turn in a frame.
class LastNode:
	extends Node

	signal frame_ended
	signal input_came(event: InputEvent)

	func _init() -> void:
		process_mode = Node.PROCESS_MODE_ALWAYS
		process_priority = 1 << 30

	func _process(_delta: float) -> void:
		frame_ended.emit()

	func _input(event: InputEvent) -> void:
		input_came.emit(event)


func _init() -> void:
	var folder := (get_script() as Script).resource_path.get_base_dir()
	_setup = JSON.parse_string(FileAccess.get_file_as_string(folder.path_join("setup.json")))
	var scene: String = _setup["scene"]
	# A project may turn these off, and they are how a script's error is seen.
	Engine.print_error_messages = true
	_loading.tell_user_folder()
	_wire.greet()
	_loading.load_assets(scene)
	_run = _wire.wait_for_run()
	_is_by_hand = _run["type"] == "play"
	var changes: Dictionary = _run["driver"]
	_loading.take_in(changes)
	Engine.physics_ticks_per_second = _run["hz"]
	Engine.physics_jitter_fix = 0.0
	var run_seed: int = _run["seed"]
	seed(run_seed)


func _initialize() -> void:
	var path: String = _setup["scene"]
	var scene := load(path) as PackedScene
	var broken := _loading.first_broken_script()
	if scene == null or broken != "":
		_wire.add({"broken": broken if broken != "" else path})
		_end()
		return
	var changes: Dictionary = _run["driver"]
	var is_drawn: bool = changes["is_drawn"]
	_observer = Observer.new(self, _wire, _setup, is_drawn)
	_controls = Controls.new(root, _setup, _run)
	var last := LastNode.new()
	last.frame_ended.connect(_end_tick)
	if _is_by_hand:
		last.input_came.connect(_controls.note)
	if DisplayServer.get_name() != "headless":
		_pacer = Pacer.new()
	else:
		root.tree_entered.connect(_size_as_window)
	root.close_requested.connect(func() -> void: _is_window_closed = true)
	var level := scene.instantiate()
	root.add_child(level)
	current_scene = level
	# As an internal child, it is hidden from a game that looks through the root's.
	root.add_child(last, false, Node.INTERNAL_MODE_BACK)
	physics_frame.connect(_observer.find_player, CONNECT_ONE_SHOT)
	_controls.give(0)


func _finalize() -> void:
	if not _is_over:
		_wire.add({"quit": _is_window_closed})
		_end()


## With no window the root is 64 pixels wide, and a game may go by its viewport's size.
func _size_as_window() -> void:
	var width: int = ProjectSettings.get_setting("display/window/size/viewport_width")
	var height: int = ProjectSettings.get_setting("display/window/size/viewport_height")
	root.size = Vector2i(width, height)


func _end_tick() -> void:
	if _is_over:
		return
	if _is_by_hand:
		_wire.add({"controls": _controls.take_changes()})
	_observer.end_tick()
	_tick += 1
	if _tick == _run["ticks"]:
		_end()
		# What the game would do as it quits is no part of the run.
		OS.kill(OS.get_process_id())
		return
	_wire.send_if_due()
	if _pacer != null:
		_pacer.keep_to_clock()
	_controls.give(_tick)


func _end() -> void:
	_is_over = true
	_wire.close()
	quit()
