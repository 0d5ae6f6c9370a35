//! The files of a Godot project.

use crate::text::{FileError, Source, Version, has_ending, quoted};
use std::path::{Path, PathBuf};

/// The most files and folders that a project may have.
pub(crate) const MAX_PROJECT_FILES: usize = 200_000;

/// The folder of the Godot project that a path is, or is the project.godot of.
pub(crate) fn godot_folder(path: &Path) -> Option<&Path> {
    let folder = if path.ends_with("project.godot") { path.parent()? } else { path };
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    folder.join("project.godot").is_file().then_some(folder)
}

/// Whether Godot's editor passes over a folder of a project.
pub(crate) fn is_ignored_by_godot(folder: &Path) -> bool {
    is_hidden(folder) || [".gdignore", "project.godot"].iter().any(|name| folder.join(name).exists())
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Every file that Godot sees in a project, in order.
pub(crate) fn godot_assets(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let is_seen = |entry: &walkdir::DirEntry| match entry.file_type().is_dir() {
        true => entry.depth() == 0 || !is_ignored_by_godot(entry.path()),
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
pub(crate) fn godot_files(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let mut files = godot_assets(folder)?;
    files.retain(|file| has_ending(file, &["gd", "cs", "tscn", "tres", "godot"]));
    Ok(files)
}

/// The scene that a project stands for when it is opened by itself: one jump, if it has an action for that.
pub(crate) fn scene_of_godot_project(folder: &Path) -> Result<Source, FileError> {
    let (settings, _) = crate::text::read_text(&folder.join("project.godot"))?;
    let input = match settings.lines().any(|line| line.starts_with("jump=")) {
        true => r#"(at_sec: 1.0, controls: {"jump": 1}), (at_sec: 1.6, controls: {"jump": 0})"#,
        false => "",
    };
    let project = quoted(&std::path::absolute(folder).unwrap_or(folder.into()).to_string_lossy());
    let text = format!(
        "Scene(\n    version: {},\n    duration_sec: 3.0,\n    actor: Godot(project: {project}),\n    input: [{input}],\n)\n",
        Version::CURRENT
    );
    Source::new(folder.display(), &text)
}
