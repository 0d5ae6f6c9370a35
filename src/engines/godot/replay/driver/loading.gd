## Loads ahead what no value can change, and puts a run's values in force.
extends RefCounted

## Held so that they stay in the cache.
var _assets: Array[Resource] = []
var _scripts: Array[String] = []
## For each file that has been looked at, whether it is or uses a script.
var _has_script: Dictionary = {}


## Says where `user://` is, so that Feelbench can fill it, or refuse it if it is not private.
func tell_user_folder() -> void:
	var note := FileAccess.open(OS.get_environment("FEELBENCH_USER_NOTE"), FileAccess.WRITE)
	note.store_string(OS.get_user_data_dir())
	note.close()


## Loads each file that the scene uses, if it uses no script. No value lies in those.
func load_assets(scene: String) -> void:
	_look_at(scene)


## Takes in what has been written for the run, and puts its settings in force.
func take_in(changes: Dictionary) -> void:
	var files: Array = changes["changed_files"]
	var settings: Dictionary = changes["settings"]
	_load_user_settings()
	for key: String in settings:
		ProjectSettings.set_setting(key, settings[key])
	# A body with no script is tuned in a scene that has been loaded ahead.
	if files.any(func(path: String) -> bool: return ResourceLoader.has_cached(path)):
		_assets = _assets.filter(func(asset: Resource) -> bool: return not asset is PackedScene)


## The path of the scene or of the player's script, if that does not load, and else nothing.
## Godot plays on without any other script, so that is only an error of the run.
func first_broken(setup: Dictionary) -> String:
	var scene: String = setup["scene"]
	var player: String = setup["likely_script"]
	if load(scene) as PackedScene == null:
		return scene
	if player in _scripts:
		var script := load(player) as Script
		if script == null or script.get_instance_base_type() == &"":
			return player
	return ""


func _look_at(path: String) -> bool:
	if not _has_script.has(path):
		var has_script := path.get_extension() in ["gd", "cs"]
		_has_script[path] = true
		if has_script:
			_scripts.append(path)
		elif ResourceLoader.exists(path):
			for dependency in ResourceLoader.get_dependencies(path):
				has_script = _look_at(_path_of(dependency)) or has_script
			# A script that lies inside the file is no dependency.
			has_script = has_script or _has_script_inside(path)
			if not has_script:
				_assets.append(load(path))
		_has_script[path] = has_script
	return _has_script[path]


func _has_script_inside(path: String) -> bool:
	var is_text := path.get_extension() in ["tscn", "tres"]
	return is_text and FileAccess.get_file_as_string(path).contains('type="GDScript"')


## A dependency is a path, or a UID, a type and a path to fall back on.
func _path_of(dependency: String) -> String:
	var parts := dependency.split("::")
	var id := ResourceUID.text_to_id(parts[0])
	if ResourceUID.has_id(id):
		return ResourceUID.get_id_path(id)
	return parts[-1] if parts[0].begins_with("uid://") else parts[0]


## A project may take settings from a file in `user://`, which was empty when Godot started.
func _load_user_settings() -> void:
	var path: String = ProjectSettings.get_setting("application/config/project_settings_override")
	var file := ConfigFile.new()
	if path.begins_with("user://") and file.load(path) == OK:
		for section in file.get_sections():
			for key in file.get_section_keys(section):
				ProjectSettings.set_setting(section.path_join(key), file.get_value(section, key))
		InputMap.load_from_project_settings()
