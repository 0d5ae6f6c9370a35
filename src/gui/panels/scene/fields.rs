//! Rows for a body's or an actor's declared fields.

use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::scene::{Field, Slot};
use eframe::egui::{Align, Checkbox, DragValue, Sense, Ui, vec2};

/// A labelled row. Returns the place for its widgets.
pub(super) fn line(ui: &mut Ui, label: &str, unit: &str) -> Ui {
    let row = widgets::row(ui, ROW, Sense::hover(), false, || format!("{label} row"));
    let mut columns = Columns::of(&row);
    let palette = theme::of(ui);
    widgets::text(ui, columns.left(96.0), Align::Min, label, theme::BODY, palette.text);
    widgets::text(ui, columns.right(28.0), Align::Min, unit, theme::SMALL, palette.weak);
    columns.right(4.0);
    let mut cell = widgets::cell(ui, columns.0, row.id.with("cell"));
    cell.spacing_mut().item_spacing.x = 3.0;
    cell.spacing_mut().button_padding = vec2(2.0, 2.0);
    cell
}

/// Shows the fields for editing. Returns whether one was changed.
pub(super) fn show(ui: &mut Ui, owner: &str, fields: Vec<Field>) -> bool {
    let mut is_changed = false;
    for field in fields {
        let is_vector = matches!(&field.slot, Slot::Numbers(numbers) if numbers.len() == 3);
        let ui = &mut line(ui, &field.label, if is_vector { field.unit } else { "" });
        let size = vec2((ui.available_width() - 6.0) / 3.0, ROW - 4.0);
        let name = format!("{owner} {}", field.label.to_lowercase());
        let mut drag = |value: DragValue, name: &str| {
            // Showing a number must not round or clamp it.
            let value =
                value.range(field.limits.clone()).clamp_existing_to_range(false).update_while_editing(false);
            let response = ui.add_sized(size, value).accessible_name(name);
            response.on_hover_text(format!("{}. Drag, or click to type", field.help)).changed()
        };
        is_changed |= match field.slot {
            Slot::Numbers(numbers) => {
                let axes = match numbers.len() {
                    1 => [""; 3],
                    _ if field.path == "shape.opening" => [" width", " height", ""],
                    _ => [" X", " Y", " Z"],
                };
                let speed = if field.limits.end() - field.limits.start() <= 10.0 || field.unit == "s" {
                    0.02
                } else {
                    1.0
                };
                let each = numbers.iter_mut().zip(axes).map(|(number, axis)| {
                    let value =
                        DragValue::new(number).custom_formatter(|number, _| crate::text::rounded(number, 3));
                    drag(value.speed(speed), &format!("{name}{axis}"))
                });
                each.filter(|is_changed| *is_changed).count() > 0
            }
            Slot::Count(count) => drag(DragValue::new(count).speed(0.1), &name),
            Slot::Flag(flag) => {
                ui.add(Checkbox::without_text(flag)).accessible_name(name).on_hover_text(field.help).changed()
            }
        };
        if !is_vector {
            ui.label(eframe::egui::RichText::new(field.unit).small().weak());
        }
    }
    is_changed
}
