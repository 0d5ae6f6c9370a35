//! Work on many runs at once, in the background: the study, the grid, the checks of takes and of other scenes, and looks into a game.

mod drift;
mod from_start;
mod grid;
mod idle_edits;
mod neighbours;
mod objects;
mod other_scenes;
mod study;
mod takes;

pub(super) use from_start::FROM_START_VARIANT;
pub(crate) use from_start::FromStart;
pub(crate) use grid::{Cell, CellResult, Section, inputs as grid_inputs};
pub(crate) use study::{FitRequest, Scope as SolveScope, Study, StudyRequest, StudyResult, SweptRun};
pub(crate) use takes::TakeVerdict;

use super::effect::Effects;
use super::{Document, Playback, SceneGame};
use crate::engines::WriteBack;
use crate::job::Waker;
use crate::record::Tone;
use crate::run::Plan;
use crate::study::{Condition, Setup};
use idle_edits::IdleEdits;
use objects::Objects;
use other_scenes::OtherScenes;
use std::time::Duration;

pub(crate) struct Analysis {
    /// The study that was last started.
    pub study: Option<Study>,
    pub other_scenes: OtherScenes,
    pub grid: grid::ConditionGrid,
    pub objects: Objects,
    pub idle_edits: IdleEdits,
    pub takes: takes::TakeChecks,
    pub drift: drift::Drift,
    pub from_start: from_start::FromStartCheck,
    /// The plan of the run on show, if that is a replay of a game.
    game_plan: Option<Plan>,
    wake: Waker,
}

impl Analysis {
    pub(super) fn new(wake: &Waker) -> Self {
        Self {
            study: None,
            other_scenes: OtherScenes::new(wake),
            grid: grid::ConditionGrid::new(wake),
            objects: Objects::new(wake),
            idle_edits: IdleEdits::new(wake),
            takes: takes::TakeChecks::new(wake),
            drift: drift::Drift::new(wake),
            from_start: from_start::FromStartCheck::new(wake),
            game_plan: None,
            wake: wake.clone(),
        }
    }

    pub(super) fn start_study(
        &mut self,
        request: StudyRequest,
        playback: &Playback,
        document: &Document,
        game: &SceneGame,
    ) -> Result<(), String> {
        let conditions = self.conditions_of(&request, document, playback)?;
        self.study = Some(Study::start(request, conditions, game.ready_runner()?, &self.wake)?);
        Ok(())
    }

    /// What a study is played in: the conditions of the grid, or else the one on show.
    fn conditions_of(
        &self,
        request: &StudyRequest,
        document: &Document,
        playback: &Playback,
    ) -> Result<Vec<(Condition, Setup)>, String> {
        if !matches!(request, StudyRequest::Solve { scope: SolveScope::Grid, .. }) {
            let scene = playback.input(document).title();
            return Ok(vec![(Condition { scene, loadout: None, hz: None }, playback.setup(document)?)]);
        }
        let mut conditions = Vec::new();
        for (input, spread) in grid::conditions(document, playback, &self.other_scenes) {
            conditions.extend(spread.map_err(|cause| format!("{}: {cause}", input.title()))?);
        }
        Ok(conditions)
    }

    /// Keeps the grid up with the document, waiting this long for its scenes and its runs.
    pub(super) fn keep_grid_up(
        &mut self,
        document: &Document,
        playback: &Playback,
        game: &SceneGame,
        wait: Duration,
    ) -> Result<(), String> {
        if self.grid.is_shown && self.other_scenes.is_reading {
            self.other_scenes.collect(wait)?;
        }
        self.grid.keep_up(document, playback, &self.other_scenes, game.runner(), wait)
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
        self.grid.note_edit();
        if let Some(mut study) = self.study.take() {
            study.compare_with(self.conditions_of(&study.request, document, playback).unwrap_or_default());
            self.study = Some(study);
        }
        let abilities = playback.abilities();
        let plan = || playback.setup(document)?.with(document.trial.as_deref().unwrap_or_default())?.plan();
        let plan = (abilities.replays && !abilities.grows).then(plan).and_then(Result::ok);
        self.takes.follow(document, playback);
        self.drift.follow(plan.as_ref().filter(|_| !playback.is_watched()), document, playback);
        let plan = plan.filter(|_| document.game_spec().is_some());
        if plan != self.game_plan {
            self.objects.follow(plan.as_ref());
            self.idle_edits.follow(plan.as_ref());
            self.game_plan = plan;
        }
    }

    /// Starts the looks into the game that are due, and takes in those that end within `wait`.
    pub(super) fn look_into_game(&mut self, playback: &Playback, game: &SceneGame, wait: Duration) {
        if let Some((plan, runner)) = self.game_plan.as_ref().zip(game.runner()) {
            self.objects.keep_up(plan, &runner, playback);
            // Its runs would slow the reading of the lines, which the user is waiting for.
            if !playback.is_being_traced() {
                self.idle_edits.keep_up(plan, &runner, playback);
            }
        }
        if let Some(runner) = game.runner() {
            self.takes.keep_up(&runner, playback);
            self.drift.keep_up(&runner, playback);
        }
        self.objects.collect(wait);
        self.idle_edits.collect();
    }

    /// The plan of the run on show, if that is a replay of a game.
    pub(super) fn game_plan(&self) -> Option<&Plan> {
        self.game_plan.as_ref()
    }

    /// Plays a game's moment with the values from 0 s, since those are about to be written back.
    pub(super) fn check_from_start(
        &mut self,
        document: &Document,
        playback: &Playback,
        game: &SceneGame,
        write_back: &WriteBack,
    ) {
        if let Some((plan, runner)) = self.game_plan.as_ref().zip(game.runner()) {
            self.from_start.start(plan, document, playback, runner, write_back);
        }
    }

    /// Takes in what has been found, waiting this long for the study.
    pub(super) fn collect(&mut self, wait: Duration, effects: &mut Effects) {
        self.from_start.collect(wait, effects);
        let study = self.study.as_mut().map_or(Ok(()), |study| study.collect(wait, effects));
        if let Err(cause) = study.and(self.other_scenes.collect(Duration::ZERO)) {
            effects.say(Tone::Alarm, cause);
        }
    }
}
