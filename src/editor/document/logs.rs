//! What the user has said of logs, which holds for the next log of the same game.

use super::Document;
use crate::record::log::{Decimal, Log, Mapping};
use crate::record::{Run, SignalPair};
use serde::{Deserialize, Serialize};

/// How many of each are remembered.
const MAX_REMEMBERED: usize = 50;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(in crate::editor) struct KnownLayout {
    /// The names of a log's columns, which tell it from other games' logs.
    pub columns: Vec<String>,
    pub mapping: Mapping,
}

/// The mappings and the pairs of signals that the user has chosen, the newest first.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(in crate::editor) struct LogMemory {
    layouts: Vec<KnownLayout>,
    pairs: Vec<SignalPair>,
}

/// The columns that a mapping finds in a log, whatever is still in doubt about their numbers.
pub(in crate::editor) fn columns_of(log: &Log, mapping: &Mapping) -> Option<Vec<String>> {
    let Mapping { pattern, header_line, .. } = mapping.clone();
    log.column_names(&Mapping { pattern, header_line, decimal: Some(Decimal::Point), ..Mapping::default() })
}

impl LogMemory {
    /// The mapping that was last chosen for a log with these columns.
    pub fn mapping_for(&self, log: &Log) -> Mapping {
        let of_table = columns_of(log, &Mapping::default());
        let fits = |known: &&KnownLayout| match (&known.mapping.pattern, known.mapping.header_line) {
            (None, None) => of_table.as_ref() == Some(&known.columns),
            _ => columns_of(log, &known.mapping).as_ref() == Some(&known.columns),
        };
        self.layouts.iter().find(fits).map(|known| known.mapping.clone()).unwrap_or_default()
    }

    /// The pairs that were chosen for signals that a run has.
    pub fn pairs_for(&self, run: &Run) -> Vec<SignalPair> {
        let mut pairs = Vec::<SignalPair>::new();
        for pair in self.pairs.iter().filter(|pair| run.catalog.signal(&pair.theirs).is_some()) {
            if pairs.iter().all(|newer| newer.ours != pair.ours) {
                pairs.push(pair.clone());
            }
        }
        pairs
    }

    /// Takes these as the pairs for a run's signals, in place of any others.
    pub(super) fn remember_pairs(&mut self, run: &Run, pairs: &[SignalPair]) {
        self.pairs.retain(|old| run.catalog.signal(&old.theirs).is_none());
        self.pairs.splice(0..0, pairs.iter().cloned());
        self.pairs.truncate(MAX_REMEMBERED);
    }
}

impl Document {
    pub(in crate::editor) fn log_memory(&self) -> &LogMemory {
        &self.logs
    }

    pub(in crate::editor) fn remember_layout(&mut self, mut layout: KnownLayout) {
        // Which part is wanted is a matter of one file.
        layout.mapping.part = None;
        let layouts = &mut self.logs.layouts;
        layouts.retain(|old| old.columns != layout.columns);
        layouts.insert(0, layout);
        layouts.truncate(MAX_REMEMBERED);
    }
}
