## Sums up what a player would see and a run does not record: the camera, and how every node stands.
## It tells a value that changes only those from one that changes nothing.
extends RefCounted

## How many times in a run every node is looked at.
const LOOKS := 4

var value := 0
var _root: Window
var _ticks: Array[int] = []


func _init(root: Window, last_tick: int) -> void:
	_root = root
	for look in LOOKS:
		_ticks.append(roundi(last_tick * (look + 1.0) / LOOKS))


func add(tick: int) -> void:
	var camera := _root.get_camera_3d()
	var seen: Array = [value, _root.canvas_transform]
	if camera != null:
		seen.append_array([camera.get_camera_transform(), camera.fov, camera.size])
	if tick in _ticks:
		for node in _root.find_children("*", "", true, false):
			seen.append(_look_of(node))
	value = hash(seen)


func _look_of(node: Node) -> Variant:
	if node is AnimatedSprite2D or node is AnimatedSprite3D:
		return [node.get(&"transform"), node.get(&"frame"), node.get(&"frame_progress")]
	if node is AnimationPlayer:
		var player := node as AnimationPlayer
		return player.current_animation_position if player.is_playing() else -1.0
	if node is Skeleton3D:
		var skeleton := node as Skeleton3D
		return range(skeleton.get_bone_count()).map(skeleton.get_bone_pose)
	return node.get(&"transform") if node is Node2D or node is Node3D else null
