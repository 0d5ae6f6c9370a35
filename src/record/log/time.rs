//! Finding a log's time column, and what it counts.

use super::table::{Column, Table};
use super::{Fault, Mapping, Setting, TimeUnit};
use crate::record::unit::{Quantity, Unit};
use crate::text::{excerpt, rounded};

/// Stands for the time column where each row is a frame, whatever the columns say.
pub(crate) const ROW: &str = "row";
const DAY_SEC: f64 = 86_400.0;
/// The stems of a column that is the time and nothing else, without underscores.
const TIME_NAMES: [&str; 15] = [
    "time",
    "t",
    "timestamp",
    "elapsed",
    "elapsedtime",
    "timeelapsed",
    "gametime",
    "simtime",
    "sessiontime",
    "worldtime",
    "timein",
    "zeit",
    "temps",
    "tiempo",
    "시간",
];
const FRAME_NAMES: [&str; 12] = [
    "frame",
    "frames",
    "tick",
    "ticks",
    "framecount",
    "framenumber",
    "frameindex",
    "frameid",
    "frameno",
    "framenum",
    "physicsframe",
    "step",
];
const DELTA_NAMES: [&str; 4] = ["dt", "delta", "deltatime", "frametime"];
/// A step in a column with no unit is taken for seconds if it is within this, since no other unit would be likely.
const PLAIN_STEP_SEC: std::ops::Range<f64> = 0.0..0.9;
/// The times from 2001 to 2096, counted from 1970.
const EPOCH_SEC: std::ops::Range<f64> = 1e9..4e9;

/// Why a column may be the time. The earlier ones are the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    NamedTime,
    Clock,
    /// It has the word in its name, as `LapTime` does.
    SomeTime,
    Delta,
    Frames,
    /// It has the word in its name, and starts again, as a cooldown may as well as a lap's time.
    Restarting,
}

/// The differences between neighbouring numbers, leaving out the rows that have none.
fn steps(numbers: &[f64]) -> Vec<f64> {
    let present: Vec<_> = numbers.iter().filter(|number| number.is_finite()).collect();
    present.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

/// The middle size among the steps that are not 0.
pub(super) fn usual_step(numbers: &[f64]) -> Option<f64> {
    let mut sizes: Vec<_> = steps(numbers).into_iter().map(f64::abs).filter(|size| *size > 0.0).collect();
    let middle = sizes.len().checked_sub(1)? / 2;
    Some(*sizes.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// Whether a column rises on nearly all the rows on which it moves.
fn is_steady(column: &Column) -> bool {
    let steps = steps(&column.numbers);
    let rises = steps.iter().filter(|step| **step > 0.0).count();
    let falls = steps.iter().filter(|step| **step < 0.0).count();
    rises > 0 && 5 * falls <= rises
}

pub(super) fn is_frame_count(column: &Column) -> bool {
    likeness(column) == Some(Likeness::Frames)
}

fn likeness(column: &Column) -> Option<Likeness> {
    let heading = &column.heading;
    let stem = heading.stem.replace('_', "");
    let is_time_unit = |unit: &Unit| unit.quantity == Quantity::Time;
    let is_bare_unit = Unit::named(&stem).is_some_and(is_time_unit);
    let likeness = if TIME_NAMES.contains(&&*stem) {
        Likeness::NamedTime
    } else if column.is_clock() {
        Likeness::Clock
    } else if FRAME_NAMES.contains(&&*stem) {
        Likeness::Frames
    } else if stem.contains("time") || is_bare_unit || heading.known_unit().is_some_and(is_time_unit) {
        Likeness::SomeTime
    } else if DELTA_NAMES.contains(&&*stem) {
        Likeness::Delta
    } else {
        return None;
    };
    match likeness {
        _ if column.number_count == 0 || !column.is_numeric() => None,
        Likeness::NamedTime | Likeness::Clock | Likeness::Delta => Some(likeness),
        Likeness::SomeTime if is_steady(column) && steps(&column.numbers).iter().any(|step| *step < 0.0) => {
            Some(Likeness::Restarting)
        }
        _ if is_steady(column) => Some(likeness),
        _ => DELTA_NAMES.contains(&&*stem).then_some(Likeness::Delta),
    }
}

/// The best column for the time: one that moves on most rows, then by its name, and then one that never goes back.
fn guess_column(table: &Table) -> Result<usize, Fault> {
    let rank = |(index, column): (usize, &Column)| {
        let likeness = likeness(column)?;
        let steps = steps(&column.numbers);
        let is_coarse = 2 * steps.iter().filter(|step| **step == 0.0).count() > steps.len();
        let goes_back = steps.iter().any(|step| *step < 0.0);
        Some((is_coarse && likeness != Likeness::Delta, likeness, goes_back, index))
    };
    let best = table.columns.iter().enumerate().filter_map(rank).min();
    best.map(|(.., index)| index).ok_or_else(|| {
        let always_rises =
            |column: &&Column| is_steady(column) && steps(&column.numbers).iter().all(|step| *step > 0.0);
        let names = |is_listed: &dyn Fn(&&Column) -> bool| {
            let names: Vec<_> =
                table.columns.iter().filter(is_listed).map(|column| &*column.heading.name).collect();
            excerpt(&names.join(", "))
        };
        let cause = match names(&always_rises) {
            rising if rising.is_empty() => {
                format!("no column is named as the time, among {}", names(&|_| true))
            }
            rising => format!("no column is named as the time, and these always rise: {rising}"),
        };
        Fault::unclear(Setting::Time, cause)
    })
}

/// The index of the time column: the one that the user has named, or else the likeliest.
pub(super) fn column_of(table: &Table, mapping: &Mapping) -> Result<usize, Fault> {
    mapping.time.as_ref().map_or_else(|| guess_column(table), |name| table.find(name, Setting::Time))
}

fn guess_unit(column: &Column) -> Result<TimeUnit, Fault> {
    use TimeUnit::*;
    let heading = &column.heading;
    let of_size = |size_sec: f64| {
        [Seconds, Milliseconds, Microseconds, Nanoseconds]
            .into_iter()
            .find(|unit| unit.size_sec() == size_sec)
    };
    let named =
        heading.known_unit().or(Unit::named(&heading.stem)).filter(|unit| unit.quantity == Quantity::Time);
    let named = named.and_then(|unit| of_size(unit.size));
    let first = column.numbers.iter().copied().find(|number| number.is_finite()).unwrap_or(0.0);
    let of_epoch = || [1.0, 1e-3, 1e-6, 1e-9].into_iter().find(|size| EPOCH_SEC.contains(&(first * size)));
    let step = usual_step(&column.numbers).unwrap_or(0.0);
    match likeness(column) {
        _ if column.is_clock() => Ok(Seconds),
        _ if ["min", "minutes"].contains(&&*heading.unit.to_lowercase()) => Ok(Minutes),
        Some(Likeness::Frames) => Err(Fault::unclear(
            Setting::FrameRate,
            format!("{} counts frames, at a rate that the log does not give", heading.name),
        )),
        Some(Likeness::Delta) => {
            let mean = column.numbers.iter().filter(|number| number.is_finite()).sum::<f64>()
                / column.number_count as f64;
            let is_seconds = named.map_or(PLAIN_STEP_SEC.contains(&mean), |unit| unit == Seconds);
            Ok(if is_seconds { DeltaSeconds } else { DeltaMilliseconds })
        }
        _ if named.is_none() && !heading.unit.is_empty() => Err(Fault::unclear(
            Setting::TimeUnit,
            format!("`{}` is no unit of time that is known", heading.unit),
        )),
        _ => (named.or_else(|| of_size(of_epoch()?)))
            .or(PLAIN_STEP_SEC.contains(&step).then_some(Seconds))
            .ok_or_else(|| {
                let cause =
                    format!("{} has no unit, and goes up by {} a row", heading.name, rounded(step, 3));
                Fault::unclear(Setting::TimeUnit, cause)
            }),
    }
}

impl TimeUnit {
    fn size_sec(self) -> f64 {
        match self {
            Self::Seconds | Self::DeltaSeconds => 1.0,
            Self::Milliseconds | Self::DeltaMilliseconds => 1e-3,
            Self::Minutes => 60.0,
            Self::Microseconds => 1e-6,
            Self::Nanoseconds => 1e-9,
        }
    }
}

/// Where a log's time comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TimeSource {
    /// The column of this index, in a unit.
    Column(usize, TimeUnit),
    /// The column of this index, which counts frames at this rate.
    Frames(usize, f64),
    /// Each row is a frame, at this rate.
    Rows(f64),
}

impl TimeSource {
    pub fn of(table: &Table, mapping: &Mapping) -> Result<Self, Fault> {
        let counts_rows = mapping.time.as_deref() == Some(ROW) && table.find(ROW, Setting::Time).is_err();
        let Some(hz) = mapping.log_hz else {
            if counts_rows {
                return Err(Fault::unclear(
                    Setting::FrameRate,
                    "each row is a frame, at a rate that it does not give",
                ));
            }
            let index = column_of(table, mapping)?;
            let unit = mapping.time_unit.map_or_else(|| guess_unit(&table.columns[index]), Ok)?;
            return Ok(Self::Column(index, unit));
        };
        if !(1e-3..=1e9).contains(&hz) {
            return Err(Fault::unclear(Setting::FrameRate, format!("{hz} is no rate of frames")));
        }
        // A column that is called the time, and has no unit, may count frames.
        let has_no_unit = |index: &usize| guess_unit(&table.columns[*index]).is_err();
        let named =
            (mapping.time.is_some() && !counts_rows).then(|| column_of(table, mapping)).transpose()?;
        let counted = || table.columns.iter().position(is_frame_count);
        let frames = named.or_else(counted).or_else(|| guess_column(table).ok().filter(has_no_unit));
        Ok(frames.filter(|_| !counts_rows).map_or(Self::Rows(hz), |index| Self::Frames(index, hz)))
    }

    /// The column that holds the time, and so is no signal. Each row's own length is worth plotting.
    pub fn column(self) -> Option<usize> {
        match self {
            Self::Column(_, TimeUnit::DeltaSeconds | TimeUnit::DeltaMilliseconds) | Self::Rows(_) => None,
            Self::Column(index, _) | Self::Frames(index, _) => Some(index),
        }
    }

    /// Each row's time in seconds, from any start. It is not finite where a row has none.
    pub fn times_sec(self, table: &Table) -> Vec<f64> {
        let numbers = |index: usize| table.columns[index].numbers.iter().copied();
        match self {
            Self::Rows(hz) => (0..table.lines.len()).map(|row| row as f64 / hz).collect(),
            Self::Frames(index, hz) => numbers(index).map(|frame| frame / hz).collect(),
            Self::Column(index, unit @ (TimeUnit::DeltaSeconds | TimeUnit::DeltaMilliseconds)) => {
                let mut sum_sec = 0.0;
                let end_of = |delta: f64| {
                    sum_sec += if delta.is_finite() { delta * unit.size_sec() } else { return f64::NAN };
                    sum_sec
                };
                numbers(index).map(end_of).collect()
            }
            Self::Column(index, _) if table.columns[index].is_clock() => past_midnight(numbers(index)),
            Self::Column(index, unit) => numbers(index).map(|number| number * unit.size_sec()).collect(),
        }
    }
}

/// Times of day, which go on counting where they pass midnight.
fn past_midnight(times_sec: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut last_sec = 0.0;
    let mut days_sec = 0.0;
    let unwrap = |time_sec: f64| {
        if (0.95 * DAY_SEC..DAY_SEC).contains(&(last_sec - time_sec)) {
            days_sec += DAY_SEC;
        }
        last_sec = if time_sec.is_nan() { last_sec } else { time_sec };
        time_sec + days_sec
    };
    times_sec.map(unwrap).collect()
}
