//! The checks of the other scenes of the open mechanic. A value that cures one scene often breaks
//! its neighbour, and the user should not have to open each to find out.

use super::neighbours::{Cache, Neighbour, Neighbourhood};
use crate::cvar::Values;
use crate::editor::{Document, Place};
use crate::job::{Job, Progress, Waker, lock};
use crate::record::{Checked, Detail};
use crate::run::{Plan, Runner, Simulator, released};
use crate::study::Setup;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// How long the values must rest first, so that during a drag the replay has the cores to itself.
const QUIET: Duration = Duration::from_millis(80);

#[derive(Clone, PartialEq)]
struct Request {
    neighbourhood: Neighbourhood,
    values: Values,
    hz: Option<u32>,
}

/// A scene that is not open, and those of its checks that fail.
pub(crate) struct OtherScene {
    pub place: Place,
    pub failures: Vec<Checked>,
}

enum Finding {
    Read(Vec<Neighbour>),
    Checked(Vec<OtherScene>),
}

pub(crate) struct OtherScenes {
    /// The answer to the last request that has one.
    pub checked: Vec<OtherScene>,
    /// The scenes that were last found, with checks or without.
    pub neighbours: Vec<Neighbour>,
    /// Whether those have yet to be found for the last request.
    pub is_reading: bool,
    /// Goes up each time that they have been found.
    pub revision: usize,
    asked: Option<Request>,
    cache: Arc<Mutex<Cache>>,
    job: Job<Finding>,
}

impl Request {
    fn of(document: &Document, recent: &[PathBuf]) -> Option<Self> {
        let setup =
            Setup { scene: document.scene.edited.clone(), values: document.preset.values(), hz: document.hz };
        let Setup { values, hz, .. } = setup.with(document.trial.as_deref().unwrap_or_default()).ok()?;
        let pinned = document.grid_choice().inputs.into_iter().map(|input| input.place).collect();
        Some(Self { neighbourhood: Neighbourhood::of(document, recent, pinned), values, hz })
    }

    /// A game's scenes are left out, since checking them would launch it.
    fn check(&self, neighbours: Vec<Neighbour>, progress: &Progress) -> Vec<OtherScene> {
        let has_checks = |Neighbour { place, scene }: &Neighbour| {
            *place != self.neighbourhood.open && scene.actor.mechanic().is_some() && !scene.expect.is_empty()
        };
        let check = |Neighbour { place, scene }| {
            let plan = Plan::new(scene.clone(), released(&scene, self.values.clone()), self.hz).ok()?;
            let mut failures =
                Simulator::default().run(&plan, Detail::Metrics, progress).ok()?.results.checks;
            failures.retain(|check| !check.passed());
            Some(OtherScene { place, failures })
        };
        neighbours
            .into_iter()
            .filter(has_checks)
            .take_while(|_| !progress.is_cancelled())
            .filter_map(check)
            .collect()
    }
}

impl OtherScenes {
    pub(super) fn new(wake: &Waker) -> Self {
        Self {
            checked: Vec::new(),
            neighbours: Vec::new(),
            is_reading: false,
            revision: 0,
            asked: None,
            cache: Arc::default(),
            job: Job::new("the other scenes' checks", wake),
        }
    }

    /// Checks the others under this document's values, or stops if there is none.
    pub(super) fn follow(&mut self, document: Option<&Document>, recent: &[PathBuf]) {
        let request = document.and_then(|document| Request::of(document, recent));
        if request == self.asked {
            return;
        }
        let [new, old] =
            [&request, &self.asked].map(|request| request.as_ref().map(|own| &own.neighbourhood));
        if new.map(|own| &own.open) != old.map(|own| &own.open) {
            self.checked.clear();
        }
        self.is_reading = new.is_some() && (self.is_reading || new != old);
        // The grid waits for scenes that are new to it.
        let quiet = if self.is_reading { Duration::ZERO } else { QUIET };
        self.asked.clone_from(&request);
        let Some(request) = request else { return self.job.cancel() };
        let cache = self.cache.clone();
        self.job.start(move |task| {
            if task.sleep(quiet) {
                let neighbours = request.neighbourhood.read(request.values.registry(), &mut lock(&cache));
                task.send(Finding::Read(neighbours.clone()));
                task.send(Finding::Checked(request.check(neighbours, &task.progress)));
            }
            Ok(())
        });
    }

    /// Takes in what is found within `wait`.
    pub fn collect(&mut self, wait: Duration) -> Result<(), String> {
        let deadline = Instant::now() + wait;
        while let Some(finding) = self.job.next(deadline.saturating_duration_since(Instant::now())) {
            self.is_reading = false;
            match finding? {
                Finding::Read(neighbours) => {
                    self.neighbours = neighbours;
                    self.revision += 1;
                }
                Finding::Checked(checked) => self.checked = checked,
            }
        }
        Ok(())
    }
}
