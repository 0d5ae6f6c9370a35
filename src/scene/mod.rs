//! Scene files: an actor, bodies, scripted input and expectations.
//!
//! The actor's type belongs to the mechanics, so a scene is generic over it.

mod body;
mod buttons;
mod field;
mod game;
mod holds;
mod input;
pub(crate) mod level;
mod limits;
mod names;
mod own_metrics;
mod read;
mod times;
mod user_files;
mod when;
mod write;

pub(crate) use body::{Body, BodyKind, Shape};
pub(crate) use buttons::Press;
pub(crate) use field::{Field, Slot};
pub(crate) use game::{
    BuildStamp, GameAbilities, GameBuild, GameInfo, GameSpec, GameSyntax, Heading, Options,
    TIMEOUT_LIMITS_SEC,
};
pub(crate) use holds::{Channel, Hold, TimedInput};
pub(crate) use input::{
    Controls, InputCursor, InputLine, Intent, JUMP, LOOK, fault_of_controls, first_tick_from,
};
pub(crate) use read::{Fault, SceneActor, Spot};
pub(crate) use times::Moment;
pub(crate) use user_files::{UserFile, UserFiles};
pub(crate) use when::{Condition, as_played, line_ticks};
pub(crate) use write::one_line;

use crate::cvar::{CVarId, Registry, Value};
use crate::record::{Allowance, Expectation, HZ_LIMITS, MAX_TICKS, Note, OwnMetric};
use std::collections::BTreeMap;

pub(crate) const DEFAULT_HZ: u32 = 60;
pub(crate) const MAX_DURATION_SEC: f64 = 3600.0;
const MAX_BODIES: usize = 20_000;

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scene<A> {
    version: u32,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub description: String,
    pub duration_sec: f64,
    pub hz: Option<u32>,
    /// The frames a second of a game, which has one for each tick unless this says otherwise.
    pub fps: Option<u32>,
    /// Until this time it plays with its own values, whatever a preset has.
    pub tune_from_sec: Option<f64>,
    /// Its metrics and checks leave out what comes before this time.
    pub measure_from_sec: Option<f64>,
    pub actor: A,
    #[serde(default)]
    pub bodies: Vec<Body>,
    #[serde(default)]
    pub input: Vec<InputLine>,
    /// CVars by name, over the defaults. A preset overrides them.
    #[serde(default)]
    pub values: BTreeMap<String, Value>,
    /// CVars by name, over `values`, until it is tuned. Each is then what it would be with no entry here and no edit.
    #[serde(default)]
    pub lead_in_values: BTreeMap<String, Value>,
    #[serde(default)]
    pub edits: Vec<TimedEdit>,
    /// The user's own metrics, in the order in which they are written.
    #[serde(default, deserialize_with = "own_metrics::deserialize")]
    pub metrics: Vec<OwnMetric>,
    #[serde(default)]
    pub expect: Vec<Expectation>,
    #[serde(default)]
    pub notes: Vec<Note>,
    /// The problems of a game's run that do not fail its checks.
    #[serde(default)]
    pub allow: Vec<Allowance>,
    /// The tuned values that a game's take was saved with. They are a record, and set nothing.
    #[serde(default)]
    pub played_with: BTreeMap<String, Value>,
    /// What the game finds in its user folder, in place of what is in the real one.
    pub user_files: Option<UserFiles>,
}

impl<A> Scene<A> {
    fn with_actor<B>(self, actor: B) -> Scene<B> {
        Scene {
            actor,
            version: self.version,
            name: self.name,
            description: self.description,
            duration_sec: self.duration_sec,
            hz: self.hz,
            fps: self.fps,
            tune_from_sec: self.tune_from_sec,
            measure_from_sec: self.measure_from_sec,
            bodies: self.bodies,
            input: self.input,
            values: self.values,
            lead_in_values: self.lead_in_values,
            edits: self.edits,
            metrics: self.metrics,
            expect: self.expect,
            notes: self.notes,
            allow: self.allow,
            played_with: self.played_with,
            user_files: self.user_files,
        }
    }
}

impl<A: SceneActor> Scene<A> {
    /// Makes the paths in it right for a scene file at `path`, or absolute for one that has no place.
    pub fn relink(&mut self, path: Option<&std::path::Path>) {
        if let Some(game) = self.actor.game_mut() {
            game.relink(path);
        }
        let folder = path.and_then(crate::text::folder_of);
        for body in &mut self.bodies {
            if let Shape::Mesh { path, level: Some(level), .. } = &mut body.shape {
                *path = folder.as_ref().map_or_else(
                    || level.path.to_string_lossy().into(),
                    |folder| crate::text::link_from(folder, &level.path),
                );
            }
        }
    }

    /// Whether the two have the same actor, bodies, metrics and expectations, whatever is played in them.
    pub fn has_same_actor_bodies_and_checks(&self, other: &Self) -> bool {
        (&self.actor, &self.bodies) == (&other.actor, &other.bodies)
            && (&self.metrics, &self.expect) == (&other.metrics, &other.expect)
    }

    fn resolved(&self, registry: &Registry, name: &str, value: &Value) -> Option<(CVarId, Value)> {
        let id = self.find_cvar(registry, name)?;
        Some((id, registry.get(id).validate(value.clone()).ok()?))
    }

    /// The values that it starts with, for the CVars that `registry` has.
    pub fn start_values(&self, registry: &Registry) -> impl Iterator<Item = (CVarId, Value)> {
        self.values.iter().filter_map(|(name, value)| self.resolved(registry, name, value))
    }

    /// Its values until it is tuned, for the CVars that `registry` has.
    pub fn lead_in(&self, registry: &Registry) -> impl Iterator<Item = (CVarId, Value)> {
        self.lead_in_values.iter().filter_map(|(name, value)| self.resolved(registry, name, value))
    }

    /// Its timed edits with their times, for the CVars that `registry` has.
    pub fn timed_values(&self, registry: &Registry) -> impl Iterator<Item = (f64, (CVarId, Value))> {
        // A drag leaves hundreds of edits of one name.
        let mut ids = BTreeMap::new();
        self.edits.iter().filter_map(move |edit| {
            let id = (*ids.entry(&edit.name).or_insert_with(|| self.find_cvar(registry, &edit.name)))?;
            Some((edit.at_sec, (id, registry.get(id).validate(edit.value.clone()).ok()?)))
        })
    }

    /// The names of the CVars that it sets, at its start or later.
    pub fn set_names(&self) -> impl Iterator<Item = &String> {
        self.values.keys().chain(self.lead_in_values.keys()).chain(self.edits.iter().map(|edit| &edit.name))
    }

    /// The `when` of each line of its input that has one, with the line's index.
    pub fn conditions(&self) -> impl Iterator<Item = (usize, &Condition)> {
        self.input.iter().enumerate().filter_map(|(index, line)| Some((index, line.when.as_ref()?)))
    }

    /// The text of every expression that is worked out over its runs, and each signal that its input waits for.
    pub fn expressions(&self) -> impl Iterator<Item = &str> {
        let checked = self.expect.iter().filter_map(|expectation| expectation.metric.as_deref());
        let awaited = self.conditions().map(|(_, condition)| &*condition.signal);
        self.metrics.iter().map(|metric| &*metric.expression).chain(checked).chain(awaited)
    }

    /// Says which build of its game it means, if it has a game.
    pub fn set_build(&mut self, build: Option<GameBuild>) {
        if let Some(game) = self.actor.game_mut() {
            game.build = build;
        }
    }

    /// Allows these problems too.
    pub fn add_allowances(&mut self, more: impl IntoIterator<Item = Allowance>) {
        for allowance in more {
            if !self.allow.contains(&allowance) {
                self.allow.push(allowance);
            }
        }
    }
}

pub(crate) fn duration_field(duration_sec: &mut f64) -> Field<'_> {
    let field = Field::number("duration_sec", "Duration", "s", duration_sec);
    field.within(0.001..=MAX_DURATION_SEC).help("How long the script runs")
}

/// A CVar that changes during the run.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TimedEdit {
    pub at_sec: f64,
    pub name: String,
    pub value: Value,
}

/// For `skip_serializing_if`: what is at its default is left out of a saved scene.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
