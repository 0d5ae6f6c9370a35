//! The line at which two runs of a game part.

use super::{PointKind, RanLine, TracedValue, Tracepoint};
use crate::record::Run;

/// The first line that comes out in two ways, where two runs part.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Parting {
    pub tick: usize,
    pub point: Tracepoint,
    /// Its value in each run, in words.
    pub outcomes: [String; 2],
}

/// Whether two are of the same code. A line's number may differ between two builds.
fn is_same_code(one: &Tracepoint, other: &Tracepoint) -> bool {
    (&one.file, &one.function, &one.code) == (&other.file, &other.function, &other.code)
}

/// The lines of a tick that have two values, up to the first at which the runs take different ways.
fn differing(runs: [&Run; 2], tick: usize) -> Vec<Parting> {
    let [ours, theirs] = runs.map(|run| run.trace.lines(tick));
    let mut found = Vec::new();
    for (one, other) in ours.iter().zip(&theirs) {
        let parting = |outcomes| Parting { tick, point: one.point.clone(), outcomes };
        if !is_same_code(one.point, other.point) {
            found.push(parting(["it ran".into(), format!("{} ran", other.point.location())]));
            break;
        }
        if !one.value.is_like(other.value) && !is_noise(one) {
            found.push(parting([one, other].map(RanLine::outcome)));
        }
    }
    found
}

/// Whether a value only passes on what another line has worked out or will use.
fn is_noise(line: &RanLine) -> bool {
    line.point.kind == PointKind::Parameter || *line.value == TracedValue::Nothing
}

impl Parting {
    /// Finds the line, if both runs have their lines around the tick on which they first differ.
    pub fn of(runs: [&Run; 2]) -> Option<Self> {
        let tick = runs[0].first_difference(runs[1])?;
        // What a line does after a tick's move shows on the next.
        let near: Vec<_> = (tick.saturating_sub(1)..=tick).flat_map(|tick| differing(runs, tick)).collect();
        // A line that has differed all along, with no effect, is not what parts them.
        let before = tick.checked_sub(2).map(|tick| differing(runs, tick)).unwrap_or_default();
        let is_new = |parting: &&Self| before.iter().all(|old| old.point != parting.point);
        near.iter().find(is_new).or(near.first()).cloned()
    }
}

impl std::fmt::Display for Parting {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [one, other] = &self.outcomes;
        write!(f, "{}, where `{}` gives {one} against {other}", self.point.location(), self.point.code)
    }
}
