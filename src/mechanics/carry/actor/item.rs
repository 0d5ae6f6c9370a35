//! The carried item, and what an accepted hit does to it.

use super::cage::Cage;
use super::catalog::ContactState;
use super::filters::Placed;
use super::grip::{Grip, Rules, Sweep};
use super::lift::Lift;
use super::reasons;
use crate::mechanics::carry::health::{Harm, Health};
use crate::mechanics::carry::{Touch, WallContacts, WallHit, Wobble};
use crate::physics::{BodyId, Layers, PartId, World};
use crate::record::{Gauge, Recorder, Verdict};
use glam::DVec2;

/// An item this near a surface is still at it, as after a bounce.
const NEAR_CM: f64 = 15.0;

pub(super) struct Item {
    pub id: BodyId,
    pub grip: Grip,
    pub lift: Lift,
    pub wobble: Wobble,
    pub health: Health,
    contacts: WallContacts,
    last_collider: Option<u64>,
    pub cage: Cage,
    /// The hits that a Corrective guard let by on the last tick.
    pub sunk: Vec<Placed>,
    /// How long the item has held up a fall.
    pub caught_sec: f64,
    pub now: ThisTick,
}

/// What has happened to the item on this tick.
#[derive(Default)]
pub(super) struct ThisTick {
    pub touch: Option<ContactState>,
    pub into_wall_cm_s: f64,
    pub impact_normal: Option<DVec2>,
    /// What the item holds up a fall by.
    pub caught_on: Option<PartId>,
    /// What has stopped a move.
    pub blocked_by: Option<PartId>,
    /// A move that slides is swept more than once, but each part is logged once.
    pub logged: Vec<PartId>,
}

impl Item {
    pub fn new(id: BodyId, grip: Grip) -> Self {
        Self {
            id,
            grip,
            lift: Lift::default(),
            wobble: Wobble::default(),
            health: Health::new(grip.spec.health),
            contacts: WallContacts::default(),
            last_collider: None,
            cage: Cage::default(),
            sunk: Vec::new(),
            caught_sec: 0.0,
            now: ThisTick::default(),
        }
    }

    pub fn begin_tick(&mut self, rules: &Rules, dt_sec: f64) {
        self.caught_sec = if self.now.caught_on.is_some() { self.caught_sec + dt_sec } else { 0.0 };
        self.now = ThisTick::default();
        self.contacts.advance(dt_sec);
        self.wobble.advance(dt_sec, &rules.carry);
        self.health.advance(dt_sec);
    }

    pub fn contact_state(&self, rules: &Rules) -> ContactState {
        let apart =
            if self.contacts.any_open(&rules.carry) { ContactState::Waiting } else { ContactState::Free };
        self.now.touch.unwrap_or(apart)
    }

    /// A number for what was hit. A level's surfaces are told apart, but an edge is in two of them, so a
    /// hit stays with the last one's surface while the item is still at that.
    fn collider_of(&mut self, world: &World, sweep: &Sweep, placed: &Placed) -> u64 {
        let own = world.collider_of(placed.part());
        let is_at = |last: &u64| {
            let there = sweep.probe.moved(sweep.delta.normalize_or_zero() * placed.hit.free_cm);
            let near = world.separations(&there.grown(NEAR_CM, 0.0), 0.0, Layers::Fixed);
            near.iter().any(|near| world.collider_of(near.part) == *last)
        };
        *self.last_collider.insert(
            self.last_collider
                .filter(|last| *last == own || World::is_one_body(*last, own) && is_at(last))
                .unwrap_or(own),
        )
    }

    /// Applies an accepted hit, and returns the share of the speed into the wall that comes back.
    pub fn strike(
        &mut self,
        world: &World,
        rules: &Rules,
        (sweep, placed): (&Sweep, &Placed),
        velocity_cm_s: DVec2,
        recorder: &mut Recorder,
    ) -> f64 {
        let (tuning, body) = (&rules.carry, world.label_of(placed.part()));
        let normal = placed.hit.normal.truncate().normalize_or_zero();
        let into_cm_s = (-velocity_cm_s.dot(normal)).max(0.0);
        let on_face = world.onto_face(placed.part(), placed.point, placed.hit.normal);
        let collider = self.collider_of(world, sweep, placed);
        let touch =
            self.contacts.hit(WallHit::new(collider, placed.hit.normal.into(), on_face.into()), tuning);
        let why = match touch {
            Touch::Continued { apart_sec } => {
                reasons::SAME_CONTACT.with([apart_sec, tuning.contact_reset_sec])
            }
            Touch::NewSurface => reasons::NEW_SURFACE.with([into_cm_s, into_cm_s * tuning.wall_bounce]),
            Touch::NewFace { dot } => reasons::NEW_FACE.with([into_cm_s, dot, tuning.same_face_dot]),
            Touch::AfterReset { apart_sec } => {
                reasons::AFTER_RESET.with([into_cm_s, apart_sec, tuning.contact_reset_sec])
            }
        };
        recorder.query(|| sweep.query(placed.recorded(world), Verdict::Blocked, why.on(body)));
        recorder.gauge(|| {
            Gauge::reading(match touch {
                Touch::NewSurface => reasons::FRESH.with([into_cm_s]),
                Touch::NewFace { dot } => reasons::FACES.with([dot, tuning.same_face_dot]),
                Touch::Continued { apart_sec } | Touch::AfterReset { apart_sec } => {
                    reasons::APART.with([apart_sec, tuning.contact_reset_sec])
                }
            })
        });
        let state = if touch.is_impact() { ContactState::Impact } else { ContactState::Contact };
        self.now.touch = self.now.touch.max(Some(state));
        self.now.into_wall_cm_s = self.now.into_wall_cm_s.max(into_cm_s);
        if !touch.is_impact() {
            return 0.0;
        }
        recorder.event(why.on(body));
        let scale = tuning.weight_scale(self.grip.spec.mass_kg);
        if scale != 1.0 {
            recorder.gauge(|| Gauge::reading(reasons::WEIGHT.with([self.grip.spec.mass_kg, scale])));
        }
        self.now.impact_normal = Some(normal);
        self.wobble.strike(normal.into(), velocity_cm_s.into(), tuning);
        if self.health.points > 0.0 {
            recorder.event(match self.health.impact(into_cm_s, tuning) {
                Harm::TooSlow => reasons::TOO_SLOW.with([into_cm_s, tuning.damage_speed_cm_s]),
                Harm::CoolingDown { since_sec } => {
                    reasons::COOLING_DOWN.with([since_sec, tuning.damage_cooldown_sec])
                }
                Harm::Dealt { amount } => {
                    reasons::DAMAGE.with([amount, self.health.points, into_cm_s, tuning.damage_speed_cm_s])
                }
            });
        }
        tuning.wall_bounce
    }
}
