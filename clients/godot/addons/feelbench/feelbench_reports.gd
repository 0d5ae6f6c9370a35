extends "feelbench_shapes.gd"
## The calls of the Feelbench autoload that report: signals, states, events, shapes and casts.

## The most vertices of a mesh, and the most other shapes, that one message of scenery takes.
const MAX_MESSAGE_VERTICES := 2400
const MAX_MESSAGE_SHAPES := 400

var _is_active := OS.is_debug_build()
## What has been reported on this tick, as the protocol's frame. In a replay, Feelbench's driver
## reads it by this name.
var _frame: Dictionary = {}
## The protocol's messages with the scenery, or none if the game has given none.
var _scenery: Array[Dictionary] = []
var _is_scenery_due := false


## Reports a number or a boolean to plot. A name that ends in a unit, such as "height_m", is shown
## with that unit.
func plot(key: String, number: Variant) -> void:
	_put("signals", key, _finite(number))


## Reports the state that something is in, as text or a number. It is drawn as a band.
func state(key: String, text: Variant) -> void:
	_put("states", key, text)


## Reports something that happened, with a sentence that says why and the CVars that decided it.
## An alarm stands out in the editor.
func event(
	kind: String, reason: String, text: String = "", cvars: Array = [], alarm: bool = false
) -> void:
	_append("events", {"kind": kind, "reason": reason, "text": text, "cvars": cvars, "alarm": alarm})


## Has a signal plotted with a guide line at the value of a CVar.
func limit(key: String, cvar: String) -> void:
	_put("limits", key, cvar)


## Reports a [method gauge] that belongs to no cast.
func measure(own_gauge: Dictionary) -> void:
	_append("gauges", own_gauge)


## Reports the player's body, which the camera follows.
func actor(shape: Dictionary) -> void:
	var is_box: bool = shape.get("shape", "box") == "box"
	_add_shape({"shape": "actor"} if is_box else {"role": "actor"}, shape)


## Reports any other shape of this tick.
func body(shape: Dictionary) -> void:
	_add_shape({}, shape.merged({"shape": "box"}))


## Reports a ray that was cast. [param met] is a [method hit] or null, and [param outcome] a
## [method verdict].
func ray(
	key: String, from: Variant, to: Variant, met: Variant = null, outcome: Dictionary = {}
) -> void:
	_add_shape(outcome.merged({"shape": "ray", "name": key, "hit": met}), line(from, to))


## Reports a solid that was swept until its centre was at [param to].
func sweep(
	key: String, shape: Dictionary, to: Variant, met: Variant = null, outcome: Dictionary = {}
) -> void:
	var keys := {"shape": "sweep", "name": key, "to_cm": _point_cm(to), "hit": met}
	_add_shape(outcome.merged(keys), shape)


## Reports where the player is, and whether it is on the floor. A replay finds that out by itself.
func player(point: Variant, stands: Variant = null, on_wall: bool = false) -> void:
	if _is_active:
		_frame["player"] = {"at_cm": _point_cm(point), "stands": stands, "on_wall": on_wall}


## Reports the [Camera3D] or the [Camera2D] that the game is seen through. A replay finds that too.
func camera(node: Node) -> void:
	if not _is_active:
		return
	var view := node.get_viewport().get_visible_rect().size
	var keys := {"aspect": _finite(view.aspect())}
	if node is Camera3D:
		var solid := node as Camera3D
		var pose := solid.global_transform
		keys["at_cm"] = _point_cm(pose.origin)
		keys["target_cm"] = _point_cm(pose.origin - pose.basis.z)
		keys["up"] = _numbers(_z_up(pose.basis.y))
		keys["fov_deg"] = solid.fov
		if solid.projection == Camera3D.PROJECTION_ORTHOGONAL:
			keys["height_cm"] = solid.size * CM_PER_M
	elif node is Camera2D:
		var flat := node as Camera2D
		var middle := _z_up(flat.get_screen_center_position())
		keys["at_cm"] = _numbers(middle - Vector3(0.0, CM_PER_M, 0.0))
		keys["target_cm"] = _numbers(middle)
		keys["height_cm"] = _finite(view.y / flat.zoom.y)
	_frame["camera"] = keys


## Reports the shapes that stand still, in place of the last. Each editor is sent them.
func scenery(shapes: Array) -> void:
	var solids := shapes.filter(func(shape: Dictionary) -> bool: return not shape.has("vertices_cm"))
	_scenery = []
	for start in range(0, maxi(solids.size(), 1), MAX_MESSAGE_SHAPES):
		_add_scenery(solids.slice(start, start + MAX_MESSAGE_SHAPES))
	for shape: Dictionary in shapes:
		var vertices: Array = shape.get("vertices_cm", [])
		for start in range(0, vertices.size(), MAX_MESSAGE_VERTICES):
			var piece := {"vertices_cm": vertices.slice(start, start + MAX_MESSAGE_VERTICES)}
			_add_scenery([shape.merged(piece, true)])
	_is_scenery_due = true


func _add_scenery(shapes: Array) -> void:
	_scenery.append({"type": "scenery", "boxes": shapes, "append": not _scenery.is_empty()})


func _put(part: String, key: String, item: Variant) -> void:
	if _is_active:
		var items: Dictionary = _frame.get(part, {})
		items[key] = item
		_frame[part] = items


func _append(part: String, item: Dictionary) -> void:
	if _is_active:
		var items: Array = _frame.get(part, [])
		items.append(item)
		_frame[part] = items


func _add_shape(shape: Dictionary, place: Dictionary) -> void:
	shape.merge(place)
	_append("shapes", shape)
