//! A recording or a log that has been opened, with what the user has added to it.

use crate::editor::Document;
use crate::record::expression::MAX_OWN_METRICS;
use crate::record::log::is_log;
use crate::record::{Note, OwnMetric, Run};
use std::path::PathBuf;
use std::sync::Arc;

pub(super) struct OpenRecording {
    pub path: PathBuf,
    pub is_log: bool,
    pub run: Arc<Run>,
    /// The user's metrics that its file holds.
    pub stored_metrics: Vec<OwnMetric>,
    stored_notes: Vec<Note>,
}

impl OpenRecording {
    pub fn new(path: PathBuf, run: Run) -> Self {
        Self {
            is_log: is_log(&path),
            path,
            stored_metrics: run.conditions.own_metrics.clone(),
            stored_notes: run.conditions.notes.clone(),
            run: Arc::new(run),
        }
    }

    /// What the user's notes on it are kept under. The same run with other notes in its file is another recording.
    pub fn notes_key(&self) -> String {
        let notes = self.stored_notes.iter().map(|note| format!(" {} {}", note.at_sec, note.text));
        self.run.hash() + &notes.collect::<String>()
    }

    /// Gives its run the notes and the metrics that the document keeps for it.
    pub fn follow(&mut self, document: &Document) {
        let notes = document.recording_notes.get(&self.notes_key()).unwrap_or(&self.stored_notes);
        if *notes != self.run.conditions.notes {
            Arc::make_mut(&mut self.run).conditions.notes.clone_from(notes);
        }
        let added = document.run_metrics.get(&self.run.conditions.title).map_or(&[][..], Vec::as_slice);
        let kept =
            self.stored_metrics.iter().filter(|stored| added.iter().all(|new| new.name != stored.name));
        let metrics: Vec<_> = kept.chain(added).take(MAX_OWN_METRICS).cloned().collect();
        if metrics != self.run.conditions.own_metrics {
            Arc::make_mut(&mut self.run).set_own_metrics(metrics);
        }
    }
}
