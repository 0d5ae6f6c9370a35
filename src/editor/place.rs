//! Where a scene or a preset comes from.

use crate::engines::{ENGINES, GameRef};
use crate::preset::shipped;
use crate::run::built_in;
use crate::scene::level::{Level, is_level};
use crate::text::{FileError, Source, quoted};
use std::path::{Path, PathBuf};

const NEW_SCENE_NAME: &str = "room";
/// A floor, and a carrier who walks ahead into whatever is put there.
const NEW_SCENE: &str = "Scene(
    version: 2,
    name: \"New room\",
    duration_sec: 4.0,
    actor: Carrier(at: (0, 0, 0), item: (size: (50, 40, 30), reach: 75, height: 25, health: 52)),
    bodies: [
        (name: \"floor\", shape: Box(size: (4000, 4000, 20)), at: (0, 0, -10)),
    ],
    input: [
        (at_sec: 0.0, walk: (1, 0), face: 0),
    ],
)
";

/// A built-in name or a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(crate) enum Place {
    /// By its name.
    BuiltIn(String),
    /// An absolute path.
    File(PathBuf),
    /// The absolute path of a glTF file, which stands for a scene of it alone.
    Level(PathBuf),
    /// The absolute path of a project's folder, which stands for a scene of it.
    #[serde(alias = "Godot")]
    Project(PathBuf),
}

impl Place {
    /// Looks at the file, to tell a level and a project from the rest.
    pub(super) fn refined(&self) -> Self {
        match self {
            Self::File(path) if let Some(GameRef { folder, .. }) = GameRef::at(path) => {
                Self::Project(dunce::canonicalize(&folder).unwrap_or(folder))
            }
            Self::File(path) if is_level(path) => Self::Level(path.clone()),
            other => other.clone(),
        }
    }

    /// The scene that a new room starts from.
    pub fn new_scene() -> Self {
        Self::BuiltIn(NEW_SCENE_NAME.into())
    }

    pub fn file(path: &Path) -> Self {
        Self::File(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
    }

    /// A file if there is one at that path, or else what is built in under that name.
    pub fn typed(path: &Path) -> Self {
        let name = path.to_string_lossy();
        let is_built_in = built_in::names().chain(shipped::names()).any(|known| known == name);
        if is_built_in && !path.is_file() { Self::BuiltIn(name.into_owned()) } else { Self::file(path) }
    }

    pub(super) fn of(source: &Source) -> Self {
        source.path.as_deref().map_or_else(|| Self::BuiltIn(source.label.clone()), Self::file)
    }

    pub(super) fn read(&self) -> Result<Source, FileError> {
        match self {
            Self::File(path) => Source::read(path),
            Self::Level(path) => {
                let [x, y, z] = Level::read(path)?.start_cm();
                let file = quoted(&path.to_string_lossy());
                let item = "(size: (50, 40, 30), reach: 75, height: 25, health: 52)";
                let text = format!(
                    "Scene(\n    version: 2,\n    duration_sec: 10.0,\n    actor: Carrier(at: ({x}, {y}, {z}), item: {item}),\n    \
                     bodies: [\n        (name: \"level\", shape: Mesh(path: {file}), at: (0, 0, 0)),\n    ],\n)\n"
                );
                Source::new(path.display(), &text)
            }
            Self::Project(folder) => GameRef::among(ENGINES, folder)?.first_scene(),
            Self::BuiltIn(name) if name == NEW_SCENE_NAME => Source::new(name, NEW_SCENE),
            Self::BuiltIn(name) => shipped::source(name).map_or_else(|| built_in::source(name), Ok),
        }
    }

    /// Whether it can be opened again. A preset that was never saved has a name that leads nowhere.
    pub fn can_be_reopened(&self) -> bool {
        !matches!(self, Self::BuiltIn(_)) || self.read().is_ok()
    }

    /// The built-in name or the file's name.
    pub fn title(&self) -> String {
        match self {
            Self::BuiltIn(name) => name.clone(),
            Self::File(path) | Self::Level(path) | Self::Project(path) => {
                path.file_name().unwrap_or_default().to_string_lossy().into_owned()
            }
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::BuiltIn(_) => None,
            Self::File(path) | Self::Level(path) | Self::Project(path) => Some(path),
        }
    }
}
