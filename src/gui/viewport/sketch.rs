//! The actor's drawing of its values, and the handles on it that set them.

use super::labels::Room;
use super::pen::{Pen, Style};
use super::{Layers, overlays};
use crate::actor::{Handle, Sketch};
use crate::cvar::{Kind, Registry, Value};
use crate::editor::{Command, TransportCommand};
use crate::gui::focus::Viewpoint;
use crate::gui::request::Cx;
use crate::gui::theme;
use eframe::egui::{Color32, CursorIcon, Id, Rect, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};
use glam::{DVec2, DVec3};

/// A drag along a handle's first axis that is shorter than this, in points, is a slip of the hand.
const SLIP: f32 = 10.0;

/// A drag in progress.
pub(super) struct Drag {
    /// The handle as it was at the start.
    handle: Handle,
    /// How far one unit of each of its axes goes on the screen.
    axes: [Vec2; 2],
}

impl Drag {
    /// How far along each axis a move on the screen goes.
    fn amounts(&self, moved: Vec2) -> DVec2 {
        let [a, b] = self.axes;
        let cross = |p: Vec2, q: Vec2| p.rot90().dot(q);
        let along = |axis: Vec2| moved.dot(axis) / axis.length_sq().max(1e-9);
        let (first, second) = if b == Vec2::ZERO {
            (along(a), 0.0)
        } else if cross(a.normalized(), b.normalized()).abs() < 0.3 {
            // Seen along the first axis, the two cannot be told apart.
            (0.0, along(b))
        } else {
            let first = cross(moved, b) / cross(a, b);
            (if (a * first).length() < SLIP { 0.0 } else { first }, cross(a, moved) / cross(a, b))
        };
        DVec2::new(first.into(), second.into())
    }

    /// Sets the CVars, each within its limits, but for any that the user's own have shadowed.
    fn command(&self, moved: Vec2, registry: &Registry) -> Command {
        let setting = |(name, number): (&str, f64)| {
            let id = registry.find_exact(name).filter(|id| registry.is_built_in(*id))?;
            let Kind::Float(bounds) = &registry.get(id).kind else { return None };
            Some((id, Value::Float(number.max(*bounds.limits.start()).min(*bounds.limits.end()))))
        };
        Command::SetAll((self.handle.values)(self.amounts(moved)).into_iter().filter_map(setting).collect())
    }
}

/// The sketch of the run on show, if its overlay is on.
pub(super) fn shown(cx: &Cx, layers: &Layers) -> Option<Sketch> {
    let playback = &cx.workspace.playback;
    let overlay = playback.run().catalog.overlays.iter().find(|overlay| overlay.is_sketch);
    let is_shown = overlays::is_shown(layers, overlay) && cx.isolated().is_none();
    let sketch = is_shown.then(|| playback.sketch(&cx.workspace.values))??;
    // In play it keeps out of the way, most of all in the player's own view.
    Some(match (playback.transport.is_playing, cx.focus.viewpoint) {
        (true, Viewpoint::Camera) => Sketch { spot: sketch.spot, ..Sketch::default() },
        (true, _) if playback.abilities().takes_keys => {
            Sketch { labels: Vec::new(), handles: Vec::new(), ..sketch }
        }
        _ => sketch,
    })
}

pub(super) fn draw(pen: &Pen, sketch: &Sketch) {
    let spot = sketch.spot.iter().map(|point| point.as_vec3());
    pen.fill(spot, Color32::from_black_alpha(90), Stroke::new(1.5, pen.palette.strong));
    for line in &sketch.lines {
        let style = Style::plain(if line.is_dashed { 1.6 } else { 2.2 }, pen.palette.tone(line.tone));
        for ends in line.points.windows(2).step_by(if line.is_dashed { 2 } else { 1 }) {
            pen.line(ends[0].as_vec3(), ends[1].as_vec3(), style);
        }
    }
}

pub(super) fn show_labels(ui: &Ui, pen: &Pen, sketch: &Sketch, room: &mut Room) {
    let handles = sketch.handles.iter().filter_map(|handle| pen.lens.point(handle.at.as_vec3()));
    for at in handles {
        room.take_best([(Rect::from_center_size(at, Vec2::splat(12.0)), 0.0)]);
    }
    for line in &sketch.lines {
        let points: Vec<_> = line.points.iter().filter_map(|point| pen.lens.point(point.as_vec3())).collect();
        room.keep_in_sight(Rect::from_points(&points));
    }
    for (point, tone, text) in &sketch.labels {
        let Some(anchor) = pen.lens.point(point.as_vec3()).filter(|at| pen.lens.rect.contains(*at)) else {
            continue;
        };
        let colour = pen.palette.tone(*tone);
        let galley = pen.painter.layout_no_wrap(text.clone(), theme::SMALL, colour);
        let Some(rect) = room.take_near(anchor, galley.size() + vec2(10.0, 4.0)) else { continue };
        room.add_leader(anchor, rect, colour.gamma_multiply(0.6));
        pen.painter.rect_filled(rect, 4.0, pen.palette.panel);
        pen.painter.galley(rect.min + vec2(5.0, 2.0), galley, colour);
        ui.interact(rect, Id::unique(("sketch", text, *tone as u8)), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    }
}

pub(super) fn show_handles(ui: &Ui, cx: &mut Cx, pen: &Pen, sketch: Sketch, drag: &mut Option<Drag>) {
    for handle in sketch.handles {
        let on_screen = |offset: DVec3| pen.lens.point((handle.at + offset).as_vec3());
        let Some(at) = on_screen(DVec3::ZERO) else { continue };
        let rect = Rect::from_center_size(at, Vec2::splat(22.0)).intersect(pen.lens.rect);
        let response = ui.interact(rect, Id::unique(("sketch", handle.name)), Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{} handle", handle.name)));
        let radius = if response.hovered() || response.dragged() { 7.5 } else { 5.5 };
        pen.painter.circle(at, radius, pen.palette.good, (1.5, pen.palette.strong));
        let help = handle.help;
        if response.drag_started() {
            // Measured over 10 cm, which perspective hardly bends.
            let axis = |axis: DVec3| {
                let further = on_screen(axis.normalize_or_zero() * 10.0).unwrap_or(at);
                (further - at) * axis.length() as f32 / 10.0
            };
            *drag = Some(Drag { axes: handle.axes.map(axis), handle });
            cx.ask(TransportCommand::Pause);
        }
        let moved = response.total_drag_delta().filter(|moved| response.dragged() && *moved != Vec2::ZERO);
        if let Some((drag, moved)) = drag.as_ref().zip(moved) {
            cx.ask(drag.command(moved, cx.workspace.values.registry()));
        }
        response.on_hover_cursor(CursorIcon::Grab).on_hover_text(help);
    }
}
