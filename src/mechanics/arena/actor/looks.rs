//! The figures of the arena's members.

use super::cast::{Member, Part};
use super::pickups::Pickup;
use crate::record::{Figure, Form, Recorder, Role, Tone};
use glam::DVec3;

/// Each pickup is its letter, in strokes between the points of a grid two wide and three high.
fn strokes(pickup: Pickup) -> &'static [[(f64, f64); 2]] {
    const P: [[(f64, f64); 2]; 5] = [
        [(-1., -1.), (-1., 1.)],
        [(-1., 1.), (1., 1.)],
        [(1., 1.), (1., 0.)],
        [(1., 0.), (-1., 0.)],
        [(0., 0.), (1., -1.)],
    ];
    match pickup {
        Pickup::Speed => &[
            [(1., 1.), (-1., 1.)],
            [(-1., 1.), (-1., 0.)],
            [(-1., 0.), (1., 0.)],
            [(1., 0.), (1., -1.)],
            [(1., -1.), (-1., -1.)],
        ],
        Pickup::Power => &P[..4],
        Pickup::Range => &P,
    }
}

pub(super) fn draw(member: &Member, y_cm: f64, recorder: &mut Recorder) {
    let rect = member.mover.rect;
    let (centre, size) = (
        DVec3::new(rect.centre[0], y_cm, rect.centre[1]),
        DVec3::new(rect.half[0], rect.half[0], rect.half[1]) * 2.0,
    );
    let (form, role, alpha) = match member.part {
        Part::Player => (Form::Cylinder, Role::Actor, 1.0),
        Part::Enemy { .. } => (Form::Box, Role::Toned(Tone::Alarm), 1.0),
        Part::Ball { rolling: Some(_), .. } => (Form::Sphere, Role::Toned(Tone::Good), 0.8),
        Part::Ball { .. } => (Form::Sphere, Role::Toned(Tone::Info), 0.55),
        Part::Shot { .. } => (Form::Sphere, Role::Toned(Tone::Info), 1.0),
        Part::Pickup(pickup) => {
            for [from, to] in
                strokes(pickup).iter().map(|ends| ends.map(|(x, z)| DVec3::new(x * 13.0, 0.0, z * 19.0)))
            {
                let (way, role) = (to - from, Role::Toned(Tone::Caution));
                let turn = glam::DQuat::from_rotation_y(-libm::atan2(way.z, way.x));
                recorder.figure(Figure::new(
                    Form::Box,
                    role,
                    centre + from.midpoint(to),
                    DVec3::new(way.length() + 7.0, 7.0, 7.0),
                    turn,
                ));
            }
            return;
        }
    };
    let is_wrapped = matches!(member.part, Part::Enemy { ball: Some(_), .. });
    let mut figure = Figure::upright(form, role, centre, size * if is_wrapped { 0.6 } else { 1.0 }, 0.0);
    figure.alpha = alpha;
    recorder.figure(figure);
    if matches!(member.part, Part::Player | Part::Enemy { ball: None, .. }) {
        let eyes = centre + DVec3::new(member.facing * 16.0, 0.0, 22.0);
        recorder.figure(Figure::upright(
            Form::Box,
            Role::Toned(Tone::Quiet),
            eyes,
            DVec3::new(30.0, 60.0, 12.0),
            0.0,
        ));
    }
}
