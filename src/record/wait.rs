//! What became of the input that waited for a condition.

use super::{Event, Label, Rule, RuleId, Run, Tone};
use serde::{Deserialize, Serialize};

static NEVER: Rule = Rule::new(
    "input",
    "never",
    Tone::Alarm,
    "`{body}` never held, so the input that waits for it never came",
    "",
);

/// One line of input that has a `when`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Wait {
    /// The line's place in the input.
    pub line: usize,
    pub condition: String,
    /// The tick on which it took over, if it did.
    pub tick: Option<usize>,
    /// Whether its condition held before the line ahead of it had taken over, so that it could not come in time.
    pub is_late: bool,
}

impl Wait {
    /// Says that its line came late, if it did.
    pub fn lateness(&self) -> Option<String> {
        let cause =
            "held before the change of input ahead of it, so its press came late. Tie or move that one too";
        self.is_late.then(|| format!("`{}` {cause}", self.condition))
    }
}

impl Run {
    /// Notes what became of a line. One that never took over ends the run with an event, which is no part of its hash.
    pub fn note_wait(&mut self, wait: Wait) {
        if wait.tick.is_none() {
            let rule = RuleId(self.rules.len() as u16);
            self.rules.push((NEVER.clone(), 1));
            let why = NEVER.with([]).on(Label(self.names.len() as u32)).under(rule);
            self.names.push(wait.condition.clone());
            let last_tick = self.events.last().map_or(0, |last| last.tick);
            let event = Event { tick: self.ticks.saturating_sub(1).max(last_tick), why };
            self.events.push(event);
            self.fold(event);
        }
        self.conditions.waits.push(wait);
    }

    /// Says which condition its input waited for in vain, if there was one.
    pub fn vain_wait(&self) -> Option<String> {
        let wait = self.conditions.waits.iter().find(|wait| wait.tick.is_none())?;
        Some(NEVER.text.replace("{body}", &wait.condition))
    }
}
