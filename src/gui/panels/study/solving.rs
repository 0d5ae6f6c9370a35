//! The form for solving: the targets, the values that may move, and the conditions that it must all hold in.

use super::form::{FIELD_WIDTH, field};
use crate::editor::{SolveScope, StudyRequest, Workspace, grid_inputs};
use crate::gui::action::Action;
use crate::gui::icons::Icon;
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::Better;
use crate::study::solve::{Relation, Target};
use crate::study::{Setup, Vary};
use eframe::egui::{Align, Id, Sense, Ui};

/// How many of the values that were last changed by hand are offered to the search.
const LAST_TUNED_COUNT: usize = 3;

#[derive(Default)]
pub(super) struct Solving {
    pub varies: Vec<Vary>,
    pub targets: Vec<Target>,
    pub scope: SolveScope,
    /// The names that were last changed by hand, as they were when they were put among the `varies`.
    offered: Vec<String>,
}

fn relation_label(relation: Relation) -> &'static str {
    match relation {
        Relation::Equal => "is",
        Relation::AtMost => "at most",
        Relation::AtLeast => "at least",
        Relation::Smallest => "as small as possible",
        Relation::Largest => "as large as possible",
    }
}

/// The names of the values in use that were last changed by hand, the newest first.
pub(super) fn last_tuned(workspace: &Workspace, count: usize) -> Vec<String> {
    let registry = workspace.values.registry();
    let in_use = workspace.cvars_in_use();
    let is_read = |name: &&String| registry.find_exact(name).is_some_and(|id| in_use.contains(&id));
    workspace.last_tuned.iter().filter(is_read).take(count).cloned().collect()
}

impl Solving {
    /// Puts first among the `varies` whatever the user has changed by hand since this was last called.
    pub fn follow_tuning(&mut self, workspace: &Workspace, setup: &Setup) {
        let last = last_tuned(workspace, LAST_TUNED_COUNT);
        for name in last.iter().rev().filter(|name| !self.offered.contains(name)) {
            if self.varies.iter().all(|vary| vary.knob.name() != name) {
                self.varies.splice(0..0, Vary::parse(name, setup).ok());
            }
        }
        self.offered = last;
    }

    /// Aims at a metric as the run on show has it, in the scene on show.
    pub fn add_target(&mut self, metric: &str, workspace: &Workspace) {
        let scene = Some(workspace.shown_input().title());
        let rounded = widgets::number(workspace.playback.run().metric(metric).unwrap_or(0.0));
        let value = Target::parse_value(&rounded).unwrap_or(0.0);
        // Many conditions seldom give one number, so there a metric with a better side gets a bound.
        let measured = workspace.playback.run().metrics().find(|measured| measured.metric.name == metric);
        let relation = match (self.scope, measured.map(|measured| measured.metric.better)) {
            (SolveScope::Grid, Some(Better::Lower)) => Relation::AtMost,
            (SolveScope::Grid, Some(Better::Higher)) => Relation::AtLeast,
            _ => Relation::Equal,
        };
        self.targets.retain(|other| other.metric != metric);
        self.targets.push(Target { metric: metric.into(), relation, value, scene });
    }

    pub fn request(&self) -> StudyRequest {
        let mut targets = self.targets.clone();
        if self.scope == SolveScope::Shown {
            for target in &mut targets {
                target.scene = None;
            }
        }
        StudyRequest::Solve { varies: self.varies.clone(), targets, scope: self.scope }
    }

    /// Shows the scope and the targets.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.show_scope(ui, cx);
        if self.targets.is_empty() || self.varies.is_empty() {
            widgets::hint(
                ui,
                "Add a target, such as a settling time, and the values that may move to reach it.",
            );
        }
        let choice = cx.workspace.document.grid_choice();
        let inputs = grid_inputs(&choice, &cx.workspace.document, &cx.workspace.playback);
        let scenes: Vec<_> = inputs.iter().map(|input| input.title()).collect();
        let scenes = if self.scope == SolveScope::Grid { &scenes[..] } else { &[] };
        self.targets.retain_mut(|target| show_target(ui, cx, target, scenes));
    }

    fn show_scope(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let mut columns = Columns::of(&widgets::row(ui, ROW + 2.0, Sense::hover(), false, String::new));
        widgets::text(ui, columns.left(52.0), Align::Min, "Holds in", theme::BODY, theme::of(ui).text);
        let cell = &mut widgets::cell(ui, columns.0, Id::unique("solve's scope"));
        let label =
            |scope| if scope == SolveScope::Grid { "every cell of the grid" } else { "the run on show" };
        let names =
            ("Where it holds", "The conditions in which the targets must be met and the checks must pass");
        let choices = [SolveScope::Shown, SolveScope::Grid].map(|scope| (label(scope), scope));
        if let Some(scope) = widgets::choose(cell, names, label(self.scope), choices) {
            self.scope = scope;
            if scope == SolveScope::Grid {
                cx.ask(Action::ShowGrid);
            }
        }
    }
}

/// Shows one target, with a choice among the `scenes` if there are any. Returns false if the user removed it.
fn show_target(ui: &mut Ui, cx: &mut Cx, target: &mut Target, scenes: &[String]) -> bool {
    let metric = target.metric.clone();
    let mut columns =
        Columns::of(&widgets::row(ui, ROW + 2.0, Sense::hover(), false, || format!("{metric} in the study")));
    let cell = &mut widgets::cell(ui, columns.right(ROW - 2.0), Id::unique(("leave out target", &metric)));
    let remove = widgets::icon_button(cell, Icon::Close, &format!("Leave out {metric}"), false);
    if !scenes.is_empty() {
        let label = |scene: &Option<String>| format!("in {}", scene.as_deref().unwrap_or("every scene"));
        let choices =
            [None].into_iter().chain(scenes.iter().cloned().map(Some)).map(|scene| (label(&scene), scene));
        let cell = &mut widgets::cell(ui, columns.right(124.0), Id::unique(("target's scene", &metric)));
        let names = (&*format!("Scene of {metric}"), "The other scenes need only keep their checks");
        if let Some(scene) = widgets::choose(cell, names, &label(&target.scene), choices) {
            target.scene = scene;
        }
    }
    let relation_width = if target.relation.is_extreme() { 164.0 } else { 86.0 };
    if !target.relation.is_extreme() {
        show_value(ui, cx, target, Columns(columns.right(FIELD_WIDTH)));
    }
    let cell =
        &mut widgets::cell(ui, columns.right(relation_width), Id::unique(("target's relation", &metric)));
    let names = (
        &*format!("Relation of {metric}"),
        "Within 1% of the value, on one side of it, or the best that the checks allow",
    );
    let choices = Relation::ALL.map(|relation| (relation_label(relation), relation));
    target.relation =
        widgets::choose(cell, names, relation_label(target.relation), choices).unwrap_or(target.relation);
    widgets::name(ui, columns.0, &metric, theme::of(ui).strong);
    !remove.on_hover_text("Leave it out").clicked()
}

fn show_value(ui: &mut Ui, cx: &mut Cx, target: &mut Target, mut place: Columns) {
    let name = format!("{} target", target.metric);
    let typed = field(ui, &mut place, FIELD_WIDTH, &name, "The value to reach", &target.value.to_string());
    match typed.map(|text| Target::parse_value(&text)) {
        Some(Ok(value)) => target.value = value,
        Some(Err(cause)) => cx.ask(Request::Refuse(cause)),
        None => {}
    }
}
