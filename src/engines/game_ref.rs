//! A game of some engine, and the way to its files.

use super::{ENGINES, Engine, MissingProgram, Programs, Project};
use crate::game::CommandLine;
use crate::scene::{GameSpec, Options};
use crate::text::{FileError, Source, Version, quoted};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Which game is meant: its engine, its folder, and that engine's options.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameRef {
    pub engine: &'static Engine,
    pub folder: PathBuf,
    pub options: Options,
}

impl Engine {
    /// The engine of a scene's game.
    pub fn of(spec: &GameSpec) -> &'static Self {
        let found = ENGINES.iter().find(|engine| engine.syntax == *spec.syntax);
        found.expect("a scene is read with the syntax of a listed engine")
    }
}

impl GameRef {
    /// The game that a scene names.
    pub fn of(spec: &GameSpec) -> Self {
        Self { engine: Engine::of(spec), folder: spec.folder().into(), options: spec.engine_options() }
    }

    /// The game of the project at a path, which is its folder or its project file.
    pub fn at(path: &Path) -> Option<Self> {
        Self::among(ENGINES, path).ok()
    }

    /// As [`Self::at`], for a project of one of these engines. The error says what is missing.
    pub fn among(engines: &[&'static Engine], path: &Path) -> Result<Self, FileError> {
        let found = engines.iter().find_map(|engine| Some((*engine, engine.project_folder(path)?)));
        let Some((engine, folder)) = found else {
            let files: Vec<_> = engines.iter().filter_map(|engine| engine.syntax.project_file).collect();
            return Err(FileError::new(path.display(), format!("it has no {}", files.join(" or "))));
        };
        Ok(Self { engine, folder: folder.into(), options: Options::default() })
    }

    /// Reads its sources. That runs nothing.
    pub fn read(&self) -> Result<Arc<dyn Project>, FileError> {
        (self.engine.read)(self)
    }

    /// The files that its values are in.
    pub fn source_files(&self) -> Vec<PathBuf> {
        (self.engine.source_files)(self)
    }

    /// The files whose change makes a new build of it.
    pub fn watched_files(&self) -> Vec<PathBuf> {
        (self.engine.watched_files)(self)
    }

    /// What starts it, before its engine's program has been looked for.
    pub fn written_command(&self) -> CommandLine {
        CommandLine { words: (self.engine.command)(self), folder: self.folder.clone() }
    }

    /// What starts it.
    pub fn command(&self, programs: &Programs) -> Result<CommandLine, MissingProgram> {
        let mut command = self.written_command();
        if let Some(program) = &self.engine.program {
            command.words[0] = programs.find(program)?.to_string_lossy().into();
        }
        Ok(command)
    }

    /// The scene that a project stands for when it is opened by itself: one jump, if it has a control for that.
    pub fn first_scene(&self) -> Result<Source, FileError> {
        let input = match (self.engine.jump_control)(&self.folder)?.map(quoted) {
            Some(jump) => {
                format!("(at_sec: 1.0, controls: {{{jump}: 1}}), (at_sec: 1.6, controls: {{{jump}: 0}})")
            }
            None => String::new(),
        };
        let folder = std::path::absolute(&self.folder).unwrap_or(self.folder.clone());
        let syntax = &self.engine.syntax;
        let actor = format!("{}({}: {})", syntax.actor, syntax.folder_key, quoted(&folder.to_string_lossy()));
        let version = Version::CURRENT;
        let text = format!(
            "Scene(\n    version: {version},\n    duration_sec: 3.0,\n    actor: {actor},\n    input: [{input}],\n)\n"
        );
        Source::new(self.folder.display(), &text)
    }
}
