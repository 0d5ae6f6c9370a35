//! A scene as text: one line for each body, input line and expectation, so that diffs are small.

use super::{Scene, SceneActor};
use crate::cvar::{Registry, Value};
use crate::text::splice::{Splice, apply, insertion, newline_of, removal};
use crate::text::{FileError, Node, Source, quoted};
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};

/// A value as RON, on one line.
pub(crate) fn one_line(value: &impl Serialize) -> String {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    let text = options.to_string_pretty(value, PrettyConfig::new().depth_limit(0));
    text.expect("plain data always serialises")
}

/// A top-level field as it is written.
#[derive(PartialEq)]
enum Written {
    /// A single value, or nothing if the field is left out.
    One(Option<String>),
    Lines([char; 2], Vec<String>),
}

impl Written {
    fn list(items: &[impl Serialize]) -> Self {
        Self::Lines(['[', ']'], items.iter().map(one_line).collect())
    }

    fn values(values: &BTreeMap<String, Value>) -> Self {
        let line = |(name, value): (&String, &Value)| format!("{}: {}", quoted(name), value.to_ron());
        Self::Lines(['{', '}'], values.iter().map(line).collect())
    }

    /// The field's lines, without the indent of its place.
    fn lines(&self, name: &str) -> Vec<String> {
        match self {
            Self::One(value) => value.iter().map(|value| format!("{name}: {value},")).collect(),
            Self::Lines(_, items) if items.is_empty() => Vec::new(),
            Self::Lines([open, close], items) => {
                let items = items.iter().map(|item| format!("    {item},"));
                [format!("{name}: {open}")].into_iter().chain(items).chain([format!("{close},")]).collect()
            }
        }
    }
}

impl<A: SceneActor> Scene<A> {
    fn written(&self) -> [(&'static str, Written); 20] {
        let one = |text: String| Written::One(Some(text));
        // An empty list means an empty folder, so it is not left out.
        let user_files = match self.user_files.as_deref() {
            Some([]) => one("[]".into()),
            files => Written::list(files.unwrap_or_default()),
        };
        let metrics = self
            .metrics
            .iter()
            .map(|metric| format!("{}: {}", quoted(&metric.name), quoted(&metric.expression)));
        [
            ("version", one(self.version.to_string())),
            ("name", one(quoted(&self.name))),
            ("description", Written::One((!self.description.is_empty()).then(|| quoted(&self.description)))),
            ("duration_sec", one(format!("{:?}", self.duration_sec))),
            ("hz", Written::One(self.hz.map(|hz| hz.to_string()))),
            ("fps", Written::One(self.fps.map(|fps| fps.to_string()))),
            ("tune_from_sec", Written::One(self.tune_from_sec.map(|sec| format!("{sec:?}")))),
            ("measure_from_sec", Written::One(self.measure_from_sec.map(|sec| format!("{sec:?}")))),
            ("actor", one(self.actor.to_ron())),
            ("bodies", Written::list(&self.bodies)),
            ("values", Written::values(&self.values)),
            ("lead_in_values", Written::values(&self.lead_in_values)),
            ("edits", Written::list(&self.edits)),
            ("input", Written::list(&self.input)),
            ("metrics", Written::Lines(['{', '}'], metrics.collect())),
            ("expect", Written::list(&self.expect)),
            ("allow", Written::One((!self.allow.is_empty()).then(|| one_line(&self.allow)))),
            ("notes", Written::list(&self.notes)),
            ("played_with", Written::values(&self.played_with)),
            ("user_files", user_files),
        ]
    }

    /// The text of the actor and the bodies alone.
    pub fn actor_and_bodies_ron(&self) -> String {
        format!("actor: {}, bodies: {}", self.actor.to_ron(), one_line(&self.bodies))
    }

    pub fn to_ron(&self) -> String {
        let lines = self.written().into_iter().flat_map(|(name, field)| field.lines(name));
        format!("Scene(\n{})\n", lines.map(|line| format!("    {line}\n")).collect::<String>())
    }

    /// The text of `source` changed only where this scene differs from it, so its comments stay.
    ///
    /// A file of an older version keeps that version if it can say the same. Otherwise it is upgraded.
    pub fn to_ron_over(&self, source: &Source, registry: &Registry) -> String {
        let engines: Vec<_> = self.actor.game().map(|game| game.syntax).into_iter().collect();
        let spliced_over = |old: Result<Self, FileError>| {
            let text = apply(&source.text, self.splices(&old.ok()?, source));
            let read_back = Self::parse(&Source::new(&source.label, &text).ok()?, registry, &engines).ok()?;
            (read_back.written() == self.written()).then_some(text)
        };
        let in_its_version = spliced_over(Self::from_source_with(source, registry, &engines));
        // Unmigrated, the file differs from this scene in its version and its short names too.
        let upgraded = || spliced_over(Self::deserialize(source, &engines));
        let text = in_its_version.or_else(upgraded).unwrap_or_else(|| self.to_ron());
        Self::with_idle_lines(text, source, registry)
    }

    /// `text`, followed by a comment that holds those idle lines of `source` that it no longer has.
    fn with_idle_lines(mut text: String, source: &Source, registry: &Registry) -> String {
        let mut idle = Self::idle_lines(source, registry);
        if let Ok(saved) = Source::new(&source.label, &text).and_then(|saved| saved.deserialize::<Self>()) {
            idle.values.retain(|name, value| saved.values.get(name) != Some(value));
            idle.edits.retain(|edit| !saved.edits.contains(edit));
        }
        let mut lines = Written::values(&idle.values).lines("values");
        lines.extend(Written::list(&idle.edits).lines("edits"));
        if !lines.is_empty() {
            let newline = newline_of(&text);
            text += &format!("{newline}// These lines were in the scene, and had no effect:{newline}");
            text.extend(lines.iter().map(|line| format!("// {line}{newline}")));
        }
        text
    }

    fn splices(&self, old: &Self, source: &Source) -> Vec<Splice> {
        let text = &source.text;
        let root = &source.root;
        let mut splices = Vec::new();
        let mut added = Vec::new();
        for ((name, new), (_, old)) in self.written().into_iter().zip(old.written()) {
            match (source.field(name), &old, &new) {
                _ if old == new => {}
                (None, ..) => added.extend(new.lines(name)),
                (Some(node), _, Written::One(Some(value))) => {
                    splices.push((node.span.clone(), value.clone()))
                }
                // Values are kept in another order than the file's.
                (Some(node), Written::Lines(_, old), Written::Lines(_, new))
                    if !matches!(name, "values" | "played_with") =>
                {
                    splices.extend(list_splices(text, node, old, new));
                }
                (Some(node), ..) => {
                    splices.extend(removal(text, node));
                    added.extend(new.lines(name));
                }
            }
        }
        if !added.is_empty() {
            splices.extend(insertion(text, root, root.children.last(), &added));
        }
        splices
    }
}

/// Keeps the items that are still there, and changes, removes or appends the others.
fn list_splices(text: &str, list: &Node, old: &[String], new: &[String]) -> Vec<Splice> {
    let wanted: HashSet<_> = new.iter().collect();
    let had: HashSet<_> = old.iter().collect();
    let mut splices = Vec::new();
    let mut last_kept = None;
    let mut new = new.iter().peekable();
    for (node, old) in list.children.iter().zip(old) {
        match new.next_if(|next| *next == old || !wanted.contains(old) && !had.contains(next)) {
            Some(next) => {
                if next != old {
                    splices.push((node.start()..node.span.end, next.clone()));
                }
                last_kept = Some(node);
            }
            None => splices.extend(removal(text, node)),
        }
    }
    let appended: Vec<_> = new.map(|item| format!("{item},")).collect();
    if !appended.is_empty() {
        splices.extend(insertion(text, list, last_kept, &appended));
    }
    splices
}
