//! The figure that stands in for an actor on foot. It is worked out from the run, and changes nothing in it.

use crate::record::{Figure, Form, Role, Run, Tone};
use glam::{Quat, Vec3};

/// The figure's proportions, as shares of the actor's height.
const THIGH: f32 = 0.245;
const TORSO: f32 = 0.32;
const ARM: f32 = 0.2;
/// How far it leans into an acceleration of one gravity.
const LEAN_RAD_PER_G: f32 = 0.12;
const MAX_LEAN_RAD: f32 = 0.25;
/// An item of this volume, at arm's length, tips it back by the most.
const HEAVY_CM3: f32 = 900_000.0;

fn part(form: Form, centre: Vec3, size: Vec3, rotation: Quat) -> Figure {
    Figure::new(form, Role::Toned(Tone::Quiet), centre.into(), size.into(), rotation.as_dquat())
}

fn limb(from: Vec3, to: Vec3, width_cm: f32) -> Figure {
    let turn = Quat::from_rotation_arc(Vec3::Z, (to - from).normalize_or(Vec3::Z));
    part(
        Form::Cylinder,
        from.midpoint(to),
        Vec3::new(width_cm, width_cm, from.distance(to) + width_cm / 2.0),
        turn,
    )
}

/// Two limbs of one length between two points, with their joint bent toward `bend`. They stretch if they must.
fn jointed(from: Vec3, to: Vec3, length_cm: f32, bend: Vec3, width_cm: f32) -> [Figure; 2] {
    let out_cm = (length_cm.powi(2) - from.distance_squared(to) / 4.0).max(0.0).sqrt();
    let joint = from.midpoint(to)
        + bend.reject_from_normalized((to - from).normalize_or_zero()).normalize_or_zero() * out_cm;
    [limb(from, joint, width_cm), limb(joint, to, width_cm * 0.85)]
}

/// The actor's velocity and acceleration, over a tenth of a second each way.
fn motion(run: &Run, tick: usize, actor: &Figure) -> (Vec3, Vec3) {
    let span = (run.hz as usize / 10).max(1);
    let offset = |tick| run.actor(tick).map_or(Vec3::ZERO, |other| (other.centre - actor.centre).with_z(0.0));
    let before = offset(tick.saturating_sub(span));
    let after = offset(tick + span);
    let sec = run.time_sec(span) as f32;
    let is_known = tick >= span && tick + span < run.ticks;
    (-before / sec, if is_known { (after + before) / (sec * sec) } else { Vec3::ZERO })
}

/// Legs that stride, a body that leans into its acceleration and against its load, and arms on the item.
/// An actor with the signals `squash` and `vertical_speed_cm_s` is squashed, and leaps.
pub(super) fn parts(run: &Run, tick: usize, actor: &Figure) -> Vec<Figure> {
    let signal =
        |name| run.catalog.signal(name).and_then(|index| run.signals[index].get(tick)).unwrap_or(0.0);
    let squash = signal("squash").clamp(-0.9, 0.9);
    let is_leaping = signal("vertical_speed_cm_s") != 0.0;
    let height_cm = actor.size.z * (1.0 - squash);
    let turn = actor.rotation();
    let feet = actor.centre - Vec3::Z * actor.size.z / 2.0;
    let ahead = turn * Vec3::X;
    let left = turn * Vec3::Y;
    let item = run.figures(tick).iter().find(|figure| figure.role == Role::Held);
    let (velocity, acceleration) = motion(run, tick, actor);
    let grips = item.map(|item| {
        let half = |way: Vec3| (item.rotation().inverse() * way).abs().dot(item.size) / 2.0;
        let z = (feet.z + 0.6 * height_cm)
            .clamp(item.centre.z - item.size.z.abs() * 0.35, item.centre.z + item.size.z.abs() * 0.35);
        [1.0, -1.0].map(|side| {
            (item.centre - ahead * half(ahead) * 0.6 + left * side * (half(left) + 2.0)).with_z(z)
        })
    });
    // A low item is reached by crouching and stooping, and a high one is balanced by leaning back.
    let stoop =
        grips.map_or(0.0, |[grip, _]| ((0.55 - (grip.z - feet.z) / height_cm) / 0.35).clamp(0.0, 1.0));
    let load = item.map_or(0.0, |item| (item.size.element_product() / HEAVY_CM3).clamp(0.0, 1.0).sqrt());
    let sway = (acceleration / 980.0 * LEAN_RAD_PER_G).clamp_length_max(MAX_LEAN_RAD);
    let tilt = ahead * (0.85 * stoop - MAX_LEAN_RAD * load * (1.0 - stoop)) + sway;
    let lean = Quat::from_scaled_axis(Vec3::Z.cross(tilt)) * turn;
    let hips = feet + Vec3::Z * height_cm * (0.5 - 0.13 * stoop - 0.03 * load) - ahead * 8.0 * stoop;
    let up = |share: f32| hips + lean * Vec3::Z * height_cm * share;

    let mut parts = vec![
        part(Form::Cylinder, up(TORSO / 2.0), Vec3::new(0.12, 0.2, TORSO + 0.03) * height_cm, lean),
        part(Form::Sphere, up(TORSO + 0.1), Vec3::splat(0.14 * height_cm), lean),
    ];
    let phase = if is_leaping { 1.0 } else { run.time_sec(tick) as f32 * 11.0 };
    let stride = (velocity * 0.07).clamp_length_max(0.16 * height_cm);
    for (index, side) in [1.0, -1.0].into_iter().enumerate() {
        let swing = stride * phase.sin() * side;
        let lift_cm = (stride.length() * 0.45 * phase.cos() * side).max(0.0);
        let across = left * side * 0.055 * height_cm;
        let shoulder = up(TORSO - 0.02) + left * side * 0.115 * height_cm;
        parts.extend(jointed(
            hips + across,
            feet + across + swing + Vec3::Z * (lift_cm + 3.0),
            THIGH * height_cm,
            ahead,
            0.07 * height_cm,
        ));
        let hand =
            grips.map_or(shoulder - Vec3::Z * 1.8 * ARM * height_cm - swing * 0.7, |grips| grips[index]);
        parts.extend(jointed(
            shoulder,
            hand,
            ARM * height_cm,
            left * side * 0.4 - ahead - Vec3::Z,
            0.045 * height_cm,
        ));
    }
    // What it loses in height it gains in width.
    let girth = (1.0 - squash).powf(-1.5);
    for part in parts.iter_mut() {
        part.size *= Vec3::new(girth, girth, 1.0);
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::tests::play_built_in;

    #[test]
    fn both_hands_are_on_the_item_and_the_carrier_stoops_to_a_low_one() {
        let played = play_built_in("carry-stairs", "", 60);
        for (run, tick) in (0..360).step_by(7).map(|tick| (played.run(), tick)) {
            let actor = run.actor(tick).unwrap();
            let item = run.figures(tick).iter().find(|figure| figure.role == Role::Held).unwrap();
            let parts = parts(run, tick, actor);
            for forearm in [parts[5], parts[9]] {
                let hand = forearm.centre + forearm.rotation() * Vec3::Z * forearm.size.z / 2.0;
                let outside = (item.rotation().inverse() * (hand - item.centre)).abs() - item.size / 2.0;
                assert!(outside.max_element() < 5.0, "tick {tick}: {outside}");
            }
            if item.centre.z < actor.centre.z - 55.0 {
                assert!(parts[1].centre.x > actor.centre.x + 15.0, "tick {tick}: the head is ahead");
            }
        }
    }
}
