//! Adding, copying and changing a body.

use super::{edit, fields};
use crate::gui::action::Action;
use crate::gui::request::Cx;
use crate::gui::widgets;
use crate::record::Figure;
use crate::run::Scene;
use crate::scene::{Body, BodyKind, Shape};
use crate::study::Knob;
use eframe::egui::{Align, Checkbox, Id, Ui};
use glam::{DVec3, Vec3};

const KINDS: [(&str, BodyKind); 4] = [
    ("Static", BodyKind::Static),
    ("Prop", BodyKind::Prop { mass_kg: 20.0 }),
    ("Volume", BodyKind::Volume),
    ("Pawn", BodyKind::Pawn),
];

#[derive(Clone, Copy)]
pub(in crate::gui) enum NewBody {
    Box,
    Ramp,
    Stairs,
    Doorway,
}

fn kind_name(kind: BodyKind) -> &'static str {
    let is_same = |other: &BodyKind| std::mem::discriminant(other) == std::mem::discriminant(&kind);
    KINDS.iter().find(|(_, other)| is_same(other)).map_or("", |(name, _)| name)
}

pub(super) fn describe(body: &Body) -> String {
    let shape = match body.shape {
        Shape::Box { .. } => "box",
        Shape::Ramp { .. } => "ramp",
        Shape::Stairs { .. } => "stairs",
        Shape::Doorway { .. } => "doorway",
        Shape::Mesh { .. } => "mesh",
    };
    format!("{} {shape}", kind_name(body.kind).to_lowercase())
}

fn push(scene: &mut Scene, mut body: Body) -> usize {
    let stem = body.name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end().to_owned();
    let taken: std::collections::HashSet<_> = scene.bodies.iter().map(|other| &other.name).collect();
    let names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem} {number}")));
    body.name = names.into_iter().find(|name| !taken.contains(name)).unwrap_or_default();
    scene.bodies.push(body);
    scene.bodies.len() - 1
}

/// Stands a new body in the actor's way, square to the world, and past any that is there. Returns its index.
pub(in crate::gui) fn add(scene: &mut Scene, new: NewBody, actor: Option<Figure>) -> usize {
    let (name, shape) = match new {
        NewBody::Box => ("box", Shape::Box { size: [100.0, 200.0, 40.0] }),
        NewBody::Ramp => ("ramp", Shape::Ramp { size: [200.0, 200.0, 60.0] }),
        NewBody::Doorway => {
            ("doorway", Shape::Doorway { size: [20.0, 400.0, 260.0], opening: [100.0, 210.0] })
        }
        NewBody::Stairs => ("stairs", Shape::Stairs { riser: 18.0, tread: 28.0, count: 5, width: 200.0 }),
    };
    let feet = actor.map_or(Vec3::ZERO, |actor| actor.centre - Vec3::Z * actor.size.z / 2.0).as_dvec3();
    let facing = actor.map_or(Vec3::X, |actor| actor.rotation() * Vec3::X);
    let yaw = (f64::from(facing.truncate().to_angle().to_degrees()) / 90.0).round() * 90.0 + 0.0;
    let place = |gap_cm: f64| {
        let ahead = crate::physics::heading(yaw) * (gap_cm + shape.size().x / 2.0);
        (feet + ahead.extend(0.0)).round() + DVec3::Z * shape.size().z / 2.0
    };
    let half = |size: DVec3, rotation| (glam::DMat3::from_quat(rotation).abs() * size / 2.0) - 1.0;
    let is_free = |at: &DVec3| {
        let new_half = half(shape.size(), glam::DQuat::from_rotation_z(yaw.to_radians()));
        let overlaps = |body: &Body| {
            (*at - body.pose().0).abs().cmplt(new_half + half(body.shape.size(), body.pose().1)).all()
        };
        !scene.bodies.iter().any(|body| body.shape.level().is_none() && overlaps(body))
    };
    let at = [150.0, 300.0, 450.0, 600.0].map(place).into_iter().find(is_free).unwrap_or(place(150.0));
    push(scene, Body { yaw, ..Body::new(name, shape, at) })
}

/// Puts a copy beside the body. Returns its index.
pub(in crate::gui) fn duplicate(scene: &mut Scene, index: usize) -> usize {
    let mut body = scene.bodies[index].clone();
    body.at[0] += 50.0;
    body.at[1] += 50.0;
    push(scene, body)
}

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, index: usize) {
    let Some(old) = cx.workspace.document.scene.edited.bodies.get(index) else {
        return;
    };
    let mut body = old.clone();
    let buttons = widgets::heading(ui, "Body").right(214.0);
    let buttons = &mut widgets::cell(ui, buttons, Id::unique("body buttons"));
    super::offer_sweep(buttons, cx, |scene| Knob::of_body(scene, index));
    Action::Duplicate.button(buttons, cx, "Duplicate");
    Action::Delete.button(buttons, cx, "Delete");
    if let count @ 1.. = cx.focus.also_selected.len() {
        widgets::hint(
            ui,
            &format!("Selected with {count} more. The handles, Duplicate and Delete take them all."),
        );
    }
    let mut text = |label: &str, help: &str, shown: &str| {
        let name = format!("Body {}", label.to_lowercase());
        let (field, text) = widgets::typed(&mut fields::line(ui, label, ""), &name, shown, Align::Min);
        field.on_hover_text(help);
        text
    };
    body.name = text("Name", "What events call it", &body.name).unwrap_or(body.name);
    if let Some(tags) = text("Tags", "Words between commas, such as BlockBuilding", &body.tags.join(", ")) {
        body.tags = tags.split(',').map(str::trim).filter(|tag| !tag.is_empty()).map(String::from).collect();
    }
    let help = "A static body blocks, a prop is pushed, a volume blocks unseen, and a pawn stands for another player";
    let picked =
        widgets::choose(&mut fields::line(ui, "Kind", ""), ("Body kind", help), kind_name(body.kind), KINDS);
    body.kind = picked.filter(|kind| kind_name(*kind) != kind_name(old.kind)).unwrap_or(old.kind);
    fields::show(ui, "Body", body.fields());
    let mut is_light = body.light.is_some();
    let toggle = fields::line(ui, "Is a light", "").add(Checkbox::without_text(&mut is_light));
    if toggle.accessible_name("Body is a light").on_hover_text("Building needs a light nearby").changed() {
        body.light = is_light.then_some(1.0);
    }
    body.keep_base(&old.shape);
    if body != *old {
        edit(cx, |scene| scene.bodies[index] = body);
    }
}
