//! One line of the Source view.

use super::LINE_HEIGHT;
use super::lit::{Lit, LitLine};
use super::script::{Row, ShownScript, Target};
use crate::editor::{Command, Variant};
use crate::gui::focus::ScriptLine;
use crate::gui::icons::Icon;
use crate::gui::panels::why;
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, PAD, Palette};
use crate::gui::widgets::{self, Columns};
use eframe::egui::text::{CCursor, LayoutJob, TextFormat};
use eframe::egui::{
    Align, Color32, CursorIcon, FontId, Galley, Id, Pos2, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2,
};
use std::ops::Range;

const CODE: FontId = FontId::monospace(11.5);
const GUTTER: f32 = 52.0;
const OPENER_WIDTH: f32 = 18.0;
const TAB: &str = "  ";
/// The most of the view's width that a line's values take.
const VALUE_SHARE: f32 = 0.5;

/// What all rows share.
pub(super) struct Look<'a> {
    pub script: &'a ShownScript,
    pub lit: &'a Lit,
    pub variant: Option<&'a Variant>,
    /// Whether the values are from before the last edit.
    pub is_stale: bool,
}

/// A line's code as it is laid out, with the characters of each thing in it that can be clicked.
struct Code {
    job: LayoutJob,
    targets: Vec<(Range<usize>, Target)>,
}

/// The text of a number as it is tuned, if that is not as it is written.
fn tuned_text(cx: &Cx, usual_name: &str) -> Option<String> {
    let values = &cx.workspace.values;
    let id = values.registry().find_exact(why::name_in_use(cx, usual_name))?;
    Some(values.get(id)).filter(|value| **value != values.registry().get(id).default).map(ToString::to_string)
}

fn lay_out(cx: &Cx, look: &Look, row: &Row, plain: Color32, palette: &Palette) -> Code {
    let mut code = Code { job: LayoutJob::default(), targets: Vec::new() };
    let append = |job: &mut LayoutJob, text: &str, format: TextFormat| {
        let start = job.text.chars().count();
        job.append(&text.replace('\t', TAB), 0.0, format);
        start..job.text.chars().count()
    };
    let mut done = 0;
    for (span, target) in look.script.targets(cx, row) {
        if span.start < done {
            continue;
        }
        append(&mut code.job, &row.text[done..span.start], TextFormat::simple(CODE, plain));
        let written = &row.text[span.clone()];
        let chars = match &target {
            Target::Number(name) if let Some(tuned) = tuned_text(cx, name) => append(
                &mut code.job,
                &tuned,
                TextFormat { background: palette.accent, ..TextFormat::simple(CODE, palette.on_accent) },
            ),
            Target::Number(_) | Target::CVar(_) => {
                append(&mut code.job, written, TextFormat::simple(CODE, palette.accent))
            }
            Target::Signal(_) | Target::Variable(_) => {
                append(&mut code.job, written, TextFormat::simple(CODE, plain))
            }
        };
        code.targets.push((chars, target));
        done = span.end;
    }
    append(&mut code.job, &row.text[done..], TextFormat::simple(CODE, plain));
    code
}

/// Where some characters of a line are on the screen.
fn place_of(galley: &Galley, origin: Pos2, chars: &Range<usize>) -> Rect {
    let [left, right] =
        [chars.start, chars.end].map(|index| galley.pos_from_cursor(CCursor::new(index)).left());
    Rect::from_min_size(origin + vec2(left, 0.0), vec2(right - left, galley.size().y))
}

/// Underlines each test: whole if it held, and dashed if it failed.
fn mark_tests(ui: &Ui, galley: &Galley, origin: Pos2, lit: &LitLine) {
    let palette = theme::of(ui);
    let text = galley.text();
    let mut from = 0;
    for (code, holds) in &lit.tests {
        let Some(start) = text[from..].find(&**code).map(|byte| from + byte) else { continue };
        from = start + code.len();
        let rect = place_of(galley, origin, &(text[..start].chars().count()..text[..from].chars().count()));
        let ends = [rect.left_bottom(), rect.right_bottom()].map(|end| end + vec2(0.0, 1.0));
        match holds {
            true => _ = ui.painter().line_segment(ends, (1.5, palette.good)),
            false => {
                ui.painter().extend(eframe::egui::Shape::dashed_line(&ends, (1.5, palette.alarm), 3.0, 2.0))
            }
        }
    }
}

/// Shows the line's values at the right of the view, over the end of any code.
fn show_values(ui: &Ui, look: &Look, row: &Row, visible: Rect, fill: Color32) {
    let palette = theme::of(ui);
    let lit = look.lit.lines.get(&row.number);
    let other = look.variant.zip(look.lit.other_outcome(row.number));
    let most = visible.width() * VALUE_SHARE / if other.is_some() { 2.0 } else { 1.0 };
    let mut columns = Columns(visible.with_max_x(visible.right() - PAD - 4.0));
    // Takes the room for a text and for a mark before it, and returns the mark's place.
    let mut show = |text: &str, colour: Color32, mark_width: f32| {
        let width = ui.painter().layout_no_wrap(text.into(), theme::SMALL, colour).size().x.min(most) + 1.0;
        let place = columns.right(width + mark_width + PAD);
        ui.painter().rect_filled(place.with_max_x(place.right() + 1.0), 0.0, fill);
        widgets::text(ui, place.with_min_x(place.right() - width), Align::Max, text, theme::SMALL, colour);
        pos2(place.left() + PAD + 5.0, place.center().y)
    };
    if lit.is_some_and(|lit| !lit.outcome.is_empty()) || other.is_some() {
        ui.painter().rect_filled(visible.with_min_x(visible.right() - PAD - 4.0), 0.0, fill);
    }
    if let Some((variant, outcome)) = other {
        widgets::variant_tag(
            ui.painter(),
            palette,
            show(outcome, palette.variants[variant.slot], 17.0),
            variant,
        );
    }
    match lit.filter(|lit| !lit.outcome.is_empty()) {
        Some(lit) if look.is_stale => _ = show(&lit.outcome, palette.weak, 0.0),
        Some(LitLine { outcome, holds: Some(true), .. }) => {
            Icon::Tick.paint(ui.painter(), show(outcome, palette.good, 15.0), palette.good)
        }
        Some(LitLine { outcome, holds: Some(false), .. }) => {
            Icon::Close.paint(ui.painter(), show(outcome, palette.text, 15.0), palette.alarm)
        }
        Some(lit) => _ = show(&lit.outcome, palette.strong, 0.0),
        None => {}
    }
}

fn offer(ui: &Ui, cx: &mut Cx, id: Id, rect: Rect, target: Target) {
    let (name, help) = match &target {
        Target::Number(usual) | Target::CVar(usual) => {
            let name = why::name_in_use(cx, usual).to_owned();
            (name.clone(), format!("Tune it as {name}. The script is not changed until you write back"))
        }
        Target::Signal(name) => (format!("Plot {name}"), format!("Plot {name}")),
        Target::Variable(variable) => {
            (format!("Plot {}", variable.name), format!("Plot what this script gives {}", variable.name))
        }
    };
    let response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
    widgets::focus_ring(ui, &response);
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    if response.hovered() {
        ui.painter().rect_stroke(
            rect.expand(1.0),
            2.0,
            (1.0, theme::of(ui).accent),
            eframe::egui::StrokeKind::Outside,
        );
    }
    if !response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(help).clicked() {
        return;
    }
    match target {
        Target::Number(_) | Target::CVar(_) => cx.ask(Request::PickNumber(name)),
        Target::Signal(name) => cx.ask(Request::Plot(name)),
        Target::Variable(variable) => {
            cx.ask(Request::Plot(variable.signal_name()));
            cx.ask(Command::PlotVariable(variable));
        }
    }
}

/// Tells in full what a line did, since its row may cut that short.
fn tell(ui: &mut Ui, look: &Look, row: &Row, lit: &LitLine) {
    ui.strong(&lit.outcome);
    for detail in lit.details.iter().filter(|_| lit.details.len() > 1) {
        ui.label(detail);
    }
    if let Some((variant, outcome)) = look.variant.zip(look.lit.other_outcome(row.number)) {
        ui.label(format!("Variant {}: {outcome}", variant.letter()));
    }
}

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, look: &Look, row: &Row) {
    let palette = theme::of(ui);
    let lit = look.lit.lines.get(&row.number);
    let line = ScriptLine { file: look.script.path().into(), line: row.number };
    let is_picked = cx.focus.picked_line.as_ref() == Some(&line);
    let Code { job, targets } =
        lay_out(cx, look, row, if lit.is_some() { palette.strong } else { palette.weak }, palette);
    let galley = ui.painter().layout_job(job);
    let room = if lit.is_some() { ui.clip_rect().width() * VALUE_SHARE } else { PAD };
    let (rect, _) = ui.allocate_exact_size(
        vec2((GUTTER + galley.size().x + room).max(ui.available_width()), LINE_HEIGHT),
        Sense::hover(),
    );
    let visible = Rect::from_x_y_ranges(ui.clip_rect().x_range(), rect.y_range());
    let id = Id::unique(("source line", row.number));
    let response = ui.interact(visible, id, Sense::CLICK);
    let outcome = lit.map_or("did not run".into(), |lit| format!("ran {}", lit.outcome));
    response.widget_info(|| {
        WidgetInfo::selected(
            Role::Button,
            true,
            is_picked,
            format!("Line {}, {}", row.number, outcome.trim()),
        )
    });
    let fill = match lit {
        _ if is_picked => palette.wash(palette.accent),
        Some(_) => palette.raised,
        None => palette.panel,
    };
    ui.painter().rect_filled(visible, 0.0, fill);
    if lit.is_some() {
        ui.painter().rect_filled(
            visible.with_max_x(visible.left() + 3.0),
            0.0,
            if look.is_stale { palette.weak } else { palette.accent },
        );
    }
    let origin = pos2(rect.left() + GUTTER, rect.center().y - galley.size().y / 2.0);
    ui.painter().galley(origin, galley.clone(), palette.text);
    if let Some(lit) = lit.filter(|_| !look.is_stale) {
        mark_tests(ui, &galley, origin, lit);
    }
    // The edge between two rows belongs to the lower one.
    let own_area = visible.with_max_y(visible.bottom() - 0.1);
    // A long line's values lie over its end, so they give way to the pointer. The tooltip then has them.
    let is_long = origin.x + galley.size().x > visible.right() - visible.width() * VALUE_SHARE;
    let is_on_code = ui.rect_contains_pointer(own_area.with_max_x(origin.x + galley.size().x));
    if !(is_long && is_on_code) {
        show_values(ui, look, row, visible, fill);
    }
    for (place, (chars, target)) in targets.into_iter().enumerate() {
        let rect = place_of(&galley, origin, &chars);
        offer(ui, cx, Id::unique(("source target", row.number, place)), rect, target);
    }
    let gutter = rect.with_max_x(rect.left() + GUTTER - PAD);
    widgets::text(ui, gutter, Align::Max, &row.number.to_string(), CODE, palette.weak);
    if cx.workspace.playback.abilities().replays && (is_picked || ui.rect_contains_pointer(own_area)) {
        show_opener(ui, cx, &line, gutter.with_max_x(gutter.left() + OPENER_WIDTH));
    }
    if let Some(lit) = lit.filter(|lit| !lit.outcome.is_empty()) {
        response.clone().on_hover_ui_at_pointer(|ui| tell(ui, look, row, lit));
    }
    if response.clicked() {
        cx.ask(Request::PickLine(Some(line).filter(|_| !is_picked)));
    }
}

/// Shows the button that opens a line in the user's editor.
fn show_opener(ui: &Ui, cx: &mut Cx, line: &ScriptLine, rect: Rect) {
    let palette = theme::of(ui);
    let help = format!("Open line {} in your editor", line.line);
    let response = ui.interact(rect, Id::unique(("source opener", line.line)), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Link, true, &help));
    let colour = if response.hovered() { palette.accent } else { palette.text };
    ui.painter().arrow(rect.center() + vec2(-2.0, 4.0), vec2(8.0, -8.0), (1.4, colour));
    if response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(help).clicked() {
        cx.ask(Command::OpenLine { file: line.file.clone(), line: line.line });
    }
}
