//! What the walker promises in any room. Most checks play on from where the run has got to.

use super::*;
use crate::cvar::Value;
use crate::physics::BODY_RADIUS_CM;
use crate::record::Role;
use build::HALF_ROOM_CM;

/// Broken by a body that cannot retrace its steps from a place below them.
pub(super) const KEEPS_TO_TRAIL: &str = "a body that walks back keeps to its trail";
const WALKS_BACK: &str = "what is walked into is walked out of";

/// A place on the trail is reached from this near.
const REACHED_CM: f64 = 0.02;
/// After `TRIES_TO_PASS` ticks, it may be passed from this near.
const PASSED_CM: f64 = 40.0;
/// The trail's start cannot be passed, and the body must get this near to it.
const BACK_CM: f64 = 1.0;
const TRIES_TO_PASS: u32 = 12;
const MAX_TRIES: u32 = 40;
/// Feet this far below the trail have left it.
const UNDER_TRAIL_CM: f64 = 5.0;

/// Neither the body nor the item is ever in a solid or out of the room.
pub(super) fn stays_outside(run: &Simulation, judge: &Judge) -> Result<(), Broken> {
    let changed = (0..run.ticks).filter(|tick| *tick == 0 || run.figures(*tick) != run.figures(tick - 1));
    for (tick, figure) in changed.flat_map(|tick| run.figures(tick).iter().map(move |own| (tick, own))) {
        let (promise, depth_cm) = match figure.role {
            Role::Actor => ("the body stays outside", 0.1),
            Role::Held => ("the item stays outside", 0.5),
            _ => continue,
        };
        let is_in_room =
            figure.centre.truncate().abs().max_element() < HALF_ROOM_CM as f32 && figure.centre.z > 0.0;
        require(is_in_room, promise, || format!("out of the room on tick {tick}"))?;
        judge
            .entered(figure, depth_cm)
            .map_or(Ok(()), |body| Err((promise, format!("in body {body} on tick {tick}"))))?;
    }
    let lift_cm = highest(&lifts_cm(run));
    require(lift_cm <= 60.01, "the lift keeps to MaxRise", || format!("{lift_cm} cm"))
}

/// Under a steady push it may slide on or stop, but not go to and fro.
pub(super) fn comes_to_rest(run: &mut Simulation, hz: u32) -> Result<(), Broken> {
    let walk = DVec2::from(run.intent().walk);
    let mut how = String::new();
    for _ in 0..6 {
        push(run, walk, hz);
        let second = run.ticks - hz as usize..run.ticks;
        let path: Vec<_> = second.clone().map(|tick| run.actor(tick).unwrap().centre.as_dvec3()).collect();
        let net_cm = path[0].distance(path[path.len() - 1]);
        let wander_cm: f64 = path.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let lifts = &lifts_cm(run)[second];
        let bob_cm = range(lifts).max(0.0);
        // The item of a carrier that creeps along a wall may follow a slope, which takes it one way only.
        let follows_slope = bob_cm <= net_cm && (lifts.is_sorted() || lifts.iter().rev().is_sorted());
        if wander_cm <= 0.1 + 1.5 * net_cm && (net_cm > 1.0 || bob_cm < 0.05 || follows_slope) {
            return Ok(());
        }
        how = format!("it wanders {wander_cm} cm and bobs {bob_cm} cm");
    }
    Err(("a steady push comes to rest", how))
}

/// The body retraces its steps to where it last landed, in strides of at most `stride_cm`.
pub(super) fn walks_back(run: &mut Simulation, hz: u32, stride_cm: f64) -> Result<(), Broken> {
    let landed = last_fall(run).map_or(0, |tick| tick + 1);
    let way_in = trail(run).split_off(landed);
    let mut crumbs = way_in.clone();
    ["Move.Acceleration", "Move.Braking"]
        .iter()
        .for_each(|name| run.set(registry().find(name).unwrap(), Value::Float(1e6)));
    run.set(registry().find("Move.WalkSpeed").unwrap(), Value::Float(f64::from(hz) * stride_cm));
    let mut tries = 0;
    while let Some(crumb) = crumbs.last().copied() {
        let to = crumb - feet(run);
        let away_cm = to.truncate().length();
        let passed_cm = if crumbs.len() == 1 { BACK_CM } else { PASSED_CM };
        if away_cm < REACHED_CM || (tries >= TRIES_TO_PASS && away_cm < passed_cm) {
            tries = 0;
            crumbs.pop();
            continue;
        }
        tries += 1;
        if tries == MAX_TRIES {
            let promise = if is_under(&way_in, feet(run)) { KEEPS_TO_TRAIL } else { WALKS_BACK };
            return Err((promise, format!("at {} for {crumb}, tick {}", feet(run), landed + crumbs.len())));
        }
        push(run, (to.truncate() / stride_cm).clamp_length_max(1.0), 1);
    }
    Ok(())
}

/// The last tick on which the body fell.
fn last_fall(run: &Simulation) -> Option<usize> {
    run.states("footing").iter().rposition(|state| *state == "falling")
}

/// Whether the feet are well below the nearest place on a trail.
fn is_under(trail: &[DVec3], feet: DVec3) -> bool {
    let across_cm = |place: &&DVec3| place.truncate().distance(feet.truncate());
    let nearest = trail.iter().min_by(|a, b| across_cm(a).total_cmp(&across_cm(b)));
    nearest.is_some_and(|place| place.z > feet.z + UNDER_TRAIL_CM)
}

/// Whether the carrier gets clear of where it is, by walking or by turning and walking.
pub(super) fn leaves(run: &mut Simulation, hz: u32) -> bool {
    let start = feet(run);
    (0..16).any(|way| {
        let way_deg = f64::from(way) * 45.0 + 22.5 * f64::from(way / 8);
        let intent = Intent {
            walk: crate::physics::heading(way_deg).into(),
            face_deg: (way >= 8).then_some(way_deg),
            ..Intent::default()
        };
        (0..hz / 2).for_each(|_| run.step_with(intent));
        feet(run).distance(start) > 10.0
    })
}

/// Whether the body has fallen, and since then has not got its own width from where it landed.
fn is_in_hole(run: &Simulation) -> bool {
    last_fall(run).is_some_and(|tick| {
        let places = &trail(run)[tick..];
        places.iter().all(|place| place.truncate().distance(places[0].truncate()) < 2.0 * BODY_RADIUS_CM)
    })
}

/// Unless it has fallen into a hole, the carrier can leave.
pub(super) fn gets_away(run: &mut Simulation, hz: u32) -> Result<(), Broken> {
    let start = feet(run);
    let was_in_hole = is_in_hole(run);
    let has_left = leaves(run, hz);
    let is_standing = run.states("footing").last() == Some(&"grounded");
    require(has_left || (was_in_hole && is_standing), "the carrier can back away", || format!("at {start}"))
}
