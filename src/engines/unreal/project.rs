//! An Unreal project's folder: its C++ declares the CVars, and its Config gives their values.

use super::ini::Ini;
use super::sections::{CHEAT_RULE, IniKind, caveat};
use super::{cpp, ini_import};
use crate::cvar::{SourcePlace, Value};
use crate::engines::findings::{Findings, Found};
use crate::engines::literal::is_plain_name;
use crate::text::{FileError, has_ending, read_text};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

const MAX_FILES: usize = 200_000;
const GENERATED_FOLDERS: [&str; 4] = ["Intermediate", "Binaries", "Saved", "DerivedDataCache"];
/// The files whose folder is a project's Config.
const CONFIG_MARKS: [&str; 4] =
    ["DefaultEngine.ini", "Engine.ini", "ConsoleVariables.ini", "DefaultGame.ini"];

/// The C++ and ini files under a folder, in a fixed order.
struct Tree {
    sources: Vec<PathBuf>,
    inis: Vec<PathBuf>,
    /// The `.uproject` and `.Build.cs` files.
    descriptors: Vec<PathBuf>,
    /// The lower-case names of the project's own modules.
    modules: HashSet<String>,
}

impl Tree {
    fn walk(top: &Path) -> Result<Self, FileError> {
        let mut tree =
            Self { sources: Vec::new(), inis: Vec::new(), descriptors: Vec::new(), modules: HashSet::new() };
        let (mut left, mut seen) = (vec![top.to_owned()], 0);
        while let Some(folder) = left.pop() {
            let unreadable = |error| FileError::new(folder.display(), format!("cannot read it: {error}"));
            for entry in folder.read_dir().map_err(unreadable)?.flatten() {
                seen += 1;
                if seen > MAX_FILES {
                    return Err(FileError::new(
                        top.display(),
                        format!("it holds more files than the limit of {MAX_FILES}"),
                    ));
                }
                let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
                // A link to a folder is not followed, since it may lead back here.
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    tree.modules.extend(folder.ends_with("Source").then(|| name.to_lowercase()));
                    left.extend(
                        (!name.starts_with('.') && !GENERATED_FOLDERS.contains(&&*name)).then_some(path),
                    );
                } else if has_ending(&path, &cpp::ENDINGS) {
                    tree.sources.push(path);
                } else if has_ending(&path, &["ini"]) {
                    tree.inis.push(path);
                } else {
                    let module = name.strip_suffix(".Build.cs").or(name.strip_suffix(".uproject"));
                    tree.modules.extend(module.map(str::to_lowercase));
                    tree.descriptors.extend(module.map(|_| path));
                }
            }
        }
        tree.sources.sort();
        tree.inis.sort();
        Ok(tree)
    }

    /// The Config folder that is nearest the top. Those further down are plugins' or platforms'.
    fn config_folder(&self, top: &Path) -> Result<Option<&Path>, FileError> {
        let is_mark = |ini: &&PathBuf| {
            let is_plugins =
                ini.strip_prefix(top).is_ok_and(|rest| rest.iter().any(|part| part == "Plugins"));
            !is_plugins
                && CONFIG_MARKS
                    .iter()
                    .any(|mark| ini.file_name().is_some_and(|name| name.eq_ignore_ascii_case(mark)))
        };
        let mut folders: Vec<_> = self.inis.iter().filter(is_mark).filter_map(|ini| ini.parent()).collect();
        folders.sort_by_key(|folder| (folder.iter().count(), *folder));
        folders.dedup();
        match folders[..] {
            [a, b, ..] if a.iter().count() == b.iter().count() => {
                let cause = format!(
                    "it holds several projects, such as {} and {}; name one",
                    a.display(),
                    b.display()
                );
                Err(FileError::new(top.display(), cause))
            }
            _ => Ok(folders.first().copied()),
        }
    }
}

/// The folder that `path` stands for, if it is a folder or a `.uproject` file.
pub(in crate::engines) fn project_folder(path: &Path) -> Option<&Path> {
    match has_ending(path, &["uproject"]) && path.is_file() {
        true => {
            path.parent().map(|folder| if folder.as_os_str().is_empty() { Path::new(".") } else { folder })
        }
        false => path.is_dir().then_some(path),
    }
}

/// The Config folder of the project in `folder`, which may be that Config folder itself.
pub(super) fn config_folder(folder: &Path) -> Result<PathBuf, FileError> {
    let found = Tree::walk(folder)?.config_folder(folder)?.map(Path::to_owned);
    found.ok_or_else(|| {
        FileError::new(folder.display(), "it has no Config/DefaultEngine.ini, so it is no Unreal project")
    })
}

/// The console variables and the properties of a project's C++.
fn read_sources(top: &Path, tree: &Tree) -> Findings {
    let mut findings = Findings::default();
    let mut properties = cpp::Properties::default();
    for path in &tree.sources {
        let Ok((text, _)) = read_text(path).map_err(|error| findings.skipped.push(error.to_string())) else {
            continue;
        };
        let shown = &path.display().to_string();
        if cpp::may_declare(&text) {
            cpp::read(shown, &text, &mut findings);
        }
        if cpp::Properties::may_be_in(&text) {
            let from_top = &path.strip_prefix(top).unwrap_or(path).to_string_lossy().replace('\\', "/");
            properties.read(&cpp::SourceFile { shown, from_top }, &text);
        }
    }
    properties.add_to(&mut findings);
    findings
}

/// Where each property of the project in a folder has its default now, by its name.
pub(super) fn property_places(top: &Path) -> Result<HashMap<String, SourcePlace>, FileError> {
    let found = read_sources(top, &Tree::walk(top)?).found.into_iter();
    Ok(found.filter_map(|own| Some((own.name, SourcePlace::parse(&own.anchor)?))).collect())
}

pub(in crate::engines) fn read(top: &Path) -> Result<Findings, FileError> {
    let tree = Tree::walk(top)?;
    let mut findings = read_sources(top, &tree);
    let cheats: HashSet<_> =
        findings.found.iter().filter(|own| own.is_cheat).map(|own| own.name.to_lowercase()).collect();
    if let Some(config) = tree.config_folder(top)? {
        let mut inis: Vec<_> = tree.inis.iter().filter(|ini| ini.starts_with(config)).collect();
        inis.sort_by_key(|path| IniKind::of(path) == IniKind::ConsoleVariables);
        for path in inis {
            let first_new = findings.found.len();
            read_config_file(path, config, &tree.modules, &mut findings)?;
            let is_dead = |own: &&Found| {
                IniKind::of(path) != IniKind::ConsoleVariables && cheats.contains(&own.name.to_lowercase())
            };
            let dead = findings.found[first_new..].iter().filter(is_dead);
            let warning = |own: &Found| {
                format!("{}: {} does nothing in the game: {CHEAT_RULE}", own.location, own.name)
            };
            findings.warnings.extend(dead.map(warning));
        }
        findings.home = dunce::canonicalize(config).ok();
    }
    findings.files = [tree.sources, tree.inis, tree.descriptors].concat();
    Ok(findings)
}

fn read_config_file(
    path: &Path,
    config: &Path,
    modules: &HashSet<String>,
    findings: &mut Findings,
) -> Result<(), FileError> {
    let (kind, name) = (IniKind::of(path), path.file_name().unwrap_or_default().to_string_lossy());
    // A second dot marks a copy, such as DefaultEngine.old.ini.
    let is_projects = path.parent() == Some(config)
        && name.matches('.').count() == 1
        && (name.to_lowercase().starts_with("default")
            || CONFIG_MARKS.iter().any(|mark| name.eq_ignore_ascii_case(mark)));
    if !is_projects || matches!(kind, IniKind::DeviceProfiles | IniKind::Scalability | IniKind::Unknown) {
        let why = "it does not hold for every platform; import it by itself to tune it";
        findings.skipped.extend((kind != IniKind::Unknown).then(|| format!("{}: {why}", path.display())));
        return Ok(());
    }
    // The tuned values are here, so an import that lacked them would mislead.
    let text = match read_text(path) {
        Err(error) if kind.cvar_section().is_none() => {
            findings.skipped.push(error.to_string());
            return Ok(());
        }
        read => read?.0,
    };
    let ini = Ini::parse(&text, kind);
    if ini.kind.cvar_section().is_some() {
        ini_import::take_values(&ini, path, &text, None, findings);
        findings.warnings.extend(caveat(path).filter(|_| !ini.as_read(None).is_empty()));
    } else if let Some(entry) = ini.as_meant(None).first() {
        findings.warnings.push(format!(
            "{}:{}: this file gives no CVars: {}",
            path.display(),
            entry.line,
            ini.why_unread(entry)
        ));
    }
    let own_class = |section: &str| {
        let (module, class) = section.split_once('.')?;
        modules.contains(module.to_lowercase().strip_prefix("/script/")?).then(|| class.to_owned())
    };
    let mut seen = HashSet::new();
    for section in ini.sections.iter().map(|own| own.name).filter(|name| seen.insert(name.to_lowercase())) {
        let Some(class) = own_class(section) else { continue };
        // Text there is mostly paths to assets, and lists.
        let entries =
            ini.as_read(Some(section)).into_iter().filter(|entry| !matches!(entry.value, Value::Text(_)));
        let found = entries.map(|entry| Found {
            name: format!("{class}.{}", entry.key),
            ..ini_import::found(path, entry, section)
        });
        findings.found.extend(found.filter(|own| is_plain_name(&own.name)));
    }
    ini_import::report_other_sections(&ini, path, |section| own_class(section).is_some(), findings);
    Ok(())
}
