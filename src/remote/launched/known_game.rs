//! What is known of a launched game's CVars.

use crate::engines::godot::{Naming, Project, StoredNames};
use crate::scene::GameInfo;
use std::sync::Arc;

/// What a game has said of itself, or the project that says it for the game.
#[derive(Clone, Debug)]
pub(crate) enum KnownGame {
    Declared(Arc<GameInfo>),
    Godot(Arc<Project>),
}

impl KnownGame {
    /// The game, with its CVars named so that each name in use keeps its meaning.
    pub fn info_for(&self, stored: StoredNames) -> Arc<GameInfo> {
        match self {
            Self::Declared(info) => info.clone(),
            Self::Godot(project) => Arc::new(Naming::of(project, stored).info()),
        }
    }
}
