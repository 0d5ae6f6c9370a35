//! Reading slow files on another thread: scenes with levels, and recordings.

use crate::cvar::Registry;
use crate::editor::Place;
use crate::editor::document::OpenScene;
use crate::job::{Job, Waker};
use crate::record::Run;
use crate::scene::level::Level;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// What a recording is read for.
#[derive(Clone, Copy)]
pub(super) enum RecordingUse {
    Show,
    Variant,
}

pub(super) enum Loaded {
    Scene(OpenScene),
    Recording(PathBuf, Box<Run>, RecordingUse),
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

    /// Starts to read a recording. A path that leads to no file fails at once, while it can be mended.
    pub fn start_recording(&mut self, path: &Path, purpose: RecordingUse) -> Result<(), String> {
        if !path.is_file() {
            Run::read(path)?;
        }
        let path = path.to_owned();
        self.job.start(move |task| {
            let run = Box::new(Run::read(&path)?);
            task.send(Loaded::Recording(path, run, purpose));
            Ok(())
        });
        Ok(())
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
