//! Random items through random rooms, as boxes and as meshes.
//!
//! `ROOMS=FIRST..END` runs other seeds, and prints a failing room's scene if it is the only one.

mod build;
mod judge;
mod jumping;

pub(crate) use build::meshed;

use super::*;
use crate::cvar::Value;
use crate::record::Role;
use crate::scene::{BodyKind, Intent};
use build::{Dice, HALF_ROOM_CM};
use glam::{DVec2, DVec3};
use judge::Judge;
use rayon::prelude::*;

/// A promise that a room has broken, and how.
type Broken = (&'static str, String);

const MESH_AS_BOXES: &str = "a mesh gives what its boxes give";

fn require(holds: bool, promise: &'static str, how: impl FnOnce() -> String) -> Result<(), Broken> {
    if holds { Ok(()) } else { Err((promise, how())) }
}

fn feet(run: &Simulation) -> DVec3 {
    run.actor(run.ticks - 1).unwrap().centre.as_dvec3() - DVec3::Z * 88.0
}

fn trail(run: &Simulation) -> Vec<DVec3> {
    let [x, y, z] = ["x_cm", "y_cm", "z_cm"].map(|name| run.series(name));
    (0..x.len()).map(|tick| DVec3::new(x[tick], y[tick], z[tick])).collect()
}

fn lifts_cm(run: &Simulation) -> Vec<f64> {
    run.catalog.signal("lift_cm").map_or_else(|| vec![0.0; run.ticks], |_| run.series("lift_cm"))
}

fn push(run: &mut Simulation, walk: DVec2, ticks: u32) {
    (0..ticks).for_each(|_| run.step_with(Intent { walk: walk.into(), ..Intent::default() }));
}

fn stays_outside(run: &Simulation, judge: &Judge) -> Result<(), Broken> {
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
fn comes_to_rest(run: &mut Simulation, hz: u32) -> Result<(), Broken> {
    let mut wander = (0.0, 0.0);
    let walk = DVec2::from(run.intent().walk);
    let rests = (0..6).any(|_| {
        push(run, walk, hz);
        let lifts = lifts_cm(run);
        let second = run.ticks - hz as usize..run.ticks;
        let path: Vec<_> = second.clone().map(|tick| run.actor(tick).unwrap().centre.as_dvec3()).collect();
        let lifts = &lifts[second];
        let (net_cm, bob_cm) = (path[0].distance(path[path.len() - 1]), range(lifts).max(0.0));
        wander = (path.windows(2).map(|pair| pair[0].distance(pair[1])).sum(), bob_cm);
        wander.0 <= 0.1 + 1.5 * net_cm && (net_cm > 1.0 || bob_cm < 0.05)
    });
    require(rests, "a steady push comes to rest", || {
        format!("it wanders {} cm and bobs {} cm", wander.0, wander.1)
    })
}

/// The body retraces its steps to where it last landed.
fn walks_back(run: &mut Simulation, hz: u32) -> Result<(), Broken> {
    let landed =
        run.states("footing").iter().rposition(|state| *state == "falling").map_or(0, |tick| tick + 1);
    let mut crumbs = trail(run).split_off(landed);
    ["Move.Acceleration", "Move.Braking"]
        .iter()
        .for_each(|name| run.set(registry().find(name).unwrap(), Value::Float(1e6)));
    run.set(registry().find("Move.WalkSpeed").unwrap(), Value::Float(f64::from(hz) * 5.0));
    let mut tries = 0;
    while let Some(crumb) = crumbs.last().copied() {
        let to = crumb - feet(run);
        // A crumb may be passed at a little distance, so long as an earlier one is then reached.
        if to.truncate().length() < 0.02 || tries >= 12 && to.truncate().length() < 40.0 {
            (tries, _) = (0, crumbs.pop());
            continue;
        }
        tries += 1;
        require(tries < 40, "what is walked into is walked out of", || {
            format!("at {} for {crumb}, tick {}", feet(run), landed + crumbs.len())
        })?;
        push(run, (to.truncate() / 5.0).clamp_length_max(1.0), 1);
    }
    Ok(())
}

/// Unless it has fallen into a hole, the carrier can leave by walking or turning.
fn gets_away(run: &mut Simulation, hz: u32) -> Result<(), Broken> {
    let (start, has_fallen) = (feet(run), run.states("footing").contains(&"falling"));
    let leaves = (0..16).any(|way| {
        let (way_deg, turns) = (f64::from(way) * 45.0 + 22.5 * f64::from(way / 8), way >= 8);
        let intent = Intent {
            walk: crate::physics::heading(way_deg).into(),
            face_deg: turns.then_some(way_deg),
            ..Intent::default()
        };
        (0..hz / 2).for_each(|_| run.step_with(intent));
        feet(run).distance(start) > 10.0
    });
    let is_standing = run.states("footing").last() == Some(&"grounded");
    require(leaves || has_fallen && is_standing, "the carrier can back away", || format!("at {start}"))
}

fn try_room(seed: u64, prints: bool) -> Result<(), Broken> {
    let dice = &mut Dice(fastrand::Rng::with_seed(seed));
    let (scene, hz) = (build::room(dice), [30, 30, 45, 45, 60, 60, 120, 240][dice.0.usize(0..8)]);
    let values = format!("WalkSpeed={} BounceSpin={}", dice.0.u32(200..700), dice.0.u32(0..40));
    if prints {
        println!("// --hz {hz} --set {}\n{}", values.replace(' ', " --set "), scene.to_ron());
    }
    let (judge, mesh) =
        (Judge::of(&scene), meshed(scene.clone(), if seed.is_multiple_of(2) { 1 } else { 5 }));
    let has_props = scene.bodies.iter().any(|body| matches!(body.kind, BodyKind::Prop { .. }));
    let mut runs = [&scene, &mesh].map(|own| play(own, &values, hz));

    // Later, rounding may have sent the two different ways round something.
    let first_leg = (build::LEG_SEC * f64::from(hz)) as usize;
    let apart_cm = trail(&runs[0])[first_leg].distance(trail(&runs[1])[first_leg]);
    let is_same = require(has_props || apart_cm < 1.0, MESH_AS_BOXES, || format!("{apart_cm} cm apart"));
    for (run, form) in runs.iter_mut().zip(["boxes", "mesh"]) {
        let is_empty_handed = run.metric("item_health").is_none();
        let kept = match (has_props, is_empty_handed) {
            (true, _) => Ok(()),
            (false, true) => comes_to_rest(run, hz).and_then(|()| walks_back(run, hz)),
            (false, false) => comes_to_rest(run, hz),
        };
        let kept = kept.and_then(|()| gets_away(run, hz));

        stays_outside(run, &judge).and(kept).map_err(|(promise, how)| (promise, format!("{form}: {how}")))?;
    }
    is_same
}

#[test]
fn the_walker_keeps_its_promises_in_random_rooms() {
    try_rooms(try_room);
}

#[test]
fn a_body_pinched_between_a_steep_step_and_a_sloping_ceiling_backs_away() {
    for seed in [11159, 14360] {
        let broken = try_room(seed, false).err().filter(|(promise, _)| *promise != MESH_AS_BOXES);
        assert_eq!(broken, None, "room {seed}");
    }
}

#[test]
fn the_walker_keeps_its_promises_with_random_jumping() {
    try_rooms(jumping::try_room);
}

fn try_rooms(try_room: fn(u64, bool) -> Result<(), Broken>) {
    let asked = std::env::var("ROOMS").unwrap_or("0..200".into());
    let [first, end] =
        <[&str; 2]>::from(asked.split_once("..").unwrap()).map(|seed| seed.parse::<u64>().unwrap());
    let mut broken: Vec<_> = (first..end)
        .into_par_iter()
        .filter_map(|seed| Some((try_room(seed, end - first == 1).err()?, seed)))
        .collect();
    broken.sort_by_key(|((promise, _), seed)| (*promise, *seed));
    for same in broken.chunk_by(|a, b| a.0.0 == b.0.0) {
        println!("{} of {} rooms break: {}", same.len(), end - first, same[0].0.0);
        same.iter().take(8).for_each(|((_, how), seed)| println!("  {seed}: {how}"));
    }
    // A glancing touch on rubble can go either way, and does in about one room in a hundred.
    let strays = broken.iter().filter(|((promise, _), _)| *promise == MESH_AS_BOXES).count();
    assert_eq!(strays, broken.len());
    assert!(strays as u64 * 50 <= end - first, "over 2% of the meshes stray from their boxes");
}
