//! The tick's queries: the way that each went, and where it hit.

use super::pen::{self, Pen, Style};
use super::{Layers, overlays};
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::record::{Fold, Query, RuleId, Run, Tone, Verdict};
use eframe::egui::Stroke;

/// How long the hit of an event stays marked, so that one tick can be seen at full speed.
pub(super) const LINGER_SEC: f64 = 0.8;
/// The most events that are looked through for those.
const MAX_RECENT: usize = 16;

/// The queries that are drawn, each with its place among the tick's. The gravest comes last, on top.
pub(super) fn shown<'a>(cx: &Cx<'a>, layers: &Layers) -> Vec<(usize, &'a Query<RuleId>)> {
    shown_on(cx, layers, cx.workspace.playback.tick())
}

/// The same for any tick.
pub(super) fn shown_on<'a>(cx: &Cx<'a>, layers: &Layers, tick: usize) -> Vec<(usize, &'a Query<RuleId>)> {
    let run = cx.workspace.playback.run();
    let is_wanted = |(index, query): &(usize, &Query<RuleId>)| match cx.isolated() {
        Some(isolated) => isolated == *index,
        None => overlays::is_shown(layers, run.catalog.overlays.get(usize::from(query.overlay))),
    };
    let mut queries: Vec<_> = run.queries(tick).iter().enumerate().filter(is_wanted).collect();
    queries.sort_by_key(|(_, query)| query.verdict.tone());
    queries
}

/// The query that hit something and so raised an event, if one did.
pub(super) fn query_of<'a>(run: &'a Run, event: &Fold) -> Option<&'a Query<RuleId>> {
    run.queries(event.first.tick)
        .iter()
        .find(|query| query.why.rule == event.first.why.rule && query.hit.is_some())
}

/// The hits that raised a grave event shortly before the playhead, each with its tick, the newest first.
pub(super) fn recent<'a>(cx: &Cx<'a>, layers: &Layers) -> Vec<(usize, &'a Query<RuleId>)> {
    let run = cx.workspace.playback.run();
    let tick = cx.workspace.playback.tick();
    let past = &run.folds[..run.folds.partition_point(|fold| fold.first.tick < tick)];
    let is_recent =
        |fold: &&Fold| cx.isolated().is_none() && run.time_sec(tick - fold.first.tick) < LINGER_SEC;
    let is_wanted = |(_, query): &(usize, &Query<RuleId>)| {
        query.verdict.tone() >= Tone::Caution
            && overlays::is_shown(layers, run.catalog.overlays.get(usize::from(query.overlay)))
    };
    let events = past.iter().rev().take(MAX_RECENT).take_while(is_recent);
    events.filter_map(|fold| Some((fold.first.tick, query_of(run, fold)?))).filter(is_wanted).collect()
}

/// Draws the tick's queries. Of those that are `only_marked`, it draws where they hit and no more.
pub(super) fn draw(pen: &Pen, cx: &Cx, layers: &Layers, only_marked: impl Fn(&Query<RuleId>) -> bool) {
    for (_, query) in shown(cx, layers) {
        if !only_marked(query) {
            draw_course(pen, query);
        }
        draw_hit(pen, query);
    }
}

fn draw_course(pen: &Pen, query: &Query<RuleId>) {
    let style = Style::of(query.verdict, pen.palette);
    let colour = style.stroke.color;
    match query.shape_at(query.from).zip(query.shape_at(query.stop())) {
        Some((start, stop)) => {
            let swept = [start, stop].map(|figure| pen::extremes(&figure));
            pen.fill(swept.concat(), colour.gamma_multiply(0.1), Stroke::NONE);
            pen.outline(&start, style.faint());
            if query.verdict != Verdict::Missed {
                pen.fill(pen::extremes(&stop), colour.gamma_multiply(0.22), Stroke::NONE);
            }
            pen.outline(&stop, style);
        }
        None => pen.line(query.from, query.stop(), style),
    }
}

fn draw_hit(pen: &Pen, query: &Query<RuleId>) {
    let colour = pen.palette.tone(query.verdict.tone());
    let Some(hit) = query.hit else { return };
    let normal_cm = 26.0 * pen.lens.cm_per_point(hit.point);
    if let Some([foot, tip]) = pen.lens.segment(hit.point, hit.point + hit.normal * normal_cm) {
        pen.painter.arrow(foot, tip - foot, (1.2, pen.palette.strong));
        pen.painter.circle_filled(foot, 6.5, pen.palette.sky);
        Icon::Mark(query.verdict.tone()).paint(pen.painter, foot, colour);
    }
}
