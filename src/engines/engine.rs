//! What is known of an engine before any project of it is read.

use super::{GameRef, Program, Project};
use crate::scene::GameSyntax;
use crate::text::FileError;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An engine whose games can be replayed.
#[derive(Debug)]
pub(crate) struct Engine {
    /// How a scene names a game of it.
    pub syntax: GameSyntax,
    /// The program that plays its projects, where the user may have to say which that is.
    pub program: Option<Program>,
    /// How long a game may go with no frame, unless its scene says.
    pub timeout_sec: f64,
    /// Whether a replay can be shown in the game's own window.
    pub can_be_watched: bool,
    /// Whether a launched game plays a copy of its files, which no later change to them can reach.
    pub plays_a_copy: bool,
    /// The program and the arguments that start a game. Once [`Self::program`] is found, it replaces the first word.
    pub command: fn(&GameRef) -> Vec<String>,
    /// The files that a game's values are in. No output may replace one.
    pub source_files: fn(&GameRef) -> Vec<PathBuf>,
    /// The files whose change makes a new build of a game.
    pub watched_files: fn(&GameRef) -> Vec<PathBuf>,
    /// The name of the control that makes the player of the project in a folder jump, if it has one.
    pub jump_control: fn(&Path) -> Result<Option<&'static str>, FileError>,
    pub read: ReadProject,
}

/// Reads a game's sources, and runs nothing.
pub(crate) type ReadProject = fn(&GameRef) -> Result<Arc<dyn Project>, FileError>;

impl PartialEq for Engine {
    fn eq(&self, other: &Self) -> bool {
        self.syntax == other.syntax
    }
}

impl Engine {
    /// Its name, as a scene's actor has it.
    pub fn name(&self) -> &'static str {
        self.syntax.actor
    }

    /// The folder of the project that a path is, or is the project file of.
    pub fn project_folder<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let file = self.syntax.project_file?;
        let folder = if path.ends_with(file) { path.parent()? } else { path };
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        folder.join(file).is_file().then_some(folder)
    }
}
