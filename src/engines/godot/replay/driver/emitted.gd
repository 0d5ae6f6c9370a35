## Reports the signals that the player's scripts and the autoloads declare, as they are emitted.
extends RefCounted

const Trace := preload("trace.gd")
const Wire := preload("wire.gd")
const Words := preload("words.gd")

const MAX_ARGUMENTS := 8
const MAX_A_TICK := 32

var _wire: Wire
## The ids of the nodes that are listened to.
var _known: Dictionary = {}
## The names of the signals whose listeners the game looks at. It would see ours.
var _inspected: Array
var _count := 0


func _init(wire: Wire, setup: Dictionary) -> void:
	_wire = wire
	_inspected = setup["inspected_signals"]


func follow(nodes: Array[Node]) -> void:
	for node in nodes:
		var script := node.get_script() as Script
		if script != null and not _known.has(node.get_instance_id()):
			_known[node.get_instance_id()] = true
			for declared in script.get_script_signal_list():
				var name: String = declared["name"]
				var arguments: Array = declared["args"]
				if arguments.size() <= MAX_ARGUMENTS and not name in _inspected:
					node.connect(name, _listener(name, node.name))


func end_tick() -> void:
	_count = 0


## A signal may be emitted with more arguments than it declares, or with fewer.
func _listener(name: String, owner: String) -> Callable:
	return func(
		a: Variant = null,
		b: Variant = null,
		c: Variant = null,
		d: Variant = null,
		e: Variant = null,
		f: Variant = null,
		g: Variant = null,
		h: Variant = null
	) -> void:
		if OS.get_thread_caller_id() == OS.get_main_thread_id() and _count < MAX_A_TICK:
			_count += 1
			var arguments := [a, b, c, d, e, f, g, h].map(Words.plain)
			_wire.add({"emitted": [name, owner, arguments, Trace.count()]})
