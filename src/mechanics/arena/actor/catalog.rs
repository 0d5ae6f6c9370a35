//! What the arena records, how it is shown, and its decisions in their own words.

use crate::actor::{Control, Mechanic, events};
use crate::record::{Band, Catalog, Follows, Plot, Signal, State, Tone, View, metrics, rules, table};
use std::sync::{Arc, LazyLock};

table! { Sig in signals: Signal {
    Kills => Signal::new("kills", "Kills", "").on_hud(),
    Size => Signal::new("stage", "Stage", ""),
    Points => Signal::new("points_left", "Points left", ""),
    Speed => Signal::new("speed_left_sec", "S, speed", "s").on_hud(),
    Power => Signal::new("power_left_sec", "P, power", "s").on_hud(),
    Range => Signal::new("range_left_sec", "R, range", "s").on_hud(),
    X => Signal::new("x_cm", "Feet X", "cm"),
    Z => Signal::new("z_cm", "Feet Z", "cm"),
}}

table! { Snow in snow_states: State {
    None => State::new("none", Tone::Quiet),
    Growing => State::new("growing", Tone::Info),
    Rolling => State::new("rolling", Tone::Good),
}}

table! { Bands in bands: Band {
    Snow => Band::new("snowball", "Snowball", snow_states()),
}}

rules! { in EVENTS;
    WRAPPED = "snowball" / "wrapped", Info, "the first hit wraps {body} in {other}: {0:0} stages of {1:0} points", ["Arena.Stages", "Arena.StageHitPoints"];
    HIT = "snowball" / "hit", Quiet, "{body} loses {0:0} points, and {1:0} are left", ["Arena.StageHitPoints", "Arena.PowerPickup"];
    GREW = "snowball" / "grew", Info, "{body} has used up a stage and grows to stage {0:0} of {1:0}", ["Arena.Stages", "Arena.StageHitPoints"];
    MELTED = "snowball" / "melted", Caution, "{body} was not hit for {0} s, and frees {other}", ["Arena.MeltSec"];
    SET_ROLLING = "launched" / "last_point", Good, "the last point of the largest stage launches {body} at {0:0} cm/s", ["Arena.LaunchSpeed", "Arena.RollSec"];
    ROLLED_OVER = "kill" / "rolled_over", Alarm, "{other} rolls over {body}", ["Arena.LaunchSpeed", "Arena.RollSec"];
    BURST = "kill" / "burst", Alarm, "{other} bursts after {0} s, with {body} in it", ["Arena.RollSec"];
    SPEED = "pickup" / "speed", Good, "S: {0:2} times the speed for {1} s", ["Arena.SpeedPickup", "Arena.PickupLastsSec"];
    POWER = "pickup" / "power", Good, "P: {0:0} points a throw for {1} s", ["Arena.PowerPickup", "Arena.PickupLastsSec"];
    RANGE = "pickup" / "range", Good, "R: {0:2} times the range for {1} s", ["Arena.RangePickup", "Arena.PickupLastsSec"];
}

metrics! { in METRICS;
    SNOWBALLS_SET_ROLLING = "snowballs_launched", "", "Balls that were set rolling.", Higher;
    KILLS = "kills", "", "Enemies that a ball rolled over or burst with.", Higher;
    PICKUPS = "pickups", "", "Pickups taken.", Higher;
}

pub(super) static MECHANIC: LazyLock<Mechanic> = LazyLock::new(|| Mechanic {
    catalog: Arc::new(Catalog {
        signals: signals(),
        bands: bands(),
        leading_bands: 1,
        shows_pairs: true,
        plots: vec![Plot::new("Nearest to launch", &[Sig::Size, Sig::Points], &[])],
        is_on_foot: false,
        unasked_events: Vec::new(),
        is_reported: false,
        has_reported_verdicts: false,
        overlays: Vec::new(),
        events: events(EVENTS),
    }),
    metrics: METRICS,
    cvar_groups: &["Arena"],
    controls: &[Control::Run, Control::TapJump, Control::Action("throw")],
    view: View { yaw_deg: 90.0, pitch_deg: 4.0, distance_cm: 1900.0, follows: Follows::Nothing },
    first_study: (&["Arena.EnemySpeed", "Arena.ShotRange"], "kills"),
    first_fit: &[],
    contest: None,
});
