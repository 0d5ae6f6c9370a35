//! A run as a table, one row a tick.

use super::Run;
use crate::text::{distinct_headings, inert};
use std::io;

/// What follows the tick and its time.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Columns {
    SignalsAndStates,
    /// And last, each of the tick's events as `kind/reason`.
    WithEvents,
}

impl Run {
    /// The run as CSV. A signal with no value on a tick is an empty cell.
    pub fn to_csv(&self, columns: Columns) -> io::Result<Vec<u8>> {
        let (catalog, mut writer) = (&self.catalog, csv::Writer::from_writer(Vec::new()));
        let has_events = columns == Columns::WithEvents;
        let names = catalog
            .signals
            .iter()
            .map(|signal| &*signal.name)
            .chain(catalog.bands.iter().map(|band| &*band.name));
        let fixed = &["tick", "time_sec", "events"][..2 + usize::from(has_events)];
        let names = distinct_headings(names, fixed);
        writer.write_record(
            fixed[..2].iter().copied().chain(names.iter().map(String::as_str)).chain(fixed.get(2).copied()),
        )?;
        let mut events = self.events.iter().peekable();
        for tick in 0..self.ticks {
            let times = [tick.to_string(), self.time_sec(tick).to_string()];
            let signals = self
                .signals
                .iter()
                .map(|track| track.get(tick).map_or(String::new(), |value| (value + 0.0).to_string()));
            let states = (0..catalog.bands.len())
                .map(|band| inert(self.state(band, tick).map_or("", |state| &state.name)));
            let happened = has_events.then(|| {
                let rules = std::iter::from_fn(|| events.next_if(|event| event.tick <= tick))
                    .map(|event| self.rule(&event.why));
                inert(
                    &rules.map(|rule| format!("{}/{}", rule.kind, rule.reason)).collect::<Vec<_>>().join(" "),
                )
            });
            writer.write_record(times.into_iter().chain(signals).chain(states).chain(happened))?;
        }
        writer.into_inner().map_err(|error| error.into_error())
    }
}
