use super::catalog::Layer;
use super::spec::ItemSpec;
use crate::mechanics::carry::CarryTuning;
use crate::physics::{Gait, Layers, Probe, heading};
use crate::record::{Query, QueryHit, Verdict, Why};
use glam::{DVec2, DVec3};

/// A face whose normal falls more than this is over the item.
pub(super) const ITEM_CEILING_Z: f64 = -0.7;

/// How the item is held, wobble aside.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grip {
    pub spec: ItemSpec,
    pub body_yaw_deg: f64,
    pub spin_deg: f64,
    pub lift_cm: f64,
    /// The body's heading and the item's, which a tick asks for dozens of times.
    headings: [DVec2; 2],
}

impl Grip {
    pub fn new(spec: ItemSpec, body_yaw_deg: f64, spin_deg: f64) -> Self {
        let own_deg = body_yaw_deg + spec.yaw + spin_deg;
        let body = heading(body_yaw_deg);
        let headings = [body, if own_deg == body_yaw_deg { body } else { heading(own_deg) }];
        Self { spec, body_yaw_deg, spin_deg, lift_cm: 0.0, headings }
    }

    pub fn yaw_deg(&self) -> f64 {
        self.body_yaw_deg + self.spec.yaw + self.spin_deg
    }

    pub fn ahead(&self) -> DVec2 {
        self.headings[0]
    }

    /// The real box, for a carrier standing here.
    pub fn solid(&self, feet: DVec3) -> Probe {
        let offset = (self.ahead() * self.spec.reach).extend(self.spec.height + self.lift_cm);
        Probe::facing(feet + offset, self.spec.size.into(), self.headings[1])
    }

    /// The most that a corner, turning from this grip to `next`, swings out beyond the line between its two places.
    pub fn bulge_cm(&self, next: &Self) -> f64 {
        let turn_deg = (next.body_yaw_deg - self.body_yaw_deg).abs() + (next.spin_deg - self.spin_deg).abs();
        let corner_cm = self.spec.reach + DVec2::from_slice(&self.spec.size).length() / 2.0;
        corner_cm * (1.0 - libm::cos((turn_deg.min(180.0) / 2.0).to_radians()))
    }

    pub fn lifted(self, lift_cm: f64) -> Self {
        Self { lift_cm, ..self }
    }

    pub fn turned(self, body_deg: f64, spin_deg: f64) -> Self {
        if body_deg == 0.0 && spin_deg == 0.0 {
            return self;
        }
        Self::new(self.spec, self.body_yaw_deg + body_deg, self.spin_deg + spin_deg).lifted(self.lift_cm)
    }
}

/// The values that the guard and the lift go by.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub carry: CarryTuning,
    pub gait: Gait,
}

impl Rules {
    pub fn walls(&self) -> Layers {
        if self.carry.block_on_props { Layers::All } else { Layers::Fixed }
    }

    pub fn ceiling_cm(&self, feet: DVec3) -> f64 {
        self.carry.step_ceiling_cm(feet.z, self.gait.max_step_cm)
    }

    /// The box that the guard sweeps.
    pub fn span(&self, solid: &Probe, feet: DVec3) -> Probe {
        let (bottom, top) = self.carry.sweep_span_cm(self.ceiling_cm(feet), (solid.bottom(), solid.top()));
        solid.spanning(bottom, top)
    }
}

/// A box's sweep, as it is recorded.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sweep {
    pub layer: Layer,
    pub probe: Probe,
    pub delta: DVec3,
}

impl Sweep {
    pub fn query(&self, hit: Option<QueryHit>, verdict: Verdict, why: Why) -> Query {
        Query {
            tilt: glam::Vec3::ZERO,
            overlay: self.layer as u8,
            shape: Some(self.probe.outline()),
            from: self.probe.centre.as_vec3(),
            to: (self.probe.centre + self.delta).as_vec3(),
            hit,
            verdict,
            why,
        }
    }
}
