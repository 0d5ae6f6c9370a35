//! Lists that drop down, and the search that narrows a long one.

use crate::gui::icons::Icon;
use crate::gui::theme::{self, PAD, ROW};
use crate::gui::widgets::{Columns, focus_ring, text};
use eframe::egui::*;

/// A list of more than this many things has a search.
const LONG_LIST: usize = 10;

/// What has been typed above a list.
#[derive(Clone, Default)]
pub(in crate::gui) struct Search {
    text: String,
    /// The pass in which it was last shown. A list that is opened again starts afresh.
    shown_in: u64,
    /// Whether Enter was pressed in it, and has yet to pick something.
    is_entered: bool,
}

impl Search {
    pub fn is_long(count: usize) -> bool {
        count > LONG_LIST
    }

    /// Shows the field if a list of `count` things is long. In a popup it takes the keyboard.
    pub fn show(ui: &mut Ui, name: &str, count: usize) -> Self {
        if !Self::is_long(count) {
            return Self::default();
        }
        let id = Id::unique(("search", name));
        let pass = ui.ctx().cumulative_pass_nr();
        let kept = ui.data(|data| data.get_temp::<Self>(id)).filter(|search| search.shown_in + 2 >= pass);
        let is_new = kept.is_none();
        let mut search = kept.unwrap_or_default();
        let is_in_popup = ui.layer_id().order == Order::Foreground;
        let field =
            TextEdit::singleline(&mut search.text).id(id).hint_text("Search").align(Align2::LEFT_CENTER);
        let field = ui
            .add(field.desired_width(if is_in_popup { 200.0 } else { f32::INFINITY }))
            .accessible_name(name);
        if is_in_popup && (is_new || ui.memory(|memory| memory.focused().is_none())) && !field.lost_focus() {
            field.request_focus();
        }
        search.shown_in = pass;
        search.is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        field.on_hover_text("Narrows the list to what has these words");
        ui.data_mut(|data| data.insert_temp(id, search.clone()));
        search
    }

    pub fn clear(ui: &Ui, name: &str) {
        ui.data_mut(|data| data.remove::<Self>(Id::unique(("search", name))));
    }

    /// What has been typed, in lower case, if anything has.
    pub fn words(&self) -> Option<String> {
        (!self.text.is_empty()).then(|| self.text.to_lowercase())
    }

    /// Whether every word that was typed is in `label`.
    pub fn finds(&self, label: &str) -> bool {
        self.text.is_empty() || {
            let label = label.to_lowercase();
            self.text.to_lowercase().split_whitespace().all(|word| label.contains(word))
        }
    }

    /// Whether this row was clicked, or is the first that was shown after Enter.
    pub fn picks(&mut self, row: &Response) -> bool {
        std::mem::take(&mut self.is_entered) || row.clicked()
    }
}

/// A button that shows `shown` and opens a menu.
pub(in crate::gui) fn dropdown(ui: &mut Ui, name: &str, shown: &str, menu: impl FnOnce(&mut Ui)) -> Response {
    menu_button(ui, name, shown, PopupCloseBehavior::CloseOnClick, menu)
}

/// A dropdown that stays open while things in it are ticked or typed. `Ui::close` closes it.
pub(in crate::gui) fn checklist(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    menu: impl FnOnce(&mut Ui),
) -> Response {
    menu_button(ui, name, shown, PopupCloseBehavior::CloseOnClickOutside, menu)
}

fn menu_button(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    closing: PopupCloseBehavior,
    menu: impl FnOnce(&mut Ui),
) -> Response {
    let palette = theme::of(ui);
    let galley = ui.painter().layout_no_wrap(shown.to_owned(), theme::BODY, palette.strong);
    let width = (galley.size().x + 30.0).min(250.0).min(ui.available_width().max(60.0));
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW - 2.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    ui.painter().rect_filled(rect, 4.0, if response.hovered() { palette.hovered } else { palette.raised });
    let mut columns = Columns(rect);
    columns.left(PAD);
    Icon::Open.paint(ui.painter(), columns.right(20.0).center(), palette.weak);
    text(ui, columns.0, Align::Min, shown, theme::BODY, palette.strong);
    focus_ring(ui, &response);
    Popup::menu(&response).close_behavior(closing).accessible_name(format!("{name} menu")).show(|ui| {
        let room = (ui.ctx().content_rect().height() - 80.0).max(100.0);
        ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, menu);
    });
    response
}

/// A dropdown of plain choices. Returns the one that was picked.
pub(in crate::gui) fn choose<T, S: AsRef<str>>(
    ui: &mut Ui,
    (name, help): (&str, &str),
    shown: &str,
    choices: impl IntoIterator<Item = (S, T)>,
) -> Option<T> {
    let mut picked = None;
    let menu = |ui: &mut Ui| {
        let choices: Vec<_> = choices.into_iter().collect();
        let mut search = Search::show(ui, &format!("Search {name}"), choices.len());
        for (label, choice) in choices {
            if search.finds(label.as_ref())
                && search.picks(&ui.selectable_label(label.as_ref() == shown, label.as_ref()))
            {
                picked = Some(choice);
                ui.close();
            }
        }
    };
    checklist(ui, name, shown, menu).on_hover_text(help);
    picked
}
