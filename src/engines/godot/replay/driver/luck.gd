## Godot's global random functions, with a stream that only the game's scripts draw from.
##
## Each GPUParticles node takes one more number from the global stream with a window than with none.
## So before each call the global stream is put where the scripts left it, and they get the numbers
## that Godot's own functions would give if the engine took none.
extends RefCounted

## No function takes more numbers than this for one value.
const MAX_DRAWS := 16

## It is where the scripts' stream is.
static var _stream := RandomNumberGenerator.new()
## A generator's state is `_first_state` plus a multiple of its seed. `_inverse` undoes that.
static var _first_state := 0
static var _inverse := 1


static func _static_init() -> void:
	_stream.seed = 0
	_first_state = _stream.state
	_stream.seed = 1
	var factor := _stream.state - _first_state
	# Newton's method, in which each step doubles how many of the 64 bits are right.
	for _step in 6:
		_inverse *= 2 - factor * _inverse


static func own_seed(base: int) -> void:
	seed(base)
	_stream.seed = base


static func own_randi() -> int:
	_resume()
	return _drawn(randi())


static func own_randf() -> float:
	_resume()
	return _drawn(randf())


static func own_randi_range(from: int, to: int) -> int:
	_resume()
	return _drawn(randi_range(from, to))


static func own_randf_range(from: float, to: float) -> float:
	_resume()
	return _drawn(randf_range(from, to))


static func own_randfn(mean: float, deviation: float) -> float:
	_resume()
	return _drawn(randfn(mean, deviation))


static func own_pick_random(object: Variant) -> Variant:
	if object is Object:
		var own: Object = object
		return own.call(&"pick_random")
	var array: Array = object
	_resume()
	return _drawn(array.pick_random())


static func own_shuffle(object: Variant) -> Variant:
	if object is Object:
		var own: Object = object
		return own.call(&"shuffle")
	var array: Array = object
	_resume()
	array.shuffle()
	return _drawn(null, array.size())


static func _resume() -> void:
	seed((_stream.state - _first_state) * _inverse)


## Moves the scripts' stream past what a call took for this many values, and returns its result.
static func _drawn(result: Variant, count := 1) -> Variant:
	var next := randi()
	for _draw in MAX_DRAWS * count + 1:
		var state := _stream.state
		if _stream.randi() == next:
			_stream.state = state
			break
	return result
