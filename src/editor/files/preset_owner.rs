//! Keeping one project's values out of the next project that is opened.

use super::Files;
use crate::editor::Document;
use crate::editor::document::ProjectKey;
use crate::engines::Engine;
use crate::run::Scene;
use crate::scene::SceneActor;

impl Files {
    /// Notes which project the open preset is being tuned for. A look at a built-in scene does not change that.
    pub(super) fn note_preset_use(&mut self, document: &Document) {
        let is_to_follow = match &self.preset_project {
            None => document.preset.is_modified(),
            Some(_) => document.game_spec().is_some(),
        };
        if is_to_follow {
            self.preset_project = Some(document.project.clone());
        }
    }

    /// Whether a scene is of an engine's project that the open preset has nothing to do with.
    pub(super) fn needs_new_preset(&self, scene: &Scene, document: &Document) -> bool {
        let preset = &document.preset;
        let project = ProjectKey::of(scene);
        let is_of_engine =
            scene.actor.game().is_some_and(|game| Engine::of(game).syntax.project_file.is_some());
        let imported_from = || preset.saved.imported_project().ok().flatten().map(ProjectKey::Game);
        is_of_engine
            && (preset.place().path().is_some() || !preset.own.is_empty())
            && self.preset_project.as_ref().is_some_and(|used_with| *used_with != project)
            && imported_from().as_ref() != Some(&project)
    }
}
