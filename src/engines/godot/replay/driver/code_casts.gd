## What a traced script calls in place of a method that casts. Each function calls that method of
## `object`, reports the cast, and gives back the answer. `caller` is the script's own object.
extends RefCounted

const Space := preload("space.gd")
const Trace := preload("trace.gd")
const Wire := preload("wire.gd")

## How many casts are reported in a tick: of the player's, and of all others.
const MAX_OWN := 48
const MAX_OTHERS := 8

## Absent until the first player has been found.
static var space: Space
static var wire: Wire
static var _own_count := 0
static var _other_count := 0


static func end_tick() -> void:
	_own_count = 0
	_other_count = 0


static func move_and_collide(point: int, caller: Object, object: Object, given: Array) -> Variant:
	var is_wanted := _is_wanted(caller, object)
	var from: Variant = object.get(&"global_transform") if is_wanted else null
	var hit: Object = object.callv(&"move_and_collide", given)
	if is_wanted:
		var is_test: bool = given.size() > 1 and given[1]
		var name := "move_and_collide (test only)" if is_test else "move_and_collide"
		_report_move([point, name, not is_test], object, from, given[0], hit)
	return hit


static func move_and_collide_2d(
	point: int, caller: Object, object: Object, given: Array
) -> KinematicCollision2D:
	return move_and_collide(point, caller, object, given)


static func move_and_collide_3d(
	point: int, caller: Object, object: Object, given: Array
) -> KinematicCollision3D:
	return move_and_collide(point, caller, object, given)


static func test_move(point: int, caller: Object, object: Object, given: Array) -> bool:
	var is_wanted := _is_wanted(caller, object)
	if is_wanted:
		_ask_for_hit(given, "KinematicCollision")
	var has_hit: bool = object.callv(&"test_move", given)
	if is_wanted:
		var hit: Object = given[2] if has_hit else null
		_report_move([point, "test_move", false], object, given[0], given[1], hit)
	return has_hit


static func body_test_motion(point: int, caller: Object, object: Object, given: Array) -> bool:
	var id: int = object.call(&"body_get_object_instance_id", given[0])
	var body := instance_from_id(id)
	var is_wanted := body != null and _is_wanted(caller, body)
	if is_wanted:
		_ask_for_hit(given, "PhysicsTestMotionResult")
	var has_hit: bool = object.callv(&"body_test_motion", given)
	if is_wanted:
		var query: Object = given[1]
		var hit: Object = given[2] if has_hit else null
		var head := [point, "body_test_motion", false]
		_report_move(head, body, query.get(&"from"), query.get(&"motion"), hit)
	return has_hit


static func intersect_ray(point: int, caller: Object, object: Object, given: Array) -> Dictionary:
	var found: Dictionary = object.callv(&"intersect_ray", given)
	if _is_wanted(caller, object):
		var query: Object = given[0]
		var hit: Variant = null
		if not found.is_empty():
			hit = [_name_of(found["collider"]), found["position"], found["normal"]]
		_report([point, "intersect_ray", false], [query.get(&"from"), query.get(&"to"), null, hit, null])
	return found


static func cast_motion(
	point: int, caller: Object, object: Object, given: Array
) -> PackedFloat32Array:
	var shares: PackedFloat32Array = object.callv(&"cast_motion", given)
	if _is_wanted(caller, object) and shares.size() == 2:
		var query: Object = given[0]
		var hit: Variant = _hit_at(object, query, shares[1]) if shares[0] < 1.0 else null
		_report_query([point, "cast_motion", false], query, hit, shares[0])
	return shares


static func get_rest_info(point: int, caller: Object, object: Object, given: Array) -> Dictionary:
	var found: Dictionary = _overlap(point, &"get_rest_info", caller, object, given)
	return found


static func intersect_shape(
	point: int, caller: Object, object: Object, given: Array
) -> Array[Dictionary]:
	return _overlap(point, &"intersect_shape", caller, object, given)


static func collide_shape(point: int, caller: Object, object: Object, given: Array) -> Array:
	return _overlap(point, &"collide_shape", caller, object, given)


static func collide_shape_2d(
	point: int, caller: Object, object: Object, given: Array
) -> Array[Vector2]:
	return _overlap(point, &"collide_shape", caller, object, given)


static func collide_shape_3d(
	point: int, caller: Object, object: Object, given: Array
) -> Array[Vector3]:
	return _overlap(point, &"collide_shape", caller, object, given)


static func force_raycast_update(point: int, caller: Object, object: Object, _given: Array) -> void:
	object.call(&"force_raycast_update")
	_report_node(point, caller, object)


static func force_shapecast_update(
	point: int, caller: Object, object: Object, _given: Array
) -> void:
	object.call(&"force_shapecast_update")
	_report_node(point, caller, object)


## Whether a cast is in the player's space, and there is room for it.
static func _is_wanted(caller: Object, object: Object) -> bool:
	if space == null or Trace.is_early or not Trace.is_on_main_thread():
		return false
	var dimensions := space.node_class.right(2)
	var is_node := object.is_class(space.node_class) and (object as Node).is_inside_tree()
	if not is_node and not object.is_class("PhysicsDirectSpaceState" + dimensions):
		return false
	if Trace.is_players(caller) or is_node and Trace.is_players(object):
		_own_count += 1
		return _own_count <= MAX_OWN
	_other_count += 1
	return _other_count <= MAX_OTHERS


## Gives a test's arguments an object to describe the hit in, unless they have one.
static func _ask_for_hit(given: Array, type: String) -> void:
	if given.size() == 2:
		given.append(null)
	if given[2] == null:
		given[2] = ClassDB.instantiate(type + space.node_class.right(2))


static func _name_of(collider: Variant) -> String:
	return String((collider as Node).name) if is_instance_valid(collider) and collider is Node else ""


## `head` has the tracepoint, the cast's name and whether it moves a body. `course` has its ends,
## its shape's id and pose, what it met, and how far it came. Any but the ends may be null.
static func _report(head: Array, course: Array) -> void:
	wire.add({"code_cast": head + course})


static func _report_move(
	head: Array, body: Object, from: Variant, by: Variant, met: Object
) -> void:
	var parts := space.parts_of(body as Node)
	var pose: Variant = from if parts.is_empty() else from * parts[0][1]
	var shape: Variant = null if parts.is_empty() else [parts[0][0], pose]
	var start: Variant = pose["origin"]
	var motion: Variant = type_convert(by, typeof(start))
	var hit: Variant = null
	var travel: Variant = null
	if met != null:
		var is_result := met.has_method(&"get_collision_point")
		var place: Variant = met.call(&"get_collision_point" if is_result else &"get_position")
		var normal: Variant = met.call(&"get_collision_normal" if is_result else &"get_normal")
		hit = [_name_of(met.call(&"get_collider")), place, normal]
		travel = met.call(&"get_travel")
	_report(head, [start, start + motion, shape, hit, travel])


static func _report_query(head: Array, query: Object, hit: Variant, share: float) -> void:
	var pose: Variant = query.get(&"transform")
	var motion: Variant = query.get(&"motion")
	var resource: Resource = query.get(&"shape")
	var shape: Variant = [space.id_of(resource), pose] if resource != null else null
	_report(head, [pose["origin"], pose["origin"] + motion, shape, hit, motion * share])


static func _overlap(
	point: int, method: StringName, caller: Object, state: Object, given: Array
) -> Variant:
	var found: Variant = state.callv(method, given)
	if _is_wanted(caller, state):
		var query: Object = given[0]
		var hit: Variant = _hit_at(state, query, 0.0) if len(found) > 0 else null
		_report_query([point, method, false], query, hit, 0.0)
	return found


## What a query's shape touches after a share of its motion. The query is left as it was.
static func _hit_at(state: Object, query: Object, share: float) -> Array:
	var pose: Variant = query.get(&"transform")
	var motion: Variant = query.get(&"motion")
	var moved: Variant = pose
	moved["origin"] += motion * share
	query.set(&"transform", moved)
	query.set(&"motion", motion * 0.0)
	var rest: Dictionary = state.call(&"get_rest_info", query)
	var overlaps: Array = state.call(&"intersect_shape", query, 1)
	query.set(&"transform", pose)
	query.set(&"motion", motion)
	if rest.is_empty():
		var collider: Variant = overlaps[0]["collider"] if not overlaps.is_empty() else null
		return [_name_of(collider), moved["origin"], motion * 0.0]
	var id: int = rest["collider_id"]
	return [_name_of(instance_from_id(id)), rest["point"], rest["normal"]]


static func _report_node(point: int, caller: Object, object: Object) -> void:
	if _is_wanted(caller, object):
		var cast := space.describe_cast(object as Node)
		var shape: Variant = null
		var travel: Variant = null
		if cast[3] != null:
			shape = [cast[3], object.get(&"global_transform")]
			travel = (cast[2] - cast[1]) * object.call(&"get_closest_collision_safe_fraction")
		_report([point, cast[0], false], [cast[1], cast[2], shape, cast[4], travel])
