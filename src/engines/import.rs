//! Telling what kind of engine file this is, and reading it.

pub(crate) use super::findings::Refusal;

use super::findings::Findings;
use super::imported::ImportSource;
use super::literal::is_plain_name;
use super::unreal::{cpp, dump, ini_import, project};
use super::{GameRef, Imported, config_file, unity};
use crate::cvar::Registry;
use crate::text::{FileError, has_ending, not_read, peek, read_text, refuse_foreign};
use std::path::Path;

const MAX_CVARS: usize = 50_000;

/// Whether this is something to import, and not one of our own files.
pub(crate) fn is_engine_file(path: &Path) -> bool {
    path.is_dir()
        || has_ending(path, &cpp::ENDINGS)
        || has_ending(path, &["ini", "cfg", "log", "json", "uproject"])
        || dump::is_dump(&peek(path))
}

/// Whether an engine's log has a list of its CVars in it.
#[cfg(feature = "gui")]
pub(crate) fn lists_cvars(text: &str) -> bool {
    text.len() as u64 <= crate::text::MAX_FILE_BYTES && dump::is_dump(text)
}

/// The share of the lines, comments aside, that are headers or `key=value`.
fn share_of_settings(text: &str) -> f64 {
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with([';', '#']) && !line.starts_with("//");
    let is_setting = |line: &&str| {
        let key = line.split_once('=').map(|(key, _)| key.trim().trim_matches(['+', '-', '!', '.', '"']));
        line.starts_with('[') || key.is_some_and(|key| is_plain_name(&key.replace(['/', '[', ']'], "")))
    };
    let lines = text.lines().map(str::trim).filter(is_code);
    match lines.clone().count() {
        0 => 1.0,
        count => lines.filter(is_setting).count() as f64 / count as f64,
    }
}

/// Adds the properties of one file of C++. Its header or its source has a part in their defaults, if that is beside it.
fn read_properties(path: &Path, text: &str, findings: &mut Findings) {
    let mut properties = cpp::Properties::default();
    let partner = path.with_extension(if has_ending(path, &["h", "hpp"]) { "cpp" } else { "h" });
    let partner_text = read_text(&partner).map(|(text, _)| text).unwrap_or_default();
    for (path, text) in [(path, text), (&partner, &partner_text)] {
        let from_top = &path.file_name().unwrap_or_default().to_string_lossy();
        properties.read(&cpp::SourceFile { shown: &path.display().to_string(), from_top }, text);
    }
    properties.add_to(findings);
}

pub(super) fn read_file(path: &Path, text: &str, section: Option<&str>) -> Result<Findings, Refusal> {
    let file = &path.display().to_string();
    let mut findings = Findings::default();
    // A file's kind is told from its contents only where its ending does not tell.
    let is_named = has_ending(path, &["ini", "cfg", "json"]);
    if has_ending(path, &cpp::ENDINGS) || !is_named && cpp::may_declare(text) && !dump::is_dump(text) {
        cpp::read(file, text, &mut findings);
        read_properties(path, text, &mut findings);
        return Ok(findings);
    }
    if !is_named && dump::is_dump(text) {
        return Ok(dump::read(file, text));
    }
    if text.trim_start().starts_with('{') && !crate::scene::level::is_level(path) {
        let findings = unity::read(file, text)?;
        let is_manifest =
            ["name", "version"].iter().all(|key| findings.found.iter().any(|found| found.name == *key));
        return if is_manifest { Err(not_read(path, "a package's manifest").into()) } else { Ok(findings) };
    }
    let share = share_of_settings(text);
    let is_plain = path.extension().is_none() || has_ending(path, &["txt", "bak"]);
    match has_ending(path, &["cfg"]) || text.starts_with(config_file::HEADER) {
        true if share >= 0.5 => Ok(config_file::read(file, text)),
        true => Err(not_read(path, "a script of console commands, as Source and Quake have").into()),
        false
            if ini_import::has_cvar_section(text) && share >= 0.5
                || has_ending(path, &["ini"]) && share > 0.0 =>
        {
            ini_import::read(path, text, section)
        }
        // Lines of `name = value` could as well be statements, unless every line is one.
        false if share == 1.0 && (is_plain || section.is_some()) => ini_import::read(path, text, section),
        false if has_ending(path, &["log"]) => {
            Err(not_read(path, "a log with no DumpCVars output in it").into())
        }
        false => Err(not_read(path, "text with no CVars in a form that Feelbench knows").into()),
    }
}

fn read_path(path: &Path, section: Option<&str>) -> Result<Findings, Refusal> {
    let mut findings = match project::project_folder(path) {
        Some(_) if section.is_some() => {
            return Err(FileError::new(
                path.display(),
                "a section is chosen from one ini file, not from a project",
            )
            .into());
        }
        Some(folder) => project::read(folder)?,
        None if path.is_file() && (has_ending(path, &["ron"]) || crate::scene::level::is_level(path)) => {
            return Err(FileError::new(
                path.display(),
                "Feelbench opens this kind of file as it is, with no import",
            )
            .into());
        }
        None => {
            refuse_foreign(path)?;
            read_file(path, &read_text(path)?.0, section)?
        }
    };
    findings.files.push(path.to_owned());
    Ok(findings)
}

/// Reads a file or a project. `names` says which CVar each of the engine's names is.
pub(crate) fn read(path: &Path, section: Option<&str>, names: &Registry) -> Result<Imported, Refusal> {
    if let Some(game) = GameRef::at(path) {
        return Ok(game.read()?.import(None)?);
    }
    let findings = read_path(path, section)?;
    if findings.found.len() > MAX_CVARS {
        return Err(format!("{}: it has more CVars than the limit of {MAX_CVARS}", path.display()).into());
    }
    let mut imported = Imported::sort(findings, names);
    imported.source = ImportSource::File(path.into());
    if imported.cvars.is_empty() {
        let why: String = imported.skipped.iter().take(20).map(|why| format!("\n  {why}")).collect();
        return Err(format!("{}: it has no console variables to take{why}", path.display()).into());
    }
    Ok(imported)
}
