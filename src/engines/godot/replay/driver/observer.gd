## Reports the player and the world after each tick. It changes nothing in the game.
extends RefCounted

const Bodies := preload("bodies.gd")
const CodeCasts := preload("code_casts.gd")
const Emitted := preload("emitted.gd")
const Finder := preload("finder.gd")
const Footing := preload("footing.gd")
const Properties := preload("properties.gd")
const Space := preload("space.gd")
const Space2D := preload("space_2d.gd")
const Space3D := preload("space_3d.gd")
const ObjectTree := preload("object_tree.gd")
const Trace := preload("trace.gd")
const Variables := preload("variables.gd")
const Viewpoint := preload("viewpoint.gd")
const Wire := preload("wire.gd")
const WorldDigest := preload("world_digest.gd")

var _tree: SceneTree
var _wire: Wire
var _setup: Dictionary
var _hz: int
var _fps: int
var _last_tick: int
var _finder: Finder
var _properties: Properties
var _variables: Variables
var _emitted: Emitted
var _viewpoint: Viewpoint
var _is_traced: bool
var _first_traced_tick: int
var _is_drawn: bool
## The benchmark turns this off, to see what it costs.
var _records_unasked := not OS.has_environment("FEELBENCH_BENCH_BARE")
## Present in a replay that is neither drawn nor traced. Those are waited for, and this takes time.
var _digest: WorldDigest
## Present where the run is drawn, and not traced.
var _bodies: Bodies
## Present where the game's objects are asked for.
var _objects: ObjectTree
## The autoload of feelbench.gd, if the game has it.
var _link: Node
var _player: Node
var _player_id := 0
var _has_answered := false
var _is_finite := true
var _is_paused := false
## Whether time stood still for the player after the last tick, and where it was then.
var _was_frozen := false
var _last_place := Vector3.INF
## Absent until the first player has been found.
var _space: Space
var _footing: Footing
## Where the player was as this frame began, and how far the frames since the last tick moved it.
var _frame_start := Vector3.INF
var _frame_shift := Vector3.ZERO
var _frame_count := 0
## How far frames move it in the time of a tick.
var _shift_a_tick := Vector3.ZERO


func _init(tree: SceneTree, wire: Wire, setup: Dictionary, run: Dictionary) -> void:
	var asked: Dictionary = run["driver"]
	_tree = tree
	_wire = wire
	_setup = setup
	_hz = run["hz"]
	_fps = asked["fps"]
	_last_tick = run["ticks"] - 1
	_finder = Finder.new(tree, setup)
	_properties = Properties.new(tree, wire, setup, asked)
	_variables = Variables.new(wire, setup)
	_emitted = Emitted.new(wire, setup)
	_viewpoint = Viewpoint.new(tree.root, wire)
	_is_traced = asked["tracepoints"] > 0
	_first_traced_tick = asked["first_traced_tick"]
	if _last_tick >= 0 and not asked["is_drawn"] and not _is_traced:
		_digest = WorldDigest.new(tree, _last_tick)
	_link = tree.root.get_node_or_null(^"Feelbench")
	_is_drawn = asked["is_drawn"]
	# A trace adds to a run that has its bodies, its variables and its camera already.
	if _is_drawn and not _is_traced:
		_bodies = Bodies.new(tree, wire)
	if asked["wants_objects"]:
		_objects = ObjectTree.new(tree)


## Takes the length of a run that began with none.
func end_after(ticks: int) -> void:
	_last_tick = ticks - 1


## Follows the likeliest player, and says when that has answered the controls.
func find_player() -> void:
	var found := _finder.find("Node" if _space == null else _space.node_class)
	_player = found.node if found != null else null
	var id := _player.get_instance_id() if found != null else 0
	if id != _player_id:
		_player_id = id
		_has_answered = false
		if found == null:
			_wire.add({"lost": "gone"})
		else:
			_follow()
	if found != null and found.has_answered and not _has_answered:
		_has_answered = true
		_wire.add({"answered": [Finder.path_of(_player), Finder.root_of(_player).scene_file_path]})


func begin_frame() -> void:
	if _fps != _hz and _is_player_there():
		_frame_start = _space.motion().origin


func end_frame() -> void:
	if _frame_start.is_finite() and _is_player_there():
		_frame_shift += _space.motion().origin - _frame_start
		_frame_count += 1
	_frame_start = Vector3.INF


func end_tick(tick: int) -> void:
	find_player()
	if _bodies != null and _space != null:
		_bodies.report(_space, _player)
	_properties.report(tick == _last_tick)
	_report_unasked()
	if _is_traced and not Trace.is_early:
		_wire.add({"trace": Trace.take()})
		CodeCasts.end_tick()
	Trace.is_early = tick + 1 < _first_traced_tick
	if _digest != null:
		_digest.add(tick, _player)
	if _link != null and "_frame" in _link:
		var frame: Dictionary = _link.get("_frame")
		_wire.add({"report": frame.duplicate(true)})
	if _objects != null:
		_objects.note_arrivals()
	if tick == _last_tick:
		if _digest != null:
			_wire.add({"digest": _digest.value})
		_wire.add({"rivals": _finder.rivals()})
		if _objects != null:
			_wire.add({"objects": _objects.describe(_player)})
	_wire.add({"tick": _player_state() if _player != null else null})


func _is_player_there() -> bool:
	return is_instance_valid(_player) and _player.is_inside_tree()


func _follow() -> void:
	if _space == null:
		_space = Space2D.new(_wire) if _player is Node2D else Space3D.new(_wire)
	_space.follow(_player)
	if _records_unasked:
		var nodes := _nodes_of_player()
		_variables.follow(nodes)
		_emitted.follow(nodes)
		_emitted.follow(_autoloads())
	Trace.player = _player
	CodeCasts.space = _space
	CodeCasts.wire = _wire
	_footing = Footing.new(_space, _player, _setup, _hz)
	_is_finite = true
	_frame_shift = Vector3.ZERO
	_shift_a_tick = Vector3.ZERO


func _report_unasked() -> void:
	_emitted.end_tick()
	if _space != null and _records_unasked and not _is_traced:
		_variables.report()
		_viewpoint.report(_player, _space is Space2D)


## The player, the nodes whose scripts steer it, and all under it.
func _nodes_of_player() -> Array[Node]:
	var nodes: Array[Node] = [_player]
	for reader: Node in _finder.readers_of_player():
		if reader != _player:
			nodes.append(reader)
	for node in _player.find_children("*", "", true, false):
		if not (node.get_script() != null and node in nodes):
			nodes.append(node)
	return nodes


func _autoloads() -> Array[Node]:
	var is_autoload := func(node: Node) -> bool:
		return ProjectSettings.has_setting("autoload/" + node.name)
	return _tree.root.get_children().filter(is_autoload)


## The player as records.rs reads it, or null if it is nowhere.
func _player_state() -> Variant:
	var motion := _space.motion()
	var was_finite := _is_finite
	_is_finite = motion.origin.is_finite()
	if not _is_finite:
		if was_finite:
			_wire.add({"lost": "not_a_number"})
		return null
	_report_pause(motion.origin)
	_space.report_casts(_is_drawn)
	var footing := _footing.read(_player, motion)
	var vectors := [motion.velocity, motion.up, _take_frame_lag()].map(_space.own_vector)
	return [motion.pose] + vectors + [footing, motion.is_on_wall, motion.is_on_ceiling]


## A pause may begin or end after a tick's physics, and another node may move a player that is held.
func _report_pause(place: Vector3) -> void:
	var is_frozen := not _player.can_process() or Engine.time_scale == 0.0
	var is_paused := (is_frozen or _was_frozen) and place == _last_place
	if is_paused != _is_paused:
		_wire.add({"paused": is_paused})
	_is_paused = is_paused
	_was_frozen = is_frozen
	_last_place = place


## What evens out this tick's step, where frames move the player and some ticks have more of them.
func _take_frame_lag() -> Vector3:
	if _frame_count > 0:
		_shift_a_tick = _frame_shift * _fps / (_frame_count * _hz)
	var lag := _shift_a_tick - _frame_shift
	_frame_shift = Vector3.ZERO
	_frame_count = 0
	return lag
