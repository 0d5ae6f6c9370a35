use super::*;
use crate::preset::shipped;

const PRESS: &str = r#"controls: {"jump": 1}"#;
const RELEASE: &str = r#"controls: {"jump": 0}"#;
/// A jump at full speed, held to the end.
const RUNNING_JUMP: &str = r#"(at_sec: 0, walk: (1, 0)), (at_sec: 0.5, walk: (1, 0), controls: {"jump": 1})"#;

fn jumper(fields: &str, bodies: &str, input: &str) -> Scene {
    actor_on_floor("Platformer", fields, bodies, input, 3.0)
}

fn sentence(run: &Run, kind: &str) -> String {
    run.sentence(&run.events.iter().find(|event| run.rule(&event.why).kind == kind).unwrap().why)
}

fn under_preset(scene: &Scene, preset: &str, hz: u32) -> Simulation {
    let values = shipped::named(preset, registry()).unwrap().values();
    Simulation::complete(Plan::new(Arc::new(scene.clone()), values, Some(hz)).unwrap(), Detail::Full)
}

#[test]
fn a_held_jump_has_its_arc_at_every_rate() {
    let air_sec = 0.4 * (1.0 + 1.0 / 1.6f64.sqrt());
    for hz in [10, 30, 45, 60, 120, 240] {
        let run = play(&jumper("", "", RUNNING_JUMP), "", hz);
        assert_near!(run.number("apex_cm"), 120.0, 1e-6, "{hz} Hz");
        assert_near!(run.number("air_time_sec"), air_sec, 1e-4, "{hz} Hz");
        assert_near!(run.number("jump_distance_cm"), 400.0 * air_sec, 0.04, "{hz} Hz");
        assert_eq!((run.reasons("jump"), run.reasons("land")), (vec!["ground"], vec!["ground"]));
    }
}

#[test]
fn a_tap_within_a_tick_rises_by_that_tick_and_then_under_the_release_gravity() {
    for hz in RATES {
        let dt_sec = 1.0 / f64::from(hz);
        let expected_cm =
            600.0 * dt_sec - 750.0 * dt_sec * dt_sec + (600.0 - 1500.0 * dt_sec).powi(2) / 7500.0;
        for input in [
            format!("(at_sec: 0.498, {PRESS}), (at_sec: 0.499, {RELEASE})"),
            "(at_sec: 0.5, press: [Jump])".into(),
        ] {
            assert_near!(
                play(&jumper("", "", &input), "", hz).number("apex_cm"),
                expected_cm,
                1e-6,
                "{hz} Hz"
            );
        }
    }
}

#[test]
fn the_button_is_down_above_a_half() {
    let jumps = |amount: f64| {
        play(&jumper("", "", &format!(r#"(at_sec: 0, controls: {{"jump": {amount}}})"#)), "", 60)
            .number("jumps")
    };
    assert_eq!([0.5, 0.51].map(jumps), [0.0, 1.0]);
}

#[test]
fn a_platformers_scene_means_its_own_jump_height() {
    let mut scene = jumper("", "", RUNNING_JUMP);
    scene.values.insert("JumpHeight".into(), crate::cvar::Value::Float(200.0));
    assert_near!(play(&scene, "", 60).number("apex_cm"), 200.0, 1e-6);
}

#[test]
fn the_engines_presets_give_their_engines_numbers() {
    for hz in RATES {
        for (preset, take_off_cm_s) in [("jump-unreal", 420.0), ("jump-godot", 450.0)] {
            let run = under_preset(&jumper("", "", RUNNING_JUMP), preset, hz);
            assert_near!(run.number("apex_cm"), take_off_cm_s * take_off_cm_s / 1960.0, 0.01);
            assert_near!(run.number("air_time_sec"), take_off_cm_s / 490.0, 1e-3);
        }
    }
}

/// Runs off a ledge 6 m high at 1 s exactly, and presses at `press_sec`.
fn off_ledge(press_sec: f64, values: &str, hz: u32) -> Simulation {
    // Getting up to speed costs v² / 2a, and the body's rim leaves last.
    let edge_cm = 400.0 - 400.0 * 400.0 / 4096.0 - 34.0;
    let input = format!("{FORWARD}, (at_sec: {press_sec}, walk: (1, 0), {PRESS})");
    play(
        &jumper("at: (0, 0, 600)", &block([-100.0, -100.0, 0.0], [edge_cm, 100.0, 600.0]), &input),
        values,
        hz,
    )
}

#[test]
fn a_press_after_the_edge_jumps_within_coyote_sec_and_is_too_late_after_it() {
    for hz in RATES {
        assert_eq!(off_ledge(1.1, "CoyoteSec=0.102", hz).reasons("jump"), ["coyote"], "{hz} Hz");
        let late = off_ledge(1.1, "CoyoteSec=0.098", hz);
        assert_eq!(
            (late.reasons("jump"), late.reasons("jump_refused")),
            (vec![], vec!["too_late"]),
            "{hz} Hz"
        );
        assert_eq!(off_ledge(1.1, "CoyoteSec=0.098 AirJumps=1", hz).reasons("jump"), ["air"]);
    }
    let late = off_ledge(1.15, "", 60);
    assert_eq!(
        sentence(&late, "jump_refused"),
        "0.15 s after the edge; CoyoteSec is 0.12, so it missed by 0.030 s"
    );
    let open_ticks = late.states("coyote").iter().filter(|state| **state == "open").count();
    assert!((7..=8).contains(&open_ticks), "{open_ticks}");
}

#[test]
fn a_press_before_the_landing_jumps_within_buffer_sec_and_is_too_early_before_it() {
    // The landing is at 0.716 s.
    let scene =
        jumper("", "", &format!("(at_sec: 0, {PRESS}), (at_sec: 0.5, {RELEASE}), (at_sec: 0.6, {PRESS})"));
    for hz in RATES {
        let in_time = play(&scene, "BufferSec=0.117", hz);
        assert_eq!(
            (in_time.reasons("jump"), in_time.number("jumps_refused")),
            (vec!["ground", "buffered"], 0.0)
        );
        let early = play(&scene, "BufferSec=0.115", hz);
        assert_eq!((early.reasons("jump_refused"), early.number("jumps")), (vec!["too_early"], 1.0));
        assert!(sentence(&early, "jump_refused").ends_with("missed by 0.001 s"));
        assert!(in_time.states("buffer").contains(&"waiting"));
    }
}

#[test]
fn an_air_jump_at_the_apex_doubles_it_and_the_next_press_is_refused() {
    let input = format!("(at_sec: 0, {PRESS}), (at_sec: 0.4, press: [Jump]), (at_sec: 0.9, press: [Jump])");
    let run = play(&jumper("", "", &input), "AirJumps=1", 60);
    assert_near!(run.number("apex_cm"), 240.0, 1e-6);
    assert_eq!(
        (run.reasons("jump"), run.reasons("jump_refused")),
        (vec!["ground", "air"], vec!["too_early"])
    );
}

#[test]
fn a_ceiling_ends_the_rise_only_if_it_is_within_the_jump() {
    for hz in RATES {
        let under = |room_cm: f64| {
            let ceiling = block([-3000.0, -500.0, 176.0 + room_cm], [3000.0, 500.0, 500.0]);
            play(&jumper("", &ceiling, RUNNING_JUMP), "", hz)
        };
        assert_eq!([119.0, 121.0].map(|cm| under(cm).reasons("head_bump").len()), [1, 0]);
        // 60 cm up at 600 cm/s against 1,500 cm/s², and then down from rest at 2,400 cm/s².
        let low = under(60.0);
        assert_near!(low.number("apex_cm"), 60.0, 0.3);
        assert_near!(low.number("air_time_sec"), 0.4 - 0.08f64.sqrt() + 0.05f64.sqrt(), 0.002, "{hz} Hz");
    }
}

#[test]
fn a_gap_is_cleared_to_the_centimetre_at_every_rate_and_a_fall_goes_back() {
    // The take-off is at 160.9 cm, the flight 286.5 cm, and the rim reaches 34 cm further.
    for (hz, (far_cm, falls)) in
        RATES.into_iter().flat_map(|hz| [(481.0, 0.0), (482.0, 1.0)].map(|case| (hz, case)))
    {
        let sides = block([-100.0, -99.0, 0.0], [170.0, 99.0, 900.0])
            + &block([far_cm, -99.0, 0.0], [3000.0, 99.0, 900.0]);
        let input = format!("{RUNNING_JUMP}, (at_sec: 1.3, press: [Jump])");
        let run = play(&jumper("at: (0, 0, 900), kill_z: 500", &sides, &input), "", hz);
        assert_eq!(run.number("falls"), falls, "{far_cm} cm at {hz} Hz");
        assert_eq!(run.reasons("jump_refused").contains(&"no_landing"), falls > 0.0);
        assert_eq!((run.number("end_x_cm") == 0.0, run.number("end_z_cm")), (falls > 0.0, 900.0));
    }
}

#[test]
fn a_ledge_is_jumped_onto_only_below_the_apex() {
    for (hz, top_cm) in RATES.into_iter().flat_map(|hz| [(hz, 119.0), (hz, 121.0)]) {
        let run = play(&jumper("", &across(60.0, 3000.0, top_cm), RUNNING_JUMP), "", hz);
        assert_near!(run.number("end_z_cm"), if top_cm < 120.0 { top_cm } else { 0.0 }, 1e-6, "{hz} Hz");
    }
}

#[test]
fn speed_changes_at_the_move_rates_on_the_ground_and_at_their_shares_in_the_air() {
    for hz in RATES {
        let run = play(&jumper("", "", &format!("{FORWARD}, (at_sec: 1)")), "Move.Braking=1000", hz);
        assert_near!(run.number("time_to_top_speed_sec"), 400.0 / 2048.0, 1e-6, "{hz} Hz");
        assert_near!(run.number("stopping_distance_cm"), 80.0, 1e-6, "{hz} Hz");

        let distance_cm =
            |input: &str, values| play(&jumper("", "", input), values, hz).number("jump_distance_cm");
        let steered = format!("(at_sec: 0, walk: (1, 0), {PRESS})");
        assert_near!(distance_cm(&steered, "AirControl=0.25"), 256.0 * 0.71623f64.powi(2), 0.05);
        let let_go = format!("{FORWARD}, (at_sec: 0.5, {PRESS})");
        assert_near!(distance_cm(&let_go, "AirBraking=-0"), 286.49, 0.05);
        assert_near!(distance_cm(&let_go, "AirBraking=0.5"), 400.0 * 400.0 / 2048.0, 0.05);
    }
}

#[test]
fn a_long_fall_keeps_to_the_fastest_speed_and_squashes_the_landing() {
    let run = play(&jumper("at: (0, 0, 1000)", "", ""), "MaxFallSpeed=600", 60);
    assert_eq!(
        -highest(&run.series("vertical_speed_cm_s").iter().map(|cm_s| -cm_s).collect::<Vec<_>>()),
        -600.0
    );
    assert_near!(highest(&run.series("squash")), 0.22, 1e-6);
    assert_eq!(run.metric("apex_cm"), None);
}

#[test]
fn the_stick_goes_through_its_dead_zone_and_its_curve() {
    let speed_cm_s = |walk: &str, values| {
        highest(
            &play(&jumper("", "", &format!("(at_sec: 0, walk: {walk})")), values, 60).series("speed_cm_s"),
        )
    };
    assert_eq!(speed_cm_s("(0.12, 0.15)", "StickDeadZone=0.2"), 0.0);
    assert_near!(speed_cm_s("(0.36, 0.48)", "StickDeadZone=0.2"), 200.0, 1e-3);
    assert_near!(
        speed_cm_s("(0.36, 0.48)", "StickDeadZone=0.2 StickResponse=[(0,0),(0.5,0.1),(1,1)]"),
        40.0,
        1e-3
    );
}

#[test]
fn the_camera_trails_by_speed_times_lag_and_stays_out_of_a_wall() {
    for hz in RATES {
        let run = play(&jumper("", "", FORWARD), "LagSec=0.2", hz);
        assert_near!(run.number("max_camera_lag_cm"), 80.0, 0.01, "{hz} Hz");
    }
    // At 22 degrees, 900 cm back is 834.5 cm across, and the swept box reaches 15 cm further.
    let walled = |x_cm: f64| play(&jumper("", &across(x_cm - 20.0, 20.0, 2000.0), ""), "", 60);
    assert_eq!([-851.0, -848.0].map(|cm| walled(cm).reasons("camera_blocked").len()), [0, 1]);
    assert_near!(walled(-300.0).eye(0).unwrap().centre.x.into(), -285.0, 0.5);
}

#[test]
fn the_script_finishes_the_course_as_boxes_and_walks_it_as_a_level() {
    let course = built_in::named("jump-course", registry()).unwrap();
    for hz in RATES {
        let run = play(&course, "", hz);
        assert_eq!([run.number("falls"), run.number("jumps_refused")], [0.0; 2], "{hz} Hz");
        assert!(run.number("finish_sec") < 16.0 && run.reasons("jump").contains(&"coyote"));
        assert_eq!(run.reasons("head_bump").len(), 1);
        let level = play(&meshed(course.clone(), 3), "", hz);
        assert!(
            (level.number("end_x_cm") - run.number("end_x_cm")).abs() < 1.0 && level.number("falls") == 0.0
        );
    }
}

#[test]
fn the_short_scenes_show_both_sides_of_their_windows() {
    for hz in RATES {
        let [coyote, buffer, gap] =
            ["jump-coyote", "jump-buffer", "jump-gap"].map(|name| play_built_in(name, "", hz));
        assert_eq!([coyote.reasons("jump"), coyote.reasons("jump_refused")].concat(), ["coyote", "too_late"]);
        assert_eq!(
            [buffer.reasons("jump"), buffer.reasons("jump_refused")].concat(),
            ["ground", "buffered", "too_early"]
        );
        assert_eq!(
            [gap.number("falls"), play_built_in("jump-gap", "TimeToApex=0.43", hz).number("falls")],
            [1.0, 0.0]
        );
        assert_eq!(play_built_in("jump-camera", "", hz).reasons("camera_blocked").len(), 1);
    }
}

#[test]
fn each_ledge_is_shaded_by_why_it_is_in_reach_or_not() {
    let verdict = |[near_cm, top_cm]: [f64; 2], above: &str| {
        let ledge = block([near_cm, 0.0, 0.0], [near_cm + 40.0, 50.0, top_cm]);
        let survey =
            play(&jumper("at: (25, 25, 0)", &(ledge + above), ""), "", 60).survey(0, &values("")).unwrap();
        assert!(survey.tiles.iter().all(|(point, ..)| point.z > 0.0), "the floor is walked to");
        let tile = survey.tiles.iter().find(|(point, ..)| (point.z - top_cm).abs() < 0.01);
        tile.unwrap().2.rule.reason.to_string()
    };
    assert_eq!([[100.0, 119.0], [100.0, 121.0]].map(|ledge| verdict(ledge, "")), ["in_reach", "too_high"]);
    // The jump comes down through 60 cm after 249 cm, and the rim adds 34 cm.
    assert_eq!([[307.0, 60.0], [310.0, 60.0]].map(|ledge| verdict(ledge, "")), ["in_reach", "too_far"]);
    assert_eq!(verdict([100.0, 100.0], &block([0.0, 0.0, 250.0], [50.0, 50.0, 260.0])), "low_ceiling");
    assert_eq!(verdict([200.0, 60.0], &block([200.0, 0.0, 200.0], [250.0, 50.0, 900.0])), "no_headroom");
    assert_eq!(verdict([200.0, 60.0], &across(110.0, 5.0, 900.0)), "obstructed");
}

#[test]
fn the_spot_is_where_the_body_lands_and_a_handle_puts_the_jump_where_it_is_dragged() {
    let scene = jumper("", &across(330.0, 3000.0, 60.0), RUNNING_JUMP);
    let run = play(&scene, "", 60);
    let spot = run.sketch(40, run.values()).unwrap().spot;
    let middle = (spot[0] + spot[12]) / 2.0;
    assert_near!(middle.x, 160.94 + 249.44, 1.5);
    assert_near!(middle.z, 60.0, 1.0);

    let dragged = |handle: usize, by: [f64; 2]| {
        let values = (run.sketch(40, run.values()).unwrap().handles[handle].values)(by.into());
        let words: String = values.iter().map(|(name, value)| format!("{name}={value} ")).collect();
        let run = play(&jumper("", "", RUNNING_JUMP), &words, 240);
        let rising_ticks = run.states("footing").iter().filter(|state| **state == "rising").count();
        [run.number("apex_cm"), rising_ticks as f64 * 400.0 / 240.0, run.number("jump_distance_cm")]
    };
    for (found, expected) in
        [(dragged(0, [-0.1, 30.0]), [150.0, 120.0, 286.5]), (dragged(1, [0.25, 0.0]), [120.0, 215.8, 386.5])]
    {
        found.into_iter().zip(expected).for_each(|(found, expected)| assert_near!(found, expected, 2.0));
    }
}
