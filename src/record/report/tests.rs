//! From reports to a run, whatever game made them.

use super::*;
use crate::record::{BodyRole, Detail, Follows, Run};
use glam::vec3;
use proptest::prelude::*;

const HZ: u32 = 10;

fn at(position: Vec3) -> Affine3A {
    Affine3A::from_translation(position)
}

fn body(position: Vec3, shape: Id) -> Body {
    Body { world_from_body: at(position), parts: vec![Part { shape, body_from_shape: Affine3A::IDENTITY }] }
}

/// The run of a capsule that starts at the first of these places, and stands wherever its Z is 0.
fn run_along(space: Space, path: &[Vec3], mut more: impl FnMut(usize, &mut TickReport)) -> Run {
    let mut builder = RunBuilder::new("test".into(), HZ, Detail::Full);
    let mut world = vec![
        WorldChange::Space(space),
        WorldChange::Shape(1, Shape::Capsule { radius: 0.5, height: 2.0 }),
        WorldChange::Player(body(path[0], 1), PlayerKind::Character),
    ];
    for (tick, position) in path.iter().enumerate() {
        let player = PlayerState::at(*position);
        let mut report =
            TickReport { world: std::mem::take(&mut world), player: Some(player), ..TickReport::default() };
        more(tick, &mut report);
        builder.add(report).unwrap();
    }
    builder.into_run()
}

#[test]
fn a_jump_after_the_floor_has_ended_is_measured_from_where_it_began() {
    let path: Vec<_> =
        (0u8..).zip([0.0, -0.25, 0.75, 1.25, 0.75, 0.0]).map(|(x, z)| vec3(x.into(), 0.0, z)).collect();
    let run = run_along(Space::METRES_Y_UP, &path, |_, _| {});
    let names = ["jumps", "jump_1_apex_m", "jump_1_air_sec", "jump_1_distance_m"];
    assert_eq!(names.map(|name| run.number(name)), [1.0, 1.5, 0.4, 4.0]);
}

#[test]
fn a_jump_goes_on_through_a_pause_and_a_level_teleport_and_another_teleport_leaves_it_no_apex() {
    let names = ["jump_1_apex_m", "jump_1_air_sec", "jump_1_distance_m"];
    let with = |step, path: &[(f32, f32)]| {
        let path: Vec<_> = path.iter().map(|(x, z)| vec3(*x, 0.0, *z)).collect();
        let run = run_along(Space::METRES_Y_UP, &path, |tick, report| {
            if tick == 2 {
                report.player.as_mut().unwrap().step = step;
            }
        });
        names.map(|name| run.metric(name))
    };
    let paused = [(0.0, 0.0), (1.0, 2.0), (1.0, 2.0), (2.0, 3.0), (3.0, 2.0), (4.0, 0.0)];
    assert_eq!(with(Step::Paused, &paused), [3.0, 0.4, 4.0].map(Some));
    let wrapped = [(0.0, 0.0), (0.0, 2.0), (50.0, 3.0), (50.0, 3.5), (50.0, 0.0)];
    assert_eq!(with(Step::Teleport, &wrapped), [3.5, 0.4, 0.0].map(Some));
    assert_eq!(with(Step::Teleport, &[(0.0, 0.0), (0.0, 2.0), (50.0, 9.0)]), [None; 3]);
}

#[test]
fn walking_off_a_slow_lift_is_a_fall_and_leaving_a_steep_ramp_is_a_jump() {
    let jumps_at = |rise_m: f32| {
        let path = [0.0, 1.0, 2.0, 2.9, 3.0, 1.0].map(|steps| Vec3::Z * rise_m * steps);
        let stand = |tick, report: &mut TickReport| {
            report.player.as_mut().unwrap().footing = if tick < 3 { Footing::Floor } else { Footing::Air };
        };
        run_along(Space::METRES_Y_UP, &path, stand).number("jumps")
    };
    assert_eq!([0.03, 0.5].map(jumps_at), [0.0, 1.0]);
}

#[test]
fn a_player_that_begins_under_way_has_no_time_to_top_speed() {
    let run = run_along(Space::METRES_Y_UP, &[1.0, 2.0, 3.0].map(|x| Vec3::X * x), |_, report| {
        if let Some(WorldChange::Player(body, _)) = report.world.last_mut() {
            body.world_from_body = at(Vec3::ZERO);
        }
    });
    assert_eq!((run.number("top_speed_m_s"), run.metric("time_to_top_speed_sec")), (10.0, None));
}

#[test]
fn a_players_place_is_told_along_its_games_own_axes_and_drawn_in_centimetres() {
    let run_in = |space| run_along(space, &[vec3(1.0, 2.0, 3.0)], |_, _| {});
    let place = |run: &Run, names: &[&str]| names.iter().map(|name| run.series(name)[0]).collect::<Vec<_>>();
    assert_eq!(place(&run_in(Space::CENTIMETRES), &["x_cm", "y_cm", "z_cm"]), [1.0, 2.0, 3.0]);

    let solid = run_in(Space::METRES_Y_UP);
    assert_eq!(place(&solid, &["x_m", "y_m", "z_m"]), [1.0, 3.0, -2.0]);
    // A capsule is a ball, a drum and a ball.
    let heights_cm: Vec<_> = solid.figures(0).iter().map(|figure| figure.centre.z).collect();
    assert_eq!(heights_cm, [250.0, 300.0, 350.0]);

    let flat = run_in(Space::PIXELS);
    assert_eq!(place(&flat, &["x_px", "y_px"]), [1.0, -3.0]);
    assert_eq!((flat.catalog.signal("z_px"), flat.conditions.view.unwrap().follows), (None, Follows::Flat));
}

#[test]
fn a_body_is_there_from_its_tick_until_it_is_removed_and_follows_its_moves() {
    let run = run_along(Space::METRES_Y_UP, &[Vec3::ZERO; 4], |tick, report| match tick {
        1 => report.world.extend([
            WorldChange::Shape(2, Shape::Triangles(vec![[Vec3::ZERO, Vec3::X, Vec3::Y]])),
            WorldChange::Added(7, BodyKind::Moving, body(Vec3::X, 2)),
        ]),
        2 => report.world.push(WorldChange::Moved(7, at(Vec3::Z))),
        3 => report.world.push(WorldChange::Removed(7)),
        _ => {}
    });
    let places_cm = [0, 1, 2, 3].map(|tick| Some(run.body_pose(0, tick)?.0));
    assert_eq!(places_cm, [None, Some(Vec3::X * 100.0), Some(Vec3::Z * 100.0), None]);
    let body = &run.conditions.bodies[0];
    assert_eq!(body.role, BodyRole::Prop);
    assert_eq!(body.mesh.as_ref().unwrap().triangles, [[Vec3::ZERO, Vec3::X * 100.0, Vec3::Y * 100.0]]);
}

#[test]
fn a_wall_is_named_by_the_contact_at_the_players_side() {
    let run = run_along(Space::CENTIMETRES, &[Vec3::ZERO], |_, report| {
        let contact = |body: &str, normal| {
            Cast::contact("slide", Hit { body: body.into(), point_cm: Vec3::ZERO, normal })
        };
        report.casts = vec![contact("Door", Vec3::X), contact("Floor", Vec3::Z)];
        report.player.as_mut().unwrap().is_on_wall = true;
    });
    assert_eq!(run.sentence(&run.events[0].why), "it ran into Door");
    assert_eq!(run.catalog.overlays[usize::from(run.queries(0)[0].overlay)].label, "Contacts");
}

/// The run of a player that goes at these velocities, one a tick.
fn run_at(velocities: impl IntoIterator<Item = Vec3>) -> Run {
    let step = |position: &mut Vec3, velocity: Vec3| {
        *position += velocity / HZ as f32;
        Some(*position)
    };
    let path: Vec<_> = [Vec3::ZERO].into_iter().chain(velocities).scan(Vec3::ZERO, step).collect();
    run_along(Space::METRES_Y_UP, &path, |_, _| {})
}

#[test]
fn a_start_a_stop_and_a_turn_around_take_the_times_that_their_accelerations_give() {
    let along = |speeds: &[f32]| run_at(speeds.iter().map(|speed| Vec3::X * *speed));
    let stopped = along(&[2.5, 5.0, 7.5, 10.0, 10.0, 10.0, 5.0, 0.0, 0.0]);
    let names = ["top_speed_m_s", "time_to_top_speed_sec", "stop_sec", "stop_distance_m"];
    assert_eq!(names.map(|name| stopped.number(name)), [10.0, 0.4, 0.2, 0.5]);
    assert_eq!(
        ["turn_around_sec", "top_turn_deg_s", "jump_1_apex_m"]
            .map(|name| stopped.scope().check(name).is_ok()),
        [false; 3]
    );

    let turned = along(&[10.0, 10.0, 10.0, 2.5, -5.0, -10.0, -10.0, -10.0]);
    assert_eq!((turned.number("turn_around_sec"), turned.metric("stop_sec")), (0.3, None));
}

#[test]
fn a_circle_turns_at_its_own_rate() {
    let run = run_at(
        (0..20u8).map(|tick| glam::Quat::from_rotation_z(f32::from(tick) * 9f32.to_radians()) * Vec3::X),
    );
    assert!((run.number("top_turn_deg_s") - 90.0).abs() < 0.01);
}

#[test]
fn a_stop_against_a_wall_is_none_of_the_players_own() {
    let path = [0.0, 1.0, 2.0, 3.0, 3.0, 3.0].map(|x| Vec3::X * x);
    let run = run_along(Space::METRES_Y_UP, &path, |tick, report| {
        report.player.as_mut().unwrap().is_on_wall = tick > 3
    });
    assert_eq!((run.number("top_speed_m_s"), run.metric("stop_sec")), (10.0, None));
}

#[test]
fn a_vehicle_has_the_roll_and_the_slip_of_its_pose_and_its_course() {
    let run = run_along(Space::METRES_Y_UP, &[Vec3::ZERO, vec3(1.0, 1.0, 0.0)], |_, report| {
        if let Some(WorldChange::Player(_, kind)) = report.world.last_mut() {
            *kind = PlayerKind::Vehicle { length_axis: Vec3::Y };
        }
        report.player.as_mut().unwrap().world_from_body *= Affine3A::from_rotation_y(10f32.to_radians());
    });
    assert_eq!(["top_roll_deg", "top_slip_deg"].map(|name| run.number(name).round()), [10.0, 45.0]);
}

#[test]
fn a_metric_of_the_users_keeps_a_name_that_a_players_has_too() {
    let mut run = run_at([Vec3::X; 3]);
    let own = vec![crate::record::OwnMetric::from_line("top_speed_m_s = 7")];
    assert_eq!(run.check_own_metrics(&own), Ok(()));
    run.set_own_metrics(own);
    assert_eq!(
        run.metrics()
            .filter(|own| own.metric.name == "top_speed_m_s")
            .map(|own| own.value)
            .collect::<Vec<_>>(),
        [Some(7.0)]
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn every_hop_from_the_floor_is_one_jump_as_high_as_its_highest_tick(
        hops in prop::collection::vec((prop::collection::vec(1u8..200, 1..6), 1..3usize), 1..12),
        space in prop::sample::select(&[Space::CENTIMETRES, Space::METRES_Y_UP, Space::PIXELS][..]),
    ) {
        let mut path = vec![Vec3::ZERO];
        for (heights, ticks_on_floor) in &hops {
            path.extend(heights.iter().map(|height| Vec3::Z * f32::from(*height)));
            path.extend(vec![Vec3::ZERO; *ticks_on_floor]);
        }
        let run = run_along(space, &path, |_, _| {});
        prop_assert_eq!(run.number("jumps"), hops.len() as f64);
        for ((heights, _), number) in hops.iter().zip(1..=8) {
            let apex = run.number(&format!("jump_{number}_apex_{}", space.unit));
            prop_assert_eq!(apex, f64::from(*heights.iter().max().unwrap()));
        }
        let known = player_metrics(&[space]);
        prop_assert!(run.results.built_in.iter().all(|measured| known.contains(&measured.metric)));
    }
}
