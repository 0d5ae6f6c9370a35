//! Unreal's ini files, as people write them.

use super::{Found, Harvest, infer, is_plain_name, unquote};
use crate::cvar::Value;
use crate::text::{excerpt, unknown};
use std::collections::HashMap;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    Set,
    Remove,
    Clear,
}

#[derive(Debug)]
pub(super) struct Entry<'a> {
    pub name: &'a str,
    pub value: Value,
    /// Of the value in the text, with no comment.
    pub span: Range<usize>,
    pub line: usize,
    operation: Operation,
    has_comment: bool,
    /// Whether its value is a bare `(X=1,Y=2)`.
    is_struct: bool,
}

#[derive(Debug, Default)]
pub(super) struct Section<'a> {
    /// Empty for the lines above any section.
    pub name: &'a str,
    entries: Vec<Entry<'a>>,
    /// Whether it holds `CVars=name=value` lines, which are then its only entries.
    pub is_profile: bool,
    /// Where its last line that is not blank or a comment ends.
    pub end: usize,
    /// Lines that say nothing that can be read, each with why.
    odd: Vec<(usize, String)>,
}

pub(super) struct Ini<'a> {
    /// In the file's order; a name may come again.
    pub sections: Vec<Section<'a>>,
    /// The lines that Unreal would join to the next.
    joining: Vec<usize>,
}

/// A value, how many bytes of `text` it takes, and whether a comment follows it.
pub(super) fn read_value(text: &str) -> (Value, usize, bool) {
    let is_comment =
        |rest: &str| rest.trim_start().starts_with([';', '#']) || rest.trim_start().starts_with("//");
    if let Some((string, length)) =
        unquote(text).filter(|(_, length)| text.len() == *length || is_comment(&text[*length..]))
    {
        return (Value::Text(string), length, length < text.len());
    }
    let is_mark = |at: &usize| {
        is_comment(&text[*at..])
            && (text[..*at].ends_with([' ', '\t']) || !matches!(infer(&text[..*at]), Value::Text(_)))
    };
    let cut = text.match_indices([';', '#', '/']).map(|(at, _)| at).take(16).find(is_mark);
    let value = text[..cut.unwrap_or(text.len())].trim_end();
    (infer(value), value.len(), cut.is_some())
}

/// Of two lines that set one CVar, the one in the stronger section wins. Nothing for a section with no CVars.
fn strength(name: &str) -> Option<u8> {
    match &*name.to_lowercase() {
        "/script/engine.renderersettings" | "/script/engine.streamingsettings" => Some(0),
        "" | "systemsettings" => Some(1),
        "consolevariables" => Some(2),
        "startup" => Some(3),
        _ => None,
    }
}

pub(super) fn joins_next_line(line: &str) -> bool {
    line.trim_end().ends_with('\\') || line.matches('{').count() > line.matches('}').count()
}

impl<'a> Section<'a> {
    fn add(&mut self, line: &'a str, start: usize, number: usize) {
        let operation = match line.as_bytes()[0] {
            b'-' => Operation::Remove,
            b'!' => Operation::Clear,
            _ => Operation::Set,
        };
        let split =
            |text: &'a str| text.split_once('=').map(|(name, value)| (name.trim(), value.trim_start()));
        let body = line.trim_start_matches(['+', '-', '!', '.']);
        let Some((mut name, mut text)) =
            split(body).or((operation == Operation::Clear).then_some((body, "")))
        else {
            return self.odd.push((number, format!("`{}` has no `=`", excerpt(line))));
        };
        let is_listed = name.eq_ignore_ascii_case("CVars");
        if is_listed && strength(self.name).is_none() && !std::mem::replace(&mut self.is_profile, true) {
            self.entries.clear();
        }
        match (is_listed, split(text)) {
            (true, _) if operation == Operation::Clear => name = "",
            (true, Some(inner)) => (name, text) = inner,
            (true, None) => return self.odd.push((number, format!("`{}` gives no value", excerpt(line)))),
            (false, _) if self.is_profile || is_profile_name(self.name) => return,
            (false, _) => {}
        }
        let ((value, length, has_comment), at) = (read_value(text), start + line.len() - text.len());
        let is_struct = text.starts_with('(') && text[..length].contains('=');
        self.entries.push(Entry {
            name,
            value,
            span: at..at + length,
            line: number,
            operation,
            has_comment,
            is_struct,
        });
    }

    /// Device profiles and scalability groups, of which a game uses one.
    fn is_alternative(&self) -> bool {
        self.is_profile || self.name.contains('@') && !self.entries.is_empty()
    }

    fn is_named(&self, name: &str) -> bool {
        let (own, name) = (self.name.to_lowercase(), name.trim().trim_matches(['[', ']']).to_lowercase());
        own == name || own.strip_suffix(" deviceprofile") == Some(&name)
    }
}

pub(super) fn is_profile_name(section: &str) -> bool {
    section.to_lowercase().ends_with(" deviceprofile")
}

impl<'a> Ini<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (mut sections, mut section, mut joining, mut offset) =
            (Vec::new(), Section::default(), Vec::new(), 0);
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        for (number, whole) in (1..).zip(text.split_inclusive(line_end)) {
            let (line, start) = (whole.trim(), offset + whole.len() - whole.trim_start().len());
            offset += whole.len();
            joining.extend(joins_next_line(line).then_some(number));
            if line.is_empty() || line.starts_with([';', '#']) || line.starts_with("//") {
                continue;
            }
            match line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
                Some((name, _)) => sections.push(std::mem::replace(
                    &mut section,
                    Section { name: name.trim(), ..Section::default() },
                )),
                None => section.add(line, start, number),
            }
            section.end = offset;
        }
        sections.push(section);
        Self { sections, joining }
    }

    /// The names of the sections to choose from, if there is nothing to read without choosing.
    pub fn alternatives(&self) -> Vec<String> {
        let (mut seen, must_choose) = (std::collections::HashSet::new(), self.standing(None).is_empty());
        let names = self.sections.iter().filter(|section| {
            must_choose && section.is_alternative() && seen.insert(section.name.to_lowercase())
        });
        names.map(|section| section.name.to_owned()).collect()
    }

    /// The sections of this name, or else those that hold CVars, weakest first.
    pub fn chosen(&self, name: Option<&str>) -> Vec<&Section<'a>> {
        let is_chosen =
            |section: &&Section| name.map_or(strength(section.name).is_some(), |name| section.is_named(name));
        let mut chosen: Vec<_> = self.sections.iter().filter(is_chosen).collect();
        chosen.sort_by_key(|section| strength(section.name));
        chosen
    }

    /// The lines that still stand after those that remove and clear, weakest first.
    pub fn standing(&self, section: Option<&str>) -> Vec<&Entry<'a>> {
        let mut standing = HashMap::<_, Vec<(usize, &Entry)>>::new();
        for (order, entry) in
            self.chosen(section).into_iter().flat_map(|section| &section.entries).enumerate()
        {
            let same = standing.entry(entry.name.to_lowercase()).or_default();
            match entry.operation {
                Operation::Set => same.push((order, entry)),
                Operation::Remove => same.retain(|(_, other)| other.value != entry.value),
                Operation::Clear if entry.name.is_empty() => standing.clear(),
                Operation::Clear => same.clear(),
            }
        }
        let mut standing: Vec<_> = standing.into_values().flatten().collect();
        standing.sort_by_key(|(order, _)| *order);
        standing.into_iter().map(|(_, entry)| entry).collect()
    }

    pub fn harvest(&self, file: &str, section: Option<&str>) -> Result<Harvest, String> {
        let (chosen, mut harvest) = (self.chosen(section), Harvest::default());
        if let Some(name) = section.filter(|_| chosen.is_empty()) {
            return Err(format!(
                "{file}: {}",
                unknown("section", name, self.sections.iter().map(|section| section.name))
            ));
        }
        for entry in self.standing(section) {
            let (name, place) = (excerpt(entry.name), format!("{file}:{}", entry.line));
            if !is_plain_name(entry.name) || entry.is_struct {
                harvest.skipped.push(format!("{place}: `{name}` is a setting, not a console variable"));
                continue;
            }
            if entry.has_comment {
                harvest.warnings.push(format!(
                    "{place}: the comment after {name} was left out; Unreal takes it as part of the value"
                ));
            }
            harvest.found.push(Found {
                name: entry.name.into(),
                value: entry.value.clone(),
                help: String::new(),
                place,
            });
        }
        for section in &chosen {
            harvest.skipped.extend(section.odd.iter().map(|(line, why)| format!("{file}:{line}: {why}")));
            if let Some(first) = section.entries.first().filter(|_| section.name.is_empty()) {
                harvest.warnings.push(format!(
                    "{file}:{}: lines above any section were taken; Unreal ignores them",
                    first.line
                ));
            }
        }
        let is_left = |other: &&Section| {
            section.is_none() && strength(other.name).is_none() && !other.entries.is_empty()
        };
        for other in self.sections.iter().filter(is_left) {
            let why = if other.is_alternative() {
                "is one of several alternatives"
            } else {
                "is not a section of console variables"
            };
            harvest.skipped.push(format!(
                "{file}:{}: [{}] {why}; name it to import it",
                other.entries[0].line,
                excerpt(other.name)
            ));
        }
        let joining = self.joining.iter().map(|line| {
            format!("{file}:{line}: Unreal joins the next line to this one, for its `\\` or `{{`")
        });
        harvest.warnings.extend(joining);
        Ok(harvest)
    }
}
