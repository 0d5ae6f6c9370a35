//! The lines of a game's own code that ran on each tick, and what they explain.
//!
//! A driver puts tracepoints in a copy of the code, and describes them in a [`CodeMap`]. A tick then reports an
//! [`Entry`] each time that one is passed. `cause` and `refusal` read those as they come, and the [`Trace`] keeps them.

mod cause;
mod code_map;
mod flags;
mod lines;
mod parting;
mod presses;
mod refusal;
mod value;
mod variables;
mod writer;

pub(crate) use cause::Subject;
pub(crate) use code_map::{CodeMap, Effect, Exit, Guard, Logic, PressUse, Sense};
pub(crate) use lines::RanLine;
pub(crate) use parting::Parting;
pub(crate) use value::TracedValue;
pub(crate) use variables::ScriptVariable;
pub(super) use writer::{Blame, TraceWriter};

use super::MAX_TICKS;
use super::file::at_most;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

/// How many of an enum's values a tracepoint has the names of.
pub(crate) const MAX_CHOICES: usize = 256;

/// A tracepoint's place among those of its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub(crate) struct PointId(pub u32);

/// The place of some tracepoints, which together explain an event or a cast, among a trace's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct CauseId(u32);

/// What a tracepoint reports.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum PointKind {
    /// That a function has been entered.
    Function,
    /// The value of a function's parameter.
    Parameter,
    /// That a statement is about to run.
    Statement,
    /// The value that a variable or a property has after it was assigned to.
    Assignment { target: String },
    /// Whether a condition held, or the value that is matched.
    Test,
    /// Whether one side of an `and` or an `or` held, in this test or assignment.
    Part(PointId),
    /// The value on one side of this comparison.
    Operand { of: PointId, operator: String },
    /// The place of a cast. It is never passed.
    Cast,
}

/// A place in a game's code that reports each time it runs.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Tracepoint {
    /// As the engine spells it.
    pub file: Arc<str>,
    pub line: u32,
    pub function: Arc<str>,
    pub kind: PointKind,
    /// Its code, on one line.
    pub code: String,
    /// The usual names of the CVars that this code reads or holds.
    #[serde(deserialize_with = "at_most::<_, _, 64>")]
    pub cvars: Vec<String>,
    /// The names of its whole values, where those are an enum's.
    #[serde(deserialize_with = "at_most::<_, _, MAX_CHOICES>")]
    pub choices: Vec<(i64, String)>,
}

impl Tracepoint {
    /// Its file's name and its line, as in `player.gd:98`.
    pub fn location(&self) -> String {
        format!("{}:{}", file_name(&self.file), self.line)
    }

    /// A value of it in words.
    pub fn spell(&self, value: &TracedValue) -> String {
        let choice = self.choices.iter().find(|(number, _)| TracedValue::Int(*number) == *value);
        choice.map_or_else(|| value.to_string(), |(_, name)| name.clone())
    }
}

/// The last part of a script's path.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// One passing of a tracepoint.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Entry {
    pub point: PointId,
    pub value: TracedValue,
    pub bearing: Bearing,
}

/// What some code that ran has to do with the player.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum Bearing {
    None,
    /// An object of the player's ran it.
    Players,
    /// It changed the player's place or velocity, whoever ran it.
    MovedPlayer,
}

impl Bearing {
    pub fn is_on_player(self) -> bool {
        self != Self::None
    }
}

/// A tracepoint that has run.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
struct RanPoint {
    point: Tracepoint,
    /// A bit for each tick, set if it ran on that.
    #[serde(deserialize_with = "at_most::<_, _, { MAX_TICKS.div_ceil(64) }>")]
    ticks: Vec<u64>,
}

impl RanPoint {
    fn ticks(&self) -> impl Iterator<Item = usize> {
        let of_word = |(place, word): (usize, &u64)| {
            let word = *word;
            (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| place * 64 + bit)
        };
        self.ticks.iter().enumerate().filter(|(_, word)| **word != 0).flat_map(of_word)
    }
}

/// A script that was played as it is.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Untraced {
    pub file: String,
    /// Why, as a clause.
    pub cause: String,
}

impl std::fmt::Display for Untraced {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} is played as it is, with no trace: {}", self.file, self.cause)
    }
}

impl super::Run {
    /// This run with all that was learnt by playing it again with its code traced.
    pub fn with_trace_of(&self, traced: Self) -> Self {
        let Self { names, rules, counts_before, events, folds, queries, trace, .. } = traced;
        Self { names, rules, counts_before, events, folds, queries, trace, ..self.clone() }
    }
}

/// What a game's code did in a run. A run that was not traced has an empty one.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Trace {
    points: BTreeMap<PointId, RanPoint>,
    /// The first tick whose entries are kept. A long run keeps only those around one tick.
    first_tick: usize,
    #[serde(deserialize_with = "at_most::<_, _, MAX_TICKS>")]
    entries: Vec<Vec<Entry>>,
    #[serde(deserialize_with = "at_most::<_, _, 1_000_000>")]
    causes: Vec<Vec<PointId>>,
    #[serde(deserialize_with = "at_most::<_, _, 1_000_000>")]
    pub untraced: Vec<Untraced>,
}

impl Trace {
    /// The ticks whose lines it has the values of.
    pub fn kept_ticks(&self) -> Range<usize> {
        self.first_tick..self.first_tick + self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// This with the values of some ticks alone.
    pub fn cut_to(mut self, ticks: Range<usize>) -> Self {
        self.entries.truncate(ticks.end.saturating_sub(self.first_tick));
        let dropped = ticks.start.saturating_sub(self.first_tick).min(self.entries.len());
        self.entries.drain(..dropped);
        Self { first_tick: self.first_tick + dropped, ..self }
    }

    /// Estimates the memory in use.
    pub fn bytes(&self) -> usize {
        let of_point =
            |ran: &RanPoint| size_of::<RanPoint>() + ran.point.code.len() + size_of_val(&ran.ticks[..]);
        self.entries
            .iter()
            .map(|entries| writer::bytes_of(entries))
            .chain(self.points.values().map(of_point))
            .sum()
    }

    fn entries(&self, tick: usize) -> &[Entry] {
        tick.checked_sub(self.first_tick).and_then(|place| self.entries.get(place)).map_or(&[], Vec::as_slice)
    }

    fn point(&self, id: PointId) -> &Tracepoint {
        &self.points[&id].point
    }

    /// Each tracepoint that has run, in the order of the code.
    pub fn points(&self) -> impl Iterator<Item = &Tracepoint> {
        self.points.values().map(|ran| &ran.point)
    }

    /// The tracepoints that explain an event or a cast, the most direct first.
    pub fn cause(&self, id: CauseId) -> impl Iterator<Item = &Tracepoint> + Clone {
        self.causes.get(id.0 as usize).into_iter().flatten().map(|point| self.point(*point))
    }

    /// Whether an object of the player's has run a function of a script, on the ticks that are kept.
    pub fn is_players_script(&self, file: &str) -> bool {
        let starts = self
            .points
            .iter()
            .filter(|(_, ran)| ran.point.kind == PointKind::Function && *ran.point.file == *file);
        let ids: BTreeSet<_> = starts.map(|(id, _)| *id).collect();
        self.entries.iter().flatten().any(|entry| entry.bearing.is_on_player() && ids.contains(&entry.point))
    }

    /// Every tick on which a line ran, in order.
    pub fn ticks_of_line(&self, file: &str, line: u32) -> Vec<usize> {
        let on_line = self.points.values().filter(|ran| ran.point.line == line && *ran.point.file == *file);
        let mut ticks: Vec<_> = on_line.flat_map(RanPoint::ticks).collect();
        ticks.sort_unstable();
        ticks.dedup();
        ticks
    }

    /// The usual names of the CVars that were read on this tick or later.
    pub fn cvars_read_from(&self, first_tick: usize) -> BTreeSet<&str> {
        let has_cvars = self.points.values().filter(|ran| !ran.point.cvars.is_empty());
        let late = has_cvars.filter(|ran| ran.ticks().any(|tick| tick >= first_tick));
        late.flat_map(|ran| &ran.point.cvars).map(String::as_str).collect()
    }

    /// The value that a script's variable was last given by the end of each tick that is kept.
    fn values_of(&self, file: &str, variable: &str) -> Vec<Option<&TracedValue>> {
        let is_meant = |point: &Tracepoint| match &point.kind {
            PointKind::Assignment { target } => target == variable,
            PointKind::Parameter => point.code == variable,
            _ => false,
        };
        let meant = self.points.iter().filter(|(_, ran)| *ran.point.file == *file && is_meant(&ran.point));
        let ids: BTreeSet<_> = meant.map(|(id, _)| *id).collect();
        let mut held = None;
        let mut values = Vec::new();
        for entries in &self.entries {
            let given = entries.iter().filter(|entry| ids.contains(&entry.point));
            // Of several objects with one script, the player is the one of interest.
            held = given.max_by_key(|entry| entry.bearing.is_on_player()).map(|entry| &entry.value).or(held);
            values.push(held);
        }
        values
    }

    /// Whether it fits a run of this many ticks, and names only tracepoints that it has.
    pub(super) fn is_sound(&self, ticks: usize) -> bool {
        let entries = self.entries.iter().flatten().map(|entry| &entry.point);
        let is_short = |ran: &RanPoint| ran.ticks.len() <= ticks.div_ceil(64) && ran.point.code.len() <= 4000;
        self.first_tick <= ticks
            && self.kept_ticks().end <= ticks
            && self.points.values().all(is_short)
            && self.causes.iter().all(|points| points.len() <= 1000)
            && entries.chain(self.causes.iter().flatten()).all(|id| self.points.contains_key(id))
    }
}
