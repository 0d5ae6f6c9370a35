//! The sections of a .tscn, a .tres or project.godot, with the place of each value.

use super::tokens::{statements, string_length};
use std::collections::HashMap;
use std::ops::Range;

/// A header such as `[node name="Player"]`, and the properties under it.
#[derive(Debug, Default)]
pub(super) struct Section {
    /// The header's first word.
    pub kind: String,
    /// The header's other parts. For `instance=ExtResource("1")`, that is the id.
    attributes: Vec<(String, String)>,
    pub properties: Vec<(String, Range<usize>)>,
    /// The end of its last line, before the line break.
    pub end: usize,
}

impl Section {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| &**value)
    }

    /// What tells it from the file's other sections: a node's path, or a resource's id.
    pub fn owner(&self) -> String {
        match (self.attribute("parent"), self.attribute("name")) {
            (Some("."), Some(name)) => name.into(),
            (Some(parent), Some(name)) => format!("{parent}/{name}"),
            (None, Some(_)) => ".".into(),
            (_, None) => self.attribute("id").unwrap_or(".").into(),
        }
    }

    /// Where a property's value is. Of two with one name, the last counts.
    pub fn property(&self, name: &str) -> Option<Range<usize>> {
        self.properties.iter().rfind(|(own, _)| own == name).map(|(_, span)| span.clone())
    }
}

#[derive(Debug, Default)]
pub(super) struct ResourceFile {
    pub text: String,
    /// The first holds whatever comes before any header.
    pub sections: Vec<Section>,
    /// The places of the `ext_resource` and `sub_resource` sections, by kind and id.
    by_id: HashMap<(String, String), usize>,
}

/// Where the value or header at `start` ends: at a line break or a comment outside strings and brackets.
fn end_of_value(text: &str, start: usize) -> usize {
    let (bytes, mut at, mut depth) = (text.as_bytes(), start, 0);
    while at < bytes.len() && (depth > 0 || !matches!(bytes[at], b'\n' | b';')) {
        match bytes[at] {
            // Two quotes are an empty string here, whatever follows.
            b'"' if bytes.get(at + 1) == Some(&b'"') => at += 1,
            b'"' => at += string_length(&text[at..]) - 1,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    start + text[start..at].trim_end().len()
}

fn read_header(text: &str, span: Range<usize>) -> Section {
    let statements = statements(text, span);
    let tokens = statements.first().map_or(&[][..], |statement| &statement.tokens);
    let attribute = |at: usize| {
        let value = tokens.get(at + 1)?;
        let value = if tokens.get(at + 2)?.text == "(" { tokens.get(at + 3)? } else { value };
        Some((tokens[at - 1].text.into(), value.unquoted().unwrap_or(value.text).into()))
    };
    Section {
        kind: tokens.get(1).map_or("", |word| word.text).into(),
        attributes: (1..tokens.len()).filter(|at| tokens[*at].text == "=").filter_map(attribute).collect(),
        ..Section::default()
    }
}

impl ResourceFile {
    /// Reads what it can. Godot is the judge of whether the file is sound.
    pub fn parse(text: String) -> Self {
        let (mut sections, mut open, mut at) = (Vec::new(), Section::default(), 0);
        let line_end = |from: usize| text[from..].find('\n').map_or(text.len(), |length| from + length);
        while let Some(blanks) = text[at..].find(|letter: char| !letter.is_whitespace()) {
            at += blanks;
            let line = &text[at..line_end(at)];
            if line.starts_with('[') {
                let end = end_of_value(&text, at);
                sections.push(std::mem::replace(&mut open, read_header(&text, at..end)));
                at = end;
            } else if let Some((key, value)) = line.split_once('=').filter(|_| !line.starts_with(';')) {
                let start = at + line.len() - value.trim_start().len();
                at = end_of_value(&text, start);
                open.properties.push((key.trim().trim_matches('"').into(), start..at));
            }
            at = line_end(at);
            open.end = at - usize::from(text[..at].ends_with('\r'));
        }
        sections.push(open);
        let key =
            |(place, own): (usize, &Section)| Some(((own.kind.clone(), own.attribute("id")?.into()), place));
        Self { by_id: sections.iter().enumerate().filter_map(key).collect(), text, sections }
    }

    /// The UID that its header gives it.
    pub fn uid(&self) -> Option<&str> {
        self.sections.get(1)?.attribute("uid").filter(|uid| !uid.is_empty())
    }

    pub fn section(&self, kind: &str) -> Option<&Section> {
        self.sections.iter().find(|section| section.kind == kind)
    }

    /// The section that has an id, of the kind `ext_resource` or `sub_resource`.
    pub fn with_id(&self, kind: &str, id: &str) -> Option<&Section> {
        self.by_id.get(&(kind.into(), id.into())).map(|place| &self.sections[*place])
    }

    /// The section that a value such as `ExtResource("1")` refers to.
    pub fn referred_to(&self, value: &str) -> Option<&Section> {
        let (name, id) = value.strip_suffix(')')?.split_once('(')?;
        let kind = [("ExtResource", "ext_resource"), ("SubResource", "sub_resource")];
        self.with_id(kind.into_iter().find(|(own, _)| *own == name.trim())?.1, id.trim().trim_matches('"'))
    }

    /// A value of project.godot, without its quotes.
    pub fn setting(&self, section: &str, key: &str) -> Option<&str> {
        Some(self.text[self.section(section)?.property(key)?].trim_matches('"'))
    }
}
