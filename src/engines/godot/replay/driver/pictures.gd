## Draws the ticks whose pictures are asked for, in a window that nobody sees.
##
## The window takes no focus and lies far off the screen. One that is minimised would be cut to the
## screen's size, and a game may go by its size.
extends RefCounted

const Wire := preload("wire.gd")

const FAR_OFF := Vector2i(-20000, -20000)
## The longer side of a picture, at most.
const MAX_SIDE_PX := 960.0
const JPEG_QUALITY := 0.85

var _root: Window
var _wire: Wire
var _hz: int
## The ticks that have yet to be drawn, the last first.
var _ticks: Array
var _last_drawn_tick := -1


func _init(root: Window, wire: Wire, ticks: Array, hz: int) -> void:
	_root = root
	_wire = wire
	_hz = hz
	_ticks = ticks.duplicate()
	_ticks.reverse()
	RenderingServer.render_loop_enabled = false
	_keep_out_of_sight()
	# The root starts to listen to the system as it enters the tree.
	root.tree_entered.connect(_ignore_reported_sizes, CONNECT_ONE_SHOT)


func end_tick(tick: int) -> void:
	_keep_out_of_sight()
	if _ticks.is_empty() or tick < _ticks[-1]:
		return
	_ticks.pop_back()
	# Shaders and particles go by the time between two pictures.
	var image := _draw(float(tick - _last_drawn_tick) / _hz)
	_last_drawn_tick = tick
	var jpeg := image.save_jpg_to_buffer(JPEG_QUALITY)
	_wire.add({"picture": [tick, Marshalls.raw_to_base64(jpeg)]})
	_wire.send()


## Leaves the root at the size that it is given, as in a replay with no window.
##
## The system reports each size that the window has had, its first pixel included, and a report
## can come many ticks late.
func _ignore_reported_sizes() -> void:
	DisplayServer.window_set_rect_changed_callback(func(_rect: Rect2i) -> void: pass)


## A game's own settings may bring its window back, so this is done on every tick.
func _keep_out_of_sight() -> void:
	if DisplayServer.window_get_mode() != DisplayServer.WINDOW_MODE_WINDOWED:
		DisplayServer.window_set_mode(DisplayServer.WINDOW_MODE_WINDOWED)
	if DisplayServer.window_get_position() != FAR_OFF:
		DisplayServer.window_set_position(FAR_OFF)


func _draw(elapsed_sec: float) -> Image:
	var texture := _root.get_texture()
	var scale := minf(1.0, MAX_SIDE_PX / maxf(_root.size.x, _root.size.y))
	if _root.content_scale_mode != Window.CONTENT_SCALE_MODE_VIEWPORT:
		# No more of a 3D world is drawn than is kept. The game's own setting stays as it is.
		var rid := _root.get_viewport_rid()
		RenderingServer.viewport_set_scaling_3d_scale(rid, minf(scale, _root.scaling_3d_scale))
	# The game has been told of this frame already.
	RenderingServer.set_block_signals(true)
	RenderingServer.force_draw(false, elapsed_sec)
	RenderingServer.set_block_signals(false)
	var image := texture.get_image()
	var is_linear := image.get_format() in [Image.FORMAT_RGBH, Image.FORMAT_RGBAH]
	image.convert(Image.FORMAT_RGB8)
	if is_linear:
		image.linear_to_srgb()
	scale = MAX_SIDE_PX / maxf(image.get_width(), image.get_height())
	if scale < 1.0:
		image.resize(roundi(image.get_width() * scale), roundi(image.get_height() * scale))
	return image
