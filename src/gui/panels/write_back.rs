//! The lines that writing back would change, shown before any is written.

use super::dialogs::buttons;
use crate::editor::Answer;
use crate::engines::DiffLine;
use crate::engines::WriteBack;
use crate::gui::theme;
use crate::record::Tone;
use eframe::egui::{RichText, ScrollArea, Ui};
use std::path::Path;

/// More than this of one kind are only counted.
const MAX_LINES: usize = 500;

pub(super) fn show(ui: &mut Ui, into: &Path, plan: &WriteBack) -> Option<Answer> {
    let (palette, folder) =
        (theme::of(ui), if into.is_dir() { into.join("") } else { into.with_file_name("") });
    let folder = folder.display().to_string();
    let title = if plan.is_change() { "Write these changes?" } else { "There is nothing to write" };
    ui.label(RichText::new(title).heading().strong());
    ui.weak(format!("In {folder}"));
    ScrollArea::vertical().max_height(380.0).auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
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
    let write = plan.is_change().then_some(("Write", Answer::Yes));
    buttons(ui, write.into_iter().chain([("Choose another", Answer::No)]).collect())
}

fn count_the_rest(ui: &mut Ui, count: usize) {
    if count > MAX_LINES {
        ui.weak(format!("and {} more", count - MAX_LINES));
    }
}
