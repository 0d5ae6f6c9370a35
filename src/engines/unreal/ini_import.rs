//! Taking values from an ini file: what its writer meant, with a warning where Unreal reads it otherwise.

use super::ini::{Entry, Ini};
use super::sections::{IniKind, SectionKind};
use crate::engines::findings::{Findings, Found, Refusal, Role};
use crate::engines::literal::is_plain_name;
use crate::preset::IniPlace;
use crate::text::{excerpt, unknown};
use std::collections::HashSet;
use std::path::Path;

/// Whether the text has a header of a section that holds CVars.
pub fn has_cvar_section(text: &str) -> bool {
    let ini = Ini::parse(text, IniKind::Unknown);
    ini.sections.iter().any(|own| !own.name.is_empty() && (own.is_chosen(None) || own.is_profile))
}

/// Reads one section, or else every section that holds CVars.
pub(in crate::engines) fn read(path: &Path, text: &str, section: Option<&str>) -> Result<Findings, Refusal> {
    let (ini, mut findings) = (Ini::parse(text, IniKind::of(path)), Findings::default());
    match (section, ini.alternatives()) {
        (None, names) if !names.is_empty() => return Err(Refusal::ChooseSection(names)),
        (Some(name), _) if !ini.sections.iter().any(|own| own.is_chosen(section)) => {
            let names = ini.sections.iter().map(|own| own.name);
            return Err(format!("{}: {}", path.display(), unknown("section", name, names)).into());
        }
        _ => {}
    }
    take_values(&ini, path, text, section, &mut findings);
    if section.is_none() {
        report_other_sections(&ini, path, |_| false, &mut findings);
    }
    findings.home = dunce::canonicalize(path).ok();
    Ok(findings)
}

pub(super) fn found(path: &Path, entry: &Entry, section: &str) -> Found {
    let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let location = format!("{}:{}", path.display(), entry.line);
    Found {
        ini_place: Some(IniPlace {
            file,
            section: section.into(),
            key: entry.key.into(),
            value: Some(entry.value.clone()),
        }),
        ..Found::new(entry.key, entry.value.clone(), Role::Override, location)
    }
}

pub(super) fn take_values(
    ini: &Ini,
    path: &Path,
    text: &str,
    section: Option<&str>,
    findings: &mut Findings,
) {
    let (file, read) = (path.display(), ini.as_read(section));
    let read_lines: HashSet<_> = read.iter().map(|entry| entry.line).collect();
    // First, so that any line that Unreal does read wins over them.
    let unread = ini.as_meant(section).into_iter().filter(|entry| !read_lines.contains(&entry.line));
    let mut reasons = HashSet::new();
    for entry in unread.chain(read) {
        let (key, line) = (excerpt(entry.key), entry.line);
        if !is_plain_name(entry.key) || entry.is_struct {
            findings.skipped.push(format!("{file}:{line}: `{key}` is a setting, not a console variable"));
            continue;
        }
        if !read_lines.contains(&line)
            && let why = ini.why_unread(entry)
            && reasons.insert(why.clone())
        {
            findings
                .warnings
                .push(format!("{file}:{line}: {key} and any line like it do nothing in the game: {why}"));
        }
        findings.warnings.extend(entry.misreading(text).map(|how| format!("{file}:{line}: {key}: {how}")));
        let section = if read_lines.contains(&line) { entry.read_in } else { entry.section };
        findings.found.push(found(path, entry, section));
    }
    for own in ini.sections.iter().filter(|own| own.is_chosen(section)) {
        findings.skipped.extend(own.unreadable.iter().map(|(line, why)| format!("{file}:{line}: {why}")));
    }
    let broken = ini.sections.iter().filter_map(|own| own.broken_at);
    findings.warnings.extend(broken.map(|line| {
        format!(
            "{file}:{line}: Unreal sees no header here; a header stands alone on its line and ends in `]`"
        )
    }));
    findings.warnings.extend(
        ini.joining.iter().map(|line| {
            format!("{file}:{line}: Unreal joins the next line to this one, for its `\\` or `{{`")
        }),
    );
}

/// Lists as skipped the sections that hold no CVars and were not taken otherwise.
pub(super) fn report_other_sections(
    ini: &Ini,
    path: &Path,
    is_taken: impl Fn(&str) -> bool,
    findings: &mut Findings,
) {
    for section in
        ini.sections.iter().filter(|own| !SectionKind::of(own.name).holds_cvars() && !is_taken(own.name))
    {
        let why = match section.is_alternative() {
            true => "is one of several alternatives",
            false => "is not a section of console variables",
        };
        let (file, name) = (path.display(), excerpt(section.name));
        let report =
            |line| format!("{file}:{line}: [{name}] {why}; import this file with that section to take it");
        findings.skipped.extend(section.first_line.map(report));
    }
}
