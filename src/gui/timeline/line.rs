//! The lane of the script's line that is picked in the Source view.

use super::lanes::{Content, Lane};
use crate::cvar::Value;
use crate::gui::focus::ScriptLine;
use crate::record::History;
use crate::record::trace::{Trace, file_name};
use std::sync::Arc;

pub(super) const LANE_KEY: &str = "picked line";

/// When a line ran, which is 1 on those ticks and 0 on the others.
pub(super) struct LineTicks {
    pub line: ScriptLine,
    trace: Arc<Trace>,
    history: History,
}

impl LineTicks {
    pub fn new(line: &ScriptLine, trace: &Arc<Trace>) -> Self {
        let mut history = History::default();
        for tick in trace.ticks_of_line(&line.file, line.line) {
            history.set(tick, Value::Int(1));
            history.set(tick + 1, Value::Int(0));
        }
        Self { line: line.clone(), trace: trace.clone(), history }
    }

    /// Whether it will do for a line. While a run waits for its trace, the last one's ticks stay.
    pub fn is_of(&self, line: &ScriptLine, trace: &Arc<Trace>) -> bool {
        self.line == *line && (trace.is_empty() || Arc::ptr_eq(&self.trace, trace))
    }

    pub fn lane(&self) -> Lane<'_> {
        let title = format!("{}:{} ran", file_name(&self.line.file), self.line.line);
        Lane {
            key: LANE_KEY.into(),
            title,
            shown_at_first: true,
            prominence: Default::default(),
            content: Content::Input(&self.history),
        }
    }
}
