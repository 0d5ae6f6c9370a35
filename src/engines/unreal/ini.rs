//! An ini file's lines, both as their writer meant them and as Unreal reads them.

use super::sections::{IniKind, SectionKind};
use crate::cvar::{Value, infer};
use crate::engines::literal::unquote;
use crate::text::excerpt;
use std::collections::HashSet;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    Set,
    Remove,
    Clear,
}

/// What follows a value on its line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Comment {
    None,
    /// One that begins `//`, which Unreal strips.
    Stripped,
    /// One that begins `;` or `#`, which Unreal takes for more of the value.
    Kept,
}

/// A line that gives a key a value.
#[derive(Debug)]
pub(super) struct Entry<'a> {
    pub key: &'a str,
    pub value: Value,
    /// Where the value is in the text, without any comment.
    pub span: Range<usize>,
    pub line: usize,
    pub comment: Comment,
    /// Whether its value is a bare `(X=1,Y=2)`.
    pub is_struct: bool,
    /// The section that it is written under.
    pub section: &'a str,
    /// The section that Unreal puts it in, which is an earlier one if the header is broken.
    pub read_in: &'a str,
    /// Whether it is written `CVars=key=value`.
    is_listed: bool,
    /// Whether the line above swallows it.
    is_joined: bool,
    operation: Operation,
}

/// A header and the lines under it.
#[derive(Debug, Default)]
pub(super) struct Section<'a> {
    /// The name in its header. It is empty for the lines above any section.
    pub name: &'a str,
    /// The header's line, if Unreal does not see a header there.
    pub broken_at: Option<usize>,
    /// Whether it holds `CVars=key=value` lines, which are then its only CVars.
    pub is_profile: bool,
    /// Where its last line that is not blank or a comment ends.
    pub end: usize,
    /// Its first entry's line.
    pub first_line: Option<usize>,
    /// The lines that cannot be read, each with its number and the reason.
    pub unreadable: Vec<(usize, String)>,
}

/// A parsed ini file.
pub(super) struct Ini<'a> {
    pub kind: IniKind,
    /// The sections, in the file's order. A name may come more than once.
    pub sections: Vec<Section<'a>>,
    entries: Vec<Entry<'a>>,
    /// The lines that Unreal joins to the next.
    pub joining: Vec<usize>,
}

/// Reads a value. Returns it, how many bytes of `text` it takes, and what follows it.
fn read_value(text: &str) -> (Value, usize, Comment) {
    let comment_in = |rest: &str| match rest.trim_start() {
        "" => Some(Comment::None),
        rest if rest.starts_with("//") => Some(Comment::Stripped),
        rest => rest.starts_with([';', '#']).then_some(Comment::Kept),
    };
    if let Some((string, length)) = unquote(text)
        && let Some(comment) = comment_in(&text[length..])
    {
        return (Value::Text(string), length, comment);
    }
    let comment_at = |at: usize| {
        let before = &text[..at];
        let comment = comment_in(&text[at..])?;
        let is_meant = match comment {
            Comment::Stripped => !before.ends_with(':'),
            _ => before.ends_with([' ', '\t']) || !matches!(infer(before), Value::Text(_)),
        };
        is_meant.then_some((before.trim_end(), comment))
    };
    let cut = text.match_indices([';', '#', '/']).take(64).find_map(|(at, _)| comment_at(at));
    let (value, comment) = cut.unwrap_or((text, Comment::None));
    (infer(value), value.len(), comment)
}

pub(super) fn joins_next_line(line: &str) -> bool {
    line.trim_end().ends_with('\\') || line.matches('{').count() > line.matches('}').count()
}

/// Whether `wanted` names this section. A device profile answers without its last word too.
pub(super) fn is_named(section: &str, wanted: &str) -> bool {
    let wanted = wanted.trim().trim_matches(['[', ']']);
    section.split_at_checked(wanted.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(wanted) && (rest.is_empty() || rest.eq_ignore_ascii_case(" DeviceProfile"))
    })
}

impl<'a> Entry<'a> {
    /// Parses a line that begins at the offset `start`. The caller fills in its sections, and whether it is
    /// joined.
    fn parse(line: &'a str, start: usize, number: usize) -> Result<Self, String> {
        let operation = match line.as_bytes()[0] {
            b'-' => Operation::Remove,
            b'!' => Operation::Clear,
            _ => Operation::Set,
        };
        let split = |text: &'a str| text.split_once('=').map(|(key, value)| (key.trim(), value.trim_start()));
        let body = line.trim_start_matches(['+', '-', '!', '.']);
        let bare = (operation == Operation::Clear).then_some((body, ""));
        let (key, text) = split(body).or(bare).ok_or_else(|| format!("`{}` has no `=`", excerpt(line)))?;
        let is_listed = key.eq_ignore_ascii_case("CVars");
        let (key, text) = match is_listed {
            true if operation == Operation::Clear => ("", text),
            true => split(text).ok_or_else(|| format!("`{}` gives no value", excerpt(line)))?,
            false => (key, text),
        };
        let (value, length, comment) = read_value(text);
        let at = start + line.len() - text.len();
        Ok(Self {
            key,
            value,
            span: at..at + length,
            line: number,
            comment,
            is_struct: text.starts_with('(') && text[..length].contains('='),
            section: "",
            read_in: "",
            is_listed,
            is_joined: false,
            operation,
        })
    }

    /// Says how Unreal misreads the value, if it does. `text` is the file's.
    pub fn misreading(&self, text: &str) -> Option<&'static str> {
        let written = &text[self.span.clone()];
        if self.comment == Comment::Kept && self.value.number().is_none() {
            Some("Unreal takes the comment after it as part of the value; begin the comment with `//`")
        } else if !written.starts_with('"') && written.contains("//") {
            Some("Unreal cuts the value at `//`; put it in quotes")
        } else {
            None
        }
    }
}

/// The entries that still stand after those that remove and clear, weakest first.
fn remaining<'e, 'a>(
    entries: impl DoubleEndedIterator<Item = (&'a str, &'e Entry<'a>)>,
) -> Vec<&'e Entry<'a>> {
    // Read from the end, so that each line knows what later ones take away: a value, a key or the whole list.
    let mut taken_away = HashSet::new();
    let mut ranked = Vec::new();
    for (section, entry) in entries.rev() {
        let list = (section.to_lowercase(), entry.is_listed);
        let key = entry.key.to_lowercase();
        let value = Some(entry.value.to_ron());
        let by_reach =
            [(list.clone(), key.clone(), value), (list.clone(), key, None), (list, String::new(), None)];
        let [its_value, its_key, _] = &by_reach;
        match entry.operation {
            Operation::Remove => _ = taken_away.insert(its_value.clone()),
            Operation::Clear => _ = taken_away.insert(its_key.clone()),
            Operation::Set if by_reach.iter().any(|reach| taken_away.contains(reach)) => {}
            Operation::Set => ranked.push((SectionKind::of(section), entry)),
        }
    }
    ranked.sort_by_key(|(kind, entry)| (*kind, entry.line));
    ranked.into_iter().map(|(_, entry)| entry).collect()
}

impl<'a> Ini<'a> {
    pub fn parse(text: &'a str, kind: IniKind) -> Self {
        let mut ini = Self { kind, sections: Vec::new(), entries: Vec::new(), joining: Vec::new() };
        let mut section = Section::default();
        let mut read_in = "";
        let mut offset = 0;
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        for (number, whole) in (1..).zip(text.split_inclusive(line_end)) {
            let line = whole.trim();
            let start = offset + whole.len() - whole.trim_start().len();
            let is_joined = ini.joining.last() == Some(&(number - 1));
            offset += whole.len();
            if joins_next_line(line) {
                ini.joining.push(number);
            }
            if line.is_empty() || line.starts_with([';', '#']) || line.starts_with("//") {
                continue;
            }
            if let Some((name, rest)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
                let is_sound = !is_joined && (rest.is_empty() || rest.trim_start().starts_with("//"));
                let next = Section {
                    name: name.trim(),
                    broken_at: (!is_sound).then_some(number),
                    ..Section::default()
                };
                if is_sound {
                    read_in = next.name;
                }
                ini.sections.push(std::mem::replace(&mut section, next));
            } else {
                match Entry::parse(line, start, number) {
                    Ok(entry) => {
                        section.is_profile |= entry.is_listed && !SectionKind::of(section.name).holds_cvars();
                        section.first_line.get_or_insert(number);
                        ini.entries.push(Entry { section: section.name, read_in, is_joined, ..entry });
                    }
                    Err(why) => section.unreadable.push((number, why)),
                }
            }
            section.end = offset;
        }
        ini.sections.push(section);
        // A profile's other lines are its own settings, such as DeviceType.
        let profiles: HashSet<_> =
            ini.sections.iter().filter(|section| section.lists_cvars()).map(|section| section.name).collect();
        ini.entries.retain(|entry| entry.is_listed || !profiles.contains(entry.section));
        ini
    }

    /// The sections to choose from, if the file has alternatives and no CVars outside them.
    pub fn alternatives(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        let must_choose = self.as_meant(None).is_empty();
        let listed = |section: &&Section| {
            must_choose && section.is_alternative() && seen.insert(section.name.to_lowercase())
        };
        self.sections.iter().filter(listed).map(|section| section.name.to_owned()).collect()
    }

    /// Returns the lines that their writer meant to count, weakest first. They are those of `section`, or
    /// else of every CVar section.
    pub fn as_meant(&self, section: Option<&str>) -> Vec<&Entry<'a>> {
        let entries = self.entries.iter().filter(|entry| is_chosen(entry.section, section));
        remaining(entries.map(|entry| (entry.section, entry)))
    }

    /// Returns the lines that Unreal really reads, chosen and ordered as in [`Self::as_meant`].
    pub fn as_read(&self, section: Option<&str>) -> Vec<&Entry<'a>> {
        let is_read =
            |entry: &&Entry| is_chosen(entry.read_in, section) && self.check(entry, entry.read_in).is_ok();
        remaining(self.entries.iter().filter(is_read).map(|entry| (entry.read_in, entry)))
    }

    /// The class sections that have a line for this key.
    pub fn class_sections_with(&self, key: &str) -> Vec<&'a str> {
        let entries = self.entries.iter().filter(|entry| entry.key.eq_ignore_ascii_case(key));
        let mut names: Vec<_> = entries.map(|entry| entry.read_in).collect();
        names.retain(|name| SectionKind::of(name) == SectionKind::Class);
        names.dedup();
        names
    }

    fn check(&self, entry: &Entry, section: &str) -> Result<(), String> {
        self.kind.check(section)?;
        if entry.is_joined {
            Err("Unreal joins it to the line above".into())
        } else if entry.is_listed && SectionKind::of(section).holds_cvars() {
            Err("Unreal reads `CVars=` only in a device profile".into())
        } else {
            Ok(())
        }
    }

    /// Says why a line that was meant to count is not among those that Unreal reads.
    pub fn why_unread(&self, entry: &Entry) -> String {
        self.check(entry, entry.section).err().unwrap_or_else(|| match entry.section == entry.read_in {
            true => "a later line removes it".into(),
            false => format!("Unreal does not see the header [{}] above it", excerpt(entry.section)),
        })
    }
}

fn is_chosen(section: &str, wanted: Option<&str>) -> bool {
    wanted.map_or_else(|| SectionKind::of(section).holds_cvars(), |wanted| is_named(section, wanted))
}

impl Section<'_> {
    /// Whether a CVar's line in it is written `+CVars=name=value`.
    pub fn lists_cvars(&self) -> bool {
        self.is_profile || SectionKind::of(self.name) == SectionKind::DeviceProfile
    }

    /// Whether it is a device profile or a scalability group, of which a game uses one.
    pub fn is_alternative(&self) -> bool {
        self.is_profile
            || SectionKind::of(self.name) == SectionKind::ScalabilityGroup && self.first_line.is_some()
    }

    /// Whether an import of this section, or of the whole file, takes it.
    pub fn is_chosen(&self, wanted: Option<&str>) -> bool {
        is_chosen(self.name, wanted)
    }
}
