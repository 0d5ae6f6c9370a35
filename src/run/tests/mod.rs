//! Whole runs, against values that follow from the rules.

mod arena;
mod building;
mod driving;
mod faults;
mod guard;
mod jumping;
mod lift;
mod parkour;
mod reference;
mod rooms;
mod scene_files;
mod terrain;
mod walking;

pub(crate) use rooms::meshed;

use super::{Plan, Scene, Simulation, built_in};
use crate::cvar::{Origin, Values};
use crate::record::{Detail, Run};
use crate::testing::registry;
use crate::text::Source;
use std::sync::Arc;

pub(crate) const RATES: [u32; 4] = [30, 60, 120, 240];

const LOW: &str = "item: (size: (50, 40, 30), reach: 75, height: 25, health: 1000)";
const STRADDLING: &str = "item: (size: (55, 90, 170), reach: 68, height: 105, health: 1000)";
const HIGH: &str = "item: (size: (30, 30, 60), reach: 60, height: 120, health: 1000)";
const NO_ITEM: &str = "";
const FORWARD: &str = "(at_sec: 0, walk: (1, 0))";

/// From `Name=value` words.
pub(crate) fn values(assignments: &str) -> Values {
    let mut values = Values::defaults(registry().clone());
    for (name, typed) in assignments.split_whitespace().map(|word| word.split_once('=').unwrap()) {
        let id = registry().resolve(name).unwrap();
        values.set(id, registry().get(id).parse(typed).unwrap(), Origin::CommandLine);
    }
    values
}

pub(crate) fn parse(text: &str) -> Scene {
    Scene::from_source(&Source::new("test", text).unwrap(), registry()).unwrap()
}

/// A box between two corners.
pub(crate) fn block(min: [f64; 3], max: [f64; 3]) -> String {
    let [size, at] = [|a: f64, b: f64| b - a, f64::midpoint].map(|f| [0, 1, 2].map(|n| f(min[n], max[n])));
    format!(
        "(shape: Box(size: ({}, {}, {})), at: ({}, {}, {})),",
        size[0], size[1], size[2], at[0], at[1], at[2]
    )
}

/// A wall across the way, from `x` on.
fn across(x: f64, depth: f64, height: f64) -> String {
    block([x, -3000.0, 0.0], [x + depth, 3000.0, height])
}

/// A carrier at the origin of a wide floor.
fn on_floor(carrier: &str, bodies: &str, input: &str, duration_sec: f64) -> Scene {
    actor_on_floor("Carrier", carrier, bodies, input, duration_sec)
}

fn actor_on_floor(actor: &str, fields: &str, bodies: &str, input: &str, duration_sec: f64) -> Scene {
    let floor = block([-6000.0, -6000.0, -20.0], [6000.0, 6000.0, 0.0]);
    let at = if fields.contains("at:") { "" } else { "at: (0, 0, 0)," };
    parse(&format!(
        "Scene(version: 1, duration_sec: {duration_sec}, actor: {actor}({at} {fields}), bodies: [{floor} {bodies}], input: [{input}])"
    ))
}

pub(crate) fn play(scene: &Scene, assignments: &str, hz: u32) -> Simulation {
    Simulation::complete(
        Plan::new(Arc::new(scene.clone()), values(assignments), Some(hz)).unwrap(),
        Detail::Full,
    )
}

pub(crate) fn play_built_in(name: &str, assignments: &str, hz: u32) -> Simulation {
    play(&built_in::named(name, crate::testing::registry()).unwrap(), assignments, hz)
}

impl Simulation {
    pub(crate) fn complete(plan: Plan, detail: Detail) -> Self {
        let mut simulation = Self::new(plan, detail);
        simulation.play_while(|| true);
        simulation
    }
}

impl std::ops::Deref for Simulation {
    type Target = Run;

    fn deref(&self) -> &Run {
        self.run()
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn number(&self, metric: &str) -> f64 {
        self.metric(metric).unwrap_or_else(|| panic!("{metric} has no value"))
    }

    /// Every tick of a signal; NaN where it has no value.
    pub(crate) fn series(&self, name: &str) -> Vec<f64> {
        let track = &self.signals[self.catalog.signal(name).unwrap()];
        (0..self.ticks).map(|tick| track.get(tick).map_or(f64::NAN, f64::from)).collect()
    }

    pub(crate) fn states(&self, name: &str) -> Vec<&str> {
        let band = self.catalog.band(name).unwrap();
        (0..self.ticks).filter_map(|tick| Some(&*self.state(band, tick)?.name)).collect()
    }

    pub(crate) fn reasons(&self, kind: &str) -> Vec<&str> {
        let rules = self.events.iter().map(|event| self.rule(&event.why));
        rules.filter(|rule| rule.kind == kind).map(|rule| &*rule.reason).collect()
    }
}

pub(crate) fn highest(series: &[f64]) -> f64 {
    series.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

pub(crate) fn range(series: &[f64]) -> f64 {
    highest(series) - series.iter().copied().fold(f64::INFINITY, f64::min)
}

macro_rules! assert_near {
    ($found:expr, $expected:expr, $within:expr $(, $($context:tt)+)?) => {{
        let (found, expected): (f64, f64) = ($found, $expected);
        let context = String::new() $(+ &format!($($context)+))?;
        assert!((found - expected).abs() <= $within, "{} is {found}, not {expected} ({context})", stringify!($found));
    }};
}
pub(crate) use assert_near;
