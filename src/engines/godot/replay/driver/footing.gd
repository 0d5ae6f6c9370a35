## Tells what the player stands on, where Godot does not: on wheels, on springs, or by a game's own
## collision. Vectors are in the game's axes, and a 2D one has no Z.
extends RefCounted

const Space := preload("space.gd")

## The least upward part of a floor's normal.
const FLOOR_NORMAL := 0.7
## The shares of its weight that tell a body held up by a spring, and one that has been kicked off.
const HELD_WEIGHTS := 0.1
const KICK_WEIGHTS := 5.0
## A body that keeps its height over a floor for this long rides at that height.
const RIDE_SEC := 0.1
## The names that games give to their own flag for standing.
const FLOOR_FLAGS: Array[String] = [
	"on_floor", "on_ground", "grounded", "is_on_ground", "is_grounded", "_is_grounded"
]

var _space: Space
var _hz: int
var _is_top_down: bool
## Whether the game asks Godot if a character is on the floor.
var _asks_godot: bool
var _wheels: Array[Node]
var _flag := ""
var _has_slid := false
var _was_on_floor := false
var _before: Space.Motion
## The gap under the body on the last tick, and the one that it stands at.
var _gap := INF
var _ride_gap := 0.0
var _steady_ticks := 0
## How fast it rose on the last tick, and how hard it was pushed up, in its own weights.
var _rise := 0.0
var _push := 0.0
var _is_launched := false


func _init(space: Space, player: Node, setup: Dictionary, hz: int) -> void:
	_space = space
	_hz = hz
	_is_top_down = setup["is_top_down"] and player is Node2D
	_asks_godot = setup["asks_for_floor"]
	_wheels = space.wheels()
	if _wheels.is_empty() and (player is RigidBody2D or player is RigidBody3D):
		_wheels = _joined_bodies(player)
	for flag in FLOOR_FLAGS:
		if player.get(flag) is bool:
			_flag = flag


## Works out what a motion is on and against, and returns "floor", "air", or "free" for a player
## that nothing pulls down.
func read(player: Node, motion: Space.Motion) -> String:
	_has_slid = _has_slid or motion.has_slid
	if _before == null:
		_before = motion
	var footing := _footing(player, motion)
	_was_on_floor = footing == "floor"
	_before = motion
	return footing


func _footing(player: Node, motion: Space.Motion) -> String:
	var is_weightless := motion.kind == Space.Kind.RIGID and motion.gravity.is_zero_approx()
	var is_unknown := motion.kind == Space.Kind.OTHER and _flag == ""
	if _is_top_down or motion.is_floating:
		motion.is_on_wall = motion.is_on_wall or motion.is_on_floor or motion.is_on_ceiling
		return "free"
	if is_weightless and player is Node2D or is_unknown:
		return "free"
	var step := (motion.origin - _before.origin).dot(motion.up)
	var is_flagged: bool = _flag != "" and player.get(_flag) and step <= 0.1 * _space.reach
	if motion.kind == Space.Kind.OTHER:
		return "floor" if is_flagged else "air"
	if motion.kind == Space.Kind.CHARACTER and _has_slid and (_asks_godot or motion.is_on_floor):
		_asks_godot = true
		return "floor" if motion.is_on_floor else "air"
	if not _was_on_floor and not motion.is_on_ceiling:
		motion.is_on_ceiling = _gap_towards(motion, motion.up, _space.reach, false) < INF
	var is_standing := _is_touching_floor(motion)
	if motion.kind == Space.Kind.RIGID:
		is_standing = _is_sprung(motion) or is_standing
	else:
		is_standing = is_standing or is_flagged
	return "floor" if is_standing else "air"


## How far the body can move before it meets a surface that faces it, or INF.
func _gap_towards(motion: Space.Motion, way: Vector3, reach: float, is_contact: bool) -> float:
	var gap := INF
	for touch in _space.touches(way * reach, is_contact):
		var facing := -touch.normal.dot(way)
		if facing >= FLOOR_NORMAL:
			gap = touch.gap
		elif is_contact and absf(facing) < FLOOR_NORMAL:
			motion.is_on_wall = true
	return gap


func _is_touching_floor(motion: Space.Motion) -> bool:
	var reach := _space.reach
	var gap := _gap_towards(motion, -motion.up, reach, true)
	if gap == INF and motion.kind == Space.Kind.CHARACTER:
		gap = _gap_towards(motion, -motion.up, _space.spring_reach, false)
	var growth := gap - _gap if _gap < INF else INF
	_gap = gap
	var is_steady := absf(growth) * _hz < reach or motion == _before and gap <= reach
	_steady_ticks = _steady_ticks + 1 if is_steady else 0
	if _steady_ticks >= RIDE_SEC * _hz:
		_ride_gap = gap
	var excess := gap - _ride_gap
	# Within reach of a floor, a body may as well be leaving it or about to land.
	var is_staying := is_steady or _was_on_floor and growth * _hz < 10.0 * reach
	return excess <= 0.1 * reach or excess <= reach and is_staying


## Whether wheels or springs hold a rigid body up.
func _is_sprung(motion: Space.Motion) -> bool:
	if not _wheels.is_empty():
		return _wheels.any(_is_in_contact.bind(motion.up))
	var weight := motion.gravity.length()
	if is_zero_approx(weight):
		return false
	var rise := (motion.origin - _before.origin).dot(motion.up) * _hz
	var falling := _rise * maxf(1.0 - motion.damping / _hz, 0.0) - weight / _hz
	var push := (rise - falling) * _hz / weight
	_rise = rise
	var is_kicked := push > KICK_WEIGHTS + 3.0 * maxf(_push, 0.0)
	_is_launched = rise > 0.0 and (_is_launched or is_kicked)
	_push = push
	# A body that has not moved may only have yet to fall.
	if _is_launched or push < HELD_WEIGHTS or motion == _before:
		return false
	return _gap_towards(motion, -motion.up, _space.spring_reach, false) < INF


## The bodies that joints tie to a player, such as the wheels of a car in 2D.
func _joined_bodies(player: Node) -> Array[Node]:
	var bodies: Array[Node] = []
	var kind := "Joint2D" if player is Node2D else "Joint3D"
	for joint in player.get_parent().find_children("*", kind, true, false):
		var ends: Array = [joint.get(&"node_a"), joint.get(&"node_b")].map(joint.get_node_or_null)
		if player in ends:
			ends.erase(player)
			if ends[0] is RigidBody2D or ends[0] is RigidBody3D:
				bodies.append(ends[0])
	return bodies


func _is_in_contact(wheel: Variant, up: Vector3) -> bool:
	if not is_instance_valid(wheel) or not (wheel as Node).is_inside_tree():
		return false
	var node: Node = wheel
	if node is RigidBody2D or node is RigidBody3D:
		var down: Variant = _space.own_vector(-up * _space.reach)
		return node.call(&"test_move", node.get(&"global_transform"), down)
	return node.call(&"is_in_contact" if node is VehicleWheel3D else &"is_colliding")
