use super::*;
use glam::{DQuat, DVec3};
use proptest::prelude::*;

fn world_with(piece: Piece, position: DVec3, rotation: DQuat) -> (World, BodyId) {
    let mut world = World::new(1.0 / 60.0);
    let body = world.add("part", Matter::Fixed, (position, rotation), &[piece]);
    world.step();
    (world, body)
}

fn cube(size_cm: f64) -> Piece {
    Piece { centre: DVec3::ZERO, size: DVec3::splat(size_cm), is_wedge: false }
}

#[test]
fn removing_a_body_while_it_touches_gives_one_exit_and_a_stale_handle() {
    let (mut world, wall) = world_with(cube(100.0), DVec3::ZERO, DQuat::IDENTITY);
    let agent = world.add_agent("agent");
    let tick = |world: &mut World| {
        world.step();
        world.touch_around(agent, &Probe::cuboid(DVec3::X * 60.0, DVec3::splat(20.0), 0.0));
        world.end_tick();
        world.contacts().map(|(_, phase)| phase).collect::<Vec<_>>()
    };
    assert_eq!([tick(&mut world), tick(&mut world)], [[Phase::Enter], [Phase::Stay]]);
    world.remove(wall);
    let successor = world.add_agent("takes the same slot");
    assert_eq!([tick(&mut world), tick(&mut world)], [vec![Phase::Exit], vec![]]);
    assert!(world.label(wall).is_none() && world.label(successor).is_some());
}

#[test]
fn the_lowest_touch_is_the_bottom_of_the_shared_face() {
    let (world, _) = world_with(cube(100.0), DVec3::new(100.0, 0.0, 100.0), DQuat::IDENTITY);
    for (centre_cm, lowest_cm) in [(100.0, 80.0), (55.0, 50.0)] {
        let probe = Probe::cuboid(DVec3::Z * centre_cm, DVec3::splat(40.0), 0.0);
        let hit = world.sweep(&probe, DVec3::X * 100.0, Layers::All).first().unwrap();
        assert_eq!((hit.touch_cm, hit.normal), (30.0, DVec3::NEG_X));
        assert_eq!(world.lowest_touch(hit.part, &probe.moved(DVec3::X * 30.0)).unwrap().z, lowest_cm);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(3000))]
    #[test]
    fn a_cast_stops_at_the_surface_and_never_passes_through(
        size in prop::array::uniform3(prop_oneof![1.0..300.0f64, 1000.0..8000.0f64]),
        (is_wedge, is_box, is_pitched) in any::<(bool, bool, bool)>(),
        [yaw, pitch, probe_yaw, way] in prop::array::uniform4(0.0..360.0f64),
        offset in prop::array::uniform3(-60.0..60.0f64),
        corner in prop::array::uniform3(-1..=1),
        is_downward in prop::bool::weighted(0.3),
    ) {
        let rotation = DQuat::from_rotation_z(yaw.to_radians()) * DQuat::from_rotation_y(if is_pitched { pitch.to_radians() } else { 0.0 });
        let piece = Piece { centre: DVec3::ZERO, size: size.into(), is_wedge };
        let (world, _) = world_with(piece, DVec3::ZERO, rotation);
        let delta = if is_downward { DVec3::NEG_Z } else { heading(way).extend(0.0) } * 200.0;
        let start = rotation * (piece.size * glam::IVec3::from(corner).as_dvec3() / 2.0) + DVec3::from(offset) - delta * 0.7;
        let probe = if is_box { Probe::cuboid(start, DVec3::new(50.0, 40.0, 30.0), probe_yaw) } else { Probe::cylinder(start, 34.0, 60.0) };
        prop_assume!(world.separations(&probe, 0.1, Layers::All).is_empty());

        let hit = world.sweep(&probe, delta, Layers::All).first();
        let travel = delta.normalize() * hit.map_or(200.0, |hit| hit.free_cm);
        for step in 0..=20 {
            let overlaps = world.separations(&probe.moved(travel * f64::from(step) / 20.0), -0.3, Layers::All);
            prop_assert!(overlaps.is_empty(), "{overlaps:?} after {hit:?}");
        }
        if let Some(hit) = hit {
            let gap_cm = world.separation(hit.part, &probe.moved(delta.normalize() * hit.touch_cm)).unwrap().gap_cm;
            prop_assert!(gap_cm < 0.3, "stopped {gap_cm} cm short: {hit:?}");
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]
    #[test]
    fn merged_faces_cover_what_their_triangles_cover(
        tiles in prop::collection::vec(prop::bool::weighted(0.85), 64),
        [yaw, pitch] in prop::array::uniform2(0.0..6.3f64),
    ) {
        let turn = DQuat::from_rotation_z(yaw) * DQuat::from_rotation_y(pitch);
        let at = |n: usize, [u, v]: [f64; 2]| (turn * DVec3::new(((n % 8) as f64 + u) * 37.0 + 900.0, ((n / 8) as f64 + v) * 23.0, 0.0)).as_vec3();
        let halves = [[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]], [[0.0, 0.0], [1.0, 1.0], [0.0, 1.0]]];
        let laid = || (0..64).filter(|n| tiles[*n]);
        let mesh = TriangleMesh::new(laid().flat_map(|n| halves.map(|half| half.map(|corner| at(n, corner)))).collect(), |_| ());
        prop_assert!(mesh.faces.len() <= laid().count(), "{} faces", mesh.faces.len());
        let up = (turn * DVec3::Z).as_vec3();
        for (n, spot) in (0..64).flat_map(|n| [(n, [0.02, 0.03]), (n, [0.97, 0.6])]) {
            prop_assert_eq!(mesh.first_hit(at(n, spot) + up, -up).is_some(), tiles[n]);
        }
    }
}

fn any_probe() -> impl Strategy<Value = Probe> {
    (prop::array::uniform3(-150.0..150.0f64), prop::option::of(0.0..360.0f64)).prop_map(|(at, yaw)| match yaw
    {
        Some(yaw) => Probe::cuboid(at.into(), DVec3::new(50.0, 40.0, 30.0), yaw),
        None => Probe::cylinder(at.into(), 34.0, 60.0),
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(3000))]
    #[test]
    fn an_upright_box_answers_as_a_tilted_one_would(
        size in prop::array::uniform3(1.0..300.0f64),
        yaw in 0.0..360.0f64,
        probe in any_probe(),
        way in prop::option::weighted(0.7, 0.0..360.0f64),
    ) {
        let (piece, turn) = (Piece { centre: DVec3::ZERO, size: size.into(), is_wedge: false }, DQuat::from_rotation_z(yaw.to_radians()));
        // A tilt that moves nothing, and yet is not upright.
        let worlds = [turn, DQuat::from_xyzw(1e-200, 0.0, turn.z, turn.w)].map(|turn| world_with(piece, DVec3::ZERO, turn).0);
        let gaps = worlds.each_ref().map(|world| world.separations(&probe, 0.5, Layers::All).first().map(|own| own.gap_cm));
        prop_assert!(gaps[0].zip(gaps[1]).map_or(gaps[0] == gaps[1], |(a, b)| (a - b).abs() < 1e-5), "{gaps:?}");

        let delta = way.map_or(DVec3::NEG_Z, |way| heading(way).extend(0.0)) * 200.0;
        let touches = worlds.each_ref().map(|world| world.sweep(&probe, delta, Layers::All).first().map(|hit| hit.touch_cm));
        prop_assert!(touches[0].zip(touches[1]).map_or(touches[0] == touches[1], |(a, b)| (a - b).abs() < 0.01), "{touches:?}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]
    #[test]
    fn looking_around_changes_no_answer_as_bodies_fall_come_and_go(
        places in prop::collection::vec(prop::array::uniform3(-600.0..600.0f64), 12),
        looks in prop::collection::vec((prop::array::uniform3(-300.0..300.0f64), any_probe(), prop::array::uniform3(-500.0..500.0f64)), 12),
    ) {
        let answers = |looks_around: bool| {
            let (mut world, mut bodies, mut found) = (World::new(0.1), Vec::new(), Vec::new());
            for (index, (place, (centre, probe, delta))) in places.iter().zip(&looks).enumerate() {
                let matter = if index % 2 == 0 { Matter::Fixed } else { Matter::Loose { mass_kg: 1.0 } };
                bodies.push(world.add("box", matter, (DVec3::from(*place), DQuat::IDENTITY), &[cube(250.0)]));
                if looks_around && index % 3 == 0 {
                    world.look_around((*centre).into());
                }
                world.step();
                if index % 4 == 3 {
                    world.remove(bodies[index / 2]);
                }
                for layers in [Layers::Fixed, Layers::Loose, Layers::All] {
                    found.extend(world.sweep(probe, (*delta).into(), layers).map(|hit| (index, hit.part, hit.touch_cm)));
                }
            }
            found
        };
        prop_assert_eq!(answers(true), answers(false));
    }
}
