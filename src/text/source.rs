use super::disk::{self, Encoding};
use super::{FORMAT_VERSION, FileError, Inputs, Node, Step, Version};
use ron::extensions::Extensions;
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Preset,
    Scene,
    Schema,
}

/// A RON file whose structure is sound, with the means to blame any part of it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Source {
    /// What errors call the file.
    pub label: String,
    /// Where it was read from. It is absent for text that is embedded or handed over.
    pub path: Option<PathBuf>,
    pub text: String,
    pub root: Node,
    encoding: Encoding,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let read = disk::read_text(path).and_then(|(text, encoding)| {
            Ok(Self { path: Some(path.to_owned()), encoding, ..Self::new(path.display(), &text)? })
        });
        // Our files may have any ending, so it counts only where the content is not ours.
        if path.is_file() && !read.as_ref().is_ok_and(|source| source.field("version").is_some()) {
            super::refuse_foreign(path)?;
            if super::has_ending(path, &["fbrun"]) {
                let cause = "this is a recording, which cannot be run again; `run`, `check`, `diff` and `inspect` read it";
                return Err(FileError::new(path.display(), cause));
            }
            if super::has_ending(path, &["ini", "cfg", "cpp", "h", "log", "csv", "json", "uproject"]) {
                let cause = "this is no preset, scene or schema; `feelbench import` makes a preset from an engine's files";
                return Err(FileError::new(path.display(), cause));
            }
        }
        read
    }

    pub fn new(label: impl Display, text: &str) -> Result<Self, FileError> {
        let text = text.trim_start_matches('\u{feff}');
        let root = Node::parse(text).map_err(|(offset, cause)| {
            let (line, column) = line_and_column(text, offset);
            FileError::new(&label, cause).at(line, column)
        })?;
        Ok(Self {
            label: label.to_string(),
            path: None,
            text: text.to_owned(),
            root,
            encoding: Encoding::default(),
        })
    }

    /// The file that a path inside this one names. Backslashes are read as Windows means them.
    ///
    /// Where this file was reached through a link, the path starts beside the real file, or else
    /// beside the link.
    pub fn locate(&self, named: &str) -> Option<PathBuf> {
        if Path::new(named).is_absolute() {
            return Some(named.into());
        }
        let path = self.path.as_deref()?;
        let named = named.replace('\\', "/");
        let beside_target = disk::folder_of(path).filter(|_| path.is_symlink()).map(|real| real.join(&named));
        beside_target.filter(|file| file.exists()).or_else(|| Some(path.parent()?.join(named)))
    }

    /// Whether `path` leads to the file that this was read from.
    pub fn is_at(&self, path: &Path) -> bool {
        self.path.as_deref().is_some_and(|read_from| super::is_same_file(read_from, path))
    }

    /// Writes a new version of the text to `path`, in this file's encoding. That is an edit where it is
    /// this very file, and otherwise output, which may replace none of `inputs`.
    /// Returns the file as it was written.
    pub fn save(&self, text: &str, path: &Path, inputs: &Inputs) -> Result<Self, FileError> {
        let saved =
            Self { path: Some(path.to_owned()), encoding: self.encoding, ..Self::new(path.display(), text)? };
        let bytes = self.encoding.encode(text);
        match self.is_at(path) && !inputs.is_replacing_agreed {
            true => super::edit(path, Some(&self.text), &bytes)?,
            false => inputs.save(path, &bytes)?,
        }
        Ok(saved)
    }

    /// The name before the outer bracket: `Preset`, `Scene` or `Schema`. It may be left out.
    fn kind(&self) -> &str {
        let word = self.text_of(&self.root).split(|c: char| !c.is_alphanumeric());
        word.into_iter().next().unwrap_or_default()
    }

    /// Tells the kind of file by its content: the name if there is one, or else the fields.
    pub fn file_kind(&self) -> FileKind {
        match self.kind() {
            "Scene" => FileKind::Scene,
            "Schema" => FileKind::Schema,
            "" if self.field("actor").is_some() => FileKind::Scene,
            "" if self.field("cvars").is_some() => FileKind::Schema,
            _ => FileKind::Preset,
        }
    }

    pub fn text_of(&self, node: &Node) -> &str {
        &self.text[node.span.clone()]
    }

    pub fn field(&self, name: &str) -> Option<&Node> {
        self.root.child(&self.text, Step::Field(name))
    }

    /// Refuses a file of another kind or version, before its fields can confuse the message.
    pub fn expect(&self, kind: &str) -> Result<(), FileError> {
        self.expect_up_to(kind, FORMAT_VERSION)
    }

    /// As [`Self::expect`], for a preset, a scene or a schema of any [`Version`].
    pub fn expect_any_version(&self, kind: &str) -> Result<(), FileError> {
        self.expect_up_to(kind, Version::CURRENT.number())
    }

    /// The version of a file that has passed [`Self::expect_any_version`].
    pub fn version(&self) -> Version {
        match self.field("version").map(|node| self.text_of(node).parse()) {
            Some(Ok(1_u64)) => Version::One,
            _ => Version::Two,
        }
    }

    fn expect_up_to(&self, kind: &str, newest: u32) -> Result<(), FileError> {
        let found = self.kind();
        if found != kind && (!found.is_empty() || !self.text_of(&self.root).starts_with('(')) {
            let found = super::excerpt(self.text_of(&self.root).lines().next().unwrap_or(found));
            let cause = format!("expected a file that starts `{kind}(`, found `{found}`");
            return Err(self.error_at(self.root.start(), cause));
        }
        let Some(node) = self.field("version") else {
            let cause = format!("`version: {newest}` is missing");
            return Err(self.error_at(self.root.start(), cause));
        };
        let cause = match self.text_of(node).parse::<u64>() {
            Ok(version @ 1..) if version <= u64::from(newest) => return Ok(()),
            Ok(version @ 1..) => format!(
                "version {version} is newer than this Feelbench reads (version {newest}); update Feelbench"
            ),
            _ => format!("the version must be {newest}"),
        };
        Err(self.error_at(node.start(), cause))
    }

    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        options.from_str(&self.text).map_err(|error| {
            let cause = match &error.code {
                ron::Error::NoSuchStructField { expected, found, .. } => {
                    super::unknown_among("field", found, expected)
                }
                ron::Error::NoSuchEnumVariant { expected, found, .. } => {
                    super::unknown_among("name", found, expected)
                }
                other => other.to_string(),
            };
            let place = error.span.end;
            FileError::new(&self.label, cause).at(place.line.max(1), place.col.max(1))
        })
    }

    pub fn error_at(&self, offset: usize, cause: impl Display) -> FileError {
        let (line, column) = line_and_column(&self.text, offset);
        FileError::new(&self.label, cause).at(line, column)
    }

    /// Blames a byte of the value at `path`.
    pub fn error_in_value(&self, path: &[Step], byte: usize, cause: impl Display) -> FileError {
        match path.iter().try_fold(&self.root, |node, step| node.child(&self.text, *step)) {
            Some(node) => self.error_at(node.span.start + byte, cause),
            None => self.error_in(path, cause),
        }
    }

    /// Blames a byte of the quoted text at `path`, counted as it reads once its escapes are undone.
    pub fn error_in_text(&self, path: &[Step], byte: usize, cause: impl Display) -> FileError {
        let node = path.iter().try_fold(&self.root, |node, step| node.child(&self.text, *step));
        let Some((node, (lead, inside))) =
            node.and_then(|node| Some((node, self.text_of(node).split_once('"')?)))
        else {
            return self.error_in(path, cause);
        };
        // A backslash and the character after it read as one, unless the text is raw.
        let has_escapes = !lead.contains('r');
        let mut is_escaped = false;
        let mut read_bytes = 0;
        let place = inside.char_indices().find(|(_, letter)| {
            let is_reached = read_bytes >= byte;
            is_escaped = has_escapes && !is_escaped && *letter == '\\';
            read_bytes += if is_escaped { 0 } else { letter.len_utf8() };
            is_reached
        });
        self.error_at(node.span.start + lead.len() + 1 + place.map_or(0, |(offset, _)| offset), cause)
    }

    /// Blames the node at `path`, or the deepest one on the way there that the file spells out.
    pub fn error_in(&self, path: &[Step], cause: impl Display) -> FileError {
        let mut node = &self.root;
        for step in path {
            match node.child(&self.text, *step) {
                Some(child) => node = child,
                None => break,
            }
        }
        self.error_at(node.start(), cause)
    }
}

pub(super) fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let line = before.bytes().filter(|byte| *byte == b'\n').count() + 1;
    (line, before[line_start..].chars().count() + 1)
}
