## Does what Godot does as it draws a frame, since a replay draws none and a slow window skips some.
extends RefCounted

const StandIn := preload("stand_in.gd")

var _notifiers: Array[Node] = []


func _init(tree: SceneTree) -> void:
	tree.node_added.connect(_note_arrival)


## The size that the project's window opens at.
static func first_size() -> Vector2i:
	var size := Vector2i.ZERO
	for axis in 2:
		var side: String = ["width", "height"][axis]
		var stem := "display/window/size/"
		var forced: int = ProjectSettings.get_setting_with_override(stem + "window_%s_override" % side)
		var usual: int = ProjectSettings.get_setting_with_override(stem + "viewport_" + side)
		size[axis] = forced if forced > 0 else usual
	return size


func end_frame() -> void:
	var is_drawn := RenderingServer.render_loop_enabled and DisplayServer.window_can_draw()
	if not is_drawn:
		RenderingServer.frame_pre_draw.emit()
	var kept: Array[Node] = []
	var notifiers := _notifiers
	# What a notifier's signal adds is looked at in the next frame.
	_notifiers = []
	for notifier: Variant in notifiers:
		if is_instance_valid(notifier):
			var node: Node = notifier
			if node.is_inside_tree():
				kept.append(node)
				_update(node)
	_notifiers = kept + _notifiers
	if not is_drawn:
		RenderingServer.frame_post_draw.emit()


func _note_arrival(node: Node) -> void:
	if node is VisibleOnScreenNotifier2D or node is VisibleOnScreenNotifier3D:
		if node.has_meta(StandIn.ON_SCREEN):
			node.remove_meta(StandIn.ON_SCREEN)
		_notifiers.append(node)


func _update(notifier: Node) -> void:
	var is_seen := false
	# Godot's own calls are cut off, since they come only with the frames that it draws.
	if notifier is VisibleOnScreenNotifier2D:
		var flat := notifier as VisibleOnScreenNotifier2D
		var item := flat.get_canvas_item()
		RenderingServer.canvas_item_set_visibility_notifier(item, false, Rect2(), Callable(), Callable())
		is_seen = _is_seen_2d(flat)
	else:
		var solid := notifier as VisibleOnScreenNotifier3D
		if DisplayServer.get_name() != "headless":
			RenderingServer.visibility_notifier_set_callbacks(solid.get_base(), Callable(), Callable())
		is_seen = _is_seen_3d(solid)
	if is_seen != notifier.has_meta(StandIn.ON_SCREEN):
		_tell(notifier, is_seen)


func _tell(notifier: Node, is_seen: bool) -> void:
	if is_seen:
		notifier.set_meta(StandIn.ON_SCREEN, true)
	else:
		notifier.remove_meta(StandIn.ON_SCREEN)
	notifier.emit_signal(&"screen_entered" if is_seen else &"screen_exited")
	if is_instance_valid(notifier) and "enable_node_path" in notifier:
		var path: NodePath = notifier.get(&"enable_node_path")
		var target := notifier.get_node_or_null(path)
		var modes := [Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS, Node.PROCESS_MODE_WHEN_PAUSED]
		if target != null:
			var mode: int = modes[notifier.get(&"enable_mode")] if is_seen else Node.PROCESS_MODE_DISABLED
			target.process_mode = mode as Node.ProcessMode


func _is_seen_2d(notifier: VisibleOnScreenNotifier2D) -> bool:
	var in_viewport := notifier.get_global_transform_with_canvas() * notifier.rect
	return notifier.is_visible_in_tree() and notifier.get_viewport_rect().intersects(in_viewport, true)


func _is_seen_3d(notifier: VisibleOnScreenNotifier3D) -> bool:
	var camera := notifier.get_viewport().get_camera_3d()
	if camera == null or not notifier.is_visible_in_tree() or notifier.layers & camera.cull_mask == 0:
		return false
	var box := notifier.global_transform * notifier.aabb
	for plane in camera.get_frustum():
		if plane.distance_to(box.get_center()) > plane.normal.abs().dot(box.size / 2.0):
			return false
	return true
