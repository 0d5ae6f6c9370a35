//! CVars that a running game declares, and keeping them in a schema so that the preset opens without it.

use super::Preset;
use super::read::linked_path;
use super::schema::{Entry, declare_schema};
use crate::cvar::{Declaration, Origin};
use crate::text::splice::{Splice, apply, insertion, insertion_before};
use crate::text::{FORMAT_VERSION, FileError, Source, quoted, save_atomically};
use std::path::Path;
use std::sync::Arc;

impl Preset {
    /// Adds CVars, and reads no file. One that is built in or in a schema stays as it is there. One
    /// that cannot hold the preset's value for it is left out, with an error.
    pub(crate) fn declare(&mut self, cvars: &[Declaration]) -> Vec<FileError> {
        let mut registry = self.registry().clone();
        for cvar in cvars {
            match registry.find_exact(&cvar.name) {
                None => _ = Arc::make_mut(&mut registry).add(cvar.clone()),
                Some(id) if id < self.first_unfiled || registry.get(id) == cvar => {}
                Some(id) => Arc::make_mut(&mut registry).replace(id, cvar.clone()),
            }
        }
        if Arc::ptr_eq(&registry, self.registry()) {
            return Vec::new();
        }
        match self.layer_over(registry) {
            Ok(()) => Vec::new(),
            Err(error) if cvars.len() == 1 => vec![error],
            Err(_) => cvars.chunks(cvars.len().div_ceil(2)).flat_map(|half| self.declare(half)).collect(),
        }
    }

    /// The CVars that no file declares.
    pub(crate) fn unfiled(&self) -> impl Iterator<Item = &Declaration> {
        self.registry().iter().filter(|(id, _)| *id >= self.first_unfiled).map(|(_, cvar)| cvar)
    }

    /// If a value is of a game's CVar, adds the game's CVars to the preset's schema, or to one beside
    /// `path`. Returns the changes that make the preset name a new schema.
    pub(super) fn file_declarations(&mut self, path: &Path) -> Result<Vec<Splice>, FileError> {
        let values = self.values();
        let is_set = |id| id >= self.first_unfiled && *values.origin(id) != Origin::Default;
        if !self.registry().iter().any(|(id, _)| is_set(id)) {
            return Ok(Vec::new());
        }
        let named = self
            .source
            .field("schema")
            .and_then(|node| ron::from_str::<String>(self.source.text_of(node)).ok());
        let own = named.and_then(|relative| linked_path(&self.source, &relative));
        let target = own.clone().unwrap_or_else(|| path.with_extension("cvars.ron"));
        let schema = match target.exists() {
            true => Source::read(&target)?,
            false => Source::new(
                "schema",
                &format!("Schema(\n    version: {FORMAT_VERSION},\n    cvars: [\n    ],\n)\n"),
            )?,
        };
        let (mut known, mut lines) = (self.registry().built_in_part(), Vec::new());
        declare_schema(&schema, &mut known)?;
        for (id, cvar) in self.registry().iter().filter(|(id, _)| *id >= self.first_unfiled) {
            match known
                .find_exact(&cvar.name)
                .map(|theirs| known.get(theirs).validate(values.get(id).clone()))
            {
                None => lines.push(Entry::of(cvar).to_ron() + ","),
                Some(Err(cause)) if is_set(id) => return Err(FileError::new(target.display(), cause)),
                Some(_) => {}
            }
        }
        let (text, root) = (&schema.text, &schema.root);
        let splices = match schema.field("cvars") {
            Some(list) => insertion(text, list, list.children.last(), &lines),
            None => insertion(text, root, root.children.last(), &[format!("cvars: [{}],", lines.join(" "))]),
        };
        if !lines.is_empty() {
            save_atomically(&target, &schema.encode(&apply(text, splices)))?;
        }
        self.first_unfiled = self.registry().end();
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
