//! The logs here are worked out from the rules in the docs, and never by our simulation.

use super::certainty::Finding;
use super::*;
use crate::record::log::{Log, Mapping};
use crate::record::{Detail, Provenance};
use crate::run::tests::{assert_near, values};
use crate::run::{Runner, Scene, Simulator, built_in};
use crate::study::{Setup, Vary};
use proptest::prelude::*;
use std::f64::consts::TAU;

const WOBBLE: &str = "BounceSpin WobbleDecay WobbleHz";
const JUMP: &str = "JumpHeight TimeToApex FallGravity";
/// The tick of carry-wall's impact is 80, at 60 Hz.
const IMPACT_SEC: f64 = 80.0 / 60.0;

/// How a game has logged a curve.
#[derive(Clone, Debug)]
struct Logger {
    hz: f64,
    /// How far each frame's length varies, as a share of the usual one.
    jitter: f64,
    /// When the curve begins, after the first row.
    event_sec: f64,
    length_sec: f64,
    /// The standard deviation.
    noise: f64,
    seed: u64,
}

const PLAIN: Logger = Logger { hz: 60.0, jitter: 0.0, event_sec: 0.5, length_sec: 3.0, noise: 0.1, seed: 1 };

impl Logger {
    /// A log of a curve that is 0 until its event.
    fn log(&self, heading: &str, curve: impl Fn(f64) -> f64) -> Run {
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut text = format!("time,{heading}\n");
        let mut time_sec = 0.0;
        while time_sec < self.length_sec {
            let since_sec = time_sec - self.event_sec + 1e-9;
            let normal = (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
            let value = if since_sec < 0.0 { 0.0 } else { curve(since_sec) } + self.noise * normal;
            text += &format!("{:.5},{value:.4}\n", time_sec + 731.0);
            time_sec += (1.0 + self.jitter * (2.0 * random.f64() - 1.0)) / self.hz;
        }
        Log::new("game.csv".as_ref(), text).read(&Mapping::default()).unwrap().run
    }
}

fn wobble([spin_deg, decay_per_sec, hz]: [f64; 3]) -> impl Fn(f64) -> f64 {
    move |sec| spin_deg * (-decay_per_sec * sec).exp() * (TAU * hz * sec).cos()
}

fn jump([height, apex_sec, fall_gravity]: [f64; 3]) -> impl Fn(f64) -> f64 {
    move |sec| {
        let gravity = 2.0 * height / apex_sec.powi(2) * if sec > apex_sec { fall_gravity } else { 1.0 };
        (height - gravity / 2.0 * (sec - apex_sec).powi(2)).max(0.0)
    }
}

fn fit_with(scene: &str, names: &str, reference: Run, change: impl FnOnce(&mut Matching)) -> Fit {
    fit_scene(built_in::named(scene, crate::testing::registry()).unwrap(), names, reference, change)
}

fn fit_scene(scene: Scene, names: &str, reference: Run, change: impl FnOnce(&mut Matching)) -> Fit {
    let setup = Setup { scene: scene.into(), values: values(""), hz: None };
    let runner = Arc::new(Simulator::default());
    let ours = runner.run(&setup.plan().unwrap(), Detail::Signals, &Progress::default()).unwrap();
    let mut matching = Matching::usual(&ours, &reference);
    change(&mut matching);
    let varies = names.split(' ').map(|name| Vary::parse(name, &setup).unwrap()).collect();
    let experiment = Experiment::new(runner, setup, varies).unwrap();
    Fitting::new(experiment, reference.into(), matching).unwrap().fit(&Progress::default()).unwrap()
}

fn fit(scene: &str, names: &str, reference: Run) -> Fit {
    fit_with(scene, names, reference, |_| ())
}

#[track_caller]
fn assert_recovered(fit: &Fit, truth: &[f64]) {
    assert!(!fit.is_poor(), "{}", fit.verdict());
    for (found, truth) in fit.numbers().into_iter().zip(truth) {
        assert_near!(found, *truth, 0.03 * truth);
    }
}

fn loggers() -> impl Strategy<Value = Logger> {
    let rates = prop::sample::select(vec![30.0, 50.0, 60.0, 144.0]);
    (rates, prop_oneof![Just(0.0), Just(0.3)], 0.2..2.5, any::<u64>()).prop_map(
        |(hz, jitter, event_sec, seed)| Logger {
            hz,
            jitter,
            event_sec,
            length_sec: event_sec + 2.0,
            seed,
            ..PLAIN
        },
    )
}

proptest! {
    #![proptest_config(crate::testing::seeded(6))]
    #[test]
    fn a_wobble_is_recovered_within_3_percent(logger in loggers(), truth in (10.0..30.0, 2.0..6.0, 2.0..6.0f64)) {
        let truth: [f64; 3] = truth.into();
        let fit = fit("carry-wall", WOBBLE, Logger { noise: 0.005 * truth[0], ..logger }.log("wobble_deg", wobble(truth)));
        assert_recovered(&fit, &truth);
        assert_near!(fit.shift_sec, logger.event_sec - IMPACT_SEC, 0.003);
    }

    #[test]
    fn a_jump_in_metres_from_another_origin_is_recovered_within_3_percent(
        logger in loggers(),
        truth in (0.8..3.0, 0.3..0.5, 1.0..2.5f64),
    ) {
        let (height_m, apex_sec, fall_gravity) = truth;
        let arc = jump(truth.into());
        let logger = Logger { noise: 0.002 * height_m, event_sec: logger.event_sec.min(0.9), length_sec: 2.0, ..logger };
        let mut reference = logger.log("Height (m)", arc);
        reference.signals[0] = reference.curve(0).into_iter().map(|value| value + 40.0).collect();
        let fit = fit("jump-arc", JUMP, reference);
        assert_recovered(&fit, &[100.0 * height_m, apex_sec, fall_gravity]);
        assert_near!(fit.signals[0].offset, 4000.0, 1.0);
    }
}

#[test]
fn a_plain_decay_is_recovered_from_the_tick_of_its_impact() {
    let fit = fit(
        "carry-wall",
        "BounceSpin WobbleDecay",
        Logger { noise: 0.2, ..PLAIN }.log("wobble_deg", wobble([20.0, 4.0, 0.0])),
    );
    assert_recovered(&fit, &[20.0, 4.0]);
    assert_near!(fit.rms(), 0.2, 0.03);
}

#[test]
fn a_knock_is_found_in_a_long_log_with_a_glitch_and_the_other_sign() {
    let knock = wobble([-20.0, 4.0, 3.0]);
    let glitchy = |sec: f64| if (sec - 1.5).abs() < 0.005 { 9999.0 } else { knock(sec) };
    let fit = fit(
        "carry-wall",
        WOBBLE,
        Logger { event_sec: 100.0, length_sec: 150.0, ..PLAIN }.log("wobble_deg", glitchy),
    );
    assert_recovered(&fit, &[20.0, 4.0, 3.0]);
    assert_near!(fit.shift_sec, 100.0 - IMPACT_SEC, 0.003);
    assert_eq!(fit.signals[0].pair.factor, -1.0);
}

#[test]
fn a_stretch_of_the_log_says_which_knock_is_meant() {
    let (first, second) = (wobble([30.0, 5.0, 0.0]), wobble([10.0, 3.0, 0.0]));
    let both = |sec: f64| if sec < 2.0 { first(sec) } else { second(sec - 2.0) };
    let reference = Logger { length_sec: 5.0, noise: 0.05, ..PLAIN }.log("wobble_deg", both);
    let fit = fit_with("carry-wall", "BounceSpin WobbleDecay", reference, |matching| {
        matching.reference_sec = [2.0, 5.0]
    });
    assert_recovered(&fit, &[10.0, 3.0]);
}

#[test]
fn the_truth_is_within_the_uncertainty_about_19_times_in_20_and_that_is_not_padded() {
    let truth = [150.0, 0.35];
    let mut errors_in_margins = Vec::new();
    for seed in 0..12 {
        let reference = Logger { noise: 3.0, length_sec: 1.8, seed, ..PLAIN }
            .log("height_cm", jump([truth[0], truth[1], 1.6]));
        let fit = fit("jump-arc", "JumpHeight TimeToApex", reference);
        let each = fit.values.iter().zip(fit.numbers()).zip(truth);
        errors_in_margins.extend(
            each.map(|((fitted, found), truth)| (found - truth).abs() / fitted.uncertainty().unwrap()),
        );
    }
    // Of 24 normal errors, about 1 is beyond two standard errors, and about 8 are beyond one.
    let beyond = |share: f64| errors_in_margins.iter().filter(|error| **error > share).count();
    assert!(beyond(1.0) <= 3 && beyond(0.5) >= 3, "{errors_in_margins:?}");
}

#[test]
fn values_that_the_log_cannot_tell_are_left_alone_and_named() {
    let reference = PLAIN.log("wobble_deg", wobble([20.0, 4.0, 0.0]));
    let fit = fit("carry-wall", "Damage BounceSpin WobbleDecay ContactResetSec WallBounce", reference);
    assert_recovered(&fit, &[8.0, 20.0, 4.0]);
    assert_eq!([0, 3, 4].map(|index| fit.numbers()[index]), [8.0, 0.35, 0.35]);
    assert_eq!(fit.values[0].finding, Finding::NoEffect);
    let told: Vec<_> = fit.settings().into_iter().map(|(knob, _)| knob.short_name().to_owned()).collect();
    assert_eq!((told, fit.remarks().len()), (vec!["BounceSpin".into(), "WobbleDecay".into()], 3));
}

#[test]
fn of_two_values_that_do_the_same_the_later_is_left_alone() {
    // With the stick held over, the top speed is WalkSpeed times the response's last key.
    let (run_up_sec, rate_cm_s2) = (0.25, 1600.0);
    let reference = Logger { noise: 1.0, length_sec: 1.2, ..PLAIN }
        .log("speed_cm_s", |sec| rate_cm_s2 * sec.min(run_up_sec));
    let fit = fit("jump-arc", "Acceleration WalkSpeed StickResponse.key2", reference);
    assert_recovered(&fit, &[rate_cm_s2, 400.0, 1.0]);
    assert_eq!(fit.values[2].uncertainty(), None);
}

#[test]
fn a_log_that_starts_after_the_knock_gives_only_a_least_spin() {
    let reference = Logger { event_sec: -0.1, ..PLAIN }.log("wobble_deg", wobble([30.0, 4.0, 0.0]));
    let fit = fit("carry-wall", "BounceSpin WobbleDecay", reference);
    assert!(
        matches!(fit.values[0].finding, Finding::Beyond(more) if more > 0.0),
        "{:?}",
        fit.values[0].finding
    );
    assert_near!(fit.numbers()[0], 30.0 * (-0.4f64).exp(), 1.5);
    assert_near!(fit.numbers()[1], 4.0, 0.12);
}

#[test]
fn other_rules_fit_poorly_and_mere_noise_does_not() {
    let straight = fit(
        "carry-wall",
        "BounceSpin WobbleDecay",
        PLAIN.log("wobble_deg", |sec| (20.0 - 30.0 * sec).max(0.0)),
    );
    assert!(straight.is_poor() && straight.verdict().contains("rules are not the scene's"));
    let noisy = Logger { noise: 2.0, ..PLAIN }.log("wobble_deg", wobble([20.0, 4.0, 0.0]));
    assert!(!fit("carry-wall", "BounceSpin WobbleDecay", noisy).is_poor());
}

#[test]
fn where_the_input_differs_one_jump_is_fitted_and_that_is_said() {
    // The scene has a held jump and then a tap. This player jumps as soon as may be, again and again.
    let arc = jump([100.0, 0.45, 1.0]);
    let reference = Logger { length_sec: 6.0, noise: 0.3, ..PLAIN }.log("height_cm", |sec| arc(sec % 1.2));
    let fit = fit("jump-arc", JUMP, reference);
    assert_recovered(&fit, &[100.0, 0.45, 1.0]);
    assert!(fit.is_partial && fit.verdict().starts_with("The fit is good from 0.8"), "{}", fit.verdict());
}

#[test]
fn a_position_with_no_unit_gives_a_jump_beyond_its_slider_whichever_way_the_player_runs() {
    let arc = jump([5.0, 0.6, 1.2]);
    let row = |row: i32| {
        let sec = f64::from(row) / 50.0;
        format!("{sec},3,{},{}\n", 1.0 + if sec > 0.5 { arc(sec - 0.5) } else { 0.0 }, 6.0 * sec)
    };
    let text = format!("Time,PosX,PosY,PosZ\n{}", (0..100).map(row).collect::<String>());
    let reference = Log::new("game.csv".as_ref(), text).read(&Mapping::default()).unwrap().run;
    assert_recovered(&fit("jump-arc", JUMP, reference), &[500.0, 0.6, 1.2]);
    let in_metres = Logger { noise: 0.002, length_sec: 1.8, ..PLAIN }.log("height", jump([1.8, 0.45, 2.0]));
    assert_recovered(&fit("jump-arc", JUMP, in_metres), &[180.0, 0.45, 2.0]);
}

#[test]
fn a_signal_that_differs_and_that_no_value_changes_is_left_out_and_named() {
    let mut reference = PLAIN.log("wobble_deg", wobble([20.0, 4.0, 0.0]));
    let health = crate::record::Signal::new("item_health", "Health", "hp");
    let curves = [
        (reference.catalog.signals[0].clone(), reference.curve(0)),
        (health, (0..180).map(|tick| tick as f32).collect()),
    ];
    reference = Run::of_curves("game", Provenance::Log, 60, &curves);
    let fit = fit("carry-wall", "BounceSpin WobbleDecay", reference);
    assert_recovered(&fit, &[20.0, 4.0]);
    assert!(fit.remarks()[0].starts_with("item_health is left out"), "{:?}", fit.remarks());
}

#[test]
fn a_jump_is_not_taken_for_the_tap_of_a_far_stronger_one() {
    for (seed, event_sec) in (0..).zip([0.2, 0.3, 0.61]) {
        let logger = Logger { hz: 50.0, event_sec, length_sec: 2.0, noise: 0.7, seed, ..PLAIN };
        let reference = logger.log("height_cm", jump([180.0, 0.33, 2.2]));
        assert_recovered(&fit("jump-arc", JUMP, reference), &[180.0, 0.33]);
    }
}

#[test]
fn a_slow_log_gives_a_knock_between_its_rows_and_no_alias_of_its_swing() {
    for (event_sec, truth) in [(0.675, [36.0, 8.5, 2.5]), (1.414, [27.0, 9.0, 1.6]), (3.16, [13.0, 2.0, 4.9])]
    {
        let logger = Logger { hz: 30.0, event_sec, length_sec: event_sec + 2.5, noise: 0.03, ..PLAIN };
        assert_recovered(&fit("carry-wall", WOBBLE, logger.log("wobble_deg", wobble(truth))), &truth);
    }
}

#[test]
fn a_log_that_ends_just_into_the_scenes_next_jump_is_not_bent_to_miss_it() {
    let truth = [162.0, 0.456, 2.45];
    let logger = Logger { hz: 30.0, event_sec: 0.291, length_sec: 1.99, ..PLAIN };
    assert_recovered(&fit("jump-arc", JUMP, logger.log("height_cm", jump(truth))), &truth);
}

#[test]
fn a_jump_that_lands_on_a_ledge_is_fitted_while_it_is_in_the_air() {
    let text = "Scene(version: 2, duration_sec: 3, actor: Platformer(at: (0, 0, 0)), input: [(at_sec: 0, walk: (1, 0)), \
        (at_sec: 1, walk: (1, 0), controls: {\"jump\": 1})], bodies: [(name: \"floor\", shape: Box(size: (9000, 900, 20)), \
        at: (0, 0, -10)), (name: \"ledge\", shape: Box(size: (4000, 900, 60)), at: (2480, 0, 30))])";
    let reference = PLAIN.log("z_cm", jump([150.0, 0.45, 1.6]));
    let fit = fit_scene(crate::run::tests::parse(text), "JumpHeight TimeToApex", reference, |_| ());
    assert_recovered(&fit, &[150.0, 0.45]);
    assert!(fit.is_partial);
}

#[test]
fn two_level_ends_are_no_match() {
    let dip = Logger { noise: 0.0, ..PLAIN }.log("height_cm", |sec| if sec < 0.5 { -100.0 } else { 0.0 });
    assert!(fit("jump-arc", "JumpHeight", dip).is_poor());
}

#[test]
fn with_a_given_shift_there_may_be_nothing_left_to_fit() {
    let reference = Logger { event_sec: IMPACT_SEC, ..PLAIN }.log("wobble_deg", wobble([12.0, 6.0, 0.0]));
    let fit = fit_with("carry-wall", "Damage", reference, |matching| matching.shift = Shift::Sec(0.0));
    assert_eq!((&fit.values[0].finding, fit.is_poor()), (&Finding::NoEffect, false));
}

#[test]
fn a_value_at_the_end_of_its_range_is_said_to_be() {
    let fit = fit("carry-wall", "BounceSpin=5:18", PLAIN.log("wobble_deg", wobble([20.0, 6.0, 0.0])));
    assert_eq!(fit.numbers(), [18.0]);
    assert!(fit.remarks()[0].contains("end of its range"));
}

#[test]
fn a_drawn_arc_is_fitted_where_it_is_drawn() {
    // The scene's first press is at 1 s, and its tick already shows the first 1/60 s of the rise.
    let arc = jump([200.0, 0.5, 1.6]);
    let shaky = |tick: usize| match tick {
        60..110 => (arc((tick - 59) as f64 / 60.0) + 3.0 * (tick as f64 / 3.0).sin()) as f32,
        _ => f32::NAN,
    };
    let signal = crate::record::Signal::new("height_cm", "Height", "cm");
    let drawn = Run::of_curves("Drawn", Provenance::Drawn, 60, &[(signal, (0..110).map(shaky).collect())]);
    let fit =
        fit_with("jump-arc", "JumpHeight TimeToApex", drawn, |matching| matching.shift = Shift::Sec(0.0));
    assert_recovered(&fit, &[200.0, 0.5]);
    assert_eq!((fit.shift_sec, fit.signals[0].offset), (0.0, 0.0));
}
