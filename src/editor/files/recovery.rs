//! A copy of unsaved work, to offer back after a crash.
//!
//! Each editor writes its own file and holds a lock beside it. A file whose lock is free was left
//! by an editor that did not close properly.

use crate::cvar::Value;
use crate::editor::{Document, Place};
use crate::preset::About;
use crate::preset::schema::Entry;
use crate::text::{FORMAT_VERSION, Inputs, LockFile, Source};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// The edits that have not been saved, and the files that they were made to.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Unsaved {
    version: u32,
    pub preset: Place,
    pub values: BTreeMap<String, Value>,
    /// The CVars that were reset.
    pub reset: Vec<String>,
    /// Those of the edited CVars that only a linked game has declared.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cvars: Vec<Entry>,
    /// What the preset says of itself, if that was edited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<About>,
    pub scene: Place,
    /// The whole scene, if it was edited.
    pub scene_text: Option<String>,
}

impl Unsaved {
    fn of(document: &Document) -> Option<Self> {
        let (preset, scene) = (&document.preset, &document.scene);
        let changes = preset.changes();
        (preset.is_modified() || scene.is_modified()).then(|| Self {
            version: FORMAT_VERSION,
            preset: preset.place(),
            reset: changes
                .iter()
                .filter(|(_, value)| value.is_none())
                .map(|(name, _)| name.clone())
                .collect(),
            cvars: preset
                .saved
                .unsaved_cvars()
                .filter(|cvar| changes.contains_key(&cvar.name))
                .map(Entry::of)
                .collect(),
            values: changes.into_iter().filter_map(|(name, value)| Some((name, value?))).collect(),
            about: preset.edited_about(),
            scene: scene.place(),
            scene_text: scene.is_modified().then(|| {
                let mut placeless = crate::run::Scene::clone(&scene.edited);
                placeless.relink(None);
                placeless.to_ron()
            }),
        })
    }

    pub(super) fn changes(&self) -> BTreeMap<String, Option<Value>> {
        let set = self.values.iter().map(|(name, value)| (name.clone(), Some(value.clone())));
        set.chain(self.reset.iter().map(|name| (name.clone(), None))).collect()
    }
}

/// Takes a lock that lasts as long as the file that is returned, unless another editor has it.
pub(super) fn lock(path: &Path) -> Option<LockFile> {
    File::create(path).ok().map(LockFile::from).filter(LockFile::try_lock)
}

/// A recovery file that this editor holds the lock of.
pub(super) struct Recovery {
    path: PathBuf,
    _lock: LockFile,
}

impl Recovery {
    fn claim(path: PathBuf) -> Option<Self> {
        Some(Self { _lock: lock(&path.with_extension("lock"))?, path })
    }

    /// A file for this editor's own work.
    pub fn create(folder: &Path) -> Option<Self> {
        fs::create_dir_all(folder).ok()?;
        let paths = (1..100).map(|number| folder.join(format!("unsaved-{number}.ron")));
        paths.filter(|path| !path.exists()).find_map(Self::claim)
    }

    /// Work that another editor left behind.
    pub fn find_left(folder: &Path) -> Option<(Self, Unsaved)> {
        let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        paths.filter(|path| path.extension().is_some_and(|end| end == "ron")).find_map(|path| {
            let source = Source::read(&path).ok()?;
            source.expect("Unsaved").ok()?;
            Some((Self::claim(path)?, source.deserialize().ok()?))
        })
    }

    /// Copies the unsaved edits. A failure is passed over, since a spare copy must not interrupt the work.
    pub fn keep(&self, document: &Document) {
        match Unsaved::of(document).and_then(|unsaved| ron::to_string(&unsaved).ok()) {
            Some(text) => drop(Inputs::default().save(&self.path, text.as_bytes())),
            None => self.discard(),
        }
    }

    pub fn discard(&self) {
        let _ = fs::remove_file(&self.path);
    }
}
