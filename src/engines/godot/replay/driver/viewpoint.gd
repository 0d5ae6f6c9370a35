## Reports the camera that the player is seen through, with its smoothing and its shake.
extends RefCounted

const Wire := preload("wire.gd")

const WHOLE_WINDOW: Array[Vector2] = [Vector2.ZERO, Vector2.ONE]

var _root: Window
var _wire: Wire


func _init(root: Window, wire: Wire) -> void:
	_root = root
	_wire = wire


## `player` may be null.
func report(player: Node, is_flat: bool) -> void:
	var viewport := player.get_viewport() if player != null else _root
	var lens := _lens_2d(viewport) if is_flat else _lens_3d(viewport.get_camera_3d())
	if not lens.is_empty():
		lens.append(_root.get_visible_rect().size.aspect())
		lens.append(WHOLE_WINDOW if viewport == _root else _corners_of(viewport))
		_wire.add({"camera": lens})


## The camera's pose, whether it has perspective, half of what it sees, and its zoom.
func _lens_2d(viewport: Viewport) -> Array:
	var canvas := viewport.canvas_transform
	if is_zero_approx(canvas.determinant()):
		return []
	var half_size := viewport.get_visible_rect().size / 2.0
	var pose := canvas.affine_inverse().translated_local(half_size)
	return [pose, false, half_size * pose.get_scale().abs(), canvas.y.length()]


func _lens_3d(camera: Camera3D) -> Array:
	if camera == null:
		return []
	var projection := camera.get_camera_projection()
	var half_view := Vector2(1.0 / projection.x.x, 1.0 / projection.y.y)
	var has_perspective := camera.projection != Camera3D.PROJECTION_ORTHOGONAL
	var setting := camera.fov if has_perspective else camera.size
	return [camera.get_camera_transform(), has_perspective, half_view, setting]


## Where an inner viewport is in the window, as shares of that.
func _corners_of(viewport: Viewport) -> Array[Vector2]:
	var container := viewport.get_parent() as SubViewportContainer
	if container == null:
		return WHOLE_WINDOW
	var size := container.size if container.stretch else viewport.get_visible_rect().size
	var rect := container.get_global_transform_with_canvas() * Rect2(Vector2.ZERO, size)
	var window := _root.get_visible_rect().size
	return [rect.position / window, rect.end / window]
