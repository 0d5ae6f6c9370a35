//! Work on many runs at once, in the background: the study, and the other scenes' checks.

mod other_scenes;
mod study;

pub(crate) use study::{Study, StudyRequest, StudyResult, SweptRun};

use super::effect::Effects;
use super::{Document, Playback, SceneGame};
use crate::job::Waker;
use crate::record::Tone;
use other_scenes::OtherScenes;
use std::time::Duration;

pub(crate) struct Analysis {
    /// The study that was last started.
    pub study: Option<Study>,
    pub other_scenes: OtherScenes,
    wake: Waker,
}

impl Analysis {
    pub(super) fn new(wake: &Waker) -> Self {
        Self { study: None, other_scenes: OtherScenes::new(wake), wake: wake.clone() }
    }

    pub(super) fn start_study(
        &mut self,
        request: StudyRequest,
        playback: &Playback,
        document: &Document,
        game: &SceneGame,
    ) -> Result<(), String> {
        Study::start(request, playback.setup(document)?, game.ready_runner()?, &self.wake)
            .map(|study| self.study = Some(study))
    }

    /// Stops the study, and keeps what it has found.
    pub(super) fn stop_study(&self) {
        if let Some(study) = &self.study {
            study.stop();
        }
    }

    /// Stops a study of a game whose files may change under it.
    pub(super) fn stop_study_of_game(&self) {
        if self.study.as_ref().is_some_and(|study| study.experiment.setup.scene.actor.mechanic().is_none()) {
            self.stop_study();
        }
    }

    /// Keeps up with an edit of the document.
    pub(super) fn follow(&mut self, document: &Document, playback: &Playback, recent: &[std::path::PathBuf]) {
        self.other_scenes.follow(Some(document).filter(|_| playback.abilities().replays), recent);
        if let Some(study) = &mut self.study {
            study.compare_with(playback.setup(document).ok());
        }
    }

    /// Takes in what has been found, waiting this long for the study.
    pub(super) fn collect(&mut self, wait: Duration, effects: &mut Effects) {
        let study = self.study.as_mut().map_or(Ok(()), |study| study.collect(wait));
        if let Err(cause) = study.and(self.other_scenes.collect(Duration::ZERO)) {
            effects.say(Tone::Alarm, cause);
        }
    }
}
