//! The catalog of a game, which grows as the game uses new names.

use super::{Cast, ReportedEvent, ReportedGauge};
use crate::record::{
    Band, Catalog, Guide, Overlay, Plot, Rule, Signal, Standing, State, Tone, Verdict, split_unit,
};
use crate::text::{excerpt, one_line};
use std::collections::HashMap;
use std::sync::Arc;

const MAX_NAME_BYTES: usize = 128;
// What is unasked has as much room again.
const MAX_SIGNALS: usize = 256;
const MAX_BANDS: usize = 32;
const MAX_STATES: usize = 64;
const MAX_RULES: usize = 256;
const MAX_RULE_CVARS: usize = 8;
/// How many signals are plotted at first. The others are a click away.
const PLOTS_AT_FIRST: usize = 3;

/// Ends the name of something unasked, once the game has reported something else under that name.
const DISPLACED: &str = "_variable";

/// Says whether one more of `what` may be added to `count` of them.
fn admit(what: &str, name: &str, count: usize, most: usize) -> Result<(), String> {
    let limit = if name.len() > MAX_NAME_BYTES {
        format!("{MAX_NAME_BYTES} bytes for a name")
    } else if count >= most {
        format!("{most} {what}")
    } else {
        return Ok(());
    };
    Err(format!("`{}` is past the limit of {limit}", excerpt(name)))
}

/// What a rule decides.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Decides {
    Event(Standing),
    /// A cast that came with no verdict.
    Cast,
    /// A cast with a verdict of this tone.
    Verdict(Tone),
    Gauge(Tone),
}

/// How many rules there are of each sort, since each has room of its own.
#[derive(Default)]
struct RuleCounts {
    unasked: usize,
    gauges: usize,
    others: usize,
}

/// A band's place, and those of its states by their names.
type BandPlaces = (usize, HashMap<String, usize>);

/// A game's catalog, with each entry found by the name that the game sent.
pub(super) struct GameCatalog {
    catalog: Arc<Catalog>,
    /// By their standing, and then their names.
    signal_places: [HashMap<String, usize>; 2],
    band_places: [HashMap<String, BandPlaces>; 2],
    /// By what it decides, kind, reason and alarm.
    rules: HashMap<(Decides, String, String, bool), Arc<Rule>>,
    rule_counts: RuleCounts,
    is_grown: bool,
}

impl GameCatalog {
    pub const RAYS_OVERLAY: u8 = 0;
    pub const SWEEPS_OVERLAY: u8 = 1;

    pub fn new() -> Self {
        let overlays =
            vec![Overlay::new("Rays", "The game's rays"), Overlay::new("Sweeps", "The game's shape sweeps")];
        Self {
            catalog: Arc::new(Catalog {
                leading_bands: 1,
                overlays,
                is_reported: true,
                ..Catalog::default()
            }),
            signal_places: Default::default(),
            band_places: Default::default(),
            rules: HashMap::new(),
            rule_counts: RuleCounts::default(),
            is_grown: false,
        }
    }

    pub fn catalog(&self) -> Arc<Catalog> {
        self.catalog.clone()
    }

    /// The catalog, if it has grown since this was last asked.
    pub fn take_grown(&mut self) -> Option<Arc<Catalog>> {
        std::mem::take(&mut self.is_grown).then(|| self.catalog())
    }

    fn grow(&mut self) -> &mut Catalog {
        self.is_grown = true;
        Arc::make_mut(&mut self.catalog)
    }

    /// The index of an overlay that a game has only once it needs it.
    fn overlay(&mut self, label: &str, help: &str) -> u8 {
        let place = self.catalog.overlays.iter().position(|overlay| overlay.label == label);
        place.unwrap_or_else(|| {
            self.grow().overlays.push(Overlay::new(label, help));
            self.catalog.overlays.len() - 1
        }) as u8
    }

    pub fn contacts_overlay(&mut self) -> u8 {
        self.overlay("Contacts", "Where the player's move met a surface, with its normal")
    }

    pub fn guides_overlay(&mut self) -> u8 {
        self.overlay("Guides", "The game's lines, planes and outlines")
    }

    pub fn names_overlay(&mut self) -> u8 {
        self.overlay(Overlay::NAMES, "The game's labels, and the names of its shapes")
    }

    /// The place of a signal, which is added if it is new.
    pub fn signal(&mut self, name: &str) -> Result<usize, String> {
        self.signal_of(Standing::Hashed, name)
    }

    /// The same for one that is unasked, if it has room and its name is free.
    pub fn unasked_signal(&mut self, name: &str) -> Option<usize> {
        let is_free = !self.signal_places[Standing::Hashed as usize].contains_key(name);
        is_free.then(|| self.signal_of(Standing::Unasked, name).ok())?
    }

    fn signal_of(&mut self, standing: Standing, name: &str) -> Result<usize, String> {
        let places = &mut self.signal_places[standing as usize];
        if let Some(place) = places.get(name) {
            return Ok(*place);
        }
        let (place, count) = (self.catalog.signals.len(), places.len());
        let shown = one_line(name);
        admit("signals", name, count, MAX_SIGNALS)?;
        places.insert(name.into(), place);
        let displaced =
            self.signal_places[Standing::Unasked as usize].get(name).copied().filter(|own| *own != place);
        let catalog = self.grow();
        if let Some(old) = displaced.map(|place| &mut catalog.signals[place]) {
            old.name += DISPLACED;
            old.label += DISPLACED;
        }
        let (stem, unit) = split_unit(&shown);
        let is_taken = stem.is_empty() || catalog.signals.iter().any(|other| other.label == stem);
        let label = if is_taken { &shown } else { stem };
        catalog.signals.push(Signal { standing, ..Signal::new(&shown, label, unit) });
        if count < PLOTS_AT_FIRST && standing == Standing::Hashed {
            catalog.plots.push(Plot::new(label, &[place], &[]));
        }
        Ok(place)
    }

    /// The places of a band and of its state, which are added if they are new.
    pub fn state(&mut self, band: &str, state: &str) -> Result<(usize, usize), String> {
        self.state_of(Standing::Hashed, band, state)
    }

    /// The same for a band that is unasked, if it has room and its name is free.
    pub fn unasked_state(&mut self, band: &str, state: &str) -> Option<(usize, usize)> {
        let is_free = !self.band_places[Standing::Hashed as usize].contains_key(band);
        is_free.then(|| self.state_of(Standing::Unasked, band, state).ok())?
    }

    fn state_of(&mut self, standing: Standing, band: &str, state: &str) -> Result<(usize, usize), String> {
        let places = &mut self.band_places[standing as usize];
        let known = places.get(band);
        if let Some(places) = known.and_then(|(place, states)| Some((*place, *states.get(state)?))) {
            return Ok(places);
        }
        let (place, state_place) =
            known.map_or((self.catalog.bands.len(), 0), |(place, states)| (*place, states.len()));
        admit("kinds of state", band, if known.is_some() { 0 } else { places.len() }, MAX_BANDS)?;
        admit("states of one kind", state, state_place, MAX_STATES)?;
        places.entry(band.into()).or_insert((place, HashMap::new())).1.insert(state.into(), state_place);
        let bands = &mut self.grow().bands;
        if place == bands.len() {
            let name = one_line(band);
            if let Some(old) =
                bands.iter_mut().find(|old| old.name == name && old.standing == Standing::Unasked)
            {
                old.name += DISPLACED;
                old.label += DISPLACED;
            }
            bands.push(Band { standing, ..Band::new(&name, &name, Vec::new()) });
        }
        let tone = [Tone::Info, Tone::Good, Tone::Caution][state_place % 3];
        bands[place].states.push(State::new(&one_line(state), tone));
        Ok((place, state_place))
    }

    /// Has a signal plotted with a line at a CVar's value. The first CVar that it is given stands.
    pub fn limit(&mut self, signal: &str, cvar: &str) -> Result<(), String> {
        admit("signals", cvar, 0, MAX_SIGNALS)?;
        let place = self.signal(signal)?;
        let plot = self.catalog.plots.iter().position(|plot| plot.signals == [place]);
        if plot.is_some_and(|plot| !self.catalog.plots[plot].guides.is_empty()) {
            return Ok(());
        }
        let catalog = self.grow();
        let limited = Plot::new(&catalog.signals[place].label, &[place], &[Guide::CVar(one_line(cvar))]);
        match plot {
            Some(plot) => catalog.plots[plot] = limited,
            None => catalog.plots.push(limited),
        }
        Ok(())
    }

    /// The rule of a cast that has a verdict. As a mechanic's does, it has the cast's name for its kind.
    pub fn verdict_rule(&mut self, cast: &Cast, verdict: Verdict) -> Result<Arc<Rule>, String> {
        let mut event = ReportedEvent::new(cast.shown_name(), &cast.explanation.reason, "");
        for cvar in cast.explanation.gauges.iter().map(|gauge| &gauge.cvar) {
            if !cvar.is_empty() && !event.cvars.contains(cvar) {
                event.cvars.push(cvar.clone());
            }
        }
        self.rule(Decides::Verdict(verdict.tone()), event)
    }

    /// The rule of a gauge.
    pub fn gauge_rule(&mut self, gauge: &ReportedGauge, tone: Tone) -> Result<Arc<Rule>, String> {
        let event =
            ReportedEvent { cvars: vec![gauge.cvar.clone()], ..ReportedEvent::new("gauge", &gauge.name, "") };
        self.rule(Decides::Gauge(tone), event)
    }

    /// The rule of an event or a cast, which is added if it is new. Its sentence is the name of the
    /// body that it is applied to, so no text of a game's is read as a pattern.
    pub fn rule(
        &mut self,
        decides: Decides,
        ReportedEvent { kind, reason, cvars, is_alarm, .. }: ReportedEvent,
    ) -> Result<Arc<Rule>, String> {
        let key = (decides, kind, reason, is_alarm);
        if let Some(rule) = self.rules.get(&key) {
            return Ok(rule.clone());
        }
        let cvars = &cvars[..cvars.len().min(MAX_RULE_CVARS)];
        let is_unasked = decides == Decides::Event(Standing::Unasked);
        let (what, count) = match decides {
            Decides::Event(Standing::Unasked) => ("kinds of event and cast", &mut self.rule_counts.unasked),
            Decides::Gauge(_) => ("gauges", &mut self.rule_counts.gauges),
            _ => ("kinds of event and cast", &mut self.rule_counts.others),
        };
        for name in [&key.1, &key.2].into_iter().chain(cvars) {
            admit(what, name, *count, MAX_RULES)?;
        }
        *count += 1;
        let tone = match decides {
            Decides::Verdict(tone) | Decides::Gauge(tone) => tone,
            _ if is_alarm => Tone::Alarm,
            Decides::Event(_) | Decides::Cast => Tone::Info,
        };
        let rule = Rule {
            text: "{body}".into(),
            kind: one_line(&key.1).into(),
            reason: one_line(&key.2).into(),
            tone,
            cvars: cvars.join(" ").into(),
        };
        if let Decides::Event(_) | Decides::Verdict(Tone::Caution | Tone::Alarm) = decides {
            self.grow().events.push(rule.clone());
        }
        if let Decides::Verdict(_) = decides {
            self.grow().has_reported_verdicts = true;
        }
        if is_unasked {
            self.grow().unasked_events.push(rule.clone());
        }
        Ok(self.rules.entry(key).or_insert(rule.into()).clone())
    }
}
