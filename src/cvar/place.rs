//! Where a game says that a CVar's default is written.

use std::fmt;

/// A place in a game's source. A declaration keeps it as its anchor, such as `src/guard.cpp, line 12`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SourcePlace {
    /// The path as the game gave it, which is not to be trusted.
    pub file: String,
    pub spot: Spot,
}

/// How a literal is found in its file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Spot {
    /// It is on this line, from 1.
    Line(usize),
    /// It is assigned to this name. Any parts before a dot name what that is within.
    Key(String),
    /// The same for a property of an Unreal class, which no console can set. Its line tells it from a method that resets it.
    Property { key: String, line: usize },
}

impl fmt::Display for SourcePlace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.spot {
            Spot::Line(line) => write!(f, "{}, line {line}", self.file),
            Spot::Key(key) => write!(f, "{}, key {key}", self.file),
            Spot::Property { key, line } => write!(f, "{}, property {key}:{line}", self.file),
        }
    }
}

impl SourcePlace {
    /// The place that an anchor names, if it is of this kind.
    pub fn parse(anchor: &str) -> Option<Self> {
        let (file, spot) = anchor.rsplit_once(", ")?;
        let spot = match spot.split_once(' ')? {
            ("line", number) => Spot::Line(number.parse().ok()?),
            ("key", key) => Spot::Key(key.into()),
            ("property", rest) => {
                let (key, line) = rest.rsplit_once(':')?;
                Spot::Property { key: key.into(), line: line.parse().ok()? }
            }
            _ => return None,
        };
        Some(Self { file: file.into(), spot })
    }
}

impl super::Declaration {
    /// Where its default is written, if its game has said.
    pub fn source_place(&self) -> Option<SourcePlace> {
        SourcePlace::parse(&self.anchor)
    }

    /// Whether it is a property of an Unreal class, and no console variable.
    #[cfg(feature = "cli")]
    pub fn is_unreal_property(&self) -> bool {
        self.source_place().is_some_and(|place| matches!(place.spot, Spot::Property { .. }))
    }
}
