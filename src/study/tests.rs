use super::sweep::Grid;
use super::*;
use crate::cvar::Value;
use crate::job::Progress;
use crate::record::{Catalog, Detail, Recorder, Run, Signal};
use crate::run::tests::{assert_near, values};
use crate::run::{Plan, RunError, Runner, Simulator, built_in};
use std::f64::consts::PI;
use std::sync::Arc;

fn experiment(scene: &str, varies: &[&str]) -> Experiment {
    let setup = Setup {
        scene: Arc::new(built_in::named(scene, crate::testing::registry()).unwrap()),
        values: values(""),
        hz: None,
    };
    let varies = varies.iter().map(|text| Vary::parse(text, &setup).unwrap()).collect();
    Experiment::new(Arc::new(Simulator::default()), setup, varies).unwrap()
}

fn sweep(experiment: &Experiment, metric: &str) -> Vec<(Vec<Value>, Option<f64>)> {
    let (grid, metric, mut rows) =
        (Grid::of(experiment).unwrap(), experiment.metric_index(metric).unwrap(), Vec::new());
    let keep = |batch: Vec<(usize, Outcome)>| {
        rows.extend(
            batch.into_iter().map(|(run, outcome)| (grid.point(experiment, run), outcome.metrics[metric])),
        );
        Ok::<_, ()>(())
    };
    grid.stream(experiment, &Progress::default(), keep).unwrap();
    rows
}

#[test]
fn the_rattle_starts_where_the_return_to_the_wall_takes_longer_than_the_reset() {
    for (point, impacts) in
        sweep(&experiment("carry-wall", &["WallBounce=0:1:11", "ContactResetSec=0.02:0.5:9"]), "impacts")
    {
        let margin_sec = 2.0 * point[0].number().unwrap() * 400.0 / 2048.0 - point[1].number().unwrap();
        if margin_sec.abs() > 1.5 / 60.0 {
            assert_eq!(impacts.unwrap() > 1.0, margin_sec > 0.0, "{point:?}");
        }
    }
}

#[test]
fn a_body_the_actor_a_choice_and_the_rate_can_be_varied() {
    let ends = |vary| {
        sweep(&experiment("carry-wall", &["actor.item.height=120", vary]), "end_x_cm")
            .into_iter()
            .map(|(_, x)| x.unwrap())
    };
    assert_eq!(ends("bodies.wall.size.z=44,46").map(|x| x > 600.0).collect::<Vec<_>>(), [true, false]);
    ends("actor.item.reach=60:80:3")
        .zip([515.0, 505.0, 495.0])
        .for_each(|(x, expected)| assert_near!(x, expected, 0.2));
    let depths = sweep(&experiment("carry-wall", &["Guard", "hz=30,240"]), "max_penetration_cm");
    let depths: Vec<_> = depths.into_iter().map(|(_, depth)| depth.unwrap()).collect();
    assert!(depths[..2] == [0.0; 2] && depths[2] > depths[3] && depths[3] > 0.0, "{depths:?}");
}

#[test]
fn a_loadout_is_varied_and_keeps_a_number_of_the_item_that_is_varied_before_it() {
    // The wall's face is at 600, and the lamp and the wardrobe are 30 and 55 deep.
    let ends =
        sweep(&experiment("carry-wall", &["actor.item.reach=100", "loadout=lamp,Wardrobe"]), "end_x_cm");
    assert_near!(ends[0].1.unwrap(), 600.0 - 100.0 - 15.0, 0.2);
    assert_near!(ends[1].1.unwrap(), 600.0 - 100.0 - 27.5, 0.2);
}

#[test]
fn steps_are_tidy_and_coarse_ones_come_first() {
    let tidy = experiment("arena", &["WallBounce=0:1:21", "Stages=1:3:21"]);
    let grid = Grid::of(&tidy).unwrap();
    assert_eq!((grid.runs, grid.point(&tidy, 7 * 3 + 1)), (63, vec![Value::Float(0.35), Value::Int(2)]));
    assert_eq!(Grid { counts: vec![9], runs: 9 }.coarse_to_fine(), [0, 8, 4, 2, 6, 1, 3, 5, 7]);
}

#[test]
fn the_estimator_reproduces_the_ishigami_indices() {
    let ishigami = |shares: Vec<f64>| {
        let [x, y, z] = [0, 1, 2].map(|n| (shares[n] * 2.0 - 1.0) * PI);
        Some(Some(x.sin() + 7.0 * y.sin().powi(2) + 0.1 * z.powi(4) * x.sin()))
    };
    for seed in 0..3 {
        for influence in sensitivity::rank_function(3, 4096, seed, ishigami).unwrap().influences {
            let published = [[0.314, 0.558], [0.442, 0.442], [0.0, 0.244]][influence.knob];
            for (estimate, published) in influence.indices.unwrap().into_iter().zip(published) {
                assert_near!(estimate.value, published, 0.02, "seed {seed}");
                assert!((estimate.interval[0]..estimate.interval[1]).contains(&published));
            }
        }
    }
}

#[test]
fn a_cvar_with_no_effect_and_runs_with_no_value_are_told() {
    // Under 0.86 a second, 12 degrees has not fallen to 0.5 in the 3.7 s that are left.
    let study = experiment("carry-wall", &["Damage=0:10", "WobbleDecay=0:3.44"]);
    let metric = study.metric_index("wobble_settle_sec").unwrap();
    let ranking = sensitivity::rank(&study, metric, 16, 0, &Progress::default()).unwrap();
    assert_eq!(
        ranking.influences.iter().map(|found| (found.knob, found.has_effect)).collect::<Vec<_>>(),
        [(1, true), (0, false)]
    );
    assert_near!(ranking.runs_without_value as f64, 64.0 / 4.0, 4.0);
}

#[test]
fn the_rate_report_flags_only_what_depends_on_the_rate() {
    let flagged = |assignments| {
        let setup = Setup { values: values(assignments), ..experiment("carry-wall", &["hz"]).setup };
        let rows = rates::report(
            &rates::experiment(Arc::new(Simulator::default()), setup, &rates::RATES_HZ).unwrap(),
            &Progress::default(),
        )
        .unwrap();
        rows.into_iter()
            .filter(|row| row.by_ticks.depends_on_rate)
            .map(|row| row.metric.name.to_string())
            .collect::<Vec<_>>()
    };
    assert!(flagged("ContactResetSec=0").contains(&"impacts".into()));
    assert!(flagged("Guard=Corrective").contains(&"max_penetration_cm".into()));
    assert!(
        !flagged("")
            .iter()
            .any(|name| ["impacts", "wobble_settle_sec", "max_penetration_cm"].contains(&&**name))
    );
    assert!(rates::differs("s", &[None, Some(1.0)], 0.1) && !rates::differs("s", &[None, None], 0.1));
}

/// A runner that is no simulation: it throws a ball straight up at WalkSpeed, and fails over 800.
struct Thrower;

impl Runner for Thrower {
    fn run(&self, plan: &Plan, detail: Detail, _: &Progress) -> Result<Run, RunError> {
        let speed_cm_s = plan.values.number("WalkSpeed").filter(|speed| *speed <= 800.0);
        let speed_cm_s = speed_cm_s.ok_or(RunError::Failed("it crashed".into()))?;
        let catalog = Catalog { signals: vec![Signal::new("z_cm", "Height", "cm")], ..Catalog::default() };
        let mut recorder = Recorder::new(Arc::new(catalog), plan.conditions(detail), 100, Detail::Signals);
        for _ in 0..100 {
            recorder.signal(0usize, speed_cm_s * recorder.now_sec() - 500.0 * recorder.now_sec().powi(2));
            recorder.end_tick(&[]);
        }
        let mut run = recorder.into_run();
        run.update_results([]);
        Ok(run)
    }
}

#[test]
fn any_runner_can_be_swept_and_solved_for_a_metric_of_the_users() {
    let over = |vary| {
        let Experiment { mut setup, varies, .. } = experiment("carry-wall", &[vary]);
        setup.add_metric("apex_cm = max(z_cm)").unwrap();
        Experiment::new(Arc::new(Thrower), setup, varies).unwrap()
    };
    // The apex is v² / 2g, and a run that fails costs only its own cell.
    let apexes = sweep(&over("WalkSpeed=200,900,400"), "apex_cm").into_iter().map(|(_, apex)| apex);
    assert_eq!(apexes.collect::<Vec<_>>(), [Some(20.0), None, Some(80.0)]);
    let study = over("WalkSpeed=100:800");
    let condition = Condition { scene: "throw".into(), loadout: None, hz: None };
    let goal = solve::Goal::new(
        [(condition, study.setup, Arc::new(Thrower) as Arc<dyn Runner>)],
        &study.varies,
        vec![solve::Target::parse("apex_cm=125").unwrap()],
    )
    .unwrap();
    let solution = solve::solve(&goal, 0.001, 0, &Progress::default()).unwrap();
    assert_near!(solution.after.moves[0].1.number().unwrap(), 500.0, 1.0);
}

#[test]
fn no_first_order_share_is_above_its_total_however_few_the_samples() {
    for seed in 0..40 {
        let ranking =
            super::sensitivity::rank_function(3, 8, seed, |x| Some(Some(x[0].powi(6) + 0.1 * x[1]))).unwrap();
        for [first, total] in ranking.influences.iter().filter_map(|influence| influence.indices) {
            assert!(0.0 <= first.value && first.value <= total.value && total.value <= 1.0, "seed {seed}");
        }
    }
}
