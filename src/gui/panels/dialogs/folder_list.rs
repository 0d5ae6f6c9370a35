//! The files that a typed path could go on to, and completing it.

use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use eframe::egui::{Align, ScrollArea, Sense, Ui};
use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};

/// Only this many of a folder's entries are read.
const MAX_ENTRIES: usize = 5000;
const SHOWN_ROWS: f32 = 8.5;

#[derive(Default)]
pub(super) struct FolderList {
    folder: Option<PathBuf>,
    /// The folders in it, each ending in a separator, and then its files.
    names: Vec<String>,
}

/// The text up to and with its last separator, and the start of a name after that.
pub(super) fn split(text: &str) -> (&str, &str) {
    text.split_at(text.rfind(is_separator).map_or(0, |at| at + 1))
}

impl FolderList {
    /// Lists a folder, unless that is the one that it has.
    pub fn read(&mut self, folder: &Path) {
        if self.folder.replace(folder.into()).as_deref() == Some(folder) {
            return;
        }
        let entries =
            Path::new(".").join(folder).read_dir().into_iter().flatten().flatten().take(MAX_ENTRIES);
        let name = |entry: std::fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            Some(if entry.path().is_dir() { format!("{name}{MAIN_SEPARATOR}") } else { name })
        };
        self.names = entries.filter_map(name).collect();
        self.names.sort_by_cached_key(|name| (!name.ends_with(MAIN_SEPARATOR), name.to_lowercase()));
    }

    /// The names with this beginning, in any letter case. Hidden files are listed only once a dot is typed.
    fn matching(&self, start: &str) -> Vec<&str> {
        let start = start.to_lowercase();
        let matches = |name: &&String| {
            name.to_lowercase().starts_with(&start) && (!name.starts_with('.') || start.starts_with('.'))
        };
        self.names.iter().filter(matches).map(String::as_str).collect()
    }

    /// Returns as much of a name as every match agrees on, if that is more than `start`.
    pub fn complete(&self, start: &str) -> Option<String> {
        let matches = self.matching(start);
        let agreed = |first: &str| {
            matches
                .iter()
                .map(|name| name.chars().zip(first.chars()).take_while(|(a, b)| a == b).count())
                .min()
        };
        let first = matches.first()?;
        let count = agreed(matches.first()?)?;
        (count > start.chars().count()).then(|| first.chars().take(count).collect())
    }

    /// Lists the names that begin with `start`. Returns the one that was clicked.
    pub fn show(&self, ui: &mut Ui, start: &str) -> Option<String> {
        let palette = theme::of(ui);
        let mut names = self.matching(start);
        let mut picked = None;
        let up = format!("..{MAIN_SEPARATOR}");
        if start.is_empty() {
            names.insert(0, &up);
        }
        let height = (SHOWN_ROWS * ROW).min(ui.ctx().content_rect().height() * 0.4);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical()
                .id_salt("folder")
                .auto_shrink(false)
                .max_height(height)
                .min_scrolled_height(height);
            area.show_rows(ui, ROW, names.len(), |ui, rows| {
                for name in &names[rows] {
                    let row = widgets::row(ui, ROW, Sense::CLICK, false, || format!("Entry {name}"));
                    let colour = if name.ends_with(MAIN_SEPARATOR) { palette.accent } else { palette.text };
                    widgets::text(ui, Columns::of(&row).0, Align::Min, name, theme::BODY, colour);
                    if row.clicked() && picked.is_none() {
                        picked = Some((*name).to_owned());
                    }
                }
            });
        });
        picked
    }
}
