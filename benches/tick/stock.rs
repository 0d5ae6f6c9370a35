//! Carrying as one would first write it with rapier: its character controller, three box casts and a step.

use super::room::{Room, START_CM};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::*;

const DT_SEC: f32 = 1.0 / 60.0;
const WALK_M_S: f32 = 4.0;

pub struct Stock {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    pub centre: Vector,
}

fn metres(cm: [f32; 3]) -> Vector {
    Vector::from(cm) / 100.0
}

impl Stock {
    pub fn new(room: &Room) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::NEG_Z * 9.8;
        for block in &room.0 {
            let half = metres(block.size_cm) / 2.0;
            let collider = ColliderBuilder::cuboid(half.x, half.y, half.z);
            if block.is_prop {
                let body = world.insert_body(RigidBodyBuilder::dynamic().translation(metres(block.at_cm)));
                world.insert_collider(collider, Some(body));
            } else {
                world.insert_collider(collider.translation(metres(block.at_cm)), None);
            }
        }
        Self::at(world, START_CM)
    }

    pub fn in_level(triangles_cm: &[[[f32; 3]; 3]], start_cm: [f32; 3]) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::NEG_Z * 9.8;
        let corners = triangles_cm.as_flattened().iter().map(|corner| metres(*corner)).collect();
        let indices = (0..triangles_cm.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
        world.insert_collider(ColliderBuilder::trimesh(corners, indices).expect("it has triangles"), None);
        Self::at(world, start_cm)
    }

    fn at(mut world: PhysicsWorld, start_cm: [f32; 3]) -> Self {
        world.step();
        let autostep = CharacterAutostep {
            max_height: CharacterLength::Absolute(0.45),
            min_width: CharacterLength::Absolute(0.1),
            include_dynamic_bodies: false,
        };
        let controller =
            KinematicCharacterController { up: Vector::Z, autostep: Some(autostep), ..Default::default() };
        Self { world, controller, centre: metres(start_cm) + Vector::Z * 0.9 }
    }

    pub fn tick(&mut self, walk: [f64; 2], face_deg: f64) {
        let stride = Vector::new(walk[0] as f32, walk[1] as f32, 0.0) * WALK_M_S * DT_SEC;
        let (queries, body) = (self.world.query_pipeline(), Capsule::new_z(0.54, 0.34));
        let wanted = stride + self.world.gravity * DT_SEC * DT_SEC;
        self.centre += self
            .controller
            .move_shape(DT_SEC, &queries, &body, &Pose::from_translation(self.centre), wanted, |_| ())
            .translation;

        // The guard, the backstop, and the lift's look down.
        let (turn, item) = (
            Rotation::from_rotation_z(face_deg.to_radians() as f32),
            Cuboid::new(Vector::new(0.25, 0.2, 0.15)),
        );
        for (height_m, motion) in [(0.6, stride), (0.25, stride), (0.85, Vector::NEG_Z * 0.6)] {
            let pose = Pose::from_parts(self.centre + turn * Vector::new(0.75, 0.0, height_m - 0.9), turn);
            std::hint::black_box(queries.cast_shape(
                &pose,
                motion,
                &item,
                ShapeCastOptions::with_max_time_of_impact(1.0),
            ));
        }
        self.world.step();
    }
}
