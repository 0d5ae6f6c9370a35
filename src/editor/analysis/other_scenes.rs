//! The checks of the other scenes of the open mechanic. A value that cures one scene often breaks
//! its neighbour, and the user should not have to open each to find out.

use crate::cvar::Values;
use crate::editor::{Document, Place};
use crate::job::{Job, Progress, Waker, lock};
use crate::record::{Checked, Detail};
use crate::run::{Plan, Runner, Scene, Simulator, built_in, released};
use crate::study::Setup;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

/// How long the values must rest first, so that during a drag the replay has the cores to itself.
const QUIET: Duration = Duration::from_millis(80);
const MAX_OWN_SCENES: usize = 32;

/// The scenes that have been read, each with the time at which its file had last changed.
type Cache = BTreeMap<Place, (Option<SystemTime>, Arc<Scene>)>;

#[derive(Clone, PartialEq)]
struct Request {
    open: Place,
    actor: &'static str,
    /// The user's scenes that lie beside these files are checked, and so are the `recent` ones.
    neighbours_of: Vec<PathBuf>,
    recent: Vec<PathBuf>,
    values: Values,
    hz: Option<u32>,
}

/// A scene that is not open, and those of its checks that fail.
pub(crate) struct OtherScene {
    pub place: Place,
    pub failures: Vec<Checked>,
}

pub(crate) struct OtherScenes {
    /// The answer to the last request that has one.
    pub checked: Vec<OtherScene>,
    asked: Option<Request>,
    cache: Arc<Mutex<Cache>>,
    job: Job<Vec<OtherScene>>,
}

impl Request {
    /// There is none for a game, since checking its scenes would launch it.
    fn of(document: &Document, recent: &[PathBuf]) -> Option<Self> {
        let (open, scene) = (document.scene.place(), &document.scene.edited);
        scene.actor.mechanic()?;
        let setup = Setup { scene: scene.clone(), values: document.preset.values(), hz: document.hz };
        let Setup { values, hz, .. } = setup.with(document.trial.as_deref().unwrap_or_default()).ok()?;
        let neighbours_of = [&open, &document.preset.place()]
            .into_iter()
            .filter_map(|place| place.path().map(Path::to_owned))
            .collect();
        Some(Self { open, actor: scene.actor.name(), neighbours_of, recent: recent.into(), values, hz })
    }

    /// Built-in scenes come only with one of their own, since the user's values owe nothing to ours.
    fn places(&self) -> Vec<Place> {
        let is_built_in = built_in::names().any(|name| self.open == Place::BuiltIn(name.into()));
        let built_ins = built_in::names().filter(|_| is_built_in).map(|name| Place::BuiltIn(name.into()));
        let beside =
            self.neighbours_of.iter().filter_map(|file| file.parent()?.read_dir().ok()).flatten().flatten();
        let files = beside.map(|entry| entry.path()).chain(self.recent.iter().cloned());
        let own: BTreeSet<_> = files
            .filter(|path| path.to_string_lossy().ends_with(".scene.ron"))
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let open = self.open.path().and_then(|path| path.canonicalize().ok());
        let own = own.into_iter().filter(|path| Some(path) != open.as_ref()).take(MAX_OWN_SCENES);
        built_ins.filter(|place| *place != self.open).chain(own.map(Place::File)).collect()
    }

    fn read(&self, place: &Place, cache: &mut Cache) -> Option<Arc<Scene>> {
        let changed_at = place.path().and_then(|path| path.metadata().ok()?.modified().ok());
        if cache.get(place).is_none_or(|(read_at, _)| *read_at != changed_at) {
            let scene = Scene::from_source(&place.read().ok()?, self.values.registry()).ok()?;
            cache.insert(place.clone(), (changed_at, scene.into()));
        }
        cache.get(place).map(|(_, scene)| scene.clone())
    }

    fn check(&self, cache: &mut Cache, progress: &Progress) -> Vec<OtherScene> {
        let places = self.places();
        cache.retain(|place, _| places.contains(place));
        let check = |place: Place| {
            let scene = self
                .read(&place, cache)
                .filter(|scene| scene.actor.name() == self.actor && !scene.expect.is_empty())?;
            let plan = Plan::new(scene.clone(), released(&scene, self.values.clone()), self.hz).ok()?;
            let mut failures =
                Simulator::default().run(&plan, Detail::Metrics, progress).ok()?.results.checks;
            failures.retain(|check| !check.passed());
            Some(OtherScene { place, failures })
        };
        places.into_iter().take_while(|_| !progress.is_cancelled()).filter_map(check).collect()
    }
}

impl OtherScenes {
    pub(super) fn new(wake: &Waker) -> Self {
        Self {
            checked: Vec::new(),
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
        if request.as_ref().map(|new| &new.open) != self.asked.as_ref().map(|old| &old.open) {
            self.checked.clear();
        }
        self.asked.clone_from(&request);
        let (Some(request), cache) = (request, self.cache.clone()) else { return self.job.cancel() };
        self.job.start(move |task| {
            if task.sleep(QUIET) {
                task.send(request.check(&mut lock(&cache), &task.progress));
            }
            Ok(())
        });
    }

    /// Takes in the answer, if it comes within `wait`.
    pub fn collect(&mut self, wait: Duration) -> Result<(), String> {
        self.job.result(wait).map_or(Ok(()), |result| result.map(|checked| self.checked = checked))
    }
}
