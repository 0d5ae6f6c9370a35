//! What parkour records, how it is shown, and its decisions in their own words.

use crate::actor::{Control, Mechanic, events};
use crate::mechanics::walk;
use crate::record::{
    Band, Catalog, Follows, Guide, Overlay, Plot, Rule, Signal, State, Tone, View, metrics, rules, table,
};
use crate::scene::Press;
use std::sync::{Arc, LazyLock};

table! { Sig in signals: Signal {
    Distance => Signal::new("distance_cm", "Along Center", "cm"),
    Angle => Signal::new("angle_deg", "To the face", "deg"),
    Height => Signal::new("height_cm", "Top", "cm"),
    Thickness => Signal::new("thickness_cm", "Thickness", "cm"),
    FaceYaw => Signal::new("face_yaw_deg", "Face yaw", "deg"),
    X => Signal::new("x_cm", "Feet X", "cm"),
    Y => Signal::new("y_cm", "Feet Y", "cm"),
    Z => Signal::new("z_cm", "Feet Z", "cm"),
}}

table! { Ready in ready_states: State {
    Nothing => State::new("nothing ahead", Tone::Quiet),
    Refused => State::new("would refuse", Tone::Caution),
    Accepted => State::new("would climb", Tone::Good),
}}

table! { Doing in doing_states: State {
    Idle => State::new("idle", Tone::Quiet),
    InTheAir => State::new("in the air", Tone::Info),
    Attacking => State::new("attacking", Tone::Caution),
    Hurt => State::new("hurt", Tone::Alarm),
    Vaulting => State::new("vaulting", Tone::Good),
    Mantling => State::new("mantling", Tone::Good),
}}

table! { Bands in bands: Band {
    Ready => Band::new("verdict", "Verdict", ready_states()),
    Doing => Band::new("state", "State", doing_states()),
}}

table! { Layer in overlays: Overlay {
    Rays => Overlay::new("Rays", "Center, Left, Right, Ceil, Floor and Land, with their hits and normals"),
    Ground => Overlay::survey( "The verdict for a runner standing on each tile with the current facing. Point at a tile to read it"),
}}

rules! { in EVENTS with walk::EVENTS[0], walk::EVENTS[1], walk::EVENTS[2], walk::EVENTS[3], walk::EVENTS[4];
    VAULT = "parkour_accepted" / "vault", Good, "vaults {body}: {0} cm thick is within {1} cm", ["Parkour.VaultThickness", "Parkour.ClimbSec"];
    MANTLE = "parkour_accepted" / "mantle", Good, "mantles {body}: {0} cm thick is over {1} cm", ["Parkour.VaultThickness", "Parkour.ClimbSec"];
    BUSY = "parkour_refused" / "busy", Caution, "already climbing", ["Parkour.ClimbSec"];
    NOT_IDLE = "parkour_refused" / "not_idle", Caution, "attacking, hurt or in the air", ["Parkour.AttackSec", "Parkour.HurtSec"];
    NO_OBSTACLE = "parkour_refused" / "no_obstacle", Info, "Center meets nothing climbable within {0:0} cm", ["Parkour.TraceDistance"];
    TOO_FAR = "parkour_refused" / "too_far", Info, "{body} is {0} cm away, over {1} cm", ["Parkour.MaxDistance"];
    EDGE = "parkour_refused" / "edge", Caution, "a side ray, {0} cm out, misses {body}", ["Parkour.SideOffset", "Parkour.TraceDistance"];
    CORNER = "parkour_refused" / "corner", Caution, "the normals differ by {0} deg, over {1} deg", ["Parkour.NormalTolerance", "Parkour.SideOffset"];
    ANGLE = "parkour_refused" / "angle", Caution, "the angle to {body}, {0} deg, is not below {1} deg", ["Parkour.MaxFrontAngle"];
    TOO_HIGH = "parkour_refused" / "too_high", Alarm, "{body} is {0} cm high, over {1} cm", ["Parkour.MaxHeight"];
    NO_HEADROOM = "parkour_refused" / "no_headroom", Alarm, "Ceil meets {other} at {0} cm; the climb needs {1} cm", [];
    NO_LANDING = "parkour_refused" / "no_landing", Alarm, "Land finds no ground beyond the face of {body}", ["Parkour.MaxDrop", "Parkour.VaultThickness"];
    OBSTRUCTED = "parkour_refused" / "obstructed", Alarm, "{other} is in the path", [];
}

rules! {
    IS_FREE = "condition" / "free", Good, "not climbing", [];
    IS_IDLE = "condition" / "idle", Good, "idle", [];
    HAS_OBSTACLE = "condition" / "obstacle", Good, "obstacle: {body}", [];
    IS_NEAR = "condition" / "distance", Good, "distance {0} cm, at most {1}", [];
    HAS_SIDES = "condition" / "sides", Good, "both side rays hit", [];
    IS_FLAT = "condition" / "normals", Good, "normals {0} deg apart, at most {1}", [];
    IS_SQUARE = "condition" / "angle", Good, "angle {0} deg, below {1}", [];
    IS_LOW = "condition" / "height", Good, "height {0} cm, at most {1}", [];
    HAS_HEADROOM = "condition" / "headroom", Good, "headroom", [];
    HAS_LANDING = "condition" / "landing", Good, "somewhere to land", [];
    IS_CLEAR = "condition" / "path", Good, "a clear path", [];

    DISTANCE = "gauge" / "distance", Quiet, "distance {0} cm, MaxDistance {1:0}", [];
    HEIGHT = "gauge" / "height", Quiet, "height {0} cm, MaxHeight {1:0}", [];

    CENTER = "ray" / "center", Info, "forward from the body's centre, meets {body}", ["Parkour.TraceDistance", "Parkour.MaxDistance"];
    LEFT = "ray" / "left", Info, "forward beside it, meets {body}", ["Parkour.SideOffset"];
    RIGHT = "ray" / "right", Info, "forward beside it, meets {body}", ["Parkour.SideOffset"];
    CEIL = "ray" / "ceil", Info, "up through where the head will be, meets {body}", [];
    FLOOR = "ray" / "floor", Info, "forward from the feet, meets {body}", [];
    LAND = "ray" / "land", Info, "down beyond the face, meets {body}", ["Parkour.MaxDrop", "Parkour.VaultThickness"];
}

/// For each check in order: how it reads in the checklist, and as a refusal.
pub(super) static CHECKS: [(&Rule, &Rule); 11] = [
    (&IS_FREE, &BUSY),
    (&IS_IDLE, &NOT_IDLE),
    (&HAS_OBSTACLE, &NO_OBSTACLE),
    (&IS_NEAR, &TOO_FAR),
    (&HAS_SIDES, &EDGE),
    (&IS_FLAT, &CORNER),
    (&IS_SQUARE, &ANGLE),
    (&IS_LOW, &TOO_HIGH),
    (&HAS_HEADROOM, &NO_HEADROOM),
    (&HAS_LANDING, &NO_LANDING),
    (&IS_CLEAR, &OBSTRUCTED),
];

metrics! { in METRICS with walk::END_X, walk::END_Y, walk::END_Z;
    ATTEMPTS = "attempts", "", "Presses of the action key.";
    ACCEPTED = "accepted", "", "Vaults and mantles.", Higher;
    MAX_PENETRATION_CM = "max_penetration_cm", "cm", "The deepest that the body was in static geometry while climbing.", Lower;
}

pub(super) static MECHANIC: LazyLock<Mechanic> = LazyLock::new(|| Mechanic {
    catalog: Arc::new(Catalog {
        signals: signals(),
        bands: bands(),
        leading_bands: 2,
        shows_pairs: false,
        plots: vec![
            Plot::new("Distance", &[Sig::Distance], &[Guide::Limit("Parkour.MaxDistance".into())]),
            Plot::new("Angle", &[Sig::Angle], &[Guide::CVar("Parkour.MaxFrontAngle".into())]),
            Plot::new("Height", &[Sig::Height, Sig::Z], &[Guide::Limit("Parkour.MaxHeight".into())]),
        ],
        is_on_foot: true,
        unasked_events: Vec::new(),
        is_reported: false,
        has_reported_verdicts: false,
        overlays: overlays(),
        events: events(EVENTS),
    }),
    metrics: METRICS,
    cvar_groups: &["Parkour", "Move"],
    controls: &[Control::Walk, Control::Action("climb"), Control::Press(Press::Attack, "attack")],
    view: View { yaw_deg: 48.0, pitch_deg: 34.0, distance_cm: 950.0, follows: Follows::Actor },
    first_study: (&["Parkour.MaxDistance", "Parkour.MaxHeight"], "accepted"),
    first_fit: &[],
    contest: None,
});
