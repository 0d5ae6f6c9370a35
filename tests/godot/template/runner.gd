extends CharacterBody3D
## Runs and jumps by the numbers of Godot's CharacterBody3D template, under the project's gravity.

const RUN_M_S: float = 5.0
const LAUNCH_M_S: float = 4.5


func _physics_process(delta: float) -> void:
	velocity.x = RUN_M_S * Input.get_action_strength("right")
	if is_on_floor():
		velocity.y = LAUNCH_M_S if Input.is_action_just_pressed("jump") else 0.0
	else:
		velocity.y += get_gravity().y * delta
	move_and_slide()
