//! What carrying records and how it is shown.

use super::reasons;
use crate::mechanics::actor::{Control, Follows, Mechanic, View};
use crate::mechanics::walk;
use crate::record::{Band, Catalog, Guide, Metric, Overlay, Plot, Signal, State, Tone, table};

/// A wobble under this has settled.
pub(super) const SETTLED_DEG: f64 = 0.5;

table! { Sig in SIGNALS: Signal {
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

table! { ContactState in CONTACT_STATES: State {
    Free => State::new("free", Tone::Quiet),
    Waiting => State::new("waiting to reset", Tone::Info),
    Contact => State::new("contact", Tone::Caution),
    Impact => State::new("impact", Tone::Alarm),
}}

table! { LiftState in LIFT_STATES: State {
    Clear => State::new("clear", Tone::Quiet),
    TooHigh => State::new("too high", Tone::Caution),
    Lifting => State::new("lifting", Tone::Good),
}}

table! { Footing in FOOTING_STATES: State {
    Grounded => State::new("grounded", Tone::Quiet),
    Falling => State::new("falling", Tone::Caution),
}}

table! { Bands in BANDS: Band {
    Contact => Band { name: "contact", label: "Contact", states: CONTACT_STATES },
    Lift => Band { name: "lift_latch", label: "Lift latch", states: LIFT_STATES },
    Footing => Band { name: "footing", label: "Footing", states: FOOTING_STATES },
}}

table! { Layer in OVERLAYS: Overlay {
    Guard => Overlay::new("Guard sweep", "The swept box at its start and end, with each hit's point and normal"),
    Ceiling => Overlay::new("Step ceiling", "The height under which the guard does not look"),
    Lift => Overlay::new("Lift sweep", "The item lowered onto what obstructs it, which gives the rise"),
    Backstop => Overlay::new("Backstop", "The real box, where something that the guard let by stops it"),
}}

const PLOTS: &[Plot] = &[
    Plot {
        title: "Wobble",
        signals: &[Sig::Wobble as usize, Sig::Envelope as usize],
        guides: &[Guide::Fixed("settled", SETTLED_DEG), Guide::Fixed("", -SETTLED_DEG)],
    },
    Plot {
        title: "Speed",
        signals: &[Sig::Speed as usize, Sig::IntoWall as usize],
        guides: &[Guide::CVar("Carry.DamageSpeed")],
    },
    Plot {
        title: "Penetration",
        signals: &[Sig::Penetration as usize],
        guides: &[Guide::Fixed("limit", 0.5)],
    },
    Plot {
        title: "Lift",
        signals: &[Sig::Lift as usize, Sig::Rise as usize],
        guides: &[Guide::Limit("Carry.MaxRise")],
    },
    Plot { title: "Health", signals: &[Sig::Health as usize], guides: &[] },
];

const METRICS: &[Metric] = &[
    Metric::new("impacts", "", "Hits that began a contact."),
    Metric::new("first_impact_sec", "s", "The time of the first impact."),
    Metric::new("rebound_cm", "cm", "The furthest that an impact threw the carrier back."),
    Metric::new("wobble_peak_deg", "deg", "The largest wobble drawn."),
    Metric::new("wobble_settle_sec", "s", "From the last impact until the wobble stays under 0.5 degrees."),
    Metric::new("damage_events", "", "Impacts that did damage."),
    Metric::new("item_health", "hp", "The item's health at the end."),
    Metric::new("max_penetration_cm", "cm", "The deepest that the item, as drawn, was in static geometry."),
    Metric::new("filtered_hits", "", "Hits that the guard dropped."),
    Metric::new("yaw_error_deg", "deg", "The item's yaw against body, offset and spin, at the end."),
    Metric::new("item_bob_cm", "cm", "The range of the item's height above the feet."),
    walk::END_X,
    walk::END_Y,
    walk::END_Z,
];

pub(super) static MECHANIC: Mechanic = Mechanic {
    catalog: Catalog {
        signals: SIGNALS,
        bands: BANDS,
        leading_bands: 1,
        shows_pairs: false,
        plots: PLOTS,
        overlays: OVERLAYS,
        events: reasons::EVENTS,
    },
    metrics: METRICS,
    cvar_groups: &["Carry", "Move"],
    controls: &[Control::Walk, Control::Spin],
    view: View { yaw_deg: 62.0, pitch_deg: 32.0, distance_cm: 680.0, follows: Follows::Actor },
    first_study: (&["Carry.WallBounce", "Carry.ContactResetSec"], "impacts"),
    contest: None,
};
