use super::*;

/// The low item's bottom is 10 cm up, so a ledge of this height needs that rise.
fn at_ledge(rise_cm: f64, values: &str, hz: u32) -> Simulation {
    play(&on_floor(LOW, &across(300.0, 400.0, rise_cm + 10.0), FORWARD, 4.0), values, hz)
}

#[test]
fn a_rise_within_the_limit_or_exactly_at_it_is_lifted_with_no_impact() {
    for (rise_cm, hz) in [40.0, 60.0].into_iter().flat_map(|rise| RATES.map(|hz| (rise, hz))) {
        let run = at_ledge(rise_cm, "", hz);
        assert_near!(run.number("item_bob_cm"), rise_cm, 0.01, "{hz} Hz");
        assert_near!(run.number("end_x_cm"), 300.0 - 34.0, 0.2, "{hz} Hz");
        assert_eq!((run.number("impacts"), run.reasons("lift").len()), (0.0, 1), "{hz} Hz");
    }
}

#[test]
fn a_rise_of_73_1_is_not_lifted_even_part_of_the_way() {
    for hz in RATES {
        let run = at_ledge(73.1, "", hz);
        assert_eq!(run.number("item_bob_cm"), 0.0);
        assert_near!(highest(&run.series("rise_cm")), 73.1, 0.01);
    }
}

#[test]
fn with_no_latch_there_is_no_lift() {
    let beside = block([100.0, 40.0, 0.0], [900.0, 200.0, 40.0]);
    let run = play(&on_floor(LOW, &beside, FORWARD, 2.0), "", 60);
    assert!(run.states("lift_latch").iter().all(|state| *state == "clear"));
    assert_eq!(run.number("item_bob_cm"), 0.0);
}

#[test]
fn the_carrier_waits_for_a_late_lift() {
    for hz in RATES {
        let run = at_ledge(55.0, "LiftSpeed=40", hz);
        assert!(run.reasons("blocked").contains(&"lift_late"));
        assert_eq!((run.number("impacts"), run.number("max_penetration_cm")), (0.0, 0.0), "{hz} Hz");
        assert!(
            run.series("lift_cm").windows(2).all(|pair| pair[1] - pair[0] <= 40.0 / f64::from(hz) + 1e-4)
        );
        assert_near!(run.number("end_x_cm"), 300.0 - 34.0, 0.2);
    }
}

#[test]
fn stairs_give_no_impact_with_a_low_a_straddling_or_a_high_item() {
    let mut scene = built_in::named("carry-stairs", crate::testing::registry()).unwrap();
    for (name, actor) in scene.actor.loadouts() {
        scene.actor = actor;
        for (speed, hz) in [250, 400, 600].into_iter().flat_map(|speed| RATES.map(|hz| (speed, hz))) {
            let run = play(&scene, &format!("WalkSpeed={speed}"), hz);
            let context = format!("{name} at {speed} cm/s, {hz} Hz");
            assert_eq!(run.number("impacts"), 0.0, "{context}");
            assert!(run.number("end_x_cm") > 1132.0, "{context}");
            assert!(run.metric("max_penetration_cm").is_none_or(|depth| depth < 0.05), "{context}");
        }
    }
}

#[test]
fn stairs_are_climbed_while_pushing_into_the_wall_beside_them() {
    let stairs = "(shape: Stairs(riser: 18, tread: 28, count: 8, width: 400), at: (512, 0, 72)),";
    let bodies = across(624.0, 2000.0, 144.0) + stairs + &block([0.0, 60.0, 0.0], [3000.0, 80.0, 500.0]);
    for (item, hz) in [LOW, STRADDLING].into_iter().flat_map(|item| RATES.map(|hz| (item, hz))) {
        let run = play(&on_floor(item, &bodies, "(at_sec: 0, walk: (0.9, 0.3))", 4.0), "", hz);
        assert_near!(run.number("end_z_cm"), 144.0, 1e-6, "{hz} Hz, {item}");
    }
}

#[test]
fn what_the_lift_cannot_clear_blocks_with_no_impact() {
    let too_high = at_ledge(30.0, "MaxRise=20", 60);
    let lintel = block([100.0, -500.0, 200.0], [900.0, 500.0, 220.0]);
    let no_headroom =
        play(&on_floor(STRADDLING, &(across(300.0, 400.0, 40.0) + &lintel), FORWARD, 3.0), "", 60);
    for (run, front_cm) in [(too_high, 100.0), (no_headroom, 95.5)] {
        assert!(run.reasons("blocked").contains(&"no_clearance"));
        assert_eq!((run.number("impacts"), run.number("item_bob_cm")), (0.0, 0.0));
        assert_near!(run.number("end_x_cm"), 300.0 - front_cm, 0.2);
    }
}

#[test]
fn pushing_at_any_obstacle_ends_in_a_steady_state() {
    for (item, hz) in [LOW, STRADDLING, HIGH].into_iter().flat_map(|item| [(item, 30), (item, 240)]) {
        for (height_cm, depth_cm) in (46..200).step_by(11).flat_map(|height| [(height, 5.0), (height, 300.0)])
        {
            let obstacle = across(200.0, depth_cm, height_cm.into()) + &across(190.0, 10.0, 14.0);
            let run = play(&on_floor(item, &(obstacle + &across(600.0, 9.0, 900.0)), FORWARD, 4.0), "", hz);
            for signal in ["lift_cm", "x_cm", "z_cm"] {
                let last_second = &run.series(signal)[3 * hz as usize..];
                assert!(
                    range(last_second) < 0.01,
                    "{signal} at {height_cm} by {depth_cm} cm, {hz} Hz, {item}"
                );
            }
        }
    }
}

#[test]
fn backing_off_a_ledge_slides_the_item_off_and_the_carrier_lands() {
    for hz in RATES {
        // It steps off, and then pushes back toward the ledge.
        let input = "(at_sec: 0, walk: (-0.2, 0)), (at_sec: 0.65, walk: (1, 0))";
        let run = play(
            &on_floor(&format!("at: (0, 0, 300), {LOW}"), &across(-10.0, 500.0, 300.0), input, 4.0),
            "",
            hz,
        );
        assert_near!(run.number("end_z_cm"), 0.0, 1e-6, "{hz} Hz");
        assert!(run.number("item_bob_cm") <= 60.01 && run.number("max_penetration_cm") < 0.05, "{hz} Hz");
    }
}
