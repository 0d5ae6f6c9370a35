//! Saving edits the text that was read, so comments, order and unknown names survive.

use super::entries::{Names, name_of};
use super::{About, Preset};
use crate::cvar::{CVarId, Registry, Value};
use crate::text::splice::{Splice, apply, insertion, insertion_before, removal};
use crate::text::{FileError, Inputs, Source, folder_of, link_from, quoted};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The change that makes a preset name a schema beside it.
pub(super) fn schema_splice(preset: &Source, schema: &Path) -> Option<Splice> {
    let field = format!("schema: {},", quoted(&schema.file_name().unwrap_or_default().to_string_lossy()));
    let next = preset.field("values").or(preset.root.children.last())?;
    Some(insertion_before(&preset.text, next, &field))
}

impl Preset {
    /// A preset that sets nothing.
    pub(crate) fn blank(registry: &Arc<Registry>) -> Self {
        let text = "Preset(\n    version: 1,\n    name: \"Untitled\",\n    values: {\n    },\n)\n";
        Source::new("untitled", text)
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

    /// The same, with what it is to say of itself.
    pub(crate) fn save_with(
        &mut self,
        mut about: About,
        path: &Path,
        others: &Inputs,
    ) -> Result<(), FileError> {
        let inputs = self.guarded(others);
        inputs.check(path)?;
        // The schema first, so that no preset is left naming one that is not there.
        let mut splices = self.save_declarations(path, &inputs)?;
        splices.extend(self.value_splices());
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
        (self.source, self.about) = (Arc::new(self.source.save(&text, path, &inputs)?), about);
        Ok(())
    }

    /// The files that saving this preset must leave alone.
    pub(crate) fn guarded(&self, others: &Inputs) -> Inputs {
        let inputs = others.clone().and(self.linked.iter().cloned());
        self.source.path.iter().fold(inputs, |inputs, own| inputs.except(own))
    }

    /// The file's text with the current values in it.
    pub(crate) fn to_text(&self) -> String {
        apply(&self.source.text, self.value_splices())
    }

    /// A preset's text that names a schema beside it, unless it names one already.
    pub(crate) fn text_with_schema(text: &str, schema: &Path) -> Result<String, FileError> {
        let source = Source::new("preset", text)?;
        let splice = source.field("schema").is_none().then(|| schema_splice(&source, schema));
        Ok(apply(text, splice.into_iter().flatten().collect()))
    }

    fn value_splices(&self) -> Vec<Splice> {
        let (source, registry) = (&*self.source, self.registry());
        let mut unwritten = self.own.clone();
        let mut splices = Vec::new();
        let mut last_kept = None;
        let (map, names) = (source.field("values"), Names::of(source, registry));
        for node in map.iter().flat_map(|map| &map.children) {
            // A value that its CVar cannot hold stays, until that CVar is given another.
            let replaced = |name: &str| registry.find_exact(name).filter(|id| unwritten.contains_key(id));
            let id =
                name_of(source, node).ok().and_then(|name| names.find(&name).or_else(|| replaced(&name)));
            match id.map(|id| (registry.get(id), unwritten.remove(&id))) {
                Some((_, None)) => {
                    splices.extend(removal(&source.text, node));
                    continue;
                }
                Some((cvar, Some(value))) => {
                    // What such a name means depends on the other lines, and those may be changing.
                    let is_doubtful = name_of(source, node)
                        .ok()
                        .zip(id)
                        .is_some_and(|(name, id)| names.doubt(&name, id).is_some());
                    splices.extend(
                        node.key.clone().filter(|_| is_doubtful).map(|key| (key, quoted(&cvar.name))),
                    );
                    let written = Value::from_ron(source.text_of(node));
                    match (written.and_then(|old| cvar.validate(old)), value) {
                        (Ok(old), new) if old == new => {}
                        (Ok(Value::Curve(old)), Value::Curve(new)) => {
                            splices.extend(new.splices(&old, &source.text, node));
                        }
                        (_, new) => splices.push((node.span.clone(), new.to_ron())),
                    }
                }
                None => {}
            }
            last_kept = Some(node);
        }
        let entry = |(id, value): (&CVarId, &Value)| {
            format!("{}: {},", quoted(&registry.get(*id).name), value.to_ron())
        };
        let lines: Vec<_> = unwritten.iter().map(entry).collect();
        match map {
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
        splices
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
            let target = self.named_file(field)?.canonicalize().ok()?;
            Some((node.span.clone(), quoted(&link_from(&folder_of(new_path)?, &target))))
        };
        ["extends", "schema"].into_iter().filter_map(relink).collect()
    }
}
