//! What can be asked of the workspace, and what it says back.

use super::{Answer, PathPurpose, Place, RunSource, StudyRequest, Subject, TransportCommand, Trial};
use crate::cvar::{CVarId, Declaration, Value};
use crate::record::{OwnMetric, Tone};
use crate::run::Scene;
use std::path::PathBuf;

/// Something that the user asks for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    Set(CVarId, Value),
    /// Sets several CVars as one step.
    SetAll(Vec<(CVarId, Value)>),
    /// Sets a CVar to a value as it was typed.
    SetTyped(CVarId, String),
    /// Takes a CVar back to the value that the preset inherits.
    Reset(CVarId),
    /// Takes every value back to the preset as it was saved.
    Revert,
    /// Gives the preset the values that the run on show ended with.
    UseRunValues,
    /// Puts in the preset the values that the open take was saved with.
    UsePlayedValues,
    Console(String),
    EditScene(Box<Scene>),
    /// Replaces the user's own metrics of the run on show.
    SetMetrics(Vec<OwnMetric>),
    /// Adds expectations to the scene, in place of any on the same subjects.
    Expect(Vec<crate::record::Expectation>),
    /// Replaces the notes of the run on show.
    SetNotes(Vec<crate::record::Note>),
    SetPresetAbout(crate::preset::About),
    SetTickRate(u32),
    Undo,
    Redo,

    Variant(VariantCommand),

    StartStudy(StudyRequest),
    CancelStudy,
    /// Shows a study's run, or goes back to the document's own.
    Try(Option<Trial>),
    Adopt(Trial),

    Transport(TransportCommand),
    Show(RunSource),
    /// Starts the linked game's run afresh.
    ClearLinkedRun,

    NewPreset,
    Open(Place),
    /// Opens several files in turn, asking about unsaved work as need be.
    OpenAll(Vec<Place>),
    /// Saves where it came from, or asks where.
    Save(Subject),
    AskPath(PathPurpose),
    /// Asks where to write something that has been made, under this suggested name.
    Export(String, Vec<u8>),
    /// Imports another engine's file, or perhaps one section of it.
    Import(PathBuf, Option<String>),
    /// Shows what writing the values back into a project would change, or asks where they go.
    WriteBack,
    ExportAs(crate::engines::export::Format),
    /// Sends values to a running Unreal, or takes them, at this address of Remote Control.
    Unreal(super::Transfer, String),
    Link(super::LinkCommand),
    /// Launches the open scene's game afresh, or asks for the consent to.
    Launch,
    /// Plays the input in use in the window of the scene's game.
    Watch,
    /// Makes a bare number of the scene's game a CVar, by its name.
    PickNumber(String),
    /// Makes a value of the scene's game a CVar, as its project has declared that.
    PickValue(Box<Declaration>),
    /// Starts or stops keeping the game's objects up with the playhead.
    ShowObjects(bool),
    Answer(Answer),
    Quit,
}

/// A change to the variants. Each is known by its slot.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum VariantCommand {
    /// Keeps what is on show: its values if it can be replayed, and else the run itself.
    KeepShown,
    /// Adds a preset or a recording.
    AddFile(Place),
    /// Adds one of the actor's loadouts, by its name.
    AddLoadout(String),
    Remove(usize),
    Rename(usize, String),
    /// Exchanges a variant's values with the preset's.
    Swap(usize),
    /// Lines the variants up on this kind of event, or on their starts.
    AlignOn(Option<String>),
    /// Lines a variant up on its event nearest to this time, or on the same one as the run on show.
    Anchor(usize, Option<f64>),
}

/// A line for the status bar.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Notice {
    pub tone: Tone,
    pub text: String,
}
