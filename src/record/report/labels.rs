//! The names of bodies and the sentences of events, each kept once.

use crate::record::Label;
use crate::text::one_line;
use std::collections::HashMap;

/// A run's texts. Equal ones share a label, so that repeats fold.
#[derive(Default)]
pub(super) struct Labels {
    pub texts: Vec<String>,
    labels: HashMap<String, Label>,
    /// The memory that they take.
    pub bytes: usize,
}

impl Labels {
    pub fn of(&mut self, text: &str) -> Label {
        self.of_line(one_line(text))
    }

    /// The label of a sentence and of another that gives its cause. Each is cut by itself.
    pub fn of_both(&mut self, text: &str, cause: &str) -> Label {
        self.of_line(format!("{}. {}", one_line(text).trim_end_matches('.'), one_line(cause)))
    }

    fn of_line(&mut self, line: String) -> Label {
        *self.labels.entry(line).or_insert_with_key(|text| {
            // It is held here twice, and once in the recording.
            self.bytes += 3 * (text.len() + size_of::<String>());
            self.texts.push(text.clone());
            Label(self.texts.len() as u32 - 1)
        })
    }
}
