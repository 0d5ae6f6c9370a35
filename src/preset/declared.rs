//! CVars that a running game declares, and keeping them in a schema so that the preset opens without it.

use super::Preset;
use super::read::linked_path;
use super::schema::{Entry, declaration, entries};
use crate::cvar::{Declaration, Kind, Origin};
use crate::text::splice::{Splice, apply, insertion, insertion_before};
use crate::text::{FORMAT_VERSION, FileError, Source, quoted, save_atomically};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// What the game says, over what is known of a CVar. Where the game says nothing, that stays.
fn merged(known: &Declaration, theirs: &Declaration) -> Declaration {
    let unranged = declaration(Entry { range: None, ..Entry::of(theirs) });
    let keeps_range = matches!(
        (&known.kind, &theirs.kind),
        (Kind::Float(_), Kind::Float(_)) | (Kind::Int(_), Kind::Int(_))
    ) && unranged.is_ok_and(|unranged| unranged.kind == theirs.kind);
    let or_known = |theirs: &String, known: &String| if theirs.is_empty() { known } else { theirs }.clone();
    Declaration {
        kind: if keeps_range { &known.kind } else { &theirs.kind }.clone(),
        default: theirs.default.clone(),
        unit: or_known(&theirs.unit, &known.unit),
        help: or_known(&theirs.help, &known.help),
        ..known.clone()
    }
}

impl Preset {
    /// Adds or updates CVars, but for built-in ones, and reads no file. One that cannot hold the
    /// preset's value for it is left as it was, with an error.
    pub(crate) fn declare(&mut self, cvars: &[Declaration]) -> Vec<FileError> {
        let (mut registry, mut changed) = (self.registry().clone(), Vec::new());
        for cvar in cvars {
            match registry.find_exact(&cvar.name).map(|id| (id, merged(registry.get(id), cvar))) {
                None => changed.extend(
                    Some(registry.end()).filter(|_| Arc::make_mut(&mut registry).add(cvar.clone()).is_ok()),
                ),
                Some((id, merged)) if registry.is_built_in(id) || *registry.get(id) == merged => {}
                Some((id, merged)) => {
                    Arc::make_mut(&mut registry).replace(id, merged);
                    changed.push(id);
                }
            }
        }
        if changed.is_empty() {
            return Vec::new();
        }
        match self.layer_over(registry) {
            Ok(()) => self.unfiled.extend(changed),
            Err(error) if cvars.len() == 1 => return vec![error],
            Err(_) => {
                return cvars.chunks(cvars.len().div_ceil(2)).flat_map(|half| self.declare(half)).collect();
            }
        }
        Vec::new()
    }

    pub(crate) fn unfiled(&self) -> impl Iterator<Item = &Declaration> {
        self.unfiled.iter().map(|id| self.registry().get(*id))
    }

    /// Writes a game's CVars to the preset's schema or, if it has none and sets one of them, to a schema
    /// beside `path`. Returns the changes that make the preset name that schema.
    pub(super) fn file_declarations(&mut self, path: &Path) -> Result<Vec<Splice>, FileError> {
        let named = self
            .source
            .field("schema")
            .and_then(|node| ron::from_str::<String>(self.source.text_of(node)).ok());
        let own = named.and_then(|relative| linked_path(&self.source, &relative));
        let values = self.values();
        if !self.unfiled.iter().any(|id| own.is_some() || *values.origin(*id) != Origin::Default) {
            return Ok(Vec::new());
        }
        let target = own.clone().unwrap_or_else(|| path.with_extension("cvars.ron"));
        let schema = match target.exists() {
            true => Source::read(&target)?,
            false => Source::new(
                "schema",
                &format!("Schema(\n    version: {FORMAT_VERSION},\n    cvars: [\n    ],\n)\n"),
            )?,
        };
        let places: HashMap<_, _> =
            entries(&schema)?.map(|(entry, node)| (entry.name.to_lowercase(), node)).collect();
        let (mut splices, mut lines) = (Vec::new(), Vec::new());
        for cvar in self.unfiled() {
            match places.get(&cvar.name.to_lowercase()) {
                Some(node) => splices.push((node.span.clone(), Entry::of(cvar).to_ron())),
                None => lines.push(Entry::of(cvar).to_ron() + ","),
            }
        }
        let (text, root) = (&schema.text, &schema.root);
        splices.extend(match schema.field("cvars") {
            _ if lines.is_empty() => Vec::new(),
            Some(list) => insertion(text, list, list.children.last(), &lines),
            None => insertion(text, root, root.children.last(), &[format!("cvars: [{}],", lines.join(" "))]),
        });
        save_atomically(&target, &schema.encode(&apply(text, splices)))?;
        self.unfiled.clear();
        if own.is_some() {
            return Ok(Vec::new());
        }
        self.linked.extend(target.canonicalize());
        let field = format!("schema: {},", quoted(&target.file_name().unwrap_or_default().to_string_lossy()));
        let source = &self.source;
        let next = source.field("values").or(source.root.children.last());
        Ok(next.map(|next| insertion_before(&source.text, next, &field)).into_iter().collect())
    }
}
