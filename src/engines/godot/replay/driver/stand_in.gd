## What a game's scripts call in place of Godot, where Godot's answer would depend on the clock, on
## luck or on a window. redirects/mod.rs lists the calls that are redirected here.
##
## A take and its replays get the same answers. A function that takes an `object` was a method of
## it, and passes the call on where that method is one of the game's own.
extends RefCounted

const Luck := preload("luck.gd")

## The engine has been up for about this long when a game's first frame begins.
const START_USEC := 1_000_000
## Noon on 1 January 2030, so that no saved game is from the future. The seed is added to it.
const START_UNIX_SEC := 1_893_499_200
## Godot measures the mouse's velocity over this long.
const MOUSE_VELOCITY_SEC := 0.1
const SCREEN_SIZE := Vector2i(1920, 1080)
const ON_SCREEN := &"_feelbench_on_screen"

## The pointer's place in the root viewport. It is in the middle until it has been given one.
static var pointer := Vector2.INF
## The ids of the objects whose scripts have read the controls.
static var listeners: Dictionary = {}
## The actions that have been pressed again in this tick, only because Godot had let go of them. For
## each, whether it was held on the tick before.
static var held_again: Dictionary = {}
## Only play by hand captures the real mouse.
static var mouse_mode: Input.MouseMode = Input.MOUSE_MODE_VISIBLE:
	set(mode):
		mouse_mode = mode
		if _is_by_hand:
			Input.mouse_mode = mode

## Whether the window is only drawn in, and must stay out of sight.
static var is_window_hidden := false

static var _is_by_hand := false
static var _seed := 0
static var _hz := 60
static var _fps := 60
static var _now_usec := START_USEC
static var _seeds := RandomNumberGenerator.new()
## The mouse's motion in each of the latest ticks.
static var _motions: Array[Vector2] = [Vector2.ZERO]
## For each path, a resource for each request that has not been fetched yet.
static var _requested: Dictionary = {}


static func begin(run_seed: int, hz: int, fps: int, is_by_hand: bool) -> void:
	_seed = run_seed
	_hz = hz
	_fps = fps
	_is_by_hand = is_by_hand
	_seeds.seed = hash(str(run_seed))
	Luck.own_seed(run_seed)
	begin_frame(0)


static func begin_frame(frame: int) -> void:
	# Some games take their seed from this clock.
	_now_usec = maxi(_now_usec, START_USEC + _seed % 1000 + roundi(frame * 1e6 / _fps))


## Goes on by hand, after some ticks of a replay.
static func hand_over() -> void:
	_is_by_hand = true
	Input.mouse_mode = mouse_mode


static func end_tick() -> void:
	held_again.clear()
	_motions.append(Vector2.ZERO)
	if _motions.size() > ceili(MOUSE_VELOCITY_SEC * _hz):
		_motions.pop_front()


static func add_motion(relative: Vector2) -> void:
	_motions[-1] += relative


static func root() -> Window:
	return (Engine.get_main_loop() as SceneTree).root


static func pointer_in_root() -> Vector2:
	return pointer if pointer.is_finite() else root().get_visible_rect().get_center()


## Notes that an object is reading a control, and returns that control.
static func heard(listener: Object, control: Variant) -> Variant:
	if listener != null:
		listeners[listener.get_instance_id()] = true
	return control


static func is_action_just_pressed(action: StringName, exact_match := false) -> bool:
	return Input.is_action_just_pressed(action, exact_match) and not held_again.get(action, false)


static func is_action_just_released(action: StringName, exact_match := false) -> bool:
	return Input.is_action_just_released(action, exact_match) and not held_again.has(action)


static func reseed() -> void:
	Luck.own_seed(_seeds.randi())


static func new_generator() -> RandomNumberGenerator:
	var generator := RandomNumberGenerator.new()
	generator.seed = _seeds.randi()
	return generator


static func reseed_generator(object: Object) -> Variant:
	if object is RandomNumberGenerator:
		(object as RandomNumberGenerator).seed = _seeds.randi()
		return null
	return object.call(&"randomize")


## The clock creeps at each look, so that a loop which waits for it ends.
static func get_ticks_usec() -> int:
	_now_usec += 1
	return _now_usec


static func get_ticks_msec() -> int:
	return floori(get_ticks_usec() / 1e3)


static func delay_usec(usec: int) -> void:
	OS.delay_usec(usec)
	# Another thread's pause does not hold the game up.
	if OS.get_thread_caller_id() == OS.get_main_thread_id():
		_now_usec += usec


static func delay_msec(msec: int) -> void:
	delay_usec(msec * 1000)


static func get_unix_time_from_system() -> float:
	return START_UNIX_SEC + _seed + get_ticks_usec() / 1e6


static func get_datetime_dict_from_system(_utc := false) -> Dictionary:
	var now := Time.get_datetime_dict_from_unix_time(int(get_unix_time_from_system()))
	now["dst"] = false
	return now


static func get_date_dict_from_system(_utc := false) -> Dictionary:
	return Time.get_date_dict_from_unix_time(int(get_unix_time_from_system()))


static func get_time_dict_from_system(_utc := false) -> Dictionary:
	return Time.get_time_dict_from_unix_time(int(get_unix_time_from_system()))


static func get_datetime_string_from_system(_utc := false, use_space := false) -> String:
	return Time.get_datetime_string_from_unix_time(int(get_unix_time_from_system()), use_space)


static func get_date_string_from_system(_utc := false) -> String:
	return Time.get_date_string_from_unix_time(int(get_unix_time_from_system()))


static func get_time_string_from_system(_utc := false) -> String:
	return Time.get_time_string_from_unix_time(int(get_unix_time_from_system()))


static func get_frames_per_second() -> float:
	return _fps


static func get_frames_drawn() -> int:
	return Engine.get_process_frames()


## Loads at once, since a thread would finish on another frame each time.
static func load_threaded_request(
	path: String, type_hint := "", _use_sub_threads := false, cache_mode: int = 1
) -> int:
	var loaded: Array = _requested.get_or_add(path, [])
	loaded.append(ResourceLoader.load(path, type_hint, cache_mode))
	return OK


static func load_threaded_get_status(path: String, progress: Array = []) -> int:
	if not _requested.has(path):
		return ResourceLoader.THREAD_LOAD_INVALID_RESOURCE
	progress.assign([1.0])
	var is_loaded: bool = _requested[path][0] != null
	return ResourceLoader.THREAD_LOAD_LOADED if is_loaded else ResourceLoader.THREAD_LOAD_FAILED


static func load_threaded_get(path: String) -> Resource:
	var loaded: Array = _requested.get(path, [])
	if loaded.size() == 1:
		_requested.erase(path)
	return loaded.pop_back()


static func get_mouse_mode() -> int:
	return mouse_mode


static func set_mouse_mode(mode: int) -> void:
	mouse_mode = mode as Input.MouseMode


static func get_last_mouse_velocity() -> Vector2:
	var sum := Vector2.ZERO
	for motion in _motions:
		sum += motion
	return sum * _hz / ceili(MOUSE_VELOCITY_SEC * _hz)


static func get_mouse_position(object: Object) -> Vector2:
	if object == root():
		return pointer_in_root()
	var viewport := object as Viewport
	if viewport is Window or viewport != null and viewport.get_parent() is SubViewportContainer:
		var on_screen := root().get_screen_transform() * pointer_in_root()
		return viewport.get_screen_transform().affine_inverse() * on_screen
	return object.call(&"get_mouse_position")


static func get_global_mouse_position(object: Object) -> Vector2:
	var item := object as CanvasItem
	if item == null or not item.is_inside_tree():
		return object.call(&"get_global_mouse_position")
	var in_viewport: Vector2 = get_mouse_position(item.get_viewport())
	return item.get_canvas_transform().affine_inverse() * in_viewport


static func get_local_mouse_position(object: Object) -> Vector2:
	var item := object as CanvasItem
	if item == null or not item.is_inside_tree():
		return object.call(&"get_local_mouse_position")
	var in_world: Vector2 = get_global_mouse_position(item)
	return item.get_global_transform().affine_inverse() * in_world


static func is_on_screen(object: Object) -> bool:
	if object is VisibleOnScreenNotifier2D or object is VisibleOnScreenNotifier3D:
		return object.has_meta(ON_SCREEN)
	return true if object.call(&"is_on_screen") else false


static func window_get_size(window_id := 0) -> Vector2i:
	return root().size if window_id == 0 else DisplayServer.window_get_size(window_id)


static func window_set_mode(mode: int, window_id := 0) -> void:
	if not is_window_hidden:
		DisplayServer.window_set_mode(mode, window_id)


static func screen_get_size(screen := -1) -> Vector2i:
	return DisplayServer.screen_get_size(screen) if _is_by_hand else SCREEN_SIZE
