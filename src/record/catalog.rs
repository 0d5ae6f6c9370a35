//! What a mechanic records, declared as data.

use super::Rule;

/// Everything that a mechanic can write, and how it is shown by default.
#[derive(Debug)]
pub(crate) struct Catalog {
    pub signals: &'static [Signal],
    pub bands: &'static [Band],
    /// How many of the bands are shown above the plots.
    pub leading_bands: usize,
    /// Whether a band for each pair of touching bodies is shown at first.
    pub shows_pairs: bool,
    pub plots: &'static [Plot],
    pub overlays: &'static [Overlay],
    /// The rules that raise events.
    pub events: &'static [&'static Rule],
}

/// A number recorded on every tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Signal {
    /// Its column in a CSV file.
    pub name: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    /// Whether the viewport shows its value.
    pub on_hud: bool,
}

impl Signal {
    pub const fn new(name: &'static str, label: &'static str, unit: &'static str) -> Self {
        Self { name, label, unit, on_hud: false }
    }

    pub const fn on_hud(mut self) -> Self {
        self.on_hud = true;
        self
    }
}

/// A state recorded on every tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    pub name: &'static str,
    pub label: &'static str,
    /// Where several ticks share a pixel, the state listed last is drawn.
    pub states: &'static [State],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct State {
    pub name: &'static str,
    pub tone: Tone,
    /// What the game would tell its player in this state.
    pub banner: Option<&'static str>,
}

impl State {
    pub const fn new(name: &'static str, tone: Tone) -> Self {
        Self { name, tone, banner: None }
    }

    pub const fn with_banner(mut self, banner: &'static str) -> Self {
        self.banner = Some(banner);
        self
    }
}

/// How much attention something deserves; the theme picks the colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tone {
    Quiet,
    Info,
    Good,
    Caution,
    Alarm,
}

/// Signals that share a vertical axis.
#[derive(Debug)]
pub(crate) struct Plot {
    pub title: &'static str,
    pub signals: &'static [usize],
    pub guides: &'static [Guide],
}

impl Plot {
    pub const fn new(title: &'static str, signals: &'static [usize], guides: &'static [Guide]) -> Self {
        Self { title, signals, guides }
    }
}

/// A level drawn across a plot.
#[derive(Debug)]
pub(crate) enum Guide {
    Fixed(&'static str, f64),
    CVar(&'static str),
    /// A CVar that the plot is about: what is over twice its value is drawn at the top.
    Limit(&'static str),
}

/// A layer of the viewport that queries and guide figures belong to.
#[derive(Debug)]
pub(crate) struct Overlay {
    pub label: &'static str,
    pub help: &'static str,
    /// Whether it shows the actor's survey of the ground.
    pub is_survey: bool,
}

impl Overlay {
    pub const fn new(label: &'static str, help: &'static str) -> Self {
        Self { label, help, is_survey: false }
    }

    pub const fn survey(help: &'static str) -> Self {
        Self { label: "Verdicts", help, is_survey: true }
    }
}

/// A number that sums up a run.
#[derive(Debug)]
pub(crate) struct Metric {
    pub name: &'static str,
    pub unit: &'static str,
    pub help: &'static str,
}

impl Metric {
    pub const fn new(name: &'static str, unit: &'static str, help: &'static str) -> Self {
        Self { name, unit, help }
    }
}

/// Declares a table and an enum whose variants index it.
macro_rules! table {
    ($index:ident in $table:ident: $type:ty { $($variant:ident => $value:expr,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[allow(dead_code, reason = "an entry may be shown without being named")]
        pub(super) enum $index { $($variant,)* }

        pub(super) const $table: &[$type] = &[$($value,)*];

        impl From<$index> for usize {
            fn from(index: $index) -> usize {
                index as usize
            }
        }
    };
}
pub(crate) use table;
