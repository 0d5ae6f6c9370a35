//! A game's unit of length and its axes.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Which way a game's own axes point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) enum Axes {
    /// Ours: X, Y and Z, with Z up.
    #[default]
    ZUp,
    /// Right-handed, with Y up.
    YUp,
    /// 2D, with Y down.
    Flat,
}

impl Axes {
    /// The game's X, Y and any Z, as directions in our axes.
    pub fn directions(self) -> &'static [Vec3] {
        match self {
            Self::ZUp => &Vec3::AXES,
            Self::YUp => &[Vec3::X, Vec3::Z, Vec3::NEG_Y],
            Self::Flat => &[Vec3::X, Vec3::NEG_Z],
        }
    }
}

/// How a game measures its world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Space {
    pub axes: Axes,
    /// The unit of its lengths, as it ends the name of a signal or a metric.
    pub unit: &'static str,
    /// How many centimetres are drawn for one unit.
    pub cm_per_unit: f32,
}

impl Space {
    /// Our own, which a game has until it names another.
    pub const CENTIMETRES: Self = Self { axes: Axes::ZUp, unit: "cm", cm_per_unit: 1.0 };
    pub const METRES_Y_UP: Self = Self { axes: Axes::YUp, unit: "m", cm_per_unit: 100.0 };
    /// A pixel is drawn as a centimetre.
    pub const PIXELS: Self = Self { axes: Axes::Flat, unit: "px", cm_per_unit: 1.0 };

    pub fn is_flat(self) -> bool {
        self.axes == Axes::Flat
    }

    /// A length with its unit, to about a centimetre or a pixel.
    pub(super) fn spell(self, length: f64) -> String {
        let decimals = self.cm_per_unit.log10().round().max(0.0) as usize;
        format!("{length:.decimals$} {}", self.unit)
    }

    /// A length with its unit, to about a millimetre or a tenth of a pixel.
    pub(super) fn spell_finely(self, length: f64) -> String {
        let decimals = self.cm_per_unit.log10().round().max(0.0) as usize + 1;
        format!("{} {}", crate::text::rounded(length, decimals), self.unit)
    }
}
