//! Telling that a log's last line was cut in the middle of a number, as a crash leaves it.

use super::Fault;
use crate::text::excerpt;

/// How many numbers must have one count of decimals before that is expected of the last.
const LEAST_ALIKE: usize = 8;

/// The decimals of the numbers that have ended the lines so far.
#[derive(Default)]
pub(super) struct LineEnds {
    decimals: usize,
    /// How many lines have had that many, unless they have not all had.
    alike_count: usize,
    has_varied: bool,
}

fn decimals(number: &str) -> usize {
    number.trim().rsplit_once(['.', ',']).map_or(0, |(_, fraction)| fraction.len())
}

impl LineEnds {
    pub fn add(&mut self, last_cell: &str) {
        self.has_varied |= self.alike_count > 0 && decimals(last_cell) != self.decimals;
        self.decimals = decimals(last_cell);
        self.alike_count += 1;
    }

    /// Whether a cell is shorter than every number that came before it would have it be.
    pub fn is_cut(&self, last_cell: &str) -> bool {
        !self.has_varied && self.alike_count >= LEAST_ALIKE && decimals(last_cell) < self.decimals
    }
}

/// The warning for a last line that is cut, and so is left out.
pub(super) fn warning(text: &str, line: usize) -> Fault {
    Fault::bad(format!("the file is cut short here, so `{}` is left out", excerpt(text))).at(line)
}
