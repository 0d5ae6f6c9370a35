//! What a study is to vary, and what it is to look for.

use super::Mode;
use super::fitting::FitForm;
use super::solving::Solving;
use crate::cvar::Kind;
use crate::editor::{StudyRequest, Workspace};
use crate::gui::focus::Selection;
use crate::gui::icons::Icon;
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::Run;
use crate::record::expression::Scope;
use crate::scene::SceneActor;
use crate::study::{Domain, Knob, Setup, Vary};
use eframe::egui::{Align, Id, Sense, Ui, vec2};

pub(super) const FIELD_WIDTH: f32 = 58.0;
const MAX_RANKED_AT_FIRST: usize = 40;
const SAMPLES: [usize; 4] = [64, 256, 1024, 4096];

#[derive(Default)]
pub(super) struct Form {
    /// The kind of actor that it was filled in for, or the name of the game.
    actor: String,
    pub swept: Vec<Vary>,
    ranked: Vec<Vary>,
    pub solving: Solving,
    pub fitting: FitForm,
    pub metric: String,
    samples: usize,
    /// The forms of the mechanics that were open before.
    earlier: Vec<Form>,
}

fn cvar_names(setup: &Setup) -> Vec<String> {
    let registry = setup.values.registry();
    let plan = setup.plan();
    let values = plan.as_ref().map_or(&setup.values, |plan| &plan.values);
    let names = |id| match &Knob::of_keys(registry.get(id), values.get(id))[..] {
        [] => vec![registry.get(id).name.clone()],
        keys => keys.iter().map(|key| key.name().into()).collect(),
    };
    setup.scene.actor.cvars(registry).into_iter().flat_map(names).collect()
}

/// The metrics of a scene that its run has. A game's scene may be asked for any jump, even one that never happened.
fn offered_metrics<'a>(scope: &'a Scope, run: &'a Run) -> impl Iterator<Item = &'a str> {
    scope.metric_names().filter(|name| run.metrics().any(|measured| measured.metric.name == *name))
}

/// A row with a name and a button that removes it. Returns the room between, unless that was pressed.
fn removable(ui: &mut Ui, name: &str, shown: &str) -> Option<Columns> {
    let row = widgets::row(ui, ROW, Sense::hover(), false, || format!("{name} in the study"));
    let mut columns = Columns::of(&row);
    let cell = &mut widgets::cell(ui, columns.right(ROW - 2.0), Id::unique(("leave out", name)));
    let is_removed = widgets::icon_button(cell, Icon::Close, &format!("Leave out {name}"), false)
        .on_hover_text("Leave it out")
        .clicked();
    let label = columns.left((columns.0.width() - 3.0 * FIELD_WIDTH - 36.0).max(90.0));
    widgets::text(ui, label, Align::Min, shown, theme::BODY, theme::of(ui).text);
    (!is_removed).then_some(columns)
}

pub(super) fn field(
    ui: &mut Ui,
    columns: &mut Columns,
    width: f32,
    name: &str,
    help: &str,
    shown: &str,
) -> Option<String> {
    let cell = &mut widgets::cell(
        ui,
        columns.left(width).shrink2(vec2(2.0, 0.0)),
        Id::unique(("study field", name)),
    );
    let (response, text) = widgets::typed(cell, name, shown, Align::Max);
    response.on_hover_text(help);
    text
}

/// Shows one thing that the study varies. Returns false if the user removed it.
fn show_vary(ui: &mut Ui, cx: &mut Cx, vary: &mut Vary, has_steps: bool) -> bool {
    let name = vary.knob.name().to_owned();
    let Some(mut columns) = removable(ui, &name, vary.knob.short_name()) else {
        return false;
    };
    let spec = match &vary.domain {
        Domain::List(values) => {
            let shown = values.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
            field(
                ui,
                &mut columns,
                3.0 * FIELD_WIDTH,
                &format!("{name} list"),
                "Values between commas, or FROM:TO:STEPS",
                &shown,
            )
        }
        Domain::Range { low, high, steps } => {
            let mut parts = [low.to_string(), high.to_string(), steps.to_string()];
            let mut typed = None;
            let helps = [
                ("from", "The lowest value, or a list of values between commas"),
                ("to", "The highest value"),
                ("steps", "How many values"),
            ];
            for (index, (part, help)) in helps.into_iter().enumerate().take(2 + usize::from(has_steps)) {
                if let Some(text) =
                    field(ui, &mut columns, FIELD_WIDTH, &format!("{name} {part}"), help, &parts[index])
                {
                    parts[index].clone_from(&text);
                    typed = Some(if text.contains(',') { text } else { parts.join(":") });
                }
                if index == 1 {
                    widgets::text(
                        ui,
                        columns.left(36.0),
                        Align::Min,
                        &vary.knob.declaration.unit,
                        theme::SMALL,
                        theme::of(ui).weak,
                    );
                }
            }
            typed
        }
    };
    match spec.map(|spec| Vary::over(vary.knob.clone(), &spec)) {
        Some(Ok(new)) => *vary = new,
        Some(Err(cause)) => cx.ask(Request::Refuse(cause)),
        None => {}
    }
    true
}

impl Form {
    /// Switches to the form of the scene's mechanic, since each has its own.
    pub fn suit(&mut self, setup: &Setup, run: &Run) {
        let spec = &setup.scene.actor;
        let scope = setup.scene.scope();
        let actor = format!("{} {}", spec.name(), spec.game_info().map_or("", |info| &info.name));
        let first_metric = offered_metrics(&scope, run).next().unwrap_or_default();
        let (cvars, metric) =
            spec.mechanic().map_or((&[][..], first_metric), |mechanic| mechanic.first_study);
        if self.actor == actor {
            // A metric of the user's may have been removed, or have been another scene's.
            let is_known = |metric: &str| scope.metric_names().any(|name| name == metric);
            self.solving.targets.retain(|target| is_known(&target.metric));
            if !is_known(&self.metric) {
                self.metric = metric.into();
            }
            return;
        }
        let whole = |name: &str| Vary::parse(name, setup).ok();
        let is_number = |vary: &Vary| matches!(vary.knob.declaration.kind, Kind::Float(_) | Kind::Int(_));
        let numbers = || cvar_names(setup).into_iter().filter_map(|name| whole(&name)).filter(is_number);
        let mut earlier = std::mem::take(&mut self.earlier);
        let kept = earlier.iter().position(|form| form.actor == actor);
        let kept = kept.map(|index| earlier.swap_remove(index));
        earlier.push(std::mem::take(self));
        *self = kept.unwrap_or_else(|| Self {
            actor,
            swept: match cvars {
                [] => numbers().take(1).collect(),
                _ => cvars.iter().filter_map(|name| whole(name)).collect(),
            },
            ranked: numbers().take(MAX_RANKED_AT_FIRST).collect(),
            solving: Solving::default(),
            fitting: FitForm::default(),
            metric: metric.into(),
            samples: SAMPLES[0],
            earlier: Vec::new(),
        });
        self.earlier = earlier;
    }

    fn varies(&mut self, mode: Mode) -> Option<&mut Vec<Vary>> {
        match mode {
            Mode::Sweep => Some(&mut self.swept),
            Mode::Sensitivity => Some(&mut self.ranked),
            Mode::Solve => Some(&mut self.solving.varies),
            Mode::Fit => Some(&mut self.fitting.varies),
            Mode::Rates => None,
        }
    }

    /// The study that it describes in a mode, unless that lacks something.
    pub fn request(&self, mode: Mode, workspace: &Workspace) -> Option<StudyRequest> {
        Some(match mode {
            Mode::Sweep => StudyRequest::Sweep(self.swept.clone()),
            Mode::Sensitivity => StudyRequest::Sensitivity {
                varies: self.ranked.clone(),
                metric: self.metric.clone(),
                samples: self.samples,
            },
            Mode::Solve if self.solving.varies.is_empty() || self.solving.targets.is_empty() => return None,
            Mode::Solve => self.solving.request(),
            Mode::Fit => StudyRequest::Fit(self.fitting.request(workspace)?),
            Mode::Rates => StudyRequest::Rates,
        })
    }

    pub fn show_rows(&mut self, ui: &mut Ui, cx: &mut Cx, mode: Mode) {
        match mode {
            Mode::Solve => self.solving.show(ui, cx),
            Mode::Fit => self.fitting.show(ui, cx),
            _ => {}
        }
        if self.varies(mode).is_some_and(|varies| !varies.is_empty()) {
            let mut columns = Columns::of(&widgets::row(ui, 16.0, Sense::hover(), false, String::new));
            columns.right(ROW + 2.0);
            for (label, gap) in
                [(if mode == Mode::Sweep { "steps" } else { "" }, 36.0), ("to", 0.0), ("from", 0.0)]
            {
                widgets::text(
                    ui,
                    columns.right(FIELD_WIDTH),
                    Align::Max,
                    label,
                    theme::SMALL,
                    theme::of(ui).weak,
                );
                columns.right(gap);
            }
        }
        if let Some(varies) = self.varies(mode) {
            varies.retain_mut(|vary| show_vary(ui, cx, vary, mode == Mode::Sweep));
        }
    }

    pub fn show_choices(&mut self, ui: &mut Ui, cx: &mut Cx, setup: &Setup, mode: Mode) {
        let scope = setup.scene.scope();
        let run = cx.workspace.playback.run();
        let metrics = || offered_metrics(&scope, run).map(|name| (name, name));
        if let Some(varies) = self.varies(mode) {
            // Made only while the menu is open.
            let names = std::iter::once(()).flat_map(|()| {
                let body = if let Some(Selection::Body(index)) = cx.focus.selection {
                    Knob::of_body(&setup.scene, index)
                } else {
                    Vec::new()
                };
                let name = |knob: Knob| knob.name().to_owned();
                let of_playing = Knob::of_playing(setup).unwrap_or_default();
                let of_scene = of_playing.into_iter().chain(Knob::of_actor(&setup.scene)).map(name);
                body.into_iter().map(name).chain(cvar_names(setup)).chain(of_scene)
            });
            let unused = names
                .filter(|name| varies.iter().all(|vary| vary.knob.name() != name))
                .map(|name| (name.clone(), name));
            let help = "A CVar, a rate, a game's seed, the loadout, or a number of the actor. Select a body to be offered its numbers too";
            let picked = widgets::choose(ui, ("Vary something", help), "Vary", unused);
            if let Some(vary) = picked.and_then(|name| Vary::parse(&name, setup).ok()) {
                varies.push(vary);
            }
        }
        if mode == Mode::Solve
            && let Some(metric) =
                widgets::choose(ui, ("Add a target", "A metric to aim for"), "Target", metrics())
        {
            self.solving.add_target(metric, cx.workspace);
        }
        if mode == Mode::Fit {
            self.fitting.show_pairing(ui, cx);
        }
        if matches!(mode, Mode::Sweep | Mode::Sensitivity) {
            let picked = widgets::choose(
                ui,
                ("Metric", "What is measured in each run. Add your own under Metrics"),
                &self.metric,
                metrics(),
            );
            if let Some(name) = picked {
                self.metric = name.into();
            }
        }
        if mode == Mode::Sensitivity {
            let label = |samples| format!("{samples} samples");
            let names = ("Samples", "More take longer, and narrow the intervals");
            self.samples = widgets::choose(
                ui,
                names,
                &label(self.samples),
                SAMPLES.map(|samples| (label(samples), samples)),
            )
            .unwrap_or(self.samples);
        }
    }
}
