use crate::cvar::{Kind, cvars};

cvars! {
    /// The `Recovery.*` CVars.
    pub struct RecoveryTuning {
        move_threshold_cm: f64 = 12.0, "Recovery.MoveThreshold", "cm", Kind::float(0.0..=100.0, 0.0..=1e4),
            "Further than this from the anchor restarts the watch. Too low lets jitter keep a stuck car waiting; too high catches one that is only slow.";
        wait_sec: f64 = 3.0, "Recovery.WaitSec", "s", Kind::float(0.0..=6.0, 0.0..=600.0),
            "The time stuck until the notice shows. Too low snatches a car that was getting free; too high feels like a hang.";
        notice_sec: f64 = 0.5, "Recovery.NoticeSec", "s", Kind::float(0.0..=2.0, 0.0..=600.0),
            "The time from the notice until the recovery. Too low and the jump is a surprise; too high is a second wait.";
        contact_grace_sec: f64 = 0.2, "Recovery.ContactGraceSec", "s", Kind::float(0.0..=1.0, 0.0..=60.0),
            "How long contact with the rail may lapse while the watch runs on. Too low and each small bounce starts it over; too high watches a car that has left.";
        blink_sec: f64 = 1.5, "Recovery.BlinkSec", "s", Kind::float(0.0..=4.0, 0.0..=600.0),
            "How long the car blinks after a recovery, with no watch running. Too low and the move goes unexplained; too high distracts.";
        reduced_motion: bool = false, "Recovery.ReducedMotion", "", Kind::Bool,
            "Whether a recovered car is steadily faint instead of blinking.";
    }
}

cvars! {
    /// The `Drive.*` CVars.
    pub(crate) struct DriveTuning {
        top_speed_cm_s: f64 = 2400.0, "Drive.TopSpeed", "cm/s", Kind::float(500.0..=5000.0, 1.0..=2e4),
            "The speed that full throttle tends to. Too low and corners ask nothing; too high and they arrive unseen.";
        thrust_cm_s2: f64 = 1300.0, "Drive.Thrust", "cm/s²", Kind::float(200.0..=4000.0, 0.0..=1e5),
            "The acceleration from rest. Too low makes every knock a long wait; too high makes knocks free.";
        brake_cm_s2: f64 = 2600.0, "Drive.BrakeForce", "cm/s²", Kind::float(500.0..=6000.0, 0.0..=1e5),
            "How hard the brake slows. Too low and it is no help; too high and there is no judging a corner.";
        turn_radius_cm: f64 = 480.0, "Drive.TurnRadius", "cm", Kind::float(250.0..=1500.0, 50.0..=1e5),
            "The tightest circle, at low speed. Too low is twitchy; too high cannot take a hairpin.";
        cornering_cm_s2: f64 = 2400.0, "Drive.Cornering", "cm/s²", Kind::float(500.0..=6000.0, 0.0..=1e5),
            "The most sideways acceleration that steering asks for. Too low runs wide; too high is on rails.";
        steer_per_sec: f64 = 6.0, "Drive.SteerRate", "/s", Kind::float(1.0..=20.0, 0.0..=1000.0),
            "How fast the wheel follows the keys, in full locks a second. Too low lags; too high darts.";
        grip_per_sec: f64 = 8.0, "Drive.Grip", "/s", Kind::float(1.0..=20.0, 0.0..=1000.0),
            "How fast a sideways slide dies away. Too low drifts like a boat; too high never slides.";
        rail_bounce: f64 = 0.2, "Drive.RailBounce", "×", Kind::float(0.0..=1.0, 0.0..=1.0),
            "Speed away from a rail after an impact, as a share of the speed into it. Too low sticks; too high is pinball.";
        rail_speed_loss: f64 = 0.15, "Drive.RailSpeedLoss", "×", Kind::float(0.0..=1.0, 0.0..=1.0),
            "The share of the speed along a rail that an impact costs. Too low rewards riding the rails; too high ends a lap with one scrape.";
        rail_friction: f64 = 0.9, "Drive.RailFriction", "×", Kind::float(0.0..=2.0, 0.0..=100.0),
            "Friction against a rail. The car wedges at angles above atan(1 / RailFriction). Too low never wedges; too high wedges at a touch.";
    }
}
