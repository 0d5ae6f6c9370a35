//! Sentences for the game's log, with repeats left out.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

const MAX_UNREAD: usize = 32;
const MAX_REMEMBERED: usize = 64;
const REMEMBERED_FOR: Duration = Duration::from_secs(60);
/// How often a link that comes and goes is told of within that time.
const MAX_LINK_REPEATS: usize = 3;

#[derive(Default)]
pub(super) struct Notices {
    unread: VecDeque<String>,
    /// What has been told lately, oldest first.
    told: VecDeque<(String, Instant)>,
}

impl Notices {
    /// Tells of a fault, unless that was done lately.
    pub fn fault(&mut self, text: String) {
        self.add(text, 1);
    }

    /// Tells of a link that was made or lost.
    pub fn link_change(&mut self, text: String) {
        if self.told.back().is_none_or(|(last, _)| *last != text) {
            self.add(text, MAX_LINK_REPEATS);
        }
    }

    /// Tells that a file was read, after which its faults are news again.
    pub fn file_read(&mut self, text: String) {
        self.told.clear();
        self.add(text, 1);
    }

    fn add(&mut self, text: String, most_times: usize) {
        self.told.retain(|(_, at)| at.elapsed() < REMEMBERED_FOR);
        if self.told.iter().filter(|(old, _)| *old == text).count() < most_times {
            self.told.drain(..(self.told.len() + 1).saturating_sub(MAX_REMEMBERED));
            self.told.push_back((text.clone(), Instant::now()));
            self.unread.drain(..(self.unread.len() + 1).saturating_sub(MAX_UNREAD));
            self.unread.push_back(text);
        }
    }

    pub fn take(&mut self) -> Option<String> {
        self.unread.pop_front()
    }
}
