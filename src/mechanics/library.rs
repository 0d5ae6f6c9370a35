//! The built-in mechanics as one value.

use crate::cvar::Registry;
use crate::preset::{Preset, shipped};
use crate::text::{FileError, Source};
use std::path::Path;
use std::sync::Arc;

/// What is built in: the mechanics' CVars, and the presets that ship with them.
///
/// Presets are read over it. Everything after that asks the preset which CVars there are.
#[derive(Clone, Debug)]
pub(crate) struct Library {
    registry: Arc<Registry>,
}

impl Library {
    pub fn new() -> Self {
        Self { registry: Arc::new(Registry::of_built_ins(super::declarations())) }
    }

    /// The built-in CVars.
    pub fn registry(&self) -> &Arc<Registry> {
        &self.registry
    }

    /// A preset that sets nothing.
    pub fn blank_preset(&self) -> Preset {
        Preset::blank(&self.registry)
    }

    /// Reads a preset, with the presets that it extends and its schema.
    pub fn preset(&self, source: Source) -> Result<Preset, FileError> {
        Preset::from_source(source, &self.registry)
    }

    pub fn shipped_preset(&self, name: &str) -> Option<Preset> {
        shipped::named(name, &self.registry)
    }

    /// A preset file if there is one at that path, or else the shipped preset of that name.
    pub fn file_or_shipped_preset(&self, path: &Path) -> Result<Preset, FileError> {
        shipped::file_or_named(path, &self.registry)
    }
}
