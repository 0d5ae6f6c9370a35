//! Arrows that move the selection.

use super::overlays::Pen;
use crate::editor::Command;
use crate::gui::request::{Cx, Selection};
use crate::gui::theme;
use crate::run::Scene;
use crate::scene::Slot;
use eframe::egui::{Align2, CursorIcon, Id, Rect, Role, Sense, Ui, Vec2, WidgetInfo};
use glam::{DVec3, Vec3};

/// Lets `change` alter where the selection is, if it has a place.
pub(super) fn position(
    scene: &mut Scene,
    selection: Selection,
    change: impl FnOnce(&mut [f64]),
) -> Option<()> {
    let fields = match selection {
        Selection::Actor => crate::scene::SceneActor::fields(&mut scene.actor),
        Selection::Body(index) => scene.bodies.get_mut(index)?.fields(),
    };
    match fields.into_iter().find(|field| field.path == "at")?.slot {
        Slot::Numbers(numbers) if numbers.len() == 3 => change(numbers),
        _ => return None,
    }
    Some(())
}

/// A drag in progress: where the selection began, and how far a centimetre goes on the screen.
#[derive(Clone, Copy)]
pub(super) struct Drag {
    start_cm: f64,
    points_per_cm: Vec2,
}

pub(super) fn show(ui: &Ui, cx: &mut Cx, pen: &Pen, drag: &mut Option<Drag>) -> Option<()> {
    let (selection, scene) = (cx.focus.selection?, &cx.workspace.document.scene.edited);
    let at = DVec3::from(match selection {
        Selection::Actor => scene.actor.start_cm()?,
        Selection::Body(index) => scene.bodies.get(index)?.at,
    });
    let length_cm = pen.lens.camera.eye().distance(at.as_vec3()) * 55.0 / pen.lens.rect.height();
    let foot = pen.lens.point(at.as_vec3())?;
    for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
        let Some(tip) = pen.lens.point(at.as_vec3() + Vec3::AXES[axis] * length_cm) else { continue };
        let handle = Rect::from_center_size(tip, Vec2::splat(20.0)).intersect(pen.lens.rect);
        let response =
            ui.interact(handle, Id::unique(("gizmo", axis)), Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Move along {name}")));
        let colour = pen.palette.axes[axis];
        pen.painter.line_segment([foot, tip], (2.0, colour));
        pen.painter.circle_filled(
            tip,
            if response.hovered() || response.dragged() { 10.0 } else { 8.0 },
            colour,
        );
        pen.painter.text(tip, Align2::CENTER_CENTER, name, theme::bold(11.0), pen.palette.on_accent);
        if response.drag_started() {
            *drag = Some(Drag { start_cm: at[axis], points_per_cm: (tip - foot) / length_cm });
        }
        if let Some((drag, moved)) = drag.zip(response.total_drag_delta().filter(|_| response.dragged())) {
            let moved_cm = moved.dot(drag.points_per_cm) / drag.points_per_cm.length_sq().max(1e-6);
            let mut scene = Scene::clone(scene);
            position(&mut scene, selection, |at| at[axis] = drag.start_cm + f64::from(moved_cm.round()))?;
            cx.ask(Command::EditScene(Box::new(scene)));
        }
        response.on_hover_text(format!("Drag to move along {name}"));
    }
    Some(())
}
