use crate::cvar::{Kind, Typed, Value, cvars};

/// When the guard looks for walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GuardMode {
    /// Before moving, so the item never enters one.
    Swept,
    /// After moving: the item sinks in and is pushed out a tick later.
    Corrective,
}

impl Typed for GuardMode {
    fn to_value(self) -> Value {
        Value::Text(format!("{self:?}"))
    }

    fn from_value(value: &Value) -> Option<Self> {
        [Self::Swept, Self::Corrective].into_iter().find(|mode| mode.to_value() == *value)
    }
}

cvars! {
    /// The `Carry.*` CVars.
    pub struct CarryTuning {
        wall_bounce: f64 = 0.35, "Carry.WallBounce" as "TC.GrabV2.WallBounce", "×", Kind::float(0.0..=1.0, 0.0..=5.0),
            "Speed away from a wall after an impact, as a share of the speed into it. Too low feels dead; too high feels like rubber, and can rattle.";
        bounce_spin_deg: f64 = 12.0, "Carry.BounceSpin" as "TC.GrabV2.WallBounceSpin", "deg", Kind::float(0.0..=45.0, 0.0..=180.0),
            "The wobble at the moment of impact. Too low and a hit goes unseen; too high and the grip looks loose.";
        wobble_decay_per_sec: f64 = 6.0, "Carry.WobbleDecay" as "TC.GrabV2.WallWobbleDecay", "/s", Kind::float(0.0..=20.0, 0.0..=1000.0),
            "How fast the wobble dies away. Too low leaves the item crooked; too high is a one-frame twitch.";
        wobble_hz: f64 = 0.0, "Carry.WobbleHz", "Hz", Kind::float(0.0..=10.0, 0.0..=100.0),
            "Swings of the wobble a second; at 0 it only decays. Low sways like a heavy load; high buzzes.";
        weight_effect: f64 = 0.0, "Carry.WeightEffect", "×", Kind::float(0.0..=1.0, 0.0..=1.0),
            "How far an item's mass changes its bounce and its wobble. At 0 a lamp and a wardrobe knock alike; at 1 the lamp springs back and the wardrobe thuds.";
        contact_reset_sec: f64 = 0.35, "Carry.ContactResetSec" as "TC.GrabV2.WallContactResetSec", "s", Kind::float(0.0..=1.0, 0.0..=60.0),
            "Time apart after which a hit is a new impact. Too low rattles against the wall; too high ignores a real second knock.";
        same_face_dot: f64 = 0.85, "Carry.SameFaceDot", "dot", Kind::float(0.0..=1.0, -1.0..=1.0),
            "Two hits are on one face if the dot product of their normals is above this; 0.85 is about 32 degrees. Too low misses a knock on another face; too high rattles round corners.";
        damage_speed_cm_s: f64 = 250.0, "Carry.DamageSpeed" as "TC.GrabV2.WallDamageSpeed", "cm/s", Kind::float(0.0..=800.0, 0.0..=1e5),
            "The least speed into a wall that does damage. Too low punishes a nudge; too high and nothing ever breaks.";
        damage: f64 = 8.0, "Carry.Damage" as "TC.GrabV2.WallDamage", "hp", Kind::float(0.0..=50.0, 0.0..=1e6),
            "Health lost to a damaging impact. Too low and care is pointless; too high and one slip ends the job.";
        damage_cooldown_sec: f64 = 0.6, "Carry.DamageCooldown" as "TC.GrabV2.WallDamageCooldown", "s", Kind::float(0.0..=3.0, 0.0..=600.0),
            "The least time between two lots of damage. Too low charges twice for one corner; too high makes the next crash free.";
        padding: f64 = 0.0, "Carry.Padding", "×", Kind::float(0.0..=1.0, 0.0..=1.0),
            "The share of damage absorbed, as by bubble wrap. At 0 it takes all; at 1 it cannot be hurt.";
        step_margin_cm: f64 = 5.0, "Carry.StepMargin", "cm", Kind::float(0.0..=30.0, 0.0..=500.0),
            "Added to the step height to give the step ceiling, under which the guard does not look. Too low knocks on steps; too high misses low walls.";
        slab_lift_cm: f64 = 2.0, "Carry.SlabLift", "cm", Kind::float(0.0..=10.0, 0.0..=500.0),
            "How far above the step ceiling the swept box starts. At 0, a low item's wall hits are dropped as steps; too high misses low walls.";
        min_slab_cm: f64 = 6.0, "Carry.MinSlab", "cm", Kind::float(1.0..=30.0, 0.0..=500.0),
            "The least thickness of the swept box. Too low slips between rails; too high meets shelves that the item would pass under.";
        max_rise_cm: f64 = 60.0, "Carry.MaxRise", "cm", Kind::float(0.0..=150.0, 0.0..=1000.0),
            "The highest that the item is lifted over a step. Too low sticks on stairs; too high floats over furniture.";
        lift_speed_cm_s: f64 = 400.0, "Carry.LiftSpeed", "cm/s", Kind::float(50.0..=1200.0, 0.0..=1e5),
            "How fast the item is raised and lowered. Too low makes the carrier wait at each step; too high pops.";
        spin_rate_deg_s: f64 = 180.0, "Carry.SpinRate", "deg/s", Kind::float(30.0..=720.0, 0.0..=10_000.0),
            "How fast the item turns in the hands. Too low makes doorways a chore; too high is hard to line up.";
        guard: GuardMode = GuardMode::Swept, "Carry.Guard", "", Kind::choice(&["Swept", "Corrective"]),
            "Swept looks before it moves, so the item never enters a wall. Corrective moves first and pushes out a tick later, as an attached item does in Unreal.";
        sweep_low_items: bool = true, "Carry.SweepLowItems", "", Kind::Bool,
            "Whether an item wholly below the step ceiling is swept. Off, it passes through walls.";
        block_on_props: bool = false, "Carry.BlockOnProps", "", Kind::Bool,
            "Whether props count as walls. On, a pot plant bounces and damages the item.";
        lift_only_within_max_rise: bool = true, "Carry.LiftOnlyWithinMaxRise", "", Kind::Bool,
            "Whether the lift runs only where it can clear. Off, the item floats up at every wall.";
    }
}
