//! The jump's CVars, and what follows from them.

use crate::cvar::{Curve, Kind, cvars};

cvars! {
    /// The `Platformer.*` CVars.
    pub struct PlatformerTuning {
        jump_height_cm: f64 = 120.0, "Platformer.JumpHeight", "cm", Kind::float(20.0..=400.0, 1.0..=1e4),
            "The apex of a held jump. Too low clears nothing; too high makes every wall a step.";
        time_to_apex_sec: f64 = 0.4, "Platformer.TimeToApex", "s", Kind::float(0.15..=1.0, 0.01..=10.0),
            "How long a held jump rises. With the height it sets gravity. Too low is a twitch; too high is the moon.";
        fall_gravity: f64 = 1.6, "Platformer.FallGravity", "×", Kind::float(0.5..=4.0, 0.01..=100.0),
            "Multiplies gravity while falling. Too low floats; too high leaves no time to aim the landing.";
        release_gravity: f64 = 2.5, "Platformer.ReleaseGravity", "×", Kind::float(1.0..=6.0, 0.01..=100.0),
            "Gravity's factor while rising with the button up. At 1 every jump is as high; too high stops dead.";
        max_fall_speed_cm_s: f64 = 2000.0, "Platformer.MaxFallSpeed", "cm/s", Kind::float(300.0..=4000.0, 1.0..=1e5),
            "The fastest fall. Too low is a parachute; too high outruns the camera.";
        air_control: f64 = 0.5, "Platformer.AirControl", "×", Kind::float(0.0..=1.5, 0.0..=100.0),
            "The share of Move.Acceleration that steers in the air. Too low commits every jump; too high flies.";
        air_braking: f64 = 0.0, "Platformer.AirBraking", "×", Kind::float(0.0..=1.5, 0.0..=100.0),
            "The share of Move.Braking in the air, with the stick let go. Too low overshoots small ledges; too high drops short.";
        coyote_sec: f64 = 0.12, "Platformer.CoyoteSec", "s", Kind::float(0.0..=0.4, 0.0..=10.0),
            "A press this soon after walking off an edge still jumps. Too low eats presses; too high jumps from thin air.";
        buffer_sec: f64 = 0.12, "Platformer.BufferSec", "s", Kind::float(0.0..=0.4, 0.0..=10.0),
            "A press this soon before landing jumps on landing. Too low eats presses; too high jumps unasked.";
        air_jumps: u32 = 0, "Platformer.AirJumps", "", Kind::int(0.0..=3.0, 0.0..=100.0),
            "How many more jumps there are before landing. Each forgives a miss, and makes the gaps smaller.";
        stick_dead_zone: f64 = 0.0, "Platformer.StickDeadZone", "", Kind::float(0.0..=0.5, 0.0..=0.99),
            "The deflection, in any direction, that counts as none. Too low creeps on a worn stick; too high feels numb.";
        stick_response: Curve = Curve::STRAIGHT, "Platformer.StickResponse", "", Kind::curve(0.0..=1.0, 0.0..=1.0, "stick"),
            "From the deflection past the dead zone to the share of Move.WalkSpeed. A sag gives fine control; a bulge runs at a touch.";
        land_squash: f64 = 0.22, "Platformer.LandSquash", "", Kind::float(0.0..=0.5, 0.0..=0.6),
            "The share of its height that the figure loses on landing at the launch speed. It is only drawn. Too low is stiff; too high is jelly.";
    }
}

impl PlatformerTuning {
    /// Gravity while a held jump rises.
    pub fn gravity_cm_s2(&self) -> f64 {
        self.launch_speed_cm_s() / self.time_to_apex_sec
    }

    /// The upward speed that a jump starts with.
    pub fn launch_speed_cm_s(&self) -> f64 {
        2.0 * self.jump_height_cm / self.time_to_apex_sec
    }

    /// A stick's deflection past the dead zone, from 0 to 1.
    pub(crate) fn deflection(&self, stick: [f64; 2]) -> f64 {
        ((libm::hypot(stick[0], stick[1]) - self.stick_dead_zone) / (1.0 - self.stick_dead_zone))
            .clamp(0.0, 1.0)
    }

    /// The velocity that a stick asks for, as a share of the top speed. Within the dead zone it is none.
    pub fn shape_stick(&self, stick: [f64; 2]) -> [f64; 2] {
        match self.deflection(stick) {
            0.0 => [0.0; 2],
            deflection => {
                stick.map(|part| part / libm::hypot(stick[0], stick[1]) * self.stick_response.at(deflection))
            }
        }
    }
}
