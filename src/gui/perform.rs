//! The one place where requests are carried out.

use super::action::Action;
use super::editor::Editor;
use super::film::{Film, MAX_CLIP_SEC, Shot};
use super::focus::{InputTab, Pane, ReasonTab, ResultTab, Tool, Viewpoint};
use super::panels::remarks::Remark;
use super::panels::scene::{self, NewBody};
use super::request::{Cx, Request};
use crate::editor::{
    Command, Files, GameCommand, Notice, PathPurpose, Place, RunSource, Subject, TransportCommand,
    VariantCommand,
};
use crate::engines::export::Format;
use crate::record::Tone;
use crate::run::Scene;
use eframe::egui::{Context, Theme, vec2};

/// How much a loop takes in before and after the playhead.
const LOOP_SEC: [f64; 2] = [0.6, 1.4];

/// What one press does to the camera, as a drag and as a factor.
const ORBIT_POINTS: f32 = 30.0;
const ZOOM: f32 = 1.2;

/// The panel that a request needs in sight.
fn pane_for(request: &Request) -> Option<Pane> {
    use Action::*;
    match request {
        Request::Reveal(_)
        | Request::Sweep(_)
        | Request::Action(ShowCVars | ShowScene | ShowStudy | ShowGame | FindCVar) => Some(Pane::Inputs),
        Request::Action(ShowMetrics | ShowCompare | ShowEvents | ShowQueries | AddMetric) => {
            Some(Pane::Results)
        }
        Request::Action(PlotAgainst) => Some(Pane::Timeline),
        _ => None,
    }
}

impl Editor {
    pub(super) fn perform(&mut self, request: Request, ctx: &Context) {
        // An earlier request of this frame may have removed them.
        self.focus.forget_bodies_from(self.workspace.document.scene.edited.bodies.len());
        pane_for(&request).into_iter().for_each(|pane| self.focus.set_shown(pane, true));
        match request {
            Request::Command(command) => self.workspace.apply(command),
            Request::Action(action) => {
                let cx = Cx { workspace: &self.workspace, focus: &self.focus, requests: &mut Vec::new() };
                if action.is_enabled(&cx) {
                    if action.tab_id().is_some() {
                        self.first_stop = action;
                    }
                    self.act(action, ctx);
                }
            }
            Request::Reveal(id) => {
                self.focus.input_tab = InputTab::CVars;
                // After a click, the arrow keys stay with the playhead.
                self.panels.cvars.reveal(id, !ctx.input(|input| input.pointer.any_click()));
            }
            Request::PickNumber(name) => {
                self.workspace.apply(Command::PickNumber(name.clone()));
                if let Some(id) = self.workspace.values.registry().find_exact(&name) {
                    self.perform(Request::Reveal(id), ctx);
                }
            }
            Request::Sweep(name) => {
                (self.focus.input_tab, self.first_stop) = (InputTab::Study, Action::ShowStudy);
                if let Some(request) = self.panels.study.sweep_over(&name, &self.workspace) {
                    self.workspace.apply(Command::StartStudy(request));
                }
            }
            Request::Refuse(cause) => self.workspace.say(Tone::Alarm, cause),
            Request::Select(selection) => {
                (self.focus.selection, self.focus.also_selected) = (selection, Vec::new());
                if selection.is_some() && self.focus.input_tab != InputTab::Study {
                    self.focus.input_tab = InputTab::Scene;
                }
            }
            Request::SelectAlso(index) => {
                let mut bodies = self.focus.selected_bodies();
                match bodies.iter().position(|other| *other == index) {
                    Some(place) => _ = bodies.remove(place),
                    None => bodies.push(index),
                }
                self.focus.select_bodies(&bodies);
            }
            Request::EditNote(at_sec) => {
                // This ends play by hand, so that the note goes into the finished take.
                self.workspace.apply(Command::Transport(TransportCommand::Seek(at_sec)));
                self.panels.remark = Some(Remark::note(&self.workspace, at_sec, ctx));
            }
            Request::SelectSignals(names) => {
                (self.focus.selected_signals, self.focus.result_tab) = (names, ResultTab::Metrics)
            }
            Request::Aim(point_cm, is_clicked) => self.pilot.aim(point_cm, is_clicked),
            Request::Isolate(index) => self.isolate(index),
        }
    }

    fn isolate(&mut self, index: Option<usize>) {
        let (playback, viewport) = (&self.workspace.playback, &mut self.panels.viewport);
        self.focus.isolated = index.map(|index| (playback.tick(), index));
        if let Some(query) = index.and_then(|index| playback.run().queries(playback.tick()).get(index)) {
            viewport.frame_query(
                &Cx { workspace: &self.workspace, focus: &self.focus, requests: &mut Vec::new() },
                query,
            );
            self.focus.reason_tab = ReasonTab::Queries;
            self.workspace.apply(Command::Transport(TransportCommand::Pause));
        }
    }

    fn act(&mut self, action: Action, ctx: &Context) {
        let (transport, focus, panels) =
            (self.workspace.playback.transport, &mut self.focus, &mut self.panels);
        let play = Command::Transport;
        let command = match action {
            Action::NewPreset => Command::NewPreset,
            Action::NewScene => {
                focus.input_tab = InputTab::Scene;
                Command::Open(Place::new_scene())
            }
            Action::PresetDetails => return panels.remark = Some(Remark::preset(&self.workspace, ctx)),
            Action::SavePicture | Action::SaveClip => return self.start_film(action, ctx),
            Action::AddNote => {
                let playback = &self.workspace.playback;
                return self.perform(Request::EditNote(playback.run().time_sec(playback.tick())), ctx);
            }
            Action::Open => Command::AskPath(PathPurpose::Open),
            Action::OpenProject => Command::AskPath(PathPurpose::OpenProject),
            Action::SavePreset => Command::Save(Subject::Preset),
            Action::SavePresetAs => Command::AskPath(PathPurpose::Save(Subject::Preset)),
            Action::Revert => Command::Revert,
            Action::SaveScene => Command::Save(Subject::Scene),
            Action::SaveSceneAs => Command::AskPath(PathPurpose::Save(Subject::Scene)),
            Action::SaveTake => Command::Save(Subject::Take),
            Action::SaveRecording => Command::Save(Subject::Recording),
            Action::OpenGameRecording => {
                let Some(path) = self.workspace.files.last_game_recording() else { return };
                Command::Open(Place::file(path))
            }
            Action::Import => Command::AskPath(PathPurpose::Import),
            Action::ImportFolder => Command::AskPath(PathPurpose::ImportFolder),
            Action::ExportInto => Command::WriteBack,
            Action::ExportIni => Command::ExportAs(Format::UnrealIni),
            Action::ExportGodot => Command::ExportAs(Format::GodotCfg),
            Action::ExportUnity => Command::ExportAs(Format::UnityJson),
            Action::ExportUnityClass => Command::ExportAs(Format::UnityClass),
            Action::CopyCommands => return self.copy_commands(ctx),
            Action::Quit => Command::Quit,
            Action::Undo => Command::Undo,
            Action::Redo => Command::Redo,
            Action::AddBox => return self.add_body(NewBody::Box),
            Action::AddRamp => return self.add_body(NewBody::Ramp),
            Action::AddStairs => return self.add_body(NewBody::Stairs),
            Action::AddDoorway => return self.add_body(NewBody::Doorway),
            Action::Duplicate => {
                let bodies = focus.selected_bodies();
                return self.edit_bodies(|scene| {
                    bodies.into_iter().map(|index| scene::duplicate(scene, index)).collect()
                });
            }
            Action::Delete => {
                let mut bodies = focus.selected_bodies();
                bodies.sort_unstable();
                return self.edit_bodies(|scene| {
                    bodies.into_iter().rev().for_each(|index| _ = scene.bodies.remove(index));
                    Vec::new()
                });
            }
            Action::ToolMove => return focus.tool = Tool::Move,
            Action::ToolResize => return focus.tool = Tool::Resize,
            Action::ToolTurn => return focus.tool = Tool::Turn,
            Action::Snap => return focus.is_snap_off ^= true,
            Action::FindCVar => {
                focus.input_tab = InputTab::CVars;
                return panels.cvars.focus_search(ctx);
            }
            Action::AddMetric => {
                focus.result_tab = ResultTab::Metrics;
                return panels.metrics.field.focus(ctx);
            }
            Action::Console => return panels.console.focus(ctx),
            Action::Palette => return panels.palette.open(),
            Action::PlayPause => {
                play(if transport.is_playing { TransportCommand::Pause } else { TransportCommand::Play })
            }
            Action::Restart => play(TransportCommand::Restart),
            Action::StepBack => play(TransportCommand::Step(-1)),
            Action::StepForward => play(TransportCommand::Step(1)),
            Action::EventBack | Action::EventForward => {
                let playback = &self.workspace.playback;
                let [before, after] = panels.events.ticks_around(playback);
                let Some(tick) = (if action == Action::EventBack { before } else { after }) else {
                    return;
                };
                play(TransportCommand::Seek(playback.run().time_sec(tick)))
            }
            Action::Loop => {
                let (now_sec, [before_sec, after_sec]) = (transport.time_sec, LOOP_SEC);
                let measured =
                    focus.measure_sec.filter(|other| *other != now_sec).map(|other| [other, now_sec]);
                let range = measured.unwrap_or([now_sec - before_sec, now_sec + after_sec]);
                play(TransportCommand::SetLoop(transport.loop_sec.is_none().then_some(range)))
            }
            Action::Measure => {
                focus.measure_sec = focus.measure_sec.is_none().then_some(transport.time_sec);
                let text = |from_sec| {
                    format!("Measuring from {from_sec:.3} s: move the playhead, and read Δ beside the plots")
                };
                return self.workspace.say(Tone::Info, focus.measure_sec.map(text).unwrap_or_default());
            }
            Action::UseScript => Command::Show(RunSource::Script),
            Action::UseTake => Command::Show(RunSource::Take),
            Action::UseHand => {
                if !self.workspace.playback.abilities().takes_keys {
                    focus.is_camera_free = false;
                }
                Command::Show(RunSource::Hand)
            }
            Action::Launch => Command::Launch,
            Action::Watch => Command::Watch,
            Action::PickNumber => return panels.numbers.open(),
            Action::UseGame => Command::Show(RunSource::Game),
            Action::UseRecording => Command::Show(RunSource::Recording),
            Action::Listen if self.workspace.connections.game.server.is_some() => {
                Command::Game(GameCommand::StopListening)
            }
            Action::Listen => {
                focus.input_tab = InputTab::Game;
                panels.game.listen()
            }
            Action::KeepVariant => {
                focus.result_tab = ResultTab::Compare;
                Command::Variant(VariantCommand::KeepShown)
            }
            Action::AddVariantFile => {
                focus.result_tab = ResultTab::Compare;
                Command::AskPath(PathPurpose::Variant)
            }
            Action::Swap | Action::RemoveVariant => {
                let mut variants = self.workspace.document.variants.iter();
                let Some(last) = variants.rfind(|variant| action != Action::Swap || variant.has_values())
                else {
                    return;
                };
                let change =
                    if action == Action::Swap { VariantCommand::Swap } else { VariantCommand::Remove };
                Command::Variant(change(last.slot))
            }
            Action::Follow => return focus.is_camera_free ^= true,
            Action::FrameAll | Action::ZoomIn | Action::ZoomOut => {
                if action == Action::FrameAll {
                    focus.is_camera_free = true;
                    focus.viewpoint = Some(focus.viewpoint)
                        .filter(|view| !matches!(view, Viewpoint::Section | Viewpoint::Camera))
                        .unwrap_or_default();
                }
                let cx = Cx { workspace: &self.workspace, focus, requests: &mut Vec::new() };
                return match action {
                    Action::FrameAll => panels.viewport.frame_all(&cx),
                    _ => panels.viewport.zoom(&cx, if action == Action::ZoomIn { ZOOM } else { 1.0 / ZOOM }),
                };
            }
            Action::OrbitLeft => return self.orbit(1.0, 0.0),
            Action::OrbitRight => return self.orbit(-1.0, 0.0),
            Action::OrbitUp => return self.orbit(0.0, 0.5),
            Action::OrbitDown => return self.orbit(0.0, -0.5),
            Action::ViewOrbit => return focus.viewpoint = Viewpoint::Orbit,
            Action::ViewSection => return focus.viewpoint = Viewpoint::Section,
            Action::ViewTop => return focus.viewpoint = Viewpoint::Top,
            Action::ViewSide => return focus.viewpoint = Viewpoint::Side,
            Action::ViewFront => return focus.viewpoint = Viewpoint::Front,
            Action::ViewCamera if focus.viewpoint == Viewpoint::Camera => {
                return focus.viewpoint = Viewpoint::Orbit;
            }
            Action::ViewCamera => return focus.viewpoint = Viewpoint::Camera,
            Action::PlotAgainst => return panels.timeline.toggle_against(&self.workspace.playback),
            Action::ToggleInputs => return focus.set_shown(Pane::Inputs, !focus.shows(Pane::Inputs)),
            Action::ToggleResults => return focus.set_shown(Pane::Results, !focus.shows(Pane::Results)),
            Action::ToggleTimeline => return focus.set_shown(Pane::Timeline, !focus.shows(Pane::Timeline)),
            Action::Maximise => return focus.is_maximised ^= true,
            Action::ResetLayout => {
                (focus.hidden, focus.is_maximised, panels.timeline) = Default::default();
                return ctx.data_mut(|data| data.remove_by_type::<eframe::egui::PanelState>());
            }
            Action::ZoomTime => return panels.timeline.zoom_in(&self.workspace.playback),
            Action::FitTime => return panels.timeline.fit(),
            Action::ShowCVars => return focus.input_tab = InputTab::CVars,
            Action::ShowScene => return focus.input_tab = InputTab::Scene,
            Action::ShowStudy => return focus.input_tab = InputTab::Study,
            Action::ShowGame => return focus.input_tab = InputTab::Game,
            Action::ShowMetrics => return focus.result_tab = ResultTab::Metrics,
            Action::ShowCompare => return focus.result_tab = ResultTab::Compare,
            Action::ShowEvents => return focus.reason_tab = ReasonTab::Events,
            Action::ShowQueries => return focus.reason_tab = ReasonTab::Queries,
            Action::ToggleTheme => {
                return ctx.set_theme(if ctx.theme() == Theme::Dark { Theme::Light } else { Theme::Dark });
            }
            Action::Shortcuts => return panels.shows_help = true,
        };
        self.workspace.apply(command);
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
        self.panels.viewport.orbit(vec2(across, up) * ORBIT_POINTS);
    }

    fn start_film(&mut self, action: Action, ctx: &Context) {
        let cx = Cx { workspace: &self.workspace, focus: &self.focus, requests: &mut Vec::new() };
        let (run, at_sec) = (self.workspace.playback.run(), self.workspace.playback.transport.time_sec);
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

    /// `edit` returns the bodies to select.
    fn edit_bodies(&mut self, edit: impl FnOnce(&mut Scene) -> Vec<usize>) {
        let mut scene = Scene::clone(&self.workspace.document.scene.edited);
        self.focus.select_bodies(&edit(&mut scene));
        self.focus.input_tab = InputTab::Scene;
        self.workspace.apply(Command::EditScene(Box::new(scene)));
    }
}
