//! Whether each action can be used now, and whether it is switched on.

use super::action::Action;
use super::focus::{InputTab, Pane, ReasonTab, ResultTab, Selection, Tool, VariantPicture, Viewpoint};
use super::request::Cx;
use crate::editor::{OpenGame, RunSource, Variant};

impl Action {
    /// Whether the action is disabled while the run on show cannot be replayed.
    pub fn needs_scene(self) -> bool {
        matches!(self, Self::SaveTake | Self::AddBox | Self::AddRamp | Self::AddStairs | Self::AddDoorway)
    }

    /// Why it is disabled, where the editor's state does not show that.
    pub fn why_off(self, cx: &Cx) -> Option<&'static str> {
        match self {
            _ if self.needs_scene() && !cx.workspace.playback.abilities().replays => {
                Some("Off for now: the run on show cannot be replayed")
            }
            Self::UseHand | Self::PlayFromHere | Self::Blind
                if !cx.workspace.document.abilities().is_played_by_hand =>
            {
                Some(
                    "Off: this game cannot be played by hand. It has not told Feelbench that it has a window to play in",
                )
            }
            _ => None,
        }
    }

    pub fn is_enabled(self, cx: &Cx) -> bool {
        let document = &cx.workspace.document;
        let playback = &cx.workspace.playback;
        let game = &cx.workspace.game;
        let is_ready = game.open.as_ref().is_none_or(OpenGame::is_ready);
        let abilities = playback.abilities();
        let is_replayed = is_ready && abilities.replays && !abilities.grows;
        match self {
            _ if self.why_off(cx).is_some() => false,
            Self::AddBox | Self::AddRamp | Self::AddStairs | Self::AddDoorway => abilities.has_bodies_to_edit,
            Self::Launch => game.open.is_some(),
            Self::Watch => game.can_be_watched() && is_replayed,
            Self::Inspect => game.has_objects() && is_replayed,
            Self::ShowSource => game.has_scripts() && abilities.replays || !playback.run().trace.is_empty(),
            Self::ViewGame => {
                game.has_pictures() && abilities.replays || cx.focus.viewpoint == Viewpoint::Game
            }
            Self::VariantBeside | Self::VariantWipe | Self::VariantGhost => {
                cx.focus.viewpoint == Viewpoint::Game && cx.compared().is_some()
            }
            Self::UseHand => is_ready,
            Self::PlayFromHere => {
                is_ready && abilities.replays && (abilities.grows || document.abilities().parks)
            }
            Self::Moment => is_replayed && playback.run().ticks > 0,
            Self::SolveGrid | Self::DrawCurve => abilities.replays,
            Self::LayOver => playback.source() == RunSource::Recording,
            Self::ShowFit => abilities.replays || playback.source() == RunSource::Recording,
            Self::RemapLog => playback.has_open_log(),
            Self::FitEvent => !abilities.is_at_present && !playback.run().folds.is_empty(),
            Self::TrimTake => playback.source() == RunSource::Take,
            Self::SwapSides => playback.is_being_felt() && playback.has_sides(document),
            Self::Blind => is_ready && playback.has_sides(document),
            Self::PickSide => playback.sides.is_blind(),
            Self::ViewCamera => {
                playback.run().eye(playback.tick()).is_some()
                    || playback.run().game_camera(playback.tick()).is_some()
            }
            Self::UseLinked => playback.linked.is_some(),
            Self::Undo => document.can_undo(),
            Self::Redo => document.can_redo(),
            Self::Revert => document.preset.is_modified(),
            Self::Duplicate | Self::Delete => matches!(cx.focus.selection, Some(Selection::Body(_))),
            Self::UseTake => !document.takes.is_empty() || playback.source() == RunSource::Hand,
            Self::UseRecording => playback.recording_path().is_some(),
            Self::OpenLinkedRecording => cx.workspace.files.last_linked_recording().is_some(),
            Self::SaveRecording | Self::SavePicture | Self::SaveClip | Self::AddNote => {
                playback.run().ticks > 0
            }
            Self::Swap => document.variants.iter().any(Variant::has_values),
            Self::RemoveVariant => !document.variants.is_empty(),
            _ => true,
        }
    }

    pub fn is_on(self, cx: &Cx) -> bool {
        let playback = &cx.workspace.playback;
        let focus = cx.focus;
        match self {
            Self::Loop => playback.transport.loop_sec.is_some(),
            Self::Moment => cx.workspace.moment().is_some(),
            Self::Watch => playback.is_watched(),
            Self::Blind => playback.sides.is_blind(),
            Self::ShowTakes => focus.result_tab == ResultTab::Takes,
            Self::ShowGrid => focus.result_tab == ResultTab::Grid,
            Self::Measure => focus.measure_sec.is_some(),
            Self::UseScript => playback.source() == RunSource::Script,
            Self::UseTake => playback.source() == RunSource::Take,
            Self::UseHand => playback.source() == RunSource::Hand,
            Self::UseLinked => playback.source() == RunSource::Linked,
            Self::UseRecording => playback.source() == RunSource::Recording,
            Self::Listen => cx.workspace.connections.link.server.is_some(),
            Self::Follow => !focus.is_camera_free,
            Self::ViewOrbit => focus.viewpoint == Viewpoint::Orbit,
            Self::ViewSection => focus.viewpoint == Viewpoint::Section,
            Self::ViewTop => focus.viewpoint == Viewpoint::Top,
            Self::ViewSide => focus.viewpoint == Viewpoint::Side,
            Self::ViewFront => focus.viewpoint == Viewpoint::Front,
            Self::ViewCamera => focus.viewpoint == Viewpoint::Camera,
            Self::ViewGame => focus.viewpoint == Viewpoint::Game,
            Self::VariantBeside => focus.variant_picture == VariantPicture::Beside,
            Self::VariantWipe => focus.variant_picture == VariantPicture::Wipe,
            Self::VariantGhost => focus.variant_picture == VariantPicture::Ghost,
            Self::ShowSource => focus.is_source_shown && self.is_enabled(cx),
            Self::ToolMove => focus.tool == Tool::Move,
            Self::ToolResize => focus.tool == Tool::Resize,
            Self::ToolTurn => focus.tool == Tool::Turn,
            Self::Snap => !focus.is_snap_off,
            Self::ToggleInputs => focus.shows(Pane::Inputs),
            Self::ToggleResults => focus.shows(Pane::Results),
            Self::ToggleTimeline => focus.shows(Pane::Timeline),
            Self::Maximise => focus.is_maximised,
            Self::ShowCVars => focus.input_tab == InputTab::CVars,
            Self::ShowScene => focus.input_tab == InputTab::Scene,
            Self::ShowGame => focus.input_tab == InputTab::Game,
            Self::ShowStudy => focus.input_tab == InputTab::Study,
            Self::ShowMetrics => focus.result_tab == ResultTab::Metrics,
            Self::ShowCompare => focus.result_tab == ResultTab::Compare,
            Self::ShowEvents => focus.reason_tab == ReasonTab::Events,
            Self::ShowQueries => focus.reason_tab == ReasonTab::Queries,
            _ => false,
        }
    }
}
