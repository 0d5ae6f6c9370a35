//! Which ledges a running jump reaches from where the player stands.

use super::catalog as said;
use super::flight::{Moment, Technique, Trajectory};
use crate::actor::{Played, Survey};
use crate::mechanics::platformer::PlatformerTuning;
use crate::mechanics::walk::MoveTuning;
use crate::physics::{BODY_HEIGHT_CM, BODY_RADIUS_CM, Few, Layers, Probe, World};
use crate::record::Why;
use glam::{DVec2, DVec3, IVec2};
use std::collections::HashMap;

/// Tiles from the player to the survey's edge.
const REACH: i32 = 11;
const LEAST_TILE_CM: f64 = 50.0;
/// How far below the feet, and above the apex, ledges are looked for.
const DEPTH_CM: f64 = 400.0;
const OVER_APEX_CM: f64 = 130.0;

/// A top of something, with the room above it.
#[derive(Clone, Copy)]
struct Top {
    z_cm: f64,
    headroom_cm: f64,
}

fn tops(world: &World, at: DVec2, [low_cm, high_cm]: [f64; 2]) -> Few<Top> {
    let spans = world.column(at, low_cm, high_cm + BODY_HEIGHT_CM, Layers::Fixed);
    let ceilings = spans.iter().skip(1).map(|(bottom_cm, _)| *bottom_cm).chain([f64::INFINITY]);
    let top =
        |((_, z_cm), ceiling_cm): (&(f64, f64), f64)| Top { z_cm: *z_cm, headroom_cm: ceiling_cm - z_cm };
    spans.iter().zip(ceilings).map(top).filter(|top| (low_cm..=high_cm).contains(&top.z_cm)).collect()
}

/// Takes out the ground that is walked to from `start`, tile by tile.
fn remove_own_ground(tiles: &mut HashMap<IVec2, Few<Top>>, start: (IVec2, f64), step_cm: f64) {
    let mut open = vec![start];
    while let Some((tile, z_cm)) = open.pop() {
        for next in [IVec2::ZERO, IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|way| tile + way) {
            let Some(tops) = tiles.get_mut(&next) else { continue };
            if let Some(index) = tops.iter().position(|top| (top.z_cm - z_cm).abs() <= step_cm) {
                open.push((next, tops.remove(index).z_cm));
            }
        }
    }
}

pub(super) fn survey(Played { world, run, tick, values }: Played) -> Option<Survey> {
    let recent =
        (tick.saturating_sub(10 * run.hz as usize)..=tick).rev().map_while(|tick| Moment::of(run, tick));
    let feet = recent.into_iter().find(|moment| moment.is_grounded)?.feet;
    let (tuning, walking) = (&values.tuning::<PlatformerTuning>(), values.tuning::<MoveTuning>());
    let (speed_cm_s, gait) = (walking.walk_speed_cm_s, walking.gait());
    let open_cm = tuning.jump_height_cm * f64::from(tuning.air_jumps + 1);
    let body = Probe::cylinder(feet, BODY_RADIUS_CM, BODY_HEIGHT_CM);
    let ceiling =
        world.sweep(&body, DVec3::Z * open_cm, Layers::Fixed).first().filter(|hit| hit.free_cm < open_cm);
    let room_cm = ceiling.map_or(f64::INFINITY, |hit| hit.free_cm);
    let arc = Trajectory::of(tuning, Technique::Highest { room_cm }, DEPTH_CM);

    let judge = |point: DVec3, top: Top| -> Why {
        // The rim of the feet is enough to land on.
        let (up_cm, away_cm) =
            (point.z - feet.z, ((point - feet).truncate().length() - BODY_RADIUS_CM).max(0.0));
        let Some(carry_cm) = arc.down_to_sec(up_cm).map(|sec| sec * speed_cm_s) else {
            return match ceiling.filter(|_| up_cm <= open_cm) {
                Some(hit) => said::LOW_CEILING.with([up_cm, room_cm]).on(world.label_of(hit.part)),
                None => said::TOO_HIGH.with([up_cm, open_cm]),
            };
        };
        let line = [feet + DVec3::Z * arc.apex().y, point].map(|end| end + DVec3::Z * BODY_HEIGHT_CM / 2.0);
        // The tile's middle may be out of reach though the ledge's edge, just before it, is not.
        let furthest = point.truncate().move_towards(feet.truncate(), away_cm - carry_cm);
        let is_edge_in_reach = || {
            away_cm - carry_cm < LEAST_TILE_CM
                && !tops(world, furthest, [point.z - 1.0, point.z + 1.0]).is_empty()
        };
        if away_cm > carry_cm && !is_edge_in_reach() {
            said::TOO_FAR.with([up_cm, away_cm, carry_cm])
        } else if top.headroom_cm < BODY_HEIGHT_CM {
            said::NO_HEADROOM.with([top.headroom_cm, BODY_HEIGHT_CM])
        } else if let Some(hit) = world.ray(line, |_| true) {
            said::OBSTRUCTED.with([]).on(hit.body)
        } else {
            said::IN_REACH.with([up_cm, away_cm.min(carry_cm), carry_cm])
        }
    };

    // The tiles grow with the jump, so that its limit is in view.
    let span_cm = 1.5 * speed_cm_s * arc.down_to_sec(0.0).unwrap_or(0.0);
    let tile_cm = (span_cm / f64::from(REACH) / LEAST_TILE_CM).ceil().max(1.0) * LEAST_TILE_CM;
    let (middle, centre) = ((feet.truncate() / tile_cm).floor() + 0.5, IVec2::ZERO);
    let place = |tile: IVec2| (middle + tile.as_dvec2()) * tile_cm;
    let grid = || (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |y| IVec2::new(x, y)));
    let heights_cm = [feet.z - DEPTH_CM, feet.z + open_cm + OVER_APEX_CM];
    let mut tiles: HashMap<_, _> = grid().map(|tile| (tile, tops(world, place(tile), heights_cm))).collect();
    remove_own_ground(&mut tiles, (centre, feet.z), gait.max_step_cm + 0.01);

    let tile = |(tile, top): (IVec2, Top)| {
        let point = place(tile).extend(top.z_cm);
        let normal = world.ray([point + DVec3::Z * 0.4, point - DVec3::Z], |_| true)?.normal;
        gait.is_walkable(normal).then(|| (point, normal, judge(point, top)))
    };
    let ledges = grid().flat_map(|tile| tiles[&tile].iter().map(move |top| (tile, *top)));
    Some(Survey { tile_cm, tiles: ledges.filter_map(tile).collect() })
}
