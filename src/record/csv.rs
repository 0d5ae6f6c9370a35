//! A run as a table, one row a tick.

use super::{Run, Standing};
use crate::text::{distinct_headings, inert};
use std::io;

/// What follows the tick and its time.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Columns {
    SignalsAndStates,
    /// And last, each of the tick's events as `kind/reason`.
    WithEvents,
}

/// A signal or a band, by its place in the catalog.
enum Column {
    Signal(usize),
    Band(usize),
}

impl Run {
    /// The run as CSV. A signal with no value on a tick is an empty cell.
    pub fn to_csv(&self, columns: Columns) -> io::Result<Vec<u8>> {
        let (catalog, mut writer) = (&self.catalog, csv::Writer::from_writer(Vec::new()));
        let has_events = columns == Columns::WithEvents;
        // What is unasked comes last, so that the other columns keep their places and their names.
        let signals = catalog
            .signals
            .iter()
            .zip(0..)
            .map(|(own, place)| (own.standing, &*own.name, Column::Signal(place)));
        let bands =
            catalog.bands.iter().zip(0..).map(|(own, place)| (own.standing, &*own.name, Column::Band(place)));
        let mut tracks: Vec<_> = signals.chain(bands).collect();
        tracks.sort_by_key(|(standing, ..)| *standing == Standing::Unasked);
        let names = tracks.iter().map(|(_, name, _)| *name);
        let fixed = &["tick", "time_sec", "events"][..2 + usize::from(has_events)];
        let names = distinct_headings(names, fixed);
        writer.write_record(
            fixed[..2].iter().copied().chain(names.iter().map(String::as_str)).chain(fixed.get(2).copied()),
        )?;
        let mut events = self.events.iter().peekable();
        for tick in 0..self.ticks {
            let times = [tick.to_string(), self.time_sec(tick).to_string()];
            let cells = tracks.iter().map(|(.., column)| match *column {
                Column::Signal(place) => {
                    self.signals[place].get(tick).map_or(String::new(), |value| (value + 0.0).to_string())
                }
                Column::Band(place) => inert(self.state(place, tick).map_or("", |state| &state.name)),
            });
            let happened = has_events.then(|| {
                let rules = std::iter::from_fn(|| events.next_if(|event| event.tick <= tick))
                    .map(|event| self.rule(&event.why));
                inert(
                    &rules.map(|rule| format!("{}/{}", rule.kind, rule.reason)).collect::<Vec<_>>().join(" "),
                )
            });
            writer.write_record(times.into_iter().chain(cells).chain(happened))?;
        }
        writer.into_inner().map_err(|error| error.into_error())
    }
}
