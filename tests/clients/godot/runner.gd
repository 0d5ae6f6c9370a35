## The conformance game, which tests/cli/clients/runner.rs describes.
extends CharacterBody3D

var _ticks := 0


func _ready() -> void:
	Feelbench.notice.connect(func(text: String) -> void: printerr(text))
	Feelbench.declare("Run.Speed", 2.0, {"range": [0, 10], "unit": "m/s", "help": "Its pace."})
	Feelbench.declare("Run.Lives", 3)
	Feelbench.declare("Run.IsTired", false)
	Feelbench.declare("Run.Gait", "walk", {"choices": ["walk", "trot"]})
	Feelbench.scenery([Feelbench.box(Vector3(0, -0.5, 0), Vector3(8, 1, 4))])
	if OS.has_environment("RUNNER_PORT"):
		Feelbench.watch("res://watched.cfg")
		Feelbench.connect_to_editor("127.0.0.1", int(OS.get_environment("RUNNER_PORT")), "open-sesame")
		Feelbench.wait_for_values(60000)


func _physics_process(delta: float) -> void:
	velocity.x = Feelbench.get_float("Run.Speed") * (1.0 + Input.get_action_strength(&"boost"))
	position = Vector3.ZERO
	move_and_slide()
	Feelbench.plot("pace_m_s", snappedf(position.x / delta, 0.01))
	Feelbench.plot("lives", Feelbench.get_int("Run.Lives"))
	Feelbench.plot("is_tired", Feelbench.get_bool("Run.IsTired"))
	Feelbench.plot("lost", NAN)
	Feelbench.state("gait", Feelbench.get_text("Run.Gait"))
	if _ticks % 10 == 0:
		Feelbench.event("step", "due", "a foot came down", ["Run.Speed"])
	_ticks += 1
	_report_shapes()


func _report_shapes() -> void:
	var own_box: Dictionary = Feelbench.box(Vector3(1, 2, 3), Vector3(0.5, 1, 0.25), PI / 2)
	var met: Dictionary = Feelbench.hit(&"floor", Vector3(1, 0, 3), Vector3.UP)
	Feelbench.actor(own_box)
	Feelbench.body(Feelbench.rect(Vector2(10, 20), Vector2(30, 40)))
	Feelbench.ray("down", Vector3(1, 2, 3), Vector3(1, -1, 3), met)
	Feelbench.sweep("ahead", own_box, Vector3(2, 2, 3))
