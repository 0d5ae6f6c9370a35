//! CVars that a running game declares, and keeping them in a schema so that the preset opens without it.

use super::schema::{self, Entry, declaration};
use super::{Preset, v1};
use crate::cvar::{CVarId, Declaration, Kind, Registry};
use crate::text::splice::{Splice, apply, insertion};
use crate::text::{FileError, Inputs, Source, Version};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// Lays a game's declaration over what is known of a CVar. Where the game says nothing, the known part stays.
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
        anchor: or_known(&theirs.anchor, &known.anchor),
        ..known.clone()
    }
}

/// `old`, changed as little as lets it hold what `new` can.
fn widened(old: &Declaration, new: &Declaration) -> Declaration {
    let kind = match (&old.kind, &new.kind) {
        (Kind::Choice(old), Kind::Choice(new)) => Kind::Choice(
            old.iter().chain(new.iter().filter(|choice| !old.contains(choice))).cloned().collect(),
        ),
        (_, kind) => kind.clone(),
    };
    let wide = Declaration { kind, ..old.clone() };
    Declaration {
        default: wide.validate(old.default.clone()).unwrap_or_else(|_| new.default.clone()),
        ..wide
    }
}

impl Preset {
    /// Adds or updates a game's CVars, and reads no file. One that cannot hold the preset's value for
    /// it is left as it was, with an error. A built-in CVar that the game shares takes the game's default.
    pub(crate) fn declare(&mut self, cvars: &[Declaration]) -> Vec<FileError> {
        let mut registry = self.registry().clone();
        let mut changed = Vec::new();
        for cvar in cvars {
            let known = registry.find_exact(&cvar.name).and_then(|id| {
                let known = registry.get(id);
                if !registry.is_built_in(id) {
                    return Some((id, merged(known, cvar)));
                }
                let default = known
                    .validate(cvar.default.clone())
                    .ok()
                    .filter(|_| self.is_shared(id, cvar, &registry))?;
                Some((id, Declaration { default, anchor: cvar.anchor.clone(), ..known.clone() }))
            });
            if let Some((id, _)) = known
                && self.has_layer_of(Version::One)
            {
                v1::note_declared_by_game(id, &mut registry);
            }
            match known {
                None => {
                    changed.push((registry.end(), None));
                    // None of the user's CVars answers to its name, so it is not refused.
                    let _ = Arc::make_mut(&mut registry).add(cvar.clone());
                }
                Some((id, merged)) if *registry.get(id) == merged => {}
                Some((id, merged)) => {
                    changed.push((id, Some(registry.get(id).clone())));
                    Arc::make_mut(&mut registry).replace(id, merged);
                }
            }
        }
        if Arc::ptr_eq(&registry, self.registry()) {
            return Vec::new();
        }
        match self.layer_over(registry) {
            Ok(()) => {
                for (id, filed) in changed {
                    self.unsaved_cvars.entry(id).or_insert(filed);
                }
            }
            Err(error) if cvars.len() == 1 => return vec![error],
            Err(_) => {
                return cvars.chunks(cvars.len().div_ceil(2)).flat_map(|half| self.declare(half)).collect();
            }
        }
        Vec::new()
    }

    /// Whether the built-in CVar `id` is the one that a game means by a declaration of its name.
    ///
    /// A game that gives no unit may count in another, where our limits and our scenes do not apply. It
    /// may leave the unit out under an engine name, since that was chosen to join the two. One that spells
    /// our name in another letter case keeps its own CVar, so that its values go back under that spelling.
    fn is_shared(&self, id: CVarId, theirs: &Declaration, registry: &Registry) -> bool {
        let ours = registry.get(id);
        let is_unit_missing = theirs.unit.is_empty() && !ours.unit.is_empty();
        let is_unit_implied = if self.has_layer_of(Version::One) {
            v1::is_unit_implied(id, registry)
        } else {
            !ours.name.eq_ignore_ascii_case(&theirs.name)
        };
        let is_respelled = ours.name != theirs.name && ours.name.eq_ignore_ascii_case(&theirs.name);
        let keeps_spelling = is_respelled && !self.has_layer_of(Version::One);
        ours.can_stand_for(theirs) && !keeps_spelling && (!is_unit_missing || is_unit_implied)
    }

    /// Whether it, or a preset that it extends, is of this version.
    fn has_layer_of(&self, version: Version) -> bool {
        self.parents.iter().chain([&self.source]).any(|layer| layer.version() == version)
    }

    /// Whether a CVar is not as the files declare it.
    pub(crate) fn is_unsaved_cvar(&self, id: CVarId) -> bool {
        self.unsaved_cvars.contains_key(&id)
    }

    /// A CVar as its files declare it, if they do.
    pub(crate) fn filed_cvar(&self, id: CVarId) -> Option<&Declaration> {
        self.unsaved_cvars.get(&id).map_or(Some(self.registry().get(id)), Option::as_ref)
    }

    pub(crate) fn unsaved_cvars(&self) -> impl Iterator<Item = &Declaration> {
        self.unsaved_cvars.keys().map(|id| self.registry().get(*id))
    }

    /// If the files could not hold the preset's values, makes its schema, or one beside `path`, do so.
    /// Other presets may share that schema, so an entry that is there is only ever widened. Returns the
    /// changes that make the preset name a new schema.
    pub(super) fn save_declarations(
        &mut self,
        path: &Path,
        inputs: &Inputs,
    ) -> Result<Vec<Splice>, FileError> {
        let values = self.values();
        let lacks = |id: &CVarId, filed: Option<&Declaration>| {
            values.is_set(*id) && filed.is_none_or(|filed| filed.validate(values.get(*id).clone()).is_err())
        };
        if !self.unsaved_cvars.iter().any(|(id, filed)| lacks(id, filed.as_ref())) {
            return Ok(Vec::new());
        }
        let has_new = self.unsaved_cvars.iter().any(|(id, filed)| filed.is_none() && lacks(id, None));
        let named_schema = self.named_file("schema");
        let target = named_schema.clone().unwrap_or_else(|| schema::path_beside(path));
        let schema = match target.exists() {
            true => Source::read(&target)?,
            false => Source::new(
                "schema",
                &format!("Schema(\n    version: {},\n    cvars: [\n    ],\n)\n", Version::CURRENT),
            )?,
        };
        let mut places: HashMap<_, _> = schema::entries(&schema)?
            .map(|(entry, node)| (entry.name.to_lowercase(), (entry, node)))
            .collect();
        let mut splices = Vec::new();
        let mut lines = Vec::new();
        let mut unsaved_cvars = self.unsaved_cvars.clone();
        for (id, filed) in &mut unsaved_cvars {
            let cvar = values.registry().get(*id);
            let (entry, node) = places.remove(&cvar.name.to_lowercase()).unzip();
            *filed = entry.and_then(|entry| declaration(entry).ok()).or(filed.take());
            let written = match &*filed {
                None if has_new => {
                    let default = self.bases.get(&cvar.name).unwrap_or(&cvar.default).clone();
                    Declaration { default, ..cvar.clone() }
                }
                Some(old) if lacks(id, Some(old)) => widened(old, cvar),
                _ => continue,
            };
            match (node, Entry::of(filed.insert(written)).to_ron()) {
                (Some(node), text) => splices.push((node.span.clone(), text)),
                (None, text) => lines.push(text + ","),
            }
        }
        let text = &schema.text;
        let root = &schema.root;
        splices.extend(match schema.field("cvars") {
            _ if lines.is_empty() => Vec::new(),
            Some(list) => insertion(text, list, list.children.last(), &lines),
            None => insertion(text, root, root.children.last(), &[format!("cvars: [{}],", lines.join(" "))]),
        });
        // The user may have agreed to replace the preset, but that does not extend to its schema.
        let mut inputs = inputs.clone();
        inputs.is_replacing_agreed = false;
        schema.save(&apply(text, splices), &target, &inputs)?;
        unsaved_cvars.retain(|id, filed| filed.as_ref() != Some(values.registry().get(*id)));
        self.unsaved_cvars = unsaved_cvars;
        if named_schema.is_some() {
            return Ok(Vec::new());
        }
        self.linked.extend(dunce::canonicalize(&target));
        self.schemas.splice(0..0, dunce::canonicalize(&target));
        Ok(super::save::schema_splice(&self.source, &target).into_iter().collect())
    }
}
