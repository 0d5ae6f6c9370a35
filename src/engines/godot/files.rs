//! The files of a Godot project.

use crate::text::{FileError, has_ending, read_text};
use std::path::{Path, PathBuf};

/// The most files and folders that a project may have.
pub(super) const MAX_PROJECT_FILES: usize = 200_000;

/// Whether Godot's editor passes over a folder of a project.
pub(super) fn is_ignored(folder: &Path) -> bool {
    is_hidden(folder) || [".gdignore", "project.godot"].iter().any(|name| folder.join(name).exists())
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Every file that Godot sees in a project, in order.
fn assets(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let is_seen = |entry: &walkdir::DirEntry| match entry.file_type().is_dir() {
        true => entry.depth() == 0 || !is_ignored(entry.path()),
        false => !is_hidden(entry.path()),
    };
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let entries: Vec<_> =
        walk.into_iter().filter_entry(is_seen).flatten().take(MAX_PROJECT_FILES + 1).collect();
    if entries.len() > MAX_PROJECT_FILES {
        let cause = format!("it holds more files than the limit of {MAX_PROJECT_FILES}");
        return Err(FileError::new(folder.display(), cause));
    }
    Ok(entries
        .into_iter()
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .collect())
}

/// A project's scripts, scenes, resources and settings.
pub(super) fn sources(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let mut files = assets(folder)?;
    files.retain(|file| {
        has_ending(file, &["gd", "cs", "tscn", "tres", "scn", "res", "godot"])
            || *file == folder.join("override.cfg")
    });
    Ok(files)
}

/// The files whose change makes a new build. A project is played from a copy, so that is any but Feelbench's own.
pub(super) fn watched(folder: &Path) -> Vec<PathBuf> {
    let mut files = assets(folder).unwrap_or_default();
    files.retain(|file| !has_ending(file, &["ron", crate::record::file::EXTENSION]));
    files
}

/// The project's action for a jump, if it has one of the usual name.
pub(super) fn jump_action(folder: &Path) -> Result<Option<&'static str>, FileError> {
    let (settings, _) = read_text(&folder.join("project.godot"))?;
    Ok(settings.lines().any(|line| line.starts_with("jump=")).then_some("jump"))
}
