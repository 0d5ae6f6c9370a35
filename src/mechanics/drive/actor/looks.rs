//! The figures of the road and the car.

use super::car::{CLEARANCE_CM, Car, SIZE_CM};
use super::road::Road;
use crate::record::{Figure, Form, Role, Tone};
use glam::{DQuat, DVec2, DVec3};

const RUN_OFF_CM: f64 = 2400.0;
const RAIL_CM: DVec2 = DVec2::new(24.0, 55.0);

/// A box from one point to another, `size` wide and high.
fn beam([from, to]: [DVec2; 2], size: DVec2, base_cm: f64, role: Role) -> Figure {
    let (centre, way) = (from.midpoint(to).extend(base_cm + size.y / 2.0), to - from);
    Figure::upright(
        Form::Box,
        role,
        centre,
        DVec3::new(way.length(), size.x, size.y),
        way.to_angle().to_degrees(),
    )
}

pub(super) fn road<'a>(road: &'a Road, checkpoints_cm: &'a [f64]) -> impl Iterator<Item = Figure> + 'a {
    let (half_cm, height_cm, length_cm) = (road.half_width_cm, road.height_cm, road.length_cm());
    // A very long road has longer pieces, not more.
    let piece_cm = (length_cm / 3000.0).max(160.0);
    let pieces = (0..((length_cm + 1.5 * RUN_OFF_CM) / piece_cm) as u32).flat_map(move |index| {
        let ends = [0.0, 1.0].map(|end| road.at((f64::from(index) + end) * piece_cm - RUN_OFF_CM / 2.0));
        let line = |across_cm: f64| ends.map(|station| station.beside(across_cm));
        // Long enough to close the gaps on the outside of a bend.
        let mut surface =
            beam(line(0.0), DVec2::new(2.0 * half_cm + 20.0, 10.0), height_cm - 9.5, Role::Road);
        surface.size.x *= 2.0;
        let rail =
            |side: f64| beam(line(side * (half_cm + RAIL_CM.x / 2.0)), RAIL_CM, height_cm, Role::Built);
        let dash =
            (index % 3 == 0).then(|| beam(line(0.0), DVec2::new(10.0, 1.0), height_cm + 0.5, Role::Built));
        [surface, rail(1.0), rail(-1.0)].into_iter().chain(dash)
    });
    let lines = checkpoints_cm
        .iter()
        .map(|along_cm| (*along_cm, Tone::Info))
        .chain([(0.0, Tone::Caution), (length_cm, Tone::Good)]);
    pieces.chain(lines.flat_map(move |(along_cm, tone)| {
        let (ends, role) =
            ([1.0, -1.0].map(|side| road.at(along_cm).beside(side * (half_cm + 45.0))), Role::Toned(tone));
        let post = |at: DVec2| {
            Figure::upright(
                Form::Cylinder,
                role,
                at.extend(height_cm + 130.0),
                DVec3::new(30.0, 30.0, 260.0),
                0.0,
            )
        };
        [beam(ends, DVec2::new(30.0, 2.0), height_cm + 0.5, role), post(ends[0]), post(ends[1])]
    }))
}

pub(super) fn car(car: &Car, road: &Road) -> impl Iterator<Item = Figure> + use<> {
    let (position, yaw) =
        (car.position.extend(road.height_cm), DQuat::from_rotation_z(car.heading.to_angle()));
    let part = |form, role, offset: DVec3, size: DVec3, turn: DQuat| {
        Figure::new(form, role, position + yaw * offset, size, yaw * turn)
    };
    let cabin = DVec3::new(-25.0, 0.0, CLEARANCE_CM + SIZE_CM.z + 20.0);
    let wheels = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(x, y): (f64, f64)| {
        let turn = DQuat::from_rotation_z(car.steer * 0.5 * x.max(0.0))
            * DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2);
        part(
            Form::Cylinder,
            Role::Toned(Tone::Quiet),
            DVec3::new(95.0 * x, 66.0 * y, 31.0),
            DVec3::new(62.0, 62.0, 26.0),
            turn,
        )
    });
    let cabin = part(Form::Box, Role::Held, cabin, DVec3::new(140.0, 120.0, 40.0), DQuat::IDENTITY);
    [car.body(road).figure(Role::Actor), cabin].into_iter().chain(wheels)
}
