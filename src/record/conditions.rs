//! What a run was made under, kept so that it can be shown with no scene, preset or game at hand.

use super::file::{StoredValue, at_most};
use super::report::{Axes, Space};
use super::{Figure, Note, OwnMetric};
use crate::cvar::{CVarId, Declaration, Value, Values};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The values, input and world of a run.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Conditions {
    /// The scene's or the game's name.
    pub title: String,
    /// The CVars that the run reads, and any other that is not at its default.
    #[serde(deserialize_with = "at_most::<_, _, 1_000_000>")]
    pub cvars: Vec<RunCVar>,
    /// Each control that was used, by its name.
    pub input: BTreeMap<String, History>,
    /// The scene's bodies, in the order of their labels.
    #[serde(deserialize_with = "at_most::<_, _, 20_000>")]
    pub bodies: Vec<RunBody>,
    /// Where the camera starts. A game that reports no player asks for no view.
    pub view: Option<View>,
    #[serde(deserialize_with = "at_most::<_, _, { super::expression::MAX_OWN_METRICS }>")]
    pub own_metrics: Vec<OwnMetric>,
    #[serde(default, deserialize_with = "at_most::<_, _, { super::note::MAX_NOTES }>")]
    pub notes: Vec<Note>,
    /// Which way the axes of its game point.
    #[serde(default)]
    pub axes: Axes,
    /// The first tick that its metrics and checks take in.
    #[serde(default)]
    pub measure_from_tick: usize,
    /// What became of each line of input that has a `when`, up to the first that never took over.
    #[serde(default, deserialize_with = "at_most::<_, _, 1024>")]
    pub waits: Vec<super::Wait>,
    /// The unit of its game's lengths, if that has named one.
    #[serde(default)]
    pub unit: String,
    #[serde(default)]
    pub provenance: Provenance,
    /// The names of the signals that are a log's X, Y and any Z.
    #[serde(default, deserialize_with = "at_most::<_, _, 3>")]
    pub position_signals: Vec<String>,
}

/// How a run came to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) enum Provenance {
    /// A scene or a game played it.
    #[default]
    Played,
    /// It was read from a play log.
    Log,
    /// The user drew its curves.
    Drawn,
}

impl Conditions {
    /// The unit and the axes that its game measures in.
    pub fn space(&self) -> Space {
        Space::new(self.axes, &self.unit)
    }

    /// The CVar that a name means: by its full name in any letter case, or else by its last part.
    pub fn cvar(&self, name: &str) -> Option<&RunCVar> {
        let by_short_name = || self.cvars.iter().find(|cvar| cvar.short_name().eq_ignore_ascii_case(name));
        self.cvars.iter().find(|cvar| cvar.name.eq_ignore_ascii_case(name)).or_else(by_short_name)
    }
}

/// A value over time: what it became on each tick when it changed, in order.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct History(pub(super) Vec<Change>);

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(super) struct Change {
    pub tick: usize,
    #[serde(with = "StoredValue")]
    value: Value,
}

impl History {
    /// Notes the value from `tick` on. Ticks are given in order.
    pub fn set(&mut self, tick: usize, value: Value) {
        self.0.pop_if(|last| last.tick == tick);
        if self.last() != Some(&value) {
            self.0.push(Change { tick, value });
        }
    }

    /// The value in force on a tick, if there was one yet.
    pub fn at(&self, tick: usize) -> Option<&Value> {
        self.0[..self.0.partition_point(|change| change.tick <= tick)].last().map(|change| &change.value)
    }

    /// The values in force on these ticks, in order.
    pub fn during(&self, ticks: std::ops::Range<usize>) -> impl Iterator<Item = &Value> {
        let first = self.0.partition_point(|change| change.tick <= ticks.start).saturating_sub(1);
        self.0[first..].iter().take_while(move |change| change.tick < ticks.end).map(|change| &change.value)
    }

    /// Each tick on which it changed, with what it became.
    pub fn changes(&self) -> impl Iterator<Item = (usize, &Value)> {
        self.0.iter().map(|change| (change.tick, &change.value))
    }

    /// Whether it has one value from the first tick on.
    pub fn is_constant(&self) -> bool {
        self.0.last().is_none_or(|last| last.tick == 0)
    }

    pub fn last(&self) -> Option<&Value> {
        self.0.last().map(|change| &change.value)
    }

    /// Starts again from tick 0, with the value that it ended on.
    pub fn keep_only_last(&mut self) {
        self.0 = self.0.pop().map(|last| Change { tick: 0, ..last }).into_iter().collect();
    }

    /// The tick of the last change, not counting the first value.
    pub fn changed_on(&self) -> Option<usize> {
        self.0.iter().skip(1).next_back().map(|change| change.tick)
    }
}

/// A CVar as a run had it.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct RunCVar {
    pub name: String,
    pub unit: String,
    #[serde(with = "StoredValue")]
    pub default: Value,
    /// Whether the scene or the game reads it.
    pub is_read: bool,
    pub history: History,
}

impl RunCVar {
    /// A CVar that holds `value` from `tick` on.
    pub fn new(cvar: &Declaration, is_read: bool, tick: usize, value: Value) -> Self {
        let name = cvar.name.clone();
        let unit = cvar.unit.clone();
        let default = cvar.default.clone();
        Self { name, unit, default, is_read, history: History(vec![Change { tick, value }]) }
    }

    /// The CVars of `values` that are `read`, and then any other that is not at its default.
    pub fn list(values: &Values, read: &[CVarId]) -> Vec<Self> {
        let registry = values.registry();
        let is_read: BTreeSet<_> = read.iter().collect();
        let others =
            registry.iter().filter(|(id, cvar)| *values.get(*id) != cvar.default && !is_read.contains(id));
        let ids = read.iter().copied().chain(others.map(|(id, _)| id));
        ids.map(|id| Self::new(registry.get(id), is_read.contains(&id), 0, values.get(id).clone())).collect()
    }

    /// Those of `cvars` that are read and start off their defaults, as words for a title.
    pub fn describe_changed<'a>(cvars: impl IntoIterator<Item = &'a Self>) -> String {
        let changed = cvars.into_iter().filter(|cvar| cvar.is_read && *cvar.at(0) != cvar.default);
        let words = changed
            .map(|cvar| format!("{} {} {}", cvar.short_name(), cvar.at(0), cvar.unit).trim_end().to_owned());
        Some(words.collect::<Vec<_>>().join(", "))
            .filter(|text| !text.is_empty())
            .unwrap_or("default values".into())
    }

    /// The part of the name after the last dot.
    pub fn short_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// Its value on a tick. Before a game had declared it, that is its default.
    pub fn at(&self, tick: usize) -> &Value {
        self.history.at(tick).unwrap_or(&self.default)
    }
}

/// One of a scene's bodies, as it is drawn.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct RunBody {
    pub role: BodyRole,
    /// Where it starts, in centimetres.
    pub position: Vec3,
    pub rotation: Quat,
    /// Its boxes and wedges about its own origin. A level has one, its bounds.
    #[serde(deserialize_with = "at_most::<_, _, 1024>")]
    pub pieces: Vec<Figure>,
    pub mesh: Option<Arc<Mesh>>,
    /// The ticks on which it is there, unless that is all of them.
    #[serde(default)]
    pub ticks: Option<std::ops::Range<usize>>,
}

/// What a body is to the viewer.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum BodyRole {
    Fixed,
    Climbable,
    Prop,
    Pawn,
    Volume,
}

/// A level's triangles, in centimetres and counter-clockwise from outside.
#[derive(Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Mesh {
    pub triangles: Vec<[Vec3; 3]>,
    /// For each triangle, bit n is set if the edge from corner n lies inside a smooth surface.
    pub inner_edges: Vec<u8>,
}

/// Where the camera starts, from the actor.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct View {
    /// The way that it looks.
    pub yaw_deg: f32,
    /// How far it looks down.
    pub pitch_deg: f32,
    pub distance_cm: f32,
    pub follows: Follows,
}

/// What the camera keeps in view.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum Follows {
    Actor,
    /// The actor from behind: the yaw turns with it, and sways by the signal of this index.
    Chase(usize),
    /// The whole scene, which is always in view.
    Nothing,
    /// The actor of a 2D game, from straight ahead. Its centimetres are pixels.
    Flat,
}
