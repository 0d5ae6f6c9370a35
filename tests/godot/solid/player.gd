extends CharacterBody3D

const HEAVY = 1
const WEIGHT = HEAVY * 1.0

@export var jump_strength = 3
@export var legs: Legs

var presses = 0
var polled = 0
var yaw = 0.0


func _ready():
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _unhandled_input(event):
	if event.is_action_pressed("jump"):
		presses += 1
	if event is InputEventMouseMotion and Input.get_mouse_mode() == Input.MOUSE_MODE_CAPTURED:
		yaw += event.relative.x


func _process(_delta):
	if Input.is_action_just_pressed("jump") or Input.is_physical_key_pressed(KEY_K):
		polled += 1


func _physics_process(delta):
	velocity += get_gravity() * WEIGHT * delta
	velocity.x = Input.get_action_strength("right") * legs.speed * 1 - Rules.drag
	if Input.is_action_just_pressed("jump"):
		velocity.y = jump_strength * Rules.BOOST
	move_and_slide()
	if Input.is_action_just_pressed("again"):
		get_tree().reload_current_scene()
	if Input.is_action_just_pressed("leave"):
		get_tree().quit()
