//! The catalog of a game, which grows as the game uses new names.
//!
//! Recordings point at their catalog and rules for good, which keeps a built-in mechanic's tick cheap.
//! So a game's are leaked. A game that reconnects keeps its own, and all games share one allowance.

use crate::link::protocol::{Event, MAX_NAME_BYTES};
use crate::record::{Band, Catalog, Overlay, Plot, Rule, Signal, State, Tone};
use crate::text::{excerpt, one_line};
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(super) const MAX_SIGNALS: usize = 256;
const MAX_BANDS: usize = 32;
const MAX_STATES: usize = 64;
const MAX_RULES: usize = 256;
const MAX_RULE_CVARS: usize = 8;
/// The other signals are a click away.
const PLOTS_AT_FIRST: usize = 3;
const ALLOWANCE_BYTES: usize = 64 << 20;

static LEAKED_BYTES: AtomicUsize = AtomicUsize::new(0);

/// Endings of a signal's name, and the unit that each means.
const UNITS: [(&str, &str); 10] = [
    ("_cm_s", "cm/s"),
    ("_m_s", "m/s"),
    ("_deg_s", "deg/s"),
    ("_px_s", "px/s"),
    ("_cm", "cm"),
    ("_m", "m"),
    ("_deg", "deg"),
    ("_px", "px"),
    ("_sec", "s"),
    ("_ms", "ms"),
];

pub(super) static EMPTY: Catalog = Catalog {
    signals: &[],
    bands: &[],
    leading_bands: 1,
    shows_pairs: false,
    plots: &[],
    overlays: &[Overlay::new("Rays", "The game's rays"), Overlay::new("Sweeps", "The game's shape sweeps")],
    events: &[],
};

fn leak<T>(items: impl IntoIterator<Item = T>) -> &'static [T] {
    let items: Box<[T]> = items.into_iter().collect();
    LEAKED_BYTES.fetch_add(size_of_val(&*items), Relaxed);
    Box::leak(items)
}

fn leak_name(name: &str) -> &'static str {
    std::str::from_utf8(leak(one_line(name).into_bytes())).unwrap_or_default()
}

/// Whether one more of `what` may be added to `count` of them.
fn admit(what: &str, name: &str, count: usize, most: usize) -> Result<(), String> {
    let limit = if name.len() > MAX_NAME_BYTES {
        format!("{MAX_NAME_BYTES} bytes for a name")
    } else if count >= most {
        format!("{most} {what}")
    } else if LEAKED_BYTES.load(Relaxed) > ALLOWANCE_BYTES {
        "names that are kept until Feelbench is restarted".into()
    } else {
        return Ok(());
    };
    Err(format!("`{}` is past the limit of {limit}", excerpt(name)))
}

#[derive(Default)]
pub(super) struct Vocabulary {
    signals: Vec<Signal>,
    bands: Vec<Band>,
    signal_places: HashMap<String, usize>,
    /// A band's place, and those of its states.
    band_places: HashMap<String, (usize, HashMap<String, usize>)>,
    /// By kind, reason and alarm.
    rules: HashMap<(String, String, bool), &'static Rule>,
    is_grown: bool,
}

impl Vocabulary {
    pub fn signal(&mut self, name: &str) -> Result<usize, String> {
        if let Some(place) = self.signal_places.get(name) {
            return Ok(*place);
        }
        admit("signals", name, self.signals.len(), MAX_SIGNALS)?;
        let own = leak_name(name);
        let (label, unit) = UNITS
            .iter()
            .find_map(|(ending, unit)| Some((own.strip_suffix(ending)?, *unit)))
            .unwrap_or((own, ""));
        let is_taken = label.is_empty() || self.signals.iter().any(|other| other.label == label);
        self.signal_places.insert(name.into(), self.signals.len());
        self.signals.push(Signal::new(own, if is_taken { own } else { label }, unit));
        self.is_grown = true;
        Ok(self.signals.len() - 1)
    }

    /// The places of a band and of its state.
    pub fn state(&mut self, band: &str, state: &str) -> Result<(usize, usize), String> {
        if !self.band_places.contains_key(band) {
            admit("kinds of state", band, self.bands.len(), MAX_BANDS)?;
            self.band_places.insert(band.into(), (self.bands.len(), HashMap::new()));
            let name = leak_name(band);
            self.bands.push(Band { name, label: name, states: &[] });
            self.is_grown = true;
        }
        let Some((place, states)) = self.band_places.get_mut(band) else { unreachable!("it was just added") };
        if !states.contains_key(state) {
            admit("states of one kind", state, states.len(), MAX_STATES)?;
            let tone = [Tone::Info, Tone::Good, Tone::Caution][states.len() % 3];
            let own = &mut self.bands[*place].states;
            *own = leak(own.iter().copied().chain([State::new(leak_name(state), tone)]));
            states.insert(state.into(), states.len());
            self.is_grown = true;
        }
        Ok((*place, states[state]))
    }

    /// The rule's sentence is the name of the body that it is applied to, so no text of a game's is
    /// read as a pattern.
    pub fn rule(&mut self, Event { kind, reason, cvars, alarm, .. }: Event) -> Result<&'static Rule, String> {
        let key = (kind, reason, alarm);
        if let Some(rule) = self.rules.get(&key) {
            return Ok(rule);
        }
        let cvars = &cvars[..cvars.len().min(MAX_RULE_CVARS)];
        for name in [&key.0, &key.1].into_iter().chain(cvars) {
            admit("kinds of event and cast", name, self.rules.len(), MAX_RULES)?;
        }
        let (kind, reason, cvars) =
            (leak_name(&key.0), leak_name(&key.1), leak(cvars.iter().map(|name| leak_name(name))));
        let rule = &leak([Rule {
            kind,
            reason,
            tone: if alarm { Tone::Alarm } else { Tone::Info },
            text: "{body}",
            cvars,
        }])[0];
        self.rules.insert(key, rule);
        Ok(rule)
    }

    /// The catalog, if it has grown since it was last asked for.
    pub fn take_grown(&mut self) -> Option<&'static Catalog> {
        std::mem::take(&mut self.is_grown).then(|| {
            let first = self.signals.iter().take(PLOTS_AT_FIRST).enumerate();
            let plots = leak(first.map(|(place, signal)| Plot::new(signal.label, leak([place]), &[])));
            let (signals, bands) = (leak(self.signals.iter().copied()), leak(self.bands.iter().copied()));
            &leak([Catalog { signals, bands, plots, ..EMPTY }])[0]
        })
    }
}
