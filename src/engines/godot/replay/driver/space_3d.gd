## Reports a 3D world.
extends "space.gd"

## A rigid body with this many casts that point down is a vehicle, and those are its wheels.
const LEAST_WHEELS := 3

var _player: Node3D
var _casts: Array[Node]


func _init(wire: Wire) -> void:
	super(wire)
	node_class = "Node3D"
	reach = 0.03
	spring_reach = 1.5


func follow(node: Node) -> void:
	_player = node
	_casts = node.find_children("*", "RayCast3D", true, false)
	_casts.append_array(node.find_children("*", "ShapeCast3D", true, false))
	_wire.add({"player": [false, _player.global_transform, parts_of(node), _length_axis()]})


func motion() -> Motion:
	var now := Motion.new()
	var pose := _player.global_transform
	now.pose = pose
	now.origin = pose.origin
	now.up = Vector3.UP
	if _player is CharacterBody3D:
		var body := _player as CharacterBody3D
		now.kind = Kind.CHARACTER
		now.velocity = body.velocity
		now.up = body.up_direction
		now.is_on_floor = body.is_on_floor()
		now.is_on_wall = body.is_on_wall()
		now.is_on_ceiling = body.is_on_ceiling()
		var is_grounded := body.motion_mode == CharacterBody3D.MOTION_MODE_GROUNDED
		now.has_slid = now.is_on_floor or is_grounded and body.get_real_velocity() != Vector3.ZERO
	elif _state() != null:
		var state := _state()
		now.kind = Kind.RIGID
		now.velocity = state.linear_velocity
		now.gravity = state.total_gravity
		now.damping = state.total_linear_damp
		now.up = now.up if now.gravity.is_zero_approx() else -now.gravity.normalized()
	return now


func report_casts(is_drawn: bool) -> void:
	for cast: Variant in _casts if is_drawn else []:
		if is_instance_valid(cast):
			var node: Node3D = cast
			if node.is_inside_tree() and node.get(&"enabled"):
				_wire.add({"cast": describe_cast(node)})
	var body := _player as CharacterBody3D
	for index in body.get_slide_collision_count() if body != null else 0:
		_report_contacts(body.get_slide_collision(index))


func touches(move: Vector3, is_contact: bool) -> Array[Touch]:
	var body := _player as PhysicsBody3D
	var hit := KinematicCollision3D.new()
	var found: Array[Touch] = []
	var pose := body.global_transform
	var is_in_space := PhysicsServer3D.body_get_space(body.get_rid()).is_valid()
	if is_in_space and body.test_move(pose, move, hit, 0.001, true, MAX_CONTACTS):
		for index in hit.get_collision_count():
			found.append(Touch.new(hit.get_travel().dot(move.normalized()), hit.get_normal(index)))
		if is_contact:
			_report_contacts(hit)
	return found


func wheels() -> Array[Node]:
	if _player is VehicleBody3D:
		return _player.find_children("*", "VehicleWheel3D", false, false)
	var points_down := func(cast: Node3D) -> bool:
		var target: Vector3 = cast.get(&"target_position")
		return (cast.global_basis * target).normalized().dot(_player.global_basis.y) < -0.9
	var found: Array[Node] = _casts.filter(points_down)
	if _player is RigidBody3D and found.size() >= LEAST_WHEELS:
		return found
	return []


func describe_cast(cast: Node) -> Array:
	var node := cast as Node3D
	var ray := node as RayCast3D
	var sweep := node as ShapeCast3D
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
	var body := node as CollisionObject3D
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
	if node is Area3D:
		return _add_body(node, Role.AREA, parts_of(node))
	if node is CollisionObject3D:
		var is_fixed := node is StaticBody3D and not node is AnimatableBody3D
		return _add_body(node, Role.FIXED if is_fixed else Role.MOVING, parts_of(node))
	if node is GridMap:
		return _add_body(node, Role.FIXED, _cells_of(node as GridMap))
	var csg := node as CSGShape3D
	if csg != null and csg.is_root_shape() and csg.use_collision and csg.get_meshes().size() == 2:
		var mesh: Mesh = csg.get_meshes()[1]
		var describe := func() -> Dictionary: return {"triangles": mesh.get_faces()}
		return _add_body(node, Role.FIXED, [[_shape(mesh.get_instance_id(), describe), null]])
	return Role.NONE


## The axis that a vehicle's wheels are farthest apart on, or null for any other player.
func _length_axis() -> Variant:
	var places := wheels().map(
		func(wheel: Node3D) -> Vector3: return _player.to_local(wheel.global_position)
	)
	if places.is_empty():
		return null
	var first: Vector3 = places[0]
	var box := AABB(first, Vector3.ZERO)
	for place: Vector3 in places:
		box = box.expand(place)
	return Vector3.RIGHT if box.size.x > 1.2 * box.size.z else Vector3.BACK


## The state of a player that is a rigid body, and that physics moves.
func _state() -> PhysicsDirectBodyState3D:
	var body := _player as RigidBody3D
	if body == null or body.freeze or not PhysicsServer3D.body_get_space(body.get_rid()).is_valid():
		return null
	return PhysicsServer3D.body_get_direct_state(body.get_rid())


func _report_contacts(hit: KinematicCollision3D) -> void:
	for index in hit.get_collision_count():
		var body := _name_of(hit.get_collider(index))
		_wire.add({"contact": [body, hit.get_position(index), hit.get_normal(index)]})


func _cells_of(grid: GridMap) -> Array:
	var parts := []
	var library := grid.mesh_library
	for item in library.get_item_list() if library != null else PackedInt32Array():
		var cells := grid.get_used_cells_by_item(item)
		var shapes := library.get_item_shapes(item) if not cells.is_empty() else []
		for index in range(0, shapes.size(), 2):
			var shape: Shape3D = shapes[index]
			var within_cell: Transform3D = shapes[index + 1]
			var id := id_of(shape)
			for cell in cells:
				var turn := grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
				parts.append([id, Transform3D(turn, grid.map_to_local(cell)) * within_cell])
	return parts


func _describe(shape: Shape3D) -> Dictionary:
	var record := {"hull": []}
	match shape.get_class():
		"BoxShape3D":
			record = {"box": shape.get(&"size")}
		"SphereShape3D":
			record = {"sphere": shape.get(&"radius")}
		"CapsuleShape3D":
			record = {"capsule": [shape.get(&"radius"), shape.get(&"height")]}
		"CylinderShape3D":
			record = {"cylinder": [shape.get(&"radius"), shape.get(&"height")]}
		"ConvexPolygonShape3D":
			record = {"hull": shape.get(&"points")}
		"ConcavePolygonShape3D":
			record = {"triangles": (shape as ConcavePolygonShape3D).get_faces()}
		"HeightMapShape3D":
			record = {"heights": [shape.get(&"map_width"), shape.get(&"map_data")]}
		"WorldBoundaryShape3D":
			record = {"hull": _slab_under((shape as WorldBoundaryShape3D).plane)}
	return record


func _slab_under(plane: Plane) -> PackedVector3Array:
	var pose := Transform3D(Basis(Quaternion(Vector3.UP, plane.normal)), plane.get_center())
	var slab := AABB(Vector3(-HORIZON, -1.0, -HORIZON), Vector3(2.0 * HORIZON, 1.0, 2.0 * HORIZON))
	var corners := PackedVector3Array()
	for index in 8:
		corners.append(pose * slab.get_endpoint(index))
	return corners
