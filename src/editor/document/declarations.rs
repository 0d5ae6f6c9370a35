//! Changing which CVars the open preset has, while keeping its edits.

use super::open_preset::OwnValues;
use super::{Document, OpenPreset, Snapshot};
use crate::cvar::{CVarId, Declaration, Value};
use crate::preset::schema::{Entry, declaration};

impl Document {
    /// Adds a game's CVars to the open preset, and keeps its edits. Returns what to warn of.
    pub(in crate::editor) fn declare(&mut self, cvars: &[Declaration]) -> Vec<String> {
        let old = &self.preset.saved;
        let mut saved = self.preset.saved.clone();
        let mut fitting = Vec::new();
        let mut refused = Vec::new();
        for cvar in cvars {
            let id = old.registry().find_own(&cvar.name);
            match id.and_then(|id| self.preset.own.get(&id)).map(|value| cvar.validate(value.clone())) {
                Some(Err(cause)) => refused.push(format!("the game's {cause}; reset it, and link again")),
                _ => fitting.push(cvar.clone()),
            }
        }
        refused.extend(saved.declare(&fitting).into_iter().map(String::from));
        let shadowed = saved.registry().shadowed().clone();
        let mut changes = self.preset.changes();
        let newly_shadowed: Vec<_> = shadowed.difference(old.registry().shadowed()).collect();
        if !newly_shadowed.is_empty() {
            refused.extend(saved.registry().shadow_warnings());
        }
        // An edit in our units must not reach a game that means another thing by the name.
        let mut dropped = Vec::new();
        for cvar in newly_shadowed.iter().map(|id| old.registry().get(**id)) {
            let theirs = saved.registry().find_own(&cvar.name).map(|id| saved.registry().get(id));
            if let Some(Some(value)) = changes.get(&cvar.name)
                && !theirs.is_some_and(|theirs| cvar.counts_like(theirs))
            {
                dropped.push(format!("{} = {value} {}", cvar.name, cvar.unit));
                changes.remove(&cvar.name);
            }
        }
        if !dropped.is_empty() {
            refused.insert(0, format!("your edit of the built-in {} is dropped", dropped.join(" and ")));
        }
        // Undo's steps hold values by id, and stay good while the file's names mean what they meant.
        if saved.own.keys().eq(old.own.keys()) && newly_shadowed.is_empty() {
            let registry = saved.registry().clone();
            let retype = |values: &mut OwnValues| {
                values.retain(|id, value| {
                    registry.get(*id).validate(value.clone()).map(|valid| *value = valid).is_ok()
                });
            };
            retype(&mut self.content.preset.own);
            for step in self.history.steps_mut() {
                if let Snapshot::Values(values) | Snapshot::Swap(values, _) | Snapshot::Trial(values, ..) =
                    step
                {
                    retype(values);
                }
            }
            self.content.preset.saved = saved;
        } else {
            let mut preset = OpenPreset::new(saved);
            preset.apply(changes);
            self.open_preset(preset);
        }
        refused
    }

    /// Lets a whole CVar take the fraction that was typed into it, and returns whether it did so.
    ///
    /// An ini writes a float of 1 as `1`, so an import can only guess that a CVar is whole.
    pub(in crate::editor) fn allow_fraction(&mut self, id: CVarId, typed: &str) -> bool {
        let registry = self.registry().clone();
        let cvar = registry.get(id);
        let Value::Int(whole) = &cvar.default else { return false };
        if registry.is_built_in(id) {
            return false;
        }
        let bare = |default| {
            declaration(Entry {
                default: Some(default),
                range: None,
                unit: String::new(),
                help: String::new(),
                ..Entry::of(cvar)
            })
        };
        let is_guess = bare(Value::Int(*whole)).as_ref() == Ok(cvar) && cvar.parse(typed).is_err();
        let float =
            bare(Value::Float(*whole as f64)).ok().filter(|float| is_guess && float.parse(typed).is_ok());
        float.map(|float| self.declare(&[float])).is_some()
    }
}
