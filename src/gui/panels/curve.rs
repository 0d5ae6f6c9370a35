//! A curve: its thumbnail in a CVar's row, and its editor.

use crate::cvar::{CVarId, Curve, Declaration, Kind};
use crate::editor::Command;
use crate::gui::icons::Icon;
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, PAD, ROW};
use crate::gui::widgets;
use eframe::egui::{
    Align, Align2, Color32, CursorIcon, Id, Pos2, Rect, Response, Role, Sense, Shape, Ui, Vec2, WidgetInfo,
    pos2, vec2,
};

pub(super) const EDITOR_HEIGHT: f32 = 250.0;

/// The inputs and the values that are in view, each from low to high.
#[derive(Clone, Copy, Default)]
struct Axes([[f64; 2]; 2]);

impl Axes {
    /// Wide enough for the CVar's range, its default and its keys.
    fn around(cvar: &Declaration, curve: &Curve) -> Self {
        let range = match &cvar.kind {
            Kind::Curve { bounds, .. } => vec![*bounds.slider.start(), *bounds.slider.end()],
            _ => Vec::new(),
        };
        Self::holding(&[curve, cvar.default.curve().unwrap_or(curve)], &range)
    }

    fn holding(curves: &[&Curve], values: &[f64]) -> Self {
        let span = |part: usize, more: &[f64]| {
            let keys = curves.iter().flat_map(|curve| curve.keys()).map(|key| key[part]);
            let numbers = keys.chain(more.iter().map(|n| n.clamp(-1e15, 1e15)));
            let [low, high] = numbers.fold([f64::MAX, f64::MIN], |[low, high], n| [low.min(n), high.max(n)]);
            [low, if high > low { high } else { low + 1.0 }]
        };
        Self([span(0, &[]), span(1, values)])
    }

    fn place(self, key: [f64; 2], rect: Rect) -> Pos2 {
        let [x, y] = [0, 1].map(|n| ((key[n] - self.0[n][0]) / (self.0[n][1] - self.0[n][0])) as f32);
        rect.lerp_inside(vec2(x.clamp(0.0, 1.0), 1.0 - y.clamp(0.0, 1.0)))
    }

    /// The key at a place, with no more digits than a hand can mean.
    fn key(self, place: Pos2, rect: Rect) -> [f64; 2] {
        let share = (rect.clamp(place) - rect.min) / rect.size();
        [(0, share.x), (1, 1.0 - share.y)].map(|(n, share)| {
            let [low, high] = self.0[n];
            let decimals = (2.0 - (high - low).log10()).ceil().clamp(0.0, 12.0) as usize;
            let number = low + (high - low) * f64::from(share);
            crate::text::rounded(number, decimals).parse().unwrap_or(number).clamp(low, high)
        })
    }

    fn line(self, curve: &Curve, rect: Rect) -> Vec<Pos2> {
        let [first, last] = self.0[0].map(|x| [x, curve.at(x)]);
        let mut points: Vec<_> =
            [&[first], curve.keys(), &[last]].concat().iter().map(|key| self.place(*key, rect)).collect();
        points.dedup();
        points
    }
}

/// Draws one of several curves, on axes that they share.
pub(super) fn paint_among(ui: &Ui, curve: &Curve, all: &[&Curve], rect: Rect, colour: Color32) {
    ui.painter().rect_filled(rect, 2.0, theme::of(ui).sunken);
    ui.painter().line(Axes::holding(all, &[]).line(curve, rect.shrink(2.0)), (1.3, colour));
}

/// A button that shows the curve's shape.
pub(super) fn thumbnail(ui: &mut Ui, cvar: &Declaration, curve: &Curve) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW - 4.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &cvar.name));
    let palette = theme::of(ui);
    let mut columns = widgets::Columns(rect);
    let plot = columns.left(56.0);
    ui.painter().rect_filled(plot, 3.0, if response.hovered() { palette.hovered } else { palette.sunken });
    ui.painter().line(Axes::around(cvar, curve).line(curve, plot.shrink(3.0)), (1.5, palette.accent));
    columns.left(6.0);
    let colour = if response.hovered() { palette.strong } else { palette.weak };
    widgets::text(ui, columns.0, Align::Min, "Edit the curve", theme::SMALL, colour);
    response
}

/// Shows the editor of a curve. Returns whether it stays open.
pub(super) fn editor(ui: &mut Ui, cx: &mut Cx, id: CVarId) -> bool {
    let values = &cx.workspace.values;
    let palette = theme::of(ui);
    let cvar = values.registry().get(id);
    let Some(curve) = values.get(id).curve() else { return false };
    let mut columns = widgets::heading(ui, &cvar.name);
    let close = &mut widgets::cell(ui, columns.right(ROW - 2.0), Id::unique("close the curve"));
    let is_closed = widgets::icon_button(close, Icon::Close, "Close the curve", false).clicked();

    let mut area = ui.available_rect_before_wrap().shrink2(vec2(PAD, 2.0));
    let mut cut = |height: f32| {
        let strip;
        (area, strip) = area.split_top_bottom_at_y(area.bottom() - height);
        strip
    };
    let hint = cut(18.0);
    let field = cut(ROW);
    let foot = cut(18.0);
    let help = "Drag a key. Double-click adds one; right-click removes it";
    widgets::text(ui, hint, Align::Min, help, theme::SMALL, palette.weak);
    let field = &mut widgets::cell(ui, field, Id::unique(("curve text", id)));
    let (_, typed) = widgets::typed(field, &format!("{} value", cvar.name), &curve.to_string(), Align::Min);
    if let Some(text) = typed {
        cx.ask(Command::SetTyped(id, text));
    }

    // Axes that followed a dragged key would move it from under the pointer.
    let memory = Id::unique(("curve axes", id));
    let is_held = ui.input(|input| input.pointer.any_down());
    let axes = ui
        .data(|data| data.get_temp(memory))
        .filter(|_| is_held)
        .unwrap_or_else(|| Axes::around(cvar, curve));
    ui.data_mut(|data| data.insert_temp(memory, axes));
    let frame = area.with_min_x(area.left() + 32.0);
    let plot = frame.shrink(8.0);
    ui.painter().rect_filled(frame, 4.0, palette.sunken);
    paint_axes(ui, axes, plot, foot);
    if let Some(default) = cvar.default.curve().filter(|default| *default != curve) {
        ui.painter().extend(Shape::dashed_line(&axes.line(default, plot), (1.0, palette.weak), 4.0, 4.0));
    }
    ui.painter().line(axes.line(curve, plot), (2.0, palette.accent));
    if let Some((name, input)) = live_input(cx, cvar) {
        let place = axes.place([input, curve.at(input)], plot);
        ui.painter().vline(place.x, plot.y_range(), (1.0, palette.good));
        ui.painter().circle_filled(place, 3.5, palette.good);
        let text = format!("{name} {} gives {}", widgets::number(input), widgets::number(curve.at(input)));
        let middle = plot.shrink2(vec2(24.0, 0.0)).x_range();
        let place = Rect::from_x_y_ranges(middle, foot.y_range());
        widgets::text(ui, place, Align::Center, &text, theme::SMALL, palette.good);
        ui.interact(place, Id::unique("curve input"), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
    }
    match edit_keys(ui, curve, axes, plot) {
        Some(Ok(edited)) => cx.ask(Command::Set(id, edited.into())),
        Some(Err(cause)) => cx.ask(Request::Refuse(cause)),
        None => {}
    }
    !is_closed
}

/// The signal that the curve reads, and its value at the playhead.
fn live_input<'a>(cx: &Cx, cvar: &'a Declaration) -> Option<(&'a str, f64)> {
    let Kind::Curve { input, .. } = &cvar.kind else { return None };
    let run = cx.workspace.playback.run();
    let tick = cx.workspace.playback.tick();
    Some((input, run.signals[run.catalog.signal(input)?].get(tick)?.into()))
}

fn paint_axes(ui: &Ui, Axes([inputs, values]): Axes, plot: Rect, foot: Rect) {
    let palette = theme::of(ui);
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let place = plot.lerp_inside(Vec2::splat(share));
        ui.painter().vline(place.x, plot.y_range(), (1.0, palette.line));
        ui.painter().hline(plot.x_range(), place.y, (1.0, palette.line));
    }
    for (place, anchor, number) in [
        (pos2(plot.left(), foot.center().y), Align2::LEFT_CENTER, inputs[0]),
        (pos2(plot.right(), foot.center().y), Align2::RIGHT_CENTER, inputs[1]),
        (plot.left_bottom() - vec2(12.0, 0.0), Align2::RIGHT_CENTER, values[0]),
        (plot.left_top() - vec2(12.0, 0.0), Align2::RIGHT_CENTER, values[1]),
    ] {
        ui.painter().text(place, anchor, widgets::number(number), theme::SMALL, palette.weak);
    }
}

/// Shows the keys. Returns the curve that the pointer has made, if it has changed one.
fn edit_keys(ui: &Ui, curve: &Curve, axes: Axes, plot: Rect) -> Option<Result<Curve, String>> {
    let palette = theme::of(ui);
    let keys = curve.keys();
    let background = ui.interact(plot.expand(8.0), Id::unique("curve"), Sense::CLICK);
    background.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Curve"));
    let added = background
        .interact_pointer_pos()
        .filter(|_| background.double_clicked())
        .map(|at| axes.key(at, plot));
    let mut edited =
        added.map(|key| curve.edited(|keys| keys.insert(keys.partition_point(|[x, _]| *x < key[0]), key)));
    for (index, key) in keys.iter().enumerate() {
        let place = axes.place(*key, plot);
        let handle = Rect::from_center_size(place, Vec2::splat(16.0));
        let response = ui.interact(handle, Id::unique(("curve key", index)), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Key {}", index + 1)));
        let radius = if response.hovered() || response.dragged() { 6.0 } else { 4.5 };
        ui.painter().circle(place, radius, palette.panel, (2.0, palette.strong));
        if response.secondary_clicked() {
            edited = Some(curve.edited(|keys| _ = keys.remove(index)));
        } else if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            let [x, y] = axes.key(pointer, plot);
            // A key stays between its neighbours.
            let fits = keys[..index].iter().all(|other| other[0] < x)
                && keys[index + 1..].iter().all(|other| other[0] > x);
            edited = Some(curve.edited(|keys| keys[index] = [if fits { x } else { key[0] }, y]));
        }
        response.on_hover_cursor(CursorIcon::Grab).on_hover_text(format!(
            "Key {}: {} gives {}",
            index + 1,
            key[0],
            key[1]
        ));
    }
    edited.filter(|edited| edited.as_ref() != Ok(curve))
}
