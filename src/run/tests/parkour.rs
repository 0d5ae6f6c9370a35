use super::*;
use crate::physics::heading;
use proptest::prelude::*;

const PRESS: &str = "(at_sec: 0.1, action: true)";

fn climbable(min: [f64; 3], max: [f64; 3]) -> String {
    block(min, max).strip_suffix("),").unwrap().to_owned() + ", climbable: true),"
}

fn fence(thickness: f64, height: f64) -> String {
    climbable([60.0, -400.0, 0.0], [60.0 + thickness, 400.0, height])
}

fn attempt(bodies: &str) -> Simulation {
    play(&actor_on_floor("Runner", "", bodies, PRESS, 1.5), "", 60)
}

fn verdict(run: &Simulation) -> &str {
    [run.reasons("parkour_accepted"), run.reasons("parkour_refused")].concat()[0]
}

#[test]
fn the_yard_meets_every_reason_at_every_rate() {
    for hz in RATES {
        let run = play_built_in("parkour-yard", "", hz);
        let refused =
            "angle not_idle busy no_obstacle too_high corner no_headroom obstructed edge no_landing too_far";
        assert_eq!(run.reasons("parkour_refused").join(" "), refused, "{hz} Hz");
        assert_eq!(run.reasons("parkour_accepted"), ["vault", "mantle"]);
        assert_near!(run.number("end_z_cm"), 190.0, 0.01);
    }
}

#[test]
fn a_thin_obstacle_is_vaulted_and_a_thick_one_mantled_up_to_the_height_limit() {
    for (thickness, height, expected, end_z) in
        [(60.0, 110.0, "vault", 0.0), (61.0, 220.0, "mantle", 220.0), (61.0, 221.0, "too_high", 0.0)]
    {
        let run = attempt(&fence(thickness, height));
        assert_eq!(
            (verdict(&run), run.number("end_z_cm").round(), run.number("max_penetration_cm")),
            (expected, end_z, 0.0)
        );
    }
}

#[test]
fn an_obstacle_of_several_boxes_is_measured_whole() {
    assert_eq!(
        verdict(&attempt(&(fence(40.0, 110.0) + &climbable([100.0, -400.0, 0.0], [140.0, 400.0, 110.0])))),
        "mantle"
    );
    assert_eq!(
        verdict(&attempt(&(fence(40.0, 110.0) + &climbable([60.0, -400.0, 110.0], [100.0, 400.0, 300.0])))),
        "too_high"
    );
}

#[test]
fn what_is_not_climbable_is_unseen_but_still_in_the_way() {
    assert_eq!(verdict(&attempt(&across(60.0, 30.0, 110.0))), "no_obstacle");
    let far_fence = climbable([140.0, -400.0, 0.0], [160.0, 400.0, 110.0]);
    for (solid, expected) in [
        (across(60.0, 10.0, 40.0), "obstructed"),
        (across(60.0, 10.0, 400.0), "obstructed"),
        (across(170.0, 100.0, 400.0), "obstructed"),
        (climbable([60.0, -400.0, 0.0], [70.0, 400.0, 30.0]), "obstructed"),
        (block([135.0, -400.0, 170.0], [300.0, 400.0, 180.0]), "no_headroom"),
    ] {
        assert_eq!(verdict(&attempt(&(far_fence.clone() + &solid))), expected, "{solid}");
    }
}

#[test]
fn a_runner_in_the_air_or_hurt_by_a_fall_is_not_idle() {
    // 300 cm takes 0.78 s to fall, and hurts for 0.6 s.
    let presses = "(at_sec: 0.1, action: true), (at_sec: 1.0, action: true), (at_sec: 1.5, action: true)";
    let run = play(&actor_on_floor("Runner", "at: (0, 0, 300)", &fence(30.0, 110.0), presses, 2.0), "", 60);
    assert_eq!((run.reasons("parkour_refused"), run.number("accepted")), (vec!["not_idle"; 2], 1.0));
}

#[test]
fn the_ground_overlay_agrees_with_a_runner_standing_there() {
    let survey = attempt(&fence(30.0, 110.0)).survey(0, &values("")).unwrap();
    assert!(
        ["vault", "too_far", "edge"]
            .iter()
            .all(|reason| survey.tiles.iter().any(|(.., why)| why.rule.reason == *reason))
    );
    for (point, _, why) in survey.tiles.iter().filter(|(point, ..)| point.x < 25.0).step_by(7) {
        let runner = format!("at: ({}, {}, 0)", point.x, point.y);
        assert_eq!(
            verdict(&play(&actor_on_floor("Runner", &runner, &fence(30.0, 110.0), PRESS, 0.2), "", 60)),
            why.rule.reason
        );
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]
    #[test]
    fn fifty_nine_degrees_is_accepted_and_sixty_one_refused_on_a_wall_of_any_yaw(yaw in -360.0..360.0f64, thickness in 5.0..150.0f64) {
        let at = heading(yaw) * (60.0 + thickness / 2.0);
        let wall = format!("(shape: Box(size: ({thickness}, 2000, 110)), at: ({}, {}, 55), yaw: {yaw}, climbable: true),", at.x, at.y);
        for (off, is_accepted) in [(59.0, true), (-59.0, true), (61.0, false), (-61.0, false)] {
            let run = play(&actor_on_floor("Runner", &format!("yaw: {}", yaw + off), &wall, PRESS, 1.0), "", 60);
            prop_assert_eq!(run.reasons("parkour_refused"), if is_accepted { vec![] } else { vec!["angle"] });
            prop_assert_eq!(run.number("max_penetration_cm"), 0.0);
        }
    }

    #[test]
    fn a_climb_never_goes_through_clutter(clutter in prop::collection::vec((40.0..260.0f64, -90.0..90.0f64, 0.0..330.0f64, 0.0..90.0f64), 1..4), thickness in 5.0..150.0f64) {
        let body = |(x, y, z, yaw): &(f64, f64, f64, f64)| format!("(shape: Box(size: (8, 30, 30)), at: ({x}, {y}, {z}), yaw: {yaw}),");
        let bodies = clutter.iter().map(body).collect::<String>() + &fence(thickness, 110.0);
        prop_assert!(attempt(&bodies).number("max_penetration_cm") <= 0.5);
    }
}
