//! Dimension lines: a number that decided a hit, drawn where it was measured.

use super::pen::{Pen, Style};
use crate::record::{Gauge, RuleId};
use eframe::egui::{self, Color32, Pos2};

/// Draws a dimension line `offset` points to the side of what it measures, and a dashed line at its
/// limit. Returns the line's ends.
pub(super) fn draw(pen: &Pen, gauge: &Gauge<RuleId>, offset: f32, colour: Color32) -> Option<[Pos2; 2]> {
    let [base, measured, limit] = gauge.points()?;
    let (_, direction) = gauge.line?;
    let origin = pen.lens.point(base)?;
    let along = pen.lens.point(base + direction * pen.lens.cm_per_point(base) * 10.0)? - origin;
    // Seen end on, it has no length to show.
    let side = Some(along).filter(|along| along.length() > 3.0)?.normalized().rot90() * -1.0;
    let shift = side * offset;
    let strong = pen.palette.strong;
    let ends = pen.lens.segment(base, measured)?;
    if let Some([from, to]) = pen.lens.segment(measured, limit) {
        Style::plain(1.0, strong.gamma_multiply(0.5)).paint(pen.painter, [from + shift, to + shift]);
    }
    for (width, colour) in [(4.5, pen.palette.sky.gamma_multiply(0.8)), (2.0, colour)] {
        pen.painter.line_segment(ends.map(|end| end + shift), (width, colour));
    }
    for end in ends {
        pen.painter.line_segment([end, end + shift], (1.0, colour.gamma_multiply(0.6)));
        pen.painter.line_segment([end + shift - side * 5.0, end + shift + side * 5.0], (2.0, colour));
    }
    if let Some(at) = pen.lens.point(limit).filter(|at| pen.lens.rect.contains(*at)) {
        let dashes = egui::Shape::dashed_line(
            &[at + shift - side * 12.0, at + shift + side * 12.0],
            (1.5, strong),
            4.0,
            2.5,
        );
        pen.painter.extend(dashes);
    }
    Some(ends.map(|end| end + shift))
}
