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
    // `min` and `max` pass over NaN.
    (a.0.min(b.0), a.1.max(b.1))
}

const NOTHING: (f32, f32) = (f32::NAN, f32::NAN);

impl Track {
    pub fn push(&mut self, value: f32) {
        self.values.push(value);
        let (mut level, mut count) = (0, self.values.len());
        while count.is_multiple_of(FAN_OUT) {
            let block = (count - FAN_OUT..count).map(|index| self.entry(level, index));
            let summary = block.fold(NOTHING, merge);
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

    /// The lowest and highest value over these ticks.
    pub fn extremes(&self, ticks: Range<usize>) -> Option<(f32, f32)> {
        let (mut start, mut end) = (ticks.start, ticks.end.min(self.values.len()));
        let (mut level, mut found) = (0, NOTHING);
        while start < end {
            while start < end && !start.is_multiple_of(FAN_OUT) {
                found = merge(found, self.entry(level, start));
                start += 1;
            }
            while start < end && !end.is_multiple_of(FAN_OUT) {
                end -= 1;
                found = merge(found, self.entry(level, end));
            }
            (level, start, end) = (level + 1, start / FAN_OUT, end / FAN_OUT);
        }
        (!found.0.is_nan()).then_some(found)
    }

    fn entry(&self, level: usize, index: usize) -> (f32, f32) {
        match level {
            0 => (self.values[index], self.values[index]),
            _ => self.levels[level - 1][index],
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
