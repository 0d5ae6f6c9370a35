//! What driving records, how it is shown, and its decisions in their own words.

use crate::actor::{Contest, Control, Mechanic, events};
use crate::record::{
    Band, Catalog, Follows, Guide, Overlay, Plot, Signal, State, Tone, View, metrics, rules, table,
};
use crate::scene::Press;
use std::sync::{Arc, LazyLock};

table! { Sig in signals: Signal {
    Clock => Signal::new("clock_sec", "Clock", "s").on_hud(),
    Speed => Signal::new("speed_cm_s", "Speed", "cm/s").on_hud(),
    Checkpoints => Signal::new("checkpoints", "Checkpoints", "").on_hud(),
    Anchor => Signal::new("anchor_distance_cm", "Distance", "cm"),
    Watched => Signal::new("watched_sec", "Time stuck", "s"),
    Rail => Signal::new("rail_contact", "Touching", ""),
    Along => Signal::new("along_cm", "Along the road", "cm"),
    Across => Signal::new("across_cm", "Across the road", "cm"),
    Slip => Signal::new("slip_cm_s", "Slip", "cm/s"),
    Throttle => Signal::new("throttle", "Throttle", ""),
    Brake => Signal::new("brake", "Brake", ""),
    Steer => Signal::new("steer", "Steering", ""),
    Sway => Signal::new("sway_deg", "Camera sway", "deg"),
    Alpha => Signal::new("alpha", "Car alpha", ""),
}}

table! { Watch in watch_states: State {
    Driving => State::new("driving", Tone::Quiet),
    Watching => State::new("watching", Tone::Caution),
    Blinking => State::new("blinking", Tone::Good).with_banner("Back on road"),
    Notice => State::new("notice", Tone::Alarm).with_banner("Returning to road…"),
}}

table! { Phase in phases: State {
    Racing => State::new("racing", Tone::Quiet),
    Three => State::new("three", Tone::Info).with_banner("3"),
    Two => State::new("two", Tone::Info).with_banner("2"),
    One => State::new("one", Tone::Info).with_banner("1"),
    Finished => State::new("finished", Tone::Good).with_banner("Finished"),
}}

table! { Bands in bands: Band {
    Watch => Band::new("watch", "Watch", watch_states()),
    Race => Band::new("race", "Race", phases()),
}}

table! { Layer in overlays: Overlay {
    Anchor => Overlay::new("Anchor", "Where the watch began, and the circle that the car's centre must leave"),
    Rail => Overlay::new("Rail contact", "Where the car touches a rail, and the rail's normal"),
}}

rules! { in EVENTS;
    RAIL_IMPACT = "rail_impact" / "hit", Alarm,
        "hits {body} at {0:0} cm/s and {1:0} deg; {2:0} cm/s is left", ["Drive.RailBounce", "Drive.RailSpeedLoss", "Drive.RailFriction"];
    WATCH_STARTED = "watch_started" / "pushing_a_rail", Info,
        "the watch starts: throttle down, brake up, touching {body}", ["Recovery.WaitSec", "Recovery.MoveThreshold"];
    MOVED = "watch_reset" / "moved", Good,
        "not stuck: {1} cm from the anchor after {0:2} s, past the threshold, {2} cm", ["Recovery.MoveThreshold"];
    LOST_CONTACT = "watch_reset" / "lost_contact", Good,
        "not stuck after {0:2} s: off the rail for {1:2} s, past the grace, {2:2} s", ["Recovery.ContactGraceSec"];
    THROTTLE_UP = "watch_reset" / "throttle_up", Good, "not stuck after {0:2} s: the throttle is up", [];
    BRAKING = "watch_reset" / "braking", Good, "not stuck after {0:2} s: the brake is down", [];
    NOT_RACING = "watch_reset" / "not_racing", Good, "the watch ends after {0:2} s: the race is over", [];
    WARNING = "warning" / "returning_to_road", Caution,
        "the notice shows: {0:2} s stuck, and {1} cm from the anchor is within the threshold, {2} cm",
        ["Recovery.WaitSec", "Recovery.MoveThreshold"];
    RECOVERY = "recovery" / "stuck", Alarm,
        "back to the centre at {1:0} cm along the road, after {0:2} s stuck",
        ["Recovery.WaitSec", "Recovery.NoticeSec", "Recovery.BlinkSec"];
    CHECKPOINT = "checkpoint" / "passed", Good, "checkpoint {0:0} of {1:0} at {2:2} s", [];
    FINISH = "finish" / "crossed", Good, "finishes {0:3} s after the start signal; recoveries: {1:0}", [];
    RETRY = "retry" / "pressed", Info, "everything starts again", [];
}

rules! {
    TOUCHING = "rail" / "touching", Caution, "touches {body} at {0:0} deg; it wedges above {1:0} deg", ["Drive.RailFriction"];
}

metrics! { in METRICS;
    RECOVERIES = "recoveries", "", "How often the car was put back on the road.", Lower;
    FIRST_WARNING_SEC = "first_warning_sec", "s", "The time of the first notice.";
    FIRST_RECOVERY_SEC = "first_recovery_sec", "s", "The time of the first recovery.";
    STUCK_WAIT_SEC = "stuck_wait_sec", "s", "How long the car was stuck before its first recovery.", Lower;
    RECOVERY_PROGRESS_CM = "recovery_progress_cm", "cm", "The distance along the road gained by recovering.", Lower;
    RAIL_IMPACTS = "rail_impacts", "", "Hits on a rail or a fixed body, hard enough to bounce.", Lower;
    HAS_FINISHED = "finished", "", "1 if the car crossed the finish.", Higher;
    RACE_SEC = "race_sec", "s", "From the start to the finish.", Lower;
    PROGRESS_CM = "progress_cm", "cm", "The distance along the road at the end.", Higher;
}

pub(super) static MECHANIC: LazyLock<Mechanic> = LazyLock::new(|| Mechanic {
    catalog: Arc::new(Catalog {
        signals: signals(),
        bands: bands(),
        leading_bands: 1,
        shows_pairs: false,
        plots: vec![
            Plot::new("From the anchor", &[Sig::Anchor], &[Guide::Limit("Recovery.MoveThreshold".into())]),
            Plot::new("Stuck for", &[Sig::Watched], &[Guide::CVar("Recovery.WaitSec".into())]),
            Plot::new("Rail contact", &[Sig::Rail], &[]),
            Plot::new("Car speed", &[Sig::Speed], &[]),
        ],
        is_on_foot: false,
        unasked_events: Vec::new(),
        is_reported: false,
        has_reported_verdicts: false,
        overlays: overlays(),
        events: events(EVENTS),
    }),
    metrics: METRICS,
    cvar_groups: &["Recovery", "Drive"],
    controls: &[Control::Drive, Control::Press(Press::Retry, "retry")],
    view: View {
        yaw_deg: 0.0,
        pitch_deg: 19.0,
        distance_cm: 1250.0,
        follows: Follows::Chase(Sig::Sway as usize),
    },
    first_study: (&["Recovery.WaitSec", "Recovery.MoveThreshold"], "recoveries"),
    first_fit: &[(&["speed_cm_s"], &["Drive.TopSpeed", "Drive.Thrust"])],
    contest: Some(Contest { clock: Sig::Clock as usize, time: "race_sec", recoveries: "recoveries" }),
});
