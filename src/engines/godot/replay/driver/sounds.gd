## Ends sounds by the game's time. Godot ends them by the real clock, and a game may wait for that.
extends RefCounted

var _fps: int
var _sounds: Array[Sound] = []


## A node that plays sounds.
class Sound:
	extends RefCounted

	var player: Node
	## The playback that is being timed.
	var playback: AudioStreamPlayback
	## The one that was last seen to start.
	var latest: AudioStreamPlayback
	var left_sec: float


func _init(tree: SceneTree, fps: int) -> void:
	_fps = fps
	tree.node_added.connect(_note_arrival)


func end_frame() -> void:
	for index in range(_sounds.size() - 1, -1, -1):
		var sound := _sounds[index]
		if not is_instance_valid(sound.player) or not sound.player.is_inside_tree():
			_sounds.remove_at(index)
		elif sound.playback != null or sound.player.call(&"has_stream_playback"):
			_update(sound)


func _note_arrival(node: Node) -> void:
	if node is AudioStreamPlayer or node is AudioStreamPlayer2D or node is AudioStreamPlayer3D:
		var sound := Sound.new()
		sound.player = node
		_sounds.append(sound)


func _update(sound: Sound) -> void:
	var player := sound.player
	var is_playing: bool = player.call(&"has_stream_playback")
	var playback: AudioStreamPlayback = player.call(&"get_stream_playback") if is_playing else null
	if playback == null:
		sound.playback = null
	elif playback != sound.latest:
		sound.latest = playback
		sound.left_sec = _length_sec(player)
		sound.playback = playback if sound.left_sec > 0.0 else null
	if sound.playback == null or not player.can_process() or player.get(&"stream_paused"):
		return
	# In this pass Godot would look whether the sound has ended.
	player.set_process_internal(false)
	var pitch: float = player.get(&"pitch_scale")
	sound.left_sec -= pitch / _fps
	if sound.left_sec <= 0.0:
		sound.playback = null
		player.call(&"stop")
		player.emit_signal(&"finished")


## How long a player's sound lasts, or 0 if it loops or does not tell.
func _length_sec(player: Node) -> float:
	var stream: AudioStream = player.get(&"stream")
	if stream == null or stream.get(&"loop") or stream.get(&"loop_mode"):
		return 0.0
	var is_plain := stream is AudioStreamWAV or stream is AudioStreamOggVorbis
	return stream.get_length() if is_plain or stream is AudioStreamMP3 else 0.0
