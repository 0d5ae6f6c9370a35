//! Why a body on foot has stopped.

use crate::physics::{BODY_HEIGHT_CM, Gait, Obstacle};
use crate::record::{Gauge, Rule, Why, rules};
use glam::DVec3;

rules! {
    STEP_TOO_HIGH = "body_stopped" / "step_too_high", Caution,
        "the body stops at {body}: its top is {0} cm above the feet, over the step height, {1} cm",
        ["Move.MaxStepHeight"];
    NO_TREAD = "body_stopped" / "no_tread", Caution,
        "the body stops at {body}: it is low enough, but its tread is {0} cm deep, under the {1} cm that a step needs",
        ["Move.MinTread"];
    TOO_STEEP = "body_stopped" / "too_steep", Caution,
        "the body stops at {body}: it slopes at {0} deg, over the walkable {1} deg",
        ["Move.WalkableAngle"];
    NO_HEADROOM = "body_stopped" / "no_headroom", Caution,
        "the body stops under {body}: it leaves {0} cm, and the body needs more than {1} cm",
        [];
    PROP_PINNED = "body_stopped" / "prop_pinned", Info,
        "the body stops at {body}, which is pinned and cannot be pushed away",
        [];
}

// The labels of the gauges.
rules! {
    STEP = "gauge" / "step", Caution, "the body stops: step {0} cm, MaxStepHeight {1:0}", [];
    HEADROOM = "gauge" / "headroom", Caution, "the body stops: headroom {0} cm, needs {1:0}", [];
}

/// The events of every actor on foot.
pub(crate) const EVENTS: [&Rule; 5] = [&STEP_TOO_HIGH, &NO_TREAD, &TOO_STEEP, &NO_HEADROOM, &PROP_PINNED];

pub(super) fn why_stopped(obstacle: Obstacle, gait: &Gait) -> Why {
    match obstacle {
        Obstacle::HighStep { height_cm } => STEP_TOO_HIGH.with([height_cm, gait.max_step_cm]),
        Obstacle::NarrowTread { depth_cm } => NO_TREAD.with([depth_cm, gait.min_tread_cm]),
        Obstacle::SteepSlope { slope_deg } => TOO_STEEP.with([slope_deg, gait.walkable_deg]),
        Obstacle::LowCeiling { headroom_cm } => NO_HEADROOM.with([headroom_cm, BODY_HEIGHT_CM]),
        Obstacle::PinnedProp => PROP_PINNED.with([]),
    }
}

/// The height that stopped the body, if one did, measured up from `base`.
pub(super) fn gauge(obstacle: Obstacle, gait: &Gait, base: DVec3) -> Option<Gauge> {
    let why = match obstacle {
        Obstacle::HighStep { height_cm } => STEP.with([height_cm, gait.max_step_cm]),
        Obstacle::LowCeiling { headroom_cm } => HEADROOM.with([headroom_cm, BODY_HEIGHT_CM]),
        _ => return None,
    };
    Some(Gauge::upward(base, why))
}
