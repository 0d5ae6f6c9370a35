//! The one label that speaks for a tick. Every other hit is a mark until it is pointed at.

use super::labels::Room;
use super::pen::{self, Pen};
use super::{Layers, casts, gauge, overlays};
use crate::gui::icons::Icon;
use crate::gui::panels::{queries::verdict_name, why};
use crate::gui::request::{Cx, Request};
use crate::gui::{theme, widgets};
use crate::record::{Gauge, Query, RuleId, Run, Tone, Verdict};
use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{self, Id, Pos2, Rect, Sense, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

/// The most marks of one tick that can be pointed at.
const MAX_MARKS: usize = 12;
const MARK_SIZE: f32 = 18.0;
/// The most gauges that belong to no query and are told of on one tick.
const MAX_LOOSE_GAUGES: usize = 2;

/// Something that a label could tell of: a query, or a gauge that belongs to none.
struct Subject<'a> {
    /// Where its mark is.
    at: Pos2,
    tone: Tone,
    rule: RuleId,
    /// A heading, then the deciding numbers.
    lines: Vec<String>,
    gauges: Vec<&'a Gauge<RuleId>>,
    /// Its place among the queries of the tick at the playhead, if it is one of those.
    query: Option<usize>,
}

/// A label whose lines have been drawn, and which waits for its place.
pub(super) struct Callout {
    anchor: Pos2,
    tone: Tone,
    lines: Vec<String>,
    query: Option<usize>,
    /// Whether it speaks because its mark is under the pointer.
    is_pointed_at: bool,
    /// What it should not cover.
    in_sight: Vec<Rect>,
}

fn heading(run: &Run, query: &Query<RuleId>) -> String {
    let body =
        query.hit.filter(|_| run.catalog.judges_hits()).and_then(|hit| run.names.get(hit.body.0 as usize));
    let body = body.filter(|name| !name.is_empty());
    let on = body.map(|name| format!(" ({})", crate::text::excerpt(name))).unwrap_or_default();
    format!("{}{on}: {}", why::title(run, &query.why).replace(':', ","), verdict_name(query.verdict))
}

/// The queries of a tick that have something to say, the gravest first.
fn query_subjects<'a>(cx: &Cx<'a>, pen: &Pen, layers: &Layers, tick: usize) -> Vec<Subject<'a>> {
    let run = cx.workspace.playback.run();
    let queries = casts::shown_on(cx, layers, tick);
    let mut subjects = Vec::new();
    let mut told = Vec::new();
    for (index, query) in queries.iter().rev() {
        let gauges: Vec<_> =
            run.gauges(tick).iter().filter(|gauge| gauge.query == Some(*index as u32)).collect();
        // A move that slides is swept again, and a plain ray says all there is by its mark.
        let is_telling = !gauges.is_empty() || query.shape.is_some() && query.verdict != Verdict::Missed;
        let topic = (query.why.rule, query.why.body);
        // Of a line that casts in a loop, the first hit is the one that the rest come of.
        let is_earlier = |(other_index, other): &(usize, &Query<RuleId>)| {
            other_index < index && other.hit.is_some() && other.why.cause == query.why.cause
        };
        let is_repeat = told.contains(&topic) || query.why.cause.is_some() && queries.iter().any(is_earlier);
        if is_repeat || !(is_telling || cx.isolated().is_some()) || told.len() >= MAX_MARKS {
            continue;
        }
        told.push(topic);
        let Some(at) = pen.lens.point(query.hit.map_or(query.stop(), |hit| hit.point)) else { continue };
        let numbers = gauges.iter().map(|gauge| run.sentence(&gauge.why));
        let cause = run
            .cause(&query.why)
            .map(|point| format!("{}, at {}", run.sentence(&query.why), point.location()));
        subjects.push(Subject {
            at,
            tone: query.verdict.tone(),
            rule: query.why.rule,
            lines: [heading(run, query)].into_iter().chain(numbers).chain(cause).collect(),
            gauges,
            query: (tick == cx.workspace.playback.tick()).then_some(*index),
        });
    }
    subjects
}

fn gauge_subjects<'a>(cx: &Cx<'a>, pen: &Pen) -> Vec<Subject<'a>> {
    let run = cx.workspace.playback.run();
    let loose = run.gauges(cx.workspace.playback.tick()).iter().filter(|gauge| gauge.query.is_none());
    let subject = |gauge: &'a Gauge<RuleId>| {
        let [_, measured, _] = gauge.points()?;
        Some(Subject {
            at: pen.lens.point(measured)?,
            tone: run.rule(&gauge.why).tone,
            rule: gauge.why.rule,
            lines: vec![widgets::sentence_case(&run.sentence(&gauge.why))],
            gauges: vec![gauge],
            query: None,
        })
    };
    loose.filter(|_| cx.isolated().is_none()).take(MAX_LOOSE_GAUGES).filter_map(subject).collect()
}

/// The index of the subject that speaks unless another is pointed at: that of the event which was clicked, or else
/// the gravest. Among equals, one that raises an event comes before one that goes on.
fn first_speaker(cx: &Cx, subjects: &[Subject]) -> Option<usize> {
    let run = cx.workspace.playback.run();
    let tick = cx.workspace.playback.tick();
    let events = run.folds[run.folds.partition_point(|fold| fold.first.tick < tick)..].iter();
    let rank = |subject: &Subject| {
        let is_picked = cx.focus.picked_event == Some((tick, subject.rule));
        let is_event = events
            .clone()
            .take_while(|fold| fold.first.tick == tick)
            .any(|fold| fold.first.why.rule == subject.rule);
        (is_picked, subject.tone, is_event)
    };
    (0..subjects.len()).rev().max_by_key(|index| rank(&subjects[*index]))
}

/// While the run plays, an event that has just happened speaks for long enough to be read.
fn lingering<'a>(cx: &Cx<'a>, pen: &Pen, layers: &Layers) -> Option<Subject<'a>> {
    let recent = casts::recent(cx, layers).into_iter().filter(|_| cx.workspace.playback.transport.is_playing);
    let (tick, query) = recent.rev().max_by_key(|(_, query)| query.verdict.tone())?;
    query_subjects(cx, pen, layers, tick).into_iter().find(|subject| subject.rule == query.why.rule)
}

/// Lets the marks be pointed at. Returns the index of the one that is.
fn pointed_mark(ui: &Ui, cx: &Cx, subjects: &[Subject]) -> Option<usize> {
    let mut distances = Vec::new();
    for (index, subject) in subjects.iter().enumerate() {
        let rect = Rect::from_center_size(subject.at, Vec2::splat(MARK_SIZE));
        let response = ui.interact(rect, Id::unique(("mark", index)), Sense::hover());
        response.widget_info(|| {
            WidgetInfo::labeled(egui::Role::Note, true, format!("Mark of {}", subject.lines[0]))
        });
        let pointer =
            ui.ctx().pointer_hover_pos().filter(|_| response.contains_pointer() && !cx.focus.is_picture);
        distances.extend(pointer.map(|pointer| (index, pointer.distance(subject.at))));
    }
    distances.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

impl Callout {
    /// Chooses what speaks, and draws its dimension lines. Text must be drawn after this, to lie over those.
    pub fn begin(ui: &Ui, cx: &Cx, pen: &Pen, layers: &Layers) -> Option<Self> {
        if !overlays::is_shown(layers, Some(&overlays::labels_overlay())) {
            return None;
        }
        let mut subjects = query_subjects(cx, pen, layers, cx.workspace.playback.tick());
        for loose in gauge_subjects(cx, pen) {
            Icon::Mark(loose.tone).paint(pen.painter, loose.at, pen.palette.tone(loose.tone));
            subjects.push(loose);
        }
        subjects.retain(|subject| pen.lens.rect.contains(subject.at));
        let pointed = pointed_mark(ui, cx, &subjects);
        let current =
            pointed.or_else(|| first_speaker(cx, &subjects)).map(|index| subjects.swap_remove(index));
        let is_grave_enough = |past: &Subject| {
            pointed.is_none()
                && pen.lens.rect.contains(past.at)
                && current.as_ref().is_none_or(|now| now.tone <= past.tone)
        };
        let speaker = lingering(cx, pen, layers).filter(is_grave_enough).or(current)?;

        let mut anchor = speaker.at;
        let mut in_sight: Vec<_> =
            subjects.iter().map(|other| Rect::from_center_size(other.at, Vec2::splat(MARK_SIZE))).collect();
        let mut offset = 16.0;
        for measured in &speaker.gauges {
            let Some(ends) = gauge::draw(pen, measured, offset, pen.palette.tone(speaker.tone)) else {
                continue;
            };
            offset += 26.0;
            in_sight.push(Rect::from_points(&ends).expand(12.0));
            anchor = Some(ends[0].lerp(ends[1], 0.5))
                .filter(|middle| pen.lens.rect.contains(*middle))
                .unwrap_or(anchor);
        }
        let shapes =
            casts::shown(cx, layers).into_iter().filter_map(|(_, query)| query.shape_at(query.stop()));
        in_sight.extend(shapes.map(|shape| Rect::from_points(&pen.silhouette(pen::extremes(&shape)))));
        let Subject { tone, lines, query, .. } = speaker;
        Some(Self { anchor, tone, lines, query, is_pointed_at: pointed.is_some(), in_sight })
    }

    /// Shows the label where there is room. Returns its query if the pointer is over it or its mark.
    pub fn finish(self, ui: &Ui, cx: &mut Cx, pen: &Pen, room: &mut Room) -> Option<usize> {
        let palette = pen.palette;
        let mut job = LayoutJob::default();
        job.wrap.max_width = (pen.lens.rect.width() - 50.0).min(330.0);
        for (index, line) in self.lines.iter().enumerate() {
            match index {
                0 => job.append(line, 0.0, TextFormat::simple(theme::bold(11.5), palette.strong)),
                _ => job.append(&format!("\n{line}"), 0.0, TextFormat::simple(theme::BODY, palette.strong)),
            }
        }
        let galley = pen.painter.layout_job(job);
        for subject in &self.in_sight {
            room.keep_in_sight(*subject);
        }
        let rect = room.take_near(self.anchor, galley.size() + vec2(28.0, 8.0))?;
        let colour = palette.tone(self.tone);
        room.add_leader(self.anchor, rect, colour);

        // While the mouse aims, a click belongs to the game.
        let is_free = self.query.is_some() && !cx.workspace.playback.abilities().takes_keys;
        let sense = if is_free && !self.is_pointed_at { Sense::CLICK } else { Sense::hover() };
        let response = ui.interact(rect, Id::unique("callout"), sense);
        response.widget_info(|| {
            WidgetInfo::labeled(egui::Role::Note, true, format!("Label: {}", self.lines.join("; ")))
        });
        let is_pointed_at = is_free && (response.hovered() || self.is_pointed_at);
        let width = if is_pointed_at { 2.0 } else { 1.0 };
        pen.painter.rect(rect, 4.0, palette.panel, (width, colour), StrokeKind::Inside);
        Icon::Mark(self.tone).paint(pen.painter, rect.min + vec2(11.0, 11.0), colour);
        pen.painter.galley(rect.min + vec2(21.0, 4.0), galley, palette.strong);
        if response.clicked() {
            cx.ask(Request::Isolate(self.query.filter(|_| cx.isolated().is_none())));
        }
        self.query.filter(|_| is_pointed_at)
    }
}
