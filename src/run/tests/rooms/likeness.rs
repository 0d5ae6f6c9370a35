//! A mesh leaves the body where its boxes do, as far as a mesh holds what its boxes hold.
//!
//! Only the first leg is compared. Later, rounding may have sent the two different ways round something.

use super::carrying::Room;
use super::*;
use crate::mechanics::carry::CarryTuning;
use crate::physics::SKIN_CM;
use crate::record::QueryHit;

/// Two runs that end this near each other have gone the same way.
const SAME_CM: f64 = 1.0;
/// About how far a corner of a room moves as it is rounded to `f32`, and again as its face is merged.
const ROUNDING_CM: f64 = 1e-4;
/// How often the boxes are shaken by each amount before a mesh is blamed.
const SHAKES: usize = 64;

/// Compares a run of the room's boxes with one of its mesh.
pub(super) fn mesh_gives_what_boxes_give(room: &Room, [boxes, mesh]: &[Simulation; 2]) -> Outcome {
    let mut limits = Vec::new();
    let mut values = room.values.clone();
    let mut ends = [boxes, mesh].map(|run| trail(run)[last_tick(room)]);
    let is_same = |[a, b]: [DVec3; 2]| a.distance(b) < SAME_CM;
    if has_props(&room.boxes) || is_same(ends) {
        return Ok(limits);
    }
    if part_over_body_of_face(room, boxes, mesh) {
        // Without a bounce an impact moves nobody, so the two must then go the same way after all.
        limits.push(Limit::BodyOfFace);
        values += " WallBounce=0";
        ends = [&room.boxes, &room.mesh].map(|scene| end_of_leg(room, scene.clone(), &values));
    }
    if is_same(ends) {
        return Ok(limits);
    }
    let dice = &mut Dice(fastrand::Rng::with_seed(room.seed));
    let mut follows_mesh = |shake_cm: f64| {
        let mut shaken_ends =
            (0..SHAKES).map(|_| end_of_leg(room, shaken(&room.boxes, shake_cm, dice), &values));
        shaken_ends.any(|end| is_same([end, ends[1]]))
    };
    if follows_mesh(ROUNDING_CM) {
        limits.push(Limit::Rounding);
    } else if follows_mesh(SKIN_CM / 10.0) || follows_mesh(SKIN_CM / 2.0) {
        limits.push(Limit::Skin);
    } else {
        return Err(("a mesh gives what its boxes give", format!("{} cm apart", ends[0].distance(ends[1]))));
    }
    Ok(limits)
}

fn last_tick(room: &Room) -> usize {
    (build::LEG_SEC * f64::from(room.hz)) as usize
}

/// Where the feet are after the first leg in this scene.
fn end_of_leg(room: &Room, mut scene: Scene, values: &str) -> DVec3 {
    scene.duration_sec = build::LEG_SEC + 0.1;
    trail(&play(&scene, values, room.hz))[last_tick(room)]
}

/// The scene with each body but the floor moved and turned at random, so that its corners shift by about `shake_cm`.
fn shaken(scene: &Scene, shake_cm: f64, dice: &mut Dice) -> Scene {
    let turn_deg = (shake_cm / 100.0).to_degrees();
    let mut scene = scene.clone();
    for body in &mut scene.bodies[1..] {
        body.at = body.at.map(|cm| cm + dice.within(-shake_cm, shake_cm));
        body.yaw += dice.within(-turn_deg, turn_deg);
    }
    scene
}

/// Whether the runs first differ in an impact, and the rule for that one asks which body a face belongs to.
///
/// It does so for a hit that faces the way of an open contact, but lies in another plane: on the same body
/// that continues the contact, and on another it is an impact. The boxes' run alone is asked.
fn part_over_body_of_face(room: &Room, boxes: &Simulation, mesh: &Simulation) -> bool {
    let impacts = |run, tick| accepted_hits(run, tick).filter(|(kind, _)| *kind == "impact").count();
    let Some(tick) = (0..=last_tick(room)).find(|tick| impacts(boxes, *tick) != impacts(mesh, *tick)) else {
        return false;
    };
    let before = tick.saturating_sub(1);
    if trail(boxes)[before].distance(trail(mesh)[before]) >= SAME_CM {
        return false;
    }
    let tuning = CarryTuning::default();
    let open_ticks = (tuning.contact_reset_sec * f64::from(room.hz) + 1e-6) as usize;
    let open = tick.saturating_sub(open_ticks)..=tick;
    let hits: Vec<_> = open.flat_map(|tick| accepted_hits(boxes, tick)).map(|(_, hit)| hit).collect();
    let first_new = hits.len() - accepted_hits(boxes, tick).count();
    (first_new..hits.len()).any(|index| {
        let new = hits[index];
        let faces_same_way = |old: &&QueryHit| f64::from(old.normal.dot(new.normal)) > tuning.same_face_dot;
        hits[..index].iter().rfind(faces_same_way).is_some_and(|old| !lie_in_one_plane(old, &new))
    })
}

/// The hits that the guard has accepted on a tick, each with its kind: `impact`, or `guard` for a contact.
fn accepted_hits(run: &Simulation, tick: usize) -> impl Iterator<Item = (&str, QueryHit)> {
    run.queries(tick).iter().filter_map(|query| {
        let rule = run.rule(&query.why);
        let is_accepted = rule.kind == "impact" || rule.reason == "same_contact";
        query.hit.filter(|_| is_accepted).map(|hit| (&*rule.kind, hit))
    })
}

fn lie_in_one_plane(a: &QueryHit, b: &QueryHit) -> bool {
    a.normal.dot(b.normal) > 0.9999 && a.normal.dot(a.point - b.point).abs() < 0.5
}
