//! Bringing a row of a list into view.

use super::theme::ROW;
use eframe::egui::{Align, ScrollArea, Ui};

/// egui bounces back from an offset past the end of the list as it was in the last frame, so a row of
/// a list that has just grown takes a second frame to reach.
#[derive(Default)]
pub(super) struct Scroller {
    wanted: Option<(usize, Align)>,
    last_rows: usize,
}

impl Scroller {
    pub fn go_to(&mut self, row: usize, align: Align) {
        self.wanted = Some((row, align));
    }

    /// Returns the scroll area for a list of this many rows that fills `ui`.
    pub fn area(&mut self, ui: &Ui, name: &str, rows: usize) -> ScrollArea {
        let area = ScrollArea::vertical().id_salt(name).auto_shrink(false);
        let known_rows = std::mem::replace(&mut self.last_rows, rows).min(rows);
        let height = ui.available_height();
        let Some((row, align)) = self.wanted else { return area };
        self.wanted.take_if(|_| known_rows == rows);
        ui.ctx().request_repaint();
        let most = (known_rows as f32 * ROW - height).max(0.0);
        area.vertical_scroll_offset((row as f32 * ROW - height * align.to_factor()).clamp(0.0, most))
    }
}
