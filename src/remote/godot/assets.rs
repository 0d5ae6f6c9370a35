//! Having Godot import a project's assets, which it must before the project can run.
//!
//! An import rewrites `.import` files and any mesh that is saved from a model, so it is done in a copy.

use crate::engines::godot::Project;
use crate::job::Progress;
use crate::remote::launched::{GameLog, run_to_end};
use crate::run::RunError;
use crate::scene::{GameCommandLine, godot_assets};
use crate::text::{has_ending, read_text};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

/// How long an import may go with no output.
const PATIENCE: Duration = Duration::from_secs(600);
const TASK: &str = "Godot is importing the project's assets, which is needed once";
const TELL_EVERY: Duration = Duration::from_secs(3);
/// Lists what the last import could not make, so that it is not tried on every launch.
const LEFT_OVER: &str = ".godot/feelbench_not_imported.txt";
const CLASS_CACHE: &str = ".godot/global_script_class_cache.cfg";

/// The classes and assets of the project that Godot's cache lacks, a line each.
fn lacking(project: &Project) -> String {
    let Ok((classes, _)) = read_text(&project.folder.join(CLASS_CACHE)) else { return "everything".into() };
    let lacks_asset = |note: &PathBuf| {
        let text = read_text(note).unwrap_or_default().0;
        let listed = text.lines().find_map(|line| line.strip_prefix("dest_files="));
        let mut made =
            listed.unwrap_or_default().split('"').filter_map(|path| path.strip_prefix("res://")).peekable();
        note.with_extension("").is_file()
            && made.peek().is_some()
            && !made.any(|path| project.folder.join(path).exists())
    };
    let assets =
        godot_assets(&project.folder).filter(|file| has_ending(file, &["import"])).filter(lacks_asset);
    let names =
        project.class_names().filter(|name| !classes.contains(&format!("\"{name}\""))).map(String::from);
    let mut lines: Vec<_> =
        names.chain(assets.map(|note| note.with_extension("").display().to_string())).collect();
    lines.sort();
    lines.join("\n")
}

fn cache_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(folder.join(".godot"))
        .into_iter()
        .filter_entry(|entry| !entry.path().ends_with(".godot/editor"));
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

/// Copies files under `from` to the same places under `to`, if `is_wanted` there. Each appears whole.
fn copy(
    files: impl Iterator<Item = PathBuf>,
    [from, to]: [&Path; 2],
    is_wanted: fn(&Path) -> bool,
) -> io::Result<()> {
    for file in files {
        let target = to.join(file.strip_prefix(from).map_err(io::Error::other)?);
        if let Some(folder) = target.parent().filter(|_| is_wanted(&target)) {
            fs::create_dir_all(folder)?;
            let whole = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
            fs::copy(&file, &whole)?;
            whole.persist(&target)?;
        }
    }
    Ok(())
}

/// Imports the project, if that is due. It gains Godot's cache, and the files that a new asset needs beside it.
pub(super) fn import(
    project: &Project,
    command: &GameCommandLine,
    log: &Arc<GameLog>,
    progress: &Progress,
) -> Result<(), RunError> {
    let (due, left_over) = (lacking(project), project.folder.join(LEFT_OVER));
    if due.is_empty() || read_text(&left_over).is_ok_and(|(text, _)| text == due) {
        return Ok(());
    }
    let fail =
        |error: io::Error| RunError::Failed(format!("cannot import {}: {error}", project.folder.display()));
    log.set_task(Some(TASK.into()));
    let (own, scratch) = (&*project.folder, tempfile::tempdir().map_err(fail)?);
    let files = godot_assets(own).chain(cache_files(own)).take_while(|_| !progress.is_cancelled());
    copy(files, [own, scratch.path()], |_| true).map_err(fail)?;
    let words = [&*command.words[0], "--headless", "--import"].map(String::from).into();
    let mut told = Duration::ZERO;
    let tell = |elapsed: Duration| {
        if elapsed > told + TELL_EVERY {
            told = elapsed;
            let share = |line: &String| {
                Some(format!(", at {}% of this step", line.strip_prefix('[')?.split_once('%')?.0.trim()))
            };
            let share = log.last_lines(1).first().and_then(share).unwrap_or_default();
            log.set_task(Some(format!("{TASK}: {} s so far{share}", elapsed.as_secs())));
        }
    };
    let command = GameCommandLine { words, folder: scratch.path().into() };
    let (status, last_words) = run_to_end(&command, log, (PATIENCE, progress), tell)?;
    log.set_task(None);
    if !scratch.path().join(CLASS_CACHE).exists() {
        let cause =
            format!("Godot could not import the project ({status}); open it in Godot once. Its last words:");
        return Err(RunError::Failed([vec![cause], last_words].concat().join("\n    ")));
    }
    let is_new = |target: &Path| !target.exists() && !has_ending(target, &["uid"]);
    copy(godot_assets(scratch.path()), [scratch.path(), own], is_new).map_err(fail)?;
    // The list of classes goes last, since it marks the import as done.
    let mut cache: Vec<_> = cache_files(scratch.path()).collect();
    cache.sort_by_key(|file| file.ends_with(CLASS_CACHE));
    copy(cache.into_iter(), [scratch.path(), own], |_| true).map_err(fail)?;
    let still_due = lacking(project);
    still_due.lines().take(3).for_each(|name| log.warn(format!("Godot could not import {name}")));
    fs::write(left_over, still_due).map_err(fail)
}
