//! Random items through random rooms, as boxes and as meshes.
//!
//! `ROOMS=FIRST..END` runs other seeds, and prints a failing room's scene if it is the only one.

mod build;
mod carrying;
mod judge;
mod jumping;
mod likeness;
mod pinned;
mod promises;

pub(crate) use build::meshed;

use super::*;
use crate::scene::{BodyKind, Intent};
use build::Dice;
use glam::{DVec2, DVec3};
use judge::Judge;
use promises::{comes_to_rest, gets_away, stays_outside};
use rayon::prelude::*;

/// A promise that a room has broken, and how.
type Broken = (&'static str, String);

/// What a room has been shown to hold that no walker could keep the plain promise against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Limit {
    /// A stride crossed a hole that shorter strides fall into.
    HoleWithinStride,
    /// Whether a hit was an impact hung on which body a face belongs to, which one mesh does not say.
    BodyOfFace,
    /// The boxes go the mesh's way too, once they are moved as far as rounding moves a mesh.
    Rounding,
    /// They do so once they are moved within the skin. A box and a face each keep that along their own
    /// planes, so one may feel a corner that the other just misses.
    Skin,
}

/// The limits that a room has met, or the first promise that it has broken.
type Outcome = Result<Vec<Limit>, Broken>;

fn require(holds: bool, promise: &'static str, how: impl FnOnce() -> String) -> Result<(), Broken> {
    if holds { Ok(()) } else { Err((promise, how())) }
}

fn feet(run: &Simulation) -> DVec3 {
    run.actor(run.ticks - 1).unwrap().centre.as_dvec3() - DVec3::Z * crate::physics::BODY_HEIGHT_CM / 2.0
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

fn has_props(scene: &Scene) -> bool {
    scene.bodies.iter().any(|body| matches!(body.kind, BodyKind::Prop { .. }))
}

/// The room as one mesh. Every other seed has its faces cut up.
fn mesh_of(scene: &Scene, seed: u64) -> Scene {
    meshed(scene.clone(), if seed.is_multiple_of(2) { 1 } else { 5 })
}

#[test]
fn the_walker_keeps_its_promises_in_random_rooms() {
    try_rooms(carrying::try_room);
}

#[test]
fn the_walker_keeps_its_promises_with_random_jumping() {
    try_rooms(|seed, prints| jumping::try_room(seed, prints).map(|()| Vec::new()));
}

fn try_rooms(try_room: fn(u64, bool) -> Outcome) {
    let asked = std::env::var("ROOMS").unwrap_or("0..200".into());
    let [first, end] =
        <[&str; 2]>::from(asked.split_once("..").unwrap()).map(|seed| seed.parse::<u64>().unwrap());
    let count = end - first;
    let outcomes: Vec<_> =
        (first..end).into_par_iter().map(|seed| (seed, try_room(seed, count == 1))).collect();
    let mut limits = Vec::new();
    let mut broken = Vec::new();
    for (seed, outcome) in outcomes {
        match outcome {
            Ok(met) => limits.extend(met),
            Err((promise, how)) => broken.push((promise, seed, how)),
        }
    }
    limits.sort();
    for same in limits.chunk_by(|a, b| a == b) {
        println!("{} of {count} rooms meet a limit: {:?}", same.len(), same[0]);
    }
    broken.sort();
    for same in broken.chunk_by(|a, b| a.0 == b.0) {
        println!("{} of {count} rooms break: {}", same.len(), same[0].0);
        same.iter().take(20).for_each(|(_, seed, how)| println!("  {seed}: {how}"));
    }
    assert!(broken.is_empty(), "{} of {count} rooms break a promise", broken.len());
}
