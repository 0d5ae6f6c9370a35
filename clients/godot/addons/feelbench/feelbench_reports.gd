extends Node
## The calls of the Feelbench autoload that report: signals, states, events and shapes.
##
## Shapes are in Godot's own axes. A point is a [Vector3] in metres, or a [Vector2] in pixels.

const CM_PER_M := 100.0
## The depth with which a rectangle of a 2D game is drawn.
const RECT_DEPTH_CM := 4.0

var _is_active := OS.is_debug_build()
## What has been reported on this tick, as the protocol's frame. In a replay, Feelbench's driver
## reads it by this name.
var _frame: Dictionary = {}
## The protocol's message with the scenery, or nothing if the game has given none.
var _scenery: Dictionary = {}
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


## Returns a box for [method actor], [method body], [method sweep] and [method scenery], from its
## centre, its full size and its turn about Y.
func box(centre: Vector3, size: Vector3, yaw_rad: float = 0.0) -> Dictionary:
	return {
		"at_cm": _point_cm(centre),
		"size_cm": _numbers(Vector3(size.x, size.z, size.y), CM_PER_M),
		"yaw_deg": _finite(rad_to_deg(yaw_rad)),
	}


## Returns a box of a 2D game. A pixel is drawn as a centimetre.
func rect(centre: Vector2, size: Vector2) -> Dictionary:
	return {"at_cm": _point_cm(centre), "size_cm": _numbers(Vector3(size.x, RECT_DEPTH_CM, size.y))}


## Returns what a cast met, for [method ray] and [method sweep].
func hit(body_name: Variant, point: Variant, normal: Variant) -> Dictionary:
	return {"body": str(body_name), "at_cm": _point_cm(point), "normal": _numbers(_z_up(normal))}


## Reports the player's body, which the camera follows.
func actor(own_box: Dictionary) -> void:
	_add_shape({"shape": "actor"}, own_box)


## Reports anything else that moves.
func body(own_box: Dictionary) -> void:
	_add_shape({"shape": "box"}, own_box)


## Reports a ray that was cast. [param met] is a [method hit], or null.
func ray(key: String, from: Variant, to: Variant, met: Variant = null) -> void:
	var start := {"at_cm": _point_cm(from)}
	_add_shape({"shape": "ray", "name": key, "to_cm": _point_cm(to), "hit": met}, start)


## Reports a box that was swept until its centre was at [param to].
func sweep(key: String, own_box: Dictionary, to: Variant, met: Variant = null) -> void:
	_add_shape({"shape": "sweep", "name": key, "to_cm": _point_cm(to), "hit": met}, own_box)


## Reports the boxes that stand still, in place of the last. Each editor that connects is sent them.
func scenery(boxes: Array) -> void:
	_scenery = {"type": "scenery", "boxes": boxes}
	_is_scenery_due = true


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


## Returns the number, or null for one that JSON cannot hold.
static func _finite(number: Variant) -> Variant:
	var as_float: float = type_convert(number, TYPE_FLOAT)
	return number if is_finite(as_float) else null


## Returns a point as the protocol has it.
static func _point_cm(point: Variant) -> Variant:
	return _numbers(_z_up(point), 1.0 if point is Vector2 else CM_PER_M)


## Returns a vector of Godot's, in 2D or 3D, in the protocol's axes.
static func _z_up(vector: Variant) -> Vector3:
	if vector is Vector2:
		var flat: Vector2 = vector
		return Vector3(flat.x, 0.0, -flat.y)
	var solid: Vector3 = vector
	return Vector3(solid.x, -solid.z, solid.y)


## Returns a scaled vector as a list, or null for one that JSON cannot hold.
static func _numbers(vector: Vector3, scale: float = 1.0) -> Variant:
	if not vector.is_finite():
		return null
	return [vector.x * scale, vector.y * scale, vector.z * scale]
