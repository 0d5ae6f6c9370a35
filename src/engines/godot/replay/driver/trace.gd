## What a traced script calls at each of its tracepoints. trace/mod.rs puts the calls in.
##
## A tracepoint is known by its number. Each function gives back what it was given, so that the
## script goes on as it would have.
extends RefCounted

const Words := preload("words.gd")

## Once a tick has this many entries, each tracepoint reports only so often more. So a long loop
## cannot crowd out the rest.
const FREE_ENTRIES := 1000
const MAX_REPEATS := 64
## Stands for all that it would have reported after that.
const PAST_LIMIT := "..."

## Whether the ticks that are wanted have yet to come.
static var is_early := false
## The node that is followed, or null.
static var player: Variant
## Each tracepoint's number and then its value. The number's bits are flipped if the player moved.
static var _entries: Array = []
static var _repeats := PackedInt32Array()
static var _has_threads := false
## Up to this size of `_entries`, a tracepoint need ask nothing. A call costs more than the rest.
static var _unchecked_size := 0
static var _motion_before: Array = []


static func begin(point_count: int, has_threads: bool) -> void:
	_repeats.resize(point_count)
	_has_threads = has_threads
	_unchecked_size = 0 if has_threads else 2 * FREE_ENTRIES


## The entries since the last call, in Godot's own encoding.
static func take() -> String:
	var encoded := Marshalls.variant_to_base64(_entries)
	_entries.clear()
	_repeats.fill(0)
	return encoded


static func is_on_main_thread() -> bool:
	return not _has_threads or OS.get_thread_caller_id() == OS.get_main_thread_id()


## How many entries this tick has had.
static func count() -> int:
	return _entries.size() >> 1


## Whether an object is a node of the player's.
static func is_players(object: Object) -> bool:
	var node := object as Node
	if node == null or not is_instance_valid(player):
		return false
	var own: Node = player
	return node == own or own.is_ancestor_of(node) or node == own.owner and own.scene_file_path == ""


static func value(point: int, held: Variant = null) -> Variant:
	if is_early:
		return held
	var entries := _entries
	var type := typeof(held)
	var is_plain := type <= TYPE_FLOAT or type == TYPE_VECTOR2 or type == TYPE_VECTOR3
	if len(entries) < _unchecked_size or _has_room(point):
		entries.append(point)
		entries.append(held if is_plain else Words.plain(held))
	return held


static func test(point: int, condition: Variant) -> bool:
	var holds := true if condition else false
	if is_early:
		return holds
	var entries := _entries
	if len(entries) < _unchecked_size or _has_room(point):
		entries.append(point)
		entries.append(holds)
	return holds


static func enter(point: int, object: Object) -> void:
	if is_early:
		return
	var entries := _entries
	if len(entries) < _unchecked_size or _has_room(point):
		entries.append(point)
		entries.append((is_same(object, player) or is_players(object)) if object is Node else null)


## Comes before a statement that may move the player.
static func before_motion() -> void:
	if not is_early and is_on_main_thread():
		_motion_before = _motion()


static func after_motion(point: int, held: Variant = null) -> void:
	if not is_early and is_on_main_thread():
		if _motion() == _motion_before:
			value(point, held)
		elif len(_entries) < 2 * FREE_ENTRIES or _has_room(point):
			_entries.append_array([~point, Words.plain(held)])


## Whether a tracepoint may report, where that is not known at a glance.
static func _has_room(point: int) -> bool:
	if not is_on_main_thread():
		return false
	if len(_entries) < 2 * FREE_ENTRIES:
		return true
	_repeats[point] += 1
	if _repeats[point] == MAX_REPEATS + 1:
		_entries.append_array([point, PAST_LIMIT])
	return _repeats[point] <= MAX_REPEATS


static func _motion() -> Array:
	if not is_instance_valid(player):
		return []
	var node: Node = player
	var is_character := node is CharacterBody2D or node is CharacterBody3D
	return [node.get(&"position"), node.get(&"velocity" if is_character else &"linear_velocity")]
