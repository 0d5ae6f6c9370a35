## Trails the player.
extends Camera3D

@export var player: Node3D
## Where it wants to be, from the player.
@export var offset_m := Vector3(2.0, 4.0, 9.0)
## How quickly it closes on that place. Low is floaty, and high is rigid.
@export_range(0.5, 20.0, 0.1, "suffix:/s") var stiffness := 4.0


func _ready() -> void:
	position = player.position + offset_m


func _physics_process(delta: float) -> void:
	position = position.lerp(player.position + offset_m, 1.0 - exp(-stiffness * delta))
