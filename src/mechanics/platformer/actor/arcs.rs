//! The jump as a drawing: its held and tapped arcs, the handles on them, and where the body will land.

use super::catalog as said;
use super::flight::{Moment, Technique, Trajectory};
use crate::actor::{Handle, Played, Sketch, SketchLine};
use crate::mechanics::platformer::{Jumper, PlatformerTuning};
use crate::mechanics::walk::MoveTuning;
use crate::physics::{BODY_HEIGHT_CM, BODY_RADIUS_CM, Layers, Probe, heading};
use crate::record::{Run, Tone};
use glam::{DVec2, DVec3};

/// A jump this near to the playhead is the one that is drawn.
const NEAR_SEC: f64 = 2.5;
/// The steps in which the landing is looked for.
const LOOK_AHEAD: (usize, f64) = (60, 0.05);

/// The body just before the jump that it is in, or else the nearest one, or else as it is now.
fn take_off(run: &Run, tick: usize) -> Option<Moment> {
    let (now, near) = (Moment::of(run, tick)?, (NEAR_SEC * f64::from(run.hz)) as usize);
    let recent = &run.events[run.events.partition_point(|event| event.tick + 2 * near < tick)..];
    let jumps = recent.iter().take_while(|event| event.tick <= tick + near);
    let jumps = jumps.filter(|event| run.rule(&event.why).kind == said::GROUND.kind).map(|event| event.tick);
    let jump = match now.is_grounded {
        // At the run's end the player may be at the keys, and wants the jump that is to come.
        true if tick + 1 == run.ticks => None,
        true => jumps.filter(|jump| jump + near >= tick).min_by_key(|jump| jump.abs_diff(tick)),
        false => {
            let is_flying = |tick: &usize| Moment::of(run, *tick).is_some_and(|then| !then.is_grounded);
            let left = (tick.saturating_sub(2 * near)..=tick).rev().take_while(is_flying).last()?;
            Some(jumps.filter(|jump| (left..=tick).contains(jump)).last().unwrap_or(left))
        }
    };
    jump.map_or(Some(now), |jump| Moment::of(run, jump.saturating_sub(1)))
}

/// Where the body comes down if it keeps its speed and its button.
fn landing(Played { world, values, .. }: Played, now: Moment) -> Option<DVec3> {
    let (tuning, gait) = (values.tuning(), values.tuning::<MoveTuning>().gait());
    let (mut jumper, mut feet) = (Jumper::in_the_air(now.rise_cm_s, now.is_held), now.feet);
    let (mut velocity_cm_s, (steps, sec)) = (now.heading * now.speed_cm_s, LOOK_AHEAD);
    for _ in 0..steps {
        let motion = (velocity_cm_s * sec).extend(jumper.fly(sec, &tuning));
        let body = Probe::cylinder(feet, BODY_RADIUS_CM, BODY_HEIGHT_CM);
        let hit =
            world.sweep(&body, motion, Layers::Fixed).first().filter(|hit| hit.free_cm < motion.length());
        feet += hit.map_or(motion, |hit| motion.clamp_length_max(hit.free_cm.max(0.0)));
        match hit {
            Some(hit) if gait.is_walkable(hit.normal) => return Some(feet),
            Some(hit) if hit.normal.z < -0.5 => jumper.bump_head(),
            Some(hit) => {
                velocity_cm_s =
                    velocity_cm_s.reject_from_normalized(hit.normal.truncate().normalize_or_zero())
            }
            None => {}
        }
    }
    None
}

fn rounded(number: f64, places: i32) -> f64 {
    let scale = libm::exp10(places.into());
    (number * scale).round() / scale
}

/// Up sets the height. Forward moves the apex between a take-off and a landing that stay put.
fn drag_apex(tuning: &PlatformerTuning, by: DVec2) -> Vec<(&'static str, f64)> {
    let air_sec = tuning.time_to_apex_sec * (1.0 + 1.0 / tuning.fall_gravity.sqrt());
    let mut values = vec![("Platformer.JumpHeight", (tuning.jump_height_cm + by.y).round().max(5.0))];
    let rise_sec = (tuning.time_to_apex_sec + by.x).min(0.85 * air_sec).max(0.15 * air_sec);
    values.extend(match by.x {
        0.0 => [
            ("Platformer.TimeToApex", tuning.time_to_apex_sec),
            ("Platformer.FallGravity", tuning.fall_gravity),
        ],
        _ => [
            ("Platformer.TimeToApex", rounded(rise_sec, 3)),
            ("Platformer.FallGravity", rounded((rise_sec / (air_sec - rise_sec)).powi(2), 3)),
        ],
    });
    values
}

pub(super) fn sketch(then @ Played { run, tick, values, .. }: Played) -> Option<Sketch> {
    let (start, now, tuning) =
        (take_off(run, tick)?, Moment::of(run, tick)?, values.tuning::<PlatformerTuning>());
    let speed_cm_s = values.tuning::<MoveTuning>().walk_speed_cm_s;
    let place = |point: DVec2| start.feet + (start.heading * speed_cm_s * point.x).extend(point.y);
    let mut sketch = Sketch::default();
    for (technique, name, tone) in
        [(Technique::Held, "held", Tone::Good), (Technique::Tapped, "tapped", Tone::Info)]
    {
        let arc = Trajectory::of(&tuning, technique, 0.0);
        let Some(air_sec) = arc.down_to_sec(0.0) else { continue };
        let (apex, end) = (arc.apex(), DVec2::new(air_sec, 0.0));
        let points =
            arc.points.iter().copied().filter(|point| point.y >= 0.0).chain([end]).map(place).collect();
        sketch.lines.push(SketchLine { points, tone, is_dashed: matches!(technique, Technique::Tapped) });
        sketch.labels.extend([
            (place(apex), tone, format!("{name}: {:.0} cm high at {:.2} s", apex.y, apex.x)),
            (place(end), tone, format!("{:.0} cm in {air_sec:.2} s", speed_cm_s * air_sec)),
        ]);
        if matches!(technique, Technique::Tapped) {
            continue;
        }
        // A handle's drag comes in seconds along the jump, and centimetres up.
        let along = (start.heading * speed_cm_s).extend(0.0);
        let stretch = move |by: DVec2| {
            let rise_sec = tuning.time_to_apex_sec * (1.0 + by.x / air_sec);
            vec![("Platformer.TimeToApex", rounded(rise_sec, 3).max(0.05))]
        };
        sketch.handles.extend([
            Handle {
                name: "Apex",
                help: "Drag up or down for JumpHeight. Forward or back sets TimeToApex and FallGravity",
                at: place(apex),
                axes: [along, DVec3::Z],
                values: Box::new(move |by| drag_apex(&tuning, by)),
            },
            Handle {
                name: "Landing",
                help: "Drag for the distance. That sets TimeToApex, and keeps the height",
                at: place(end),
                axes: [along, DVec3::ZERO],
                values: Box::new(stretch),
            },
        ]);
    }
    if let Some(spot) = (!now.is_grounded).then(|| landing(then, now)).flatten() {
        let ring = (0..=24).map(|n| spot + (heading(f64::from(n) * 15.0) * BODY_RADIUS_CM).extend(0.5));
        sketch.spot = ring.collect();
    }
    Some(sketch)
}
