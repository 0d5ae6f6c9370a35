extends Node
## The calls of the Feelbench autoload that make shapes, hits, verdicts and gauges to report.
##
## Shapes are in Godot's own axes. A point is a [Vector3] in metres, or a [Vector2] in pixels.

const CM_PER_M := 100.0
## The depth with which a rectangle of a 2D game is drawn.
const RECT_DEPTH_CM := 4.0


## Returns a box, from its centre, its full size and its turn about Y.
func box(centre: Vector3, size: Vector3, yaw_rad: float = 0.0) -> Dictionary:
	return {
		"shape": "box",
		"at_cm": _point_cm(centre),
		"size_cm": _numbers(Vector3(size.x, size.z, size.y), CM_PER_M),
		"yaw_deg": _finite(rad_to_deg(yaw_rad)),
	}


## Returns a box of a 2D game. A pixel is drawn as a centimetre.
func rect(centre: Vector2, size: Vector2) -> Dictionary:
	var size_cm: Variant = _numbers(Vector3(size.x, RECT_DEPTH_CM, size.y))
	return {"shape": "box", "at_cm": _point_cm(centre), "size_cm": size_cm}


## Returns a ball, or a disc of a 2D game.
func sphere(centre: Variant, radius: float) -> Dictionary:
	return {"shape": "sphere", "at_cm": _point_cm(centre), "radius_cm": _length_cm(radius, centre)}


## Returns an upright capsule, whose height includes its caps.
func capsule(centre: Variant, radius: float, height: float) -> Dictionary:
	var keys := {"shape": "capsule", "height_cm": _length_cm(height, centre)}
	return sphere(centre, radius).merged(keys, true)


## Returns an upright cylinder.
func cylinder(centre: Variant, radius: float, height: float) -> Dictionary:
	return capsule(centre, radius, height).merged({"shape": "cylinder", "form": "cylinder"}, true)


## Returns a guide line.
func line(from: Variant, to: Variant) -> Dictionary:
	return {"shape": "line", "at_cm": _point_cm(from), "to_cm": _point_cm(to)}


## Returns a level square that reaches [param radius] to each side, such as a step ceiling.
func plane(centre: Variant, radius: float) -> Dictionary:
	return sphere(centre, radius).merged({"shape": "plane"}, true)


## Returns text at a point.
func label(point: Variant, text: String) -> Dictionary:
	return {"shape": "label", "at_cm": _point_cm(point), "text": text}


## Returns triangles for the scenery, with three points for each, as [method Mesh.get_faces] gives.
func mesh(faces: PackedVector3Array) -> Dictionary:
	return {"shape": "mesh", "vertices_cm": Array(faces).map(_point_cm)}


## Returns a shape with more to it. [param details] may hold a "name", a "colour" as a [Color], a
## "role" ("actor", "held" or "guide"), and a "rotation" as a [Quaternion] or in 2D as an angle.
func styled(shape: Dictionary, details: Dictionary) -> Dictionary:
	var keys := shape.merged(details, true)
	if keys.get("colour") is Color:
		var colour: Color = keys["colour"]
		keys["colour"] = "#" + colour.to_html(false)
	if keys.get("rotation") is float:
		var angle_rad: float = keys["rotation"]
		keys["rotation"] = Quaternion(Vector3.FORWARD, angle_rad)
	if keys.get("rotation") is Quaternion:
		var turn: Quaternion = keys["rotation"]
		keys["rotation"] = [turn.x, -turn.z, turn.y, turn.w] if turn.is_finite() else null
	return keys


## Returns what came of a cast: "accepted", "blocks" or "dropped", a word for the rule that decided,
## a sentence, and each [method gauge] that had a part in it.
func verdict(word: String, reason: String, text: String = "", gauges: Array = []) -> Dictionary:
	return {"verdict": word, "reason": reason, "text": text, "gauges": gauges}


## Returns a number that decided something, with the name of the CVar that limits it. With two
## points it is a dimension line between them. [param details] may hold a "limit" and a "unit".
func gauge(
	key: String,
	number: float,
	cvar: String = "",
	from: Variant = null,
	to: Variant = null,
	details: Dictionary = {}
) -> Dictionary:
	var keys := {"name": key, "value": _finite(number), "cvar": cvar}
	if from != null and to != null:
		var unit := "px" if from is Vector2 else "m"
		keys.merge({"from_cm": _point_cm(from), "to_cm": _point_cm(to), "unit": unit})
	return keys.merged(details, true)


## Returns what a cast met.
func hit(body_name: Variant, point: Variant, normal: Variant) -> Dictionary:
	return {"body": str(body_name), "at_cm": _point_cm(point), "normal": _numbers(_z_up(normal))}


## Returns the number, or null for one that JSON cannot hold.
static func _finite(number: Variant) -> Variant:
	var as_float: float = type_convert(number, TYPE_FLOAT)
	return number if is_finite(as_float) else null


## Returns a length as the protocol has it, in the unit of a point that it goes with.
static func _length_cm(length: float, point: Variant) -> Variant:
	return _finite(length if point is Vector2 else length * CM_PER_M)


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
