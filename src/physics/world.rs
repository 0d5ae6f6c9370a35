use super::contacts::{ContactTracker, Phase};
use super::hull::{Hull, Piece};
use super::nearby::Nearby;
use super::part::{Kind, Part, PartId, Slot};
use super::units::{pose_m, to_cm, to_m};
use super::{Few, GRAVITY_CM_S2, Probe, TriangleMesh};
use crate::record::Label;
use glam::{DQuat, DVec3};
use rapier3d::prelude::*;
use slotmap::SlotMap;
use std::sync::Arc;

slotmap::new_key_type! {
    /// A generational handle: once its body is removed it resolves to nothing.
    pub(crate) struct BodyId;
}

/// Shapes this close count as touching; it covers the skin that casts keep.
const TOUCH_CM: f64 = 0.25;

/// How a body takes part in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Matter {
    Fixed,
    /// Pushed about by rapier.
    Loose {
        mass_kg: f64,
    },
}

/// Which bodies a query sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layers {
    Fixed,
    Loose,
    All,
}

#[derive(Clone)]
pub(super) struct Body {
    label: Label,
    pub rigid: Option<RigidBodyHandle>,
    parts: Vec<Slot>,
}

/// A rapier world in centimetres, with named bodies and a contact tracker.
pub(crate) struct World {
    pub(super) rapier: PhysicsWorld,
    pub(super) bodies: SlotMap<BodyId, Body>,
    pub(super) parts: SlotMap<Slot, Part>,
    pub(super) levels: Vec<Slot>,
    pub(super) nearby: Nearby,
    names: Vec<String>,
    loose: Vec<BodyId>,
    /// Labels outlive their bodies, so that an Exit can still name a removed one.
    contacts: ContactTracker<(Label, BodyId)>,
    /// Pairs of loose bodies and what they lie on, as of rapier's last step.
    resting: Vec<(BodyId, BodyId)>,
    moved: Vec<(Label, DVec3, DQuat)>,
    /// Rapier's queries see a change only after a step.
    pub(super) needs_step: bool,
}

impl Clone for World {
    fn clone(&self) -> Self {
        // Rapier's two pipelines hold only scratch space, and are made anew.
        let (from, new) = (&self.rapier, PhysicsWorld::new());
        let rapier = PhysicsWorld {
            gravity: from.gravity,
            integration_parameters: from.integration_parameters,
            islands: from.islands.clone(),
            broad_phase: from.broad_phase.clone(),
            narrow_phase: from.narrow_phase.clone(),
            bodies: from.bodies.clone(),
            colliders: from.colliders.clone(),
            impulse_joints: from.impulse_joints.clone(),
            multibody_joints: from.multibody_joints.clone(),
            soft_bodies: from.soft_bodies.clone(),
            ccd_solver: from.ccd_solver.clone(),
            ..new
        };
        Self {
            rapier,
            bodies: self.bodies.clone(),
            parts: self.parts.clone(),
            levels: self.levels.clone(),
            nearby: Nearby::default(),
            names: self.names.clone(),
            loose: self.loose.clone(),
            contacts: self.contacts.clone(),
            resting: self.resting.clone(),
            moved: self.moved.clone(),
            needs_step: self.needs_step,
        }
    }
}

impl World {
    pub fn new(dt_sec: f64) -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.gravity = to_m(DVec3::NEG_Z * GRAVITY_CM_S2);
        rapier.integration_parameters.dt = dt_sec as f32;
        Self {
            rapier,
            bodies: SlotMap::default(),
            parts: SlotMap::default(),
            levels: Vec::new(),
            nearby: Nearby::default(),
            names: Vec::new(),
            loose: Vec::new(),
            contacts: ContactTracker::default(),
            resting: Vec::new(),
            moved: Vec::new(),
            needs_step: true,
        }
    }

    /// A body with no shape in the world: its mechanic moves it and reports what it touches.
    pub fn add_agent(&mut self, name: &str) -> BodyId {
        let label = self.add_name(name);
        self.add_agent_as(label)
    }

    /// One of many agents that share a name.
    pub fn add_agent_as(&mut self, label: Label) -> BodyId {
        self.bodies.insert(Body { label, rigid: None, parts: Vec::new() })
    }

    /// A label for something that explanations mention.
    pub fn add_name(&mut self, name: &str) -> Label {
        self.names.push(name.to_owned());
        Label(self.names.len() as u32 - 1)
    }

    /// Queries see it after the next [`Self::step`].
    pub fn add(
        &mut self,
        name: &str,
        matter: Matter,
        (position, rotation): (DVec3, DQuat),
        pieces: &[Piece],
    ) -> BodyId {
        let body = self.add_agent(name);
        let is_loose = matter != Matter::Fixed;
        let rigid = is_loose.then(|| {
            self.loose.push(body);
            // Looking a metre ahead keeps a shoved prop out of the wall behind it.
            let builder = RigidBodyBuilder::dynamic().soft_ccd_prediction(1.0);
            let builder = builder.pose(pose_m(position, rotation)).angular_damping(2.0);
            self.rapier.insert_body(builder)
        });
        self.bodies[body].rigid = rigid;
        for piece in pieces {
            let (hull, shape) = (Hull::new(piece, position, rotation), piece.shape());
            let builder = ColliderBuilder::new(shape.clone());
            let builder = match matter {
                Matter::Fixed => builder.position(pose_m(hull.centre, rotation)),
                Matter::Loose { mass_kg } => {
                    builder.translation(to_m(piece.centre)).mass((mass_kg / pieces.len() as f64) as f32)
                }
            };
            let id = self.parts.insert_with_key(|id| {
                let builder = builder.user_data(slotmap::Key::data(&id).as_ffi().into());
                let collider = self.rapier.insert_collider(builder, rigid);
                Part {
                    id: PartId { slot: id, face: 0 },
                    body,
                    is_loose,
                    hull,
                    kind: Kind::Solid { piece: *piece, shape, collider },
                }
            });
            self.bodies[body].parts.push(id);
        }
        self.needs_step = true;
        body
    }

    /// A fixed triangle mesh, turned only about Z. Rapier is given it only if there are props to rest on it.
    pub fn add_level(
        &mut self,
        name: &str,
        mesh: &Arc<TriangleMesh>,
        pose: (DVec3, DQuat),
        bears_props: bool,
    ) -> BodyId {
        let (body, [min, max]) = (self.add_agent(name), mesh.bounds_cm.map(|corner| corner.as_dvec3()));
        let hull = Hull::new(
            &Piece { centre: min.midpoint(max), size: max - min + 1.0, is_wedge: false },
            pose.0,
            pose.1,
        );
        let kind = Kind::Level { mesh: mesh.clone(), pose };
        let slot = self.parts.insert_with_key(|slot| Part {
            id: PartId { slot, face: 0 },
            body,
            is_loose: false,
            hull,
            kind,
        });
        if let Some(shape) = bears_props.then(|| mesh.collider()).flatten() {
            let builder = ColliderBuilder::new(shape).position(pose_m(pose.0, pose.1));
            self.rapier.insert_collider(builder.user_data(slotmap::Key::data(&slot).as_ffi().into()), None);
        }
        self.levels.push(slot);
        body
    }

    /// Lends a part that a query has returned.
    #[inline]
    pub(super) fn with_part<T>(&self, id: PartId, look: impl FnOnce(&Part) -> T) -> T {
        let stored = &self.parts[id.slot];
        match stored.kind {
            Kind::Level { .. } => look(stored.face(id.face).as_ref().unwrap_or(stored)),
            _ => look(stored),
        }
    }

    /// A number that tells colliders apart. Each smooth surface of a level counts as one.
    pub fn collider_of(&self, part: PartId) -> u64 {
        u64::from(self.label_of(part).0) << 32 | u64::from(self.with_part(part, Part::surface).unwrap_or(0))
    }

    /// Whether two numbers from [`Self::collider_of`] are of one body.
    pub fn is_one_body(a: u64, b: u64) -> bool {
        a >> 32 == b >> 32
    }

    /// Whatever it touched gets one Exit when the tick ends.
    pub fn remove(&mut self, body: BodyId) {
        let Some(removed) = self.bodies.remove(body) else {
            return;
        };
        for part in removed.parts.iter().filter_map(|part| self.parts.remove(*part)) {
            if let Kind::Solid { collider, .. } = part.kind {
                self.rapier.remove_collider(collider);
            }
            self.needs_step = true;
        }
        removed.rigid.map(|rigid| self.rapier.remove_body(rigid));
        self.loose.retain(|other| *other != body);
        if !removed.parts.is_empty() {
            self.gather_nearby();
        }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn label(&self, body: BodyId) -> Option<Label> {
        self.bodies.get(body).map(|body| body.label)
    }

    /// The label of the body that a query has just returned a part of.
    pub fn label_of(&self, part: PartId) -> Label {
        self.bodies[self.parts[part.slot].body].label
    }

    pub fn body_of(&self, part: PartId) -> BodyId {
        self.parts[part.slot].body
    }

    /// Moves the loose bodies by one tick. It costs nothing while they all sleep.
    pub fn step(&mut self) {
        let is_awake = |(_, body): (_, &RigidBody)| !body.is_sleeping();
        if !self.needs_step && !self.rapier.active_bodies().any(is_awake) {
            return;
        }
        self.needs_step = false;
        self.rapier.step();
        for body in self.loose.iter().map(|id| &self.bodies[*id]) {
            let rigid = body.rigid.and_then(|handle| self.rapier.bodies.get(handle));
            let Some(rigid) = rigid.filter(|rigid| !rigid.is_sleeping()) else {
                continue;
            };
            let position = to_cm(rigid.translation());
            let rotation = rigid.rotation().as_dquat().normalize();
            for id in &body.parts {
                let part = &mut self.parts[*id];
                if let Kind::Solid { piece, .. } = &part.kind {
                    part.hull = Hull::new(piece, position, rotation);
                }
            }
            self.moved.push((body.label, position, rotation));
        }
        self.gather_nearby();
        let body_of = |handle| Some(self.part_of(self.rapier.colliders.get(handle)?)?.body);
        let within_m = super::units::length_to_m(TOUCH_CM);
        let touches = |pair: &&ContactPair| {
            pair.find_deepest_contact().is_some_and(|(_, contact)| contact.dist <= within_m)
        };
        let pairs = self.rapier.contact_pairs().filter(touches);
        self.resting =
            pairs.filter_map(|pair| body_of(pair.collider1).zip(body_of(pair.collider2))).collect();
    }

    pub(super) fn part_of(&self, collider: &Collider) -> Option<&Part> {
        self.parts.get(slotmap::KeyData::from_ffi(collider.user_data as u64).into())
    }

    /// The loose bodies that have moved since this was last called.
    pub fn drain_moved(&mut self) -> impl Iterator<Item = (Label, DVec3, DQuat)> {
        self.moved.drain(..)
    }

    /// Reports to the tracker that two bodies touch on this tick.
    pub fn touch(&mut self, a: BodyId, b: BodyId) {
        if let (Some(label_a), Some(label_b)) = (self.label(a), self.label(b)) {
            self.contacts.touch((label_a, a), (label_b, b));
        }
    }

    /// Reports to the tracker all that an agent of this shape touches.
    pub fn touch_around(&mut self, agent: BodyId, shape: &Probe) {
        let (mut touched, reach) = (Few::new(), shape.extent() + TOUCH_CM);
        self.each_near(shape.centre - reach, shape.centre + reach, Layers::All, &mut |part| {
            if !touched.contains(&part.body) && part.separation(shape, TOUCH_CM).is_some() {
                touched.push(part.body);
            }
        });
        touched.iter().for_each(|body| self.touch(agent, *body));
    }

    /// Closes the tick's contacts.
    pub fn end_tick(&mut self) {
        for index in 0..self.resting.len() {
            self.touch(self.resting[index].0, self.resting[index].1);
        }
        self.contacts.end_tick();
    }

    /// The contacts of the tick last ended.
    pub fn contacts(&self) -> impl Iterator<Item = ([(Label, BodyId); 2], Phase)> {
        self.contacts.phases().iter().map(|(a, b, phase)| ([*a, *b], *phase))
    }
}
