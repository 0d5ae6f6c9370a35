//! A metric over two knobs.

use super::Shown;
use super::chart::{self, Steps};
use crate::gui::icons::Icon;
use crate::gui::theme;
use crate::gui::widgets::{self, Columns};
use eframe::egui::epaint::TextShape;
use eframe::egui::{Align, Align2, Color32, Mesh, Pos2, Rect, StrokeKind, Ui, Vec2, pos2, vec2};

const HATCHING: Color32 = Color32::from_rgba_premultiplied(150, 150, 150, 150);

/// The colour scale. A few runs far above the rest would leave those one colour, so a metric that
/// spans more than a factor of 20 gets a logarithmic one.
struct Scale {
    ends: [f64; 2],
    is_logarithmic: bool,
}

impl Scale {
    fn share(&self, value: f64) -> f64 {
        let [low, high, value] =
            [self.ends[0], self.ends[1], value].map(|n| if self.is_logarithmic { n.ln() } else { n });
        if high > low { (value - low) / (high - low) } else { 0.5 }
    }
}

fn ring(ui: &Ui, centre: Pos2) {
    ui.painter().circle_stroke(centre, 5.0, (4.0, Color32::BLACK));
    ui.painter().circle_stroke(centre, 6.0, (2.0, Color32::WHITE));
}

/// Draws a sweep as a heat map. Returns the run under the pointer.
pub(super) fn show(
    ui: &Ui,
    rect: Rect,
    shown: Shown,
    slice: &[usize],
    pointer: Option<Pos2>,
) -> Option<usize> {
    let swept = shown.swept;
    let palette = theme::of(ui);
    let painter = ui.painter();
    let frame = Rect::from_min_max(rect.min + vec2(52.0, 20.0), rect.max - vec2(56.0, 58.0));
    let varies = &swept.study.experiment.varies;
    let across = Steps { vary: &varies[0], ends: [frame.left(), frame.right()] };
    let up = Steps { vary: &varies[1], ends: [frame.bottom(), frame.top()] };
    let run_at = |x: usize, y: usize| swept.grid.run_at([x, y].into_iter().chain(slice.iter().copied()));
    let ends = shown.extent.unwrap_or([0.0; 2]);
    let scale = Scale { ends, is_logarithmic: ends[0] > 0.0 && ends[1] > 20.0 * ends[0] };

    let mut mesh = Mesh::default();
    let mut failing = Vec::new();
    let mut gaps = Vec::new();
    let mut tried = None;
    for (x, y) in (0..varies[0].count()).flat_map(|x| (0..varies[1].count()).map(move |y| (x, y))) {
        let cell = Rect::from_x_y_ranges(across.cell(x), up.cell(y));
        tried = tried.or((shown.tried == Some(run_at(x, y))).then_some(cell));
        // Until a cell has run, the nearest coarser one stands in for it.
        let levels = if swept.study.progress().is_some() { 16 } else { 1 };
        let Some(run) = (0..levels)
            .find_map(|level| swept.runs[run_at(x >> level << level, y >> level << level)].as_ref())
        else {
            continue;
        };
        match run.outcome.metrics[shown.index] {
            Some(value) => mesh.add_colored_rect(cell, chart::colour(scale.share(value))),
            None => gaps.push(cell),
        }
        if !run.outcome.failures.is_empty() {
            failing.push(cell);
        }
    }
    painter.rect_filled(frame, 0.0, palette.sunken);
    painter.add(mesh);
    for cell in failing {
        chart::hatch(painter, cell, HATCHING);
    }
    for cell in gaps {
        _ = painter.rect_filled(
            Rect::from_center_size(cell.center(), Vec2::splat(3.0).min(cell.size() / 2.0)),
            0.0,
            palette.weak,
        )
    }
    if let Some(cell) = tried {
        painter.rect_stroke(cell, 0.0, (2.0, palette.alarm), StrokeKind::Outside);
    }
    let current = |knob: usize| varies[knob].step_of(swept.study.current.get(knob)?.as_ref()?);
    if let Some((x, y)) = current(0).zip(current(1)) {
        ring(ui, pos2(across.at(x), up.at(y)));
    }

    across.label_below(ui, frame);
    up.label(ui, Align2::RIGHT_CENTER, |y| pos2(frame.left() - 4.0, y));
    let title = painter.layout_no_wrap(up.title(), theme::BODY, palette.text);
    let foot = pos2(rect.left() - 2.0, frame.center().y + title.size().x / 2.0);
    painter.add(TextShape::new(foot, title, palette.text).with_angle(-std::f32::consts::FRAC_PI_2));
    let note = if scale.is_logarithmic { ", on a log scale" } else { "" };
    painter.text(
        pos2(frame.left(), rect.top()),
        Align2::LEFT_TOP,
        chart::title(&shown.metric.name, &shown.metric.unit) + note,
        theme::bold(12.5),
        palette.strong,
    );
    show_legend(ui, rect, frame, &scale);
    pointer
        .filter(|pointer| frame.contains(*pointer))
        .map(|pointer| run_at(across.step_at(pointer.x), up.step_at(pointer.y)))
}

fn show_legend(ui: &Ui, rect: Rect, frame: Rect, scale: &Scale) {
    let palette = theme::of(ui);
    let mut mesh = Mesh::default();
    let y_of = |share: f64| frame.bottom() - frame.height() * share as f32;
    for share in (0..64).map(|step| f64::from(step) / 64.0) {
        let band = Rect::from_x_y_ranges(
            frame.right() + 8.0..=frame.right() + 18.0,
            y_of(share + 1.0 / 64.0)..=y_of(share),
        );
        mesh.add_colored_rect(band, chart::colour(share));
    }
    ui.painter().add(mesh);
    let [low, high] = scale.ends;
    let middle = if scale.is_logarithmic { (low * high).sqrt() } else { low.midpoint(high) };
    for value in [low, middle, high] {
        let shown = crate::text::rounded(value, if high - low > 10.0 { 0 } else { 3 });
        ui.painter().text(
            pos2(frame.right() + 21.0, y_of(scale.share(value))),
            Align2::LEFT_CENTER,
            shown,
            theme::SMALL,
            palette.weak,
        );
    }
    let mut keys = Columns(Rect::from_min_max(pos2(frame.left(), rect.bottom() - 16.0), rect.max));
    let mut key = |text: &str| {
        let sample = keys.left(16.0);
        keys.left(4.0);
        let width = widgets::text(ui, keys.0, Align::Min, text, theme::SMALL, palette.weak);
        keys.left(width + 12.0);
        sample
    };
    ring(ui, key("your values").center());
    let failing = key("fails a check");
    ui.painter().rect_filled(failing, 0.0, chart::colour(0.3));
    chart::hatch(ui.painter(), failing, HATCHING);
    Icon::Mark(crate::record::Tone::Quiet).paint(ui.painter(), key("no value").center(), palette.weak);
}
