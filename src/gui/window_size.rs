//! The size of the window when the editor first opens.

use eframe::egui;

pub(super) const FIRST_SIZE: egui::Vec2 = egui::vec2(1600.0, 900.0);

/// Returns a smaller size if the usual one leaves this monitor no room for a title bar and a task bar.
pub(super) fn fitted_size(monitor: egui::Vec2) -> Option<egui::Vec2> {
    let size = FIRST_SIZE.min(monitor * egui::vec2(0.94, 0.86)).round();
    (size != FIRST_SIZE && monitor.min_elem() > 1.0).then_some(size)
}
