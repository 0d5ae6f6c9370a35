//! Recording a log's rows as a run.

use super::labels::{self, Events};
use super::position::Position;
use super::table::{Column, Table};
use super::ticks::{TimedRow, Timing};
use super::time::TimeSource;
use super::{ColumnUse, Fault, Mapping, Reading, uses};
use crate::record::unit::{Unit, snake_case};
use crate::record::{Catalog, Conditions, Detail, MAX_SIGNAL, Plot, Provenance, Recorder, Run, Signal, Why};
use std::ops::Range;

/// How many of the signals that move are plotted at first. The others are a click away.
const PLOTS_AT_FIRST: usize = 4;
/// No line is drawn across a pause in the log, which is longer than both of these.
const PAUSE_SEC: f64 = 1.0;
const PAUSE_STEPS: f64 = 20.0;
/// A row that is nearer to its tick than this is on it. Its time has only been rounded.
const ON_TICK_SEC: f64 = 0.0006;

/// The rows that fall on one tick, by their places in the timing.
struct Sample {
    tick: usize,
    places: Range<usize>,
}

/// The ticks that have rows. A row with an event and no number is none of these, so that it breaks no curve.
fn samples(timing: &Timing, signals: &[&Column], events: &Events) -> Vec<Sample> {
    let mut samples = Vec::<Sample>::new();
    for (place, timed) in timing.rows.iter().enumerate() {
        let is_event_alone = !signals.is_empty()
            && signals.iter().all(|column| column.numbers[timed.row].is_nan())
            && events.list.binary_search_by_key(&place, |event| event.place).is_ok();
        let tick = timing.tick_of(timed);
        match samples.last_mut() {
            Some(last) if last.tick == tick => last.places.end = place + 1,
            _ if is_event_alone => {}
            _ => samples.push(Sample { tick, places: place..place + 1 }),
        }
    }
    samples
}

/// A column's value for each sample. Of rows with one time it keeps the first. Of several times on one tick it keeps
/// the value furthest from the last, and so a spike.
fn sampled(column: &Column, timing: &Timing, samples: &[Sample]) -> Vec<f32> {
    let mut last = 0.0;
    let value_of = |sample: &Sample| {
        let rows = &timing.rows[sample.places.clone()];
        let first_sound = |rows: &[TimedRow]| {
            rows.iter()
                .map(|timed| column.numbers[timed.row] as f32)
                .find(|number| number.abs() <= MAX_SIGNAL)
        };
        let sound = rows.chunk_by(|a, b| a.time_sec == b.time_sec).filter_map(first_sound);
        let furthest = sound.max_by(|a, b| (a - last).abs().total_cmp(&(b - last).abs()));
        last = furthest.unwrap_or(last);
        furthest.unwrap_or(f32::NAN)
    };
    samples.iter().map(value_of).collect()
}

fn catalog_of_signals(columns: &[&Column], values: &[Vec<f32>]) -> Catalog {
    let mut catalog = Catalog { leading_bands: 1, is_reported: true, ..Catalog::default() };
    for (index, (Column { heading, .. }, values)) in columns.iter().zip(values).enumerate() {
        let shares_stem = columns.iter().filter(|other| other.heading.stem == heading.stem).count() > 1;
        let has_unit_in_name = Unit::split(&snake_case(&heading.name)).1.is_some();
        let label = if has_unit_in_name && !shares_stem { &heading.stem } else { &heading.name };
        catalog.signals.push(Signal::new(&heading.name, label, &heading.unit));
        let mut present = values.iter().filter(|value| !value.is_nan());
        let moves = present.next().is_some_and(|first| present.any(|value| value != first));
        if moves && catalog.plots.len() < PLOTS_AT_FIRST {
            catalog.plots.push(Plot::new(label, &[index], &[]));
        }
    }
    catalog
}

/// A log's columns, ready to be recorded tick by tick.
struct Contents {
    timing: Timing,
    samples: Vec<Sample>,
    /// Each signal's value for each sample.
    signals: Vec<Vec<f32>>,
    /// Each band's state for each of the timing's rows.
    bands: Vec<Vec<Option<u8>>>,
    events: Events,
}

impl Contents {
    /// Fills in each signal's value on a tick. `next` is the first sample that is not before it.
    fn values_on(&self, tick: usize, next: usize, values: &mut [f32]) {
        let pause_ticks = PAUSE_SEC.max(PAUSE_STEPS * self.timing.step_sec) * f64::from(self.timing.hz);
        let tick_of = |index: usize| self.samples.get(index).map(|sample| sample.tick);
        let share = match (next.checked_sub(1).and_then(tick_of), tick_of(next)) {
            (_, Some(to)) if to == tick => Some(1.0),
            (Some(from), Some(to)) if (to - from) as f64 <= pause_ticks => {
                Some((tick - from) as f32 / (to - from) as f32)
            }
            _ => None,
        };
        for (value, sampled) in values.iter_mut().zip(&self.signals) {
            *value = match share {
                Some(1.0) => sampled[next],
                Some(share) => sampled[next - 1] + share * (sampled[next] - sampled[next - 1]),
                None => f32::NAN,
            };
        }
    }

    /// Records every tick. `figure` gives the player's figure from a tick's signals.
    fn record(
        &self,
        mut recorder: Recorder,
        figure: impl Fn(&[f32]) -> Option<crate::record::Figure>,
    ) -> Run {
        let last_tick = self.timing.rows.last().map_or(0, |last| self.timing.tick_of(last));
        let mut values = vec![f32::NAN; self.signals.len()];
        let mut events = self.events.list.iter().peekable();
        let mut next = 0;
        for tick in 0..=last_tick {
            self.values_on(tick, next, &mut values);
            next += usize::from(self.samples.get(next).is_some_and(|sample| sample.tick == tick));
            for (signal, value) in values.iter().enumerate() {
                recorder.signal(signal, f64::from(*value));
            }
            // A state holds until the next row.
            for (band, states) in self.bands.iter().enumerate().filter(|_| next > 0) {
                if let Some(state) =
                    states[self.samples[next - 1].places.clone()].iter().flatten().next_back()
                {
                    recorder.band(band, *state);
                }
            }
            while let Some(event) =
                events.next_if(|event| self.timing.tick_of(&self.timing.rows[event.place]) <= tick)
            {
                recorder.event(Why::of(&self.events.rules[event.rule]).on(event.sentence));
            }
            if let Some(figure) = figure(&values) {
                recorder.figure(figure);
            }
            recorder.end_tick(&self.events.sentences);
        }
        Run { row_times_sec: self.row_times_sec(last_tick + 1), ..recorder.into_run() }
    }

    /// The time of each sample, or nothing if those are simply the ticks.
    fn row_times_sec(&self, tick_count: usize) -> Vec<f64> {
        let hz = f64::from(self.timing.hz);
        let time_of = |sample: &Sample| self.timing.rows[sample.places.start].time_sec;
        let is_on_tick = |sample: &Sample| (time_of(sample) - sample.tick as f64 / hz).abs() < ON_TICK_SEC;
        match self.samples.len() == tick_count && self.samples.iter().all(is_on_tick) {
            true => Vec::new(),
            false => self.samples.iter().map(time_of).collect(),
        }
    }

    /// Says so if rows of different times had to share ticks.
    fn crowding(&self, table: &Table) -> Option<Fault> {
        let crowded =
            self.samples.iter().flat_map(|sample| self.timing.rows[sample.places.clone()].windows(2));
        let mut later_rows =
            crowded.filter(|pair| pair[0].time_sec != pair[1].time_sec).map(|pair| pair[1].row);
        let line = table.lines[later_rows.next()?];
        let (count, hz) = (later_rows.count() + 1, self.timing.hz);
        let cause =
            format!("{count} rows from here on share a tick with the row before, at {hz} ticks a second");
        Some(Fault::bad(cause).at(line))
    }
}

pub(super) fn run_of(mut table: Table, mapping: &Mapping, title: &str) -> Result<Reading, Fault> {
    let source = TimeSource::of(&table, mapping)?;
    let timing = Timing::of(&mut table, source, mapping)?;
    let uses = uses::of_columns(&mut table, mapping, source.column())?;
    let position = Position::of(&table, &uses, mapping, &timing)?;
    // The signals take the trail's unit, so that they are converted like it. Pixels are only a guess at no unit at all.
    for position in position.iter().filter(|position| position.unit() != "px") {
        for index in &position.columns {
            let unit = &mut table.columns[*index].heading.unit;
            if unit.is_empty() || mapping.length_unit.is_some() {
                *unit = position.unit().into();
            }
        }
    }
    let used_as = |wanted: ColumnUse| -> Vec<_> {
        table
            .columns
            .iter()
            .zip(&uses)
            .filter(|(_, used)| **used == wanted)
            .map(|(column, _)| column)
            .collect()
    };
    let mut events = Events::default();
    for column in used_as(ColumnUse::Events) {
        events.add_column(column, &timing)?;
    }
    let bands = used_as(ColumnUse::Band).into_iter().map(|column| labels::band(column, &timing));
    let (bands, states): (Vec<_>, Vec<_>) = bands.collect::<Result<_, _>>()?;
    let signal_columns = used_as(ColumnUse::Signal);
    let samples = samples(&timing, &signal_columns, &events);
    let signals: Vec<_> = signal_columns.iter().map(|column| sampled(column, &timing, &samples)).collect();
    let catalog =
        Catalog { bands, events: events.rules.clone(), ..catalog_of_signals(&signal_columns, &signals) };
    let contents = Contents { timing, samples, signals, bands: states, events };
    let crowding = contents.crowding(&table);
    let in_position = position.iter().flat_map(|position| &position.columns);
    let position_signals = in_position.map(|index| table.columns[*index].heading.name.clone()).collect();
    // The rest of the table is let go before the run takes its own room.
    let Table { mut warnings, .. } = { table };
    warnings.extend(crowding);

    let mut conditions = Conditions {
        title: title.into(),
        provenance: Provenance::Log,
        position_signals,
        ..Conditions::default()
    };
    if let Some(position) = &position {
        conditions.view = Some(position.view());
        conditions.axes = position.axes;
        conditions.unit = position.unit().into();
    }
    let signals_before =
        |column: usize| uses[..column].iter().filter(|used| **used == ColumnUse::Signal).count();
    let signal_places: Vec<_> = (0..uses.len()).map(signals_before).collect();
    let figure = |values: &[f32]| position.as_ref()?.figure(|column| values[signal_places[column]]);
    let recorder = Recorder::new(catalog.into(), conditions, contents.timing.hz, Detail::Full);
    Ok(Reading { run: contents.record(recorder, figure), warnings })
}
