//! What the platformer records, how it is shown, and its decisions in their own words.

use crate::actor::{Control, Mechanic, events};
use crate::mechanics::platformer::{JumpAnswer, PlatformerTuning};
use crate::mechanics::walk;
use crate::record::{
    Band, Catalog, Follows, Guide, Overlay, Plot, Signal, State, Tone, View, Why, metrics, rules, table,
};
use std::sync::{Arc, LazyLock};

table! { Sig in signals: Signal {
    X => Signal::new("x_cm", "Feet X", "cm"),
    Y => Signal::new("y_cm", "Feet Y", "cm"),
    Z => Signal::new("z_cm", "Feet Z", "cm"),
    Height => Signal::new("height_cm", "Over the take-off", "cm"),
    Rise => Signal::new("vertical_speed_cm_s", "Upward", "cm/s"),
    Speed => Signal::new("speed_cm_s", "Across", "cm/s"),
    Heading => Signal::new("heading_deg", "Heading", "deg"),
    Stick => Signal::new("stick", "Stick", ""),
    Squash => Signal::new("squash", "Squash", ""),
    CameraLag => Signal::new("camera_lag_cm", "Camera lag", "cm"),
    CameraDistance => Signal::new("camera_distance_cm", "Camera distance", "cm"),
}}

table! { Button in button_states: State {
    Up => State::new("up", Tone::Quiet),
    Down => State::new("down", Tone::Info),
}}

table! { Window in window_states: State {
    Closed => State::new("closed", Tone::Quiet),
    Open => State::new("open", Tone::Good),
}}

table! { Buffer in buffer_states: State {
    Empty => State::new("empty", Tone::Quiet),
    Expired => State::new("expired", Tone::Caution),
    Waiting => State::new("waiting", Tone::Good),
}}

table! { Footing in footing_states: State {
    Grounded => State::new("grounded", Tone::Quiet),
    Rising => State::new("rising", Tone::Info),
    Falling => State::new("falling", Tone::Caution),
    AtGoal => State::new("at the goal", Tone::Good).with_banner("Finished"),
}}

table! { Bands in bands: Band {
    Button => Band::new("jump", "Jump button", button_states()),
    Coyote => Band::new("coyote", "Coyote window", window_states()),
    Buffer => Band::new("buffer", "Buffer window", buffer_states()),
    Footing => Band::new("footing", "Footing", footing_states()),
}}

table! { Layer in overlays: Overlay {
    Arcs => Overlay::sketch("Arcs", "The held and the tapped running jump from the take-off, and a ring where the player will land. Drag the apex or the landing"),
    Reach => Overlay::survey("Whether a running jump from where the player stands reaches each other ledge. Point at a tile to read it"),
    Camera => Overlay::new("Camera", "The sweep that keeps the follow camera out of walls, where it hits").sweeping("camera"),
}}

rules! { in EVENTS with walk::EVENTS[0], walk::EVENTS[1], walk::EVENTS[2], walk::EVENTS[3], walk::EVENTS[4];
    GROUND = "jump" / "ground", Good, "jumps from the ground at {0:0} cm/s: {1:0} cm in {2:2} s, if it is held", ["Platformer.JumpHeight", "Platformer.TimeToApex", "Platformer.FallGravity", "Platformer.ReleaseGravity"];
    COYOTE = "jump" / "coyote", Good, "jumps {0:2} s after the edge; CoyoteSec is {1:2}", ["Platformer.CoyoteSec"];
    BUFFERED = "jump" / "buffered", Good, "jumps on landing, {0:2} s after the press; BufferSec is {1:2}", ["Platformer.BufferSec"];
    AIR = "jump" / "air", Good, "air jump {0:0}; AirJumps is {1:0}", ["Platformer.AirJumps"];
    TOO_LATE = "jump_refused" / "too_late", Alarm, "{0:2} s after the edge; CoyoteSec is {1:2}, so it missed by {2:3} s", ["Platformer.CoyoteSec", "Platformer.AirJumps"];
    TOO_EARLY = "jump_refused" / "too_early", Alarm, "{0:2} s before the landing; BufferSec is {1:2}, so it missed by {2:3} s", ["Platformer.BufferSec", "Platformer.AirJumps"];
    NO_LANDING = "jump_refused" / "no_landing", Caution, "pressed in the air, and no ground came; AirJumps is {0:0}", ["Platformer.AirJumps"];
    LAND = "land" / "ground", Info, "lands on {body} at {0:0} cm/s, after {1:2} s and {2:0} cm in the air", ["Platformer.FallGravity", "Platformer.TimeToApex", "Platformer.JumpHeight", "Platformer.AirControl", "Platformer.MaxFallSpeed"];
    HEAD_BUMP = "head_bump" / "ceiling", Caution, "{body} ends the rise at {0:0} cm; JumpHeight is {1:0}", ["Platformer.JumpHeight"];
    RESPAWN = "respawn" / "kill_z", Alarm, "falls below the scene's kill_z, {0:0} cm, and goes back to its last landing", ["Platformer.TimeToApex", "Platformer.JumpHeight", "Move.WalkSpeed"];
    GOAL = "goal" / "reached", Good, "stands on {body} after {0:2} s and {1:0} falls", [];
    CAMERA_BLOCKED = "camera_blocked" / "wall", Alarm, "{body} holds the camera at {0:0} cm, short of {1:0} cm", ["FollowCamera.Distance", "FollowCamera.Pitch"];
}

rules! {
    IN_REACH = "reach" / "in_reach", Good, "{0:0} cm up and {1:0} cm away; a running jump carries {2:0} cm to that height", [];
    TOO_HIGH = "reach" / "too_high", Alarm, "{0:0} cm up; the jump peaks at {1:0} cm", [];
    LOW_CEILING = "reach" / "low_ceiling", Alarm, "{0:0} cm up; {body} ends the rise at {1:0} cm", [];
    TOO_FAR = "reach" / "too_far", Caution, "{1:0} cm away; a running jump carries {2:0} cm to that height", [];
    NO_HEADROOM = "reach" / "no_headroom", Info, "it leaves {0:0} cm, and the body needs {1:0} cm", [];
    OBSTRUCTED = "reach" / "obstructed", Info, "{body} is in the way", [];

    ROOM = "gauge" / "room", Caution, "head bump: rise {0} cm, JumpHeight {1:0}", [];
}

pub(super) fn explain(answer: JumpAnswer, tuning: &PlatformerTuning) -> Why {
    let PlatformerTuning { coyote_sec, buffer_sec, air_jumps, .. } = *tuning;
    match answer {
        JumpAnswer::Ground => {
            GROUND.with([tuning.launch_speed_cm_s(), tuning.jump_height_cm, tuning.time_to_apex_sec])
        }
        JumpAnswer::Coyote(sec) => COYOTE.with([sec, coyote_sec]),
        JumpAnswer::Buffered(sec) => BUFFERED.with([sec, buffer_sec]),
        JumpAnswer::Air(number) => AIR.with([number, air_jumps].map(f64::from)),
        JumpAnswer::TooLate(sec) => TOO_LATE.with([sec, coyote_sec, sec - coyote_sec]),
        JumpAnswer::TooEarly(sec) => TOO_EARLY.with([sec, buffer_sec, sec - buffer_sec]),
        JumpAnswer::NoLanding => NO_LANDING.with([air_jumps.into()]),
    }
}

metrics! { in METRICS with walk::END_X, walk::END_Y, walk::END_Z;
    APEX_CM = "apex_cm", "cm", "The height of the highest jump over its take-off. Air jumps count as part of the jump that they prolong.";
    AIR_TIME_SEC = "air_time_sec", "s", "How long that jump was in the air, if it landed.";
    JUMP_DISTANCE_CM = "jump_distance_cm", "cm", "From its take-off to its landing, across the ground.";
    JUMPS = "jumps", "", "Presses that jumped.";
    JUMPS_REFUSED = "jumps_refused", "", "Presses that did not.", Lower;
    TIME_TO_TOP_SPEED_SEC = "time_to_top_speed_sec", "s", "The first run on the ground from rest to WalkSpeed.";
    STOPPING_DISTANCE_CM = "stopping_distance_cm", "cm", "The longest way on the ground from letting go of the stick to rest.";
    FALLS = "falls", "", "Falls below the scene's kill_z.", Lower;
    FINISH_SEC = "finish_sec", "s", "When it first stood on a body tagged goal.", Lower;
    MAX_CAMERA_LAG_CM = "max_camera_lag_cm", "cm", "The furthest that the camera's focus was from the player.";
}

pub(super) static MECHANIC: LazyLock<Mechanic> = LazyLock::new(|| Mechanic {
    catalog: Arc::new(Catalog {
        signals: signals(),
        bands: bands(),
        leading_bands: 3,
        shows_pairs: false,
        plots: vec![
            Plot::new("Height", &[Sig::Height], &[Guide::CVar("Platformer.JumpHeight".into())]),
            Plot::new("Speed", &[Sig::Speed, Sig::Rise], &[Guide::CVar("Move.WalkSpeed".into())]),
            Plot::new("Camera lag", &[Sig::CameraLag], &[]),
        ],
        is_on_foot: true,
        unasked_events: Vec::new(),
        is_reported: false,
        has_reported_verdicts: false,
        overlays: overlays(),
        events: events(EVENTS),
    }),
    metrics: METRICS,
    cvar_groups: &["Platformer", "Move", "FollowCamera"],
    controls: &[Control::RawWalk("Platformer.StickDeadZone"), Control::Jump, Control::Look],
    view: View { yaw_deg: 90.0, pitch_deg: 17.0, distance_cm: 1000.0, follows: Follows::Actor },
    first_study: (&["Platformer.JumpHeight", "Platformer.TimeToApex"], "jump_distance_cm"),
    first_fit: &[
        (
            &["height_cm", "z_cm", "vertical_speed_cm_s"],
            &["Platformer.JumpHeight", "Platformer.TimeToApex", "Platformer.FallGravity"],
        ),
        (&["speed_cm_s", "x_cm"], &["Move.WalkSpeed", "Move.Acceleration", "Move.Braking"]),
        (&["camera_lag_cm"], &["FollowCamera.LagSec"]),
    ],
    contest: None,
});
