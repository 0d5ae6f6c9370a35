//! The parts of a vector, as one row.

use crate::cvar::{CVarId, Kind, Value};
use crate::editor::Command;
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use eframe::egui::{DragValue, Id, Sense, Ui, vec2};

/// The name of the vector that a CVar of this name is a part of, if it is one.
pub(super) fn vector_of(name: &str) -> Option<&str> {
    name.rsplit_once('.')
        .filter(|(vector, axis)| vector.contains(['.', ':']) && matches!(*axis, "x" | "y" | "z"))
        .map(|(vector, _)| vector)
}

/// Shows a vector's parts in one row. Returns the part that is pointed at.
pub(super) fn show(ui: &mut Ui, cx: &mut Cx, parts: &[CVarId], is_revealed: bool) -> Option<CVarId> {
    let values = &cx.workspace.values;
    let palette = theme::of(ui);
    let mut pointed_at = None;
    let name = vector_of(&values.registry().get(*parts.first()?).name)?;
    let row = widgets::row(ui, ROW, Sense::hover(), is_revealed, || format!("{name} row"));
    let mut columns = Columns::of(&row);
    columns.left(14.0);
    let set: Vec<_> = parts.iter().filter(|id| cx.workspace.document.preset.sets(**id)).collect();
    let mut label = columns.left((columns.0.width() * 0.44).clamp(112.0, 260.0));
    super::cvar_row::show_doubt(ui, cx, parts, &mut label);
    widgets::name(
        ui,
        label,
        name.rsplit(['.', ':']).next()?,
        if set.is_empty() { palette.text } else { palette.strong },
    );
    let reset = columns.right(12.0).translate(vec2(-4.0, 0.0));
    if !set.is_empty() {
        let button = widgets::icon_button(
            &mut widgets::cell(ui, reset, Id::unique(("reset", name))),
            Icon::Reset,
            &format!("Reset {name}"),
            false,
        );
        if button.on_hover_text("Reset every part").clicked() {
            for id in set {
                cx.ask(Command::Reset(*id));
            }
        }
    }
    columns.right(6.0);
    let width = columns.0.width() / parts.len() as f32;
    for id in parts {
        let cvar = values.registry().get(*id);
        let place = columns.left(width).shrink2(vec2(1.0, 2.0));
        let (Kind::Float(bounds) | Kind::Int(bounds), Some(mut number)) =
            (&cvar.kind, values.get(*id).number())
        else {
            continue;
        };
        let field = DragValue::new(&mut number).speed((bounds.slider.end() - bounds.slider.start()) / 200.0);
        let field = widgets::cell(ui, place, Id::unique(("part", id)))
            .add_sized(place.size(), field)
            .accessible_name(&cvar.name);
        pointed_at = (field.hovered() || field.has_focus()).then_some(*id).or(pointed_at);
        if field
            .on_hover_text(format!("{} {}: drag it, or click to type", cvar.short_name(), cvar.unit))
            .changed()
        {
            cx.ask(Command::Set(
                *id,
                Value::Float(if matches!(cvar.kind, Kind::Int(_)) { number.round() } else { number }),
            ));
        }
    }
    pointed_at
}
