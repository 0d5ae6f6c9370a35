//! What the curve and the heat map share: a knob's axis, the colour scale and hatching.

use crate::gui::theme;
use crate::gui::widgets;
use crate::study::Vary;
use eframe::egui::{Align2, Color32, Painter, Pos2, Rangef, Rect, Ui, pos2, vec2};

/// A knob's steps, each a cell of equal width.
#[derive(Clone, Copy)]
pub(super) struct Steps<'a> {
    pub vary: &'a Vary,
    /// From the first step's edge to the last's; it may run backward.
    pub ends: [f32; 2],
}

impl Steps<'_> {
    pub fn at(&self, step: f64) -> f32 {
        self.ends[0] + (self.ends[1] - self.ends[0]) * (step as f32 + 0.5) / self.vary.count() as f32
    }

    pub fn cell(&self, step: usize) -> Rangef {
        Rangef::new(self.at(step as f64 - 0.5), self.at(step as f64 + 0.5)).as_positive()
    }

    pub fn step_at(&self, place: f32) -> usize {
        (((place - self.ends[0]) / (self.ends[1] - self.ends[0]) * self.vary.count() as f32) as usize)
            .min(self.vary.count() - 1)
    }

    pub fn title(&self) -> String {
        title(self.vary.knob.short_name(), &self.vary.knob.declaration.unit)
    }

    /// Up to six of its values, each where `place` says.
    pub fn label(&self, ui: &Ui, anchor: Align2, place: impl Fn(f32) -> Pos2) {
        for step in (0..self.vary.count()).step_by((self.vary.count() - 1).div_ceil(5).max(1)) {
            let value = self.vary.nth(step);
            let text = value.number().map_or_else(|| value.to_string(), widgets::number);
            ui.painter().text(place(self.at(step as f64)), anchor, text, theme::SMALL, theme::of(ui).weak);
        }
    }

    pub fn label_below(&self, ui: &Ui, frame: Rect) {
        self.label(ui, Align2::CENTER_TOP, |x| pos2(x, frame.bottom() + 3.0));
        ui.painter().text(
            frame.center_bottom() + vec2(0.0, 18.0),
            Align2::CENTER_TOP,
            self.title(),
            theme::BODY,
            theme::of(ui).text,
        );
    }
}

pub(super) fn title(name: &str, unit: &str) -> String {
    if unit.is_empty() { name.to_owned() } else { format!("{name} ({unit})") }
}

/// Viridis, which reads in order with any colour vision and in grey.
pub(super) fn colour(share: f64) -> Color32 {
    let colour = colorous::VIRIDIS.eval_continuous(share);
    Color32::from_rgb(colour.r, colour.g, colour.b)
}

/// Diagonals that join up from one rectangle to the next.
pub(super) fn hatch(painter: &Painter, rect: Rect, colour: Color32) {
    const SPACING: f32 = 7.0;
    for line in ((rect.left() + rect.top()) / SPACING).ceil() as i32
        ..=((rect.right() + rect.bottom()) / SPACING) as i32
    {
        let sum = line as f32 * SPACING;
        let xs = [(sum - rect.bottom()).max(rect.left()), (sum - rect.top()).min(rect.right())];
        painter.line_segment(xs.map(|x| pos2(x, sum - x)), (1.0, colour));
    }
}
