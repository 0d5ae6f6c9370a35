//! The scenes embedded in the binary.

use super::Scene;
use crate::cvar::Registry;
use crate::text::{FileError, Source, unknown};
use std::path::Path;

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../presets/scenes/", $name, ".scene.ron")))),*]
    };
}

/// Each scene's name and text. The editor opens on the first.
const SCENES: &[(&str, &str)] = embedded![
    "carry-room",
    "carry-wall",
    "carry-stairs",
    "carry-ledge",
    "carry-props",
    "carry-counter",
    "carry-turn",
    "drive-stuck",
    "drive-braked",
    "drive-crawl",
    "drive-lap",
    "parkour-yard",
    "build-camp",
    "arena",
    "jump-course",
    "jump-arc",
    "jump-gap",
    "jump-coyote",
    "jump-buffer",
    "jump-camera",
];

pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
    SCENES.iter().map(|(name, _)| *name)
}

/// The text of a built-in scene.
pub(crate) fn source(name: &str) -> Result<Source, FileError> {
    let found = SCENES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    let (name, text) = found.ok_or_else(|| FileError::new(name, unknown("scene", name, names())))?;
    Source::new(name, text)
}

pub(crate) fn named(name: &str, registry: &Registry) -> Result<Scene, FileError> {
    Scene::from_source(&source(name)?, registry)
}

/// The text of a file if there is one at that path, or else of the built-in scene of that name.
pub(crate) fn file_or_named(path: &Path) -> Result<Source, FileError> {
    let name = path.to_string_lossy();
    if path.is_file() || name.contains(['.', '/', '\\']) { Source::read(path) } else { source(&name) }
}
