//! The one place where requests are carried out.

mod actions;

use super::action::Action;
use super::editor::Editor;
use super::focus::{InputTab, Pane, ReasonTab, ResultTab};
use super::panels::remarks::Remark;
use super::request::{Cx, Request};
use crate::editor::{Command, TransportCommand, VariantCommand};
use crate::record::Tone;
use crate::study::fit::WHOLE_SEC;
use eframe::egui::Context;

/// The panel that a request needs in sight.
fn pane_for(request: &Request) -> Option<Pane> {
    use Action::*;
    match request {
        Request::Reveal(_)
        | Request::Sweep(_)
        | Request::FitDrawing
        | Request::Action(ShowCVars | ShowScene | ShowStudy | ShowGame | FindCVar | SolveGrid | ShowFit) => {
            Some(Pane::Inputs)
        }
        Request::Action(
            ShowMetrics | ShowCompare | ShowGrid | ShowTakes | ShowEvents | ShowQueries | AddMetric,
        ) => Some(Pane::Results),
        Request::Action(PlotAgainst | FitEvent | DrawCurve) | Request::Plot(_) | Request::Draw(_) => {
            Some(Pane::Timeline)
        }
        _ => None,
    }
}

impl Editor {
    pub(super) fn perform(&mut self, request: Request, ctx: &Context) {
        // An earlier request of this frame may have removed bodies that are selected.
        self.focus.forget_bodies_from(self.workspace.document.scene.edited.bodies.len());
        if let Some(pane) = pane_for(&request) {
            self.focus.set_shown(pane, true);
        }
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
            Request::PickValue { address, home } => {
                match self.workspace.game.known().map(|game| game.cvar_for(&address, &home)) {
                    Some(Ok(cvar)) => {
                        let name = cvar.name.clone();
                        self.workspace.apply(Command::PickValue(cvar.into()));
                        if let Some(id) = self.workspace.values.registry().find_exact(&name) {
                            self.perform(Request::Reveal(id), ctx);
                        }
                    }
                    Some(Err(cause)) => self.perform(Request::Refuse(cause), ctx),
                    None => {}
                }
            }
            Request::Plot(name) => self.panels.timeline.awaited_signal = Some(name),
            Request::ShowLine(line) => {
                self.focus.is_source_shown = true;
                self.panels.source.go_to(line.clone());
                self.panels.timeline.reveal_picked_line();
                self.focus.picked_line = Some(line);
            }
            Request::PickLine(line) => self.focus.picked_line = line,
            Request::CompareWith(slot) => self.focus.compared_slot = Some(slot),
            Request::Sweep(name) => {
                self.focus.input_tab = InputTab::Study;
                self.first_stop = Action::ShowStudy;
                if let Some(request) = self.panels.study.sweep_over(&name, &self.workspace) {
                    self.workspace.apply(Command::StartStudy(request));
                }
            }
            Request::Draw(signal) => self.panels.timeline.start_drawing(&signal, &self.workspace.playback),
            Request::FitDrawing => {
                self.focus.input_tab = InputTab::Study;
                if let Some(request) = self.panels.study.fit_drawing(&self.workspace) {
                    self.workspace.apply(Command::StartStudy(request));
                }
            }
            Request::Refuse(cause) => self.workspace.say(Tone::Alarm, cause),
            Request::Select(selection) => {
                self.focus.selection = selection;
                self.focus.also_selected = Vec::new();
                if selection.is_some() && self.focus.input_tab != InputTab::Study {
                    self.focus.input_tab = InputTab::Scene;
                }
            }
            Request::SelectAlso(index) => {
                let mut bodies = self.focus.selected_bodies();
                match bodies.iter().position(|other| *other == index) {
                    Some(place) => {
                        bodies.remove(place);
                    }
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
                self.focus.selected_signals = names;
                self.focus.result_tab = ResultTab::Metrics;
            }
            Request::Aim(point_cm, is_clicked) => self.pilot.aim(point_cm, is_clicked),
            Request::PickEvent(tick, rule) => self.focus.picked_event = Some((tick, rule)),
            Request::Isolate(index) => self.isolate(index),
        }
    }

    /// Lays the selected stretch of a log on show over the scene, or all of it, and goes on to the fit if that is asked for.
    fn lay_over(&mut self, action: Action) {
        let cx = Cx { workspace: &self.workspace, focus: &self.focus, requests: &mut Vec::new() };
        let stretch_sec = cx.selected_sec().unwrap_or(WHOLE_SEC);
        if Action::LayOver.is_enabled(&cx) {
            self.focus.measure_sec = None;
            self.panels.timeline.fit();
            self.workspace.apply(Command::Variant(VariantCommand::LayOver(stretch_sec)));
            self.panels.study.aim_at_laid_over(&self.workspace, stretch_sec);
        }
        if action == Action::ShowFit {
            self.focus.input_tab = InputTab::Study;
            self.panels.study.show_fit();
        }
    }

    fn isolate(&mut self, index: Option<usize>) {
        let playback = &self.workspace.playback;
        let viewport = &mut self.panels.viewport;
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
}
