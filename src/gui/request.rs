//! How panels see the editor and ask things of it. They change nothing but their own state.

use super::action::Action;
use super::viewport::Viewpoint;
use crate::cvar::CVarId;
use crate::editor::{Command, TransportCommand, Workspace};
use serde::{Deserialize, Serialize};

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
    /// Says why what was typed cannot be used.
    Refuse(String),
    Select(Option<Selection>),
    /// Adds a body to the selection, or takes it out.
    SelectAlso(usize),
    /// Opens the note at this time for writing.
    EditNote(f64),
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
    fn from(playback: TransportCommand) -> Self {
        Self::Command(Command::Transport(playback))
    }
}

impl From<Action> for Request {
    fn from(action: Action) -> Self {
        Self::Action(action)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Selection {
    Actor,
    Body(usize),
}

/// What the selection's handles do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Move,
    Resize,
    Turn,
}

/// A panel that can be hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(super) enum Pane {
    Inputs,
    Results,
    Timeline,
}

/// What the user changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(super) enum InputTab {
    #[default]
    CVars,
    Scene,
    Study,
    Game,
}

/// How the run came out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(super) enum ResultTab {
    #[default]
    Metrics,
    Compare,
}

/// Why it came out so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(super) enum ReasonTab {
    #[default]
    Events,
    Queries,
}

/// What the user is looking at, where more than one panel needs to know.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Focus {
    pub input_tab: InputTab,
    pub result_tab: ResultTab,
    pub reason_tab: ReasonTab,
    /// Whether the camera has been told to stay behind.
    pub is_camera_free: bool,
    pub viewpoint: Viewpoint,
    pub hidden: std::collections::BTreeSet<Pane>,
    pub is_snap_off: bool,
    /// Whether the viewport has the whole window, whatever `hidden` says.
    #[serde(skip)]
    pub is_maximised: bool,
    /// Whether this is drawn for a picture, which has no controls.
    #[serde(skip)]
    pub is_picture: bool,
    #[serde(skip)]
    pub tool: Tool,
    /// What has the handles, and has its fields shown.
    #[serde(skip)]
    pub selection: Option<Selection>,
    /// The bodies that are selected with it.
    #[serde(skip)]
    pub also_selected: Vec<usize>,
    /// A tick, and a query's place among that tick's.
    #[serde(skip)]
    pub isolated: Option<(usize, usize)>,
    /// The timeline's second cursor.
    #[serde(skip)]
    pub measure_sec: Option<f64>,
    /// The signals of the plot on which a stretch was last chosen, by their names.
    #[serde(skip)]
    pub selected_signals: Vec<String>,
}

impl Focus {
    pub fn shows(&self, pane: Pane) -> bool {
        !self.is_maximised && !self.hidden.contains(&pane)
    }

    /// Shows or hides a panel. Showing one while the viewport is maximised brings the others back too.
    pub fn set_shown(&mut self, pane: Pane, is_shown: bool) {
        self.is_maximised &= !is_shown;
        _ = if is_shown { self.hidden.remove(&pane) } else { self.hidden.insert(pane) };
    }

    /// All that is selected, with what has the handles first.
    pub fn selected(&self) -> Vec<Selection> {
        self.selection.into_iter().chain(self.also_selected.iter().copied().map(Selection::Body)).collect()
    }

    pub fn selected_bodies(&self) -> Vec<usize> {
        self.selected()
            .into_iter()
            .filter_map(|each| if let Selection::Body(index) = each { Some(index) } else { None })
            .collect()
    }

    /// Lets go of bodies that a scene of `count` does not have.
    pub fn forget_bodies_from(&mut self, count: usize) {
        if self.selection != Some(Selection::Actor) {
            let kept: Vec<_> = self.selected_bodies().into_iter().filter(|index| *index < count).collect();
            self.select_bodies(&kept);
        }
    }

    pub fn select_bodies(&mut self, bodies: &[usize]) {
        self.selection = bodies.first().copied().map(Selection::Body);
        self.also_selected = bodies.iter().skip(1).copied().collect();
    }
}

/// A panel's view of one frame.
pub(super) struct Cx<'a> {
    pub workspace: &'a Workspace,
    pub focus: &'a Focus,
    pub requests: &'a mut Vec<Request>,
}

impl Cx<'_> {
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

    /// The isolated query, while the playhead is on its tick.
    pub fn isolated(&self) -> Option<usize> {
        let playback = &self.workspace.playback;
        let (tick, index) = self.focus.isolated?;
        (tick == playback.tick() && index < playback.run().queries(tick).len()).then_some(index)
    }
}
