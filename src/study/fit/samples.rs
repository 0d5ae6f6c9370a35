//! One signal of the reference, as it was measured.

use crate::record::stats::{extremes, range_of};
use crate::record::{Provenance, Run, SignalPair};
use crate::text::{rounded, unknown};

/// Fewer samples than this tell nothing.
pub(super) const MIN_SAMPLES: usize = 5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    /// In the reference's own time.
    pub time_sec: f64,
    /// In our signal's unit.
    pub value: f64,
    /// The time to the next sample.
    pub gap_sec: f64,
}

pub(super) struct Samples {
    /// In order of time. There are at least [`MIN_SAMPLES`].
    pub list: Vec<Sample>,
    /// The usual time between them.
    pub step_sec: f64,
    /// Whether it is a place that is measured from an origin of its own, so that only its changes count.
    pub has_own_origin: bool,
}

/// Leaves out each lone sample that is far outside all the rest, such as a dropped reading.
fn drop_glitches(points: &mut Vec<[f64; 2]>) {
    let medians = points.windows(3).map(|three| {
        let [a, b, c] = [0, 1, 2].map(|index| three[index][1]);
        a.min(b).max(a.max(b).min(c))
    });
    let [low, high] = extremes(medians);
    let range = high - low;
    if range > 0.0 {
        points.retain(|[_, value]| (low - range..=low + 2.0 * range).contains(value));
    }
}

impl Samples {
    pub fn of(reference: &Run, pair: &SignalPair, [from_sec, to_sec]: [f64; 2]) -> Result<Self, String> {
        let names = reference.catalog.signals.iter().map(|signal| &*signal.name);
        let signal =
            reference.catalog.signal(&pair.theirs).ok_or_else(|| unknown("signal", &pair.theirs, names))?;
        let mut points = reference.samples(signal);
        points.retain(|[time_sec, _]| (from_sec..=to_sec).contains(time_sec));
        drop_glitches(&mut points);
        if points.len() < MIN_SAMPLES {
            let [from, to, end] =
                [from_sec, to_sec.min(reference.duration_sec()).max(from_sec), reference.duration_sec()]
                    .map(|sec| rounded(sec, 3));
            let (name, title) = (&pair.theirs, &reference.conditions.title);
            return Err(format!(
                "{name} has fewer than {MIN_SAMPLES} values from {from} to {to} s of {title}, which lasts {end} s"
            ));
        }
        let gaps_sec: Vec<_> = points.windows(2).map(|two| two[1][0] - two[0][0]).collect();
        let step_sec = *gaps_sec.clone().select_nth_unstable_by(gaps_sec.len() / 2, f64::total_cmp).1;
        let sample = |([time_sec, value], gap_sec): ([f64; 2], f64)| Sample {
            time_sec,
            value: value * pair.factor,
            gap_sec: gap_sec.min(4.0 * step_sec),
        };
        let list = points.into_iter().zip(gaps_sec.into_iter().chain([step_sec])).map(sample).collect();
        let has_own_origin = pair.is_position() && reference.conditions.provenance != Provenance::Drawn;
        Ok(Self { list, step_sec, has_own_origin })
    }

    /// Those from one time to another.
    pub fn between(&self, [from_sec, to_sec]: [f64; 2]) -> &[Sample] {
        let start = self.list.partition_point(|sample| sample.time_sec < from_sec);
        &self.list[start..self.list.partition_point(|sample| sample.time_sec <= to_sec).max(start)]
    }

    pub fn range(&self) -> f64 {
        range_of(self.list.iter().map(|sample| sample.value))
    }

    pub fn span_sec(&self) -> [f64; 2] {
        [self.list[0].time_sec, self.list[self.list.len() - 1].time_sec]
    }
}
