## Keeps a game in a window to its true speed. With a fixed frame rate, Godot itself never waits.
extends RefCounted

## Time that is lost beyond this is not made up for.
const MAX_DEBT_USEC := 500_000
## A picture is begun this long after the last, however far behind the game is.
const MAX_UNDRAWN_USEC := 100_000

var _frame_usec: float
var _due_usec := 0.0
var _drawn_usec := 0


func _init(fps: int) -> void:
	_frame_usec = 1e6 / fps


## Waits until the next frame is due. A game that is behind skips pictures, and never ticks.
func keep_to_clock() -> void:
	var now_usec := Time.get_ticks_usec()
	_due_usec = maxf(_due_usec + _frame_usec, now_usec - MAX_DEBT_USEC)
	if RenderingServer.render_loop_enabled:
		_drawn_usec = now_usec
	var is_overdue := now_usec - _drawn_usec > MAX_UNDRAWN_USEC
	RenderingServer.render_loop_enabled = now_usec < _due_usec or is_overdue
	if now_usec < _due_usec:
		OS.delay_usec(int(_due_usec) - now_usec)
