//! The metrics that every Godot game has.

use crate::record::Metric;

/// How many of a run's jumps get metrics of their own.
pub(crate) const MEASURED_JUMPS: usize = 8;

/// Whether a game is 2D or 3D.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Space {
    TwoD,
    ThreeD,
}

impl Space {
    /// The unit of its lengths.
    pub fn unit(self) -> &'static str {
        if self == Self::TwoD { "px" } else { "m" }
    }

    /// The apex, the time in the air and the distance of the jump of this number, from 1.
    pub fn jump_metrics(self, number: usize) -> [Metric; 3] {
        let metric = |part: &str, ending: &str, unit: &'static str, help: &'static str| Metric {
            name: format!("jump_{number}_{part}_{ending}").into(),
            ..Metric::new("", unit, help)
        };
        [
            metric("apex", self.unit(), self.unit(), "How high the jump rose over where it left the floor"),
            metric("air", "sec", "s", "How long the jump was off the floor"),
            metric(
                "distance",
                self.unit(),
                self.unit(),
                "How far from its take-off the jump landed, on the level",
            ),
        ]
    }
}

pub(crate) const JUMPS: Metric = Metric::new("jumps", "", "How often the player left the floor going up");

/// The metrics that a run may have: of one space, or of either while that is not known.
pub(crate) fn godot_metrics(space: Option<Space>) -> &'static [Metric] {
    static LISTS: std::sync::LazyLock<[Vec<Metric>; 3]> = std::sync::LazyLock::new(|| {
        let of = |space: Space| (1..=MEASURED_JUMPS).flat_map(move |number| space.jump_metrics(number));
        let lengths = of(Space::TwoD).filter(|metric| metric.unit == "px");
        let [flat, solid] = [Space::TwoD, Space::ThreeD]
            .map(|space| [JUMPS].into_iter().chain(of(space)).collect::<Vec<_>>());
        [flat, solid.clone(), solid.into_iter().chain(lengths).collect()]
    });
    &LISTS[space.map_or(2, |space| space as usize)]
}
