//! The time ruler with its event markers, and the cursors that cross every lane.

use super::axis::Axis;
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD};
use crate::gui::widgets;
use crate::record::{Departure, Fold, Run, Tone};
use crate::text::rounded;
use eframe::egui::{
    Align, Align2, Id, Painter, Rangef, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2,
};

const MARKER_WIDTH: f32 = 6.0;
/// The most events looked at for one marker, which keeps a long run as cheap as a short one.
const MAX_PER_MARKER: usize = 64;

/// The gravest event that starts within these ticks.
fn gravest(run: &Run, ticks: std::ops::Range<usize>) -> Option<&Fold> {
    let first = run.folds.partition_point(|fold| fold.first.tick < ticks.start);
    let within =
        run.folds[first..].iter().take(MAX_PER_MARKER).take_while(|fold| fold.first.tick < ticks.end);
    within
        .filter(|fold| run.rule(&fold.first.why).tone != Tone::Quiet)
        .min_by_key(|fold| std::cmp::Reverse(run.rule(&fold.first.why).tone))
}

/// Shows the ruler. Returns the places of its times.
pub(super) fn show(ui: &Ui, cx: &Cx, rect: Rect, axis: Axis, response: &Response) -> Vec<Rect> {
    let playback = &cx.workspace.playback;
    let palette = theme::of(ui);
    let run = playback.run();
    let tick = playback.tick();
    let gutter = Rect::from_x_y_ranges(rect.left() + PAD..=axis.x.min - PAD, rect.y_range());
    let now = format!("{:.3} s", run.time_sec(tick));
    widgets::text(ui, gutter, Align::Min, &now, theme::bold(13.0), palette.strong);
    let (note, colour) = match cx.focus.measure_sec.map(|other| run.tick_at(other)) {
        Some(other) => (format!("Δ {:+.3} s", run.time_sec(tick) - run.time_sec(other)), palette.caution),
        None => (format!("tick {tick}"), palette.weak),
    };
    widgets::text(ui, gutter, Align::Max, &note, theme::BODY, colour);
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, palette.line));

    let painter = ui.painter().with_clip_rect(Rect::from_x_y_ranges(axis.x.expand(6.0), rect.y_range()));
    let step_sec = widgets::round_step(axis.span_sec() * 64.0 / f64::from(axis.x.span()));
    let mut texts = Vec::new();
    for index in (axis.sec[0] / step_sec) as i64..=(axis.sec[1] / step_sec) as i64 {
        let time_sec = index as f64 * step_sec;
        let top = rect.top();
        let x = axis.x_of(time_sec);
        painter.vline(x, top + 3.0..=top + 15.0, (1.0, palette.hovered));
        if x + 30.0 < axis.x.max && x >= axis.x.min - 1.0 {
            let text = rounded(time_sec, 3) + " s";
            texts.push(painter.text(
                pos2(x + 4.0, top + 9.0),
                Align2::LEFT_CENTER,
                text,
                theme::SMALL,
                palette.weak,
            ));
        }
    }
    let mut pointed = None;
    for fold in axis.buckets(run, MARKER_WIDTH).filter_map(|ticks| gravest(run, ticks)) {
        let tone = run.rule(&fold.first.why).tone;
        let at = pos2(axis.x_of(run.time_sec(fold.first.tick)), rect.bottom() - 8.0);
        Icon::Mark(tone).paint(&painter, at, palette.tone(tone));
        pointed = pointed.or(response.hover_pos().filter(|pointer| pointer.distance(at) < 7.0).map(|_| fold));
    }
    if let Some(fold) = pointed {
        response.clone().on_hover_text_at_pointer(run.sentence(&fold.first.why));
    }
    texts
}

/// The pieces of an upright line at `x` that cross none of these texts.
fn clear_of(texts: &[Rect], x: f32, whole: Rangef) -> Vec<Rangef> {
    let mut crossed: Vec<_> =
        texts.iter().filter(|text| text.x_range().contains(x)).map(Rect::y_range).collect();
    crossed.sort_by(|a, b| a.min.total_cmp(&b.min));
    let mut pieces = Vec::new();
    let mut top = whole.min;
    for gap in crossed.into_iter().chain([Rangef::point(whole.max)]) {
        if gap.min > top {
            pieces.push(Rangef::new(top, gap.min.min(whole.max)));
        }
        top = top.max(gap.max);
    }
    pieces
}

pub(super) fn show_cursors(ui: &Ui, cx: &Cx, area: Rect, axis: Axis, texts: &[Rect]) {
    let playback = &cx.workspace.playback;
    let palette = theme::of(ui);
    let painter = ui.painter().with_clip_rect(Rect::from_x_y_ranges(axis.x.expand(5.0), area.y_range()));
    if let Some([start, end]) =
        playback.transport.loop_sec.map(|range| range.map(|time_sec| axis.x_of(time_sec)))
    {
        painter.rect_filled(
            Rect::from_x_y_ranges(start..=end, area.y_range()),
            0.0,
            palette.accent.gamma_multiply(0.09),
        );
        painter.hline(start..=end, area.top() + 1.5, (3.0, palette.accent));
    }
    let run = playback.run();
    if let Some(moment) = cx.workspace.moment() {
        let x = axis.x_of(moment.from_sec);
        painter.rect_filled(
            Rect::from_x_y_ranges(axis.x.min..=x.max(axis.x.min), area.y_range()),
            0.0,
            palette.panel.gamma_multiply(0.55),
        );
        painter.vline(x, area.y_range(), (1.0, palette.accent));
    }
    if let Some(departure) = &cx.workspace.analysis.drift.departure {
        show_departure(ui, &painter, run, departure, area, axis);
    }
    let x_of_tick = |time_sec| axis.x_of(run.time_sec(run.tick_at(time_sec)));
    if let Some(x) = cx.focus.measure_sec.map(x_of_tick).filter(|x| axis.x.contains(*x)) {
        let ends = [pos2(x, area.top()), pos2(x, area.bottom())];
        painter.extend(eframe::egui::Shape::dashed_line(&ends, (1.0, palette.caution), 5.0, 3.0));
    }
    if let Some((_, time_sec)) = playback.anchor().filter(|_| playback.ghosts().next().is_some()) {
        let ends = [area.top(), area.bottom()].map(|y| pos2(axis.x_of(time_sec), y));
        painter.extend(eframe::egui::Shape::dotted_line(&ends, palette.text, 5.0, 0.8));
    }
    let x = x_of_tick(playback.transport.time_sec);
    for piece in clear_of(texts, x, area.y_range()) {
        painter.vline(x, piece, (1.0, palette.strong));
    }
    painter.rect_filled(
        Rect::from_center_size(pos2(x, area.top() + 4.0), vec2(7.0, 8.0)),
        2.0,
        palette.strong,
    );
}

/// Marks the ticks from where the replay has left its take.
fn show_departure(ui: &Ui, painter: &Painter, run: &Run, departure: &Departure, area: Rect, axis: Axis) {
    let palette = theme::of(ui);
    let time_sec = run.time_sec(departure.tick);
    let x = axis.x_of(time_sec).max(axis.x.min);
    if x > axis.x.max {
        return;
    }
    painter.rect_filled(
        Rect::from_x_y_ranges(x..=axis.x.max, area.y_range()),
        0.0,
        palette.caution.gamma_multiply(0.06),
    );
    painter.vline(x, area.y_range(), (1.5, palette.caution));
    let galley = painter.layout_no_wrap("leaves its take".into(), theme::SMALL, palette.on_accent);
    let size = galley.size() + vec2(8.0, 2.0);
    let flag = Rect::from_min_size(pos2(x.min(axis.x.max - size.x), area.top() + 2.0), size);
    painter.rect_filled(flag, 2.0, palette.caution);
    painter.galley(flag.min + vec2(4.0, 1.0), galley, palette.on_accent);
    let text = format!("The replay leaves its take at {time_sec:.2} s: {}", departure.what);
    let flag = ui.interact(flag, Id::unique("departure"), Sense::hover());
    flag.widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
    flag.on_hover_text(format!("{text}.\nLater presses no longer meet what they were played for"));
}
