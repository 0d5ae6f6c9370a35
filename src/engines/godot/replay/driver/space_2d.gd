## Reports a 2D world.
extends "space.gd"

## How far under a rigid body a floor counts as stood on.
const FLOOR_REACH_PX := 2.0
## The least upward part of a floor's normal, under a rigid body.
const FLOOR_NORMAL := 0.7
const PX_PER_M := 100.0

var _player: Node2D
var _casts: Array[Node]
## The ids of each kind of tile's shapes, by the id of its data.
var _tile_shapes: Dictionary = {}


func follow(node: Node) -> bool:
	_player = node as Node2D
	if _player == null:
		return false
	_casts = node.find_children("*", "RayCast2D", true, false)
	_casts.append_array(node.find_children("*", "ShapeCast2D", true, false))
	_wire.add({"player": [true, _player.global_transform, _parts_of(node)]})
	return true


func report_player(is_drawn: bool) -> void:
	if is_drawn:
		for cast: Variant in _casts:
			if is_instance_valid(cast):
				var node: Node2D = cast
				_report_cast(node)
	if _player is CharacterBody2D:
		_report_character(_player as CharacterBody2D)
	elif _player is RigidBody2D:
		_report_rigid_body(_player as RigidBody2D)
	else:
		_wire.add({"tick": [_player.global_transform, null, false, false]})


func report_body(node: Node) -> Role:
	if node is Area2D:
		return _add_body(node, Role.AREA, _parts_of(node))
	if node is CollisionObject2D:
		var is_fixed := node is StaticBody2D and not node is AnimatableBody2D
		return _add_body(node, Role.FIXED if is_fixed else Role.MOVING, _parts_of(node))
	# A TileMap holds its layers as hidden nodes of this class.
	if node.is_class("TileMapLayer") and node.get(&"enabled") and node.get(&"collision_enabled"):
		return _add_body(node, Role.FIXED, _tiles_of(node as TileMapLayer))
	return Role.NONE


func _report_character(body: CharacterBody2D) -> void:
	for index in body.get_slide_collision_count():
		_report_contact(body.get_slide_collision(index))
	var is_on_wall := body.is_on_wall()
	_wire.add({"tick": [body.global_transform, body.velocity, body.is_on_floor(), is_on_wall]})


func _report_rigid_body(body: RigidBody2D) -> void:
	# The node itself learns of a step only as the next begins.
	var state := PhysicsServer2D.body_get_direct_state(body.get_rid())
	var hit := KinematicCollision2D.new()
	var is_touching := body.test_move(state.transform, Vector2.DOWN * FLOOR_REACH_PX, hit, 0.08, true)
	if is_touching:
		_report_contact(hit)
	var is_on_floor := is_touching and -hit.get_normal().y >= FLOOR_NORMAL
	var is_on_wall := is_touching and absf(hit.get_normal().y) < FLOOR_NORMAL
	_wire.add({"tick": [state.transform, state.linear_velocity, is_on_floor, is_on_wall]})


func _report_contact(hit: KinematicCollision2D) -> void:
	_wire.add({"contact": [_name_of(hit.get_collider()), hit.get_position(), hit.get_normal()]})


func _report_cast(node: Node2D) -> void:
	if not node.is_inside_tree() or not node.get(&"enabled"):
		return
	var ray := node as RayCast2D
	var sweep := node as ShapeCast2D
	var hit: Variant = null
	var shape: Variant = null
	if ray != null and ray.is_colliding():
		hit = [_name_of(ray.get_collider()), ray.get_collision_point(), ray.get_collision_normal()]
	if sweep != null and sweep.shape != null:
		shape = _id_of(sweep.shape)
		if sweep.get_collision_count() > 0:
			var body := _name_of(sweep.get_collider(0))
			hit = [body, sweep.get_collision_point(0), sweep.get_collision_normal(0)]
	var target := ray.target_position if ray != null else sweep.target_position
	_wire.add({"cast": [node.name, node.global_position, node.to_global(target), shape, hit]})


func _parts_of(node: Node) -> Array:
	var parts := []
	var body := node as CollisionObject2D
	if body != null:
		for owner_id in body.get_shape_owners():
			if not body.is_shape_owner_disabled(owner_id):
				for index in body.shape_owner_get_shape_count(owner_id):
					var id := _id_of(body.shape_owner_get_shape(owner_id, index))
					parts.append([id, body.shape_owner_get_transform(owner_id)])
	return parts


func _tiles_of(layer: TileMapLayer) -> Array:
	var parts := []
	for cell in layer.get_used_cells():
		var tile := layer.get_cell_tile_data(cell)
		if tile != null:
			var pose := _turn_of(layer.get_cell_alternative_tile(cell))
			pose.origin = layer.map_to_local(cell)
			for id in _shapes_of_tile(tile, layer.tile_set):
				parts.append([id, pose])
	return parts


## How a cell flips its tile.
func _turn_of(alternative: int) -> Transform2D:
	var turn := Transform2D.IDENTITY
	if alternative & TileSetAtlasSource.TRANSFORM_TRANSPOSE:
		turn = Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	var x := -1.0 if alternative & TileSetAtlasSource.TRANSFORM_FLIP_H else 1.0
	var y := -1.0 if alternative & TileSetAtlasSource.TRANSFORM_FLIP_V else 1.0
	return turn.scaled(Vector2(x, y))


func _shapes_of_tile(tile: TileData, tile_set: TileSet) -> PackedInt64Array:
	if not _tile_shapes.has(tile.get_instance_id()):
		var ids := PackedInt64Array()
		for layer in tile_set.get_physics_layers_count():
			for index in tile.get_collision_polygons_count(layer):
				var outline := tile.get_collision_polygon_points(layer, index)
				for points in Geometry2D.decompose_polygon_in_convex(outline):
					# No object has so low an id.
					ids.append(_shape(_shapes.size(), func() -> Dictionary: return {"hull": points}))
		_tile_shapes[tile.get_instance_id()] = ids
	return _tile_shapes[tile.get_instance_id()]


func _id_of(shape: Shape2D) -> int:
	return _shape(shape.get_instance_id(), _describe.bind(shape))


func _describe(shape: Shape2D) -> Dictionary:
	var record := {"hull": []}
	match shape.get_class():
		"RectangleShape2D":
			record = {"box": shape.get(&"size")}
		"CircleShape2D":
			record = {"sphere": shape.get(&"radius")}
		"CapsuleShape2D":
			record = {"capsule": [shape.get(&"radius"), shape.get(&"height")]}
		"ConvexPolygonShape2D":
			record = {"hull": shape.get(&"points")}
		"ConcavePolygonShape2D":
			record = {"segments": shape.get(&"segments")}
		"SegmentShape2D":
			record = {"segments": [shape.get(&"a"), shape.get(&"b")]}
		"WorldBoundaryShape2D":
			var edge := shape as WorldBoundaryShape2D
			var along := edge.normal.orthogonal() * HORIZON * PX_PER_M
			var centre := edge.normal * edge.distance
			record = {"segments": [centre - along, centre + along]}
	return record
