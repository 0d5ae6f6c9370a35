use super::*;

fn toward(deg: f64) -> String {
    let (sin, cos) = deg.to_radians().sin_cos();
    format!("(at_sec: 0, walk: ({cos}, {sin}))")
}

#[test]
fn a_44_cm_step_is_climbed_and_a_46_cm_step_refused_at_every_speed_and_rate() {
    for item in [NO_ITEM, HIGH] {
        for speed in [30.0, 150.0, 400.0, 600.0] {
            for (hz, step_cm, end_cm) in RATES.into_iter().flat_map(|hz| [(hz, 44.0, 44.0), (hz, 46.0, 0.0)])
            {
                let scene = on_floor(item, &across(60.0, 2000.0, step_cm), FORWARD, 0.5 + 60.0 / speed);
                let run = play(&scene, &format!("WalkSpeed={speed}"), hz);
                assert_near!(
                    run.number("end_z_cm"),
                    end_cm,
                    1e-6,
                    "{step_cm} cm at {speed} cm/s, {hz} Hz, {item}"
                );
                assert_eq!(run.number("impacts"), 0.0);
            }
        }
    }
}

#[test]
fn the_step_height_follows_its_cvar_from_any_side() {
    for (limit, deg) in [(10.0, 0.0), (30.0, 60.0), (80.0, -35.0)] {
        for (step_cm, end_cm) in [(limit - 1.0, limit - 1.0), (limit + 1.0, 0.0)] {
            let scene = on_floor(NO_ITEM, &across(60.0, 2000.0, step_cm), &toward(deg), 1.0);
            assert_near!(
                play(&scene, &format!("MaxStepHeight={limit}"), 60).number("end_z_cm"),
                end_cm,
                1e-6
            );
        }
    }
}

#[test]
fn it_accelerates_and_brakes_at_its_rates() {
    let run = play(
        &on_floor(NO_ITEM, "", "(at_sec: 0, walk: (3, 4)), (at_sec: 1)", 2.0),
        "Acceleration=1000 Braking=500",
        100,
    );
    let speed = run.series("speed_cm_s");
    assert_near!(speed[19], 200.0, 0.01);
    assert_near!(speed[99], 400.0, 0.01);
    assert_near!(speed[119], 300.0, 0.01);
    assert_eq!(speed[199], 0.0);
}

#[test]
fn pushing_into_a_wall_keeps_the_speed_along_it() {
    for (item, gap_cm) in [(NO_ITEM, 35.0), (LOW, 101.0)] {
        for (into_deg, hz) in [5.0f64, 45.0, 85.0].into_iter().flat_map(|deg| RATES.map(|hz| (deg, hz))) {
            let run =
                play(&on_floor(item, &across(gap_cm, 20.0, 300.0), &toward(90.0 - into_deg), 4.0), "", hz);
            let y = run.series("y_cm");
            let along_cm_s = y[y.len() - 1] - y[y.len() - 1 - hz as usize];
            assert_near!(
                along_cm_s,
                400.0 * into_deg.to_radians().cos(),
                1.0,
                "{into_deg} deg, {hz} Hz, {item}"
            );
        }
    }
}

#[test]
fn flat_ground_gives_no_jitter_and_no_stalled_tick() {
    let run = play(&on_floor(LOW, "", &toward(17.0), 5.0), "WalkSpeed=900", 30);
    assert!(range(&run.series("z_cm")) < 0.1);
    assert!(run.series("speed_cm_s")[30..].iter().all(|speed| (speed - 900.0).abs() < 0.1));
}

#[test]
fn it_is_grounded_on_every_tick_down_stairs() {
    for (speed, hz) in [400, 600].into_iter().flat_map(|speed| RATES.map(|hz| (speed, hz))) {
        let run = play_built_in("carry-stairs", &format!("WalkSpeed={speed}"), hz);
        assert_near!(highest(&run.series("z_cm")), 144.0, 0.001);
        assert!(!run.states("footing").contains(&"falling"), "{speed} cm/s, {hz} Hz");
    }
}

#[test]
fn an_item_that_starts_1_mm_inside_a_thin_wall_slides_along_its_near_side() {
    for hz in RATES {
        let run = play(&on_floor(LOW, &across(99.9, 10.0, 300.0), &toward(88.0), 5.0), "", hz);
        assert!(run.number("end_x_cm") <= 0.0 && run.number("end_y_cm") > 1900.0, "{hz} Hz");
        assert!(run.number("max_penetration_cm") <= 0.1);
    }
}

#[test]
fn starting_5_cm_inside_a_wall_comes_free_on_the_near_side() {
    for (item, front_cm) in [(NO_ITEM, 34.0), (LOW, 100.0)] {
        let run = play(&on_floor(item, &across(front_cm - 5.0, 10.0, 300.0), "", 0.5), "", 60);
        assert_near!(run.number("end_x_cm"), -5.0, 0.2, "{item}");
    }
}

#[test]
fn a_tiled_floor_and_wall_behave_like_one_box() {
    let tile =
        |n: i32, z: f64| block([150.0, f64::from(n) * 50.0, z], [170.0, f64::from(n + 1) * 50.0, z + 45.0]);
    let wall: String = (-4..40).flat_map(|n| (0..6).map(move |row| tile(n, f64::from(row) * 45.0))).collect();
    let floor: String = (-4..40)
        .map(|n| block([-300.0, f64::from(n) * 50.0, 0.0], [150.0, f64::from(n + 1) * 50.0, 5.0]))
        .collect();
    let plain = across(150.0, 20.0, 270.0) + &across(-300.0, 450.0, 5.0);
    for (item, hz) in [NO_ITEM, LOW, HIGH].into_iter().flat_map(|item| RATES.map(|hz| (item, hz))) {
        let [tiled, plain] = [&(wall.clone() + &floor), &plain]
            .map(|bodies| play(&on_floor(item, bodies, &toward(55.0), 4.0), "", hz));
        for metric in ["end_x_cm", "end_y_cm", "end_z_cm", "impacts"] {
            assert_near!(tiled.number(metric), plain.number(metric), 0.2, "{metric}, {hz} Hz, {item}");
        }
    }
}

#[test]
fn a_44_degree_ramp_is_ground_and_a_46_degree_ramp_a_wall() {
    for (item, hz) in [NO_ITEM, LOW, HIGH].into_iter().flat_map(|item| RATES.map(|hz| (item, hz))) {
        for (deg, top_cm) in [(20.0f64, 200.0), (44.0, 200.0), (46.0, 0.0)] {
            let run_cm = 200.0 / deg.to_radians().tan();
            let ramp =
                format!("(shape: Ramp(size: ({run_cm}, 600, 200)), at: ({}, 0, 100)),", 150.0 + run_cm / 2.0);
            let run =
                play(&on_floor(item, &(ramp + &across(150.0 + run_cm, 3000.0, 200.0)), FORWARD, 4.0), "", hz);
            assert_near!(highest(&run.series("z_cm")), top_cm, 0.2, "{deg} deg, {hz} Hz, {item}");
            assert!(top_cm == 0.0 || run.number("impacts") == 0.0, "{deg} deg, {hz} Hz, {item}");
        }
    }
}

#[test]
fn it_falls_from_a_ledge_under_gravity() {
    let run = play(&on_floor("at: (0, 0, 490)", &across(-100.0, 150.0, 490.0), FORWARD, 2.0), "", 120);
    let falling_ticks = run.states("footing").iter().filter(|state| **state == "falling").count();
    // 490 cm at 980 cm/s² takes one second.
    assert_near!(falling_ticks as f64, 120.0, 1.0);
    assert_near!(run.number("end_z_cm"), 0.0, 1e-6);
}

#[test]
fn a_step_with_no_headroom_is_a_wall() {
    let bodies = across(100.0, 500.0, 30.0) + &block([-200.0, -500.0, 200.0], [600.0, 500.0, 220.0]);
    let run = play(&on_floor(NO_ITEM, &bodies, FORWARD, 2.0), "", 60);
    assert_near!(run.number("end_x_cm"), 66.0, 0.2);
}

#[test]
fn a_prop_is_pushed_until_it_is_pinned_and_then_stops_the_body() {
    let sofa = "(shape: Box(size: (90, 200, 80)), at: (200, 0, 40), kind: Prop(mass_kg: 40)),";
    for (item, hz) in [NO_ITEM, HIGH].into_iter().flat_map(|item| RATES.map(|hz| (item, hz))) {
        let run = play(&on_floor(item, &(across(600.0, 20.0, 300.0) + sofa), FORWARD, 5.0), "", hz);
        assert_near!(run.number("end_x_cm"), 600.0 - 90.0 - 34.0, 2.0, "{hz} Hz, {item}");
    }
}

#[test]
fn a_body_that_climbs_on_up_a_crease_is_not_said_to_be_stopped() {
    let valley = [-1.0, 1.0].map(|side| {
        format!(
            "(shape: Ramp(size: (100, 600, 200)), at: (500, {}, 100), yaw: {}),",
            side * 75.0,
            side * 86.0
        )
    });
    let run = play(&on_floor(NO_ITEM, &valley.concat(), "(at_sec: 0, walk: (1, 0)),", 2.0), "", 60);
    assert!(run.series("z_cm").last().unwrap() > &40.0);
    assert_eq!(run.count("body_stopped", None), 0);
}
