## The main loop of a Godot that Feelbench has launched. It only starts the driver, which then puts
## the game's own main loop in its place.
extends SceneTree

const Driver := preload("driver.gd")

var _driver: Driver


func _init() -> void:
	_driver = Driver.new()
	_driver.wait_for_run()


func _initialize() -> void:
	_driver.start(self)
