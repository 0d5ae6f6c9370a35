use super::*;
use crate::cvar::Value;
use crate::run::tests::{assert_near, values};
use crate::run::{Runner, Simulator, built_in};
use crate::study::{ConditionLists, Setup, Vary};
use std::sync::Arc;

/// A job as the command line would be given it.
#[derive(Default)]
struct Job<'a> {
    /// Beside carry-wall.
    more_scenes: &'a [&'a str],
    set: &'a str,
    loadouts: &'a [&'a str],
    rates_hz: &'a [u32],
    varies: &'a [&'a str],
    targets: &'a [&'a str],
    /// More for each scene, written as targets.
    checks: &'a [&'a str],
}

impl Job<'_> {
    fn goal(&self) -> Result<Goal, String> {
        let loadouts = self.loadouts.iter().map(ToString::to_string).collect();
        let lists = ConditionLists { loadouts, rates_hz: self.rates_hz.into() };
        let mut played = Vec::new();
        for name in ["carry-wall"].iter().chain(self.more_scenes) {
            let mut scene = built_in::named(name, crate::testing::registry()).unwrap();
            scene
                .expect
                .extend(self.checks.iter().map(|text| Target::parse(text).unwrap().expectation().unwrap()));
            let setup = Setup { scene: scene.into(), values: values(self.set), hz: None };
            let runner: Arc<dyn Runner> = Arc::new(Simulator::default());
            played.extend(
                lists
                    .spread(name, &setup)
                    .into_iter()
                    .map(|(condition, setup)| (condition, setup, runner.clone())),
            );
        }
        let varies: Vec<_> =
            self.varies.iter().map(|text| Vary::parse(text, &played[0].1).unwrap()).collect();
        Goal::new(played, &varies, self.targets.iter().map(|text| Target::parse(text).unwrap()).collect())
    }

    fn solved(&self) -> Solution {
        solve(&self.goal().unwrap(), DEFAULT_TOLERANCE, 0, &Progress::default()).unwrap()
    }
}

fn moved(solution: &Solution) -> Vec<usize> {
    solution.after.moves.iter().map(|(knob, _)| *knob).collect()
}

fn first_number(solution: &Solution) -> f64 {
    solution.after.moves[0].1.number().unwrap()
}

#[test]
fn the_decay_that_settles_in_time_is_found() {
    let one =
        Job { varies: &["WobbleDecay"], targets: &["wobble_settle_sec=0.4"], ..Job::default() }.solved();
    assert_near!(first_number(&one), 7.95, 7.95 * 0.02);
    let targets = &["wobble_settle_sec=0.4", "wobble_peak_deg=20"];
    let two = Job { varies: &["WobbleDecay", "BounceSpin"], targets, ..Job::default() }.solved();
    assert_near!(first_number(&two), 40f64.ln() / 0.4, 0.2);
    assert!(one.is_met && two.is_met);
}

#[test]
fn a_target_out_of_reach_or_against_the_expectations_gives_the_closest() {
    let varies = &["WobbleDecay=3:5", "Damage"];
    let far = Job { varies, targets: &["wobble_settle_sec=0.4"], ..Job::default() }.solved();
    assert_eq!((far.is_met, far.after.moves), (false, vec![(0, Value::Float(5.0))]));
    let forbidden = Job { varies: &["ContactResetSec"], targets: &["impacts=2"], ..Job::default() }.solved();
    assert!(!forbidden.is_met && forbidden.after.outcomes[0].failures.is_empty());
}

#[test]
fn no_value_moves_that_the_answer_can_do_without() {
    let targets = &["wobble_settle_sec=0.4"];
    // Damage starts outside this range, and has nothing to do with the wobble.
    let idle =
        Job { varies: &["Damage=10:20", "WobbleDecay", "MaxRise"], targets, ..Job::default() }.solved();
    assert_eq!((idle.is_met, moved(&idle)), (true, vec![1]));
    // Either would do alone, and the first is the one that moves: 0.5 × exp(6 × 0.4) degrees settle in 0.4 s.
    let either = Job { varies: &["BounceSpin", "WobbleDecay"], targets, ..Job::default() }.solved();
    assert_eq!((either.is_met, moved(&either)), (true, vec![0]));
    assert_near!(first_number(&either), 0.5 * 2.4f64.exp(), 0.1);
    // The defaults settle in 0.530 s, which is within the tolerance of this.
    let met =
        Job { varies: &["WobbleDecay"], targets: &["wobble_settle_sec=0.533"], ..Job::default() }.solved();
    assert_eq!((met.is_met, moved(&met)), (true, vec![]));
    // This decay is beyond its slider.
    let typed = Job {
        set: "WobbleDecay=50",
        varies: &["WobbleDecay", "BounceSpin"],
        targets: &["wobble_settle_sec<=0.1"],
        ..Job::default()
    };
    assert!(moved(&typed.solved()).is_empty());
}

#[test]
fn a_value_that_a_check_pins_does_not_keep_another_from_the_answer() {
    let checks = &["wobble_peak_deg>=11.999", "wobble_peak_deg<=12.001"];
    let job = Job {
        varies: &["WobbleDecay", "BounceSpin"],
        targets: &["wobble_settle_sec=0.3"],
        checks,
        ..Job::default()
    };
    let solution = job.solved();
    assert_eq!((solution.is_met, moved(&solution)), (true, vec![0]));
    assert_near!(first_number(&solution), 24f64.ln() / 0.3, 0.11);
}

#[test]
fn a_bound_holds_in_the_worst_condition_while_another_scene_keeps_its_checks() {
    let job = Job {
        more_scenes: &["carry-stairs"],
        set: "WeightEffect=1 MaxRise=10",
        loadouts: &["wardrobe", "lamp"],
        rates_hz: &[30, 120],
        varies: &["WobbleDecay", "MaxRise"],
        targets: &["wobble_settle_sec<=0.3@carry-wall"],
        checks: &[],
    };
    let solution = job.solved();
    assert!(solution.is_met && solution.after.outcomes.len() == 8, "{solution:?}");
    // The lamp swings by 20 degrees and the wardrobe by 4.8, so the lamp decides.
    assert!(first_number(&solution) >= 40f64.ln() / 0.3);
    // The wardrobe's foot is 20 cm up, and is over the second step while the feet are on the floor.
    assert!(solution.after.moves[1].1.number().unwrap() >= 16.0);
}

#[test]
fn a_target_is_missed_where_two_items_cannot_share_it_or_a_scene_gives_it_no_value() {
    let job = Job { varies: &["WobbleDecay"], targets: &["wobble_settle_sec=0.4"], ..Job::default() };
    let items = Job { set: "WeightEffect=1", loadouts: &["lamp", "wardrobe"], ..job }.solved();
    // The best share of the error is where ln(40) / decay is as far over 0.4 as ln(9.6) / decay is under.
    assert_near!(first_number(&items), (40f64.ln() + 9.6f64.ln()) / 0.8, 0.1);
    assert_eq!((items.is_met, items.misses.len()), (false, 2));
    let stairs = Job { more_scenes: &["carry-stairs"], ..job }.solved();
    assert_eq!(
        (stairs.is_met, &stairs.misses[..]),
        (false, &["wobble_settle_sec has no value in carry-stairs".into()][..])
    );
    let twice = Job { loadouts: &["lamp"], varies: &["loadout"], ..job }.goal().err().unwrap();
    assert!(twice.contains("cannot be varied too"), "{twice}");
    let elsewhere = Job { targets: &["impacts=1@arena"], ..job }.goal().err().unwrap();
    assert!(elsewhere.contains("arena, which is not being solved"), "{elsewhere}");
}
