//! Where two runs of a game part, in words.

use super::{Event, Run, Standing};
use crate::text::{excerpt, rounded};

/// The first tick on which two runs differ, and what differs on it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Difference {
    tick: usize,
    time_sec: f64,
    what: String,
}

/// The first tick of `a` on which one of its signals or states is not as in `b`.
fn of_tracks(a: &Run, b: &Run) -> impl Iterator<Item = (usize, String)> {
    let shown = |text: Option<String>| text.unwrap_or("no value".into());
    let signals =
        a.catalog.signals.iter().zip(&a.signals).filter(|(signal, _)| signal.standing == Standing::Hashed);
    let signals = signals.filter_map(move |(signal, track)| {
        let other = b.catalog.signal(&signal.name).map(|place| &b.signals[place]);
        let values = |tick| [track.get(tick), other.and_then(|other| other.get(tick))];
        let tick = (0..a.ticks).find(|tick| values(*tick)[0] != values(*tick)[1])?;
        let [one, two] = values(tick).map(|value| shown(value.map(|number| number.to_string())));
        Some((tick, format!("the signal `{}` ({one} and {two})", excerpt(&signal.name))))
    });
    let bands = a.catalog.bands.iter().enumerate().filter(|(_, band)| band.standing == Standing::Hashed);
    let bands = bands.filter_map(move |(place, band)| {
        let other = b.catalog.band(&band.name);
        let names = |tick| {
            [a.state(place, tick), other.and_then(|other| b.state(other, tick))]
                .map(|state| Some(&state?.name))
        };
        let tick = (0..a.ticks).find(|tick| names(*tick)[0] != names(*tick)[1])?;
        let [one, two] = names(tick).map(|name| shown(name.cloned()));
        Some((tick, format!("the state `{}` ({one} and {two})", excerpt(&band.name))))
    });
    signals.chain(bands)
}

fn of_events(a: &Run, b: &Run) -> Option<(usize, String)> {
    fn hashed(run: &Run) -> Vec<(usize, &str, &str)> {
        let is_hashed = |event: &&Event| !run.catalog.unasked_events.contains(run.rule(&event.why));
        let events = run.events.iter().filter(is_hashed);
        events.map(|event| (event.tick, &*run.rule(&event.why).kind, &*run.rule(&event.why).reason)).collect()
    }
    let [a, b] = [a, b].map(hashed);
    let index = (0..a.len().max(b.len())).find(|index| a.get(*index) != b.get(*index))?;
    let (tick, kind, _) = *a.get(index).into_iter().chain(b.get(index)).min()?;
    Some((tick, format!("the event `{}`", excerpt(kind))))
}

impl Difference {
    /// Compares two runs of one length that keep their shapes. Names are matched, since a game may give
    /// them in any order.
    pub fn between(a: &Run, b: &Run) -> Option<Self> {
        if a.hashes.last() == b.hashes.last() && a.catalog == b.catalog {
            return None;
        }
        let shapes = (0..a.ticks)
            .find(|tick| a.figures(*tick) != b.figures(*tick))
            .map(|tick| (tick, "its shapes".into()));
        let found = of_tracks(a, b).chain(of_tracks(b, a)).chain(of_events(a, b)).chain(shapes);
        found.min_by_key(|(tick, _)| *tick).map(|(tick, what)| Self {
            tick,
            time_sec: a.time_sec(tick),
            what,
        })
    }
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "from tick {} ({} s), in {}", self.tick, rounded(self.time_sec, 3), self.what)
    }
}
