use super::*;
use proptest::prelude::*;

fn tick_of(run: &Simulation, kind: &str) -> usize {
    run.events.iter().find(|event| run.rule(&event.why).kind == kind).unwrap().tick
}

#[test]
fn the_car_wedges_by_itself_and_waits_the_same_at_each_rate() {
    for hz in RATES {
        let (run, tick_sec) = (play_built_in("drive-stuck", "", hz), 1.0 / f64::from(hz));
        assert_near!(run.number("stuck_wait_sec"), 3.5, tick_sec, "{hz} Hz");
        assert_near!(
            run.number("first_recovery_sec") - run.number("first_warning_sec"),
            0.5,
            tick_sec,
            "{hz} Hz"
        );
        assert_eq!([run.number("recoveries"), run.number("finished")], [1.0; 2]);
        assert_eq!(
            play_built_in("drive-stuck", "WaitSec=600", hz).number("finished"),
            0.0,
            "it cannot get free"
        );
    }
    assert_eq!(play_built_in("drive-stuck", "RailFriction=0", 60).number("recoveries"), 0.0);
}

#[test]
fn a_recovery_keeps_progress_clock_and_impacts_and_renews_the_rest() {
    let run = play_built_in("drive-stuck", "", 60);
    let tick = tick_of(&run, "recovery");
    let change = |name: &str| run.series(name)[tick] - run.series(name)[tick - 1];
    assert_near!(change("along_cm"), 0.0, 0.01);
    assert_near!(change("clock_sec"), 1.0 / 60.0, 1e-4);
    assert_eq!(change("checkpoints"), 0.0);
    for name in ["across_cm", "speed_cm_s", "steer", "slip_cm_s", "rail_contact", "sway_deg"] {
        assert_near!(run.series(name)[tick], 0.0, 1e-6, "{name}");
    }
    assert_eq!(run.number("rail_impacts"), run.reasons("rail_impact").len() as f64);
    assert!(run.series("speed_cm_s")[tick + 30] > 400.0, "it drives while it blinks");
    assert_eq!(run.states("watch")[tick..tick + 90], ["blinking"; 90]);
}

#[test]
fn a_slow_car_is_caught_only_by_too_short_a_wait() {
    let crawl = play_built_in("drive-crawl", "", 60);
    assert!(crawl.series("rail_contact")[400..].iter().all(|touches| *touches == 1.0));
    assert_eq!(crawl.number("recoveries"), 0.0);
    assert!(play_built_in("drive-crawl", "WaitSec=0.1", 60).number("recoveries") > 0.0);
    assert_eq!(play_built_in("drive-lap", "", 60).number("rail_impacts"), 0.0);
}

#[test]
fn no_watch_runs_before_the_start_or_after_the_finish() {
    // It starts against the rail, and after the finish is steered into it on the throttle.
    let scene = parse(
        "Scene(version: 1, duration_sec: 20, actor: Car(at: (0, 0, 0), width: 900, across: 375, countdown_sec: 5, road: [(length: 900)]),
        input: [(at_sec: 0, throttle: 1), (at_sec: 6.3, throttle: 1, steer: 1)])",
    );
    let run = play(&scene, "", 60);
    let (touches, watch) = (run.series("rail_contact"), run.states("watch"));
    assert_eq!([touches[0], touches[1199], run.number("finished")], [1.0; 3]);
    assert!(watch[..300].iter().chain(&watch[tick_of(&run, "finish")..]).all(|state| *state == "driving"));
}

#[test]
fn a_finish_on_the_tick_of_a_recovery_wins() {
    let text = "Scene(version: 1, duration_sec: 4, actor: Car(at: (0, 0, 0), width: 900, across: 375, road: [(length: 900)]), input: [(at_sec: 0, throttle: 1)])";
    let finish_sec = tick_of(&play(&parse(text), "MoveThreshold=9999", 60), "finish") as f64 / 60.0;
    let recoveries = |wait_sec: f64| {
        play(&parse(text), &format!("MoveThreshold=9999 NoticeSec=0 WaitSec={wait_sec}"), 60)
            .number("recoveries")
    };
    assert_eq!([recoveries(finish_sec), recoveries(finish_sec - 1.0 / 60.0)], [0.0, 1.0]);
}

#[test]
fn retry_clears_everything() {
    let mut scene = built_in::named("drive-stuck", crate::testing::registry()).unwrap();
    scene.input.push(ron::from_str("(at_sec: 8.0, press: [Retry])").unwrap());
    let run = play(&scene, "", 60);
    assert_eq!(run.states("watch")[479..481], ["blinking", "driving"]);
    assert_eq!(["clock_sec", "checkpoints", "along_cm"].map(|name| run.series(name)[480]), [0.0; 3]);
    assert_eq!(
        ["recoveries", "rail_impacts", "first_warning_sec"].map(|name| run.metric(name)),
        [Some(0.0), Some(0.0), None]
    );
}

#[test]
fn the_inside_of_a_hairpin_tighter_than_the_car_does_not_reach_into_its_side() {
    let line = |(n, steer)| format!("(at_sec: {n}, throttle: 1, steer: {steer}),");
    let input: String = [-1, 0, 1, 0, 0, 1, 0].into_iter().enumerate().map(line).collect();
    let road = "[(length: 1600), (length: 1600, turn: 165.5123320631157)]";
    let text = format!(
        "Scene(version: 1, duration_sec: 9, actor: Car(at: (0, 0, 0), width: 900, road: {road}), input: [{input}])"
    );
    let run = play(&parse(&text), "WaitSec=0.5", 60);
    // The car is 150 cm wide.
    assert!(run.series("across_cm").iter().all(|across| across.abs() < 450.0 - 75.0 + 5.0));
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]
    #[test]
    fn any_driving_stays_between_the_rails_and_gains_nothing_by_recovering(
        turns in prop::collection::vec(-170.0..170.0f64, 1..5),
        keys in prop::collection::vec((-1i8..=1, 0.0..1.0f64), 8),
        hz in prop::sample::select(RATES.to_vec()),
    ) {
        let road: String = turns.iter().map(|turn| format!("(length: 1600, turn: {turn}),")).collect();
        let line = |(n, (steer, brake)): (usize, &(i8, f64))| format!("(at_sec: {n}, throttle: 1, steer: {steer}, brake: {}),", u8::from(*brake > 0.9));
        let input: String = keys.iter().enumerate().map(line).collect();
        let text = format!("Scene(version: 1, duration_sec: 9, actor: Car(at: (0, 0, 0), width: 900, road: [{road}]), input: [{input}])");
        let run = play(&parse(&text), "WaitSec=0.5", hz);
        // The car is 150 cm wide.
        prop_assert!(run.series("across_cm").iter().all(|across| across.abs() < 450.0 - 75.0 + 5.0));
        prop_assert!(run.metric("recovery_progress_cm").is_none_or(|gained| gained.abs() < 1e-3));
    }
}
