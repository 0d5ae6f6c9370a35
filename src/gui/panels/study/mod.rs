//! Sweeps, sensitivity, solving, fitting and the tick-rate report.

mod fit_report;
mod fitting;
mod form;
mod reports;
mod solving;
mod sweep;

use crate::editor::{Command, SolveScope, Study, StudyRequest, StudyResult, Workspace};
use crate::gui::request::Cx;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets;
use crate::study::Vary;
use eframe::egui::{Button, ProgressBar, RichText, ScrollArea, Ui};
use form::Form;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Mode {
    #[default]
    Sweep,
    Sensitivity,
    Solve,
    Fit,
    Rates,
}

const MODES: [(Mode, &str, &str); 5] = [
    (
        Mode::Sweep,
        "Sweep",
        "Runs the scene over a range of values. One value gives a curve, and two give a map.",
    ),
    (
        Mode::Sensitivity,
        "Sensitivity",
        "Ranks values by how much of a metric's variation each causes over its range.",
    ),
    (
        Mode::Solve,
        "Solve",
        "Searches the ranges for the fewest changes that give the targets and keep the checks.",
    ),
    (
        Mode::Fit,
        "Fit",
        "Finds the values that bring the scene's curves closest to those of a log, a recording or a drawing.",
    ),
    (
        Mode::Rates,
        "Tick rates",
        "Runs the scene at 30, 60, 120 and 240 Hz, and at such frame rates where a game has its own frames. It flags what depends on the rate.",
    ),
];

impl Mode {
    fn of(request: &StudyRequest) -> Self {
        match request {
            StudyRequest::Sweep(_) => Self::Sweep,
            StudyRequest::Sensitivity { .. } => Self::Sensitivity,
            StudyRequest::Solve { .. } => Self::Solve,
            StudyRequest::Fit(_) => Self::Fit,
            StudyRequest::Rates => Self::Rates,
        }
    }
}

#[derive(Default)]
pub(in crate::gui) struct StudyPanel {
    mode: Mode,
    form: Form,
    view: sweep::View,
}

impl StudyPanel {
    /// Starts the form again on this one thing.
    pub fn sweep_over(&mut self, name: &str, workspace: &Workspace) -> Option<StudyRequest> {
        let setup = workspace.playback.setup(&workspace.document).ok()?;
        self.form.suit(&setup, workspace.playback.run());
        self.form.swept = vec![Vary::parse(name, &setup).ok()?];
        self.mode = Mode::Sweep;
        self.view.picks_metric = true;
        self.form.request(Mode::Sweep, workspace)
    }

    /// Turns to solving for every cell of the grid, with the grid's metric as a first target.
    pub fn solve_grid(&mut self, workspace: &Workspace) {
        let Ok(setup) = workspace.playback.setup(&workspace.document) else { return };
        self.form.suit(&setup, workspace.playback.run());
        self.mode = Mode::Solve;
        let solving = &mut self.form.solving;
        solving.scope = SolveScope::Grid;
        let metric = workspace.document.grid_choice().metric;
        if solving.targets.is_empty() && workspace.playback.run().metric(&metric).is_some() {
            solving.add_target(&metric, workspace);
        }
    }

    pub fn show_fit(&mut self) {
        self.mode = Mode::Fit;
    }

    /// Has a fit aim for a stretch of the log or the recording that has just been laid over the scene.
    pub fn aim_at_laid_over(&mut self, workspace: &Workspace, stretch_sec: [f64; 2]) {
        if let Ok(setup) = workspace.playback.setup(&workspace.document) {
            self.form.suit(&setup, workspace.playback.run());
            self.form.fitting.aim_at_laid_over(workspace, stretch_sec);
        }
    }

    /// Turns to fitting the drawn curve, and returns that fit if it lacks nothing.
    pub fn fit_drawing(&mut self, workspace: &Workspace) -> Option<StudyRequest> {
        let setup = workspace.playback.setup(&workspace.document).ok()?;
        self.form.suit(&setup, workspace.playback.run());
        self.mode = Mode::Fit;
        self.form.fitting.aim_at_drawing(workspace);
        self.form.fitting.suggest_values(workspace, &setup);
        self.form.request(Mode::Fit, workspace)
    }

    /// Asks for the study that the form describes.
    fn start(&self, cx: &mut Cx) {
        if let Some(request) = self.form.request(self.mode, cx.workspace) {
            cx.ask(Command::StartStudy(request));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Ok(setup) = cx.workspace.playback.setup(&cx.workspace.document) else {
            return widgets::hint(ui, "This scene cannot be run as it is.");
        };
        self.form.suit(&setup, cx.workspace.playback.run());
        self.form.solving.follow_tuning(cx.workspace, &setup);
        if self.mode == Mode::Fit {
            self.form.fitting.suggest_values(cx.workspace, &setup);
        }
        widgets::padded(ui, |ui| {
            ui.horizontal(|ui| {
                for (mode, label, help) in MODES {
                    if ui.add(Button::new(label).selected(self.mode == mode)).on_hover_text(help).clicked() {
                        self.mode = mode;
                    }
                }
            })
        });
        let study =
            cx.workspace.analysis.study.as_ref().filter(|study| Mode::of(&study.request) == self.mode);
        let height = ui.available_height()
            * if study.is_some() && !matches!(self.mode, Mode::Solve | Mode::Fit) { 0.22 } else { 0.5 };
        ScrollArea::vertical().id_salt("study form").max_height(height.max(4.0 * ROW)).show(ui, |ui| {
            self.form.show_rows(ui, cx, self.mode);
        });
        widgets::padded(ui, |ui| ui.horizontal(|ui| self.show_controls(ui, cx, &setup, study)));
        ui.separator();
        let Some(study) = study else {
            let help = MODES.iter().find(|(mode, ..)| *mode == self.mode).map_or("", |(.., help)| help);
            return widgets::hint(ui, &format!("{help} Press Run."));
        };
        if study.is_stale || Some(&study.request) != self.form.request(self.mode, cx.workspace).as_ref() {
            let text = match study.is_stale {
                true => "Out of date: the scene or another value has changed since. Run it again.",
                false => "Out of date: the study above has changed since. Run it again.",
            };
            widgets::padded(ui, |ui| ui.colored_label(theme::of(ui).caution, text));
        }
        match &study.result {
            StudyResult::Pending if study.progress().is_some() => {}
            StudyResult::Pending => widgets::hint(ui, "Cancelled."),
            StudyResult::Failed(cause) => {
                _ = widgets::padded(ui, |ui| ui.colored_label(theme::of(ui).alarm, cause))
            }
            StudyResult::Sweep(grid, runs) => {
                let swept = sweep::Swept { study, grid, runs };
                if let Some(finer) = sweep::show_edges(ui, swept) {
                    self.form.swept = vec![finer];
                    self.start(cx);
                }
                self.view.show(ui, cx, &mut self.form.metric, swept)
            }
            StudyResult::Sensitivity(metric, ranking) => reports::ranking(ui, cx, study, *metric, ranking),
            StudyResult::Solve(goal, solution) => {
                if let Some(target) = goal.targets.first().filter(|_| !solution.is_met) {
                    self.offer_ranking(ui, cx, &target.metric);
                }
                reports::solution(ui, cx, goal, solution)
            }
            StudyResult::Fit(fit) => fit_report::show(ui, cx, fit),
            StudyResult::Rates(rows) => reports::rates(ui, rows),
        }
    }

    /// Offers to find the values that move a metric, since those that were varied did not get it there.
    fn offer_ranking(&mut self, ui: &mut Ui, cx: &mut Cx, metric: &str) {
        let button = widgets::padded(ui, |ui| ui.button(format!("Find what moves {metric}")));
        if button.on_hover_text("Rank every value by its effect, to know which to add under Vary").clicked() {
            self.mode = Mode::Sensitivity;
            self.form.metric = metric.into();
            self.start(cx);
        }
    }

    fn show_controls(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        setup: &crate::study::Setup,
        study: Option<&Study>,
    ) {
        let palette = theme::of(ui);
        if let Some((done, runs)) = study.and_then(Study::progress) {
            if ui.button("Stop").on_hover_text("Cancel it, and keep what a sweep has so far").clicked() {
                cx.ask(Command::CancelStudy);
            }
            let bar = ProgressBar::new(done as f32 / runs as f32)
                .text(format!("{done} of {runs} runs"))
                .corner_radius(4);
            ui.add(bar).accessible_name("Study progress");
            return ui.ctx().request_repaint_after_secs(0.1);
        }
        let is_ready = self.form.request(self.mode, cx.workspace).is_some();
        let run = ui.add_enabled(
            is_ready,
            Button::new(RichText::new("Run").color(palette.on_accent)).fill(palette.accent),
        );
        if run
            .accessible_name("Run the study")
            .on_hover_text("On every core, while the editor stays live")
            .on_disabled_hover_text("It needs something to aim for, and something to vary")
            .clicked()
        {
            self.start(cx);
        }
        self.form.show_choices(ui, cx, setup, self.mode);
    }
}
