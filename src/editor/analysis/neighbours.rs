//! Finding and reading the scenes that go with the open one.

use crate::cvar::Registry;
use crate::editor::{Document, Place};
use crate::engines::read_scene;
use crate::run::{Scene, built_in};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

const MAX_OWN_SCENES: usize = 32;

/// The scenes that have been read, each with the time at which its file had last changed.
pub(super) type Cache = BTreeMap<Place, (Option<SystemTime>, Arc<Scene>)>;

/// A scene as it is on disk.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Neighbour {
    pub place: Place,
    pub scene: Arc<Scene>,
}

/// Where to look for scenes.
#[derive(Clone, PartialEq)]
pub(super) struct Neighbourhood {
    pub open: Place,
    actor: &'static str,
    /// The user's scenes that lie beside these files are found, and so are the `recent` ones.
    beside: Vec<PathBuf>,
    recent: Vec<PathBuf>,
    /// These are read wherever they are.
    pinned: Vec<Place>,
}

impl Neighbourhood {
    pub fn of(document: &Document, recent: &[PathBuf], pinned: Vec<Place>) -> Self {
        let open = document.scene.place();
        let files = [&open, &document.preset.place()].map(|place| place.path().map(Path::to_owned));
        let actor = document.scene.edited.actor.name();
        Self { beside: files.into_iter().flatten().collect(), open, actor, recent: recent.into(), pinned }
    }

    /// Built-in scenes come only with one of their own, since the user's values owe nothing to ours.
    fn places(&self) -> Vec<Place> {
        let is_built_in = built_in::names().any(|name| self.open == Place::BuiltIn(name.into()));
        let built_ins = built_in::names().filter(|_| is_built_in).map(|name| Place::BuiltIn(name.into()));
        let beside = self.beside.iter().filter_map(|file| file.parent()?.read_dir().ok()).flatten().flatten();
        let files = beside.map(|entry| entry.path()).chain(self.recent.iter().cloned());
        let mut own: BTreeSet<_> = files
            .filter(|path| path.to_string_lossy().ends_with(".scene.ron"))
            .filter_map(|path| dunce::canonicalize(path).ok())
            .collect();
        for named in
            self.pinned.iter().chain([&self.open]).filter_map(|place| dunce::canonicalize(place.path()?).ok())
        {
            own.remove(&named);
        }
        let own = own.into_iter().take(MAX_OWN_SCENES).map(Place::File);
        let mut places: Vec<_> = built_ins.filter(|place| *place != self.open).chain(own).collect();
        for place in &self.pinned {
            if !places.contains(place) {
                places.push(place.clone());
            }
        }
        places
    }

    /// The scenes that can be read and have the open one's kind of actor.
    pub fn read(&self, registry: &Registry, cache: &mut Cache) -> Vec<Neighbour> {
        let places = self.places();
        cache.retain(|place, _| places.contains(place));
        let read = |place: Place| {
            let changed_at = place.path().and_then(|path| path.metadata().ok()?.modified().ok());
            if cache.get(&place).is_none_or(|(read_at, _)| *read_at != changed_at) {
                cache.insert(
                    place.clone(),
                    (changed_at, read_scene(&place.read().ok()?, registry).ok()?.into()),
                );
            }
            let scene = cache.get(&place)?.1.clone();
            (scene.actor.name() == self.actor).then_some(Neighbour { place, scene })
        };
        places.into_iter().filter_map(read).collect()
    }
}
