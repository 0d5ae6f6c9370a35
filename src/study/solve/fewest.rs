//! Cutting a search's answer down to the moves that it needs.
//!
//! The last knob is always the first to be taken back. Each step gives nothing once the study is cancelled.

use super::goal::{Attempt, Moves};
use super::search::{AIM, Effort, Search};

impl Search<'_> {
    /// Searches over every knob, and then takes back each move that the answer can do without.
    pub fn fewest_moves(&self) -> Option<Attempt> {
        if self.is_met(self.start) && self.goal.extreme_target().is_none() {
            return Some(self.start.clone());
        }
        let all: Vec<_> = self.knobs().collect();
        let best = self.over(&all, Effort::Full)?;
        let best = self.drop_idle_moves(best)?;
        let best = self.retry_with_fewer_knobs(best)?;
        self.drop_shared_moves(best)
    }

    /// Takes back each move that the rest do as well without, as they stand.
    fn drop_idle_moves(&self, mut best: Attempt) -> Option<Attempt> {
        for knob in self.knobs().rev() {
            let fewer = self.goal.attempt(without(&best, knob), self.progress)?;
            if self.will_do(&fewer, &best, knob) {
                best = fewer;
            }
        }
        Some(best)
    }

    /// Searches again after a miss, since what was taken back may have stood in the search's way.
    fn retry_with_fewer_knobs(&self, best: Attempt) -> Option<Attempt> {
        let has_fewer = (1..self.knobs().len()).contains(&best.moves.len());
        if self.is_met(&best) || !has_fewer {
            return Some(best);
        }
        let again = self.over(&knobs_of(&best.moves), Effort::Full)?;
        Some(if self.shortfall(&again) < self.shortfall(&best) { again } else { best })
    }

    /// Takes back each move whose work the other moved knobs can take over.
    fn drop_shared_moves(&self, mut best: Attempt) -> Option<Attempt> {
        for knob in self.knobs().rev() {
            let others = knobs_of(&without(&best, knob));
            if (1..best.moves.len()).contains(&others.len()) {
                let fewer = self.over(&others, Effort::Brief)?;
                if self.will_do(&fewer, &best, knob) {
                    best = fewer;
                }
            }
        }
        Some(best)
    }

    /// Whether an attempt that leaves `knob` alone is as good as the best one.
    fn will_do(&self, fewer: &Attempt, best: &Attempt, knob: usize) -> bool {
        let [without_move, with_move] = [fewer, best].map(|attempt| self.shortfall(attempt));
        // The closest miss keeps to the ranges, so a value that starts outside its own is not put back to get closer.
        let is_closer = without_move < with_move && self.start_share(knob).is_some();
        let keeps_extreme =
            without_move.extreme <= with_move.extreme + self.tolerance * AIM * with_move.extreme.abs();
        self.is_met(fewer) && (keeps_extreme || !self.is_met(best))
            || !self.is_met(best) && (without_move == with_move || is_closer)
    }

    fn is_met(&self, attempt: &Attempt) -> bool {
        self.goal.is_met(attempt, self.tolerance)
    }

    fn knobs(&self) -> std::ops::Range<usize> {
        0..self.goal.varies().len()
    }
}

fn without(attempt: &Attempt, knob: usize) -> Moves {
    attempt.moves.iter().filter(|(other, _)| *other != knob).cloned().collect()
}

fn knobs_of(moves: &Moves) -> Vec<usize> {
    moves.iter().map(|(knob, _)| *knob).collect()
}
