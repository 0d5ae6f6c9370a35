//! One signal or band over a whole run.

use serde::{Deserialize, Serialize};
use std::ops::Range;

const FAN_OUT: usize = 8;

/// One value a tick, NaN where there is none. Summaries make the extremes of any stretch cheap, so
/// a plot costs the same however long the run is and never loses a one-tick spike.
#[derive(Clone, Debug, Default)]
pub(crate) struct Track {
    values: Vec<f32>,
    /// Level n holds the low and high of each full block of `FAN_OUT`^(n + 1) ticks.
    levels: Vec<Vec<(f32, f32)>>,
}

fn merge(a: (f32, f32), b: (f32, f32)) -> (f32, f32) {
    // A comparison passes over NaN, and costs less than `min` and `max`.
    (if b.0 < a.0 { b.0 } else { a.0 }, if b.1 > a.1 { b.1 } else { a.1 })
}

const NOTHING: (f32, f32) = (f32::INFINITY, f32::NEG_INFINITY);

/// Two ticks with no value are equal.
impl PartialEq for Track {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && (0..self.len()).all(|tick| self.get(tick) == other.get(tick))
    }
}

/// Only the values are stored, since the summaries follow from them.
impl Serialize for Track {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.values.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Track {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        super::file::at_most::<_, f32, { super::MAX_TICKS }>(deserializer).map(Self::from_iter)
    }
}

impl FromIterator<f32> for Track {
    fn from_iter<I: IntoIterator<Item = f32>>(values: I) -> Self {
        let mut track = Self::default();
        values.into_iter().for_each(|value| track.push(value));
        track
    }
}

impl Track {
    /// How many ticks it covers.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn push(&mut self, value: f32) {
        self.values.push(value);
        let (mut level, mut count) = (0, self.values.len());
        while count.is_multiple_of(FAN_OUT) {
            let summary = self.scan(level, count - FAN_OUT..count);
            if self.levels.len() == level {
                self.levels.push(Vec::new());
            }
            self.levels[level].push(summary);
            (level, count) = (level + 1, count / FAN_OUT);
        }
    }

    pub fn get(&self, tick: usize) -> Option<f32> {
        self.values.get(tick).copied().filter(|value| !value.is_nan())
    }

    /// At least this many ticks and at most a quarter more, such that stretches of that length from
    /// tick 0 are whole summaries, and so cheap to ask about.
    pub fn cheap_length(ticks: usize) -> usize {
        ticks.next_multiple_of(FAN_OUT.pow((ticks / 4).max(1).ilog(FAN_OUT)))
    }

    /// The lowest and highest value over these ticks.
    pub fn extremes(&self, ticks: Range<usize>) -> Option<(f32, f32)> {
        let (mut start, mut end) = (ticks.start, ticks.end.min(self.values.len()));
        let (mut level, mut found) = (0, NOTHING);
        while start < end {
            let (first, last) = (start.div_ceil(FAN_OUT), end / FAN_OUT);
            if first >= last {
                found = merge(found, self.scan(level, start..end));
                break;
            }
            found = merge(found, self.scan(level, start..first * FAN_OUT));
            found = merge(found, self.scan(level, last * FAN_OUT..end));
            (level, start, end) = (level + 1, first, last);
        }
        (found.0 <= found.1).then_some(found)
    }

    fn scan(&self, level: usize, entries: Range<usize>) -> (f32, f32) {
        match level {
            0 => self.values[entries].iter().map(|value| (*value, *value)).fold(NOTHING, merge),
            _ => self.levels[level - 1][entries].iter().copied().fold(NOTHING, merge),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn extremes_match_a_plain_scan(
            values in prop::collection::vec(prop::option::of(-1e3f32..1e3), 0..700),
            start in 0usize..700,
            end in 0usize..800,
        ) {
            let mut track = Track::default();
            values.iter().for_each(|value| track.push(value.unwrap_or(f32::NAN)));
            let scanned = values.iter().take(end).skip(start).flatten();
            prop_assert_eq!(track.extremes(start..end), scanned.map(|v| (*v, *v)).reduce(merge));
        }
    }
}
