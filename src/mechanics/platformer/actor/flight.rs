//! A jump through empty air, worked out by the rules, and the body's state as a run has it.

use super::catalog::{Bands, Button, Footing, Sig};
use crate::mechanics::platformer::{Jumper, PlatformerTuning};
use crate::physics::heading;
use crate::record::Run;
use glam::{DVec2, DVec3};

const STEPS_TO_APEX: f64 = 24.0;
const MAX_POINTS: usize = 4000;

/// A jump's height over time.
pub(super) struct Trajectory {
    /// Seconds in X and centimetres in Y. One of them is the apex.
    pub points: Vec<DVec2>,
    apex: usize,
}

/// How a jump is made.
#[derive(Clone, Copy)]
pub(super) enum Technique {
    Held,
    /// With the button up from the start.
    Tapped,
    /// Held, with each air jump at an apex, under a ceiling that leaves this much room.
    Highest {
        room_cm: f64,
    },
}

impl Trajectory {
    /// From the take-off until it is `depth_cm` below that.
    pub fn of(tuning: &PlatformerTuning, technique: Technique, depth_cm: f64) -> Self {
        let (room_cm, mut air_jumps) = match technique {
            Technique::Highest { room_cm } => (room_cm, tuning.air_jumps),
            Technique::Held | Technique::Tapped => (f64::INFINITY, 0),
        };
        let at_take_off =
            Jumper::in_the_air(tuning.launch_speed_cm_s(), !matches!(technique, Technique::Tapped));
        let mut jumper = at_take_off.clone();
        let mut point = DVec2::ZERO;
        let mut points = vec![DVec2::ZERO];
        let mut apex = 0;
        while point.y >= -depth_cm && points.len() < MAX_POINTS {
            let apex_in_sec = jumper.apex_in_sec(tuning);
            let sec = (tuning.time_to_apex_sec.max(point.x) / STEPS_TO_APEX)
                .min(apex_in_sec.unwrap_or(f64::INFINITY));
            point += DVec2::new(sec, jumper.fly(sec, tuning));
            if point.y >= room_cm {
                point.y = room_cm;
                jumper.bump_head();
            }
            if apex_in_sec.is_some() {
                apex = points.len();
            }
            points.push(point);
            if jumper.rise_cm_s() <= 0.0 && air_jumps > 0 {
                jumper = at_take_off.clone();
                air_jumps -= 1;
            }
        }
        Self { points, apex }
    }

    /// Its time and its height.
    pub fn apex(&self) -> DVec2 {
        self.points[self.apex]
    }

    /// When it comes down through a height, if it does.
    pub fn down_to_sec(&self, height_cm: f64) -> Option<f64> {
        let fall = &self.points[self.apex..];
        let below = fall.partition_point(|point| point.y >= height_cm);
        let from = fall[below.checked_sub(1)?];
        let to = fall.get(below)?;
        Some(from.x + (to.x - from.x) * (from.y - height_cm) / (from.y - to.y))
    }
}

/// The body at the end of a tick that has been played.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub feet: DVec3,
    /// The unit vector that it moves along, or else faces.
    pub heading: DVec2,
    pub speed_cm_s: f64,
    pub rise_cm_s: f64,
    pub is_held: bool,
    pub is_grounded: bool,
}

impl Moment {
    pub fn of(run: &Run, tick: usize) -> Option<Self> {
        let signal = |signal: Sig| run.signals[signal as usize].get(tick).map(f64::from);
        let state = |band: Bands| run.bands[band as usize].get(tick).map(|state| state as usize);
        Some(Self {
            feet: DVec3::new(signal(Sig::X)?, signal(Sig::Y)?, signal(Sig::Z)?),
            heading: heading(signal(Sig::Heading)?),
            speed_cm_s: signal(Sig::Speed)?,
            rise_cm_s: signal(Sig::Rise)?,
            is_held: state(Bands::Button)? == Button::Down as usize,
            is_grounded: ![Footing::Rising as usize, Footing::Falling as usize]
                .contains(&state(Bands::Footing)?),
        })
    }
}
