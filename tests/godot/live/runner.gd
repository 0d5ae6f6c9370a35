# A Godot 3 body that runs to and fro.
# It takes --editor-port=PORT and --watch=FILE.cfg.
extends KinematicBody

const TURN_AT_M = 8.0

var way = 1.0


func _ready():
	Feelbench.declare("Run.Speed", 2.0, {"range": [0, 10], "unit": "m/s", "help": "How fast it runs."})
	Feelbench.scenery([Feelbench.box(Vector3(0, -0.1, 0), Vector3(2 * TURN_AT_M + 4, 0.2, 5))])
	Feelbench.connect("notice", self, "show_notice")
	var port = 7463
	for argument in OS.get_cmdline_args():
		if argument.begins_with("--editor-port="):
			port = int(argument.trim_prefix("--editor-port="))
		elif argument.begins_with("--watch="):
			Feelbench.watch(argument.trim_prefix("--watch="))
	Feelbench.connect_to_editor("127.0.0.1", port)
	Feelbench.wait_for_values()


func show_notice(text):
	printerr(text)


func _physics_process(delta):
	var before = translation
	move_and_slide(Vector3(way * Feelbench.get_float("Run.Speed"), 0, 0))
	if translation.x * way > TURN_AT_M:
		way = -way
		Feelbench.event("turn", "at_the_end", "it is %.1f m from the middle" % abs(translation.x), ["Run.Speed"])

	Feelbench.plot("speed_m_s", translation.distance_to(before) / delta)
	Feelbench.plot("x_m", translation.x)
	Feelbench.state("heading", "east" if way > 0 else "west")
	Feelbench.actor(Feelbench.box(translation, Vector3(0.6, 1.0, 0.6)))
	Feelbench.ray("ahead", translation, translation + Vector3(way, 0, 0))
