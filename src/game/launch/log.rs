//! What a game prints, and what there is to warn of it.

use crate::job::lock;
use crate::text::one_line;
use anstream::adapter::strip_str;
use std::collections::VecDeque;
use std::sync::Mutex;

const KEPT_BYTES: usize = 32 << 10;
/// Nobody reads more of one game's faults than this.
const MAX_WARNINGS: usize = 20;

/// The end of some output.
#[derive(Default)]
pub(super) struct Tail(Mutex<VecDeque<u8>>);

impl Tail {
    pub fn add(&self, bytes: &[u8]) {
        let mut kept = lock(&self.0);
        kept.extend(&bytes[bytes.len().saturating_sub(KEPT_BYTES)..]);
        let excess = kept.len().saturating_sub(KEPT_BYTES);
        kept.drain(..excess);
    }

    /// Up to `count` of the last lines that are not blank, oldest first, without their colours.
    pub fn last_lines(&self, count: usize) -> Vec<String> {
        let mut kept = lock(&self.0);
        let text = strip_str(&String::from_utf8_lossy(kept.make_contiguous())).to_string();
        let lines = text.rsplit(['\n', '\r']).filter(|line| !line.trim().is_empty());
        let mut lines: Vec<_> = lines.take(count).map(one_line).collect();
        lines.reverse();
        lines
    }
}

/// What a log tells its listener of.
pub(crate) enum News<'a> {
    Output,
    Warning(&'a str),
    /// How far some slow work has got.
    Task(&'a str),
}

type Listener = dyn Fn(News) + Send + Sync;

/// The output of all of a game's processes, and the warnings about it.
pub(crate) struct GameLog {
    output: Tail,
    warnings: Mutex<Vec<String>>,
    /// The slow work that the game waits on.
    task: Mutex<Option<String>>,
    listener: Box<Listener>,
}

impl GameLog {
    pub fn new(listener: impl Fn(News) + Send + Sync + 'static) -> Self {
        Self {
            output: Tail::default(),
            warnings: Mutex::default(),
            task: Mutex::default(),
            listener: Box::new(listener),
        }
    }

    pub(super) fn print(&self, bytes: &[u8]) {
        self.output.add(bytes);
        (self.listener)(News::Output);
    }

    /// Adds a warning, unless it has been given before or there are many already.
    pub fn warn(&self, text: String) {
        if lock(&self.warnings).len() < MAX_WARNINGS {
            self.insist(text);
        }
    }

    /// Warns of a part of a frame that has been left out.
    pub fn warn_of_frame(&self, cause: &str) {
        self.warn(format!("in a frame of the game's: {cause}"));
    }

    /// Warns of the boxes of some scenery that have been left out.
    pub fn warn_of_scenery(&self, causes: &[String]) {
        for cause in causes {
            self.warn(format!("a box of the game's scenery: {cause}"));
        }
    }

    /// Adds a warning that must be seen however many there are.
    pub(super) fn insist(&self, text: String) {
        let mut warnings = lock(&self.warnings);
        if !warnings.contains(&text) {
            (self.listener)(News::Warning(&text));
            warnings.push(text);
        }
    }

    pub fn set_task(&self, task: Option<String>) {
        (self.listener)(task.as_deref().map_or(News::Output, News::Task));
        *lock(&self.task) = task;
    }

    pub fn task(&self) -> Option<String> {
        lock(&self.task).clone()
    }

    pub fn warnings(&self) -> Vec<String> {
        lock(&self.warnings).clone()
    }

    /// Up to `count` of the last lines that the game has printed, oldest first.
    pub fn last_lines(&self, count: usize) -> Vec<String> {
        self.output.last_lines(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_lines_have_no_colour_codes_and_no_blank_ones() {
        let tail = Tail::default();
        tail.add(b"first\n\x1b[92m[ DONE ]\x1b[39m import\r\n\x1b[0m\n5%\r9%");
        assert_eq!(tail.last_lines(3), ["[ DONE ] import", "5%", "9%"]);
    }
}
