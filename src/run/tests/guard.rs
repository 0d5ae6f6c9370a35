use super::*;

#[test]
fn carry_wall_gives_its_reference_values_at_every_rate() {
    for hz in RATES {
        let run = play_built_in("carry-wall", "", hz);
        assert_eq!((run.number("impacts"), run.number("item_health")), (1.0, 44.0), "{hz} Hz");
        assert_eq!((run.number("wobble_peak_deg"), run.number("yaw_error_deg")), (12.0, 0.0));
        assert_near!(run.number("wobble_settle_sec"), (12.0f64 / 0.5).ln() / 6.0, 0.001);
        assert_eq!(run.number("max_penetration_cm"), 0.0);
        // 500 cm, of which reaching 400 cm/s at 2048 cm/s² costs half its time.
        assert_near!(run.number("first_impact_sec"), 500.0 / 400.0 + 200.0 / 2048.0, 1.5 / f64::from(hz));
    }
}

#[test]
fn the_hash_repeats_at_any_detail_and_follows_only_what_happens() {
    let run = play_built_in("carry-room", "", 60);
    assert_eq!(run.hash(), Simulation::complete(run.plan().clone(), Detail::Metrics).hash());
    assert_ne!(run.hash(), play_built_in("carry-room", "WallBounce=0.36", 60).hash());
    assert_eq!(run.hash(), play_built_in("carry-room", "SpinRate=90", 60).hash());
}

#[test]
fn a_bounce_longer_than_the_reset_time_is_a_new_impact() {
    for hz in RATES {
        let impacts = |values| play_built_in("carry-wall", values, hz).number("impacts");
        assert_eq!(impacts("ContactResetSec=0.09"), 2.0, "{hz} Hz");
        assert_eq!(impacts("WallBounce=1 ContactResetSec=0.5"), 1.0, "{hz} Hz");
        assert!(impacts("WallBounce=1 ContactResetSec=0.25") > 3.0, "{hz} Hz");
    }
}

#[test]
fn the_contact_band_goes_from_free_through_impact_and_waiting_to_contact() {
    let run = play_built_in("carry-wall", "", 60);
    let mut states = run.states("contact");
    states.dedup();
    assert_eq!(states, ["free", "impact", "waiting to reset", "contact"]);
}

#[test]
fn wobble_never_passes_the_bounce_spin_even_in_a_rattle() {
    let run = play_built_in("carry-wall", "ContactResetSec=0 Damage=0", 60);
    assert!(run.number("impacts") > 100.0);
    assert_eq!((run.number("wobble_peak_deg"), run.metric("wobble_settle_sec")), (12.0, None));
}

#[test]
fn an_inside_corner_is_two_impacts() {
    // The item must be wider than the body, or the body meets the second wall.
    let walls = across(300.0, 20.0, 300.0) + &block([-500.0, 300.0, 0.0], [300.0, 320.0, 300.0]);
    for hz in RATES {
        let run = play(&on_floor(STRADDLING, &walls, "(at_sec: 0, walk: (0.7, 0.7))", 5.0), "", hz);
        assert_eq!(run.number("impacts"), 2.0, "{hz} Hz");
        assert!(run.number("max_penetration_cm") <= 0.05);
    }
}

#[test]
fn a_volume_blocks_like_a_wall() {
    let volume = "(shape: Box(size: (20, 900, 300)), at: (310, 0, 150), kind: Volume)";
    let run = play(&on_floor(HIGH, volume, FORWARD, 2.0), "", 60);
    assert_eq!(run.number("impacts"), 1.0);
    assert_near!(run.number("end_x_cm"), 300.0 - 75.0, 0.2);
}

#[test]
fn a_dropped_hit_does_not_hide_the_wall_behind_it() {
    let shelf = block([240.0, -500.0, 53.0], [300.0, 500.0, 57.0]);
    let run = play(&on_floor(LOW, &(shelf + &across(300.0, 20.0, 300.0)), FORWARD, 2.0), "", 30);
    assert!(run.reasons("hit_filtered").contains(&"overhang"));
    assert_eq!((run.number("impacts"), run.number("max_penetration_cm")), (1.0, 0.0));
}

#[test]
fn a_slow_lift_shows_the_climbable_and_walkable_filters() {
    let stairs = play_built_in("carry-stairs", "LiftSpeed=60 StepMargin=0 MaxStepHeight=20", 60);
    assert!(stairs.reasons("hit_filtered").contains(&"climbable"));
    assert_eq!(stairs.number("impacts"), 0.0);

    let ramp = "(shape: Ramp(size: (300, 600, 250)), at: (400, 0, 125))";
    let long_item = "item: (size: (50, 40, 30), reach: 120, height: 70)";
    let run = play(&on_floor(long_item, ramp, FORWARD, 1.2), "LiftSpeed=60", 60);
    assert!(run.reasons("hit_filtered").contains(&"walkable"));
    assert_eq!(run.number("impacts"), 0.0);
}

#[test]
fn a_destroyed_item_leaves_the_carrier_to_walk_on_and_exits_its_contact() {
    let run = play_built_in("carry-wall", "Damage=52", 60);
    assert_eq!((run.number("item_health"), run.reasons("destroyed").len()), (0.0, 1));
    assert_near!(run.number("end_x_cm"), 600.0 - 34.0, 0.2);
    // The carrier is on the floor and at the wall, and the sofa on the floor.
    assert_eq!(run.number("contact_enters") - run.number("contact_exits"), 3.0);
    assert_eq!(play_built_in("carry-wall", "Damage=52 Padding=0.5", 60).number("item_health"), 26.0);
}

#[test]
fn corrective_sinks_in_by_up_to_one_tick_of_travel() {
    for hz in [30, 60, 120] {
        let depths_cm = [0.0, 1.5, 3.0].map(|further_cm| {
            let run = play(
                &on_floor(LOW, &across(400.0 + further_cm, 20.0, 300.0), FORWARD, 3.0),
                "Guard=Corrective",
                hz,
            );
            assert_eq!(run.number("impacts"), 1.0);
            run.number("max_penetration_cm")
        });
        assert!(
            highest(&depths_cm) > 1.0 && highest(&depths_cm) <= 400.0 / f64::from(hz),
            "{depths_cm:?} at {hz} Hz"
        );
    }
    assert!(play_built_in("carry-wall", "Guard=Corrective", 60).number("max_penetration_cm") > 2.0);
}

#[test]
fn a_turn_stops_where_the_corner_meets_the_wall_unless_corrective() {
    let swept = play_built_in("carry-turn", "", 60);
    // The leading corner is at (100, 20) from the body, and the wall at x = 75.
    let stop_deg = -(75.0 / 100.0f64.hypot(20.0)).acos().to_degrees() - 20.0f64.atan2(100.0).to_degrees();
    assert_near!(swept.series("yaw_deg")[70], stop_deg, 0.2);
    assert_eq!(swept.number("max_penetration_cm"), 0.0);
    assert!(play_built_in("carry-turn", "Guard=Corrective", 60).number("max_penetration_cm") > 1.0);
}

#[test]
fn less_wobble_is_drawn_where_there_is_no_room() {
    let sides =
        block([60.0, 21.0, 0.0], [500.0, 40.0, 70.0]) + &block([60.0, -40.0, 0.0], [500.0, -21.0, 70.0]);
    let item = "item: (size: (200, 40, 30), reach: 140, height: 25)";
    let run = play(&on_floor(item, &(sides + &across(255.0, 20.0, 300.0)), FORWARD, 1.0), "", 60);
    assert_eq!(run.number("impacts"), 1.0);
    assert!(run.number("wobble_peak_deg") < 1.0 && run.number("max_penetration_cm") <= 0.05);
}

#[test]
fn props_move_out_of_the_way() {
    let run = play_built_in("carry-props", "", 60);
    for index in [1, 2] {
        let (end, _) = run.pose(crate::record::Label(index), usize::MAX).unwrap();
        assert!(end.as_dvec3().distance(run.plan().scene.bodies[index as usize].at.into()) > 20.0);
    }
}

#[test]
fn item_metrics_have_no_value_without_an_item() {
    let run = play(&on_floor(NO_ITEM, "", FORWARD, 0.5), "", 60);
    for name in ["first_impact_sec", "item_health", "wobble_settle_sec", "max_penetration_cm", "item_bob_cm"]
    {
        assert_eq!(run.metric(name), None, "{name}");
    }
}

#[test]
fn the_rebound_is_as_far_as_the_bounce_speed_carries_against_the_acceleration() {
    for bounce in [0.35f64, 0.6] {
        let run = play_built_in("carry-wall", &format!("WallBounce={bounce}"), 240);
        assert_near!(run.number("rebound_cm"), (bounce * 400.0).powi(2) / (2.0 * 2048.0), 0.6);
    }
}

#[test]
fn a_step_that_stops_the_body_says_so() {
    let [low, high] =
        [44.0, 46.0].map(|height| play(&on_floor(HIGH, &across(200.0, 300.0, height), FORWARD, 1.0), "", 60));
    assert!(
        low.reasons("body_stopped").is_empty() && high.reasons("body_stopped").contains(&"step_too_high")
    );
}

#[test]
fn weight_scales_the_rebound_and_the_wobble_by_its_rule_and_is_off_by_default() {
    let wall = across(600.0, 20.0, 300.0);
    for (mass_kg, effect, scale) in
        [(3, 1.0, 5.0 / 3.0), (60, 1.0, 0.4), (60, 0.5, 0.7), (15, 1.0, 1.0), (3, 0.0, 1.0)]
    {
        let item = format!("item: (size: (50, 40, 30), reach: 75, height: 100, mass_kg: {mass_kg})");
        for hz in [30, 120] {
            let run = play(&on_floor(&item, &wall, FORWARD, 4.0), &format!("WeightEffect={effect}"), hz);
            assert_near!(run.number("wobble_peak_deg"), 12.0 * scale, 1e-3, "{mass_kg} kg");
            assert_near!(
                run.number("wobble_settle_sec"),
                (24.0f64 * scale).ln() / 6.0,
                0.003,
                "{mass_kg} kg"
            );
            // Pushed back at 2048 cm/s², a bounce carries v² / 2a.
            assert_near!(
                run.number("rebound_cm"),
                (140.0 * scale).powi(2) / 4096.0,
                0.35,
                "{mass_kg} kg, {hz} Hz"
            );
        }
    }
}

#[test]
fn the_stock_stairs_drop_a_hit_on_the_shelf_at_every_rate() {
    for hz in [30, 60, 120] {
        let run = play_built_in("carry-stairs", "", hz);
        assert_eq!((run.reasons("hit_filtered").first(), run.number("impacts")), (Some(&"overhang"), 0.0));
    }
}
