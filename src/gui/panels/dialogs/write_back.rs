//! The lines that writing back would change, shown before any is written.

use super::buttons;
use crate::editor::{Answer, FromStart};
use crate::engines::write_back::{Conflict, Side};
use crate::engines::{DiffLine, WriteBack};
use crate::gui::theme;
use crate::record::Tone;
use eframe::egui::{RichText, ScrollArea, Ui};

/// More than this of one kind are only counted.
const MAX_LINES: usize = 500;
const FROM_START_HEIGHT: f32 = 104.0;
const LIST_HEIGHT: f32 = 380.0;
/// Room for one choice, and for the lines that it may add.
const CONFLICT_HEIGHT: f32 = 110.0;

pub(super) fn show(ui: &mut Ui, plan: &WriteBack, from_start: &FromStart) -> Option<Answer> {
    let palette = theme::of(ui);
    let into = plan.destination.path();
    let folder = if into.is_dir() { into.join("") } else { into.with_file_name("") }.display().to_string();
    let is_decided = plan.undecided().next().is_none();
    let title = match (is_decided, plan.is_change()) {
        (false, _) => "Whose values should stay?",
        (true, true) => "Write these changes?",
        (true, false) => "There is nothing to write",
    };
    ui.label(RichText::new(title).heading().strong());
    ui.weak(format!("In {folder}"));
    let mut choice = None;
    let area = ScrollArea::vertical().max_height(LIST_HEIGHT);
    // A choice adds lines, and the dialog must not move under the pointer.
    let area = if plan.conflicts.is_empty() {
        area.auto_shrink([false, true])
    } else {
        let height = (CONFLICT_HEIGHT * (plan.conflicts.len() + 1) as f32).min(LIST_HEIGHT);
        area.auto_shrink(false).min_scrolled_height(height).max_height(height)
    };
    area.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for conflict in plan.conflicts.iter().take(MAX_LINES) {
            choice = show_conflict(ui, conflict, &folder).or(choice.take());
        }
        count_the_rest(ui, plan.conflicts.len());
        for file in &plan.files {
            let name = file.edit.path.display().to_string().replacen(&folder, "", 1);
            ui.label(RichText::new(format!("{name}: {}", file.summary)).strong());
            for line in file.diff.iter().take(MAX_LINES) {
                let tone = if matches!(line, DiffLine::Old(..)) { Tone::Alarm } else { Tone::Good };
                ui.label(RichText::new(line.to_string()).monospace().color(palette.tone(tone)));
            }
            count_the_rest(ui, file.diff.len());
            ui.add_space(theme::PAD);
        }
        for warning in plan.warnings.iter().take(MAX_LINES) {
            ui.colored_label(palette.caution, format!("Warning: {}", warning.replace(&folder, "")));
        }
        count_the_rest(ui, plan.warnings.len());
    });
    show_from_start(ui, from_start);
    let main = match (is_decided, plan.is_change()) {
        // Enter must not leave for another place while there is a choice to make.
        (false, _) => return buttons(ui, Vec::new()).or(choice),
        (true, true) if *from_start == FromStart::Playing => return buttons(ui, Vec::new()).or(choice),
        (true, true) => Some(("Write", Answer::Yes)),
        (true, false) => (!plan.conflicts.is_empty()).then_some(("Take the project's", Answer::Yes)),
    };
    buttons(ui, main.into_iter().chain([("Write elsewhere…", Answer::No)]).collect()).or(choice)
}

/// Says what becomes of the moment when the values hold from 0 s, as they will once they are written.
fn show_from_start(ui: &mut Ui, from_start: &FromStart) {
    let (tone, text) = match from_start {
        FromStart::NotAsked => return,
        FromStart::Playing => (Tone::Info, "Playing the take from 0 s with these values…".into()),
        FromStart::Same => (Tone::Good, "With these values from 0 s, the moment is the same.".into()),
        FromStart::Differs(lines) => {
            let lead = "With these values from 0 s, the moment differs. It is shown as a variant";
            (Tone::Caution, format!("{lead}:\n    {}", lines.join("\n    ")))
        }
        FromStart::Failed(cause) => {
            (Tone::Alarm, format!("The take cannot be played from 0 s with these values: {cause}"))
        }
    };
    // The answer comes later, and the buttons must not move under the pointer then.
    let area = ScrollArea::vertical().id_salt("from 0 s").auto_shrink(false);
    area.max_height(FROM_START_HEIGHT).min_scrolled_height(FROM_START_HEIGHT).show(ui, |ui| {
        ui.colored_label(theme::of(ui).tone(tone), text);
    });
}

/// Shows a value that the project has changed, and returns a new choice between the two versions.
fn show_conflict(ui: &mut Ui, conflict: &Conflict, folder: &str) -> Option<Answer> {
    let Conflict { name, location, mine, winner, .. } = conflict;
    let [base, theirs] = [&conflict.base, &conflict.theirs].map(|value| Conflict::shown(value.as_ref()));
    let who = if conflict.is_changed_by_both {
        "You and the project have both changed it"
    } else {
        "Only the project has changed it"
    };
    ui.label(RichText::new(name).strong());
    let colour = if winner.is_none() { theme::of(ui).caution } else { theme::of(ui).weak };
    ui.colored_label(colour, format!("{who}, from {base}, in {}", location.replacen(folder, "", 1)));
    let sides = [
        (
            Side::Theirs,
            format!("Keep the project's: {theirs}"),
            "Leave the file as it is, and take this value into the preset",
        ),
        (Side::Mine, format!("Write mine: {mine}"), "Replace what the project has"),
    ];
    let mut choice = None;
    ui.horizontal_wrapped(|ui| {
        for (side, label, help) in sides {
            let button = ui.radio(*winner == Some(side), &label).accessible_name(format!("{name}: {label}"));
            if button.on_hover_text(help).clicked() {
                choice = Some(Answer::Choose(name.clone(), side));
            }
        }
    });
    ui.add_space(theme::PAD);
    choice
}

fn count_the_rest(ui: &mut Ui, count: usize) {
    if count > MAX_LINES {
        ui.weak(format!("and {} more", count - MAX_LINES));
    }
}
