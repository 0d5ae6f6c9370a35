## The conformance game, which tests/cli/clients/runner.rs describes.
extends CharacterBody3D

var _ticks := 0
## The addon, for the calls that the single script of Feelbench 0.1.0 lacks. It is null with that.
var _addon: Variant
var _camera := Camera3D.new()


func _ready() -> void:
	Feelbench.notice.connect(func(text: String) -> void: printerr(text))
	Feelbench.declare("Run.Speed", 2.0, {"range": [0, 10], "unit": "m/s", "help": "Its pace."})
	Feelbench.declare("Run.Lives", 3)
	Feelbench.declare("Run.IsTired", false)
	Feelbench.declare("Run.Gait", "walk", {"choices": ["walk", "trot"]})
	Feelbench.declare("Run.maxStep", 45.0, {"unit": "cm"})
	var scenery := [Feelbench.box(Vector3(0, -0.5, 0), Vector3(8, 1, 4))]
	if Feelbench.has_method(&"verdict"):
		_addon = Feelbench
		scenery.append(_addon.mesh(PackedVector3Array([Vector3.ZERO, Vector3.RIGHT, Vector3.FORWARD])))
	Feelbench.scenery(scenery)
	_camera.top_level = true
	_camera.position = Vector3(0, 1, 5)
	_camera.fov = 50.0
	add_child(_camera)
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
	if _addon != null:
		_addon.limit("pace_m_s", "Run.Speed")
		_addon.measure(_addon.gauge("pace", velocity.x, "Run.Speed"))
		_addon.player(position, true)
		_addon.camera(_camera)
		_report_other_shapes()
		_report_judged_sweeps()


func _report_shapes() -> void:
	var own_box: Dictionary = Feelbench.box(Vector3(1, 2, 3), Vector3(0.5, 1, 0.25), PI / 2)
	var met: Dictionary = Feelbench.hit(&"floor", Vector3(1, 0, 3), Vector3.UP)
	Feelbench.actor(own_box)
	Feelbench.body(Feelbench.rect(Vector2(10, 20), Vector2(30, 40)))
	Feelbench.ray("down", Vector3(1, 2, 3), Vector3(1, -1, 3), met)
	Feelbench.sweep("ahead", own_box, Vector3(2, 2, 3))


func _report_other_shapes() -> void:
	var details := {
		"name": "sofa",
		"role": "held",
		"colour": Color("c08040"),
		"rotation": Quaternion(0, 0, -0.6, 0.8),
	}
	_addon.body(_addon.styled(_addon.box(Vector3(0, 0.8, 0), Vector3(0.4, 0.2, 0.3)), details))
	_addon.body(_addon.sphere(Vector3(0, 0.1, -1), 0.1))
	_addon.body(_addon.capsule(Vector3(0, 0.5, -2), 0.2, 1))
	_addon.body(_addon.cylinder(Vector3(0, 0.5, -3), 0.2, 1))
	_addon.body(_addon.line(Vector3.ZERO, Vector3(0, 0.45, 0)))
	_addon.body(_addon.styled(_addon.plane(Vector3(0, 0.45, 0), 0.5), {"name": "step ceiling"}))
	_addon.body(_addon.label(Vector3(0, 1.2, 0), '"hé" <b>\\'))


func _report_judged_sweeps() -> void:
	var top := Vector3(0.28, 0.3, 0)
	var foot := Vector3(0.28, 0, 0)
	var gauge: Dictionary = _addon.gauge("top", 30, "Run.maxStep", foot, top, {"unit": "cm"})
	var is_low: bool = Feelbench.get_float("Run.maxStep") >= 30.0
	var words := ["dropped", "below_step"] if is_low else ["blocks", "too_high"]
	var outcome: Dictionary = _addon.verdict(words[0], words[1], "the sill is 30 cm high", [gauge])
	var guard: Dictionary = _addon.box(Vector3(0, 0.55, 0), Vector3(0.44, 0.06, 0.36))
	var sill: Dictionary = _addon.hit("sill", top, Vector3.LEFT)
	_addon.sweep("guard", guard, Vector3(0.07, 0.55, 0), sill, outcome)
	var post: Dictionary = _addon.hit("post", Vector3(0.4, 0.1, 0), Vector3.LEFT)
	_addon.sweep("ball", _addon.sphere(Vector3(0, 0.1, 0), 0.1), Vector3(0.5, 0.1, 0), post)
