class_name Legs
extends Resource

@export var speed := 1.0
