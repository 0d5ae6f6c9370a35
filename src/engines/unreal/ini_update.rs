//! Writing values into one ini file, where Unreal reads them, and leaving every other byte as it was.

use super::bases::FileMerge;
use super::ini::{Comment, Entry, Ini, is_named, joins_next_line};
use super::render::{check_section, class_place, ini_value};
use super::sections::{CHEAT_RULE, IniKind, SectionKind};
use crate::cvar::{Value, as_declared};
use crate::engines::Exported;
use crate::engines::findings::Refusal;
use crate::preset::{IniPlace, UnrealNotes};
use crate::text::splice::{Splice, apply};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

/// The result of updating a file: its new text, and what was done.
#[derive(Debug, Default)]
pub(super) struct Update {
    pub text: String,
    /// How many lines got a new value.
    pub changed: usize,
    /// How many values got a new line.
    pub added: usize,
    /// How many values will not take effect. Each has a warning.
    pub left_out: usize,
    /// The keys that were changed or added, in lower case.
    pub keys: HashSet<String>,
    pub warnings: Vec<String>,
}

/// The winning lines, by lower-case key.
pub(super) type Winners<'e, 'a> = HashMap<String, &'e Entry<'a>>;

pub(super) fn winners<'e, 'a>(weakest_first: Vec<&'e Entry<'a>>) -> Winners<'e, 'a> {
    weakest_first.into_iter().map(|entry| (entry.key.to_lowercase(), entry)).collect()
}

/// Whether a line already has the exported value.
pub(super) fn holds(entry: &Entry, exported: &Exported) -> bool {
    as_declared(exported.cvar, &entry.value).as_ref() == Ok(exported.value)
}

/// A value, and where in the file it belongs.
struct Placed<'v> {
    exported: &'v Exported<'v>,
    key: &'v str,
    /// The section that it must go in. It is absent for a CVar, which goes on whichever line wins.
    section: Option<&'v str>,
    place: Option<&'v IniPlace>,
}

impl Placed<'_> {
    /// The keys that its line may have, in lower case and likeliest first.
    fn keys(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        let keys = [self.key, self.exported.name, &self.exported.cvar.name].map(str::to_lowercase);
        keys.into_iter().filter(|key| seen.insert(key.clone())).collect()
    }
}

struct Updater<'a> {
    path: &'a Path,
    text: &'a str,
    ini: Ini<'a>,
    notes: &'a UnrealNotes,
}

/// Changes each value on the line that wins, and adds one that has no line to the section that Unreal
/// reads. It fails if a value cannot be made to take effect.
pub(super) fn update(
    path: &Path,
    text: &str,
    values: &[Exported],
    section: Option<&str>,
    notes: &UnrealNotes,
    merge: &mut FileMerge,
) -> Result<Update, String> {
    let updater = Updater { path, text, ini: Ini::parse(text, IniKind::of(path)), notes };
    let fail = |cause: String| format!("{}: {cause}", path.display());
    let section = section.map(check_section).transpose().map_err(fail)?.map(|name| updater.full_name(name));
    if let Some(name) = section {
        updater.ini.kind.check(name).map_err(fail)?;
    }

    let mut update = Update::default();
    let mut by_section = BTreeMap::<_, Vec<_>>::new();
    let alternatives = updater.ini.alternatives();
    for exported in values {
        if notes.cheats.contains(&exported.cvar.name) && updater.ini.kind != IniKind::ConsoleVariables {
            update.left_out += 1;
            update.warnings.push(fail(format!(
                "{} is left out: {CHEAT_RULE}. The console and `push` do set it",
                exported.name
            )));
            continue;
        }
        let placed = updater.place(exported, section, &alternatives)?;
        by_section.entry(placed.section).or_default().push(placed);
    }
    let mut splices = Vec::new();
    let mut additions = BTreeMap::<_, Vec<_>>::new();
    for (section, group) in &mut by_section {
        let read = winners(updater.ini.as_read(*section));
        let meant = winners(updater.ini.as_meant(*section));
        group.retain(|placed| !updater.is_left_unread(placed, &read, &meant, &mut update));
        group.retain(|placed| {
            let keys = placed.keys();
            let line =
                [&read, &meant].into_iter().find_map(|lines| keys.iter().find_map(|key| lines.get(key)));
            merge.takes_mine(placed.exported, line.copied())
        });
        for placed in &*group {
            splices.extend(updater.changes(placed, &read, &mut update));
            if !read.contains_key(&placed.key.to_lowercase()) {
                additions
                    .entry(updater.section_for_new_line(placed).map_err(fail)?)
                    .or_default()
                    .push(placed);
                update.keys.insert(placed.key.to_lowercase());
                update.added += 1;
            }
        }
    }
    // Sections that exist come first, since the last of them may end where new ones begin.
    let (old, new): (Vec<_>, Vec<_>) = additions.iter().partition(|(name, _)| updater.end_of(name).is_some());
    for (name, group) in old.into_iter().chain(new) {
        splices.push(updater.addition(name, group, &splices));
    }
    update.text = apply(text, splices);
    check_in_force(&Ini::parse(&update.text, updater.ini.kind.clone()), &by_section, merge).map_err(fail)?;
    Ok(update)
}

/// Reads the new text as Unreal would, and fails unless every value is in force. `merge` is told where each
/// is.
fn check_in_force(
    ini: &Ini,
    by_section: &BTreeMap<Option<&str>, Vec<Placed>>,
    merge: &mut FileMerge,
) -> Result<(), String> {
    for (section, group) in by_section {
        let read = winners(ini.as_read(section.filter(|name| !SectionKind::of(name).holds_cvars())));
        for Placed { exported, key, .. } in group {
            match read.get(&key.to_lowercase()) {
                Some(entry) if holds(entry, exported) => merge.note_written(exported, entry, entry.read_in),
                Some(Entry { section, value, .. }) => {
                    return Err(format!(
                        "{key} would not take effect, since {key}={value} in [{section}] wins over it"
                    ));
                }
                None => {
                    return Err(format!(
                        "{key} would not take effect, since a later `-` line removes that value"
                    ));
                }
            }
        }
    }
    Ok(())
}

impl<'a> Updater<'a> {
    /// A section's name as the file spells it.
    fn full_name(&self, name: &'a str) -> &'a str {
        self.ini.sections.iter().map(|section| section.name).find(|full| is_named(full, name)).unwrap_or(name)
    }

    /// Decides which section and key a value goes under. `asked` is the section that the user has named.
    fn place(
        &self,
        exported: &'a Exported<'a>,
        asked: Option<&'a str>,
        alternatives: &[String],
    ) -> Result<Placed<'a>, String> {
        let kind = &self.ini.kind;
        let place = self.notes.places.get(&exported.cvar.name);
        let fail = |cause: String| Err(format!("{}: {cause}", self.path.display()));
        // A game that spells the CVar by our name for it, and not by its engine name, keeps that spelling.
        let spelled = class_place(exported, self.notes)
            .or(place.filter(|place| place.key.eq_ignore_ascii_case(&exported.cvar.name)));
        let placed = |section| {
            Ok(Placed { exported, key: spelled.map_or(exported.name, |place| &place.key), section, place })
        };
        let is_class_setting = class_place(exported, self.notes).is_some();
        if asked.is_some_and(|name| !is_class_setting || SectionKind::of(name) == SectionKind::Class) {
            return placed(asked);
        }
        if let Some(IniPlace { file, section, .. }) =
            place.filter(|place| !SectionKind::of(&place.section).holds_cvars())
        {
            let home = IniKind::of(file);
            if kind.check(section).is_ok() && (home == *kind || [&home, kind].contains(&&IniKind::Unknown)) {
                return placed(Some(check_section(section)?));
            }
            if SectionKind::of(section) == SectionKind::Class {
                return fail(format!(
                    "{} is no CVar: Unreal reads it from [{section}] in {file}; write into the project's folder",
                    exported.name
                ));
            }
        }
        if !alternatives.is_empty() && *kind != IniKind::Engine {
            return Err(Refusal::ChooseSection(alternatives.to_vec()).message(self.path));
        }
        if kind.cvar_section().is_some() {
            return placed(None);
        }
        match self.ini.class_sections_with(exported.name)[..] {
            [only] => placed(Some(only)),
            _ => fail(format!(
                "Unreal reads no CVars from this file, so {} would do nothing there; write into DefaultEngine.ini, or name its section with --section",
                exported.name
            )),
        }
    }

    /// Whether the value was imported from a line here that Unreal does not read, and is unchanged.
    /// Giving it a line that works would change the game unasked.
    fn is_left_unread(&self, placed: &Placed, read: &Winners, meant: &Winners, update: &mut Update) -> bool {
        let key = placed.key.to_lowercase();
        let is_source = |entry: &&&Entry| {
            let is_here =
                |place: &IniPlace| self.path.ends_with(&place.file) && place.section == entry.section;
            placed.place.is_some_and(is_here) && holds(entry, placed.exported) && !read.contains_key(&key)
        };
        let Some(entry) = meant.get(&key).filter(is_source) else { return false };
        let file = self.path.display();
        let line = entry.line;
        let why = self.ini.why_unread(entry);
        update
            .warnings
            .push(format!("{file}:{line}: {} is unchanged, and still does nothing there: {why}", placed.key));
        update.left_out += 1;
        true
    }

    /// Returns the edits to a value's winning lines. That includes a line under another of the CVar's names,
    /// since an import would read it too.
    fn changes(&self, placed: &Placed, read: &Winners, update: &mut Update) -> Vec<Splice> {
        let mut splices = Vec::new();
        for entry in placed.keys().iter().filter_map(|key| read.get(key)) {
            if !holds(entry, placed.exported) {
                splices.push((entry.span.clone(), Self::respelled(entry, placed.exported.value)));
                update.keys.insert(entry.key.to_lowercase());
                update.changed += 1;
            } else if let Some(how) = entry.misreading(self.text) {
                update.warnings.push(format!("{}:{}: {}: {how}", self.path.display(), entry.line, entry.key));
            }
        }
        splices
    }

    /// Spells a new value in the style of the line that it goes on.
    fn respelled(entry: &Entry, value: &Value) -> String {
        match value {
            Value::Bool(flag) if entry.value.number().is_some() => u8::from(*flag).to_string(),
            // Unreal stops reading a number at the comment, but anything else would take it in.
            Value::Bool(_) | Value::Text(_) if entry.comment == Comment::Kept => ini_value(value) + " //",
            _ => ini_value(value),
        }
    }

    fn section_for_new_line(&self, placed: &Placed<'a>) -> Result<&'a str, String> {
        let kind = &self.ini.kind;
        let is_usable = |name: &&str| {
            SectionKind::of(name).holds_cvars() && kind.check(name).is_ok() && self.end_of(name).is_some()
        };
        let remembered = placed.place.map(|place| &*place.section).filter(is_usable);
        let section =
            placed.section.or(remembered).or(kind.cvar_section()).ok_or("name a section with --section")?;
        let is_class = SectionKind::of(section) == SectionKind::Class && *kind != IniKind::Unknown;
        if is_class && placed.key.contains('.') && class_place(placed.exported, self.notes).is_none() {
            return Err(format!("{} is a CVar, and Unreal reads none from [{section}]", placed.key));
        }
        Ok(section)
    }

    /// Where a new line of this section goes, if the file has the section.
    fn end_of(&self, name: &str) -> Option<usize> {
        let sections = self.ini.sections.iter();
        sections
            .rev()
            .find(|section| section.broken_at.is_none() && is_named(section.name, name))
            .map(|section| section.end)
    }

    /// Returns the edit that adds lines at the end of a section, or at the end of the file under a new
    /// header.
    fn addition(&self, name: &str, group: &[&Placed], earlier: &[Splice]) -> Splice {
        let text = self.text;
        let end = self.end_of(name);
        let at = end.unwrap_or(text.len());
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let follows_addition = earlier.iter().any(|(range, new)| range.start == at && new.ends_with('\n'));
        let mut lines = Vec::new();
        if at > 0 && !text[..at].ends_with('\n') && !follows_addition {
            lines.push(String::new());
        }
        // A blank line sets a new section apart, and keeps a new line from being joined to the last.
        if (at > 0 || follows_addition)
            && (end.is_none() || text[..at].lines().last().is_some_and(joins_next_line))
        {
            lines.push(String::new());
        }
        if end.is_none() {
            lines.push(format!("[{name}]"));
        }
        let is_listed = SectionKind::of(name) == SectionKind::DeviceProfile
            || self.ini.sections.iter().any(|section| section.is_profile && is_named(section.name, name));
        let prefix = if is_listed { "+CVars=" } else { "" };
        lines.extend(
            group.iter().map(|placed| format!("{prefix}{}={}", placed.key, ini_value(placed.exported.value))),
        );
        (at..at, lines.iter().map(|line| format!("{line}{newline}")).collect())
    }
}
