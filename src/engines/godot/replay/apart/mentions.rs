//! Which files a game's scripts and scenes could be naming. That decides which large ones are copied.

use super::listing::godot_spelling;
use crate::engines::godot::{GodotProject, Quote};
use std::collections::HashSet;
use std::path::Path;

/// Some strings, taken as the whole or a part of a file's path.
#[derive(Debug, Default)]
pub(super) struct Mentions {
    /// Each part between slashes, in lower case.
    parts: HashSet<String>,
    /// Each path as far as its first placeholder, with no scheme.
    starts: HashSet<String>,
}

impl Mentions {
    /// Collects the paths that the project's scripts and scenes name.
    pub fn of_project(project: &GodotProject) -> Self {
        let mut mentions = Self::default();
        for quote in project.script_strings() {
            mentions.add_pattern(&quote.text);
        }
        for path in project.paths_in_resources() {
            mentions.add_parts(path);
        }
        mentions
    }

    /// Collects the paths that scripts may read as plain bytes, and not as imported assets.
    pub fn of_raw_reads(project: &GodotProject) -> Self {
        let mut mentions = Self::default();
        for Quote { text, .. } in project.script_strings().filter(|quote| !quote.is_loaded) {
            mentions.add_pattern(text);
        }
        mentions
    }

    fn add_parts(&mut self, text: &str) {
        self.parts.extend(text.split('/').map(str::to_lowercase));
    }

    /// Adds a string from which a script may build a path.
    fn add_pattern(&mut self, text: &str) {
        self.add_parts(text);
        let path = text.split_once("://").map_or(text, |(_, path)| path);
        let start = path.split(['%', '{', '*']).next().unwrap_or_default();
        if text.contains('/') && !start.is_empty() {
            self.starts.insert(start.to_lowercase());
        }
        // As in "%s.dat", or ".dat" after a name.
        if let Some((stem, ending)) = path.rsplit_once('.')
            && (stem.is_empty() || start.is_empty())
        {
            self.starts.insert(format!("*.{}", ending.to_lowercase()));
        }
    }

    /// Whether a string is this `uid://`.
    pub fn names_uid(&self, uid: &str) -> bool {
        self.parts.contains(uid.trim_start_matches("uid://"))
    }

    /// Whether a string has this folder's name as one of its parts.
    pub fn names_folder(&self, folder: &Path) -> bool {
        folder.file_name().is_some_and(|name| self.parts.contains(&name.to_string_lossy().to_lowercase()))
    }

    /// Whether a string is this file's name, the start of its path, or its ending.
    pub fn names_file(&self, file: &Path) -> bool {
        let path = godot_spelling(file).to_lowercase();
        let name = path.rsplit('/').next().unwrap_or_default();
        let ending = name.rsplit('.').next().unwrap_or_default();
        self.parts.contains(name)
            || self.starts.contains(&format!("*.{ending}"))
            || path.char_indices().any(|(end, _)| self.starts.contains(&path[..end]))
    }
}
