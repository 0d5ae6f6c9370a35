//! What an engine's files say, before it is sorted into a preset and a schema.

use crate::cvar::Value;
use crate::preset::IniPlace;

/// What a source says that a value is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// A C++ declaration, whose value is the default and has the CVar's true type.
    Declared,
    /// A C++ declaration whose default could not be read. Its value gives only the type.
    TypeOnly,
    /// What the game has while nothing sets the CVar.
    Default,
    /// What somebody has set it to.
    Override,
}

/// A CVar as one source has it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Found {
    pub name: String,
    pub value: Value,
    pub role: Role,
    /// `file:line`, for messages.
    pub location: String,
    pub help: String,
    /// Whether it is declared `ECVF_Cheat`.
    pub is_cheat: bool,
    pub ini_place: Option<IniPlace>,
    /// Where its literal is, for a value that is written back into code.
    pub anchor: String,
}

impl Found {
    pub fn new(name: impl Into<String>, value: Value, role: Role, location: String) -> Self {
        Self {
            name: name.into(),
            value,
            role,
            location,
            help: String::new(),
            is_cheat: false,
            ini_place: None,
            anchor: String::new(),
        }
    }
}

/// All that reading some sources came to.
#[derive(Debug, Default)]
pub(super) struct Findings {
    /// Weakest first.
    pub found: Vec<Found>,
    /// Each with its location and why.
    pub skipped: Vec<String>,
    pub warnings: Vec<String>,
    /// Every file that was read.
    pub files: Vec<std::path::PathBuf>,
    /// The ini file or the Config folder that values go back to.
    pub home: Option<std::path::PathBuf>,
}

/// Why nothing was imported.
#[derive(Debug)]
pub(crate) enum Refusal {
    /// The file holds alternatives, of which one must be chosen.
    ChooseSection(Vec<String>),
    Other(String),
}

impl<T: Into<String>> From<T> for Refusal {
    fn from(cause: T) -> Self {
        Self::Other(cause.into())
    }
}

impl Refusal {
    /// The message for the command line.
    pub fn message(self, path: &std::path::Path) -> String {
        match self {
            Self::ChooseSection(names) => {
                let (path, names) = (path.display(), names.join("\n  "));
                format!("{path}: it holds alternatives; choose one with --section:\n  {names}")
            }
            Self::Other(cause) => cause,
        }
    }
}
