//! Putting a log's rows in order of time, and each on a tick.

use super::table::Table;
use super::time::{TimeSource, usual_step};
use super::{Fault, MAX_CELLS, Mapping, Part, Setting};
use crate::record::{HZ_LIMITS, MAX_TICKS};
use crate::text::{excerpt, rounded};

const DEFAULT_HZ: u32 = 60;
const MOST_FRAME_SEC: f64 = 0.11;
/// Rows are even if none is further from its tick than this share of one.
const EVEN_WITHIN_TICKS: f64 = 0.25;
/// How many ticks an uneven log has for each row, so that each row is near its time.
const TICKS_PER_UNEVEN_ROW: u32 = 4;
/// Time that goes back by up to this many usual steps is rows out of order, as threads write them, and no new start.
const DISORDER_STEPS: f64 = 3.5;

/// A row of the table, placed in the run.
#[derive(Clone, Copy)]
pub(super) struct TimedRow {
    pub row: usize,
    /// Counted from the first row that is read.
    pub time_sec: f64,
}

/// The rows that are read, in order, and the rate of the ticks that they fall on.
pub(super) struct Timing {
    pub rows: Vec<TimedRow>,
    pub hz: u32,
    /// The usual time from one row to the next.
    pub step_sec: f64,
}

impl Timing {
    pub fn of(table: &mut Table, source: TimeSource, mapping: &Mapping) -> Result<Self, Fault> {
        let times_sec = source.times_sec(table);
        let step_sec = usual_step(&times_sec).unwrap_or(1.0 / f64::from(DEFAULT_HZ));
        let rows = rows_with_time(table, source, &times_sec)?;
        let mut rows = chosen_part(table, rows, step_sec, mapping.part)?;
        rows.sort_by(|a, b| a.time_sec.total_cmp(&b.time_sec));
        let start_sec = rows[0].time_sec;
        for row in &mut rows {
            row.time_sec -= start_sec;
        }
        check_shared_times(table, &rows, source)?;
        let hz = tick_rate(&rows, step_sec, table.columns.len())?;
        Ok(Self { rows, hz, step_sec })
    }

    /// Whether there is a row for every frame, and not only for what happened.
    pub fn has_every_frame(&self) -> bool {
        let duration_sec = self.rows[self.rows.len() - 1].time_sec;
        self.step_sec < MOST_FRAME_SEC && duration_sec < 1.5 * self.step_sec * self.rows.len() as f64
    }

    pub fn tick_of(&self, row: &TimedRow) -> usize {
        (row.time_sec * f64::from(self.hz)).round() as usize
    }
}

/// The rows that have a time, of which there is at least one. Text in its place is a fault, unless it is below them all.
fn rows_with_time(table: &mut Table, source: TimeSource, times_sec: &[f64]) -> Result<Vec<TimedRow>, Fault> {
    let timed = times_sec.iter().enumerate().filter(|(_, time_sec)| time_sec.is_finite());
    let rows: Vec<_> = timed.map(|(row, time_sec)| TimedRow { row, time_sec: *time_sec }).collect();
    let last = rows.last().map_or(usize::MAX, |last| last.row);
    let column = source.column().map(|index| &table.columns[index]);
    if let Some((row, text)) = column.and_then(|column| column.words().next()).filter(|(row, _)| *row < last)
    {
        let cause = format!("`{}` is no time", excerpt(text));
        let fault = if rows.is_empty() { Fault::unclear(Setting::Time, cause) } else { Fault::bad(cause) };
        return Err(fault.at(table.lines[row]));
    }
    if rows.is_empty() {
        return Err(Fault::unclear(Setting::Time, "no row has a time"));
    }
    if let Some(first) = times_sec.iter().position(|time_sec| !time_sec.is_finite()) {
        let cause = match times_sec.len() - rows.len() {
            1 => "this row has no time, and is left out".into(),
            count => format!("this row and {} more have no time, and are left out", count - 1),
        };
        table.warnings.push(Fault::bad(cause).at(table.lines[first]));
    }
    Ok(rows)
}

/// The rows of the one part in which time goes forward, or of the part that the user has chosen.
fn chosen_part(
    table: &mut Table,
    mut rows: Vec<TimedRow>,
    step_sec: f64,
    part: Option<Part>,
) -> Result<Vec<TimedRow>, Fault> {
    if rows.is_sorted_by(|a, b| a.time_sec >= b.time_sec) && rows[0].time_sec > rows[rows.len() - 1].time_sec
    {
        rows.reverse();
        table
            .warnings
            .push(Fault::unclear(Setting::Time, "time only falls, so the rows are read from the last"));
    }
    let goes_on = |a: &TimedRow, b: &TimedRow| b.time_sec >= a.time_sec - DISORDER_STEPS * step_sec;
    let parts: Vec<_> = rows.chunk_by(goes_on).collect();
    match (part, &parts[..]) {
        (Some(Part::Number(number)), _) => {
            let chosen = number.checked_sub(1).and_then(|index| parts.get(index));
            let cause = || format!("it has no part {number}, since it has {}", parts.len());
            chosen.map(|part| part.to_vec()).ok_or_else(|| Fault::unclear(Setting::Part, cause()))
        }
        (None, [first, second, ..]) => {
            let back_sec = first[first.len() - 1].time_sec - second[0].time_sec;
            let cause =
                format!("time goes back by {} s here, so it has {} parts", rounded(back_sec, 3), parts.len());
            Err(Fault::unclear(Setting::Part, cause).at(table.lines[second[0].row]))
        }
        _ => Ok(rows),
    }
}

/// Tells of rows that give other numbers for one time. If many do, they are of several things or the clock is coarse,
/// and the log is refused.
fn check_shared_times(table: &mut Table, rows: &[TimedRow], source: TimeSource) -> Result<(), Fault> {
    let disagree = |pair: &&[TimedRow]| {
        let differs = |numbers: &[f64]| (numbers[pair[0].row] - numbers[pair[1].row]).abs() > 0.0;
        pair[0].time_sec == pair[1].time_sec && table.columns.iter().any(|column| differs(&column.numbers))
    };
    let mut clashes = rows.windows(2).filter(disagree);
    let Some([first, second]) = clashes.next() else { return Ok(()) };
    let count = clashes.count() + 1;
    let name = source.column().map_or("time", |index| &table.columns[index].heading.name);
    let cause = format!("this row has the same {name} as line {}", table.lines[first.row]);
    let fault = |rest: String| Fault::unclear(Setting::Only, cause + &rest).at(table.lines[second.row]);
    if count > 1 && 10 * count > rows.len() {
        return Err(fault(", as many do".into()));
    }
    let warning = fault(format!(", so its numbers are left out; there are {count} such rows"));
    table.warnings.push(warning);
    Ok(())
}

/// The log's own rate if its rows are even, and else a finer one, as far as a run has room for it.
fn tick_rate(rows: &[TimedRow], step_sec: f64, column_count: usize) -> Result<u32, Fault> {
    let (least_hz, most_hz) = HZ_LIMITS.into_inner();
    let duration_sec = rows[rows.len() - 1].time_sec;
    // Rounded times make single steps too long or too short, and their mean is right.
    let steps_sec = rows.windows(2).map(|pair| pair[1].time_sec - pair[0].time_sec);
    let usual = steps_sec.filter(|sec| (0.6 * step_sec..1.6 * step_sec).contains(sec));
    let (count, sum_sec) = usual.fold((0.0, 0.0), |(count, sum_sec), sec| (count + 1.0, sum_sec + sec));
    let row_hz = if count > 0.0 { count / sum_sec } else { 1.0 / step_sec };
    let row_hz = (row_hz.round() as u32).clamp(1, most_hz);
    let own_hz = least_hz.next_multiple_of(row_hz);
    let is_on_tick = |row: &TimedRow| {
        let ticks = row.time_sec * f64::from(own_hz);
        (ticks - ticks.round()).abs() <= EVEN_WITHIN_TICKS
    };
    let wanted_hz = match rows.iter().all(is_on_tick) {
        true => own_hz,
        false => (row_hz * TICKS_PER_UNEVEN_ROW).clamp(own_hz, most_hz),
    };
    let most_ticks = MAX_TICKS.min(MAX_CELLS / column_count);
    let room_hz = ((most_ticks as f64 - 0.6) / duration_sec) as u32;
    if room_hz < least_hz {
        let most_sec = most_ticks / least_hz as usize;
        let cause = format!("it lasts {duration_sec:.0} s, over the limit of {most_sec} s");
        return Err(Fault::unclear(Setting::TimeUnit, cause));
    }
    Ok(wanted_hz.min(room_hz))
}
