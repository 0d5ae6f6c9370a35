//! The tree of a game's objects.

use crate::gui::icons::Icon;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::run::{GameObject, ObjectRole, ObjectTree};
use eframe::egui::{Align, ScrollArea, Sense, TextEdit, Ui};
use std::collections::HashSet;

const INDENT: f32 = 12.0;

/// Objects are known by their addresses, so that the tree stays as it is from one look to the next.
#[derive(Default)]
pub(super) struct Tree {
    search: String,
    open: HashSet<String>,
    selected: String,
    /// Whether the user has chosen that. Until then it is the player, as soon as there is one.
    is_chosen: bool,
}

impl Tree {
    /// Selects the player, or else the scene, and opens the way to it. Returns its place, if that is a change.
    fn select_first(&mut self, objects: &[GameObject]) -> Option<usize> {
        let player = objects.iter().position(|object| object.role == ObjectRole::Player);
        let place = player.or_else(|| objects.iter().rposition(|object| object.depth == 0))?;
        if self.selected == objects[place].address {
            return None;
        }
        let mut depth = objects[place].depth + 1;
        for outer in objects[..=place].iter().rev() {
            if outer.depth < depth {
                depth = outer.depth;
                self.open.insert(outer.address.clone());
            }
        }
        self.selected.clone_from(&objects[place].address);
        Some(place)
    }

    /// The places of the objects that are in sight: those that the search finds, or else those in open ones.
    fn rows(&self, objects: &[GameObject]) -> Vec<usize> {
        let search = self.search.to_lowercase();
        let mut closed_depth = usize::MAX;
        let is_in_sight = |place: &usize| {
            let object = &objects[*place];
            if !search.trim().is_empty() {
                let text = format!("{} {}", object.label, object.class).to_lowercase();
                return search.split_whitespace().all(|word| text.contains(word));
            }
            let is_hidden = object.depth > closed_depth;
            if !is_hidden {
                closed_depth = if self.open.contains(&object.address) { usize::MAX } else { object.depth };
            }
            !is_hidden
        };
        let mut rows: Vec<_> = (0..objects.len()).filter(is_in_sight).collect();
        // What is found by its name comes before what is found by its class.
        rows.sort_by_key(|place| !objects[*place].label.to_lowercase().contains(search.trim()));
        rows
    }

    /// Returns the object that is selected, if it is there at this time.
    pub fn show<'t>(&mut self, ui: &mut Ui, tree: &'t ObjectTree) -> Option<&'t GameObject> {
        let objects = &tree.objects;
        let first = if !self.is_chosen { self.select_first(objects) } else { None };
        widgets::padded(ui, |ui| {
            let field =
                TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY);
            ui.add(field).accessible_name("Search objects").on_hover_text("Looks in names and classes");
        });
        let rows = self.rows(objects);
        let mut area = ScrollArea::vertical().id_salt("objects").auto_shrink(false);
        if let Some(row) = first.and_then(|place| rows.iter().position(|own| *own == place)) {
            area = area.vertical_scroll_offset(row.saturating_sub(2) as f32 * ROW);
        }
        area.show_rows(ui, ROW, rows.len(), |ui, visible| {
            for place in &rows[visible] {
                let has_children =
                    objects.get(place + 1).is_some_and(|next| next.depth > objects[*place].depth);
                self.show_row(ui, &objects[*place], has_children);
            }
        });
        objects.iter().find(|object| object.address == self.selected)
    }

    fn show_row(&mut self, ui: &mut Ui, object: &GameObject, has_children: bool) {
        let palette = theme::of(ui);
        let path = object.address.trim_end_matches(':');
        let is_selected = object.address == self.selected;
        let row = widgets::row(ui, ROW, Sense::click(), is_selected, || format!("{path} object"));
        let mut columns = Columns::of(&row);
        let is_open = self.open.contains(&object.address);
        let mut is_on_arrow = false;
        if self.search.trim().is_empty() {
            columns.left((INDENT * object.depth as f32).min(columns.0.width() / 2.0));
            let arrow = columns.left(14.0);
            is_on_arrow = row.interact_pointer_pos().is_some_and(|pointer| pointer.x < arrow.right());
            if has_children {
                (if is_open { Icon::Open } else { Icon::Closed }).paint(
                    ui.painter(),
                    arrow.center(),
                    palette.weak,
                );
            }
        }
        let font = if object.role == ObjectRole::Player { theme::bold(12.0) } else { theme::BODY };
        let colour = if object.role == ObjectRole::Resource { palette.text } else { palette.strong };
        let width = widgets::text(ui, columns.0, Align::Min, &object.label, font, colour);
        columns.left(width + 6.0);
        if object.class != object.label && columns.0.width() > 40.0 {
            widgets::text(ui, columns.0, Align::Min, &object.class, theme::SMALL, palette.weak);
        }
        if row.on_hover_text(format!("{path}\n{}", object.class)).clicked() {
            self.selected.clone_from(&object.address);
            self.is_chosen = true;
            match is_open && (is_selected || is_on_arrow) {
                true => self.open.remove(&object.address),
                false => self.open.insert(object.address.clone()),
            };
        }
    }
}
