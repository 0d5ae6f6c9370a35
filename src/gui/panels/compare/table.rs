//! A table of things that differ, with a column for each side.

use crate::cvar::Curve;
use crate::gui::panels::curve::paint_among;
use crate::gui::theme::{self, PAD, ROW};
use crate::gui::widgets::{self, Columns};
use crate::study::Row;
use eframe::egui::{Align, Color32, Rect, Response, Sense, Ui};

const CELL_WIDTH: f32 = 48.0;
const UNIT_WIDTH: f32 = 34.0;
/// The least room for a name beside the cells. With less, the name gets a line of its own.
const NAME_WIDTH: f32 = 96.0;

pub(in crate::gui) struct Table {
    /// Each column's label and colour. The last is the one that the others are compared with.
    heads: Vec<(String, Color32)>,
    cell_width: f32,
    is_narrow: bool,
}

impl Table {
    pub fn new(ui: &Ui, heads: Vec<(String, Color32)>) -> Self {
        let room = ui.available_width() - 2.0 * PAD;
        let count = heads.len() as f32;
        let is_narrow = room - UNIT_WIDTH - count * CELL_WIDTH < NAME_WIDTH;
        Self { cell_width: if is_narrow { room / count } else { CELL_WIDTH }, is_narrow, heads }
    }

    /// The place of each cell on a line, from the last to the first.
    fn cells(&self, line: &mut Columns) -> Vec<Rect> {
        line.right(if self.is_narrow { 0.0 } else { UNIT_WIDTH });
        self.heads.iter().map(|_| line.right(self.cell_width)).collect()
    }

    pub fn heading(&self, ui: &mut Ui, title: &str) {
        let mut line = widgets::heading(ui, title);
        if self.is_narrow {
            line = Columns::of(&widgets::row(ui, 16.0, Sense::hover(), false, String::new));
        }
        for (rect, (label, colour)) in self.cells(&mut line).into_iter().zip(self.heads.iter().rev()) {
            widgets::text(ui, rect, Align::Max, label, theme::bold(12.0), *colour);
        }
    }

    /// Shows a row. A cell that is the same as the last one is dimmed.
    pub fn row<T>(&self, ui: &mut Ui, row: &Row<T>, sense: Sense, show: impl Fn(&T) -> String) -> Response {
        self.row_with_curves(ui, row, sense, show, |_| None)
    }

    /// Shows a row in which a cell that holds a curve shows the curve's shape.
    pub fn row_with_curves<T>(
        &self,
        ui: &mut Ui,
        row: &Row<T>,
        sense: Sense,
        show: impl Fn(&T) -> String,
        curve_of: impl Fn(&T) -> Option<&Curve>,
    ) -> Response {
        let curves: Vec<_> = row.cells.iter().rev().map(|cell| cell.as_ref().and_then(&curve_of)).collect();
        let texts: Vec<_> = row.cells.iter().map(|cell| cell.as_ref().map_or("none".into(), &show)).collect();
        let spoken = || {
            let cells = texts.iter().zip(&self.heads).map(|(text, (label, _))| format!("{text} in {label}"));
            format!("{}: {}", row.name, cells.collect::<Vec<_>>().join(", "))
        };
        let response = widgets::row(ui, if self.is_narrow { 34.0 } else { ROW - 2.0 }, sense, false, spoken);
        if !ui.is_rect_visible(response.rect) {
            return response;
        }
        let whole = Columns::of(&response).0;
        let palette = theme::of(ui);
        let name =
            if row.name.contains('(') { &row.name } else { row.name.rsplit('.').next().unwrap_or_default() };
        let (upper, lower) = whole.split_top_bottom_at_y(whole.top() + 15.0);
        let mut line = Columns(if self.is_narrow { lower } else { whole });
        for (index, (rect, text)) in self.cells(&mut line).into_iter().zip(texts.iter().rev()).enumerate() {
            let colour = if index > 0 && Some(text) == texts.last() { palette.weak } else { palette.strong };
            match curves[index] {
                Some(curve) => {
                    let all: Vec<_> = curves.iter().flatten().copied().collect();
                    paint_among(ui, curve, &all, rect.with_min_x(rect.left() + 6.0).shrink(1.0), colour);
                }
                None => _ = widgets::text(ui, rect, Align::Max, text, theme::BODY, colour),
            }
        }
        if self.is_narrow {
            let label = if row.unit.is_empty() { name.into() } else { format!("{name} ({})", row.unit) };
            widgets::text(ui, upper, Align::Min, &label, theme::SMALL, palette.text);
        } else {
            widgets::text(
                ui,
                Columns(whole).right(UNIT_WIDTH - 4.0),
                Align::Min,
                &row.unit,
                theme::SMALL,
                palette.weak,
            );
            widgets::name(ui, line.0, name, palette.text);
        }
        response
    }
}
