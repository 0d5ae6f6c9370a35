//! Enter, Stay and Exit of each pair of bodies.

use super::BAND_HEIGHT;
use super::axis::Axis;
use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD};
use crate::gui::widgets;
use crate::record::{Label, Run};
use eframe::egui::{Align, Rect, Ui, vec2};
use std::ops::Range;

pub(super) const HEIGHT: f32 = 16.0;
const MAX_PAIRS: usize = 200;

/// Two bodies, and those of their contacts that are in view.
pub(super) type Pair<'a> = ([Label; 2], &'a [Range<usize>]);

pub(super) fn in_view(run: &Run, axis: Axis) -> Vec<Pair<'_>> {
    let [first, last] = axis.sec.map(|time_sec| run.tick_at(time_sec));
    let visible = run.pairs.iter().map(|(pair, spans)| {
        (
            *pair,
            &spans[spans.partition_point(|span| span.end < first)
                ..spans.partition_point(|span| span.start <= last)],
        )
    });
    let mut pairs: Vec<_> = visible.filter(|(_, spans)| !spans.is_empty()).take(MAX_PAIRS).collect();
    pairs.sort_by_key(|(_, spans)| spans[0].start);
    pairs
}

pub(super) fn show(ui: &Ui, cx: &Cx, pairs: &[Pair], rect: Rect, axis: Axis) {
    let run = cx.workspace.playback.run();
    let palette = theme::of(ui);
    let gutter = |line: Rect| Rect::from_x_y_ranges(rect.left() + PAD..=axis.x.min - 2.0, line.y_range());
    let head = rect.with_max_y(rect.top() + BAND_HEIGHT);
    widgets::text(ui, gutter(head), Align::Min, "Contacts by pair", theme::bold(11.5), palette.text);
    let key = "Enter is the tall mark, Stay the bar, and Exit the short mark";
    widgets::text(ui, head.with_min_x(axis.x.min), Align::Min, key, theme::SMALL, palette.weak);
    let painter = ui.painter().with_clip_rect(Rect::from_x_y_ranges(axis.x, rect.y_range()));
    for (index, (pair, spans)) in pairs.iter().enumerate() {
        let line = Rect::from_min_size(
            head.left_bottom() + vec2(0.0, index as f32 * HEIGHT),
            vec2(rect.width(), HEIGHT),
        );
        if !ui.is_rect_visible(line) {
            continue;
        }
        let is_touching = spans.iter().any(|span| span.contains(&cx.workspace.playback.tick()));
        let names = pair.map(|label| run.names.get(label.0 as usize).map_or("", String::as_str));
        let colour = if is_touching { palette.strong } else { palette.weak };
        widgets::text(
            ui,
            gutter(line),
            Align::Min,
            &format!("{} and {}", names[1], names[0]),
            theme::SMALL,
            colour,
        );
        for span in spans.iter().step_by(spans.len().div_ceil(400)) {
            let [enter, exit] =
                [span.start, span.end.min(run.ticks)].map(|tick| axis.x_of(run.time_sec(tick)));
            painter.hline(enter..=exit, line.center().y, (4.0, palette.info.gamma_multiply(0.5)));
            painter.vline(enter, line.y_range().shrink(1.0), (2.0, palette.good));
            if span.end <= run.ticks {
                painter.vline(exit, line.y_range().shrink(4.0), (2.0, palette.alarm));
            }
        }
    }
}
