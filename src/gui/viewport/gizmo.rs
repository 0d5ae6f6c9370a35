//! Handles that move, resize and turn the selection.

use super::pen::{Pen, Style};
use crate::editor::Command;
use crate::gui::focus::{Selection, Tool};
use crate::gui::request::Cx;
use crate::gui::theme;
use crate::record::{Figure, Form};
use crate::run::Scene;
use crate::scene::{Body, SceneActor, Slot};
use crate::text::rounded;
use eframe::egui::{Align2, Color32, CursorIcon, Id, Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use glam::{DQuat, DVec3};
use std::sync::Arc;

const SNAP_CM: f64 = 10.0;
const SNAP_DEG: f64 = 15.0;
/// How far a handle stands from the selection, in points.
const REACH: f32 = 64.0;
const AXES: [&str; 3] = ["X", "Y", "Z"];

/// Lets `change` alter the numbers of one of the selection's fields, if it has that field.
pub(super) fn change_field(
    scene: &mut Scene,
    selection: Selection,
    path: &str,
    change: impl FnOnce(&mut [f64]),
) {
    let fields = match selection {
        Selection::Actor => scene.actor.fields(),
        Selection::Body(index) => scene.bodies.get_mut(index).map(Body::fields).unwrap_or_default(),
    };
    let slot = fields.into_iter().find(|field| field.path == path).map(|field| field.slot);
    if let Some(Slot::Numbers(numbers)) =
        slot.filter(|slot| !matches!(slot, Slot::Numbers(numbers) if numbers.len() == 2))
    {
        change(numbers);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
enum Handle {
    /// Along this axis of the world.
    Move(usize),
    /// The face on this side, 1 or -1, of this axis of the body.
    Resize(usize, i8),
    Turn,
}

/// A drag in progress.
pub(super) struct Drag {
    /// The scene as it was at the start.
    before: Arc<Scene>,
    /// How far a centimetre along the handle's axis goes on the screen.
    points_per_cm: Vec2,
}

/// Where the selection stands, how it is turned, and its size if it can be resized.
fn placement(scene: &Scene, selection: Selection) -> Option<(DVec3, DQuat, Option<DVec3>)> {
    let Selection::Body(index) = selection else {
        return Some((scene.actor.start_cm()?.into(), DQuat::IDENTITY, None));
    };
    let body = scene.bodies.get(index)?;
    Some((body.at.into(), body.pose().1, body.shape.level().is_none().then(|| body.shape.size())))
}

/// Applies a drag of `amount` centimetres or degrees to all that is `selected`, whose first has the
/// handles. Returns the number that the drag has come to, with its unit.
fn apply(
    scene: &mut Scene,
    selected: &[Selection],
    handle: Handle,
    amount: f64,
    snaps: bool,
) -> Option<String> {
    let snapped =
        |value: f64, step: f64| if snaps { (value / step).round() * step + 0.0 } else { value.round() + 0.0 };
    let (at, rotation, size) = placement(scene, *selected.first()?)?;
    match handle {
        Handle::Move(axis) => {
            // It is the base that snaps in height, so that a body can be stood on the floor.
            let from_cm = at[axis] - size.filter(|_| axis == 2).map_or(0.0, |size| size.z / 2.0);
            let to_cm = snapped(from_cm + amount, SNAP_CM);
            for selection in selected.iter() {
                change_field(scene, *selection, "at", |at| at[axis] += to_cm - from_cm);
            }
            Some(format!("{} {to_cm} cm", AXES[axis]))
        }
        Handle::Resize(axis, side) => {
            let Selection::Body(index) = selected[0] else { return None };
            let mut size = size?;
            let body = &mut scene.bodies[index];
            let old_cm = size[axis];
            size[axis] = snapped(old_cm + amount, SNAP_CM).max(if snaps { SNAP_CM } else { 1.0 });
            body.shape.resize(size);
            // The opposite face stays where it is.
            body.at = tidy(at + rotation * DVec3::AXES[axis] * f64::from(side) * (size[axis] - old_cm) / 2.0);
            Some(format!("{} cm", size[axis]))
        }
        Handle::Turn => {
            let mut from_deg = 0.0;
            change_field(scene, selected[0], "yaw", |yaw| from_deg = yaw[0]);
            let by_deg = snapped(from_deg + amount, SNAP_DEG) - from_deg;
            let turned = |point: &[f64]| {
                tidy(at + DQuat::from_rotation_z(by_deg.to_radians()) * (DVec3::from_slice(point) - at))
            };
            for selection in selected {
                change_field(scene, *selection, "yaw", |yaw| yaw[0] = (yaw[0] + by_deg).rem_euclid(360.0));
                change_field(scene, *selection, "at", |point| point.copy_from_slice(&turned(point)));
            }
            Some(format!("{} deg", rounded((from_deg + by_deg).rem_euclid(360.0), 1)))
        }
    }
}

/// Without the last bits of a turn's arithmetic, which would be saved.
fn tidy(point: DVec3) -> [f64; 3] {
    ((point * 1000.0).round() / 1000.0 + 0.0).into()
}

/// How far the pointer has gone round an upright axis through `pivot`, in degrees.
fn turned_deg(pen: &Pen, pivot: DVec3, [from, to]: [Pos2; 2]) -> f64 {
    let on_level = |point: Pos2| {
        let [eye, along] = pen.lens.ray(point).map(|vector| vector.as_dvec3());
        let distance =
            Some((pivot.z - eye.z) / along.z).filter(|distance| along.z.abs() > 0.05 && *distance > 0.0)?;
        Some((eye + along * distance - pivot).truncate())
    };
    // Seen from the side, the ring is a line.
    on_level(from)
        .zip(on_level(to))
        .map_or((to.x - from.x).into(), |(from, to)| from.angle_to(to).to_degrees())
}

/// Each handle of the tool, with its name, where it stands and the way that it is dragged.
fn handles(
    tool: Tool,
    (at, rotation, size): (DVec3, DQuat, Option<DVec3>),
    reach_cm: f64,
) -> Vec<(Handle, String, DVec3, DVec3)> {
    match tool {
        Tool::Move => (0..3)
            .map(|axis| {
                (
                    Handle::Move(axis),
                    format!("Move along {}", AXES[axis]),
                    at + DVec3::AXES[axis] * reach_cm,
                    DVec3::AXES[axis],
                )
            })
            .collect(),
        Tool::Turn => vec![(
            Handle::Turn,
            "Turn the selection".into(),
            at + (rotation * DVec3::X).with_z(0.0).normalize_or(DVec3::X) * reach_cm,
            DVec3::Z,
        )],
        Tool::Resize => {
            let face = |(axis, side): (usize, i8)| {
                let out = rotation * DVec3::AXES[axis] * f64::from(side);
                let name = format!("Resize {}{}", if side > 0 { "+" } else { "-" }, AXES[axis]);
                Some((Handle::Resize(axis, side), name, at + out * (size?[axis] / 2.0 + reach_cm / 5.0), out))
            };
            [(0, 1), (0, -1), (1, 1), (1, -1), (2, 1)].into_iter().filter_map(face).collect()
        }
    }
}

pub(super) fn show(ui: &Ui, cx: &mut Cx, pen: &Pen, drag: &mut Option<Drag>) -> Option<()> {
    let selected = cx.focus.selected();
    let scene = &cx.workspace.document.scene.edited;
    let placed = placement(scene, *selected.first()?)?;
    let at = placed.0;
    let cm_per_point = pen.lens.cm_per_point(placed.0.as_vec3());
    let reach_cm = f64::from(REACH * cm_per_point);
    if cx.focus.tool == Tool::Turn {
        let ring = Figure::upright(
            Form::Cylinder,
            crate::record::Role::Road,
            at,
            DVec3::new(2.0, 2.0, 0.0) * reach_cm,
            0.0,
        );
        pen.outline(&ring, Style::plain(2.0, pen.palette.axes[2]));
    }
    for (handle, name, place, way) in handles(cx.focus.tool, placed, reach_cm) {
        let on_screen = |point: DVec3| pen.lens.point(point.as_vec3());
        let Some((tip, further)) = on_screen(place).zip(on_screen(place + way * reach_cm / 10.0)) else {
            continue;
        };
        // An axis that is seen end on cannot be dragged along.
        if handle != Handle::Turn && tip.distance(further) < 1.0 {
            continue;
        }
        let rect = Rect::from_center_size(tip, Vec2::splat(20.0)).intersect(pen.lens.rect);
        let response =
            ui.interact(rect, Id::unique(("gizmo", handle)), Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        paint(pen, handle, [on_screen(at).unwrap_or(tip), tip], response.hovered() || response.dragged());
        if response.drag_started() {
            *drag =
                Some(Drag { before: scene.clone(), points_per_cm: (further - tip) * 10.0 / reach_cm as f32 });
        }
        let moved = response.total_drag_delta().filter(|moved| response.dragged() && *moved != Vec2::ZERO);
        if let Some(((drag, moved), pointer)) = drag.as_ref().zip(moved).zip(response.interact_pointer_pos())
        {
            let amount = match handle {
                Handle::Turn => turned_deg(pen, at, [pointer - moved, pointer]),
                _ => (moved.dot(drag.points_per_cm) / drag.points_per_cm.length_sq().max(1e-9)).into(),
            };
            let mut scene = Scene::clone(&drag.before);
            let snaps = cx.focus.is_snap_off == ui.input(|input| input.modifiers.command);
            let reading = apply(&mut scene, &selected, handle, amount, snaps)?;
            pen.painter.text(
                pointer + vec2(14.0, -14.0),
                Align2::LEFT_BOTTOM,
                reading,
                theme::bold(13.0),
                pen.palette.strong,
            );
            cx.ask(Command::EditScene(Box::new(scene)));
        }
        response.on_hover_text(format!("{name} by dragging. Ctrl switches snapping"));
    }
    Some(())
}

fn paint(pen: &Pen, handle: Handle, [foot, tip]: [Pos2; 2], is_active: bool) {
    let axis = if let Handle::Move(axis) | Handle::Resize(axis, _) = handle { axis } else { 2 };
    let radius = if is_active { 10.0 } else { 8.0 };
    let colour: Color32 = pen.palette.axes[axis];
    if let Handle::Resize(..) = handle {
        pen.painter.rect_filled(Rect::from_center_size(tip, Vec2::splat(1.8 * radius)), 2.0, colour);
    } else {
        pen.painter.line_segment([foot, tip], (2.0, colour));
        pen.painter.circle_filled(tip, radius, colour);
    }
    pen.painter.text(tip, Align2::CENTER_CENTER, AXES[axis], theme::bold(11.0), pen.palette.on_accent);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Shape;

    fn two_boxes() -> Scene {
        let mut scene = crate::run::built_in::named("carry-wall", crate::testing::registry()).unwrap();
        let body = |x| Body::new("box", Shape::Box { size: [100.0, 60.0, 30.0] }, DVec3::new(x, 0.0, 15.0));
        scene.bodies = vec![body(200.0), body(500.0)];
        scene
    }

    #[test]
    fn a_group_turns_about_its_first_body_and_moves_as_one() {
        let mut scene = two_boxes();
        let both = [Selection::Body(0), Selection::Body(1)];
        apply(&mut scene, &both, Handle::Turn, 86.0, true);
        apply(&mut scene, &both, Handle::Move(2), 43.0, true);
        let poses: Vec<_> = scene.bodies.iter().map(|body| (body.at, body.yaw)).collect();
        assert_eq!(poses, [([200.0, 0.0, 55.0], 90.0), ([200.0, 300.0, 55.0], 90.0)]);
    }

    #[test]
    fn resizing_a_turned_body_leaves_its_other_face_in_place() {
        let mut scene = two_boxes();
        scene.bodies[0].yaw = 90.0;
        apply(&mut scene, &[Selection::Body(0)], Handle::Resize(0, -1), 42.3, false);
        assert_eq!((scene.bodies[0].at, scene.bodies[0].shape.size().x), ([200.0, -21.0, 15.0], 142.0));
        apply(&mut scene, &[Selection::Body(0)], Handle::Resize(2, 1), -500.0, true);
        assert_eq!((scene.bodies[0].at[2], scene.bodies[0].shape.size().z), (5.0, 10.0));
    }
}
