//! Reading slow files on another thread: scenes with levels, recordings and logs.

use crate::cvar::Registry;
use crate::editor::Place;
use crate::editor::document::OpenScene;
use crate::job::{Job, Waker};
use crate::record::Run;
use crate::scene::level::Level;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// What a recording or a log is read for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RunUse {
    Show,
    Variant,
}

pub(super) enum Loaded {
    Scene(OpenScene),
    Recording(PathBuf, Box<Run>, RunUse),
    Log(PathBuf, super::logs::LoadedLog),
}

pub(super) struct Loading {
    job: Job<Loaded>,
    /// The scene that was last read. Holding it keeps its levels loaded until it has been opened.
    scene: Option<OpenScene>,
}

impl Loading {
    pub fn new(wake: &Waker) -> Self {
        Self { job: Job::new("the loading of a file", wake), scene: None }
    }

    pub fn is_working(&self) -> bool {
        self.job.is_running()
    }

    /// Starts to read a scene if it has levels that are not loaded yet, and says whether it did.
    pub fn start_if_slow(&mut self, place: &Place, registry: &Arc<Registry>) -> bool {
        let has_level = || {
            matches!(place, Place::Level(_)) || place.read().is_ok_and(|source| source.text.contains("Mesh("))
        };
        if self.scene.as_ref().is_some_and(|scene| scene.place() == *place) || !has_level() {
            return false;
        }
        let (place, registry) = (place.clone(), registry.clone());
        self.job.start(move |task| {
            // A level's own scene is made by reading it, so it is held to be read only once.
            let _held = if let Place::Level(path) = &place { Some(Level::read(path)?) } else { None };
            task.send(Loaded::Scene(OpenScene::read(&place, &registry)?));
            Ok(())
        });
        true
    }

    /// Starts to read a file. A path that leads to none fails at once, while it can be mended.
    pub fn start_file(
        &mut self,
        path: &Path,
        read: impl FnOnce(PathBuf) -> Result<Loaded, String> + Send + 'static,
    ) -> Result<(), String> {
        if !path.is_file() {
            crate::text::read_bytes(path, 0)?;
        }
        let path = path.to_owned();
        self.job.start(move |task| read(path).map(|loaded| task.send(loaded)));
        Ok(())
    }

    pub fn start_recording(&mut self, path: &Path, purpose: RunUse) -> Result<(), String> {
        self.start_file(path, move |path| {
            Ok(Loaded::Recording(path.clone(), Run::read(&path)?.into(), purpose))
        })
    }

    /// What has been read, if that is ready within `wait`.
    pub fn finish(&mut self, wait: Duration) -> Result<Option<Loaded>, String> {
        let loaded = self.job.result(wait).transpose()?;
        if let Some(Loaded::Scene(scene)) = &loaded {
            self.scene = Some(scene.clone());
        }
        Ok(loaded)
    }

    /// Stops reading, and lets go of the last scene.
    pub fn forget(&mut self) {
        self.job.cancel();
        self.scene = None;
    }
}
