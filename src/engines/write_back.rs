//! Changes to an engine's files, which can be shown before they are made.

use super::{DiffLine, FileEdit};

/// The changes that put a preset's values into a project's files. Nothing is written until [`Self::write`].
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct WriteBack {
    pub files: Vec<PlannedFile>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlannedFile {
    pub edit: FileEdit,
    pub diff: Vec<DiffLine>,
    /// How many values change, are added, and will not take effect.
    pub summary: String,
}

impl WriteBack {
    pub fn is_change(&self) -> bool {
        self.files.iter().any(|file| file.edit.is_change())
    }

    /// Whether every file is still as it was when the changes were worked out.
    pub fn is_current(&self) -> bool {
        self.files.iter().all(|file| file.edit.is_current())
    }

    /// Writes the files. An error says which were written before it.
    pub fn write(&self) -> Result<(), String> {
        let mut written = String::new();
        for PlannedFile { edit, .. } in self.files.iter().filter(|file| file.edit.is_change()) {
            edit.write().map_err(|error| format!("{error}{written}"))?;
            written += &format!("; {} was written", edit.path.display());
        }
        Ok(())
    }
}
