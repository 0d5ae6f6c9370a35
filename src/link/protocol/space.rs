//! A game's unit of length, its axes, and a point in those.

use serde::{Deserialize, Serialize};

/// The unit of every length that a game reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub enum Unit {
    /// As in Unreal, and in Feelbench's own scenes.
    #[default]
    #[serde(rename = "cm")]
    Centimetre,
    /// As in most engines.
    #[serde(rename = "m")]
    Metre,
    /// It is drawn as a centimetre.
    #[serde(rename = "px")]
    Pixel,
}

/// Which way the axes of a game's points go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Axes {
    /// Right-handed, with Z up.
    #[default]
    ZUp,
    /// Right-handed, with Y up, as in Bevy.
    YUp,
    /// Left-handed, with Z up, as in Unreal.
    ZUpLeft,
    /// Left-handed, with Y up, as in Unity.
    YUpLeft,
    /// 2D, with Y down. A point's Z is passed over.
    FlatYDown,
    /// 2D, with Y up. A point's Z is passed over.
    FlatYUp,
}

/// A point, a direction or a size in the game's own space. It is read from two numbers or three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Vec<f32>")]
pub(crate) struct Point(pub [f32; 3]);

impl TryFrom<Vec<f32>> for Point {
    type Error = String;

    fn try_from(numbers: Vec<f32>) -> Result<Self, String> {
        match numbers[..] {
            [x, y] => Ok(Self([x, y, 0.0])),
            [x, y, z] => Ok(Self([x, y, z])),
            _ => Err(format!("a point has 2 or 3 numbers, not {}", numbers.len())),
        }
    }
}
