//! Changing which CVars the open preset has, while keeping its edits.

use super::open_preset::OwnValues;
use super::{Document, OpenPreset, Snapshot};
use crate::cvar::{CVarId, Declaration, Value};
use crate::preset::schema::{Entry, declaration};
use crate::scene::GameInfo;
use std::sync::Arc;

impl Document {
    /// Adds a game's CVars to the open preset, and keeps its edits. Returns what to warn of.
    pub(in crate::editor) fn declare(&mut self, cvars: &[Declaration]) -> Vec<String> {
        let (old, mut saved) = (&self.preset.saved, self.preset.saved.clone());
        let (mut fitting, mut refused) = (Vec::new(), Vec::new());
        for cvar in cvars {
            let id = old.registry().find_own(&cvar.name);
            match id.and_then(|id| self.preset.own.get(&id)).map(|own| cvar.validate(own.clone())) {
                Some(Err(cause)) => refused.push(format!("the game's {cause}; reset it, and link again")),
                _ => fitting.push(cvar.clone()),
            }
        }
        refused.extend(saved.declare(&fitting).into_iter().map(String::from));
        let (shadowed, mut changes) = (saved.registry().shadowed().clone(), self.preset.changes());
        let newly_shadowed: Vec<_> = shadowed.difference(old.registry().shadowed()).collect();
        if !newly_shadowed.is_empty() {
            refused.extend(saved.registry().shadow_warnings());
        }
        // An edit in our units must not reach a game that means another thing by the name.
        let mut dropped = Vec::new();
        for cvar in newly_shadowed.iter().map(|id| old.registry().get(**id)) {
            if let Some(Some(value)) = changes.get(&cvar.name) {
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
            let retype = |own: &mut OwnValues| {
                own.retain(|id, value| {
                    registry.get(*id).validate(value.clone()).map(|valid| *value = valid).is_ok()
                });
            };
            retype(&mut self.content.preset.own);
            for step in self.history.steps_mut() {
                if let Snapshot::Values(own) | Snapshot::Swap(own, _) | Snapshot::Trial(own, ..) = step {
                    retype(own);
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

    /// Takes in what the scene's game says of itself. Returns what to warn of.
    pub(in crate::editor) fn learn_game(&mut self, game: Arc<GameInfo>) -> Vec<String> {
        let moved = self.drop_moved_numbers(&game);
        let unknown = self.preset.saved.unknown_entries();
        let named = unknown.keys().chain(self.scene.edited.values.keys()).map(String::as_str);
        let mut warnings = self.declare(&game.cvars_with(self.registry(), named));
        // A value that has been written back must not hide the next edit of it in Godot. A preset's file keeps its own.
        if self.preset.saved.source.path.is_none()
            && self.game_spec().is_some_and(|game| game.godot.is_some())
        {
            let (registry, set_by_scene) = (self.registry().clone(), self.scene.edited.values.clone());
            let is_needed = |cvar: &Declaration, value: &Value| {
                *value != cvar.default || set_by_scene.contains_key(&cvar.name)
            };
            self.content.preset.own.retain(|id, value| is_needed(registry.get(*id), value));
        }
        warnings.extend(moved);
        self.launched_game = Some(game);
        warnings.extend(self.known_scene().value_faults(self.registry()));
        warnings
    }

    /// Resets each bare number whose name now leads to another value, since an edit of its function may
    /// have given the name to another number. Returns what to say of them.
    fn drop_moved_numbers(&mut self, game: &GameInfo) -> Vec<String> {
        let registry = self.registry().clone();
        let has_moved = |(id, value): &(&CVarId, &Value)| {
            let old = registry.get(**id);
            game.spare_cvars
                .get(&old.name)
                .is_some_and(|new| new.default != old.default && new.default != **value)
        };
        let moved: Vec<_> =
            self.preset.own.iter().filter(has_moved).map(|(id, value)| (*id, value.clone())).collect();
        moved.iter().for_each(|(id, _)| self.reset(*id));
        moved
            .iter()
            .map(|(id, value)| {
                format!("your {} of {value} is reset, since its line has changed", registry.get(*id).name)
            })
            .collect()
    }

    /// Makes one of the game's spare CVars one of the preset's.
    pub(in crate::editor) fn pick(&mut self, name: &str) -> Result<(), String> {
        let spare = self.launched_game.as_ref().and_then(|game| game.spare_cvars.get(name)).cloned();
        self.declare(spare.as_slice()).into_iter().next().map_or(Ok(()), Err)
    }

    /// Lets a whole CVar take the fraction that was typed into it, and returns whether it did so.
    ///
    /// An ini writes a float of 1 as `1`, so an import can only guess that a CVar is whole.
    pub(in crate::editor) fn allow_fraction(&mut self, id: CVarId, typed: &str) -> bool {
        let registry = self.registry().clone();
        let cvar = registry.get(id);
        let (Value::Int(whole), false) = (&cvar.default, registry.is_built_in(id)) else { return false };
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
