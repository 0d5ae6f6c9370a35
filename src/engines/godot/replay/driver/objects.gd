## The objects of the game's that a live value may have to reach, by the file that each comes from.
##
## An object of a script adds itself as it is made, and a scene's root is added as it enters the
## tree. So those that have left the tree, such as a pool's, are known too.
extends RefCounted

## A list is never swept before it has this many.
const LEAST_SWEPT := 64

## The ids of each file's objects, as keys.
static var _ids: Dictionary = {}
## How many each file may have before those that are gone are swept out.
static var _limits: Dictionary = {}
## A game may make objects on other threads.
static var _mutex := Mutex.new()


static func add(object: Object, file: String) -> Variant:
	_mutex.lock()
	var ids: Dictionary = _ids.get_or_add(file, {})
	ids[object.get_instance_id()] = true
	if ids.size() > _limits.get(file, LEAST_SWEPT):
		for id: int in ids.keys():
			if not is_instance_id_valid(id):
				ids.erase(id)
		_limits[file] = maxi(2 * ids.size(), LEAST_SWEPT)
	_mutex.unlock()
	return null


## The objects of a file that are still there, oldest first.
static func of(file: String) -> Array:
	_mutex.lock()
	var ids: Dictionary = _ids.get(file, {})
	var alive := ids.keys().filter(is_instance_id_valid)
	_mutex.unlock()
	return alive.map(instance_from_id)


static func files() -> Array:
	return _ids.keys()
