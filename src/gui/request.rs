//! How panels see the editor and ask things of it. They change nothing but their own state.

use super::action::Action;
use super::focus::{Focus, ScriptLine, Selection, VariantPicture, Viewpoint};
use crate::cvar::CVarId;
use crate::editor::{Command, Ghost, PictureWish, TakeCommand, TransportCommand, Workspace};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Request {
    Command(Command),
    Action(Action),
    /// Scrolls to a CVar's row.
    Reveal(CVarId),
    /// Adds a CVar or a number of the scene to the sweep, by name.
    Sweep(String),
    /// Makes a slider of a number in a script, by its name, and shows that.
    PickNumber(String),
    /// Makes a slider of a value of the running game, by the way to it there and its name in the files, and shows that.
    PickValue {
        address: String,
        home: String,
    },
    /// Gives the signal of this name a lane, once a run has it.
    Plot(String),
    /// Lets the user draw the curve that they want for the signal of this name.
    Draw(String),
    /// Fits the values to the drawn curve.
    FitDrawing,
    /// Opens the Source view at a line, and picks that.
    ShowLine(ScriptLine),
    /// Shows on the timeline when a line ran, or stops doing so.
    PickLine(Option<ScriptLine>),
    /// Has the Game and Source views compare with the variant in this slot.
    CompareWith(usize),
    /// Says why what was typed cannot be used.
    Refuse(String),
    Select(Option<Selection>),
    /// Adds a body to the selection, or takes it out.
    SelectAlso(usize),
    /// Opens the note at this time for writing.
    EditNote(f64),
    /// Has the event of this rule on this tick speak in the viewport.
    PickEvent(usize, crate::record::RuleId),
    /// Shows one of the current tick's queries alone.
    Isolate(Option<usize>),
    /// A stretch of the timeline is being chosen on the plot of these signals.
    SelectSignals(Vec<String>),
    /// The mouse is over this point of the ground, and perhaps was clicked.
    Aim([f64; 2], bool),
}

impl Request {
    /// What a click on something asks for. With Shift or Ctrl, a body joins the selection.
    pub fn select(clicked: Option<Selection>, ctx: &eframe::egui::Context) -> Self {
        match clicked {
            Some(Selection::Body(index))
                if ctx.input(|input| input.modifiers.shift || input.modifiers.command) =>
            {
                Self::SelectAlso(index)
            }
            _ => Self::Select(clicked),
        }
    }
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl From<TransportCommand> for Request {
    fn from(command: TransportCommand) -> Self {
        Self::Command(Command::Transport(command))
    }
}

impl From<TakeCommand> for Request {
    fn from(command: TakeCommand) -> Self {
        Self::Command(Command::Take(command))
    }
}

impl From<Action> for Request {
    fn from(action: Action) -> Self {
        Self::Action(action)
    }
}

/// A panel's view of one frame.
pub(super) struct Cx<'a> {
    pub workspace: &'a Workspace,
    pub focus: &'a Focus,
    pub requests: &'a mut Vec<Request>,
}

impl<'a> Cx<'a> {
    pub fn ask(&mut self, request: impl Into<Request>) {
        self.requests.push(request.into());
    }

    /// The stretch of time that is selected: from the second cursor to the playhead, or else the loop.
    pub fn selected_sec(&self) -> Option<[f64; 2]> {
        let transport = self.workspace.playback.transport;
        let measured = self
            .focus
            .measure_sec
            .map(|other| [other.min(transport.time_sec), other.max(transport.time_sec)]);
        measured.filter(|[start, end]| start < end).or(transport.loop_sec)
    }

    /// The selected stretch, unless that is the moment.
    pub fn selected_beside_moment_sec(&self) -> Option<[f64; 2]> {
        let moment = self.workspace.moment().map(|moment| [moment.from_sec, moment.to_sec]);
        self.selected_sec().filter(|selected| Some(*selected) != moment)
    }

    /// The variant that the Game and Source views compare with: the one that was chosen, or else the last.
    pub fn compared(&self) -> Option<Ghost<'a>> {
        let playback = &self.workspace.playback;
        let in_slot = |slot| playback.ghosts().find(|ghost| ghost.variant.slot == slot);
        let last_slot = self.workspace.document.variants.last().map(|variant| variant.slot);
        self.focus.compared_slot.and_then(in_slot).or(last_slot.and_then(in_slot))
    }

    /// The pictures that the Game view needs, if that is on show.
    pub fn picture_wish(&self) -> Option<PictureWish> {
        let compared = self.compared().filter(|_| self.focus.variant_picture != VariantPicture::Ghost);
        let moment = self.workspace.moment().map(|moment| [moment.from_sec, moment.to_sec]);
        let chosen_sec = self.workspace.playback.transport.loop_sec.or(moment);
        let wish = PictureWish { variant: compared.map(|ghost| ghost.variant.slot), chosen_sec };
        Some(wish).filter(|_| self.focus.viewpoint == Viewpoint::Game)
    }

    /// The isolated query, while the playhead is on its tick.
    pub fn isolated(&self) -> Option<usize> {
        let playback = &self.workspace.playback;
        let (tick, index) = self.focus.isolated?;
        (tick == playback.tick() && index < playback.run().queries(tick).len()).then_some(index)
    }
}
