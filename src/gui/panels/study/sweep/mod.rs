//! A sweep's picture, and what pointing and clicking in it do.

mod chart;
mod curve;
mod heat_map;

use crate::editor::{Command, Study, SweptRun};
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, PAD};
use crate::gui::widgets;
use crate::record::{Metric, RunCVar, Signal};
use crate::study::Vary;
use crate::study::edge::Edge;
use crate::study::sweep::Grid;
use eframe::egui::{self, Key, Rect, Role, Sense, Ui, WidgetInfo, vec2};

#[derive(Clone, Copy)]
pub(super) struct Swept<'a> {
    pub study: &'a Study,
    pub grid: &'a Grid,
    pub runs: &'a [Option<SweptRun>],
}

/// One metric of a sweep.
#[derive(Clone, Copy)]
pub(super) struct Shown<'a> {
    pub swept: Swept<'a>,
    pub metric: &'a Metric,
    pub index: usize,
    /// The metric's lowest and highest value, over all the runs that have one.
    pub extent: Option<[f64; 2]>,
    /// The run that the viewport shows.
    pub tried: Option<usize>,
}

#[derive(Default)]
pub(super) struct View {
    /// Whether to move on from a metric and a signal that the sweep turns out not to change.
    pub picks_metric: bool,
    /// The name of the signal that is fanned.
    signal: String,
    /// The step of each knob after the first two.
    slice: Vec<usize>,
}

impl Swept<'_> {
    fn extent(&self, metric: usize) -> Option<[f64; 2]> {
        let values = self.runs.iter().flatten().filter_map(|run| run.outcome.metrics[metric]);
        values.map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// A metric that the sweep clearly moves: `preferred`, or one whose check fails, or else the one that moves most.
    fn most_telling_metric(&self, preferred: usize) -> usize {
        const CLEAR_SHARE: f64 = 0.05;
        let experiment = &self.study.experiment;
        // Against 1 at least, so that rounding in a metric near 0 is no movement.
        let share = |index: usize| {
            self.extent(index).map_or(0.0, |[low, high]| (high - low) / low.abs().max(high.abs()).max(1.0))
        };
        let failing = self.runs.iter().flatten().flat_map(|run| &run.outcome.failures);
        let mut candidates = [preferred]
            .into_iter()
            .chain(failing.filter_map(|subject| experiment.metric_index(subject).ok()));
        let most = (0..experiment.metrics.len()).rev().max_by(|a, b| share(*a).total_cmp(&share(*b)));
        candidates
            .find(|index| share(*index) > CLEAR_SHARE)
            .or(most.filter(|index| share(*index) > 1e-6))
            .unwrap_or(preferred)
    }

    /// The scene, and the values that every run has.
    fn title(&self, scene: &str) -> String {
        let setup = &self.study.experiment.setup;
        let varies = &self.study.experiment.varies;
        let cvars = setup.plan().map(|plan| RunCVar::list(&plan.values, &plan.cvars())).unwrap_or_default();
        let fixed = cvars.iter().filter(|cvar| varies.iter().all(|vary| vary.knob.name() != cvar.name));
        format!(
            "{} · {}",
            Some(&*setup.scene.name).filter(|name| !name.is_empty()).unwrap_or(scene),
            RunCVar::describe_changed(fixed)
        )
    }

    /// The signals of the first run that has any.
    fn signals(&self) -> impl Iterator<Item = &Signal> + Clone {
        let first = self.runs.iter().flatten().find(|run| !run.signals.is_empty());
        first.into_iter().flat_map(|run| &run.signals).map(|(signal, _)| signal)
    }

    fn first_changed_signal(&self) -> Option<String> {
        let first = self.runs.first()?.as_ref()?;
        let last = self.runs.last()?.as_ref()?;
        let differs = |(a, b): (&[f32; 2], &[f32; 2])| (a[1] - b[1]).abs() > 1e-4;
        let is_changed = |name: &&String| {
            first.curve(name).zip(last.curve(name)).is_some_and(|(a, b)| a.iter().zip(b).any(differs))
        };
        self.signals().map(|signal| &signal.name).find(is_changed).cloned()
    }

    /// The signal of this name, or else the first.
    fn signal(&self, name: &str) -> Option<&Signal> {
        self.signals().find(|signal| signal.name == name).or(self.signals().next())
    }

    fn trial(&self, run: usize) -> crate::editor::Trial {
        self.study.experiment.settings(&self.grid.point(&self.study.experiment, run))
    }
}

/// Says where a sweep of one number starts or stops passing. Returns a finer sweep, if one was asked for.
pub(super) fn show_edges(ui: &mut Ui, swept: Swept) -> Option<Vary> {
    let [vary] = &swept.study.experiment.varies[..] else { return None };
    if swept.study.is_stale {
        return None;
    }
    let passes: Vec<_> =
        swept.runs.iter().map(|run| Some(run.as_ref()?.outcome.failures.is_empty())).collect();
    let edges = Edge::all(vary, &passes);
    let unit = &vary.knob.declaration.unit;
    let mut finer = None;
    for edge in edges.iter().take(2) {
        let [below, above] = if edge.passes_below { ["pass", "fail"] } else { ["fail", "pass"] };
        let text = format!("Checks {below} at {} and {above} at {} {unit}", edge.below, edge.above);
        widgets::padded(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.strong(text.trim_end());
                let mut is_clicked =
                    |_: &Vary| ui.button("Narrow it down").on_hover_text("Sweep between these two").clicked();
                finer = finer.take().or(edge.narrowed(vary).filter(&mut is_clicked));
            })
        });
    }
    finer
}

impl View {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, metric_name: &mut String, swept: Swept) {
        let experiment = &swept.study.experiment;
        let varies = &swept.study.experiment.varies;
        let mut index = experiment.metric_index(metric_name).unwrap_or(0);
        if swept.study.progress().is_none() && std::mem::take(&mut self.picks_metric) {
            index = swept.most_telling_metric(index);
            *metric_name = experiment.metrics[index].name.to_string();
            if let Some(name) = swept.first_changed_signal() {
                self.signal = name;
            }
        }
        let Some(metric) = experiment.metrics.get(index) else { return };
        let steps = |trial: &crate::editor::Trial| -> Option<Vec<_>> {
            varies
                .iter()
                .zip(trial)
                .map(|(vary, (_, value))| Some(vary.step_of(value)?.round() as usize))
                .collect()
        };
        let trial = cx.workspace.document.trial.as_ref().filter(|trial| trial.len() == varies.len());
        let tried_steps = trial.and_then(steps);
        let tried = tried_steps.clone().map(|steps| swept.grid.run_at(steps));
        let shown = Shown { swept, metric, index, extent: swept.extent(index), tried };

        let wants_picture =
            widgets::padded(ui, |ui| ui.horizontal_wrapped(|ui| self.show_tools(ui, cx, swept)).inner);
        let (rect, response) = ui.allocate_exact_size(
            vec2(ui.available_width(), ui.available_height().min(ui.available_width() * 1.25)),
            Sense::click(),
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, format!("Sweep of {}", metric.name)));
        if rect.height() < 150.0 {
            return;
        }
        let pointer = response.hover_pos().or(response.interact_pointer_pos());
        let title = ui.painter().layout(
            swept.title(&cx.workspace.document.scene.place().title()),
            theme::SMALL,
            theme::of(ui).text,
            rect.width() - 2.0 * PAD,
        );
        let chart = rect.shrink(PAD).with_min_y(rect.top() + title.size().y.min(44.0) + PAD);
        ui.painter().with_clip_rect(rect.with_max_y(chart.top() - 3.0)).galley(
            rect.min + vec2(PAD, 3.0),
            title,
            theme::of(ui).text,
        );
        let pointed = match varies.len() {
            1 => curve::show(ui, chart, shown, swept.signal(&self.signal), pointer),
            _ => heat_map::show(ui, chart, shown, &self.slice, pointer),
        };
        if response.has_focus() {
            self.follow_keys(ui, cx, &response, shown, tried_steps);
        }
        if let Some(run) = pointed {
            if response.clicked_by(egui::PointerButton::Primary) {
                cx.ask(if shown.tried == Some(run) {
                    Command::Adopt(swept.trial(run))
                } else {
                    Command::Try(Some(swept.trial(run)))
                });
            }
            response.on_hover_ui_at_pointer(|ui| describe(ui, shown, run));
        }
        export_picture(ui, cx, rect, wants_picture);
    }

    /// The arrows walk from run to run, and Enter applies the one that is shown.
    fn follow_keys(
        &self,
        ui: &Ui,
        cx: &mut Cx,
        response: &egui::Response,
        shown: Shown,
        tried: Option<Vec<usize>>,
    ) {
        let arrows =
            egui::EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        widgets::focus_ring(ui, response);
        let presses = |key| ui.input(|input| input.num_presses(key)) as isize;
        let moves = [
            presses(Key::ArrowRight) - presses(Key::ArrowLeft),
            presses(Key::ArrowUp) - presses(Key::ArrowDown),
        ];
        if moves != [0, 0] {
            let counts = &shown.swept.grid.counts;
            let slice = self.slice.iter().copied();
            let study = shown.swept.study;
            let middle = |vary: &Vary| vary.count() / 2;
            let own_step = |(vary, now): (&Vary, &Option<_>)| {
                now.as_ref()
                    .and_then(|now| vary.step_of(now))
                    .map_or(middle(vary), |step| step.round() as usize)
            };
            let start = tried.unwrap_or_else(|| {
                study.experiment.varies.iter().zip(&study.current).map(own_step).collect()
            });
            let moved = start
                .iter()
                .zip(moves)
                .zip(counts)
                .map(|((step, by), count)| step.saturating_add_signed(by).min(count - 1));
            cx.ask(Command::Try(Some(shown.swept.trial(shown.swept.grid.run_at(moved.chain(slice))))));
        } else if presses(Key::Enter) > 0
            && let Some(run) = shown.tried
        {
            cx.ask(Command::Adopt(shown.swept.trial(run)));
        }
    }

    /// Returns whether the picture is to be exported.
    fn show_tools(&mut self, ui: &mut Ui, cx: &mut Cx, swept: Swept) -> bool {
        let varies = &swept.study.experiment.varies;
        if ui.button("Export CSV").on_hover_text("Every metric of every run").clicked() {
            let csv = swept.study.to_csv().map(|bytes| Command::Export("sweep.csv".into(), bytes).into());
            cx.ask(csv.unwrap_or_else(|error| Request::Refuse(error.to_string())));
        }
        let wants_picture = ui.button("Export PNG").on_hover_text("The picture as it is shown").clicked();
        if let Some(shown) = swept.signal(&self.signal) {
            let choices = swept.signals().map(|signal| (&signal.label, signal.name.clone()));
            let names = ("Fanned signal", "The signal that is drawn for every run");
            if let Some(name) = widgets::choose(ui, names, &shown.label, choices) {
                self.signal = name;
            }
        }
        self.slice.resize(varies.len().saturating_sub(2), 0);
        for (vary, step) in varies.iter().skip(2).zip(&mut self.slice) {
            let label = |step| format!("{} {}", vary.knob.short_name(), vary.nth(step));
            *step = (*step).min(vary.count() - 1);
            let names = (&*format!("Slice of {}", vary.knob.name()), "The map shows this one value of it");
            *step =
                widgets::choose(ui, names, &label(*step), (0..vary.count()).map(|step| (label(step), step)))
                    .unwrap_or(*step);
        }
        wants_picture
    }
}

fn describe(ui: &mut Ui, shown: Shown, run: usize) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    for (knob, value) in shown.swept.trial(run) {
        ui.label(format!("{} {value} {}", knob.short_name(), knob.declaration.unit));
    }
    if let Some(SweptRun { outcome, .. }) = &shown.swept.runs[run] {
        ui.strong(format!(
            "{}: {}",
            shown.metric.name,
            widgets::measured(outcome.metrics[shown.index], &shown.metric.unit)
        ));
        for failure in &outcome.failures {
            ui.colored_label(theme::of(ui).alarm, format!("Fails: {failure}"));
        }
    }
    ui.weak(if shown.tried == Some(run) {
        "Click again to apply these values"
    } else {
        "Click to watch this run"
    });
}

/// The window's pixels arrive a frame after they are asked for.
fn export_picture(ui: &Ui, cx: &mut Cx, rect: Rect, is_asked: bool) {
    let id = egui::Id::unique("sweep picture");
    if is_asked {
        let ctx = ui.ctx().clone();
        let scale = ui.pixels_per_point();
        ui.ctx().request_screenshot(move |window| {
            let picture = crate::gui::png::to_png(&window.region(&rect, Some(scale)));
            ctx.data_mut(|data| data.insert_temp(id, picture));
            ctx.request_repaint();
        });
    }
    if let Some(bytes) = ui.data_mut(|data| data.remove_temp::<Vec<u8>>(id)) {
        cx.ask(Command::Export("sweep.png".into(), bytes));
    }
}
