//! The scene that is open.

use crate::cvar::Registry;
use crate::editor::Place;
use crate::engines::read_scene;
use crate::run::Scene;
use crate::text::{FileError, Inputs, Source};
use std::path::Path;
use std::sync::Arc;

/// A scene as it was saved, and as it has been edited since.
#[derive(Clone, Debug)]
pub(crate) struct OpenScene {
    pub(in crate::editor) source: Arc<Source>,
    place: Place,
    saved: Arc<Scene>,
    pub edited: Arc<Scene>,
}

impl OpenScene {
    pub(in crate::editor) fn read(place: &Place, registry: &Registry) -> Result<Self, FileError> {
        let source = place.read()?;
        let saved = Arc::new(read_scene(&source, registry)?);
        Ok(Self { source: Arc::new(source), place: place.clone(), edited: saved.clone(), saved })
    }

    pub fn place(&self) -> Place {
        self.place.clone()
    }

    pub fn is_modified(&self) -> bool {
        !Arc::ptr_eq(&self.saved, &self.edited)
    }

    /// Whether it has edits worth asking about. Choosing a loadout in a built-in scene is not one.
    pub(in crate::editor) fn has_work(&self) -> bool {
        let is_loadout = |(_, actor)| {
            let mut scene = Scene::clone(&self.saved);
            scene.actor = actor;
            scene == *self.edited
        };
        self.is_modified()
            && !(self.place.path().is_none() && self.saved.actor.loadouts().into_iter().any(is_loadout))
    }

    pub fn title(&self) -> String {
        self.place().title() + if self.has_work() { " (modified)" } else { "" }
    }

    /// Puts in an edited scene, and returns the one that it replaces.
    pub(in crate::editor) fn replace(&mut self, scene: Arc<Scene>) -> Arc<Scene> {
        // Compared here, once, so that asking whether it is modified costs nothing.
        let scene = if scene == self.saved { self.saved.clone() } else { scene };
        std::mem::replace(&mut self.edited, scene)
    }

    /// Reads again the levels whose files have changed, and says whether any had. That is no edit.
    pub(in crate::editor) fn refresh_levels(&mut self) -> Result<bool, FileError> {
        if self.edited.levels().all(|level| level.is_current()) {
            return Ok(false);
        }
        let refreshed = |scene: &Scene| {
            let mut scene = scene.clone();
            scene.refresh_levels().map(|()| Arc::new(scene))
        };
        let edited =
            refreshed(&self.edited).map_err(|fault| FileError::new(self.place.title(), fault.cause))?;
        // The saved scene may have a level that the edited one has lost, and that is gone.
        self.saved = refreshed(&self.saved).unwrap_or_else(|_| self.saved.clone());
        self.replace(edited);
        Ok(true)
    }

    /// Writes it to `path` in the style of the file that is open, and returns it as it then stands.
    pub(in crate::editor) fn saved_as(
        &self,
        path: &Path,
        inputs: &Inputs,
        registry: &Registry,
    ) -> Result<Self, FileError> {
        let mut scene = Scene::clone(&self.edited);
        scene.relink(Some(path));
        let source = self.source.save(&scene.to_ron_over(&self.source, registry), path, inputs)?.into();
        Ok(Self { source, place: Place::file(path), saved: self.edited.clone(), edited: self.edited.clone() })
    }
}
