//! What carrying records and how it is shown.

use super::reasons;
use crate::actor::{Control, Mechanic, events};
use crate::mechanics::walk;
use crate::record::{
    Band, Catalog, Follows, Guide, Overlay, Plot, Signal, State, Tone, View, metrics, table,
};
use std::sync::{Arc, LazyLock};

/// A wobble under this has settled.
pub(super) const SETTLED_DEG: f64 = 0.5;

table! { Sig in signals: Signal {
    Wobble => Signal::new("wobble_deg", "Wobble", "deg"),
    Envelope => Signal::new("wobble_envelope_deg", "Envelope", "deg"),
    Speed => Signal::new("speed_cm_s", "Speed", "cm/s").on_hud(),
    IntoWall => Signal::new("speed_into_wall_cm_s", "Into the wall", "cm/s"),
    Penetration => Signal::new("penetration_cm", "Penetration", "cm"),
    Lift => Signal::new("lift_cm", "Lift", "cm"),
    Rise => Signal::new("rise_cm", "Rise needed", "cm"),
    Health => Signal::new("item_health", "Health", "hp").on_hud(),
    X => Signal::new("x_cm", "Feet X", "cm"),
    Y => Signal::new("y_cm", "Feet Y", "cm"),
    Z => Signal::new("z_cm", "Feet Z", "cm"),
    Yaw => Signal::new("yaw_deg", "Body yaw", "deg"),
    Spin => Signal::new("spin_deg", "Item spin", "deg"),
}}

table! { ContactState in contact_states: State {
    Free => State::new("free", Tone::Quiet),
    Waiting => State::new("waiting to reset", Tone::Info),
    Contact => State::new("contact", Tone::Alarm),
    Impact => State::new("impact", Tone::Alarm),
}}

table! { LiftState in lift_states: State {
    Clear => State::new("clear", Tone::Quiet),
    TooHigh => State::new("too high", Tone::Caution),
    Lifting => State::new("lifting", Tone::Good),
}}

table! { Footing in footing_states: State {
    Grounded => State::new("grounded", Tone::Quiet),
    Falling => State::new("falling", Tone::Caution),
}}

table! { Bands in bands: Band {
    Contact => Band::new("contact", "Contact", contact_states()).featured(),
    Lift => Band::new("lift_latch", "Lift latch", lift_states()),
    Footing => Band::new("footing", "Footing", footing_states()),
}}

table! { Layer in overlays: Overlay {
    Guard => Overlay::new("Guard sweep", "The swept box where it hits, with its start faint and the hit's normal").sweeping("slab"),
    Ceiling => Overlay::new("Step ceiling", "The height under which the guard does not look"),
    Lift => Overlay::new("Lift sweep", "The item lowered onto what obstructs it, which gives the rise").sweeping("lifted item"),
    Backstop => Overlay::new("Backstop", "The real box, where something that the guard let by stops it"),
}}

fn plots() -> Vec<Plot> {
    vec![
        Plot::new(
            "Wobble",
            &[Sig::Wobble, Sig::Envelope],
            &[Guide::Fixed("settled".into(), SETTLED_DEG), Guide::Fixed("".into(), -SETTLED_DEG)],
        )
        .featured(),
        Plot::new("Speed", &[Sig::Speed, Sig::IntoWall], &[Guide::CVar("Carry.DamageSpeed".into())]),
        Plot::new("Penetration", &[Sig::Penetration], &[Guide::Fixed("limit".into(), 0.5)]),
        Plot::new("Lift", &[Sig::Lift, Sig::Rise], &[Guide::Limit("Carry.MaxRise".into())]),
        Plot::new("Health", &[Sig::Health], &[]),
    ]
}

metrics! { in METRICS with walk::END_X, walk::END_Y, walk::END_Z;
    IMPACTS = "impacts", "", "Hits that began a contact.", Lower;
    FIRST_IMPACT_SEC = "first_impact_sec", "s", "The time of the first impact.";
    REBOUND_CM = "rebound_cm", "cm", "The furthest that an impact threw the carrier back.";
    WOBBLE_PEAK_DEG = "wobble_peak_deg", "deg", "The largest wobble drawn.";
    WOBBLE_SETTLE_SEC = "wobble_settle_sec", "s", "From the last impact until the wobble stays under 0.5 degrees.", Lower;
    DAMAGE_EVENTS = "damage_events", "", "Impacts that did damage.", Lower;
    ITEM_HEALTH = "item_health", "hp", "The item's health at the end.", Higher;
    MAX_PENETRATION_CM = "max_penetration_cm", "cm", "The deepest that the item, as drawn, was in static geometry.", Lower;
    FILTERED_HITS = "filtered_hits", "", "Hits that the guard dropped.", Lower;
    YAW_ERROR_DEG = "yaw_error_deg", "deg", "How far the item is left turned from its resting yaw at the end.", Lower;
    ITEM_BOB_CM = "item_bob_cm", "cm", "The range of the item's height above the feet.", Lower;
}

pub(super) static MECHANIC: LazyLock<Mechanic> = LazyLock::new(|| Mechanic {
    catalog: Arc::new(Catalog {
        signals: signals(),
        bands: bands(),
        leading_bands: 1,
        shows_pairs: false,
        plots: plots(),
        is_on_foot: true,
        unasked_events: Vec::new(),
        is_reported: false,
        has_reported_verdicts: false,
        overlays: overlays(),
        events: events(reasons::EVENTS),
    }),
    metrics: METRICS,
    cvar_groups: &["Carry", "Move"],
    controls: &[Control::Walk, Control::Spin],
    view: View { yaw_deg: 63.0, pitch_deg: 20.0, distance_cm: 470.0, follows: Follows::Actor },
    first_study: (&["Carry.WallBounce", "Carry.ContactResetSec"], "impacts"),
    first_fit: &[
        (&["wobble_deg"], &["Carry.BounceSpin", "Carry.WobbleDecay", "Carry.WobbleHz"]),
        (&["wobble_envelope_deg"], &["Carry.BounceSpin", "Carry.WobbleDecay"]),
        (&["speed_cm_s", "x_cm"], &["Move.WalkSpeed", "Move.Acceleration", "Carry.WallBounce"]),
    ],
    contest: None,
});
