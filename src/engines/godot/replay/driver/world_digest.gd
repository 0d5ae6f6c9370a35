## Sums up what a player would see and a run does not record: the camera, and how every node stands.
## It tells a value that changes only those from one that changes nothing.
extends RefCounted

## How many times in a run every node is looked at.
const LOOKS := 4
## The player's own nodes are looked at this often, so that a brief squash is seen.
const PLAYER_LOOK_TICKS := 3

var value := 0
var _root: Window
var _ticks: Array[int] = []


func _init(tree: SceneTree, last_tick: int) -> void:
	_root = tree.root
	for look in LOOKS:
		_ticks.append(roundi(last_tick * (look + 1.0) / LOOKS))
	tree.node_removed.connect(_note_removal)


func add(tick: int, player: Node) -> void:
	var camera := _root.get_camera_3d()
	var seen: Array = [value, _root.canvas_transform]
	if camera != null:
		seen.append_array([camera.get_camera_transform(), camera.fov, camera.size])
	var outer := _root if tick in _ticks else player if tick % PLAYER_LOOK_TICKS == 0 else null
	if outer != null:
		for node: Node in [outer] + outer.find_children("*", "", true, false):
			seen.append([_pose_of(node), _tint_of(node)])
	value = hash(seen)


## A bullet may come and go between two looks.
func _note_removal(node: Node) -> void:
	value = hash([value, _pose_of(node)])


func _tint_of(node: Node) -> Variant:
	var item := node as CanvasItem
	if item != null:
		return [item.visible, item.modulate, item.self_modulate, item.z_index]
	return (node as Node3D).visible if node is Node3D else false


func _pose_of(node: Node) -> Variant:
	if node is Control:
		return [(node as Control).get_transform(), (node as Control).size]
	if node is AnimatedSprite2D or node is AnimatedSprite3D:
		return [node.get(&"transform"), node.get(&"frame"), node.get(&"frame_progress")]
	if node is AnimationPlayer:
		var player := node as AnimationPlayer
		return player.current_animation_position if player.is_playing() else -1.0
	if node is Skeleton3D:
		var skeleton := node as Skeleton3D
		return range(skeleton.get_bone_count()).map(skeleton.get_bone_pose)
	return node.get(&"transform") if node is Node2D or node is Node3D else null
