//! The files of a Godot project.

use crate::text::{FORMAT_VERSION, FileError, Source, has_ending, quoted};
use std::path::{Path, PathBuf};

/// The most entries of a project's folders that are looked at.
const MAX_ENTRIES: usize = 200_000;

/// The folder of the Godot project that a path is, or is the project.godot of.
pub(crate) fn godot_folder(path: &Path) -> Option<&Path> {
    let folder = if path.ends_with("project.godot") { path.parent()? } else { path };
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    folder.join("project.godot").is_file().then_some(folder)
}

/// Every file that Godot sees in a project, in order.
pub(crate) fn godot_assets(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_seen = |entry: &walkdir::DirEntry| {
        let is_ignored = || {
            entry.file_type().is_dir()
                && [".gdignore", "project.godot"].iter().any(|name| entry.path().join(name).exists())
        };
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".") && !is_ignored()
    };
    let entries = walkdir::WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_seen);
    entries
        .take(MAX_ENTRIES)
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
}

/// A project's scripts, scenes, resources and settings.
pub(crate) fn godot_files(folder: &Path) -> Vec<PathBuf> {
    godot_assets(folder).filter(|file| has_ending(file, &["gd", "cs", "tscn", "tres", "godot"])).collect()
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
        "Scene(\n    version: {FORMAT_VERSION},\n    duration_sec: 3.0,\n    actor: Godot(project: {project}),\n    input: [{input}],\n)\n"
    );
    Source::new(folder.display(), &text)
}
