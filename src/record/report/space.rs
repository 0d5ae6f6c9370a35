//! A game's unit of length and its axes.

use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// Which way a game's own axes point.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Deserialize, Serialize)]
pub(crate) enum Axes {
    /// Ours: X, Y and Z, with Z up.
    #[default]
    ZUp,
    /// Right-handed, with Y up.
    YUp,
    /// 2D, with Y down.
    Flat,
    /// Left-handed, with Z up.
    ZUpLeft,
    /// Left-handed, with Y up.
    YUpLeft,
    /// 2D, with Y up.
    FlatYUp,
}

impl Axes {
    /// What they are, in a few words.
    pub fn label(self) -> &'static str {
        match self {
            Self::ZUp => "Z up, right-handed",
            Self::YUp => "Y up, right-handed",
            Self::Flat => "2D, Y down",
            Self::ZUpLeft => "Z up, left-handed",
            Self::YUpLeft => "Y up, left-handed",
            Self::FlatYUp => "2D, Y up",
        }
    }

    /// The game's X, Y and any Z, as directions in our axes.
    pub fn directions(self) -> &'static [Vec3] {
        match self {
            Self::ZUp => &Vec3::AXES,
            Self::YUp => &[Vec3::X, Vec3::Z, Vec3::NEG_Y],
            Self::Flat => &[Vec3::X, Vec3::NEG_Z],
            Self::ZUpLeft => &[Vec3::X, Vec3::NEG_Y, Vec3::Z],
            Self::YUpLeft => &[Vec3::X, Vec3::Z, Vec3::Y],
            Self::FlatYUp => &[Vec3::X, Vec3::Z],
        }
    }

    /// The turn, and the mirroring if they are left-handed, that takes these axes to ours.
    fn ours_from_theirs(self) -> Mat3 {
        let directions = self.directions();
        let [x, y] = [directions[0], directions[1]];
        Mat3::from_cols(x, y, directions.get(2).copied().unwrap_or(x.cross(y)))
    }

    /// A vector along these axes, in ours.
    pub fn vector(self, theirs: Vec3) -> Vec3 {
        self.directions().iter().zip(theirs.to_array()).map(|(axis, length)| axis * length).sum()
    }

    /// A rotation about these axes, in ours.
    pub fn rotation(self, theirs: Quat) -> Quat {
        let matrix = self.ours_from_theirs();
        // A mirror reverses the sense of a turn.
        Quat::from_vec4((matrix * theirs.xyz() * matrix.determinant()).extend(theirs.w))
    }

    /// A turn about the up axis, or from X towards Y in 2D, in our axes.
    pub fn yaw(self, yaw_deg: f32) -> Quat {
        let axis = if matches!(self, Self::YUp | Self::YUpLeft) { Vec3::Y } else { Vec3::Z };
        self.rotation(Quat::from_axis_angle(axis, yaw_deg.to_radians()))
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

impl Default for Space {
    fn default() -> Self {
        Self::CENTIMETRES
    }
}

impl Space {
    /// Our own, which a game has until it names another.
    pub const CENTIMETRES: Self = Self { axes: Axes::ZUp, unit: "cm", cm_per_unit: 1.0 };
    pub const METRES_Y_UP: Self = Self { axes: Axes::YUp, unit: "m", cm_per_unit: 100.0 };
    /// A pixel is drawn as a centimetre.
    pub const PIXELS: Self = Self { axes: Axes::Flat, unit: "px", cm_per_unit: 1.0 };

    /// The space of these axes and the unit of this name. With no name, a 2D game is in pixels.
    pub fn new(axes: Axes, unit: &str) -> Self {
        let usual = if axes == Axes::Flat { Self::PIXELS } else { Self::CENTIMETRES };
        let named =
            [Self::CENTIMETRES, Self::METRES_Y_UP, Self::PIXELS].into_iter().find(|own| own.unit == unit);
        Self { axes, ..named.unwrap_or(usual) }
    }

    pub fn is_flat(self) -> bool {
        self.axes.directions().len() == 2
    }

    /// How many decimals give a length to about a millimetre or a tenth of a pixel.
    pub fn decimals(self) -> usize {
        libm::log10f(self.cm_per_unit).round().max(0.0) as usize + 1
    }

    /// A length with its unit, to about a centimetre or a pixel.
    pub(super) fn spell(self, length: f64) -> String {
        let decimals = self.decimals() - 1;
        format!("{length:.decimals$} {}", self.unit)
    }

    /// A length with its unit, to about a millimetre or a tenth of a pixel.
    pub(super) fn spell_finely(self, length: f64) -> String {
        format!("{} {}", crate::text::rounded(length, self.decimals()), self.unit)
    }
}
