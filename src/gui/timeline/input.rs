//! One of the player's controls over time.

use super::axis::Axis;
use crate::cvar::Value;
use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD};
use crate::gui::widgets::{self, Columns};
use crate::record::History;
use eframe::egui::{Align, Mesh, Rangef, Rect, Ui};

/// The most changes looked at for one column, which keeps a long run as cheap as a short one.
const MAX_PER_COLUMN: usize = 4;

fn amount(value: &Value) -> f32 {
    value.number().map_or(f32::from(*value == Value::Bool(true)), |number| number.clamp(-1e18, 1e18) as f32)
}

pub(super) fn describe(history: &History, tick: usize) -> String {
    match history.at(tick) {
        Some(Value::Bool(true)) => "pressed".into(),
        None | Some(Value::Bool(false)) => "off".into(),
        Some(value) => widgets::number(amount(value).into()),
    }
}

/// Draws bars from 0 to the value, scaled to the largest in view.
pub(super) fn show(ui: &Ui, cx: &Cx, title: &str, history: &History, rect: Rect, axis: Axis) {
    let run = cx.workspace.playback.run();
    let palette = theme::of(ui);
    let mut gutter =
        Columns(Rect::from_x_y_ranges(rect.left() + PAD..=axis.x.min - super::MENU_WIDTH, rect.y_range()));
    let width = widgets::text(
        ui,
        gutter.0,
        Align::Max,
        &describe(history, cx.workspace.playback.tick()),
        theme::SMALL,
        palette.strong,
    );
    gutter.right(width + 4.0);
    widgets::text(ui, gutter.0, Align::Min, title, theme::bold(11.5), palette.text);

    let mut bars = Vec::<(Rangef, f32)>::new();
    for ticks in axis.buckets(run, 2.0) {
        let [start, end] = [ticks.start, ticks.end].map(|tick| axis.x.clamp(axis.x_of(run.time_sec(tick))));
        let largest =
            history.during(ticks).take(MAX_PER_COLUMN).map(amount).max_by(|a, b| a.abs().total_cmp(&b.abs()));
        match (bars.last_mut(), largest.unwrap_or(0.0)) {
            (Some((x, last)), value) if *last == value => x.max = end,
            (_, value) => bars.push((Rangef::new(start, end), value)),
        }
    }
    let (low, high) =
        bars.iter().fold((0.0f32, 0.0f32), |(low, high), (_, value)| (low.min(*value), high.max(*value)));
    let lane = rect.y_range().shrink(3.0);
    let mut mesh = Mesh::default();
    let y_of = |value: f32| lane.max - lane.span() * (value - low) / (high - low).max(1e-6);
    ui.painter().hline(axis.x, y_of(0.0), (1.0, palette.hovered));
    for (x, value) in bars.into_iter().filter(|(_, value)| *value != 0.0) {
        let bar = Rect::from_x_y_ranges(
            x.min..=x.max.max(x.min + 2.0),
            Rangef::new(y_of(value), y_of(0.0)).as_positive(),
        );
        mesh.add_colored_rect(bar, palette.panel.lerp_to_gamma(palette.accent, 0.55));
    }
    ui.painter().add(mesh);
}
