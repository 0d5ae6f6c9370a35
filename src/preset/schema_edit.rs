//! Changing single fields of a schema's text, so that every hand edit and comment in it stays.

use super::schema::PROJECT_IN_VERSION_1;
use super::schema::{self, Entry};
use super::{IniPlace, UnrealNotes};
use crate::cvar::Value;
use crate::text::splice::{Splice, apply, insertion, removal};
use crate::text::{FileError, Node, Source, Step, link_from, quoted};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

pub(crate) struct SchemaEdit(Source);

/// A key of a struct or a map as it is written, and its new value, or nothing to remove it.
type Setting = (String, Option<String>);

/// The changes that give a struct or a map these settings.
fn splices_for(text: &str, parent: &Node, settings: Vec<Setting>) -> Vec<Splice> {
    let key_of = |child: &Node| child.key.clone().map(|key| text[key].to_owned());
    let mut settings: BTreeMap<_, _> = settings.into_iter().collect();
    let mut splices = Vec::new();
    let mut last_kept = None;
    for child in &parent.children {
        match key_of(child).and_then(|key| settings.remove(&key)) {
            Some(None) => {
                splices.extend(removal(text, child));
                continue;
            }
            Some(Some(value)) => splices.push((child.span.clone(), value)),
            None => {}
        }
        last_kept = Some(child);
    }
    let added: Vec<_> =
        settings.into_iter().filter_map(|(key, value)| Some(format!("{key}: {},", value?))).collect();
    if !added.is_empty() {
        splices.extend(insertion(text, parent, last_kept, &added));
    }
    splices
}

impl SchemaEdit {
    pub fn new(path: &Path, text: &str) -> Result<Self, FileError> {
        Source::new(path.display(), text).map(Self)
    }

    pub fn into_text(self) -> String {
        self.0.text
    }

    fn apply(&mut self, splices: Vec<Splice>) -> Result<(), FileError> {
        if !splices.is_empty() {
            self.0 = Source::new(&self.0.label, &apply(&self.0.text, splices))?;
        }
        Ok(())
    }

    fn node(&self, path: &[(&str, [char; 2])]) -> Option<&Node> {
        path.iter().try_fold(&self.0.root, |node, (name, _)| node.child(&self.0.text, Step::Field(name)))
    }

    /// The brackets at a path of fields, which are added where they are missing.
    fn brackets(&mut self, path: &[(&str, [char; 2])]) -> Result<Node, FileError> {
        for depth in 0..path.len() {
            let (name, [open, close]) = path[depth];
            if let Some(parent) = self.node(&path[..depth]).filter(|_| self.node(&path[..=depth]).is_none()) {
                self.apply(insertion(
                    &self.0.text,
                    parent,
                    parent.children.last(),
                    &[format!("{name}: {open}"), format!("{close},")],
                ))?;
            }
        }
        self.node(path)
            .cloned()
            .ok_or_else(|| FileError::new(&self.0.label, "it is not laid out as a schema"))
    }

    fn set(&mut self, path: &[(&str, [char; 2])], settings: Vec<Setting>) -> Result<(), FileError> {
        if settings.iter().all(|(_, value)| value.is_none()) && self.node(path).is_none() {
            return Ok(());
        }
        let parent = self.brackets(path)?;
        self.apply(splices_for(&self.0.text, &parent, settings))
    }

    /// Gives the schema's entries new defaults and anchors, by their names in lower case. Each name that the
    /// schema has is taken out of `defaults`.
    pub fn set_defaults(
        &mut self,
        defaults: &mut BTreeMap<String, (Value, String)>,
    ) -> Result<(), FileError> {
        let mut splices = Vec::new();
        for (entry, node) in schema::entries(&self.0)? {
            let Some((default, anchor)) = defaults.remove(&entry.name.to_lowercase()) else { continue };
            let mut settings = Vec::new();
            // A default that is written with a point makes the CVar a float, which it must stay.
            let as_written = schema::declaration(entry.clone())
                .and_then(|cvar| cvar.validate(default.clone()))
                .unwrap_or(default);
            if entry.default.as_ref() != Some(&as_written) {
                settings.push(("default".into(), Some(as_written.to_ron())));
            }
            if !anchor.is_empty() && anchor != entry.anchor {
                settings.push(("anchor".into(), Some(quoted(&anchor))));
            }
            splices.extend(splices_for(&self.0.text, node, settings));
        }
        self.apply(splices)
    }

    /// Adds entries, each in place of any of its name.
    pub fn put_entries(&mut self, entries: &[Entry]) -> Result<(), FileError> {
        if entries.is_empty() {
            return Ok(());
        }
        let list = self.brackets(&[("cvars", ['[', ']'])])?;
        let nodes: HashMap<_, _> =
            schema::entries(&self.0)?.map(|(entry, node)| (entry.name.to_lowercase(), node)).collect();
        let mut splices = Vec::new();
        let mut added = Vec::new();
        for entry in entries {
            match nodes.get(&entry.name.to_lowercase()) {
                Some(node) => splices.push((node.span.clone(), entry.to_ron())),
                None => added.push(entry.to_ron() + ","),
            }
        }
        if !added.is_empty() {
            splices.extend(insertion(&self.0.text, &list, list.children.last(), &added));
        }
        self.apply(splices)
    }

    pub fn set_built_in_defaults(&mut self, defaults: &BTreeMap<String, Value>) -> Result<(), FileError> {
        let settings = defaults.iter().map(|(name, value)| (quoted(name), Some(value.to_ron())));
        self.set(&[("defaults", ['{', '}'])], settings.collect())
    }

    /// Notes the project that its defaults are of, as a quoted path from its own folder.
    pub fn set_project(&mut self, link: String) -> Result<(), FileError> {
        let key = if self.0.field(PROJECT_IN_VERSION_1).is_some() { PROJECT_IN_VERSION_1 } else { "project" };
        self.set(&[], vec![(key.into(), Some(link))])
    }

    pub fn has_unreal_notes(&self) -> bool {
        self.0.field("unreal").is_some()
    }

    /// Notes where an import was from, and adds its cheats to the `old` ones. The schema is in `folder`.
    pub fn set_unreal_source(
        &mut self,
        new: &UnrealNotes,
        old: &UnrealNotes,
        folder: &Path,
    ) -> Result<(), FileError> {
        let mut settings = Vec::new();
        if let Some(source) =
            new.imported_from.as_ref().filter(|_| !old.imported_from.as_ref().is_some_and(|old| old.exists()))
        {
            settings.push(("imported_from".into(), Some(quoted(&link_from(folder, source)))));
        }
        // Only a project's C++ tells that a CVar is no cheat any more.
        let is_project = new.imported_from.as_ref().is_some_and(|source| source.is_dir());
        if is_project && new.cheats != old.cheats {
            let names: Vec<_> = new.cheats.iter().map(|name| quoted(name)).collect();
            settings.push(("cheats".into(), Some(format!("[{}]", names.join(", ")))));
        }
        self.set(&[("unreal", ['(', ')'])], settings)
    }

    /// Notes where values are in ini files, or that they are nowhere, by their names.
    pub fn set_places(&mut self, places: &BTreeMap<String, Option<IniPlace>>) -> Result<(), FileError> {
        let settings =
            places.iter().map(|(name, place)| (quoted(name), place.as_ref().map(IniPlace::to_ron)));
        self.set(&[("unreal", ['(', ')']), ("places", ['{', '}'])], settings.collect())
    }
}
