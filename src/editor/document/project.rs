//! What belongs to one project, and stays behind when a scene of another is opened.

use super::{Document, Snapshot};
use crate::run::Scene;
use crate::scene::SceneActor;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// What tells one project from another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(crate) enum ProjectKey {
    /// Every scene of Feelbench's own mechanics.
    BuiltIn,
    /// The scenes of the game in this folder.
    Game(PathBuf),
}

impl ProjectKey {
    pub fn of(scene: &Scene) -> Self {
        let Some(game) = scene.actor.game() else { return Self::BuiltIn };
        Self::Game(dunce::canonicalize(game.folder()).unwrap_or_else(|_| game.folder().into()))
    }
}

impl Document {
    /// Puts away the variants of other projects, and brings out those of the open one.
    pub(super) fn swap_variants_for_project(&mut self) {
        let is_here = |project: &Option<ProjectKey>| project.as_ref().is_none_or(|own| *own == self.project);
        let left: Vec<_> =
            self.content.variants.extract_if(.., |variant| !is_here(&variant.project)).collect();
        self.content.variants.extend(self.other_variants.extract_if(.., |variant| is_here(&variant.project)));
        self.other_variants.extend(left);
    }

    /// Moves to the open scene's project.
    pub(super) fn follow_project(&mut self) {
        let project = ProjectKey::of(&self.scene.edited);
        for variant in &mut self.content.variants {
            variant.project.get_or_insert_with(|| project.clone());
        }
        if std::mem::replace(&mut self.project, project) != self.project {
            self.swap_variants_for_project();
            self.history.forget(|step| matches!(step, Snapshot::Variants(_) | Snapshot::Swap(..)));
        }
    }
}
