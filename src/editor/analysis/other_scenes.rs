//! The checks of the other built-in scenes of the open mechanic. A value that cures one scene often
//! breaks its neighbour, and the user should not have to open each to find out.

use crate::cvar::Values;
use crate::editor::{Document, Place};
use crate::job::{Job, Progress, Waker};
use crate::record::{Checked, Detail};
use crate::run::{Plan, Runner, Scene, Simulator, built_in};
use crate::study::Setup;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// How long the values must rest first, so that during a drag the replay has the cores to itself.
const QUIET: Duration = Duration::from_millis(80);

type NamedScenes = Vec<(&'static str, Arc<Scene>)>;

#[derive(Clone, PartialEq)]
struct Request {
    open: String,
    values: Values,
    hz: Option<u32>,
}

/// A scene that is not open, and those of its checks that fail.
pub(crate) struct OtherScene {
    pub name: &'static str,
    pub failures: Vec<Checked>,
}

pub(crate) struct OtherScenes {
    /// The answer to the last request that has one.
    pub checked: Vec<OtherScene>,
    asked: Option<Request>,
    /// The built-in scenes, which the first request reads.
    scenes: Arc<OnceLock<NamedScenes>>,
    job: Job<Vec<OtherScene>>,
}

impl Request {
    /// There is none for a scene of the user's own, whose values owe nothing to ours.
    fn of(document: &Document) -> Option<Self> {
        let Place::BuiltIn(open) = document.scene.place() else { return None };
        let setup =
            Setup { scene: document.scene.edited.clone(), values: document.preset.values(), hz: document.hz };
        let Setup { values, hz, .. } = setup.with(document.trial.as_deref().unwrap_or_default()).ok()?;
        Some(Self { open, values, hz })
    }

    fn check(&self, scenes: &NamedScenes, progress: &Progress) -> Vec<OtherScene> {
        let actor = scenes.iter().find(|(name, _)| *name == self.open).map(|(_, scene)| scene.actor.name());
        let check = |(name, scene): &(&'static str, Arc<Scene>)| {
            let plan = Plan::new(scene.clone(), self.values.clone(), self.hz).ok()?;
            let mut failures =
                Simulator::default().run(&plan, Detail::Metrics, progress).ok()?.results.checks;
            failures.retain(|check| !check.passed());
            Some(OtherScene { name, failures })
        };
        let others =
            scenes.iter().filter(|(name, scene)| *name != self.open && Some(scene.actor.name()) == actor);
        others.filter_map(check).collect()
    }
}

impl OtherScenes {
    pub(super) fn new(wake: &Waker) -> Self {
        Self {
            checked: Vec::new(),
            asked: None,
            scenes: Arc::default(),
            job: Job::new("the other scenes' checks", wake),
        }
    }

    /// Checks the others under this document's values, or stops if there is none.
    pub(super) fn follow(&mut self, document: Option<&Document>) {
        let request = document.and_then(Request::of);
        if request == self.asked {
            return;
        }
        if request.as_ref().map(|new| &new.open) != self.asked.as_ref().map(|old| &old.open) {
            self.checked.clear();
        }
        self.asked.clone_from(&request);
        let (Some(request), scenes) = (request, self.scenes.clone()) else { return self.job.cancel() };
        self.job.start(move |task| {
            let read = |name| Some((name, built_in::named(name, request.values.registry()).ok()?.into()));
            if task.sleep(QUIET) {
                let scenes = scenes.get_or_init(|| built_in::names().filter_map(read).collect());
                task.send(request.check(scenes, &task.progress));
            }
            Ok(())
        });
    }

    /// Takes in the answer, if it comes within `wait`.
    pub fn collect(&mut self, wait: Duration) -> Result<(), String> {
        self.job.result(wait).map_or(Ok(()), |result| result.map(|checked| self.checked = checked))
    }
}
