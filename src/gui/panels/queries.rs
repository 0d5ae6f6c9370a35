//! Every cast of the tick at the playhead.

use super::why;
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::{Query, RuleId, Run, Verdict};
use crate::text::rounded;
use eframe::egui::{Align, ScrollArea, Sense, Ui};
use glam::Vec3;

pub(in crate::gui) fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Missed => "missed",
        Verdict::Filtered => "dropped",
        Verdict::Accepted => "accepted",
        Verdict::Hit => "hit",
        Verdict::Blocked => "accepted, blocks",
    }
}

/// Lists the tick's queries. `pointed` is the one whose label in the viewport is under the pointer.
pub(in crate::gui) fn show(ui: &mut Ui, cx: &mut Cx, pointed: Option<usize>) {
    let playback = &cx.workspace.playback;
    let queries = playback.run().queries(playback.tick());
    if queries.is_empty() {
        return widgets::hint(ui, "Nothing was cast on this tick. Step to one where the actor moves.");
    }
    ScrollArea::vertical().id_salt("queries").auto_shrink(false).show(ui, |ui| {
        for (index, query) in queries.iter().enumerate() {
            let is_isolated = cx.isolated() == Some(index);
            let verdict = verdict_name(query.verdict);
            let title = why::title(playback.run(), &query.why);
            let row = widgets::row(ui, ROW, Sense::click(), is_isolated || pointed == Some(index), || {
                format!("{title}, {verdict}")
            });
            if pointed == Some(index) {
                row.scroll_to_me(Some(Align::Min));
            }
            why::headline(ui, Columns::of(&row).0, query.verdict.tone(), &title, verdict);
            if row.on_hover_text("Show this query alone, with its numbers").clicked() {
                cx.ask(Request::Isolate((!is_isolated).then_some(index)));
            }
            widgets::padded(ui, |ui| why::explain(ui, cx, &query.why, playback.tick()));
            if is_isolated {
                show_numbers(ui, query, playback.run());
            }
        }
    });
}

fn show_numbers(ui: &mut Ui, query: &Query<RuleId>, run: &Run) {
    let space = run.conditions.space();
    let names = &run.names;
    let unit = space.unit;
    let parts = |vector: Vec3, decimals, between| {
        let numbers = space.axes.directions().iter().map(|axis| axis.dot(vector) + 0.0);
        numbers.map(|n| rounded(n.into(), decimals)).collect::<Vec<_>>().join(between)
    };
    let lengths = |vector_cm: Vec3, between| parts(vector_cm / space.cm_per_unit, space.decimals(), between);
    let point = |point_cm: Vec3| lengths(point_cm, ", ") + " " + unit;
    let shape = query.shape.map_or("Ray".into(), |(form, size, yaw_deg)| {
        let mut text = format!("{form:?} {} {unit}", lengths(size, " × ").replace('-', ""));
        let tilt_deg = query.tilt.length().to_degrees();
        if !space.is_flat() {
            // Left-handed axes count a turn the other way.
            let sense = space.axes.yaw(90.0).z.signum();
            text += &format!(", yaw {} deg", rounded((sense * yaw_deg + 0.0).into(), 0));
        }
        if tilt_deg >= 0.5 {
            text += &format!(", tilted {} deg", rounded(tilt_deg.into(), 0));
        }
        text
    });
    let mut facts = vec![("Shape", shape), ("From", point(query.from)), ("To", point(query.to))];
    if let Some(hit) = query.hit {
        facts.extend([
            ("Hit", names.get(hit.body.0 as usize).cloned().unwrap_or_default()),
            ("At", point(hit.point)),
            ("Distance", widgets::measured(Some((hit.distance_cm / space.cm_per_unit).into()), unit)),
            ("Normal", parts(hit.normal, 2, ", ")),
        ]);
    }
    let palette = theme::of(ui);
    for (name, value) in facts {
        let mut columns =
            Columns::of(&widgets::row(ui, 18.0, Sense::hover(), false, || format!("{name}: {value}")));
        widgets::text(ui, columns.left(60.0), Align::Min, name, theme::SMALL, palette.weak);
        widgets::text(ui, columns.0, Align::Min, &value, theme::SMALL, palette.strong);
    }
    ui.add_space(theme::PAD);
}
