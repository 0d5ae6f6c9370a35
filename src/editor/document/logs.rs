//! What the user has said of logs, which holds for the next log of the same game.

use super::Document;
use crate::record::log::{Decimal, Log, Mapping, is_csv};
use crate::record::{Provenance, Run, SignalPair};
use serde::{Deserialize, Serialize};

/// How many of each are remembered.
const MAX_REMEMBERED: usize = 50;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(in crate::editor) struct KnownLayout {
    /// The names of a log's columns, which tell it from other games' logs.
    pub columns: Vec<String>,
    pub mapping: Mapping,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
struct KnownPairs {
    /// The names of a log's signals.
    signals: Vec<String>,
    pairs: Vec<SignalPair>,
}

/// The mappings and the pairs of signals that the user has chosen, the newest first.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(in crate::editor) struct LogMemory {
    layouts: Vec<KnownLayout>,
    pairs: Vec<KnownPairs>,
}

fn signals_of_log(run: &Run) -> Option<Vec<String>> {
    let names = run.catalog.signals.iter().map(|signal| signal.name.clone());
    (run.conditions.provenance == Provenance::Log).then(|| names.collect())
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
        let is_table = of_table.is_some() && is_csv(&log.path);
        let fits = |known: &&KnownLayout| match (&known.mapping.pattern, known.mapping.header_line) {
            // A loose pattern would find some line in any table, and so would no header at all.
            (Some(_), _) if is_table => false,
            (None, None | Some(0)) => of_table.as_ref() == Some(&known.columns),
            _ => columns_of(log, &known.mapping).as_ref() == Some(&known.columns),
        };
        self.layouts.iter().find(fits).map(|known| known.mapping.clone()).unwrap_or_default()
    }

    /// The pairs that were last chosen for a log with this run's signals.
    pub fn pairs_for(&self, run: &Run) -> Vec<SignalPair> {
        let signals = signals_of_log(run);
        let known = self.pairs.iter().find(|known| Some(&known.signals) == signals.as_ref());
        known.map(|known| known.pairs.clone()).unwrap_or_default()
    }

    /// Takes these as the pairs for any log with this run's signals, if it is a log.
    pub(super) fn remember_pairs(&mut self, run: &Run, pairs: &[SignalPair]) {
        if let Some(signals) = signals_of_log(run) {
            self.pairs.retain(|old| old.signals != signals);
            self.pairs.insert(0, KnownPairs { signals, pairs: pairs.into() });
            self.pairs.truncate(MAX_REMEMBERED);
        }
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
        layouts.splice(0..0, Some(layout).filter(|layout| layout.mapping != Mapping::default()));
        layouts.truncate(MAX_REMEMBERED);
    }
}
