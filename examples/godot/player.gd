## Runs and jumps. Only the last lines of _jump know of Feelbench, and the game needs none of them.
extends CharacterBody3D

## The player starts again once it has fallen this far.
const FALL_LIMIT_M := -8.0

@export_group("Running")
## How fast it runs on level ground.
@export_range(1.0, 14.0, 0.1, "suffix:m/s") var run_speed := 5.5
## How quickly it reaches that speed. Low is icy, and high is twitchy.
@export_range(5.0, 120.0, 1.0, "suffix:m/s²") var acceleration := 45.0
## The share of that acceleration which it has in the air.
@export_range(0.0, 1.0) var air_control := 0.5

@export_group("Jumping")
## How fast it leaves the ground.
@export_range(2.0, 16.0, 0.1, "suffix:m/s") var jump_strength := 8.0
## How much harder gravity pulls on the way down, or once the button is let go.
@export_range(1.0, 4.0) var fall_scale := 1.6
## How long after running off an edge a jump still counts.
@export_range(0.0, 0.3, 0.01, "suffix:s") var coyote_sec := 0.1

var _off_floor_sec := 0.0

@onready var _looks: Node3D = $Looks


func _physics_process(delta: float) -> void:
	_run(delta)
	_fall(delta)
	if Input.is_action_just_pressed(&"jump") and _off_floor_sec <= coyote_sec:
		_jump()
	move_and_slide()
	_looks.scale = _looks.scale.lerp(Vector3.ONE, 12.0 * delta)
	if position.y < FALL_LIMIT_M:
		get_tree().reload_current_scene()


func _run(delta: float) -> void:
	var wanted := Input.get_vector(&"left", &"right", &"forward", &"back") * run_speed
	var grip := acceleration * (1.0 if is_on_floor() else air_control)
	var level := Vector2(velocity.x, velocity.z).move_toward(wanted, grip * delta)
	velocity = Vector3(level.x, velocity.y, level.y)
	if not wanted.is_zero_approx():
		_looks.rotation.y = lerp_angle(_looks.rotation.y, -wanted.angle(), 14.0 * delta)


func _fall(delta: float) -> void:
	_off_floor_sec = 0.0 if is_on_floor() else _off_floor_sec + delta
	var is_rising := velocity.y > 0.0 and Input.is_action_pressed(&"jump")
	velocity += get_gravity() * delta * (1.0 if is_rising else fall_scale)


func _jump() -> void:
	var late_sec := _off_floor_sec
	velocity.y = jump_strength
	_off_floor_sec = INF
	_looks.scale = Vector3(0.75, 1.3, 0.75)
	if late_sec > 0.0:
		var why := "the jump came %.2f s after the edge" % late_sec
		Feelbench.event("coyote", "forgiven", why, ["player.coyote_sec"])
