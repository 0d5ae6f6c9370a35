extends RefCounted
## A filter that keeps repeats out of the game's log.

## A notice is not repeated within this time.
const QUIET_MSEC := 60000
const MAX_REMEMBERED := 64

var _last := ""
## When each notice was last told.
var _told_msec: Dictionary = {}


## Returns whether a notice is news, and if so remembers it as told.
func admit(text: String) -> bool:
	var now_msec := Time.get_ticks_msec()
	var told_msec: int = _told_msec.get(text, -QUIET_MSEC)
	if text == _last or now_msec - told_msec < QUIET_MSEC:
		return false
	if _told_msec.size() >= MAX_REMEMBERED:
		_told_msec.clear()
	_last = text
	_told_msec[text] = now_msec
	return true
