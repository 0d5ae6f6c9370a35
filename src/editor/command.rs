//! What can be asked of the workspace, and what it says back.

use super::{
    Answer, GridChoice, GridInput, PathPurpose, Place, RunSource, StudyRequest, Subject, TransportCommand,
    Trial,
};
use crate::cvar::{CVarId, Declaration, Value};
use crate::record::{OwnMetric, SignalPair, Tone};
use crate::run::Scene;
use crate::scene::Hold;
use crate::study::Condition;
use std::ops::Range;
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
    Grid(GridCommand),
    Take(TakeCommand),
    Hand(HandCommand),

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
    /// Asks anew how the open log is to be read.
    RemapLog,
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
    /// Makes a bare number of the scene's game a CVar, by its name.
    PickNumber(String),
    /// Gives the runs on show a signal for a variable of the game's code.
    PlotVariable(crate::record::trace::ScriptVariable),
    /// Opens a script of the game's in the user's own editor, at a line.
    OpenLine {
        file: String,
        line: u32,
    },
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
    /// Adds a preset, a recording or a log.
    AddFile(Place),
    /// Adds the jump of a shipped preset, by its name.
    AddJump(String),
    /// Adds the recording or the log on show, and shows the scene with this stretch of that laid over it.
    LayOver([f64; 2]),
    /// Adds times and values to the drawn curve of the signal of this name.
    Draw(String, Vec<[f64; 2]>),
    /// Says how much later things happen in a finished run than in the run on show.
    Shift(usize, f64),
    /// Shifts a finished run to where it is most like the run on show.
    LineUp(usize),
    /// Says which of a finished run's signals stand for ours.
    Pair(usize, Vec<SignalPair>),
    /// Adds one of the actor's loadouts, by its name.
    AddLoadout(String),
    /// Adds the run on show at another tick rate.
    AddRate(u32),
    /// Gives a variant a tick rate of its own, or has it follow the run on show.
    SetRate(usize, Option<u32>),
    Remove(usize),
    Rename(usize, String),
    /// Exchanges a variant's values with the preset's.
    Swap(usize),
    /// Lines the variants up on this kind of event, or on their starts.
    AlignOn(Option<String>),
    /// Lines a variant up on its event nearest to this time, or on the same one as the run on show.
    Anchor(usize, Option<f64>),
}

/// Something to do with the grid.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum GridCommand {
    Choose(GridChoice),
    /// Opens a cell's scene, and then shows the cell's run.
    Watch(GridInput, Condition),
    /// Shows a cell's run, if its scene is the open one.
    Show(GridInput, Condition),
}

/// A change to the takes, each of which is known by its place among them, or to the input in use.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TakeCommand {
    Use(usize),
    Rename(usize, String),
    Remove(usize),
    /// Ends the take in use at the playhead.
    Trim,
    /// Replaces the checks of the take in use.
    SetChecks(Vec<crate::record::Expectation>),
    /// Makes the stretch between two times the moment, or else goes back to the whole.
    SetMoment(Option<[f64; 2]>),
    /// Adds a press to a lane over these ticks.
    AddPress(String, Range<usize>),
    MovePress(Hold, Range<usize>),
    DeletePress(Hold),
    /// Ties a press to the place where it begins, or else unties it.
    TiePress(Hold),
}

/// Something to do with feeling the values: by hand, or in the game's own window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HandCommand {
    /// Hands over the controls at the playhead, or at the same place again if the user has them.
    PlayFromHere,
    /// Plays the input in use in the game's window, or stops that.
    Watch,
    /// Has the game start with a CVar's current value, since that counts only at start-up.
    StartWith(CVarId),
    /// Puts the other side of the comparison on: the current values, or the last variant's.
    SwapSides,
    /// Starts a blind trial of those two, or stops it.
    Blind,
    /// Says that the side which is on feels better.
    PickSide,
}

/// A line for the status bar.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Notice {
    pub tone: Tone,
    pub text: String,
}
