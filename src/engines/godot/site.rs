//! The place where a value is written, or would be added.

use super::tree::{Layer, Sources};
use crate::text::splice::{Splice, apply, newline_of};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Where a value is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    /// A `res://` path.
    pub file: String,
    /// The literal's bytes. Where the file leaves the value to its default, it is the empty place for the addition.
    pub span: Range<usize>,
    addition: Option<Addition>,
}

/// What a file must gain before a value can be written in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Addition {
    /// Such as a line with the whole of the vector that the value is a part of, as that is now.
    text: String,
    /// The value's bytes in that.
    literal: Range<usize>,
    /// The section to put it in, where the file has none for its node.
    section: NewSection,
}

/// The section of a node that lies within an instanced scene. It is empty where none is needed.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NewSection {
    pub header: String,
    /// The lines that the file must end with, or Godot's editor would drop the section when it next saves.
    pub last_lines: Vec<String>,
}

impl Site {
    pub(super) fn of(file: &str, span: Range<usize>) -> Self {
        Self { file: file.into(), span, addition: None }
    }

    /// A literal that is to be added at a byte, with some text before and after it.
    pub(super) fn to_add(file: &str, at: usize, [before, literal, after]: [&str; 3]) -> Self {
        let text = format!("{before}{literal}{after}");
        let literal = before.len()..before.len() + literal.len();
        let addition = Addition { text, literal, section: NewSection::default() };
        Self { file: file.into(), span: at..at, addition: Some(addition) }
    }

    /// A property that is to be added at the end of a section.
    pub(super) fn new_property(layer: Layer, name: &str, literal: &str) -> Self {
        let before = format!("{}{name} = ", newline_of(&layer.file.text));
        Self::to_add(layer.path, layer.section.end, [&before, literal, ""])
    }

    /// The same addition, in a new section that follows its place.
    pub(super) fn in_section(mut self, section: NewSection) -> Self {
        if let Some(addition) = &mut self.addition {
            addition.section = section;
        }
        self
    }

    /// The header of the section that it would be added in, or nothing if the file has one for it.
    pub(super) fn new_header(&self) -> &str {
        self.addition.as_ref().map_or("", |addition| &addition.section.header)
    }

    /// The text that would be added for it, with the value as it is now.
    pub(super) fn added_text(&self) -> &str {
        self.addition.as_ref().map_or("", |addition| &addition.text)
    }

    /// The addition of its new section with nothing in that, if it needs one.
    pub(super) fn bare_section(&self) -> Option<Self> {
        let section = self.addition.as_ref().filter(|_| !self.new_header().is_empty())?.section.clone();
        Some(Self::to_add(&self.file, self.span.start, [""; 3]).in_section(section))
    }

    pub fn is_written(&self) -> bool {
        self.addition.is_none()
    }

    /// The value as it is spelled now.
    pub(super) fn literal<'a>(&'a self, sources: &'a Sources) -> &'a str {
        match &self.addition {
            Some(Addition { text, literal, .. }) => &text[literal.clone()],
            None => &sources.text(&self.file)[self.span.clone()],
        }
    }

    /// The site of some bytes of its literal.
    pub(super) fn part(&self, bytes: Range<usize>) -> Self {
        let mut part = self.clone();
        let whole = part.addition.as_mut().map_or(&mut part.span, |addition| &mut addition.literal);
        *whole = whole.start + bytes.start..whole.start + bytes.end;
        part
    }
}

/// The changes to a file's text that put these literals at their sites in it.
pub(super) fn splices(text: &str, literals: &[(&Site, String)]) -> Vec<Splice> {
    let newline = newline_of(text);
    let mut splices = Vec::new();
    // Two parts of one vector are added as one line. Sections come after the lines that are added at their place.
    let mut additions = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for (site, new) in literals {
        match &site.addition {
            None => splices.push((site.span.clone(), new.clone())),
            Some(Addition { text, literal, section }) => {
                let lines = additions.entry((site.span.start, section)).or_default();
                lines.entry(text).or_default().push((literal.clone(), new.clone()));
            }
        }
    }
    let mut last_lines = BTreeSet::new();
    for ((at, NewSection { header, last_lines: needed }), lines) in additions {
        let start = if header.is_empty() { String::new() } else { format!("{newline}{newline}{header}") };
        let lines: String = lines.into_iter().map(|(text, parts)| apply(text, parts)).collect();
        splices.push((at..at, start + &lines));
        last_lines.extend(needed.iter().filter(|line| !text.contains(*line)));
    }
    let gap = if text.ends_with('\n') { "" } else { newline };
    let end = text.len()..text.len();
    splices
        .extend(last_lines.into_iter().map(|line| (end.clone(), format!("{gap}{newline}{line}{newline}"))));
    splices
}
