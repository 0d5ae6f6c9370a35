//! The versions of presets, scenes and schemas.

use std::fmt;

/// The version of a preset, a scene or a schema. The versions differ only in what names mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    One = 1,
    Two = 2,
}

impl Version {
    /// The version that new files are written in.
    pub const CURRENT: Self = Self::Two;

    pub fn number(self) -> u32 {
        self as u32
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}
