//! What the user played by hand.

mod replay;

pub(crate) use replay::released;

use super::{Plan, Simulation};
use crate::cvar::{CVarId, Value, Values};
use crate::record::{Allowance, Expectation, Note, OwnMetric, Run, Wait};
use crate::scene::{InputLine, Intent, Moment, TimedEdit, UserFiles, first_tick_from, line_ticks};
use std::collections::BTreeMap;

/// Input and timed edits that stand in for a scene's script.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub(crate) struct Take {
    pub hz: u32,
    pub ticks: usize,
    pub input: Vec<InputLine>,
    edits: Vec<TimedEdit>,
    /// What each edited CVar started at.
    start_values: BTreeMap<String, Value>,
    #[serde(default)]
    pub notes: Vec<Note>,
    /// The subjects of those of the scene's checks that were written for this take, and not for the script.
    #[serde(default)]
    pub checked: Vec<String>,
    /// The problems that a game had as it was played.
    #[serde(default)]
    pub allow: Vec<Allowance>,
    /// What a game found in its user folder.
    #[serde(default)]
    pub user_files: Option<UserFiles>,
    #[serde(default)]
    pub name: String,
    /// What each CVar was as it began. A project's own values move on, and its moment must still be reached.
    #[serde(default)]
    own_values: BTreeMap<String, Value>,
    #[serde(default)]
    pub moment: Option<Moment>,
    /// Its own checks, which take the place of the scene's on the same subjects.
    #[serde(default)]
    pub expect: Vec<Expectation>,
    /// The user's metrics when those were written. They stand in for any that the scene has lost.
    #[serde(default)]
    pub metrics: Vec<OwnMetric>,
    /// Whether the user has trimmed it or edited its presses.
    #[serde(default)]
    pub is_reworked: bool,
}

impl Take {
    /// Some input, with no edits.
    pub fn of_input(hz: u32, ticks: usize, input: Vec<InputLine>) -> Self {
        Self {
            hz,
            ticks,
            input,
            edits: Vec::new(),
            start_values: BTreeMap::new(),
            notes: Vec::new(),
            checked: Vec::new(),
            allow: Vec::new(),
            user_files: None,
            name: String::new(),
            own_values: BTreeMap::new(),
            moment: None,
            expect: Vec::new(),
            metrics: Vec::new(),
            is_reworked: false,
        }
    }

    /// The input of a game's run, with the values that the game had over that.
    pub fn of_game(run: &Run, input: Vec<InputLine>) -> Self {
        let mut take = Self::of_input(run.hz, run.ticks, input);
        for cvar in &run.conditions.cvars {
            take.own_values.insert(cvar.name.clone(), cvar.at(0).clone());
            for (tick, value) in cvar.history.changes().filter(|(tick, _)| *tick > 0) {
                take.start_values.entry(cvar.name.clone()).or_insert_with(|| cvar.at(0).clone());
                take.edits.push(TimedEdit {
                    at_sec: run.time_sec(tick),
                    name: cvar.name.clone(),
                    value: value.clone(),
                });
            }
        }
        take.edits.sort_by(|a, b| a.at_sec.total_cmp(&b.at_sec));
        take
    }

    /// The first `ticks` of a run.
    pub fn from_start_of(plan: &Plan, ticks: usize) -> Self {
        let mut take = Self::of_input(plan.hz, ticks, Vec::new());
        let was_played = |line: &&InputLine| first_tick_from(line.at_sec, plan.hz) < ticks;
        take.input.extend(plan.scene.input.iter().take_while(was_played).cloned());
        take.notes.clone_from(&plan.scene.notes);
        let start = plan.start_values();
        let own = |id| (start.registry().get(id).name.clone(), start.get(id).clone());
        take.own_values = plan.cvars().into_iter().map(own).collect();
        for edit in plan.changes().into_iter().filter(|edit| edit.tick < ticks) {
            take.add_edit(edit.tick, &start, edit.id, edit.value);
        }
        take
    }

    pub fn duration_sec(&self) -> f64 {
        self.time_sec(self.ticks.max(1))
    }

    /// Whether a check was written for it, and not for its scene's script.
    pub fn has_check(&self, check: &Expectation) -> bool {
        let subject = check.subject();
        self.checked.contains(&subject) || self.expect.iter().any(|own| own.subject() == subject)
    }

    /// The names of the CVars that it edits.
    pub fn edited_names(&self) -> impl Iterator<Item = &String> {
        self.start_values.keys()
    }

    /// Notes what a CVar was when it was played, unless it knows.
    pub fn remember(&mut self, name: &str, value: &Value) {
        self.own_values.entry(name.into()).or_insert_with(|| value.clone());
    }

    /// Makes it as if it had been played with one value of a CVar throughout.
    pub fn start_with(&mut self, name: &str, value: Value) {
        self.edits.retain(|edit| edit.name != name);
        self.start_values.remove(name);
        self.own_values.insert(name.into(), value);
    }

    /// Adds an edit after its last tick for each CVar that it leaves at another value than `values` has. Under
    /// those values it then replays as it was played.
    pub fn end_on(&mut self, values: &Values) {
        let last: BTreeMap<_, _> = self.edits.iter().map(|edit| (&edit.name, &edit.value)).collect();
        let closing = |(name, last): (&String, &Value)| {
            let value = values.exactly(name).filter(|value| *value != last)?.clone();
            Some(TimedEdit { at_sec: self.duration_sec(), name: name.clone(), value })
        };
        let closing: Vec<_> = last.into_iter().filter_map(closing).collect();
        self.edits.extend(closing);
    }

    /// Drops all that comes after this many ticks. `waits` are those of its replay.
    pub fn trim(&mut self, ticks: usize, waits: &[Wait]) {
        self.is_reworked |= ticks < self.ticks;
        self.ticks = ticks.clamp(1, self.ticks);
        let end_sec = self.duration_sec();
        let line_ticks = line_ticks(&self.input, self.hz, waits);
        if let Some(first_late) = line_ticks.iter().position(|tick| *tick >= self.ticks) {
            self.input.truncate(first_late);
        }
        // The value that each CVar ended on stays, as it does for `end_on`.
        let late = self.edits.extract_if(.., |edit| edit.at_sec >= end_sec);
        let last: BTreeMap<_, _> = late.map(|edit| (edit.name, edit.value)).collect();
        self.edits.extend(last.into_iter().map(|(name, value)| TimedEdit { at_sec: end_sec, name, value }));
        self.notes.retain(|note| note.at_sec <= end_sec);
        let cut = |moment: Moment| Moment { to_sec: moment.to_sec.min(end_sec), ..moment };
        self.moment = self.moment.map(cut).filter(|moment| moment.from_sec < moment.to_sec);
    }

    fn time_sec(&self, tick: usize) -> f64 {
        tick as f64 / f64::from(self.hz)
    }

    fn add_edit(&mut self, tick: usize, before: &Values, id: CVarId, value: Value) {
        let name = before.registry().get(id).name.clone();
        self.start_values.entry(name.clone()).or_insert_with(|| before.get(id).clone());
        self.edits.push(TimedEdit { at_sec: self.time_sec(tick), name, value });
    }

    /// Steps the run by one tick under `values` and `intent`, and notes both.
    pub fn play(&mut self, simulation: &mut Simulation, values: &Values, intent: Intent) {
        for id in simulation.mechanic().cvars(values.registry().stock()) {
            if simulation.values().get(id) != values.get(id) {
                self.add_edit(self.ticks, simulation.values(), id, values.get(id).clone());
                simulation.set(id, values.get(id).clone());
            }
        }
        let before = simulation.intent();
        let intent = intent.over(before);
        self.input.extend(InputLine::between(before, intent, self.time_sec(self.ticks)));
        simulation.step_with(intent);
        self.ticks += 1;
    }
}
