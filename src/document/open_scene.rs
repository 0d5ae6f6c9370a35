use super::Place;
use crate::mechanics::registry;
use crate::run::Scene;
use crate::text::{FileError, Inputs, Source};
use std::path::Path;
use std::sync::Arc;

/// A scene as it was saved, and as it has been edited since.
#[derive(Clone, Debug)]
pub(crate) struct OpenScene {
    pub(super) source: Arc<Source>,
    place: Place,
    saved: Arc<Scene>,
    pub edited: Arc<Scene>,
}

impl OpenScene {
    pub(super) fn read(place: &Place) -> Result<Self, FileError> {
        let source = place.read()?;
        let saved = Arc::new(Scene::from_source(&source, registry())?);
        Ok(Self { source: Arc::new(source), place: place.clone(), edited: saved.clone(), saved })
    }

    pub fn place(&self) -> Place {
        self.place.clone()
    }

    pub fn is_modified(&self) -> bool {
        !Arc::ptr_eq(&self.saved, &self.edited)
    }

    /// Choosing a loadout in a built-in scene is no work to ask about.
    pub(super) fn has_work(&self) -> bool {
        let is_loadout = |(_, actor)| {
            let mut scene = Scene::clone(&self.saved);
            scene.actor = actor;
            scene == *self.edited
        };
        self.is_modified()
            && !(self.place.path().is_none()
                && self.saved.actor.blueprint().loadouts().into_iter().any(is_loadout))
    }

    pub fn title(&self) -> String {
        self.place().title() + if self.is_modified() { " (modified)" } else { "" }
    }

    /// Returns the scene that it replaces.
    pub(super) fn replace(&mut self, scene: Arc<Scene>) -> Arc<Scene> {
        // Compared here, once, so that asking whether it is modified costs nothing.
        let scene = if scene == self.saved { self.saved.clone() } else { scene };
        std::mem::replace(&mut self.edited, scene)
    }

    /// Reads again the levels whose files have changed, and says whether any had. That is no edit.
    pub(super) fn refresh_levels(&mut self) -> Result<bool, FileError> {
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

    /// In the style of the file that is open.
    pub(super) fn save_as(&mut self, path: &Path, inputs: &Inputs) -> Result<(), FileError> {
        let mut scene = Scene::clone(&self.edited);
        scene.relink(Some(path));
        let saved = self.source.save(&scene.to_ron_over(&self.source, registry()), path, inputs)?;
        (self.source, self.place) = (Arc::new(saved), Place::file(path));
        self.saved = self.edited.clone();
        Ok(())
    }
}
