//! What can be asked of the workspace, and what it says and asks back.

use super::recovery::Unsaved;
use super::{Input, Inquiry, Place, Playback, Trial};
use crate::cvar::{CVarId, Value};
use crate::record::Tone;
use crate::run::Scene;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    Set(CVarId, Value),
    /// A value as it was typed.
    SetTyped(CVarId, String),
    /// Back to the value that the preset inherits.
    Reset(CVarId),
    /// Back to the preset as it was saved.
    Revert,
    Console(String),
    EditScene(Box<Scene>),
    SetTickRate(u32),
    Undo,
    Redo,

    PinCurrent,
    PinPreset(Place),
    Unpin,
    SwapWithBaseline,

    StartStudy(Inquiry),
    CancelStudy,
    /// Shows a study's run, or goes back to the document's own.
    Try(Option<Trial>),
    Adopt(Trial),

    Playback(Playback),
    UseInput(Input),

    NewPreset,
    Open(Place),
    /// One after another, asking about unsaved work as need be.
    OpenAll(Vec<Place>),
    /// Saves where it came from, or asks where.
    Save(Subject),
    AskPath(PathPurpose),
    /// Asks where to write something that has been made, under this suggested name.
    Export(String, Vec<u8>),
    /// From another engine's file, and perhaps one section of it.
    Import(PathBuf, Option<String>),
    /// Shows what writing the values back into Unreal's ini files would change, or asks where they go.
    WriteBack,
    ExportAs(crate::engines::export::Format),
    /// With the address of Remote Control.
    Unreal(super::Transfer, String),
    Game(super::GameCommand),
    Answer(Answer),
    Quit,
}

/// Something that is saved to a file of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Preset,
    Scene,
    Take,
    Export,
    /// The preset that an import makes.
    Import,
}

impl Subject {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Preset => "preset",
            Self::Scene => "scene",
            Self::Take => "take",
            Self::Export => "export",
            Self::Import => "imported preset",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PathPurpose {
    Open,
    Pin,
    Import,
    ImportFolder,
    /// An ini file or a project to update in place.
    ExportInto,
    Save(Subject),
}

/// What the workspace needs to know before it can go on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    /// Yes saves, and no discards.
    Unsaved(Subject),
    Path(PathPurpose),
    /// Yes replaces the file, and no asks for another.
    Overwrite(Subject, PathBuf),
    /// The file changed outside while there were edits here. Yes loads it, and no keeps the edits.
    Conflict(Subject),
    /// Yes restores what an editor that crashed had not saved, and no discards it.
    Restore(Box<Unsaved>),
    /// Which of these sections of a file to import.
    Section(PathBuf, Vec<String>),
    /// What writing into an ini file or a project would change. Yes writes, and no asks for another place.
    WriteBack(PathBuf, crate::engines::unreal::WriteBack),
    /// A summary and its details, which need only be read.
    Report(String, Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Answer {
    Yes,
    No,
    Cancel,
    Path(PathBuf),
    Section(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Notice {
    pub tone: Tone,
    pub text: String,
}
