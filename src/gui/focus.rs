//! What the user is looking at and has selected. Every panel may read it, and only the editor changes it.

use serde::{Deserialize, Serialize};

/// Where the scene is seen from.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Deserialize, Serialize)]
pub(crate) enum Viewpoint {
    #[default]
    Orbit,
    /// A cut along the sweep.
    Section,
    Top,
    Side,
    Front,
    /// Through the actor's follow camera, or the game's own.
    Camera,
    /// The picture that the game itself has drawn.
    Game,
}

/// How the Game view shows a variant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(super) enum VariantPicture {
    #[default]
    Beside,
    /// Over the right part of the picture.
    Wipe,
    /// As an outline in the current picture.
    Ghost,
}

/// A line of one of a game's scripts.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ScriptLine {
    /// As the engine spells it.
    pub file: String,
    pub line: u32,
}

impl From<&crate::record::trace::Tracepoint> for ScriptLine {
    fn from(point: &crate::record::trace::Tracepoint) -> Self {
        Self { file: point.file.to_string(), line: point.line }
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

/// The tabs on the left, which hold what the user changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(super) enum InputTab {
    #[default]
    CVars,
    Scene,
    Study,
    Game,
}

/// The tabs at the upper right, which say how the run came out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(super) enum ResultTab {
    #[default]
    Metrics,
    Compare,
    Grid,
    Takes,
}

/// The tabs at the lower right, which say why the run came out as it did.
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
    /// Whether the camera stays where it is, and does not follow the actor.
    pub is_camera_free: bool,
    pub viewpoint: Viewpoint,
    pub hidden: std::collections::BTreeSet<Pane>,
    pub is_snap_off: bool,
    pub variant_picture: VariantPicture,
    pub is_source_shown: bool,
    /// The slot of the variant that the Game and Source views compare with, if the user has chosen one.
    #[serde(skip)]
    pub compared_slot: Option<usize>,
    /// The line whose ticks are shown on the timeline.
    #[serde(skip)]
    pub picked_line: Option<ScriptLine>,
    /// Whether the viewport has the whole window, whatever `hidden` says.
    #[serde(skip)]
    pub is_maximised: bool,
    /// Whether this is drawn for a picture, which has no controls.
    #[serde(skip)]
    pub is_picture: bool,
    #[serde(skip)]
    pub tool: Tool,
    /// The selected thing that has the handles, and whose fields are shown.
    #[serde(skip)]
    pub selection: Option<Selection>,
    /// The other bodies that are selected.
    #[serde(skip)]
    pub also_selected: Vec<usize>,
    /// The query that is shown alone: its tick, and its index among that tick's queries.
    #[serde(skip)]
    pub isolated: Option<(usize, usize)>,
    /// The event that was last clicked: its tick, and its rule.
    #[serde(skip)]
    pub picked_event: Option<(usize, crate::record::RuleId)>,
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
        if is_shown {
            self.hidden.remove(&pane);
        } else {
            self.hidden.insert(pane);
        }
    }

    /// All that is selected, with what has the handles first.
    pub fn selected(&self) -> Vec<Selection> {
        self.selection.into_iter().chain(self.also_selected.iter().copied().map(Selection::Body)).collect()
    }

    pub fn selected_bodies(&self) -> Vec<usize> {
        self.selected()
            .into_iter()
            .filter_map(|selected| if let Selection::Body(index) = selected { Some(index) } else { None })
            .collect()
    }

    /// Deselects the bodies whose index is `count` or more.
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
