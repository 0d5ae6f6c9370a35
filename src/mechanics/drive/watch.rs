//! The stuck watch: a pure function of input, position and seconds.

use super::RecoveryTuning;
use crate::mechanics::TIME_SLACK_SEC;

const BLINK_HZ: f64 = 2.0;
const LEAST_ALPHA: f64 = 0.4;
const STEADY_ALPHA: f64 = 0.6;

/// What the watch needs to know of one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CarReport {
    /// After the start and before the finish.
    pub is_racing: bool,
    /// At all.
    pub is_throttle_down: bool,
    /// At all.
    pub is_brake_down: bool,
    /// On this tick.
    pub touches_rail: bool,
    /// The distance along the road.
    pub along_cm: f64,
    /// The distance from the road's centre.
    pub across_cm: f64,
}

/// What the game should show or do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WatchState {
    /// No watch runs.
    Driving,
    /// The car may be stuck.
    Watching,
    /// Show "Returning to road…".
    Notice,
    /// For one tick: put the car at the road's centre.
    Recover,
    /// Show "Back on road", and draw the car with [`StuckWatch::alpha`].
    Blinking,
}

/// Why a watch ended with no recovery.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reset {
    NotRacing,
    ThrottleUp,
    Braking,
    LostContact { apart_sec: f64 },
    Moved { distance_cm: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Watching {
    /// Along the road and across it.
    pub anchor_cm: [f64; 2],
    pub distance_cm: f64,
    pub elapsed_sec: f64,
    apart_sec: f64,
}

/// Decides when a car is stuck. It measures distance from an anchor, never speed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StuckWatch {
    pub(crate) watching: Option<Watching>,
    /// The watch that this tick ended, and why unless that was by recovering.
    pub(crate) ended: Option<(Watching, Option<Reset>)>,
    blinked_sec: Option<f64>,
}

impl StuckWatch {
    /// Call once a tick, after the car has moved. A paused game must not call it.
    pub fn advance(&mut self, car: &CarReport, dt_sec: f64, tuning: &RecoveryTuning) -> WatchState {
        self.ended = None;
        self.blinked_sec =
            self.blinked_sec.map(|sec| sec + dt_sec).filter(|sec| *sec < tuning.blink_sec - TIME_SLACK_SEC);
        if self.blinked_sec.is_some() {
            return WatchState::Blinking;
        }
        let excuse = [
            (!car.is_racing, Reset::NotRacing),
            (car.is_brake_down, Reset::Braking),
            (!car.is_throttle_down, Reset::ThrottleUp),
        ];
        let excuse = excuse.into_iter().find(|(holds, _)| *holds).map(|(_, reset)| reset);
        if let Some(watch) = &mut self.watching {
            watch.elapsed_sec += dt_sec;
            watch.apart_sec = if car.touches_rail { 0.0 } else { watch.apart_sec + dt_sec };
            watch.distance_cm =
                libm::hypot(car.along_cm - watch.anchor_cm[0], car.across_cm - watch.anchor_cm[1]);
            let Watching { apart_sec, distance_cm, .. } = *watch;
            let lost = (apart_sec > tuning.contact_grace_sec + TIME_SLACK_SEC)
                .then_some(Reset::LostContact { apart_sec });
            let moved = (distance_cm > tuning.move_threshold_cm).then_some(Reset::Moved { distance_cm });
            if let Some(reset) = excuse.or(lost).or(moved) {
                self.ended = self.watching.take().map(|watch| (watch, Some(reset)));
            }
        }
        if self.watching.is_none() && (excuse.is_some() || !car.touches_rail) {
            return WatchState::Driving;
        }
        let fresh = Watching {
            anchor_cm: [car.along_cm, car.across_cm],
            distance_cm: 0.0,
            elapsed_sec: 0.0,
            apart_sec: 0.0,
        };
        let elapsed_sec = self.watching.get_or_insert(fresh).elapsed_sec + TIME_SLACK_SEC;
        if elapsed_sec >= tuning.wait_sec + tuning.notice_sec {
            (self.ended, self.blinked_sec) = (self.watching.take().map(|watch| (watch, None)), Some(0.0));
            return WatchState::Recover;
        }
        if elapsed_sec >= tuning.wait_sec { WatchState::Notice } else { WatchState::Watching }
    }

    /// How opaque to draw the car.
    pub fn alpha(&self, tuning: &RecoveryTuning) -> f64 {
        match self.blinked_sec {
            None => 1.0,
            Some(_) if tuning.reduced_motion => STEADY_ALPHA,
            Some(sec) => {
                LEAST_ALPHA + (1.0 - LEAST_ALPHA) * libm::cos(std::f64::consts::PI * BLINK_HZ * sec).powi(2)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::WatchState::*;
    use super::*;

    const STUCK: CarReport = CarReport {
        is_racing: true,
        is_throttle_down: true,
        is_brake_down: false,
        touches_rail: true,
        along_cm: 900.0,
        across_cm: 300.0,
    };

    /// The state on each tick of ten seconds.
    fn states(hz: u32, car_at: impl Fn(f64) -> CarReport) -> Vec<WatchState> {
        let (mut watch, dt_sec) = (StuckWatch::default(), 1.0 / f64::from(hz));
        (0..10 * hz)
            .map(|tick| {
                watch.advance(&car_at(f64::from(tick) / f64::from(hz)), dt_sec, &RecoveryTuning::default())
            })
            .collect()
    }

    fn first_sec(state: WatchState, car_at: impl Fn(f64) -> CarReport) -> Option<f64> {
        states(100, car_at).iter().position(|found| *found == state).map(|tick| tick as f64 / 100.0)
    }

    #[test]
    fn the_wait_the_notice_and_the_blink_are_the_same_at_each_rate() {
        for hz in [30, 60, 120, 240] {
            let states = states(hz, |_| STUCK);
            let runs: Vec<_> =
                states.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).take(5).collect();
            assert_eq!(
                runs,
                [
                    (Watching, 3 * hz),
                    (Notice, hz / 2),
                    (Recover, 1),
                    (Blinking, hz * 3 / 2 - 1),
                    (Watching, 3 * hz)
                ]
            );
        }
    }

    #[test]
    fn no_watch_runs_unless_the_driver_is_racing_on_the_throttle_alone_against_a_rail() {
        for car in [
            CarReport { is_throttle_down: false, ..STUCK },
            CarReport { is_throttle_down: false, is_brake_down: true, ..STUCK },
            CarReport { is_brake_down: true, ..STUCK },
            CarReport { touches_rail: false, ..STUCK },
            CarReport { is_racing: false, ..STUCK },
        ] {
            assert!(states(60, |_| car).iter().all(|state| *state == Driving), "{car:?}");
        }
    }

    #[test]
    fn a_car_is_caught_only_below_the_threshold_over_the_wait() {
        // 12 cm in 3 s is 4 cm/s.
        assert_eq!(first_sec(Notice, |sec| CarReport { along_cm: 4.1 * sec, ..STUCK }), None);
        assert_eq!(first_sec(Notice, |sec| CarReport { along_cm: 3.9 * sec, ..STUCK }), Some(3.0));
    }

    #[test]
    fn jitter_under_the_threshold_and_a_lapse_within_the_grace_do_not_reset_it() {
        assert_eq!(
            first_sec(Recover, |sec| CarReport { across_cm: 11.9 * (sec * 90.0).sin(), ..STUCK }),
            Some(3.5)
        );
        let lapse = |for_sec: f64| {
            move |sec| CarReport { touches_rail: !(1.0..1.0 + for_sec - 1e-6).contains(&sec), ..STUCK }
        };
        assert_eq!(first_sec(Recover, lapse(0.2)), Some(3.5));
        assert_eq!(first_sec(Recover, lapse(0.21)), Some(4.71));
    }

    #[test]
    fn moving_off_or_lifting_cancels_the_notice() {
        assert_eq!(
            first_sec(Recover, |sec| CarReport { along_cm: if sec < 3.25 { 0.0 } else { 13.0 }, ..STUCK }),
            Some(6.75)
        );
        assert_eq!(
            first_sec(Recover, |sec| CarReport { is_throttle_down: sec != 3.25, ..STUCK }),
            Some(6.76)
        );
    }

    #[test]
    fn the_blink_eases_between_its_alphas_or_holds_steady() {
        let alphas = |reduced_motion| {
            let (mut watch, tuning) =
                (StuckWatch::default(), RecoveryTuning { reduced_motion, ..Default::default() });
            let blinking = (0..500)
                .map(|_| (watch.advance(&STUCK, 0.01, &tuning), watch.alpha(&tuning)))
                .filter(|(state, _)| *state == Blinking)
                .map(|(_, alpha)| alpha);
            blinking
                .fold([1.0f64, 0.0], |[low, high], alpha| [low.min(alpha), high.max(alpha)])
                .map(|alpha| (alpha * 1e3).round())
        };
        assert_eq!([alphas(false), alphas(true)], [[400.0, 1000.0], [600.0, 600.0]]);
    }
}
