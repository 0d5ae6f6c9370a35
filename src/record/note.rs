//! What the user has written on the timeline.

use serde::{Deserialize, Serialize};

pub(crate) const MAX_NOTES: usize = 1000;
const MAX_NOTE_CHARS: usize = 500;

/// A remark that is pinned to a moment of a run.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Note {
    pub at_sec: f64,
    pub text: String,
}

impl Note {
    /// The first of these that cannot be kept, with the reason.
    pub fn first_fault(notes: &[Self]) -> Option<(usize, String)> {
        let fault = |(index, note): (usize, &Self)| {
            let cause = if index >= MAX_NOTES {
                format!("there are more notes than the limit of {MAX_NOTES}")
            } else if !(0.0..=1e6).contains(&note.at_sec) {
                "a note's `at_sec` must be from 0 to 1000000 s".into()
            } else if note.text.chars().count() > MAX_NOTE_CHARS {
                format!("a note is longer than the limit of {MAX_NOTE_CHARS} characters")
            } else {
                return None;
            };
            Some((index, cause))
        };
        notes.iter().enumerate().find_map(fault)
    }
}
