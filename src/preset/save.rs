//! Saving edits the text that was read, so comments, order and unknown names survive.

use super::entries::{cvars_named, name_of, names_in, nodes_of};
use super::{About, Preset, v1};
use crate::cvar::{CVarId, Declaration, Registry, Value};
use crate::text::splice::{Splice, apply, insertion, insertion_before, removal};
use crate::text::{FileError, Inputs, Node, Source, Version, folder_of, link_from, quoted};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The change that makes a preset name a schema beside it.
pub(super) fn schema_splice(preset: &Source, schema: &Path) -> Option<Splice> {
    let field = format!("schema: {},", quoted(&schema.file_name().unwrap_or_default().to_string_lossy()));
    let next = preset.field("values").or(preset.root.children.last())?;
    Some(insertion_before(&preset.text, next, &field))
}

/// The changes that give one entry of `values` a new value.
fn entry_splices(source: &Source, entry: &Node, cvar: &Declaration, new: Value) -> Vec<Splice> {
    let old = Value::from_ron(source.text_of(entry)).and_then(|written| cvar.validate(written));
    match (old, new) {
        (Ok(old), new) if old == new => Vec::new(),
        (Ok(Value::Curve(old)), Value::Curve(new)) => new.splices(&old, &source.text, entry),
        (_, new) => vec![(entry.span.clone(), new.to_ron())],
    }
}

impl Preset {
    /// A preset that sets nothing.
    pub(crate) fn blank(registry: &Arc<Registry>) -> Self {
        let version = Version::CURRENT;
        let text = format!(
            "Preset(\n    version: {version},\n    name: \"Untitled\",\n    values: {{\n    }},\n)\n"
        );
        Source::new("untitled", &text)
            .and_then(|source| Self::from_source(source, registry))
            .expect("the blank preset is valid")
    }

    pub(crate) fn registry(&self) -> &Arc<Registry> {
        self.inherited.registry()
    }

    /// Writes the preset to `path`, and from then on belongs to that file. That may be the file
    /// that it came from, but none of its layers and schemas, and none of `others`.
    pub(crate) fn save_as(&mut self, path: &Path, others: &Inputs) -> Result<(), FileError> {
        self.save_with(self.about.clone(), path, others)
    }

    /// As [`Self::save_as`], with a new name, description and loadout.
    pub(crate) fn save_with(
        &mut self,
        mut about: About,
        path: &Path,
        others: &Inputs,
    ) -> Result<(), FileError> {
        let inputs = self.guarded(others);
        inputs.check(path)?;
        let value_splices = self.value_splices()?;
        // The schema first, so that no preset is left naming one that is not there.
        let mut splices = self.save_declarations(path, &inputs)?;
        splices.extend(value_splices);
        if self.source.path.as_deref() != Some(path) && !self.source.is_at(path) {
            if about.name == self.about.name && self.source.field("name").is_some() {
                about.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            }
            splices.extend(self.link_splices(path));
        }
        // What a shipped preset says of itself is not true of the user's changed copy.
        if self.source.path.is_none() {
            if about.description == self.about.description {
                about.description.clear();
            }
            splices.extend(self.source.field("scene").and_then(|node| removal(&self.source.text, node)));
        }
        // In a second pass, since both may add to the end of the file.
        let valued = Source::new(&self.source.label, &apply(&self.source.text, splices))?;
        let text = apply(&valued.text, about.splices(&self.about, &valued));
        self.source = Arc::new(self.source.save(&text, path, &inputs)?);
        self.about = about;
        Ok(())
    }

    /// The files that saving this preset must leave alone.
    pub(crate) fn guarded(&self, others: &Inputs) -> Inputs {
        let inputs = others.clone().and(self.linked.iter().cloned());
        self.source.path.iter().fold(inputs, |inputs, path| inputs.except(path))
    }

    /// The file's text with the current values in it.
    pub(crate) fn to_text(&self) -> Result<String, FileError> {
        Ok(apply(&self.source.text, self.value_splices()?))
    }

    /// A preset's text that names a schema beside it, unless it names one already.
    pub(crate) fn text_with_schema(text: &str, schema: &Path) -> Result<String, FileError> {
        let source = Source::new("preset", text)?;
        let splice = source.field("schema").is_none().then(|| schema_splice(&source, schema));
        Ok(apply(text, splice.into_iter().flatten().collect()))
    }

    /// The changes that make the file set the current values.
    fn value_splices(&self) -> Result<Vec<Splice>, FileError> {
        let source = &*self.source;
        let registry = self.registry();
        let mut splices = match source.version() {
            Version::One => v1::splices_for_saving(source, registry, &self.own)?,
            Version::Two => Vec::new(),
        };
        let names = names_in(source, registry);
        let named = cvars_named(source, &*names);
        let mut unwritten = self.own.clone();
        let mut last_kept = None;
        for node in nodes_of(source) {
            let name = name_of(source, node).unwrap_or_default();
            // A line that was not read stays, until the CVar of that very name needs a line.
            let replaced =
                registry.find_exact(&name).filter(|id| unwritten.contains_key(id) && !named.contains(id));
            if let Some(id) = names.meaning(&name).id().or(replaced) {
                let Some(value) = unwritten.remove(&id) else {
                    splices.extend(removal(&source.text, node));
                    continue;
                };
                splices.extend(entry_splices(source, node, registry.get(id), value));
            }
            last_kept = Some(node);
        }
        let entry = |(id, value): (&CVarId, &Value)| {
            format!("{}: {},", quoted(&registry.get(*id).name), value.to_ron())
        };
        let lines: Vec<_> = unwritten.iter().map(entry).collect();
        match source.field("values") {
            _ if lines.is_empty() => {}
            Some(map) => splices.extend(insertion(&source.text, map, last_kept, &lines)),
            None => {
                let indented = lines.iter().map(|line| format!("    {line}"));
                let mut field = vec!["values: {".to_owned()];
                field.extend(indented.chain(["},".to_owned()]));
                let root = &source.root;
                splices.extend(insertion(&source.text, root, root.children.last(), &field));
            }
        }
        Ok(splices)
    }

    /// The file that its `extends` or its `schema` names.
    pub(crate) fn named_file(&self, field: &str) -> Option<PathBuf> {
        let relative: String = ron::from_str(self.source.text_of(self.source.field(field)?)).ok()?;
        self.source.locate(&relative)
    }

    /// Keeps `extends` and `schema` pointing at the same files from a new folder.
    fn link_splices(&self, new_path: &Path) -> Vec<Splice> {
        let relink = |field| {
            let node = self.source.field(field)?;
            let target = dunce::canonicalize(&self.named_file(field)?).ok()?;
            Some((node.span.clone(), quoted(&link_from(&folder_of(new_path)?, &target))))
        };
        ["extends", "schema"].into_iter().filter_map(relink).collect()
    }
}
