//! Turning the camera to the side of each knock, so that the item is seen to meet the wall.

use super::casts;
use crate::record::{Role, Run, Verdict};
use glam::Vec2;

/// How far the camera looks into a wall, from along it. That is enough to show the wall's face.
const INTO_WALL_DEG: f32 = 27.0;
/// When the turn begins, is complete, begins to be undone and is undone, from the time of the knock.
const TURN_SEC: [f64; 4] = [-1.2, -0.35, 0.9, 1.9];
/// The most events that are looked through on one frame.
const MAX_EVENTS: usize = 32;

/// The least turn from `yaw_deg` that gives a side view of a wall with this normal.
fn turn_for_wall_deg(yaw_deg: f32, normal: Vec2) -> f32 {
    let into_deg = (-normal).to_angle().to_degrees();
    let turns = [-1.0, 1.0].map(|side| {
        crate::physics::turn_deg(yaw_deg.into(), (into_deg + side * (90.0 - INTO_WALL_DEG)).into()) as f32
    });
    if turns[0].abs() <= turns[1].abs() { turns[0] } else { turns[1] }
}

/// How much of its turn a knock has at this time after it, from 0 to 1.
fn share_at(since_sec: f64) -> f32 {
    let [begins, complete, leaves, ends] = TURN_SEC;
    let rising = (since_sec - begins) / (complete - begins);
    let falling = (ends - since_sec) / (ends - leaves);
    let share = rising.min(falling).clamp(0.0, 1.0) as f32;
    share * share * (3.0 - 2.0 * share)
}

/// What is added to a camera's yaw on a tick. It depends on the tick alone, so scrubbing gives the same view.
pub(super) fn turn_deg(run: &Run, tick: usize, yaw_deg: f32) -> f32 {
    let since_sec = |other: usize| run.time_sec(tick) - run.time_sec(other);
    let first = run.folds.partition_point(|fold| since_sec(fold.first.tick) > TURN_SEC[3]);
    let near = run.folds[first..]
        .iter()
        .take(MAX_EVENTS)
        .take_while(|fold| since_sec(fold.first.tick) > TURN_SEC[0]);
    let mut sum_deg = 0.0;
    let mut shares = 0.0;
    for event in
        near.filter(|fold| run.figures(fold.first.tick).iter().any(|figure| figure.role == Role::Held))
    {
        let hit = casts::query_of(run, event)
            .filter(|query| query.verdict == Verdict::Blocked)
            .and_then(|query| query.hit);
        if let Some(normal) = hit.map(|hit| hit.normal.truncate()).filter(|normal| normal.length() > 0.5) {
            let share = share_at(since_sec(event.first.tick));
            sum_deg += share * turn_for_wall_deg(yaw_deg, normal);
            shares += share;
        }
    }
    sum_deg / shares.max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::tests::play_built_in;

    #[test]
    fn each_knock_of_the_room_is_seen_from_the_side_with_the_walls_face_in_view_and_the_turn_is_smooth() {
        let played = play_built_in("carry-room", "", 60);
        let run = played.run();
        for yaw_deg in [0.0, 68.0, 180.0, 300.0] {
            // The carrier meets the east wall going toward +X, and the barrier going toward -X.
            let impacts = run.folds.iter().filter(|fold| run.rule(&fold.first.why).kind == "impact");
            for (impact, into) in impacts.zip([Vec2::X, Vec2::NEG_X]) {
                let view =
                    Vec2::from_angle((yaw_deg + turn_deg(run, impact.first.tick, yaw_deg)).to_radians());
                assert!((0.3..0.6).contains(&view.dot(into)), "from {yaw_deg} degrees: {view}");
            }
            for tick in 1..run.ticks {
                assert!((turn_deg(run, tick, yaw_deg) - turn_deg(run, tick - 1, yaw_deg)).abs() < 4.0);
            }
        }
    }
}
