//! The menus that choose the grid's scenes, loadouts, rates and metric.

use crate::editor::{Command, GridChoice, GridCommand, GridInput, grid_inputs};
use crate::gui::request::Cx;
use crate::gui::widgets;
use eframe::egui::Ui;

/// Shows the menus, and asks for whatever is changed in them. A choice with no metric gets the run's first.
pub(super) fn show(ui: &mut Ui, cx: &mut Cx, choice: &mut GridChoice) {
    let run = cx.workspace.playback.run();
    if choice.metric.is_empty() {
        choice.metric =
            run.metrics().next().map(|measured| measured.metric.name.to_string()).unwrap_or_default();
    }
    let mut chosen = choice.clone();
    widgets::padded(ui, |ui| {
        ui.horizontal(|ui| {
            widgets::checklist(ui, "Scenes in the grid", "Scenes", |ui| show_inputs(ui, cx, &mut chosen))
                .on_hover_text("The scenes and takes that the preset must hold in");
            let loadouts: Vec<_> = cx.workspace.document.scene.edited.actor.loadouts();
            if !loadouts.is_empty() {
                let offered: Vec<_> = loadouts.iter().map(|(name, _)| name.to_string()).collect();
                let menu = |ui: &mut Ui| tick_among(ui, &offered, &mut chosen.lists.loadouts, String::clone);
                widgets::checklist(ui, "Items in the grid", "Items", menu)
                    .on_hover_text("Each scene is played with each of these, or else with its own");
            }
            let menu = |ui: &mut Ui| {
                tick_among(ui, &widgets::RATES_HZ, &mut chosen.lists.rates_hz, |hz| format!("{hz} Hz"))
            };
            widgets::checklist(ui, "Rates in the grid", "Rates", menu)
                .on_hover_text("Each scene is played at each of these tick rates, or else at its own");
        });
        ui.horizontal(|ui| {
            ui.weak("Show");
            let label = |name: &str| match run.metrics().find(|measured| measured.metric.name == name) {
                Some(measured) if !measured.metric.unit.is_empty() => {
                    format!("{} ({})", widgets::readable(name), measured.metric.unit)
                }
                _ => widgets::readable(name),
            };
            let metrics = run.metrics().map(|measured| (label(&measured.metric.name), &measured.metric.name));
            let names = ("Metric in the grid", "The number in each cell. Add your own under Metrics");
            if let Some(name) = widgets::choose(ui, names, &label(&choice.metric), metrics) {
                chosen.metric = name.to_string();
            }
        });
    });
    if chosen != *choice {
        cx.ask(Command::Grid(GridCommand::Choose(chosen)));
    }
}

/// A checkbox for each of the `offered`. The `ticked` keep that order.
fn tick_among<T: Clone + PartialEq>(
    ui: &mut Ui,
    offered: &[T],
    ticked: &mut Vec<T>,
    label: impl Fn(&T) -> String,
) {
    for one in offered {
        if ui.checkbox(&mut ticked.contains(one), label(one)).clicked() {
            *ticked =
                offered.iter().filter(|other| ticked.contains(other) != (*other == one)).cloned().collect();
        }
    }
}

fn show_inputs(ui: &mut Ui, cx: &Cx, choice: &mut GridChoice) {
    let document = &cx.workspace.document;
    let mut ticked = grid_inputs(choice, document, &cx.workspace.playback);
    let neighbours =
        cx.workspace.analysis.other_scenes.neighbours.iter().filter(|other| document.can_play(&other.scene));
    let mut places: Vec<_> =
        neighbours.map(|other| other.place.clone()).chain([document.scene.place()]).collect();
    places.extend(ticked.iter().map(|input| input.place.clone()));
    places.sort();
    places.dedup();
    let mut offered = Vec::new();
    for place in places {
        let takes = document.takes_of(&place);
        let names =
            takes.into_iter().flat_map(|takes| (0..takes.all().len()).map(|index| Some(takes.name(index))));
        offered.extend([None].into_iter().chain(names).map(|take| GridInput { place: place.clone(), take }));
    }
    // A take that is gone can still be unticked.
    let gone: Vec<_> = ticked.iter().filter(|input| !offered.contains(input)).cloned().collect();
    for input in offered.into_iter().chain(gone) {
        if ui.checkbox(&mut ticked.contains(&input), input.title()).clicked() {
            match ticked.iter().position(|other| *other == input) {
                Some(index) => _ = ticked.remove(index),
                None => ticked.push(input),
            }
            choice.inputs.clone_from(&ticked);
        }
    }
}
