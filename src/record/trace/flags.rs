//! Which line last changed each of the player's true-or-false variables, and when.

use super::{CodeMap, Entry, PointId, PointKind, TracedValue};
use std::collections::HashMap;

struct Change {
    point: PointId,
    tick: usize,
    value: bool,
}

pub(super) struct Flags {
    hz: u32,
    /// By the variables' names.
    changes: HashMap<String, Change>,
}

impl Flags {
    pub fn new(hz: u32) -> Self {
        Self { hz, changes: HashMap::new() }
    }

    pub fn follow(&mut self, map: &CodeMap, tick: usize, entries: &[Entry]) {
        for Entry { point, value, bearing } in entries {
            let logic = map.logic(*point);
            if let (TracedValue::Bool(value), PointKind::Assignment { .. }) = (value, &map.point(*point).kind)
                && bearing.is_on_player()
                && !logic.is_local
                && self.changes.get(&logic.writes).is_none_or(|last| last.value != *value)
            {
                self.changes.insert(logic.writes.clone(), Change { point: *point, tick, value: *value });
            }
        }
    }

    /// The line that made a test of nothing but one variable come out as it did, and the time of that in seconds.
    pub fn origin(&self, map: &CodeMap, test: PointId, holds: bool) -> Option<(PointId, f64)> {
        let logic = map.logic(test);
        let change = self.changes.get(logic.reads.last().filter(|_| logic.calls.is_empty())?)?;
        let value = holds == (logic.sense == super::Sense::On);
        (change.value == value).then(|| (change.point, change.tick as f64 / f64::from(self.hz)))
    }
}
