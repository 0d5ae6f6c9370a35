//! The tick's queries, each with the numbers that decided it drawn in place.

use super::labels::Room;
use super::pen::{self, Pen, Style};
use super::{Layers, overlays};
use crate::gui::icons::Icon;
use crate::gui::panels::{queries::verdict_name, why};
use crate::gui::request::{Cx, Request};
use crate::gui::theme;
use crate::record::{Figure, Gauge, Query, Role, RuleId, Run, Tone, Verdict};
use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{self, Color32, Id, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use glam::Vec3;

const MAX_LABELS: usize = 6;

/// The queries that are drawn, each with its place among the tick's. The gravest comes last, on top.
pub(super) fn shown<'a>(cx: &Cx<'a>, layers: &Layers) -> Vec<(usize, &'a Query<RuleId>)> {
    let run = cx.workspace.playback.run();
    let tick = cx.workspace.playback.tick();
    let is_wanted = |(index, query): &(usize, &Query<RuleId>)| match cx.isolated() {
        Some(isolated) => isolated == *index,
        None => overlays::is_shown(layers, run.catalog.overlays.get(usize::from(query.overlay))),
    };
    let mut queries: Vec<_> = run.queries(tick).iter().enumerate().filter(is_wanted).collect();
    queries.sort_by_key(|(_, query)| query.verdict.tone());
    queries
}

/// The query's shape with its centre here, unless it is a ray.
pub(super) fn shape_at(query: &Query<RuleId>, centre: Vec3) -> Option<Figure> {
    let (form, size, yaw_deg) = query.shape?;
    Some(Figure::upright(form, Role::Held, centre.into(), size.into(), yaw_deg.into()))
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
    match shape_at(query, query.from).zip(shape_at(query, query.stop())) {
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

/// Draws a dimension line `offset` points to the side of what it measures, and a dashed line at its
/// limit. Returns the line's ends.
fn draw_gauge(pen: &Pen, gauge: &Gauge<RuleId>, offset: f32, colour: Color32) -> Option<[Pos2; 2]> {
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

/// A label that waits for its place.
struct Callout {
    anchor: Pos2,
    tone: Tone,
    /// A heading, then the deciding numbers.
    lines: Vec<String>,
    query: Option<usize>,
}

fn heading(run: &Run, query: &Query<RuleId>) -> String {
    let body =
        query.hit.filter(|_| run.catalog.is_on_foot).and_then(|hit| run.names.get(hit.body.0 as usize));
    let on = body.map(|name| format!(" ({})", crate::text::excerpt(name))).unwrap_or_default();
    format!("{}{on}: {}", why::title(run, &query.why).replace(':', ","), verdict_name(query.verdict))
}

/// Draws the gauges and the labels. Returns the query whose label is pointed at.
pub(super) fn explain(ui: &Ui, cx: &mut Cx, pen: &Pen, layers: &Layers, room: &mut Room) -> Option<usize> {
    let run = cx.workspace.playback.run();
    let tick = cx.workspace.playback.tick();
    let queries = shown(cx, layers);
    if !overlays::is_shown(layers, Some(&overlays::labels_overlay())) {
        return None;
    }
    let mut callouts = Vec::new();
    let mut told = Vec::new();
    let mut offset = 0.0;
    // Returns the middle of the last dimension line.
    let mut draw_gauges = |gauges: &[&Gauge<RuleId>], tone: Tone, room: &mut Room| {
        let draw = |gauge: &&Gauge<RuleId>| {
            let ends = draw_gauge(pen, gauge, offset + 16.0, pen.palette.tone(tone))?;
            offset += 26.0;
            room.keep_in_sight(Rect::from_points(&ends).expand(12.0));
            Some(ends[0].lerp(ends[1], 0.5))
        };
        gauges.iter().filter_map(draw).last()
    };
    for (index, query) in queries.iter().rev() {
        let gauges: Vec<_> =
            run.gauges(tick).iter().filter(|gauge| gauge.query == Some(*index as u32)).collect();
        // A move that slides is swept again, and a plain ray says all there is by its mark.
        let is_telling = !gauges.is_empty() || query.shape.is_some() && query.verdict != Verdict::Missed;
        let subject = (query.why.rule, query.why.body);
        // Of a line that casts in a loop, the first hit is the one that the rest come of.
        let is_repeat = |(other_index, other): &(usize, &Query<RuleId>)| {
            other_index < index && other.hit.is_some() && other.why.cause == query.why.cause
        };
        if query.why.cause.is_some() && queries.iter().any(is_repeat) {
            continue;
        }
        if !(is_telling || cx.isolated().is_some()) || told.contains(&subject) || told.len() >= MAX_LABELS {
            continue;
        }
        told.push(subject);
        let place = pen.lens.point(query.hit.map_or(query.stop(), |hit| hit.point));
        let anchor = draw_gauges(&gauges, query.verdict.tone(), room).or(place);
        let lines = [heading(run, query)]
            .into_iter()
            .chain(gauges.iter().map(|gauge| run.sentence(&gauge.why)))
            .chain(
                run.cause(&query.why)
                    .map(|point| format!("{}, at {}", run.sentence(&query.why), point.location())),
            )
            .collect();
        callouts.extend(anchor.map(|anchor| Callout {
            anchor,
            tone: query.verdict.tone(),
            lines,
            query: Some(*index),
        }));
    }
    for gauge in
        run.gauges(tick).iter().filter(|gauge| gauge.query.is_none() && cx.isolated().is_none()).take(2)
    {
        let tone = run.rule(&gauge.why).tone;
        let lines = vec![crate::gui::widgets::sentence_case(&run.sentence(&gauge.why))];
        callouts.extend(draw_gauges(&[gauge], tone, room).map(|anchor| Callout {
            anchor,
            tone,
            lines,
            query: None,
        }));
    }
    let shapes = queries.iter().filter_map(|(_, query)| shape_at(query, query.stop()));
    for shape in shapes {
        room.keep_in_sight(Rect::from_points(&pen.silhouette(pen::extremes(&shape))));
    }
    callouts.retain(|callout| pen.lens.rect.contains(callout.anchor));
    let placed: Vec<_> = callouts
        .iter()
        .filter_map(|callout| place(pen, callout, room).map(|placed| (callout, placed)))
        .collect();
    // Every leader goes under every label.
    for (callout, (rect, _)) in &placed {
        let colour = pen.palette.tone(callout.tone);
        pen.painter.line_segment([callout.anchor, rect.clamp(callout.anchor)], (1.0, colour));
    }
    placed.into_iter().filter_map(|(callout, placed)| show_callout(ui, cx, pen, callout, placed)).last()
}

type Placed = (Rect, std::sync::Arc<egui::Galley>);

fn place(pen: &Pen, callout: &Callout, room: &mut Room) -> Option<Placed> {
    let mut job = LayoutJob::default();
    job.wrap.max_width = (pen.lens.rect.width() - 50.0).min(330.0);
    for (index, line) in callout.lines.iter().enumerate() {
        match index {
            0 => job.append(line, 0.0, TextFormat::simple(theme::bold(11.5), pen.palette.strong)),
            _ => job.append(&format!("\n{line}"), 0.0, TextFormat::simple(theme::BODY, pen.palette.strong)),
        }
    }
    let galley = pen.painter.layout_job(job);
    Some((room.take_near(callout.anchor, galley.size() + vec2(28.0, 8.0))?, galley))
}

/// Shows a label. Returns its query if the pointer is over it.
fn show_callout(ui: &Ui, cx: &mut Cx, pen: &Pen, callout: &Callout, (rect, galley): Placed) -> Option<usize> {
    // While the mouse aims, a click belongs to the game.
    let is_free = callout.query.is_some() && !cx.workspace.playback.abilities().takes_keys;
    let id = Id::unique(("callout", callout.query, callout.query.is_none().then_some(&callout.lines)));
    let response = ui.interact(rect, id, if is_free { Sense::CLICK } else { Sense::hover() });
    response.widget_info(|| {
        WidgetInfo::labeled(egui::Role::Note, true, format!("Label: {}", callout.lines.join("; ")))
    });
    let colour = pen.palette.tone(callout.tone);
    let is_pointed_at = is_free && response.hovered();
    let width = if is_pointed_at { 2.0 } else { 1.0 };
    pen.painter.rect(rect, 4.0, pen.palette.panel.gamma_multiply(0.94), (width, colour), StrokeKind::Inside);
    Icon::Mark(callout.tone).paint(pen.painter, rect.min + vec2(11.0, 11.0), colour);
    pen.painter.galley(rect.min + vec2(21.0, 4.0), galley, pen.palette.strong);
    if response.clicked() {
        cx.ask(Request::Isolate(callout.query.filter(|_| cx.isolated().is_none())));
    }
    callout.query.filter(|_| is_pointed_at)
}
