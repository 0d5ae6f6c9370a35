//! Which signal of another run stands for one of ours.

use super::unit::{Unit, snake_case};
use super::{Run, Signal};
use crate::text::{excerpt, one_line, unknown_among};
use serde::{Deserialize, Serialize};

/// What may come before the `x`, `y` or `z` of the player's position.
const POSITION_PREFIXES: [&str; 6] = ["player_", "world_", "position_", "pos_", "location_", "loc_"];
const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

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

/// What converts their unit to ours. A signal with no unit is taken to have the other's.
fn unit_factor(ours: &Signal, theirs: &Signal) -> Option<f64> {
    match (Unit::named(&theirs.unit), Unit::named(&ours.unit)) {
        (Some(from), Some(to)) => from.factor_to(to),
        _ => Some(1.0),
    }
}

impl Run {
    /// The signal that a user means by a name: as it is, in another spelling, or without its unit.
    fn signal_meant(&self, name: &str) -> Result<&Signal, String> {
        let signals = || self.catalog.signals.iter();
        let loose = snake_case(name);
        let found = (signals().find(|signal| signal.name == name))
            .or_else(|| signals().find(|signal| snake_case(&signal.name) == loose))
            .or_else(|| signals().find(|signal| stem(&signal.name) == stem(name)));
        let names: Vec<_> = signals().map(|signal| &*signal.name).collect();
        found.ok_or_else(|| one_line(&unknown_among("signal", name, &names)))
    }
}

impl SignalPair {
    /// Pairs two signals, and converts between their units.
    pub fn new(ours: &Signal, theirs: &Signal) -> Self {
        let factor = unit_factor(ours, theirs).unwrap_or(1.0);
        Self { ours: ours.name.clone(), theirs: theirs.name.clone(), factor }
    }

    /// Reads `OURS=THEIRS`, `OURS=-THEIRS`, `OURS=THEIRS*FACTOR`, or a name that both runs have.
    pub fn parse(text: &str, our_run: &Run, their_run: &Run) -> Result<Self, String> {
        let (ours, theirs) = text.split_once('=').unwrap_or((text, text));
        let (theirs, factor) = match theirs.rsplit_once('*') {
            Some((name, factor)) => (name.trim(), Some(Self::parse_factor(factor)?)),
            None => (theirs.trim(), None),
        };
        let (theirs, sign) = theirs.strip_prefix('-').map_or((theirs, 1.0), |name| (name, -1.0));
        let meant = |run: &Run, name: &str| {
            let in_run = |cause| format!("in {}: {cause}", excerpt(&run.conditions.title));
            run.signal_meant(name).cloned().map_err(in_run)
        };
        let (ours, theirs) = (meant(our_run, ours.trim())?, meant(their_run, theirs)?);
        let factor = factor.or(unit_factor(&ours, &theirs)).ok_or_else(|| {
            let example = format!("{}={}*1", ours.name, theirs.name);
            format!("{} does not convert to {}; give a factor, as in {example}", theirs.unit, ours.unit)
        })?;
        Ok(Self { ours: ours.name, theirs: theirs.name, factor: sign * factor })
    }

    pub fn parse_factor(text: &str) -> Result<f64, String> {
        let factor = text.trim().parse().ok().filter(|factor: &f64| (1e-9..=1e9).contains(&factor.abs()));
        factor.ok_or_else(|| format!("`{}` is no factor; give a number such as 100 or -1", excerpt(text)))
    }

    /// The pair for one of our signals, if the other run has that in any unit. An axis goes with the one that
    /// points the same way.
    pub fn find(ours: &Signal, our_run: &Run, their_run: &Run) -> Option<Self> {
        let our_stem = stem(&ours.name);
        let (their_stem, sign) = match AXIS_NAMES.iter().position(|axis| *axis == our_stem) {
            Some(axis) => {
                let direction = *our_run.conditions.axes.directions().get(axis)?;
                let theirs = their_run.conditions.axes.directions().iter().zip(AXIS_NAMES);
                let mut along = theirs.map(|(other, name)| (name, f64::from(other.dot(direction))));
                along.find(|(_, sign)| *sign != 0.0)?
            }
            None => (&*our_stem, 1.0),
        };
        let alike = their_run.catalog.signals.iter().filter(|theirs| stem(&theirs.name) == their_stem);
        let convertible = alike.filter(|theirs| unit_factor(ours, theirs).is_some());
        let pair = Self::new(
            ours,
            convertible.min_by_key(|theirs| (theirs.name != ours.name, theirs.unit != ours.unit))?,
        );
        Some(Self { factor: sign * pair.factor, ..pair })
    }

    /// The signals that two runs have by the same name, or if there are none, in any unit.
    pub fn common(our_run: &Run, their_run: &Run) -> Vec<Self> {
        let ours = our_run.catalog.signals.iter();
        let alike: Vec<_> = ours.filter_map(|signal| Self::find(signal, our_run, their_run)).collect();
        let has_one_name = |pair: &Self| snake_case(&pair.ours) == snake_case(&pair.theirs);
        match alike.iter().any(has_one_name) {
            true => alike.into_iter().filter(has_one_name).collect(),
            false => alike,
        }
    }

    /// Whether it is a place in the world, which another game measures from another origin.
    pub fn is_position(&self) -> bool {
        let stem = stem(&self.ours);
        stem == "height" || AXIS_NAMES.contains(&stem.trim_start_matches("camera_"))
    }
}
