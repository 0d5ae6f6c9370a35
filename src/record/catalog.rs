//! What a run can hold, and how that is shown at first.

use super::Rule;
use super::file::at_most;
use serde::{Deserialize, Serialize};

/// The signals, bands, overlays and events that a mechanic or a game reports.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Catalog {
    #[serde(deserialize_with = "at_most::<_, _, 1024>")]
    pub signals: Vec<Signal>,
    #[serde(deserialize_with = "at_most::<_, _, 256>")]
    pub bands: Vec<Band>,
    /// How many of the bands are shown above the plots.
    pub leading_bands: usize,
    /// Whether a band for each pair of touching bodies is shown at first.
    pub shows_pairs: bool,
    #[serde(deserialize_with = "at_most::<_, _, 256>")]
    pub plots: Vec<Plot>,
    #[serde(deserialize_with = "at_most::<_, _, 64>")]
    pub overlays: Vec<Overlay>,
    /// The rules that raise events.
    #[serde(deserialize_with = "at_most::<_, _, 1024>")]
    pub events: Vec<Rule>,
    /// Whether the actor is drawn as a person. Its figure is then followed by one that shows its facing.
    #[serde(default)]
    pub is_on_foot: bool,
    /// Those of the rules that raise events which are [`Standing::Unasked`].
    #[serde(default, deserialize_with = "at_most::<_, _, 1024>")]
    pub unasked_events: Vec<Rule>,
    /// Whether a game has reported it. The names in its rules are then the game's own.
    #[serde(default)]
    pub is_reported: bool,
    /// Whether that game has said what came of any cast.
    #[serde(default)]
    pub has_reported_verdicts: bool,
}

impl Catalog {
    /// The index of the signal of this name.
    pub fn signal(&self, name: &str) -> Option<usize> {
        self.signals.iter().position(|signal| signal.name == name)
    }

    /// Whether its hits may be dropped or block, so that it matters what each of them met.
    pub fn judges_hits(&self) -> bool {
        self.is_on_foot || self.has_reported_verdicts
    }

    /// The index of the band of this name.
    pub fn band(&self, name: &str) -> Option<usize> {
        self.bands.iter().position(|band| band.name == name)
    }

    /// Each kind of event, once.
    pub fn event_kinds(&self) -> Vec<&str> {
        distinct(self.events.iter().map(|rule| &*rule.kind))
    }

    /// Each reason that an event of this kind can have, once.
    pub fn reasons_of(&self, kind: &str) -> Vec<&str> {
        distinct(self.events.iter().filter(|rule| rule.kind == kind).map(|rule| &*rule.reason))
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    names.filter(|name| seen.insert(*name)).collect()
}

/// What a signal, a band or a kind of event is to its run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub(crate) enum Standing {
    /// It is a part of what happened, and so of the run's hash.
    #[default]
    Hashed,
    /// It was recorded with nobody asking, as a script's variable is. Such a variable may hold a value that has no
    /// effect, so two runs that differ only in it count as the same.
    Unasked,
}

/// How much of the timeline's height a plot or a band is given at first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) enum Prominence {
    #[default]
    Plain,
    /// It is what its mechanic is tuned by, and is served before the others.
    Featured,
}

/// A number recorded on every tick.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Signal {
    /// Its name in a CSV file and in an expression.
    pub name: String,
    pub label: String,
    pub unit: String,
    /// Whether the viewport shows its value.
    pub on_hud: bool,
    #[serde(default)]
    pub standing: Standing,
}

impl Signal {
    pub fn new(name: &str, label: &str, unit: &str) -> Self {
        Self {
            name: name.into(),
            label: label.into(),
            unit: unit.into(),
            on_hud: false,
            standing: Standing::Hashed,
        }
    }

    pub fn on_hud(self) -> Self {
        Self { on_hud: true, ..self }
    }
}

/// A state recorded on every tick.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Band {
    pub name: String,
    pub label: String,
    /// The states that it can be in. Where several ticks share a pixel, the one listed last is drawn.
    #[serde(deserialize_with = "at_most::<_, _, 256>")]
    pub states: Vec<State>,
    #[serde(default)]
    pub standing: Standing,
    #[serde(default)]
    pub prominence: Prominence,
}

impl Band {
    pub fn new(name: &str, label: &str, states: Vec<State>) -> Self {
        Self {
            name: name.into(),
            label: label.into(),
            states,
            standing: Standing::Hashed,
            prominence: Prominence::Plain,
        }
    }

    pub fn featured(self) -> Self {
        Self { prominence: Prominence::Featured, ..self }
    }
}

/// One of a band's values.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct State {
    pub name: String,
    pub tone: Tone,
    /// What the game would tell its player in this state.
    pub banner: Option<String>,
}

impl State {
    pub fn new(name: &str, tone: Tone) -> Self {
        Self { name: name.into(), tone, banner: None }
    }

    pub fn with_banner(self, banner: &str) -> Self {
        Self { banner: Some(banner.into()), ..self }
    }
}

/// How much attention something deserves; the theme picks the colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub(crate) enum Tone {
    Quiet,
    Info,
    Good,
    Caution,
    Alarm,
}

/// Signals that share a vertical axis.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Plot {
    pub title: String,
    /// Indices into the catalog's signals.
    #[serde(deserialize_with = "at_most::<_, _, 16>")]
    pub signals: Vec<usize>,
    #[serde(deserialize_with = "at_most::<_, _, 16>")]
    pub guides: Vec<Guide>,
    #[serde(default)]
    pub prominence: Prominence,
}

impl Plot {
    pub fn new(title: &str, signals: &[impl Into<usize> + Copy], guides: &[Guide]) -> Self {
        let signals = signals.iter().map(|signal| (*signal).into()).collect();
        Self { title: title.into(), signals, guides: guides.into(), prominence: Prominence::Plain }
    }

    pub fn featured(self) -> Self {
        Self { prominence: Prominence::Featured, ..self }
    }
}

/// A level drawn across a plot.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum Guide {
    /// A label and its value.
    Fixed(String, f64),
    CVar(String),
    /// A CVar that the plot is about: what is over twice its value is drawn at the top.
    Limit(String),
}

/// A layer of the viewport that queries and guide figures belong to.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Overlay {
    pub label: String,
    pub help: String,
    /// Whether it shows the actor's survey of the ground.
    pub is_survey: bool,
    /// Whether it shows the actor's sketch of its values.
    #[serde(default)]
    pub is_sketch: bool,
    /// What the shape that it sweeps is called, if it has a name of its own.
    #[serde(default)]
    pub shape_name: String,
}

impl Overlay {
    /// The label of the one that shows the names of figures.
    pub const NAMES: &str = "Names";

    pub fn new(label: &str, help: &str) -> Self {
        Self {
            label: label.into(),
            help: help.into(),
            is_survey: false,
            is_sketch: false,
            shape_name: String::new(),
        }
    }

    pub fn sweeping(self, shape_name: &str) -> Self {
        Self { shape_name: shape_name.into(), ..self }
    }

    pub fn sketch(label: &str, help: &str) -> Self {
        Self { is_sketch: true, ..Self::new(label, help) }
    }

    pub fn survey(help: &str) -> Self {
        Self { is_survey: true, ..Self::new("Verdicts", help) }
    }
}

/// Declares a function that makes a table, and an enum whose variants index it.
macro_rules! table {
    ($index:ident in $table:ident: $type:ty { $($variant:ident => $value:expr,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[allow(dead_code, reason = "an entry may be shown without being named")]
        pub(super) enum $index { $($variant,)* }

        fn $table() -> Vec<$type> {
            vec![$($value,)*]
        }

        impl From<$index> for usize {
            fn from(index: $index) -> usize {
                index as usize
            }
        }
    };
}
pub(crate) use table;
