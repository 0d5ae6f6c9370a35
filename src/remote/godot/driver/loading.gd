## Loads ahead what no value can change, and puts a run's values in force.
extends RefCounted

## Held so that they stay in the cache.
var _assets: Array[Resource] = []
var _scripts: Array[String] = []
## For each file that has been looked at, whether it is or uses a script.
var _has_script: Dictionary = {}


## Loads each file that the scene uses, if it uses no script. No value lies in those.
func load_assets(scene: String) -> void:
	# The first pack costs a scan of the whole project.
	_mount({"res://.feelbench": ""})
	_look_at(scene)


## Makes the engine read these files and settings in place of the project's.
func lay_over(changes: Dictionary) -> void:
	var files: Dictionary = changes["files"]
	var settings: Dictionary = changes["settings"]
	for key: String in settings:
		ProjectSettings.set_setting(key, settings[key])
	if not files.is_empty():
		_mount(files)
	# A body with no script is tuned in a scene that has been loaded ahead.
	if files.keys().any(func(path: String) -> bool: return ResourceLoader.has_cached(path)):
		_assets = _assets.filter(func(asset: Resource) -> bool: return not asset is PackedScene)


## The path of the first of the scene's scripts that does not compile, or nothing.
func first_broken_script() -> String:
	for path in _scripts:
		var script := load(path) as Script
		if script == null or script.get_instance_base_type() == &"":
			return path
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


func _mount(files: Dictionary) -> void:
	var archive := OS.get_environment("FEELBENCH_SCRATCH").path_join("%d.zip" % Time.get_ticks_usec())
	var packer := ZIPPacker.new()
	packer.open(archive)
	for path: String in files:
		var text: String = files[path]
		packer.start_file(path.trim_prefix("res://"))
		packer.write_file(text.to_utf8_buffer())
		packer.close_file()
	packer.close()
	if not ProjectSettings.load_resource_pack(archive):
		printerr("Godot cannot read the run's values from ", archive)
		OS.kill(OS.get_process_id())
