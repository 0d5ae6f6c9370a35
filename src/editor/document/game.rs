//! The CVars of the scene's game, and what the game had when each was tuned.

use super::{Document, VariantSource};
use crate::cvar::{CVarId, Declaration, Origin, Value};
use crate::scene::{GameAbilities, GameBuild, GameInfo};
use std::collections::BTreeMap;
use std::sync::Arc;

impl Document {
    /// What the scene's game has, once it has been launched.
    pub fn game_info(&self) -> Option<&Arc<GameInfo>> {
        self.build.as_ref().map(|build| &build.info)
    }

    /// What the scene's actor can do. A built-in one can do all, and a game may until it has been launched.
    pub fn abilities(&self) -> GameAbilities {
        self.game_info()
            .filter(|_| self.game_spec().is_some())
            .map_or(GameAbilities::ALL, |info| info.abilities)
    }

    /// Says which build of the scene's game is meant, and how the open preset names its CVars.
    pub(in crate::editor) fn set_build(&mut self, build: Option<GameBuild>) {
        self.build = build;
    }

    /// Whether the defaults of the game's CVars follow its project's files.
    fn has_defaults_in_files(&self) -> bool {
        self.game_info().is_some_and(|info| info.has_defaults_in_files)
    }

    /// Takes in a build that has just started, and declares its CVars. Returns what to warn of.
    pub(in crate::editor) fn learn_build(&mut self, build: GameBuild, cvars: &[Declaration]) -> Vec<String> {
        let info = build.info.clone();
        let unknown = self.preset.saved.unknown_entries();
        let mut warnings = self.declare(cvars);
        warnings.extend(info.check_names(unknown.keys().map(String::as_str)).err());
        if info.has_defaults_in_files {
            self.drop_written_values();
            self.pin_variants();
        }
        self.build = Some(build);
        if info.check_names(self.scene.edited.set_names().map(String::as_str)).is_ok() {
            warnings.extend(self.known_scene().value_faults(self.registry()));
        }
        if !self.unused_played_values().is_empty() {
            warnings.push("this take was saved with other values, which the Game tab lists".into());
        }
        self.give_preset_to(&info.name);
        warnings
    }

    /// Drops each edit that the project now has too, so that it does not hide the project's next change.
    /// A preset that has a file keeps its values.
    fn drop_written_values(&mut self) {
        let registry = self.registry().clone();
        let values = self.preset.values();
        for (id, cvar) in
            registry.iter().filter(|(id, cvar)| values.is_set(*id) && *values.get(*id) == cvar.default)
        {
            self.content.preset.saved.bases.insert(cvar.name.clone(), cvar.default.clone());
            if self.preset.saved.source.path.is_none() && !self.scene.edited.values.contains_key(&cvar.name) {
                self.content.preset.own.remove(&id);
            }
        }
    }

    /// Gives each variant, as its own, the project's values that it was kept with and that have changed since.
    fn pin_variants(&mut self) {
        let registry = self.registry().clone();
        let content = &mut self.content;
        for variant in &mut content.variants {
            let VariantSource::Values(values) = &mut variant.source else { continue };
            let kept_with = values.registry().clone();
            for (id, cvar) in kept_with.iter().filter(|(id, _)| !kept_with.is_built_in(*id)) {
                let is_changed = registry
                    .find_exact(&cvar.name)
                    .is_some_and(|now| registry.get(now).default != cvar.default);
                if is_changed && !values.is_set(id) && !content.scene.edited.values.contains_key(&cvar.name) {
                    values.set(id, cvar.default.clone(), Origin::Edited);
                }
            }
        }
    }

    /// Notes what the project has for each value that the user has just begun to tune. Its default follows
    /// the project, so later it could not tell a teammate's edit from the value that was tuned against.
    pub(in crate::editor) fn note_bases(&mut self) {
        if !self.has_defaults_in_files() {
            return;
        }
        let registry = self.registry().clone();
        let preset = &mut self.content.preset;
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
        let registry = self.registry().clone();
        if self.has_defaults_in_files() {
            // A number that was picked after a take was played is about to lose the value that it had in that.
            for take in self.content.takes.all_mut() {
                for cvar in
                    agreed.keys().filter_map(|name| registry.find_exact(name)).map(|id| registry.get(id))
                {
                    take.remember(&cvar.name, &cvar.default);
                }
            }
        }
        let is_in_source = |name: &str| {
            registry.find_exact(name).is_some_and(|id| registry.get(id).source_place().is_some())
        };
        let has_defaults_in_files = self.has_defaults_in_files();
        let bases = agreed.into_iter().filter(|(name, _)| has_defaults_in_files || is_in_source(name));
        self.content.preset.saved.bases.extend(bases);
        self.end_gesture();
        for (id, value) in
            theirs.into_iter().filter_map(|(name, value)| Some((registry.find_exact(&name)?, value)))
        {
            let inherited = self.preset.saved.inherited.get(id);
            match value
                .and_then(|value| registry.get(id).validate(value).ok())
                .filter(|value| value != inherited)
            {
                Some(value) => self.edit_values(|values| _ = values.insert(id, value)),
                None => self.reset(id),
            }
        }
    }

    /// Makes one of the game's spare CVars one of the preset's.
    pub(in crate::editor) fn pick(&mut self, name: &str) -> Result<(), String> {
        let spare = self.game_info().and_then(|info| info.spare_cvars.get(name)).cloned();
        self.declare(spare.as_slice()).into_iter().next().map_or(Ok(()), Err)
    }

    /// The values that the open take was saved with, and that are not those in use.
    pub fn unused_played_values(&self) -> Vec<(CVarId, Value)> {
        if self.scene.edited.played_with.is_empty() {
            return Vec::new();
        }
        let scene = &self.scene.edited;
        let registry = self.registry();
        let values = self.values();
        let typed = |(name, value): (&String, &Value)| {
            let id = registry.find_exact(name)?;
            Some((id, registry.get(id).validate(value.clone()).ok()?))
        };
        scene.played_with.iter().filter_map(typed).filter(|(id, value)| values.get(*id) != value).collect()
    }

    pub(in crate::editor) fn use_played_values(&mut self) -> Result<(), String> {
        if let Some(info) = self.game_info() {
            info.check_names(self.scene.edited.played_with.keys().map(String::as_str))?;
        }
        self.set(self.unused_played_values())
    }
}
