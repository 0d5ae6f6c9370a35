## Spins until the player takes it.
extends Area3D

const TURNS_PER_SEC := 0.4


func _ready() -> void:
	body_entered.connect(_on_body_entered)


func _process(delta: float) -> void:
	($Looks as Node3D).rotate_y(TAU * TURNS_PER_SEC * delta)


func _on_body_entered(body: Node3D) -> void:
	if body is CharacterBody3D:
		queue_free()
