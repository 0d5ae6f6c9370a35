//! A box that runs laps over crates, and jumps when it is told to or sees one coming.

use feelbench::link::{CVar, Cuboid, Handle, Hit, Link};

pub const HZ: u32 = 60;
pub const LAP_CM: f32 = 4000.0;
pub const SIZE_CM: [f32; 3] = [60.0, 60.0, 100.0];
pub const CRATE_LENGTH_CM: f32 = 100.0;
/// Where each begins, and its height.
pub const CRATES_CM: [(f32, f32); 4] = [(700.0, 60.0), (1600.0, 100.0), (2500.0, 140.0), (3400.0, 80.0)];

pub struct Hopper {
    run_speed: Handle<f32>,
    jump_speed: Handle<f32>,
    gravity: Handle<f32>,
    fall_scale: Handle<f32>,
    look_ahead: Handle<f32>,
    tick_sec: f32,
    /// Whether the player holds the jump key.
    pub is_key_down: bool,
    pub x_cm: f32,
    /// The height of its feet.
    pub z_cm: f32,
    rise_cm_s: f32,
    pub bumps: u32,
}

/// The height of whatever is under a box at this place.
fn ground_cm(x_cm: f32) -> f32 {
    let is_over = |(start, _): &&(f32, f32)| {
        (x_cm - start - CRATE_LENGTH_CM / 2.0).abs() < (CRATE_LENGTH_CM + SIZE_CM[0]) / 2.0
    };
    CRATES_CM.iter().find(is_over).map_or(0.0, |(_, height)| *height)
}

impl Hopper {
    pub fn new(link: &mut Link) -> Self {
        let mut scenery = vec![Cuboid::new([LAP_CM / 2.0, 0.0, -10.0], [LAP_CM + 600.0, 500.0, 20.0])];
        scenery.extend(CRATES_CM.map(|(start, height)| {
            Cuboid::new([start + CRATE_LENGTH_CM / 2.0, 0.0, height / 2.0], [CRATE_LENGTH_CM, 160.0, height])
        }));
        link.scenery(&scenery);
        let mut declare = |name, default, (low, high), unit, help| {
            link.declare(CVar::new(name, default).range(low, high).unit(unit).help(help))
        };
        Self {
            run_speed: declare("Hop.RunSpeed", 500.0, (100.0, 1000.0), "cm/s", "How fast it runs."),
            jump_speed: declare(
                "Hop.JumpSpeed",
                700.0,
                (0.0, 1500.0),
                "cm/s",
                "How fast it leaves the ground. Too low bumps into crates; too high floats.",
            ),
            gravity: declare("Hop.Gravity", 2000.0, (200.0, 5000.0), "cm/s²", "How fast a jump slows."),
            fall_scale: declare(
                "Hop.FallScale",
                1.5,
                (1.0, 4.0),
                "×",
                "Gravity on the way down. Low is floaty; high is snappy.",
            ),
            look_ahead: declare(
                "Hop.LookAhead",
                170.0,
                (0.0, 500.0),
                "cm",
                "How far before a crate it jumps by itself. At 0 only the player makes it jump.",
            ),
            tick_sec: 1.0 / HZ as f32,
            is_key_down: false,
            x_cm: 0.0,
            z_cm: 0.0,
            rise_cm_s: 0.0,
            bumps: 0,
        }
    }

    /// Forgets all that has happened, for a run at this tick rate.
    pub fn start_over(&mut self, hz: u32) {
        *self = Self { tick_sec: 1.0 / hz as f32, x_cm: 0.0, z_cm: 0.0, rise_cm_s: 0.0, bumps: 0, ..*self };
    }

    pub fn tick(&mut self, link: &mut Link) {
        let (dt_sec, was_in_air) = (self.tick_sec, self.z_cm > ground_cm(self.x_cm));
        let is_pressed = link.control("jump", self.is_key_down) > 0.5;
        if !was_in_air && (is_pressed || self.sees_crate(link)) {
            self.rise_cm_s = link.get(self.jump_speed);
            match is_pressed {
                true => link.event(
                    "jump",
                    "pressed",
                    "the key is down, and it is on the ground",
                    &["Hop.JumpSpeed"],
                ),
                false => link.event(
                    "jump",
                    "crate_ahead",
                    "a crate is within LookAhead",
                    &["Hop.LookAhead", "Hop.JumpSpeed"],
                ),
            }
        }

        self.x_cm = (self.x_cm + link.get(self.run_speed) * dt_sec).rem_euclid(LAP_CM);
        let ground_cm = ground_cm(self.x_cm);
        if self.z_cm < ground_cm {
            let text =
                format_args!("its feet were {:.0} cm under the top of the crate", ground_cm - self.z_cm);
            link.alarm("bump", "too_low", text, &["Hop.JumpSpeed", "Hop.Gravity", "Hop.LookAhead"]);
            self.bumps += 1;
        }

        let scale = if self.rise_cm_s < 0.0 { link.get(self.fall_scale) } else { 1.0 };
        let slowing_cm_s = link.get(self.gravity) * scale * dt_sec;
        self.z_cm += (self.rise_cm_s - slowing_cm_s / 2.0) * dt_sec;
        self.rise_cm_s -= slowing_cm_s;
        if self.z_cm <= ground_cm {
            if was_in_air && self.rise_cm_s < 0.0 {
                let text = format_args!("it comes down at {:.0} cm/s", -self.rise_cm_s);
                link.event("land", "fell", text, &["Hop.Gravity", "Hop.FallScale"]);
            }
            (self.z_cm, self.rise_cm_s) = (ground_cm, 0.0);
        }

        link.signal("height_cm", self.z_cm);
        link.signal("rise_cm_s", self.rise_cm_s);
        link.state(
            "legs",
            match self.rise_cm_s {
                _ if self.z_cm == ground_cm => "running",
                0.0.. => "rising",
                _ => "falling",
            },
        );
        link.actor(Cuboid::new([self.x_cm, 0.0, self.z_cm + SIZE_CM[2] / 2.0], SIZE_CM));
    }

    fn sees_crate(&self, link: &mut Link) -> bool {
        let (nose_cm, reach_cm, eye_cm) =
            (self.x_cm + SIZE_CM[0] / 2.0, link.get(self.look_ahead), self.z_cm + 30.0);
        let seen = CRATES_CM
            .iter()
            .find(|(start, height)| (0.0..reach_cm).contains(&(start - nose_cm)) && *height > eye_cm);
        let hit = seen.map(|(start, _)| Hit::new("a crate", [*start, 0.0, eye_cm], [-1.0, 0.0, 0.0]));
        link.ray("look_ahead", [nose_cm, 0.0, eye_cm], [nose_cm + reach_cm, 0.0, eye_cm], hit);
        seen.is_some()
    }

    /// The lap as one line of text.
    pub fn picture(&self) -> String {
        const CELL_CM: f32 = LAP_CM / 60.0;
        let cell = |index: u8| match f32::from(index) * CELL_CM {
            x_cm if (0.0..CELL_CM).contains(&(self.x_cm - x_cm)) => {
                if self.z_cm > 20.0 {
                    '°'
                } else {
                    'o'
                }
            }
            x_cm if ground_cm(x_cm) > 0.0 => '#',
            _ => '_',
        };
        (0..60).map(cell).collect()
    }
}
