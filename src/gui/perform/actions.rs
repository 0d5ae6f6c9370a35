//! What each action of the menus and the keyboard does.

use crate::editor::{
    Command, Files, HandCommand, LinkCommand, Notice, PathPurpose, Place, RunSource, Subject, TakeCommand,
    TransportCommand, VariantCommand,
};
use crate::engines::export::Format;
use crate::gui::action::Action;
use crate::gui::editor::Editor;
use crate::gui::film::{Film, MAX_CLIP_SEC, Shot};
use crate::gui::focus::{InputTab, Pane, ReasonTab, ResultTab, Tool, VariantPicture, Viewpoint};
use crate::gui::panels::remarks::Remark;
use crate::gui::panels::scene::{self, NewBody};
use crate::gui::request::{Cx, Request};
use crate::record::Tone;
use crate::run::Scene;
use eframe::egui::{Context, Theme, vec2};

/// How much a loop takes in before and after the playhead.
const LOOP_SEC: [f64; 2] = [0.6, 1.4];

/// One press of an orbit key turns the camera as far as a drag of this length.
const ORBIT_POINTS: f32 = 30.0;
/// One press of a zoom key changes the camera's distance by this factor.
const ZOOM: f32 = 1.2;

impl Editor {
    pub(super) fn act(&mut self, action: Action, ctx: &Context) {
        let transport = self.workspace.playback.transport;
        let focus = &mut self.focus;
        let panels = &mut self.panels;
        let workspace = &mut self.workspace;
        match action {
            Action::NewPreset => workspace.apply(Command::NewPreset),
            Action::NewScene => {
                focus.input_tab = InputTab::Scene;
                workspace.apply(Command::Open(Place::new_scene()));
            }
            Action::PresetDetails => panels.remark = Some(Remark::preset(workspace, ctx)),
            Action::SavePicture | Action::SaveClip => self.start_film(action, ctx),
            Action::AddNote => {
                let playback = &workspace.playback;
                let at_sec = playback.run().time_sec(playback.tick());
                self.perform(Request::EditNote(at_sec), ctx);
            }
            Action::Open => workspace.apply(Command::AskPath(PathPurpose::Open)),
            Action::OpenProject => workspace.apply(Command::AskPath(PathPurpose::OpenProject)),
            Action::OpenLog => workspace.apply(Command::AskPath(PathPurpose::OpenLog)),
            Action::ShowStartBar => panels.shows_start_bar = true,
            Action::SavePreset => workspace.apply(Command::Save(Subject::Preset)),
            Action::SavePresetAs => workspace.apply(Command::AskPath(PathPurpose::Save(Subject::Preset))),
            Action::Revert => workspace.apply(Command::Revert),
            Action::SaveScene => workspace.apply(Command::Save(Subject::Scene)),
            Action::SaveSceneAs => workspace.apply(Command::AskPath(PathPurpose::Save(Subject::Scene))),
            Action::SaveTake => workspace.apply(Command::Save(Subject::Take)),
            Action::SaveRecording => workspace.apply(Command::Save(Subject::Recording)),
            Action::OpenLinkedRecording => {
                let Some(path) = workspace.files.last_linked_recording() else { return };
                workspace.apply(Command::Open(Place::file(path)));
            }
            Action::Import => workspace.apply(Command::AskPath(PathPurpose::Import)),
            Action::ImportFolder => workspace.apply(Command::AskPath(PathPurpose::ImportFolder)),
            Action::ExportInto => workspace.apply(Command::WriteBack),
            Action::ExportIni => workspace.apply(Command::ExportAs(Format::UnrealIni)),
            Action::ExportConfigFile => workspace.apply(Command::ExportAs(Format::ConfigFile)),
            Action::ExportUnity => workspace.apply(Command::ExportAs(Format::UnityJson)),
            Action::ExportJson => workspace.apply(Command::ExportAs(Format::Json)),
            Action::ExportUnityClass => workspace.apply(Command::ExportAs(Format::UnityClass)),
            Action::CopyCommands => self.copy_commands(ctx),
            Action::Quit => workspace.apply(Command::Quit),
            Action::Undo => workspace.apply(Command::Undo),
            Action::Redo => workspace.apply(Command::Redo),
            Action::AddBox => self.add_body(NewBody::Box),
            Action::AddRamp => self.add_body(NewBody::Ramp),
            Action::AddStairs => self.add_body(NewBody::Stairs),
            Action::AddDoorway => self.add_body(NewBody::Doorway),
            Action::Duplicate => {
                let bodies = focus.selected_bodies();
                self.edit_bodies(|scene| {
                    bodies.into_iter().map(|index| scene::duplicate(scene, index)).collect()
                });
            }
            Action::Delete => {
                let mut bodies = focus.selected_bodies();
                bodies.sort_unstable();
                self.edit_bodies(|scene| {
                    for index in bodies.into_iter().rev() {
                        scene.bodies.remove(index);
                    }
                    Vec::new()
                });
            }
            Action::ToolMove => focus.tool = Tool::Move,
            Action::ToolResize => focus.tool = Tool::Resize,
            Action::ToolTurn => focus.tool = Tool::Turn,
            Action::Snap => focus.is_snap_off = !focus.is_snap_off,
            Action::FindCVar => {
                focus.input_tab = InputTab::CVars;
                panels.cvars.focus_search(ctx);
            }
            Action::AddMetric => {
                focus.result_tab = ResultTab::Metrics;
                panels.metrics.field.focus(ctx);
            }
            Action::Console => panels.console.focus(ctx),
            Action::Palette => panels.palette.open(),
            Action::PlayPause if transport.is_playing => {
                workspace.apply(Command::Transport(TransportCommand::Pause))
            }
            Action::PlayPause => workspace.apply(Command::Transport(TransportCommand::Play)),
            Action::Restart => workspace.apply(Command::Transport(TransportCommand::Restart)),
            Action::StepBack => workspace.apply(Command::Transport(TransportCommand::Step(-1))),
            Action::StepForward => workspace.apply(Command::Transport(TransportCommand::Step(1))),
            Action::EventBack | Action::EventForward => {
                let playback = &workspace.playback;
                let [before, after] = panels.events.ticks_around(playback);
                let Some(tick) = (if action == Action::EventBack { before } else { after }) else {
                    return;
                };
                workspace.apply(Command::Transport(TransportCommand::Seek(playback.run().time_sec(tick))));
            }
            Action::Loop => {
                let now_sec = transport.time_sec;
                let [before_sec, after_sec] = LOOP_SEC;
                let measured =
                    focus.measure_sec.filter(|other| *other != now_sec).map(|other| [other, now_sec]);
                let range = measured.unwrap_or([now_sec - before_sec, now_sec + after_sec]);
                workspace.apply(Command::Transport(TransportCommand::SetLoop(
                    transport.loop_sec.is_none().then_some(range),
                )));
            }
            Action::Measure => {
                focus.measure_sec = focus.measure_sec.is_none().then_some(transport.time_sec);
                let text = |from_sec| {
                    format!("Measuring from {from_sec:.3} s: move the playhead, and read Δ beside the plots")
                };
                workspace.say(Tone::Info, focus.measure_sec.map(text).unwrap_or_default());
            }
            Action::UseScript => workspace.apply(Command::Show(RunSource::Script)),
            Action::UseTake => workspace.apply(Command::Show(RunSource::Take)),
            Action::UseHand => {
                if !workspace.playback.abilities().takes_keys {
                    focus.is_camera_free = false;
                }
                workspace.apply(Command::Show(RunSource::Hand));
            }
            Action::Launch => workspace.apply(Command::Launch),
            Action::Watch => workspace.apply(Command::Hand(HandCommand::Watch)),
            Action::PlayFromHere => workspace.apply(Command::Hand(HandCommand::PlayFromHere)),
            Action::SwapSides => workspace.apply(Command::Hand(HandCommand::SwapSides)),
            Action::Blind => workspace.apply(Command::Hand(HandCommand::Blind)),
            Action::PickSide => workspace.apply(Command::Hand(HandCommand::PickSide)),
            Action::Moment => self.toggle_moment(),
            Action::TrimTake => workspace.apply(Command::Take(TakeCommand::Trim)),
            Action::ShowTakes => focus.result_tab = ResultTab::Takes,
            Action::Inspect => {
                workspace.apply(Command::Transport(TransportCommand::Pause));
                workspace.apply(Command::ShowObjects(true));
            }
            Action::ShowSource => {
                focus.is_source_shown = !focus.is_source_shown;
                let (run, tick) = (workspace.playback.run(), workspace.playback.tick());
                let mut events = run.events.iter().filter(|event| event.tick == tick);
                let cause = events.find_map(|event| run.cause(&event.why).next());
                match cause.map(Into::into).or(focus.picked_line.clone()) {
                    Some(line) => panels.source.go_to(line),
                    None => panels.source.go_to_playhead(),
                }
            }
            Action::ViewGame if focus.viewpoint == Viewpoint::Game && !panels.source.is_alone => {
                focus.viewpoint = Viewpoint::Orbit
            }
            Action::ViewGame => {
                focus.viewpoint = Viewpoint::Game;
                focus.is_source_shown &= !panels.source.is_alone;
            }
            Action::VariantBeside => focus.variant_picture = VariantPicture::Beside,
            Action::VariantWipe => focus.variant_picture = VariantPicture::Wipe,
            Action::VariantGhost => focus.variant_picture = VariantPicture::Ghost,
            Action::UseLinked => workspace.apply(Command::Show(RunSource::Linked)),
            Action::UseRecording => workspace.apply(Command::Show(RunSource::Recording)),
            Action::Listen if workspace.connections.link.server.is_some() => {
                workspace.apply(Command::Link(LinkCommand::StopListening));
            }
            Action::Listen => {
                focus.input_tab = InputTab::Game;
                workspace.apply(panels.game.listen());
            }
            Action::KeepVariant => {
                focus.result_tab = ResultTab::Compare;
                workspace.apply(Command::Variant(VariantCommand::KeepShown));
            }
            Action::AddVariantFile => {
                focus.result_tab = ResultTab::Compare;
                workspace.apply(Command::AskPath(PathPurpose::Variant));
            }
            Action::Swap | Action::RemoveVariant => {
                let mut variants = workspace.document.variants.iter();
                let Some(last) = variants.rfind(|variant| action != Action::Swap || variant.has_values())
                else {
                    return;
                };
                let change =
                    if action == Action::Swap { VariantCommand::Swap } else { VariantCommand::Remove };
                workspace.apply(Command::Variant(change(last.slot)));
            }
            Action::Follow => focus.is_camera_free = !focus.is_camera_free,
            Action::FrameAll | Action::ZoomIn | Action::ZoomOut => {
                if action == Action::FrameAll {
                    focus.is_camera_free = true;
                    if matches!(focus.viewpoint, Viewpoint::Section | Viewpoint::Camera) {
                        focus.viewpoint = Viewpoint::Orbit;
                    }
                }
                let cx = Cx { workspace, focus, requests: &mut Vec::new() };
                match action {
                    Action::FrameAll => panels.viewport.frame_all(&cx),
                    _ => panels.viewport.zoom(&cx, if action == Action::ZoomIn { ZOOM } else { 1.0 / ZOOM }),
                }
            }
            Action::OrbitLeft => self.orbit(1.0, 0.0),
            Action::OrbitRight => self.orbit(-1.0, 0.0),
            Action::OrbitUp => self.orbit(0.0, 0.5),
            Action::OrbitDown => self.orbit(0.0, -0.5),
            Action::ViewOrbit => focus.viewpoint = Viewpoint::Orbit,
            Action::ViewSection => focus.viewpoint = Viewpoint::Section,
            Action::ViewTop => focus.viewpoint = Viewpoint::Top,
            Action::ViewSide => focus.viewpoint = Viewpoint::Side,
            Action::ViewFront => focus.viewpoint = Viewpoint::Front,
            Action::ViewCamera if focus.viewpoint == Viewpoint::Camera => {
                focus.viewpoint = Viewpoint::Orbit;
            }
            Action::ViewCamera => focus.viewpoint = Viewpoint::Camera,
            Action::PlotAgainst => panels.timeline.toggle_against(&workspace.playback),
            Action::ToggleInputs => focus.set_shown(Pane::Inputs, !focus.shows(Pane::Inputs)),
            Action::ToggleResults => focus.set_shown(Pane::Results, !focus.shows(Pane::Results)),
            Action::ToggleTimeline => focus.set_shown(Pane::Timeline, !focus.shows(Pane::Timeline)),
            Action::Maximise => focus.is_maximised = !focus.is_maximised,
            Action::ResetLayout => {
                focus.hidden.clear();
                focus.is_maximised = false;
                panels.timeline = Default::default();
                ctx.data_mut(|data| data.remove_by_type::<eframe::egui::PanelState>());
            }
            Action::ZoomTime => panels.timeline.zoom_in(&workspace.playback),
            Action::FitTime => panels.timeline.fit(),
            Action::ShowCVars => focus.input_tab = InputTab::CVars,
            Action::ShowScene => focus.input_tab = InputTab::Scene,
            Action::ShowStudy => focus.input_tab = InputTab::Study,
            Action::ShowGame => focus.input_tab = InputTab::Game,
            Action::ShowMetrics => focus.result_tab = ResultTab::Metrics,
            Action::ShowCompare => focus.result_tab = ResultTab::Compare,
            Action::ShowGrid => focus.result_tab = ResultTab::Grid,
            Action::RemapLog => workspace.apply(Command::RemapLog),
            Action::LayOver | Action::ShowFit => self.lay_over(action),
            Action::DrawCurve => panels.timeline.draw_first_signal(&workspace.playback),
            Action::SolveGrid => {
                focus.input_tab = InputTab::Study;
                panels.study.solve_grid(workspace);
            }
            Action::FitEvent => {
                let Some(event) = panels.events.nearest_event(&workspace.playback) else { return };
                for command in panels.timeline.fit_event(&workspace.playback, event) {
                    workspace.apply(Command::Transport(command));
                }
            }
            Action::ShowEvents => focus.reason_tab = ReasonTab::Events,
            Action::ShowQueries => focus.reason_tab = ReasonTab::Queries,
            Action::ToggleTheme => {
                ctx.set_theme(if ctx.theme() == Theme::Dark { Theme::Light } else { Theme::Dark });
            }
            Action::Shortcuts => panels.shows_help = true,
        }
    }

    /// Makes the selected stretch the moment, or else that around the playhead. With no new one, it ends the moment.
    fn toggle_moment(&mut self) {
        let cx = Cx { workspace: &self.workspace, focus: &self.focus, requests: &mut Vec::new() };
        let now_sec = self.workspace.playback.transport.time_sec;
        let around = [(now_sec - LOOP_SEC[0]).max(0.0), now_sec + LOOP_SEC[1]];
        let range = cx.selected_beside_moment_sec().or(self.workspace.moment().is_none().then_some(around));
        self.focus.measure_sec = None;
        self.workspace.apply(Command::Take(TakeCommand::SetMoment(range)));
    }

    fn copy_commands(&mut self, ctx: &Context) {
        match Files::exported(&self.workspace.document, Format::Console) {
            Ok((text, warnings)) => {
                self.workspace.notice =
                    Some(Notice::done(format!("Copied {} commands", text.lines().count()), &warnings));
                ctx.copy_text(text);
            }
            Err(cause) => self.workspace.say(Tone::Alarm, cause),
        }
    }

    /// Orbits by this many presses, across and up.
    fn orbit(&mut self, across: f32, up: f32) {
        self.focus.viewpoint = Viewpoint::Orbit;
        self.panels.viewport.orbit(&self.workspace.playback, vec2(across, up) * ORBIT_POINTS);
    }

    fn start_film(&mut self, action: Action, ctx: &Context) {
        let cx = Cx { workspace: &self.workspace, focus: &self.focus, requests: &mut Vec::new() };
        let run = self.workspace.playback.run();
        let at_sec = self.workspace.playback.transport.time_sec;
        let [from_sec, to_sec] = cx
            .selected_sec()
            .filter(|[from, _]| *from < run.duration_sec())
            .unwrap_or([0.0, run.duration_sec()]);
        let shot = match action {
            Action::SaveClip => {
                Shot::Clip { from_sec, to_sec: to_sec.min(run.duration_sec()).min(from_sec + MAX_CLIP_SEC) }
            }
            _ => Shot::Picture { at_sec },
        };
        // This ends play by hand, and holds a live game's view still.
        self.workspace.apply(Command::Transport(TransportCommand::Seek(at_sec)));
        match Film::of_editor(shot, &self.panels.viewport, &self.panels.timeline, &self.focus, ctx.theme()) {
            Ok(film) => self.film = Some(film),
            Err(cause) => self.workspace.say(Tone::Alarm, cause),
        }
    }

    fn add_body(&mut self, new: NewBody) {
        let playback = &self.workspace.playback;
        let actor = playback.run().actor(playback.tick()).copied();
        self.edit_bodies(|scene| vec![scene::add(scene, new, actor)]);
    }

    /// Changes the scene with `edit`, and selects the bodies whose indices it returns.
    fn edit_bodies(&mut self, edit: impl FnOnce(&mut Scene) -> Vec<usize>) {
        let mut scene = Scene::clone(&self.workspace.document.scene.edited);
        self.focus.select_bodies(&edit(&mut scene));
        self.focus.input_tab = InputTab::Scene;
        self.workspace.apply(Command::EditScene(Box::new(scene)));
    }
}
