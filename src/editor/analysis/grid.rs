//! The grid: the preset in every condition that the user has chosen, replayed in the background after each edit.

use super::other_scenes::OtherScenes;
use super::takes::quiet_time;
use crate::editor::{Document, GridChoice, GridInput, Playback};
use crate::job::{Job, Progress, Waker};
use crate::record::{Checked, Detail, OwnMetric, Results};
use crate::run::{Pace, Plan, Runner};
use crate::study::{Condition, Setup};
use rayon::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// What one condition's run came to.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CellResult {
    results: Results,
    /// What fails it whatever its checks say, such as a script's error or a press that never came.
    pub fault: Option<String>,
}

impl CellResult {
    fn of(plan: &Plan, runner: &dyn Runner, progress: &Progress) -> Self {
        match runner.run(plan, Detail::Metrics, progress) {
            Ok(run) => Self { fault: run.fault(), results: run.results },
            Err(error) => Self::unplayed(error.to_string()),
        }
    }

    fn unplayed(cause: String) -> Self {
        Self { fault: Some(cause), ..Self::default() }
    }

    pub fn checks(&self) -> &[Checked] {
        &self.results.checks
    }

    pub fn metric(&self, name: &str) -> Option<f64> {
        self.results.metrics().find(|measured| measured.metric.name == name)?.value
    }

    pub fn has_passed(&self) -> bool {
        self.fault.is_none() && self.checks().iter().all(Checked::passed)
    }
}

/// One condition of the grid.
pub(crate) struct Cell {
    pub condition: Condition,
    plan: Result<Plan, String>,
    /// Its last result, which stays until there is a newer one.
    pub result: Option<CellResult>,
    /// Whether that is of the document as it stands.
    pub is_current: bool,
}

/// The cells of one scene or take, with the rate changing fastest, or else why it has none.
pub(crate) struct Section {
    pub input: GridInput,
    pub cells: Result<Vec<Cell>, String>,
}

/// A cell's run that is over.
struct Played {
    input: GridInput,
    condition: Condition,
    plan: Plan,
    result: CellResult,
}

/// The cells of the grid, and the work that keeps them current.
pub(crate) struct ConditionGrid {
    /// Whether anybody looks at it. Nothing is played otherwise.
    pub is_shown: bool,
    pub sections: Vec<Section>,
    /// Whether the document has changed since the sections were made.
    is_outdated: bool,
    /// The revision of the other scenes that they were made from.
    scenes_revision: usize,
    job: Job<Played>,
}

/// The scenes and takes of the grid: those that were chosen, or else what is on show.
pub(crate) fn inputs(choice: &GridChoice, document: &Document, playback: &Playback) -> Vec<GridInput> {
    if choice.inputs.is_empty() { vec![playback.input(document)] } else { choice.inputs.clone() }
}

/// An input in each of its conditions, or why it cannot be played.
type Spread = Result<Vec<(Condition, Setup)>, String>;

/// Every condition of the grid under the document's values. A metric of the user's in one scene is measured in all.
pub(super) fn conditions(
    document: &Document,
    playback: &Playback,
    others: &OtherScenes,
) -> Vec<(GridInput, Spread)> {
    let choice = document.grid_choice();
    let set_up = |input: GridInput| {
        let saved =
            others.neighbours.iter().find(|other| other.place == input.place).map(|other| &other.scene);
        let is_awaited = saved.is_none() && others.is_reading && input.place != document.scene.place();
        let setup = if is_awaited {
            Err("Its scene is being read".into())
        } else {
            document.grid_setup(&input, saved)
        };
        (input, setup)
    };
    let setups: Vec<_> = inputs(&choice, document, playback).into_iter().map(set_up).collect();
    let scenes = [&document.scene.edited]
        .into_iter()
        .chain(setups.iter().flat_map(|(_, setup)| setup).map(|own| &own.scene));
    let metrics: Vec<OwnMetric> = scenes.flat_map(|scene| scene.metrics.clone()).collect();
    let spread = |mut setup: Setup, input: &GridInput| {
        for metric in &metrics {
            if setup.scene.metrics.iter().all(|own| own.name != metric.name) {
                Arc::make_mut(&mut setup.scene).metrics.push(metric.clone());
            }
        }
        choice.lists.spread(&input.title(), &setup)
    };
    setups
        .into_iter()
        .map(|(input, setup)| (input.clone(), setup.map(|setup| spread(setup, &input))))
        .collect()
}

impl ConditionGrid {
    pub(super) fn new(wake: &Waker) -> Self {
        Self {
            is_shown: false,
            sections: Vec::new(),
            is_outdated: true,
            scenes_revision: 0,
            job: Job::new("the grid", wake),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.sections.iter().flat_map(|section| section.cells.iter().flatten())
    }

    fn cell_mut(&mut self, input: &GridInput, condition: &Condition) -> Option<&mut Cell> {
        let section = self.sections.iter_mut().find(|section| section.input == *input)?;
        section.cells.iter_mut().flatten().find(|cell| cell.condition == *condition)
    }

    pub(super) fn note_edit(&mut self) {
        self.is_outdated = true;
    }

    /// Plans every cell anew. Each keeps its last result, which is current for as long as its plan is the same.
    fn plan(&mut self, conditions: Vec<(GridInput, Spread)>) {
        let mut sections = Vec::new();
        for (input, spread) in conditions {
            let plan_cell = |(condition, setup): (Condition, Setup)| {
                let plan = setup.plan();
                let (result, is_current) = match (&plan, self.cell_mut(&input, &condition)) {
                    (Err(cause), _) => (Some(CellResult::unplayed(cause.clone())), true),
                    (Ok(_), Some(old)) => (old.result.take(), old.is_current && old.plan == plan),
                    (Ok(_), None) => (None, false),
                };
                Cell { condition, plan, result, is_current }
            };
            let cells = spread.map(|spread| spread.into_iter().map(plan_cell).collect());
            sections.push(Section { input, cells });
        }
        self.sections = sections;
    }

    /// Starts on the cells that are not current.
    fn start(&mut self, runner: Arc<dyn Runner>) {
        let mut due = Vec::new();
        for section in &self.sections {
            let cells = section.cells.iter().flatten().filter(|cell| !cell.is_current);
            due.extend(cells.filter_map(|cell| {
                Some((section.input.clone(), cell.condition.clone(), cell.plan.clone().ok()?))
            }));
        }
        if due.is_empty() {
            return;
        }
        let quiet = if runner.pace() == Pace::Quick { Duration::ZERO } else { quiet_time(Pace::Slow) };
        self.job.start(move |task| {
            if task.sleep(quiet) {
                due.into_par_iter().with_max_len(1).for_each(|(input, condition, plan)| {
                    if !task.progress.is_cancelled() {
                        let result = CellResult::of(&plan, &*runner, &task.progress);
                        task.send(Played { input, condition, plan, result });
                    }
                });
            }
            Ok(())
        });
    }

    /// Takes in the runs that end within `wait`.
    fn collect(&mut self, wait: Duration) -> Result<(), String> {
        let deadline = Instant::now() + wait;
        while let Some(played) = self.job.next(deadline.saturating_duration_since(Instant::now())) {
            let played = played.inspect_err(|cause| self.give_up(cause))?;
            if let Some(cell) =
                self.cell_mut(&played.input, &played.condition).filter(|cell| !cell.is_current)
            {
                cell.is_current = cell.plan.as_ref() == Ok(&played.plan);
                cell.result = Some(played.result);
            }
        }
        Ok(())
    }

    /// Fails the cells that wait, so that a run that panics is not tried for ever.
    fn give_up(&mut self, cause: &str) {
        let cells = self.sections.iter_mut().flat_map(|section| section.cells.iter_mut().flatten());
        for cell in cells.filter(|cell| !cell.is_current) {
            cell.result = Some(CellResult::unplayed(cause.into()));
            cell.is_current = true;
        }
    }

    /// Keeps the cells up with the document, waiting this long for them.
    pub(super) fn keep_up(
        &mut self,
        document: &Document,
        playback: &Playback,
        others: &OtherScenes,
        runner: Option<Arc<dyn Runner>>,
        wait: Duration,
    ) -> Result<(), String> {
        if !self.is_shown || !playback.abilities().replays {
            self.job.cancel();
            return Ok(());
        }
        let is_quick = runner.as_ref().is_some_and(|runner| runner.pace() == Pace::Quick);
        let has_new_scenes = std::mem::replace(&mut self.scenes_revision, others.revision) != others.revision;
        if std::mem::take(&mut self.is_outdated) || has_new_scenes {
            self.plan(conditions(document, playback, others));
            // A quick batch is left to end, or a drag would starve its last cells.
            if !is_quick {
                self.job.cancel();
            }
        }
        self.collect(wait)?;
        // A game's processes go first to what the user is looking at or feeling.
        let is_game_busy =
            playback.is_being_felt() || playback.awaits_results() && playback.failure().is_none();
        if let Some(runner) = runner.filter(|_| !self.job.is_running() && (is_quick || !is_game_busy)) {
            self.start(runner);
        }
        self.collect(wait)
    }
}
