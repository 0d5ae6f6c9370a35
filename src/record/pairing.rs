//! Which signal of another run stands for one of ours.

use super::unit::{Unit, snake_case};
use super::{Run, Signal};
use crate::text::{excerpt, one_line, unknown_among};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What may come before the `x`, `y` or `z` of the player's position.
const POSITION_PREFIXES: [&str; 6] = ["player_", "world_", "position_", "pos_", "location_", "loc_"];
const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];
const HEIGHT: &str = "height";
/// A signal with no unit is in another than ours if it moves this many times less.
const FAR_SMALLER: f64 = 20.0;
/// A signal that moves less than this is still.
const LEAST_RANGE: f64 = 1e-3;

/// One of our signals, and the signal of a log or a recording that stands for it.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct SignalPair {
    pub ours: String,
    pub theirs: String,
    /// What their values are multiplied by to be like ours.
    pub factor: f64,
}

/// What a signal measures, whatever its unit and spelling: `PlayerPosX` and `x_cm` both give `x`.
fn stem(name: &str) -> String {
    let name = snake_case(name);
    let stem = Unit::split(&name).0;
    let bare = POSITION_PREFIXES.iter().fold(stem, |rest, prefix| rest.strip_prefix(prefix).unwrap_or(rest));
    if AXIS_NAMES.contains(&bare) { bare } else { stem }.to_owned()
}

/// One signal of a run.
#[derive(Clone, Copy)]
pub(crate) struct SignalOf<'a> {
    pub run: &'a Run,
    pub signal: &'a Signal,
}

impl SignalOf<'_> {
    /// The distance from its lowest value to its highest, if it has any.
    pub fn range(self) -> Option<f64> {
        let track = &self.run.signals[self.run.catalog.signal(&self.signal.name)?];
        track.extremes(0..self.run.ticks).map(|(low, high)| f64::from(high - low))
    }
}

/// What converts their unit to ours, unless the two measure different things.
///
/// With no unit, theirs has ours. But if it is far smaller, it is in metres or radians, as most engines count.
fn unit_factor(ours: SignalOf, theirs: SignalOf) -> Option<f64> {
    let is_far_smaller =
        || theirs.range().zip(ours.range()).is_some_and(|(a, b)| a > 0.0 && FAR_SMALLER * a < b);
    match (Unit::named(&theirs.signal.unit), Unit::named(&ours.signal.unit)) {
        (Some(from), Some(to)) => from.factor_to(to),
        (None, Some(to)) if theirs.signal.unit.is_empty() && is_far_smaller() => {
            to.in_si().map_or(Some(1.0), |si| si.factor_to(to))
        }
        _ => Some(1.0),
    }
}

impl Run {
    pub fn each_signal(&self) -> impl Iterator<Item = SignalOf<'_>> + Clone {
        self.catalog.signals.iter().map(|signal| SignalOf { run: self, signal })
    }

    /// The signals that may be its position along a direction of ours, with the sign that turns them that way.
    fn signals_along(&self, direction: Vec3) -> Option<(Vec<SignalOf<'_>>, f64)> {
        let axes = self.conditions.axes.directions().iter().map(|axis| f64::from(axis.dot(direction)));
        let (axis, sign) = axes.enumerate().find(|(_, sign)| *sign != 0.0)?;
        let is_it = |own: &SignalOf| match self.conditions.position_signals.get(axis) {
            Some(name) => own.signal.name == *name,
            None => stem(&own.signal.name) == AXIS_NAMES[axis],
        };
        Some((self.each_signal().filter(is_it).collect(), sign))
    }

    /// The signal that a user means by a name: as it is, in another spelling, or without its unit.
    fn signal_meant(&self, name: &str) -> Result<SignalOf<'_>, String> {
        let named = |is_it: &dyn Fn(&str) -> bool| self.each_signal().find(|own| is_it(&own.signal.name));
        let found = named(&|own| own == name)
            .or_else(|| named(&|own| snake_case(own) == snake_case(name)))
            .or_else(|| named(&|own| stem(own) == stem(name)));
        found.ok_or_else(|| {
            let names: Vec<_> = self.catalog.signals.iter().map(|signal| &*signal.name).collect();
            one_line(&format!(
                "in {}: {}",
                excerpt(&self.conditions.title),
                unknown_among("signal", name, &names)
            ))
        })
    }
}

impl SignalPair {
    /// Pairs two signals, and converts between their units.
    pub fn new(ours: SignalOf, theirs: SignalOf) -> Self {
        let factor = unit_factor(ours, theirs).unwrap_or(1.0);
        Self { ours: ours.signal.name.clone(), theirs: theirs.signal.name.clone(), factor }
    }

    /// Reads `OURS=THEIRS`, `OURS=-THEIRS`, `OURS=THEIRS*FACTOR`, or a name that both runs have.
    pub fn parse(text: &str, our_run: &Run, their_run: &Run) -> Result<Self, String> {
        let (ours, theirs) = text.split_once('=').unwrap_or((text, text));
        let (theirs, factor) = match theirs.rsplit_once('*') {
            Some((name, factor)) => (name.trim(), Some(Self::parse_factor(factor)?)),
            None => (theirs.trim(), None),
        };
        let (theirs, sign) = theirs.strip_prefix('-').map_or((theirs, 1.0), |name| (name, -1.0));
        let (ours, theirs) = (our_run.signal_meant(ours.trim())?, their_run.signal_meant(theirs)?);
        let pair = Self::new(ours, theirs);
        let factor = factor.or(unit_factor(ours, theirs)).ok_or_else(|| {
            let example = format!("{}={}*1", pair.ours, pair.theirs);
            format!(
                "{} does not convert to {}; give a factor, as in {example}",
                theirs.signal.unit, ours.signal.unit
            )
        })?;
        Ok(Self { factor: sign * factor, ..pair })
    }

    pub fn parse_factor(text: &str) -> Result<f64, String> {
        let factor = text.trim().parse().ok().filter(|factor: &f64| (1e-9..=1e9).contains(&factor.abs()));
        factor.ok_or_else(|| format!("`{}` is no factor; give a number such as 100 or -1", excerpt(text)))
    }

    /// The pair for one of our signals, if the other run has that in any unit. An axis goes with the one that
    /// points the same way, and a height with the one that points up if there is no other.
    pub fn find(ours: SignalOf, their_run: &Run) -> Option<Self> {
        let our_stem = stem(&ours.signal.name);
        let namesakes = || -> Vec<_> {
            their_run.each_signal().filter(|own| stem(&own.signal.name) == our_stem).collect()
        };
        let (alike, sign) = match AXIS_NAMES.iter().position(|axis| *axis == our_stem) {
            Some(axis) => their_run.signals_along(*ours.run.conditions.axes.directions().get(axis)?)?,
            None if our_stem == HEIGHT && namesakes().is_empty() => their_run.signals_along(Vec3::Z)?,
            None => (namesakes(), 1.0),
        };
        let unlikeness =
            |own: &SignalOf| (own.signal.name != ours.signal.name, own.signal.unit != ours.signal.unit);
        let theirs =
            alike.into_iter().filter(|theirs| unit_factor(ours, *theirs).is_some()).min_by_key(unlikeness)?;
        let pair = Self::new(ours, theirs);
        Some(Self { factor: sign * pair.factor, ..pair })
    }

    /// The signals that two runs both have, and that move in either. If any have one name, it is only those. Or
    /// else if any are in our first plots, it is only those, since positions seldom agree between two games.
    pub fn common(our_run: &Run, their_run: &Run) -> Vec<Self> {
        let moving_pair = |ours: SignalOf| {
            let pair = Self::find(ours, their_run)?;
            let theirs = their_run.each_signal().find(|own| own.signal.name == pair.theirs)?;
            (theirs.range()?.max(ours.range().unwrap_or(0.0)) > LEAST_RANGE).then_some(pair)
        };
        let catalog = &our_run.catalog;
        let has_one_name = |pair: &Self| snake_case(&pair.ours) == snake_case(&pair.theirs);
        let is_plotted = |pair: &Self| {
            catalog
                .plots
                .iter()
                .flat_map(|plot| &plot.signals)
                .any(|signal| catalog.signals[*signal].name == pair.ours)
        };
        let mut pairs: Vec<_> = our_run.each_signal().filter_map(moving_pair).collect();
        if pairs.iter().any(has_one_name) {
            pairs.retain(has_one_name);
        } else if pairs.iter().any(is_plotted) {
            pairs.retain(is_plotted);
        }
        pairs
    }

    /// Whether it is a place in the world, which another game measures from another origin.
    pub fn is_position(&self) -> bool {
        let stem = stem(&self.ours);
        stem == HEIGHT || AXIS_NAMES.contains(&stem.trim_start_matches("camera_"))
    }
}
