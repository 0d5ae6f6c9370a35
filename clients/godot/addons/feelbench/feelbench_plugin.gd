@tool
extends EditorPlugin
## The editor plugin, which gives a project the Feelbench autoload while it is enabled.

const AUTOLOAD_NAME := "Feelbench"


func _enable_plugin() -> void:
	var folder := (get_script() as Script).resource_path.get_base_dir()
	add_autoload_singleton(AUTOLOAD_NAME, folder.path_join("feelbench.gd"))


func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD_NAME)
