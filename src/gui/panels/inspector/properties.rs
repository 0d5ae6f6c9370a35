//! What one of a game's objects holds, with the buttons that tune it and plot it.

use crate::gui::panels::game::add_signal;
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::run::{Alike, GameObject, Held, ObjectTree, Property};
use eframe::egui::{Align, Button, Id, Rect, Response, ScrollArea, Sense, TextEdit, Ui, vec2};

const BUTTON_WIDTH: f32 = 46.0;
const MADE_BY_CODE: &str =
    "Code makes this object, so no file has its values. Pick the number from its script";
const WORKED_OUT: &str = "The engine works this out as it runs, so no file has it";
const NOT_THEIRS_ALONE: &str =
    "Other nodes here have this property too. Give these names that start or end alike, or tune each";

#[derive(Default)]
pub(super) struct Properties {
    search: String,
}

fn spelled(held: &Held) -> String {
    match held {
        Held::Number(number) => widgets::number(*number),
        Held::Flag(flag) => flag.to_string(),
        Held::Choice(name) => name.clone(),
        Held::Curve { point_count } => format!("{point_count} points"),
    }
}

/// A button in a row's column. `name` is what a screen reader says.
fn button(ui: &mut Ui, column: Rect, [label, name]: [&str; 2], is_enabled: bool) -> Response {
    let place = column.shrink2(vec2(2.0, 2.0));
    let ui = &mut widgets::cell(ui, place, Id::unique(("inspector", name)));
    ui.spacing_mut().button_padding = vec2(2.0, 0.0);
    ui.spacing_mut().interact_size.y = place.height();
    ui.add_enabled(is_enabled, Button::new(label).min_size(place.size())).accessible_name(name)
}

fn show_row(
    ui: &mut Ui,
    cx: &mut Cx,
    object: &GameObject,
    alike: Option<&Alike>,
    Property { key, held, is_stored }: &Property,
) {
    let palette = theme::of(ui);
    let value = spelled(held);
    let row = widgets::row(ui, ROW, Sense::hover(), false, || format!("{key} holds {value}"));
    let mut columns = Columns::of(&row);
    let pick = |address: &str, home: &str| Request::PickValue {
        address: format!("{address}{key}"),
        home: format!("{home}{key}"),
    };
    let is_curve = matches!(held, Held::Curve { .. });
    let plot = button(ui, columns.right(BUTTON_WIDTH), ["Plot", &format!("Plot {key}")], !is_curve);
    if plot
        .on_hover_text("Record it on every tick, as a signal")
        .on_disabled_hover_text("A curve is no signal")
        .clicked()
    {
        add_signal(cx, &format!("{}{key}", object.address));
    }
    if let Some(alike @ Alike { count, address, home, .. }) = alike {
        let all = button(
            ui,
            columns.right(BUTTON_WIDTH),
            [&format!("All {count}"), &format!("Tune all {key}")],
            *is_stored && alike.can_share(key),
        );
        let why_not = if *is_stored { NOT_THEIRS_ALONE } else { WORKED_OUT };
        let all = all.on_hover_text(format!("Make one slider of it for all {count}: {address}{key}"));
        if all.on_disabled_hover_text(why_not).clicked() {
            cx.ask(pick(address, home));
        }
    }
    let is_tunable = *is_stored && !object.home.is_empty();
    let tune = button(ui, columns.right(BUTTON_WIDTH), ["Tune", &format!("Tune {key}")], is_tunable);
    let why_not = if *is_stored { MADE_BY_CODE } else { WORKED_OUT };
    let help = "Make a slider of the value that it starts with. No file changes until you write back";
    if tune.on_hover_text(help).on_disabled_hover_text(why_not).clicked() {
        cx.ask(pick(&object.address, &object.home));
    }
    columns.right(6.0);
    widgets::text(ui, columns.right(72.0), Align::Max, &value, theme::BODY, palette.strong);
    widgets::name(ui, columns.0, key, palette.text);
    row.on_hover_text(format!("{}{key} = {value}", object.address));
}

impl Properties {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, tree: &ObjectTree, object: &GameObject) {
        widgets::padded(ui, |ui| {
            let hint = format!("Search {}", object.label);
            let field = TextEdit::singleline(&mut self.search).hint_text(hint).desired_width(f32::INFINITY);
            ui.add(field)
                .accessible_name("Search properties")
                .on_hover_text("Looks in the names of its properties");
        });
        let search = self.search.to_lowercase();
        let is_found = |property: &&Property| {
            let key = property.key.to_lowercase();
            search.split_whitespace().all(|word| key.contains(word))
        };
        let properties: Vec<_> = object.properties.iter().filter(is_found).collect();
        if properties.is_empty() {
            let is_searched = !object.properties.is_empty();
            return widgets::hint(
                ui,
                if is_searched { "No property matches the search." } else { "It holds no numbers." },
            );
        }
        let alike = tree.alike(object);
        let area = ScrollArea::vertical().id_salt(("properties", &object.address)).auto_shrink(false);
        area.show_rows(ui, ROW, properties.len(), |ui, visible| {
            for property in &properties[visible] {
                show_row(ui, cx, object, alike.as_ref(), property);
            }
        });
    }
}
