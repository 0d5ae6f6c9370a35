extends CharacterBody2D

const JUMP_VELOCITY = -600.0
const SPEED = 200


func _ready():
	Feelbench.declare("Hero.Mood", 3)
	Feelbench.connect_to_editor()


func _physics_process(delta):
	velocity += get_gravity() * delta
	velocity.x = Input.get_action_strength("right") * SPEED
	if Input.is_action_just_pressed("jump") and is_on_floor():
		velocity.y = JUMP_VELOCITY
		Feelbench.event("shout", "jumped", "hup")
	move_and_slide()
	Feelbench.plot("mood", Feelbench.get_int("Hero.Mood"))
	Feelbench.body(Feelbench.rect(position, Vector2(10, 10)))
