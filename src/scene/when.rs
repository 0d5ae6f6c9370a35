//! Input that waits for a place and not for a time: a line's `when`.

use super::{InputLine, first_tick_from};
use crate::record::{Run, Wait};
use crate::text::excerpt;

/// The most lines of one scene that wait. A game is played once more for each.
pub(super) const MAX_WAITING_LINES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Comparison {
    AtLeast,
    AtMost,
    Equal,
    Unequal,
    Above,
    Below,
}

/// Each comparison's sign. A longer sign comes before the one that it starts with.
const SIGNS: [(Comparison, &str); 6] = [
    (Comparison::AtLeast, ">="),
    (Comparison::AtMost, "<="),
    (Comparison::Equal, "=="),
    (Comparison::Unequal, "!="),
    (Comparison::Above, ">"),
    (Comparison::Below, "<"),
];

/// One comparison of a signal with a number, such as `x_px >= 410`.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Condition {
    pub signal: String,
    pub comparison: Comparison,
    pub number: f64,
}

impl TryFrom<String> for Condition {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let read = |(comparison, sign): &(Comparison, &str)| {
            let (signal, number) = text.split_once(sign)?;
            let signal = signal.trim().trim_matches(['\'', '"']);
            let number = number.trim().parse().ok().filter(|number: &f64| number.is_finite())?;
            let is_one_name = !signal.is_empty() && !signal.contains(['<', '>', '=']);
            is_one_name.then(|| Self { signal: signal.into(), comparison: *comparison, number })
        };
        SIGNS.iter().find_map(read).ok_or_else(|| {
            format!(
                "`when` compares one signal with a number, as in \"x_px >= 410\", and not \"{}\"",
                excerpt(&text)
            )
        })
    }
}

impl From<Condition> for String {
    fn from(condition: Condition) -> Self {
        condition.to_string()
    }
}

impl std::fmt::Display for Condition {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let sign = SIGNS.iter().find(|(own, _)| *own == self.comparison).map_or("", |(_, sign)| sign);
        write!(f, "{} {sign} {}", self.signal, self.number)
    }
}

impl Condition {
    /// Whether it holds after a tick of a run. It does not where the signal has no value.
    pub fn holds(&self, run: &Run, tick: usize) -> bool {
        let value = run.catalog.signal(&self.signal).and_then(|place| run.signals[place].get(tick));
        // Compared as it was recorded, so that a signal that rests on the number equals it.
        let number = self.number as f32;
        value.is_some_and(|value| match self.comparison {
            Comparison::AtLeast => value >= number,
            Comparison::AtMost => value <= number,
            Comparison::Equal => value == number,
            Comparison::Unequal => value != number,
            Comparison::Above => value > number,
            Comparison::Below => value < number,
        })
    }

    /// What a run keeps of it, where it is that of this line, which took over on this tick or never.
    pub fn wait(&self, line: usize, tick: Option<usize>) -> Wait {
        Wait { line, condition: self.to_string(), tick, is_late: false }
    }

    /// As [`Self::wait`], for a line that took over on a tick of a run.
    pub fn wait_in(&self, run: &Run, line: usize, tick: usize) -> Wait {
        let is_late = tick.checked_sub(2).is_some_and(|earlier| self.holds(run, earlier));
        Wait { is_late, ..self.wait(line, Some(tick)) }
    }

    /// The condition on the actor's place that has a line take over on `tick` in a run, and no earlier, where the line
    /// before took over on `from_tick`. It is of the axis along which the actor moves fastest.
    pub fn of_place(run: &Run, from_tick: usize, tick: usize) -> Option<Self> {
        let is_of_place = |name: &str| ["x", "y", "z", "along"].contains(&crate::record::split_unit(name).0);
        let places =
            run.catalog.signals.iter().zip(&run.signals).filter(|(signal, _)| is_of_place(&signal.name));
        let candidates = places.filter_map(|(signal, track)| {
            let [before, after] = [track.get(tick.checked_sub(2)?)?, track.get(tick - 1)?].map(f64::from);
            let comparison = if after > before { Comparison::AtLeast } else { Comparison::AtMost };
            let rounded = |decimals: i32| {
                let scale = libm::exp10(f64::from(decimals));
                Self {
                    signal: signal.name.clone(),
                    comparison,
                    number: (before.midpoint(after) * scale).round() / scale,
                }
            };
            let plainest = (0..5).map(rounded).find(|own| own.next_tick_in(run, from_tick) == Some(tick))?;
            (after != before).then_some(((after - before).abs(), plainest))
        });
        candidates.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, condition)| condition)
    }

    /// The tick on which a line with it takes over in a run, where the line before took over on `from_tick`.
    pub fn next_tick_in(&self, run: &Run, from_tick: usize) -> Option<usize> {
        (from_tick + 1..run.ticks).find(|tick| self.holds(run, tick - 1))
    }
}

/// The tick on which each line takes over, as far as `waits` tells. The list stops at a line that still waits.
pub(crate) fn line_ticks(lines: &[InputLine], hz: u32, waits: &[Wait]) -> Vec<usize> {
    let mut shift = 0;
    let tick_of = |(index, line): (usize, &InputLine)| {
        let written = first_tick_from(line.at_sec, hz);
        if line.when.is_some() {
            shift = (waits.iter().find(|wait| wait.line == index)?.tick? as isize)
                .saturating_sub_unsigned(written);
        }
        Some(written.saturating_add_signed(shift))
    };
    lines.iter().enumerate().map_while(tick_of).collect()
}

/// The lines that took over in a run with these waits, each at its time and with no `when`.
pub(crate) fn as_played(lines: &[InputLine], hz: u32, waits: &[Wait]) -> Vec<InputLine> {
    let timed = |(line, tick): (&InputLine, usize)| InputLine {
        at_sec: if waits.is_empty() { line.at_sec } else { tick as f64 / f64::from(hz) },
        when: None,
        ..line.clone()
    };
    lines.iter().zip(line_ticks(lines, hz, waits)).map(timed).collect()
}
