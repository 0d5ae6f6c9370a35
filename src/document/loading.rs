//! Opening a scene whose levels are slow to read.

use super::{Command, Place, Workspace};
use crate::mechanics::registry;
use crate::record::Tone;
use crate::run::Scene;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

#[derive(Default)]
pub(super) struct Loading {
    pending: Option<(Place, Receiver<Result<Scene, String>>)>,
    /// Holding it keeps its levels loaded until it has been opened.
    loaded: Option<(Place, Scene)>,
}

impl Loading {
    pub fn is_working(&self) -> bool {
        self.pending.is_some()
    }
}

impl Workspace {
    /// Whether the scene can be opened without a wait. If not, it is read on another thread and opened then.
    pub(super) fn is_quick_to_open(&mut self, place: &Place) -> bool {
        let has_level = || {
            matches!(place, Place::Level(_)) || place.read().is_ok_and(|source| source.text.contains("Mesh("))
        };
        if self.loading.loaded.as_ref().is_some_and(|(loaded, _)| loaded == place) || !has_level() {
            return true;
        }
        let ((sender, receiver), wanted, wake) = (channel(), place.clone(), self.wake.clone());
        std::thread::spawn(move || {
            let read = || {
                let _held = if let Place::Level(path) = &wanted {
                    Some(crate::scene::level::Level::read(path)?)
                } else {
                    None
                };
                Scene::from_source(&wanted.read()?, registry())
            };
            let _ = sender.send(read().map_err(String::from));
            wake();
        });
        self.loading.pending = Some((place.clone(), receiver));
        false
    }

    pub(super) fn finish_loading(&mut self, wait: Duration) {
        let Some((place, receiver)) = self.loading.pending.take_if(|_| self.files.question.is_none()) else {
            return;
        };
        match receiver.recv_timeout(wait) {
            Ok(Ok(scene)) => {
                self.loading.loaded = Some((place.clone(), scene));
                self.apply(Command::Open(place));
            }
            Ok(Err(cause)) => self.say(Tone::Alarm, cause),
            Err(RecvTimeoutError::Timeout) => self.loading.pending = Some((place, receiver)),
            Err(RecvTimeoutError::Disconnected) => {}
        }
    }
}
