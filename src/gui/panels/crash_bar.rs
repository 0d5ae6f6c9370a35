//! Tells that the last editor crashed, and where its report is.

use crate::crash::Crash;
use crate::gui::{theme, widgets};
use eframe::egui::{Label, RichText, Ui};

/// Returns whether the bar stays.
pub(in crate::gui) fn show(ui: &mut Ui, crash: &Crash) -> bool {
    widgets::closable_bar(ui, "Hide the news of the crash", |ui| {
        let news = "Feelbench did not close last time. If it crashed, please attach this to a bug report.";
        ui.label(RichText::new(news).color(theme::of(ui).caution));
        let path = crash.report.display().to_string();
        if ui.button("Open the report").on_hover_text("A short text file. Nothing has been sent").clicked() {
            // Where nothing can open it, its path is beside the button.
            let _ = open::that_detached(&crash.report);
        }
        if ui.button("Copy its path").on_hover_text("To attach the file to a message").clicked() {
            ui.ctx().copy_text(path.clone());
        }
        ui.add(Label::new(RichText::new(path).weak()).truncate());
    })
}
