## Plays one run, and exits. It is the root's last child, and hidden from the game.
##
## It waits for its run before any script of the project is loaded. By then Feelbench has written
## the run's values into this copy of the project. So the game runs the very text that writing back
## would save.
extends Node

const Addon := preload("addon.gd")
const Controls := preload("controls.gd")
const GameWindow := preload("game_window.gd")
const Live := preload("live.gd")
const Loading := preload("loading.gd")
const Observer := preload("observer.gd")
const Pacer := preload("pacer.gd")
const Pads := preload("pads.gd")
const Pictures := preload("pictures.gd")
const Screen := preload("screen.gd")
const Sounds := preload("sounds.gd")
const StandIn := preload("stand_in.gd")
const Take := preload("take.gd")
const Trace := preload("trace.gd")
const Wire := preload("wire.gd")

var _wire := Wire.new()
var _loading := Loading.new()
var _pads := Pads.new()
var _observer: Observer
var _screen: Screen
var _sounds: Sounds
## Present in a replay.
var _controls: Controls
## Present in play by hand.
var _take: Take
## Present where values can change.
var _live: Live
## Present where there is a window.
var _window: GameWindow
## Present where the run is played for its pictures.
var _pictures: Pictures
## Present once a window is in sight, and so has a clock to keep to.
var _pacer: Pacer
var _setup: Dictionary
var _run: Dictionary
var _hz: int
var _fps: int
## How many ticks have been reported, and how many frames have ended.
var _ticks := 0
var _frames := 0
## Whether a tick has begun that has yet to be reported.
var _is_in_tick := false
## The tick before which it waits for the rest of its run, or 0.
var _park_tick := 0
## Whether its window has come into sight since the last frame.
var _is_just_revealed := false
## The tick that was last made ready.
var _ready_tick := 0
## How long to count down for, before the next tick.
var _countdown_sec := 0.0
var _has_told_rate := false
var _is_over := false
var _is_window_closed := false


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = 1 << 30


func _ready() -> void:
	if _controls != null:
		_controls.give_until(0)


func _process(_delta: float) -> void:
	# Tweens, timers and deferred calls come after every node's turn, and may still move the player.
	var timer := get_tree().create_timer(0.0, true, false, true)
	timer.timeout.connect(_end_frame.call_deferred, CONNECT_DEFERRED)


func _input(event: InputEvent) -> void:
	if _window != null and _window.use_of(event) != "":
		get_viewport().set_input_as_handled()


func _exit_tree() -> void:
	if not _is_over:
		_wire.add({"quit": _is_window_closed})
		_end()


## Greets Feelbench, loads what it can ahead, and returns once it has been told what to play.
func wait_for_run() -> void:
	var folder := (get_script() as Script).resource_path.get_base_dir()
	_setup = JSON.parse_string(FileAccess.get_file_as_string(folder.path_join("setup.json")))
	var scene: String = _setup["scene"]
	# A project may turn these off, and they are how a script's error is seen.
	Engine.print_error_messages = true
	_loading.tell_user_folder()
	_wire.greet()
	_loading.load_assets(scene)
	_run = _wire.wait_for_run()
	var changes: Dictionary = _run["driver"]
	_loading.take_in(changes)
	var tracepoints: int = changes["tracepoints"]
	var has_threads: bool = _setup["has_threads"]
	Trace.begin(tracepoints, has_threads)
	Trace.is_early = changes["first_traced_tick"] > 0
	_hz = _run["hz"]
	_fps = changes["fps"]
	_park_tick = changes["parks_at"] if changes["parks_at"] != null else 0
	Engine.physics_ticks_per_second = _hz
	Engine.physics_jitter_fix = 0.0
	var run_seed: int = _run["seed"]
	StandIn.begin(run_seed, _hz, _fps, _run["type"] == "play")


## Adds the scene to a tree that is about to start.
func start(tree: SceneTree) -> void:
	var root := tree.root
	var broken := _loading.first_broken(_setup)
	if broken != "":
		_wire.add({"broken": broken})
		_end()
		return
	_observer = Observer.new(tree, _wire, _setup, _run)
	var addon_values: Dictionary = _run["driver"]["addon_values"]
	for key: String in addon_values:
		Addon.give(root, key, addon_values[key])
	_screen = Screen.new(tree)
	_sounds = Sounds.new(tree, _fps)
	if _run["driver"]["live"] != null:
		var changed_files: Array = _run["driver"]["changed_files"]
		_live = Live.new(tree, _wire, changed_files)
		var live: Dictionary = _run["driver"]["live"]
		_live.add(live)
	if _run["driver"]["has_window"]:
		_window = GameWindow.new(root, _wire, _setup)
		if _park_tick > 0:
			RenderingServer.render_loop_enabled = false
			_window.silence()
	if _run["driver"]["pictures"] != null:
		var ticks: Array = _run["driver"]["pictures"]
		_pictures = Pictures.new(root, _wire, ticks, _hz)
		StandIn.is_window_hidden = true
	if _run["type"] == "play":
		_take = Take.new(root, _setup, _window, Screen.first_size())
	else:
		_controls = Controls.new(root, _setup, _run)
		if Pads.can_be_restored() or not _run["driver"]["is_taken_over"]:
			_pads.ignore_all_but([])
	if _window != null and _park_tick == 0:
		_pacer = Pacer.new(_fps)
	root.tree_entered.connect(_enter.bind(tree), CONNECT_ONE_SHOT)
	root.close_requested.connect(func() -> void: _is_window_closed = true)
	tree.physics_frame.connect(_begin_tick)
	tree.process_frame.connect(_observer.begin_frame)
	var path: String = _setup["scene"]
	var scene := load(path) as PackedScene
	if _live != null:
		_live.start_scripts()
	var level := scene.instantiate()
	root.add_child(level)
	tree.current_scene = level
	root.add_child(self, false, Node.INTERNAL_MODE_BACK)


## Makes the tree what it is for a player, just before the game's nodes enter it.
func _enter(tree: SceneTree) -> void:
	# A window that nobody sees starts tiny, and a game may go by its viewport's size.
	if _window == null:
		tree.root.size = Screen.first_size()
	if _controls != null:
		_controls.size_window()
	var main_loop: String = _setup["main_loop"]
	tree.set_script(load(main_loop) if main_loop != "" else null)
	if tree.has_method(&"_initialize"):
		tree.call(&"_initialize")


func _begin_tick() -> void:
	if _ticks == 0 and not _is_in_tick:
		_observer.find_player()
	# With fewer frames than ticks, no frame comes between some ticks.
	if _is_in_tick and (_has_our_rate() or _ticks + 1 < _ticks_due(_frames + 1)):
		_end_tick()
	_is_in_tick = true


func _end_frame() -> void:
	_frames += 1
	_observer.end_frame()
	if not _has_our_rate():
		while _ticks < _ticks_due(_frames) and not _is_over:
			_end_tick()
	elif _is_in_tick:
		_end_tick()
	if _is_over:
		return
	_wire.send_if_due()
	if _pacer != null:
		_pacer.keep_to_clock()
	_sounds.end_frame()
	_screen.end_frame()
	StandIn.begin_frame(_frames)
	# With more frames than ticks, only the first frame of a tick brings anything new.
	if _ticks > _ready_tick:
		_ready_tick = _ticks
		_make_ready()


## Gives the tick that is about to begin its values and its input.
func _make_ready() -> void:
	if _countdown_sec > 0.0:
		_hear_cues()
		_pads.restore()
		_window.count_down(_countdown_sec)
		_countdown_sec = 0.0
		_pacer = Pacer.new(_fps)
	elif _is_just_revealed:
		# By now, all that was pressed while it waited has been read and dropped.
		_pads.ignore_all_but(_window.pad_buttons())
	_is_just_revealed = false
	if _park_tick > 0 and _window != null:
		_window.silence()
	if _park_tick > 0 and _ticks >= _park_tick:
		_park()
	if _window != null:
		_hear_cues()
		_window.report_place()
	if _live != null:
		_live.make_until(_ticks)
	if _controls != null:
		_controls.give_until(_ticks)


## Takes in what the editor has sent while the game was being played.
func _hear_cues() -> void:
	while _park_tick == 0 and _wire.has_line():
		var cue := _wire.hear()
		if cue.has("tag"):
			var tag: String = cue["tag"]
			_window.set_tag(tag)
		else:
			var live: Dictionary = cue["live"]
			_live.add(live)


## Waits for the rest of the run, however long that takes.
func _park() -> void:
	_park_tick = 0
	if _window != null:
		_window.hide()
	_wire.add({"parked": OS.get_static_memory_usage()})
	_wire.send()
	var rest := _wire.hear()
	var live: Dictionary = rest["live"]
	var input: Array = rest["input"]
	var ticks: int = rest["ticks"]
	_run["ticks"] = ticks
	_observer.end_after(ticks)
	_live.add(live)
	_controls.add(input)
	if _window != null:
		_window.reveal(rest["place"])
		_is_just_revealed = true
		_pacer = Pacer.new(_fps)
	if ticks == 0:
		_hand_over()
		_countdown_sec = rest["countdown_sec"]


## Lets go of the replay's controls. The player's own count from the tick after, since a release and
## a press within one tick could not be told from a hold.
func _hand_over() -> void:
	var root := get_tree().root
	var released := _controls.let_go()
	_controls = null
	_take = Take.new(root, _setup, _window, root.size)
	_take.note_all(released)
	StandIn.hand_over()


## Whether Godot ticks at the run's rate. If the game has set another, the run keeps to the time.
func _has_our_rate() -> bool:
	var is_ours := Engine.physics_ticks_per_second == _hz
	if not is_ours and not _has_told_rate:
		_has_told_rate = true
		_wire.add({"own_rate": Engine.physics_ticks_per_second})
	return is_ours


func _ticks_due(frames: int) -> int:
	return floori(frames * _hz / float(_fps))


func _end_tick() -> void:
	if _is_over:
		return
	_is_in_tick = false
	if _take != null:
		_wire.add({"controls": _take.take_changes()})
	if _pictures != null:
		_pictures.end_tick(_ticks)
	_observer.end_tick(_ticks)
	StandIn.end_tick()
	_ticks += 1
	if _ticks == _run["ticks"]:
		if _window != null:
			# Its last picture stays until the next lap's window is there.
			_wire.send()
			while true:
				_wire.hear()
		_end()
		# What the game would do as it quits is no part of the run.
		OS.kill(OS.get_process_id())


func _end() -> void:
	_is_over = true
	_wire.close()
	(Engine.get_main_loop() as SceneTree).quit()
