//! The CVars of the scene's game, and what the game had when each was tuned.

use super::Document;
use crate::cvar::{CVarId, Declaration, Value, Values};
use crate::engines::godot::StoredNames;
use crate::preset::Preset;
use crate::remote::launched::KnownGame;
use crate::scene::GameInfo;
use std::collections::BTreeMap;
use std::sync::Arc;

impl Document {
    /// The launched game as a preset with these values must name it, and the CVars for that preset to declare.
    pub(in crate::editor) fn game_for(
        &self,
        preset: &Preset,
        values: &Values,
    ) -> Option<(Arc<GameInfo>, Vec<Declaration>)> {
        let stored = StoredNames { preset, values, scene: Some(&self.scene.edited), typed: &[] };
        let (info, named) = (self.known_game.as_ref()?.info_for(stored), stored.undeclared());
        let cvars = info.cvars_with(preset.registry(), named.iter().map(String::as_str));
        Some((info, cvars))
    }

    /// Names the launched game's CVars for a preset that has just been opened.
    pub(in crate::editor) fn rename_game_cvars(&mut self) {
        self.launched_game = self.game_for(&self.preset.saved, &self.preset.values()).map(|(info, _)| info);
    }

    pub(in crate::editor) fn forget_game(&mut self) {
        (self.known_game, self.launched_game) = (None, None);
    }

    /// Whether the launched game is played from a copy of its files, which no later change to them can reach.
    pub(in crate::editor) fn plays_a_copy(&self) -> bool {
        matches!(self.known_game, Some(KnownGame::Godot(_)))
    }

    /// Takes in what the scene's game says of itself. Returns its name, and what to warn of.
    pub(in crate::editor) fn learn_game(&mut self, game: KnownGame) -> (String, Vec<String>) {
        self.known_game = Some(game);
        let (info, cvars) = self.game_for(&self.preset.saved, &self.preset.values()).unwrap_or_default();
        let unknown = self.preset.saved.unknown_entries();
        let mut warnings = self.declare(&cvars);
        warnings.extend(info.check_names(unknown.keys().map(String::as_str)).err());
        if self.plays_a_copy() {
            self.drop_written_values();
        }
        self.launched_game = Some(info.clone());
        if info.check_names(self.scene.edited.values.keys().map(String::as_str)).is_ok() {
            warnings.extend(self.known_scene().value_faults(self.registry()));
        }
        if !self.unused_played_values().is_empty() {
            warnings.push("this take was saved with other values, which the Game tab lists".into());
        }
        (info.name.clone(), warnings)
    }

    /// Lets go of each value that the project now has too, so that it does not hide the next edit in Godot.
    /// A preset's file keeps its own.
    fn drop_written_values(&mut self) {
        let (registry, values) = (self.registry().clone(), self.preset.values());
        for (id, cvar) in
            registry.iter().filter(|(id, cvar)| values.is_set(*id) && *values.get(*id) == cvar.default)
        {
            self.content.preset.saved.bases.insert(cvar.name.clone(), cvar.default.clone());
            if self.preset.saved.source.path.is_none() && !self.scene.edited.values.contains_key(&cvar.name) {
                self.content.preset.own.remove(&id);
            }
        }
    }

    /// Notes what the project has for each value that the user has just begun to tune. Its default follows
    /// the project, so later it could not tell a teammate's edit from the value that was tuned against.
    pub(in crate::editor) fn note_bases(&mut self) {
        if !self.plays_a_copy() {
            return;
        }
        let (registry, preset) = (self.registry().clone(), &mut self.content.preset);
        let is_set = |id: CVarId| preset.own.contains_key(&id) || preset.saved.inherited.is_set(id);
        let mut bases = std::mem::take(&mut preset.saved.bases);
        bases.retain(|name, _| registry.find_exact(name).is_some_and(is_set));
        for id in preset
            .own
            .keys()
            .filter(|id| !preset.saved.own.contains_key(id) && !preset.saved.inherited.is_set(**id))
        {
            let cvar = registry.get(*id);
            bases.entry(cvar.name.clone()).or_insert_with(|| cvar.default.clone());
        }
        preset.saved.bases = bases;
    }

    /// Takes in a write back. The project now has the `agreed` values, and the preset is to have `theirs`.
    pub(in crate::editor) fn note_written_back(
        &mut self,
        agreed: BTreeMap<String, Value>,
        theirs: Vec<(String, Option<Value>)>,
    ) {
        if self.plays_a_copy() {
            self.content.preset.saved.bases.extend(agreed);
        }
        let registry = self.registry().clone();
        self.end_gesture();
        for (id, value) in
            theirs.into_iter().filter_map(|(name, value)| Some((registry.find_exact(&name)?, value)))
        {
            let inherited = self.preset.saved.inherited.get(id);
            match value
                .and_then(|value| registry.get(id).validate(value).ok())
                .filter(|value| value != inherited)
            {
                Some(value) => self.edit_values(|own| _ = own.insert(id, value)),
                None => self.reset(id),
            }
        }
    }

    /// Makes one of the game's spare CVars one of the preset's.
    pub(in crate::editor) fn pick(&mut self, name: &str) -> Result<(), String> {
        let spare = self.launched_game.as_ref().and_then(|game| game.spare_cvars.get(name)).cloned();
        self.declare(spare.as_slice()).into_iter().next().map_or(Ok(()), Err)
    }

    /// The values that the open take was saved with, and that are not those in use.
    pub fn unused_played_values(&self) -> Vec<(CVarId, Value)> {
        if self.scene.edited.played_with.is_empty() {
            return Vec::new();
        }
        let (scene, registry, values) = (&self.scene.edited, self.registry(), self.values());
        let typed = |(name, value): (&String, &Value)| {
            let id = registry.find_exact(name)?;
            Some((id, registry.get(id).validate(value.clone()).ok()?))
        };
        scene.played_with.iter().filter_map(typed).filter(|(id, value)| values.get(*id) != value).collect()
    }

    pub(in crate::editor) fn use_played_values(&mut self) -> Result<(), String> {
        if let Some(game) = &self.launched_game {
            game.check_names(self.scene.edited.played_with.keys().map(String::as_str))?;
        }
        self.set(self.unused_played_values())
    }
}
