//! The actor's path around the playhead.

use crate::record::Run;
use glam::Vec3;

/// How far the trail reaches to either side of the playhead.
pub(super) const REACH_SEC: usize = 15;
/// How far each trail reaches when there are many ghosts, since long ones would be a tangle.
pub(super) const SHORT_REACH_SEC: usize = 4;
const POINTS_PER_SEC: usize = 20;
/// A step this many times as long as both its neighbours is a leap, such as a respawn, and no path.
const LEAP_RATIO: f32 = 4.0;

/// A straight piece of the trail.
pub(super) struct Piece {
    pub ends: [Vec3; 2],
    /// From 0 to 1: strongest just behind the playhead, and fading toward the trail's ends.
    pub strength: f32,
}

/// The path of the actor's feet. Its cost and its detail do not depend on the run's length.
pub(super) fn pieces(run: &Run, now: usize, reach_sec: usize) -> Vec<Piece> {
    let step = (run.hz as usize / POINTS_PER_SEC).max(1);
    let reach = reach_sec * run.hz as usize;
    let first = now.saturating_sub(reach).next_multiple_of(step);
    let end = run.ticks.min(now + reach);
    let mut ticks: Vec<_> = (first..end).step_by(step).chain([now, end.saturating_sub(1)]).collect();
    ticks.sort_unstable();
    ticks.dedup();
    // A 2D game with no floor is seen from above, and its actor has no feet.
    let is_floorless = |band: usize| run.catalog.bands[band].states.iter().all(|state| state.name != "floor");
    let is_from_above =
        run.conditions.space().is_flat() && run.catalog.band("contact").is_some_and(is_floorless);
    let down = if is_from_above { Vec3::ZERO } else { Vec3::NEG_Z };
    let feet = |tick| run.actor(tick).map(|actor| actor.centre + down * actor.size.z / 2.0);
    let points: Vec<_> = ticks.iter().copied().map(feet).collect();
    let ends = |index: usize| Some([(*points.get(index)?)?, (*points.get(index + 1)?)?]);
    let pace = |index| {
        ends(index).map_or(0.0, |[from, to]| from.distance(to) / (ticks[index + 1] - ticks[index]) as f32)
    };
    let paces: Vec<_> = (0..=ticks.len()).map(pace).collect();
    let cm_per_tick = |index: usize| paces[index];
    let piece = |index: usize| {
        let [from, to] = ends(index).filter(|[from, to]| from != to)?;
        let tick = ticks[index];
        let neighbours = cm_per_tick(index + 1).max(index.checked_sub(1).map_or(0.0, cm_per_tick));
        let is_leap = cm_per_tick(index) > LEAP_RATIO * neighbours
            && from.distance(to) > run.actor(tick)?.size.min_element();
        let fade = (3.0 - 3.0 * tick.abs_diff(now) as f32 / reach as f32).min(1.0);
        (!is_leap)
            .then_some(Piece { ends: [from, to], strength: fade * if tick < now { 0.85 } else { 0.35 } })
    };
    (0..ticks.len()).filter_map(piece).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Detail, Figure, Form, Recorder, Role};

    #[test]
    fn an_hour_of_laps_has_a_fine_trail_that_leaves_out_each_respawn() {
        // It runs 5 cm a tick, and starts again every 10 s.
        let mut recorder = Recorder::new(Default::default(), Default::default(), 60, Detail::Full);
        for tick in 0..216_000 {
            let at = glam::dvec3(f64::from(tick % 600) * 5.0, 0.0, 50.0);
            recorder.figure(Figure::upright(Form::Box, Role::Actor, at, glam::DVec3::splat(100.0), 0.0));
            recorder.end_tick(&[]);
        }
        let steps_cm: Vec<_> = pieces(recorder.run(), 100_000, REACH_SEC)
            .iter()
            .map(|piece| piece.ends[1].x - piece.ends[0].x)
            .collect();
        assert!(steps_cm.iter().all(|cm| (5.0..=15.0).contains(cm)));
        assert!((steps_cm.iter().sum::<f32>() - 30.0 * 300.0).abs() < 100.0);
    }
}
