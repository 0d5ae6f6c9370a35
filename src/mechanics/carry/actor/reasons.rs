//! Every decision that carrying makes, in its own words.

use crate::mechanics::walk;
use crate::record::{Rule, rules};

rules! {
    NEW_SURFACE = "impact" / "new_surface", Alarm,
        "impact on {body} at {0:0} cm/s: no contact was open with it; bounces at {1:0} cm/s",
        ["Carry.WallBounce", "Carry.WobbleDecay", "Carry.BounceSpin", "Carry.WeightEffect"];
    NEW_FACE = "impact" / "new_face", Alarm,
        "impact on another face of {body} at {0:0} cm/s: the normals' dot, {1:2}, is not above {2:2}",
        ["Carry.SameFaceDot", "Carry.WallBounce"];
    AFTER_RESET = "impact" / "after_reset", Alarm,
        "impact on {body} again at {0:0} cm/s: {1:3} s apart, reset is {2:3} s",
        ["Carry.ContactResetSec", "Carry.WallBounce"];
    SAME_CONTACT = "guard" / "same_contact", Alarm,
        "same contact with {body}: {0:2} s apart, reset is {1:2} s",
        ["Carry.ContactResetSec", "Carry.SameFaceDot"];
    CLEAR = "guard" / "clear", Quiet,
        "missed: nothing in the way between heights {0} and {1} cm",
        ["Move.MaxStepHeight", "Carry.StepMargin", "Carry.SlabLift", "Carry.MinSlab"];
    NOT_SWEPT = "guard" / "not_swept", Caution,
        "not swept: the item's top, {0} cm, is under the step ceiling, {1} cm, and low items are left out",
        ["Carry.SweepLowItems"];
    MOVES_FIRST = "guard" / "moves_first", Caution,
        "let into {body}: a Corrective guard moves first and pushes out on the next tick",
        ["Carry.Guard"];

    BELOW_STEP = "hit_filtered" / "below_step", Caution,
        "dropped: hit on {body} at {0} cm is not above the step ceiling, {1} cm; the swept box starts {2} cm above it",
        ["Carry.SlabLift", "Carry.StepMargin", "Move.MaxStepHeight"];
    OVERHANG = "hit_filtered" / "overhang", Caution,
        "dropped: only the slab meets {body}, at {0} cm; the item's top, {1} cm, passes under",
        ["Carry.MinSlab", "Carry.SlabLift"];
    CLIMBABLE = "hit_filtered" / "climbable", Caution,
        "dropped: the riser of {body} is {0} cm, within the step height, {1} cm",
        ["Move.MaxStepHeight"];
    WALKABLE = "hit_filtered" / "walkable", Caution,
        "dropped: {body} slopes at {0} deg, within the walkable {1} deg",
        ["Move.WalkableAngle"];
    LIFTING = "hit_filtered" / "lifting", Caution,
        "dropped: the lift is clearing {body}, now at {0} of {1} cm",
        ["Carry.LiftSpeed", "Carry.MaxRise"];

    DAMAGE = "damage" / "hard_impact", Alarm,
        "{0} hp lost, {1} left: {2:0} cm/s reaches the damage speed, {3:0} cm/s",
        ["Carry.DamageSpeed", "Carry.Damage", "Carry.Padding"];
    TOO_SLOW = "spared" / "too_slow", Good,
        "no damage: {0:0} cm/s is under the damage speed, {1:0} cm/s",
        ["Carry.DamageSpeed"];
    COOLING_DOWN = "spared" / "cooldown", Good,
        "no damage: {0:2} s since the last, cooldown is {1:2} s",
        ["Carry.DamageCooldown"];
    DESTROYED = "destroyed" / "no_health", Alarm,
        "the item has no health left; the carrier walks on empty-handed",
        ["Carry.Damage", "Carry.Padding"];

    LIFT = "lift" / "within_max_rise", Good,
        "lifts over {body}: the rise, {0} cm, is within the limit, {1} cm",
        ["Carry.MaxRise", "Carry.LiftSpeed"];
    LIFT_ANYWAY = "lift" / "over_max_rise", Good,
        "lifts at {body} though the rise, {0} cm, is over the limit, {1} cm",
        ["Carry.LiftOnlyWithinMaxRise", "Carry.MaxRise"];
    TOO_HIGH = "lift" / "too_high", Caution,
        "no lift: the rise to the top of {body}, {0} cm, is over the limit, {1} cm",
        ["Carry.MaxRise", "Carry.LiftOnlyWithinMaxRise"];

    NO_CLEARANCE = "blocked" / "no_clearance", Alarm,
        "{body} stops the real box with no impact: the lift, at {0} of at most {1} cm, cannot clear it",
        ["Carry.MaxRise"];
    NO_HEADROOM = "blocked" / "no_clearance", Alarm,
        "the step is refused: rising {0} cm would put the item into {body}",
        [];
    CEILING = "blocked" / "no_clearance", Alarm,
        "the item has no headroom: going on would put it into {body}, overhead",
        [];
    LIFT_STOPPED = "blocked" / "no_clearance", Alarm,
        "{body} overhead stops the lift at {0} cm, so the item cannot clear {other}",
        [];
    SLIDES_OFF = "caught" / "slides_off", Caution,
        "the item is caught on {body} with the lift at its limit, {0} cm; the falling carrier slides it off",
        ["Carry.MaxRise"];
    LET_GO = "caught" / "let_go", Alarm,
        "the item is wedged on {body} with the lift at its limit, {0} cm; the carrier lets go, and falls on empty-handed",
        ["Carry.MaxRise"];
    HOOKED = "caught" / "let_go", Alarm,
        "the item is hooked on {body}, and every way has been tried; the carrier lets go, and walks on empty-handed",
        [];
    LIFT_LATE = "blocked" / "lift_late", Alarm,
        "waits at {body} for the lift, now at {0} of {1} cm",
        ["Carry.LiftSpeed"];
    TURN_STOPPED = "blocked" / "turn", Info,
        "the turn stops with no impact: {0} deg more would put the item into {body}",
        ["Carry.Guard"];
}

// The labels of the gauges.
rules! {
    RISE = "gauge" / "rise", Quiet, "rise {0} cm, MaxRise {1:0}", [];
    LIFT_SO_FAR = "gauge" / "lift", Quiet, "lifted {0} cm, on its way to {1}", [];
    LIFT_LEFT = "gauge" / "lift_limit", Quiet, "lifted {0} cm, MaxRise {1:0}", [];
    ABOVE_CEILING = "gauge" / "above_ceiling", Quiet, "hit {0} cm up, above the step ceiling, {1}", [];
    UNDER_CEILING = "gauge" / "under_ceiling", Quiet, "hit {0} cm up, not above the step ceiling, {1}", [];
    SLAB_GAP = "gauge" / "slab_gap", Quiet, "the slab starts {0} cm above the ceiling (SlabLift)", [];
    ITEM_TOP = "gauge" / "item_top", Quiet, "item's top {0} cm, under the hit at {1}", [];
    RISER = "gauge" / "riser", Quiet, "riser {0} cm, MaxStepHeight {1:0}", [];
    SLOPE = "gauge" / "slope", Quiet, "slope {0} deg, WalkableAngle {1:0}", [];
    FRESH = "gauge" / "fresh", Quiet, "{0:0} cm/s, and no contact was open", [];
    APART = "gauge" / "apart", Quiet, "{0:2} s apart, ContactResetSec {1:2}", [];
    WEIGHT = "gauge" / "weight", Quiet, "{0:0} kg: bounce and wobble × {1:2} (WeightEffect)", [];
    FACES = "gauge" / "faces", Quiet, "normals' dot {0:2}, SameFaceDot {1:2}", [];
}

pub(super) const EVENTS: &[&Rule] = &[
    &NEW_SURFACE,
    &NEW_FACE,
    &AFTER_RESET,
    &BELOW_STEP,
    &OVERHANG,
    &CLIMBABLE,
    &WALKABLE,
    &LIFTING,
    &DAMAGE,
    &TOO_SLOW,
    &COOLING_DOWN,
    &DESTROYED,
    &LIFT,
    &LIFT_ANYWAY,
    &NO_CLEARANCE,
    &NO_HEADROOM,
    &LIFT_LATE,
    &TURN_STOPPED,
    &CEILING,
    &LIFT_STOPPED,
    &SLIDES_OFF,
    &LET_GO,
    &HOOKED,
    walk::EVENTS[0],
    walk::EVENTS[1],
    walk::EVENTS[2],
    walk::EVENTS[3],
    walk::EVENTS[4],
];
