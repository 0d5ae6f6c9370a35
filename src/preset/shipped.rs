//! The presets embedded in the binary.

use super::Preset;
use crate::cvar::Registry;
use crate::text::{FileError, Source};
use std::path::Path;
use std::sync::Arc;

macro_rules! embedded {
    ($($folder:literal $name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../presets/", $folder, $name, ".ron")))),*]
    };
}

/// Names and texts of the presets that feel different.
pub(crate) const FEELS: &[(&str, &str)] = embedded!["" "default", "" "heavy", "" "weighty", "" "bouncy", "" "fragile", "" "unreal-attached", "" "jump-snappy", "" "jump-floaty", "" "jump-heavy", "" "jump-unreal", "" "jump-godot"];

/// Names and texts of the presets that each bring back one bug.
pub(crate) const FAULTS: &[(&str, &str)] = embedded![
    "faults/" "low-items-pass",
    "faults/" "hits-discarded",
    "faults/" "props-as-walls",
    "faults/" "rattle",
    "faults/" "pose-left-crooked",
    "faults/" "floating-at-a-ledge",
];

pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
    FEELS.iter().chain(FAULTS).map(|(name, _)| *name)
}

/// The text of a shipped preset.
pub(crate) fn source(name: &str) -> Option<Source> {
    let name = name.trim_start_matches("faults/");
    let (name, text) = FEELS.iter().chain(FAULTS).find(|(own, _)| *own == name)?;
    Source::new(name, text).ok()
}

pub(crate) fn named(name: &str, registry: &Arc<Registry>) -> Option<Preset> {
    Preset::from_source(source(name)?, registry).ok()
}

/// A file if there is one at that path, or else a shipped preset of that name.
pub(crate) fn file_or_named(path: &Path, registry: &Arc<Registry>) -> Result<Preset, FileError> {
    let name = path.to_string_lossy();
    if !path.is_file() {
        if let Some(preset) = named(&name, registry) {
            return Ok(preset);
        }
        if !name.contains(['.', '/', '\\']) {
            return Err(FileError::new(&name, crate::text::unknown("preset", &name, names())));
        }
    }
    Preset::from_source(Source::read(path)?, registry)
}
