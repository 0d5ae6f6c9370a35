//! Random items through random rooms.

use super::*;
use crate::scene::Intent;
use glam::{DVec2, DVec3};
use proptest::prelude::*;

/// A piece of a room, between 2.5 and 5 metres from the start.
fn furnishing() -> impl Strategy<Value = String> {
    let yaw = prop_oneof![Just(0.0), Just(90.0), 0.0..360.0f64];
    (0..9, 0.0..360.0f64, 330.0..500.0f64, yaw, 0.0..1.0f64, 0.0..1.0f64).prop_map(
        |(kind, bearing, distance, yaw, a, b)| {
            let centre = crate::physics::heading(bearing) * distance;
            let piece = |shape: String, offset: DVec3, extra: &str| {
                let at = (centre + crate::physics::heading(yaw).rotate(offset.truncate())).extend(offset.z);
                format!("(shape: {shape}, at: ({}, {}, {}), yaw: {yaw}, {extra}),", at.x, at.y, at.z)
            };
            let cuboid = |size: [f64; 3], [x, y, bottom]: [f64; 3], extra: &str| {
                let shape = format!("Box(size: ({}, {}, {}))", size[0], size[1], size[2]);
                piece(shape, DVec3::new(x, y, bottom + size[2] / 2.0), extra)
            };
            match kind {
                0 => cuboid([1.0 + a * 20.0, 100.0 + b * 200.0, 300.0], [0.0; 3], ""),
                1 => (0..18)
                    .map(|n| {
                        cuboid(
                            [10.0, 50.0, 70.0],
                            [0.0, f64::from(n / 3) * 50.0 - 125.0, f64::from(n % 3) * 70.0],
                            "",
                        )
                    })
                    .collect(),
                2 => {
                    cuboid([10.0, 200.0, 300.0], [0.0; 3], "")
                        + &cuboid([150.0, 10.0, 300.0], [70.0, 95.0, 0.0], "")
                }
                3 => cuboid([30.0 + b * 200.0, 200.0, 3.0 + a * 120.0], [0.0; 3], ""),
                4 => {
                    let riser = 8.0 + a * 36.0;
                    let shape =
                        format!("Stairs(riser: {riser}, tread: {}, count: 6, width: 200)", 20.0 + b * 20.0);
                    piece(shape, DVec3::Z * riser * 3.0, "")
                }
                5 => piece(
                    format!("Ramp(size: ({}, 200, {}))", 80.0 + a * 170.0, 20.0 + b * 180.0),
                    DVec3::Z * (10.0 + b * 90.0),
                    "",
                ),
                6 => cuboid([250.0, 200.0, 4.0 + b * 20.0], [0.0, 0.0, 45.0 + a * 200.0], ""),
                7 => cuboid(
                    [250.0, 200.0, 10.0],
                    [0.0, 0.0, b * 120.0],
                    &format!("pitch: {}", a * 160.0 - 80.0),
                ),
                _ => cuboid(
                    [40.0 + a * 60.0, 50.0, 30.0 + b * 90.0],
                    [0.0, 0.0, 0.0],
                    "kind: Prop(mass_kg: 20)",
                ),
            }
        },
    )
}

fn room() -> impl Strategy<Value = Scene> {
    let item = (10.0..90.0f64, 10.0..90.0f64, 10.0..170.0f64, 0.0..40.0f64, 0.0..110.0f64, -90.0..90.0f64);
    let item = item.prop_map(|(depth, width, height, gap, bottom, yaw)| {
        let (reach, centre) = (34.0 + depth / 2.0 + gap, bottom + height / 2.0);
        format!("item: (size: ({depth}, {width}, {height}), reach: {reach}, height: {centre}, yaw: {yaw}, health: 1e6)")
    });
    let line = (0.0..360.0f64, 0.2..1.0f64, prop::bool::weighted(0.6), 0.0..360.0f64, -180.0..180.0f64);
    let input = prop::collection::vec(line, 5).prop_map(|lines| {
        let text = lines.iter().enumerate().map(|(n, (way, strength, faces_it, face, spin))| {
            let walk = crate::physics::heading(*way) * if n == 0 { 1.0 } else { *strength };
            let face = if *faces_it { way } else { face };
            format!(
                "(at_sec: {}, walk: ({}, {}), face: {face}, spin: {spin}),",
                n as f64 * 1.2,
                walk.x,
                walk.y
            )
        });
        text.collect::<String>()
    });
    (item, prop::collection::vec(furnishing(), 4..12), input).prop_map(|(item, furnishings, input)| {
        let walls = [-620.0, 600.0]
            .map(|at| across(at, 20.0, 600.0) + &block([-700.0, at, 0.0], [700.0, at + 20.0, 600.0]));
        on_floor(&item, &(walls.concat() + &furnishings.concat()), &input, 6.0)
    })
}

fn feet(run: &Simulation) -> DVec2 {
    DVec2::new(run.number("end_x_cm"), run.number("end_y_cm"))
}

proptest! {
    #![proptest_config(crate::testing::seeded(150))]

    #[test]
    fn the_item_stays_out_of_walls_and_the_carrier_can_back_away(
        scene in room(),
        hz in prop::sample::select(vec![30u32, 45, 60, 120, 240]),
        speed in 100..700,
        spin in 0..40,
    ) {
        let values = format!("WalkSpeed={speed} BounceSpin={spin}");
        let mut run = play(&scene, &values, hz);
        let context = format!("{values} at {hz} Hz in {}", scene.to_ron());
        for name in ["x_cm", "y_cm", "z_cm", "yaw_deg", "lift_cm", "wobble_deg", "speed_cm_s"] {
            prop_assert!(run.series(name).iter().all(|value| value.is_finite()), "{name}: {context}");
        }
        prop_assert!(run.number("max_penetration_cm") <= 0.5, "{} cm: {context}", run.number("max_penetration_cm"));
        prop_assert!(feet(&run).abs().max_element() <= 566.01 && run.number("end_z_cm") > -0.01, "escaped: {context}");

        let start = feet(&run);
        let gets_away = (0..8).any(|way| {
            let walk = crate::physics::heading(f64::from(way) * 45.0).into();
            (0..hz / 2).for_each(|_| run.step_with(Intent { walk, ..Intent::default() }));
            feet(&run).distance(start) > 10.0
        });
        prop_assert!(gets_away, "stuck: {context}");
    }
}
