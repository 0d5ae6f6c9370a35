## Reports a 2D world.
extends "space.gd"

const PX_PER_M := 100.0

var _player: Node2D
var _casts: Array[Node]
## The ids of each kind of tile's shapes, by the id of its data.
var _tile_shapes: Dictionary = {}


func _init(wire: Wire) -> void:
	super(wire)
	node_class = "Node2D"
	reach = 2.0
	spring_reach = 64.0


func follow(node: Node) -> void:
	_player = node
	_casts = node.find_children("*", "RayCast2D", true, false)
	_casts.append_array(node.find_children("*", "ShapeCast2D", true, false))
	_wire.add({"player": [true, _player.global_transform, parts_of(node), null]})


func motion() -> Motion:
	var now := Motion.new()
	var pose := _player.global_transform
	now.pose = pose
	now.origin = _solid(pose.origin)
	now.up = _solid(Vector2.UP)
	if _player is CharacterBody2D:
		var body := _player as CharacterBody2D
		now.kind = Kind.CHARACTER
		now.velocity = _solid(body.velocity)
		now.up = _solid(body.up_direction)
		now.is_floating = body.motion_mode == CharacterBody2D.MOTION_MODE_FLOATING
		now.is_on_floor = body.is_on_floor()
		now.is_on_wall = body.is_on_wall()
		now.is_on_ceiling = body.is_on_ceiling()
		now.has_slid = now.is_on_floor or body.get_real_velocity() != Vector2.ZERO
	elif _state() != null:
		var state := _state()
		now.kind = Kind.RIGID
		now.velocity = _solid(state.linear_velocity)
		now.gravity = _solid(state.total_gravity)
		now.damping = state.total_linear_damp
		now.up = now.up if now.gravity.is_zero_approx() else -now.gravity.normalized()
	return now


func report_casts(is_drawn: bool) -> void:
	for cast: Variant in _casts if is_drawn else []:
		if is_instance_valid(cast):
			var node: Node2D = cast
			if node.is_inside_tree() and node.get(&"enabled"):
				_wire.add({"cast": describe_cast(node)})
	var body := _player as CharacterBody2D
	for index in body.get_slide_collision_count() if body != null else 0:
		_report_contact(body.get_slide_collision(index))


func touches(move: Vector3, is_contact: bool) -> Array[Touch]:
	var body := _player as PhysicsBody2D
	var hit := KinematicCollision2D.new()
	var pose := body.global_transform
	var is_in_space := PhysicsServer2D.body_get_space(body.get_rid()).is_valid()
	if not is_in_space or not body.test_move(pose, Vector2(move.x, move.y), hit, 0.08, true):
		return []
	if is_contact:
		_report_contact(hit)
	return [Touch.new(_solid(hit.get_travel()).dot(move.normalized()), _solid(hit.get_normal()))]


func own_vector(vector: Vector3) -> Variant:
	return Vector2(vector.x, vector.y)


func describe_cast(cast: Node) -> Array:
	var node := cast as Node2D
	var ray := node as RayCast2D
	var sweep := node as ShapeCast2D
	var hit: Variant = null
	var shape: Variant = null
	if ray != null and ray.is_colliding():
		hit = [_name_of(ray.get_collider()), ray.get_collision_point(), ray.get_collision_normal()]
	if sweep != null and sweep.shape != null:
		shape = id_of(sweep.shape)
		if sweep.get_collision_count() > 0:
			var body := _name_of(sweep.get_collider(0))
			hit = [body, sweep.get_collision_point(0), sweep.get_collision_normal(0)]
	var target := ray.target_position if ray != null else sweep.target_position
	return [node.name, node.global_position, node.to_global(target), shape, hit]


func parts_of(node: Node) -> Array:
	var parts := []
	var body := node as CollisionObject2D
	if body != null:
		for owner_id in body.get_shape_owners():
			if not body.is_shape_owner_disabled(owner_id):
				for index in body.shape_owner_get_shape_count(owner_id):
					var id := id_of(body.shape_owner_get_shape(owner_id, index))
					parts.append([id, body.shape_owner_get_transform(owner_id)])
	return parts


func id_of(shape: Resource) -> int:
	return _shape(shape.get_instance_id(), _describe.bind(shape))


func report_body(node: Node) -> Role:
	if node is Area2D:
		return _add_body(node, Role.AREA, parts_of(node))
	if node is CollisionObject2D:
		var is_fixed := node is StaticBody2D and not node is AnimatableBody2D
		return _add_body(node, Role.FIXED if is_fixed else Role.MOVING, parts_of(node))
	# A TileMap holds its layers as hidden nodes of this class.
	if node.is_class("TileMapLayer") and node.get(&"enabled") and node.get(&"collision_enabled"):
		return _add_body(node, Role.FIXED, _tiles_of(node as TileMapLayer))
	return Role.NONE


func _solid(vector: Vector2) -> Vector3:
	return Vector3(vector.x, vector.y, 0.0)


## The state of a player that is a rigid body, and that physics moves.
func _state() -> PhysicsDirectBodyState2D:
	var body := _player as RigidBody2D
	if body == null or body.freeze or not PhysicsServer2D.body_get_space(body.get_rid()).is_valid():
		return null
	return PhysicsServer2D.body_get_direct_state(body.get_rid())


func _report_contact(hit: KinematicCollision2D) -> void:
	_wire.add({"contact": [_name_of(hit.get_collider()), hit.get_position(), hit.get_normal()]})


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
