//! What is known of a game once it has been launched.

use crate::cvar::{CVarId, Declaration, Registry};
use crate::record::Metric;
use crate::record::expression::KnownNames;
use crate::record::report::Space;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Tells one build of a game from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BuildStamp {
    /// A digest of its files' paths, sizes and times.
    files: u64,
    /// Every launch gets a number of its own, since a game may be made of more files than are watched.
    launch: u64,
}

impl BuildStamp {
    /// The stamp of a game that is about to be launched from these files.
    pub fn new(files: &[PathBuf]) -> Self {
        static LAUNCHES: AtomicU64 = AtomicU64::new(0);
        Self { files: digest(files), launch: LAUNCHES.fetch_add(1, Relaxed) }
    }

    /// Whether these files are as they were when it was made.
    pub fn matches(self, files: &[PathBuf]) -> bool {
        self.files == digest(files)
    }
}

fn digest(files: &[PathBuf]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for file in files {
        let size_and_time = file.metadata().ok().map(|found| (found.len(), found.modified().ok()));
        (file, size_and_time).hash(&mut hasher);
    }
    hasher.finish()
}

/// One build of a game, and what it has.
#[derive(Clone, Debug)]
pub(crate) struct GameBuild {
    pub stamp: BuildStamp,
    pub info: Arc<GameInfo>,
}

/// The info follows from the stamp and from a plan's values, and may be too large to compare on each edit.
impl PartialEq for GameBuild {
    fn eq(&self, other: &Self) -> bool {
        self.stamp == other.stamp
    }
}

/// What a game can do beside a replay.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GameAbilities {
    pub is_played_by_hand: bool,
    /// Whether its values can change while it runs.
    pub takes_edits: bool,
    /// Whether a process can wait in mid-run for the rest, or for a player.
    pub parks: bool,
}

impl GameAbilities {
    pub const ALL: Self = Self { is_played_by_hand: true, takes_edits: true, parks: true };
}

/// A game's name, CVars and metrics, as it has declared them or as its project's files tell.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GameInfo {
    pub name: String,
    pub hz: u32,
    pub abilities: GameAbilities,
    /// The space that its greeting names.
    pub space: Space,
    pub cvars: Vec<Declaration>,
    /// CVars that it has too many of to list, by their names. One counts once the preset has it.
    pub spare_cvars: HashMap<String, Declaration>,
    /// Whether the CVars' defaults are read from its project's files, and so change when those do.
    pub has_defaults_in_files: bool,
    /// What each CVar is listed under, by its name, where that is not the name's first part.
    pub headings: HashMap<String, Heading>,
    /// The metrics that its runs can have, beside the user's own.
    pub metrics: Vec<Metric>,
    /// The names of its input actions, if its files tell.
    pub actions: Vec<String>,
    /// Each action that a stick causes, with the name of that stick's control.
    pub sticks: Vec<(String, String)>,
    /// The events and states that its runs can have.
    pub names: KnownNames,
    /// Why a stored name, in lower case, means none of its CVars any more.
    pub refusals: HashMap<String, String>,
    /// The name of each CVar whose usual one is not in use, by that usual one.
    pub renamed: HashMap<String, String>,
}

/// The title of a group of CVars.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Heading {
    pub title: String,
    /// Whether its CVars are in sight at first.
    pub is_open: bool,
}

impl GameInfo {
    /// The CVar of this name in any letter case, spare or not.
    pub fn cvar(&self, name: &str) -> Option<&Declaration> {
        let mut all = self.cvars.iter().chain(self.spare_cvars.values());
        all.find(|cvar| cvar.name.eq_ignore_ascii_case(name.trim()))
    }

    /// Its CVars, and the spare ones that `registry` has or that are `named`.
    pub fn cvars_with(&self, registry: &Registry, named: &[String]) -> Vec<Declaration> {
        let held = registry.iter().filter_map(|(_, cvar)| self.spare_cvars.get(&cvar.name));
        let new_names = named.iter().filter(|name| registry.find_exact(name).is_none());
        let named = new_names.filter_map(|name| self.cvar(name));
        let named_spares = named.filter(|cvar| self.spare_cvars.contains_key(&cvar.name));
        self.cvars.iter().chain(held).chain(named_spares).cloned().collect()
    }

    /// Refuses the first of these stored names that has lost its meaning.
    pub fn check_names<'a>(&self, mut names: impl Iterator<Item = &'a str>) -> Result<(), String> {
        names.find_map(|name| self.refusals.get(&name.to_lowercase())).cloned().map_or(Ok(()), Err)
    }

    /// The CVars of `registry` that it reads. Spare ones come first, since the user has picked them.
    pub fn ids_in(&self, registry: &Registry) -> Vec<CVarId> {
        let spare = registry.iter().filter(|(_, cvar)| self.spare_cvars.contains_key(&cvar.name));
        let listed = self.cvars.iter().filter_map(|cvar| registry.find_exact(&cvar.name));
        spare.map(|(id, _)| id).chain(listed).collect()
    }
}
