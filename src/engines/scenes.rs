//! Reading a scene whose actor may be a game of any engine.

use super::{ENGINES, GameRef};
use crate::cvar::Registry;
use crate::run::{Scene, built_in};
use crate::scene::SceneActor;
use crate::scene::level::Level;
use crate::text::{FileError, Source};
use std::path::{Path, PathBuf};

/// Reads a scene and its levels. It may set any CVar of `registry`, which is the preset's.
pub(crate) fn read_scene(source: &Source, registry: &Registry) -> Result<Scene, FileError> {
    let syntaxes: Vec<_> = ENGINES.iter().map(|engine| &engine.syntax).collect();
    Scene::from_source_with(source, registry, &syntaxes)
}

/// Reads the project or the file at a path, or else the built-in scene of that name.
pub(crate) fn open_scene(path: &Path, registry: &Registry) -> Result<Scene, FileError> {
    let source = match GameRef::at(path) {
        Some(game) => game.first_scene()?,
        None => built_in::file_or_named(path)?,
    };
    read_scene(&source, registry)
}

/// The files that a scene is made of beside its own: its levels', or its game's.
pub(crate) fn files_of_scene(scene: &Scene) -> Vec<PathBuf> {
    match scene.actor.game() {
        Some(spec) => GameRef::of(spec).source_files(),
        None => scene.levels().flat_map(Level::files).collect(),
    }
}
