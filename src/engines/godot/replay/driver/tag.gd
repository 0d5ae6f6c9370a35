## A few words over the game's picture. They are no node, so the game cannot tell that they exist.
extends RefCounted

const TOP_LAYER := 1 << 20
const PLATE := Color(0.05, 0.05, 0.07, 0.8)
## How many lines of the tag would fill the window's height, and how many of the countdown.
const TAG_LINES := 36.0
const COUNTDOWN_LINES := 4.0
const LEAST_FONT_SIZE := 8

var _root: Window
var _canvas := RenderingServer.canvas_create()
var _item := RenderingServer.canvas_item_create()


func _init(root: Window) -> void:
	_root = root
	RenderingServer.viewport_attach_canvas(root.get_viewport_rid(), _canvas)
	RenderingServer.viewport_set_canvas_stacking(root.get_viewport_rid(), _canvas, TOP_LAYER, 0)
	RenderingServer.canvas_item_set_parent(_item, _canvas)


## Shows a tag at the bottom of the window and a countdown in its middle. Either may be empty.
func show(tag: String, countdown: String) -> void:
	RenderingServer.canvas_item_clear(_item)
	_write(tag, TAG_LINES, Vector2(0.5, 1.0))
	_write(countdown, COUNTDOWN_LINES, Vector2(0.5, 0.3))


func _write(text: String, lines: float, anchor: Vector2) -> void:
	if text == "":
		return
	var room := _root.get_visible_rect().size
	var font := ThemeDB.fallback_font
	var font_size := maxi(roundi(room.y / lines), LEAST_FONT_SIZE)
	var margin := Vector2(0.5, 0.2) * font_size
	var centred := HORIZONTAL_ALIGNMENT_CENTER
	var size := font.get_multiline_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, room.x, font_size)
	var corner := ((room - size - 2.0 * margin) * anchor).round()
	RenderingServer.canvas_item_add_rect(_item, Rect2(corner, size + 2.0 * margin), PLATE)
	var start := corner + margin + Vector2(0.0, font.get_ascent(font_size))
	font.draw_multiline_string(_item, start.round(), text, centred, size.x + 1.0, font_size)
