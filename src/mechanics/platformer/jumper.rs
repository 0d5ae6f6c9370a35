//! When a press jumps, and how the body then rises and falls.

use super::PlatformerTuning;
use crate::mechanics::TIME_SLACK_SEC;

/// A press that misses the coyote window by no more than this was meant for the edge, however near the ground is.
const NEAR_MISS_SEC: f64 = 0.25;
/// A press that has waited this long past the buffer is given up.
const PATIENCE_SEC: f64 = 2.0;
/// The most presses that wait for an answer. The oldest gives way.
const MAX_WAITING: usize = 64;

/// What became of a press of the jump button.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum JumpAnswer {
    /// A jump from the ground.
    Ground,
    /// A jump this many seconds after walking off an edge.
    Coyote(f64),
    /// A jump on landing, for a press this many seconds earlier.
    Buffered(f64),
    /// An air jump: the first since the ground is 1.
    Air(u32),
    /// No jump: the press came this many seconds after the edge.
    TooLate(f64),
    /// No jump: the press came this many seconds before the landing.
    TooEarly(f64),
    /// No jump: the press came in the air, and no ground came within two seconds of the buffer's end.
    NoLanding,
}

impl JumpAnswer {
    /// Whether the body jumped.
    pub fn is_jump(self) -> bool {
        matches!(self, Self::Ground | Self::Coyote(_) | Self::Buffered(_) | Self::Air(_))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Footing {
    #[default]
    Ground,
    /// Walked off an edge this many seconds ago, and has not jumped since.
    OffEdge(f64),
    Air,
}

/// A press in the air, which a landing may yet turn into a jump.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Waiting {
    age_sec: f64,
    after_edge_sec: Option<f64>,
}

impl Waiting {
    fn is_in_buffer(&self, tuning: &PlatformerTuning) -> bool {
        self.age_sec <= tuning.buffer_sec + TIME_SLACK_SEC
    }

    /// Its time after the edge, once it is plain that the edge is what it missed.
    fn too_late_sec(&self, tuning: &PlatformerTuning) -> Option<f64> {
        let early_by_sec = self.age_sec - tuning.buffer_sec;
        let is_nearer_miss =
            |after_sec: &f64| after_sec - tuning.coyote_sec <= early_by_sec.max(NEAR_MISS_SEC);
        self.after_edge_sec.filter(|after_sec| !self.is_in_buffer(tuning) && is_nearer_miss(after_sec))
    }
}

/// A body's way up and down. It starts on the ground. The game moves the body, and says what that meets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Jumper {
    footing: Footing,
    rise_cm_s: f64,
    is_held: bool,
    air_jumps: u32,
    waiting: Vec<Waiting>,
    answers: Vec<JumpAnswer>,
}

impl Jumper {
    /// One that is in the air, with no edge behind it.
    pub(crate) fn in_the_air(rise_cm_s: f64, is_held: bool) -> Self {
        Self { footing: Footing::Air, rise_cm_s, is_held, ..Self::default() }
    }

    /// Whether it stands on the ground.
    pub fn is_grounded(&self) -> bool {
        self.footing == Footing::Ground
    }

    /// The speed upward; negative in a fall.
    pub fn rise_cm_s(&self) -> f64 {
        self.rise_cm_s
    }

    /// The button has gone down.
    pub fn press(&mut self, tuning: &PlatformerTuning) {
        self.is_held = true;
        match self.footing {
            Footing::Ground => self.take_off(JumpAnswer::Ground, tuning),
            Footing::OffEdge(sec) if self.is_in_coyote_window(tuning) => {
                self.take_off(JumpAnswer::Coyote(sec), tuning)
            }
            _ if self.air_jumps < tuning.air_jumps => {
                self.air_jumps += 1;
                self.take_off(JumpAnswer::Air(self.air_jumps), tuning);
            }
            footing => {
                if self.waiting.len() == MAX_WAITING {
                    self.waiting.remove(0);
                    self.answers.push(JumpAnswer::NoLanding);
                }
                let after_edge_sec = if let Footing::OffEdge(sec) = footing { Some(sec) } else { None };
                self.waiting.push(Waiting { age_sec: 0.0, after_edge_sec });
            }
        }
    }

    /// The button is up.
    pub fn release(&mut self) {
        self.is_held = false;
    }

    /// The body has walked off an edge.
    pub fn leave_ground(&mut self) {
        if self.is_grounded() {
            self.footing = Footing::OffEdge(0.0);
        }
    }

    /// Lets time pass, and returns how far the body rises; negative in a fall. The arc is the same
    /// however the time is cut up.
    pub fn fly(&mut self, dt_sec: f64, tuning: &PlatformerTuning) -> f64 {
        if self.is_grounded() {
            return 0.0;
        }
        if let Footing::OffEdge(sec) = &mut self.footing {
            *sec += dt_sec;
        }
        self.waiting.retain_mut(|press| {
            press.age_sec += dt_sec;
            let is_given_up = press.age_sec > tuning.buffer_sec + PATIENCE_SEC;
            let refusal = press
                .too_late_sec(tuning)
                .map(JumpAnswer::TooLate)
                .or(is_given_up.then_some(JumpAnswer::NoLanding));
            self.answers.extend(refusal);
            refusal.is_none()
        });
        let (rising_sec, rising_cm) = self.slow_to(0.0, self.rising_gravity_cm_s2(tuning), dt_sec);
        let fastest_cm_s = -tuning.max_fall_speed_cm_s;
        let left_sec = dt_sec - rising_sec;
        self.rise_cm_s = self.rise_cm_s.max(fastest_cm_s);
        let (falling_sec, falling_cm) =
            self.slow_to(fastest_cm_s, tuning.gravity_cm_s2() * tuning.fall_gravity, left_sec);
        rising_cm + falling_cm + self.rise_cm_s * (left_sec - falling_sec)
    }

    /// The body has met a ceiling, which ends the rise.
    pub fn bump_head(&mut self) {
        self.rise_cm_s = 0.0;
    }

    /// The body has come down on the ground. A press within the buffer jumps at once.
    pub fn land(&mut self, tuning: &PlatformerTuning) {
        self.footing = Footing::Ground;
        self.rise_cm_s = 0.0;
        self.air_jumps = 0;
        let (in_time, early): (Vec<_>, Vec<_>) =
            self.waiting.drain(..).partition(|press| press.is_in_buffer(tuning));
        self.answers.extend(early.iter().map(|press| JumpAnswer::TooEarly(press.age_sec)));
        if let Some(newest) = in_time.last() {
            self.take_off(JumpAnswer::Buffered(newest.age_sec), tuning);
        }
    }

    /// The body has been put back on the ground, as after a fall out of the level.
    pub fn respawn(&mut self) {
        let refusal =
            |press: Waiting| press.after_edge_sec.map_or(JumpAnswer::NoLanding, JumpAnswer::TooLate);
        self.answers.extend(self.waiting.drain(..).map(refusal));
        self.footing = Footing::Ground;
        self.rise_cm_s = 0.0;
        self.air_jumps = 0;
    }

    /// What has become of presses since this was last asked. One in the air is answered once that is known.
    pub fn take_answers(&mut self) -> Vec<JumpAnswer> {
        std::mem::take(&mut self.answers)
    }

    pub(crate) fn is_in_coyote_window(&self, tuning: &PlatformerTuning) -> bool {
        matches!(self.footing, Footing::OffEdge(sec) if sec <= tuning.coyote_sec + TIME_SLACK_SEC)
    }

    /// If a press is waiting for the ground, whether a landing now would jump.
    pub(crate) fn is_buffered(&self, tuning: &PlatformerTuning) -> Option<bool> {
        self.waiting.last().map(|press| press.is_in_buffer(tuning))
    }

    /// How long it will go on rising, if it is.
    pub(crate) fn apex_in_sec(&self, tuning: &PlatformerTuning) -> Option<f64> {
        (self.rise_cm_s > 0.0).then(|| self.rise_cm_s / self.rising_gravity_cm_s2(tuning))
    }

    fn take_off(&mut self, answer: JumpAnswer, tuning: &PlatformerTuning) {
        self.footing = Footing::Air;
        self.rise_cm_s = tuning.launch_speed_cm_s();
        self.answers.push(answer);
    }

    fn rising_gravity_cm_s2(&self, tuning: &PlatformerTuning) -> f64 {
        tuning.gravity_cm_s2() * if self.is_held { 1.0 } else { tuning.release_gravity }
    }

    /// Applies gravity until the rise is down to `least_cm_s`, or for `most_sec`. Returns the time taken and the rise.
    fn slow_to(&mut self, least_cm_s: f64, gravity_cm_s2: f64, most_sec: f64) -> (f64, f64) {
        let start_cm_s = self.rise_cm_s;
        if start_cm_s <= least_cm_s {
            return (0.0, 0.0);
        }
        let needed_sec = (start_cm_s - least_cm_s) / gravity_cm_s2;
        let sec = needed_sec.min(most_sec);
        self.rise_cm_s = if sec == needed_sec { least_cm_s } else { start_cm_s - gravity_cm_s2 * sec };
        (sec, start_cm_s.midpoint(self.rise_cm_s) * sec)
    }
}

#[cfg(test)]
mod tests {
    use super::{JumpAnswer::*, *};
    use proptest::prelude::*;

    /// The answers to a press that comes `wait_sec` after the edge, when the ground comes `land_sec` after that.
    fn off_edge(wait_sec: f64, land_sec: f64, air_jumps: u32) -> Vec<JumpAnswer> {
        let tuning = PlatformerTuning { air_jumps, ..Default::default() };
        let mut jumper = Jumper::default();
        jumper.leave_ground();
        jumper.fly(wait_sec, &tuning);
        jumper.press(&tuning);
        jumper.fly(land_sec, &tuning);
        jumper.land(&tuning);
        jumper.take_answers()
    }

    #[test]
    fn each_window_holds_its_limit_and_no_more() {
        assert_eq!(off_edge(0.12, 1.0, 0), [Coyote(0.12)]);
        assert_eq!(off_edge(0.121, 1.0, 0), [TooLate(0.121)]);
        assert_eq!(off_edge(2.0, 0.12, 0), [Buffered(0.12)]);
        assert_eq!(off_edge(2.0, 0.121, 0), [TooEarly(0.121)]);
        assert_eq!([off_edge(9.0, 2.11, 0), off_edge(9.0, 2.13, 0)], [[TooEarly(2.11)], [NoLanding]]);
    }

    #[test]
    fn a_late_press_still_waits_for_the_ground_and_the_coyote_window_costs_no_air_jump() {
        assert_eq!(off_edge(0.15, 0.1, 0), [Buffered(0.1)]);
        assert_eq!(off_edge(0.12, 1.0, 1), [Coyote(0.12)]);
        assert_eq!(off_edge(0.13, 1.0, 1), [Air(1)]);
    }

    #[test]
    fn air_jumps_run_out_and_come_back_on_the_ground() {
        let tuning = PlatformerTuning { air_jumps: 2, ..Default::default() };
        let mut jumper = Jumper::default();
        for _ in 0..2 {
            for _ in 0..4 {
                jumper.press(&tuning);
            }
            jumper.respawn();
            assert_eq!(jumper.take_answers(), [Ground, Air(1), Air(2), NoLanding]);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]
        #[test]
        fn the_arc_is_the_same_however_time_is_cut(
            cuts_sec in prop::collection::vec(prop_oneof![Just(0.0), Just(0.4), 0.0..0.3], 1..30),
            max_fall_speed_cm_s in prop_oneof![Just(1.0), 100.0..3000.0],
            is_held: bool,
        ) {
            let tuning = PlatformerTuning { max_fall_speed_cm_s, ..Default::default() };
            let [mut whole, mut cut] = [(); 2].map(|()| Jumper::in_the_air(600.0, is_held));
            let rise_cm: f64 = cuts_sec.iter().map(|sec| cut.fly(*sec, &tuning)).sum();
            prop_assert!((rise_cm - whole.fly(cuts_sec.iter().sum(), &tuning)).abs() < 1e-6);
            prop_assert!(cut.rise_cm_s() >= -max_fall_speed_cm_s);
        }
    }
}
