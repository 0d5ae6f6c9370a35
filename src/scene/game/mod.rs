//! The actor of a scene that the user's own game plays: an engine's name, a folder and that engine's options.

mod info;
mod options;

pub(crate) use info::{BuildStamp, GameAbilities, GameBuild, GameInfo, Heading};
pub(crate) use options::Options;

use super::Fault;
use crate::record::Metric;
use crate::text::{Node, Source, folder_of, link_from, unknown_among};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(crate) const TIMEOUT_LIMITS_SEC: RangeInclusive<f64> = 0.01..=86_400.0;
/// The fields that a game of any engine has.
const SHARED_KEYS: [&str; 3] = ["timeout_sec", "start_timeout_sec", "seed"];

/// How a scene file describes a game of one engine.
#[derive(Debug)]
pub(crate) struct GameSyntax {
    /// The name before the actor's fields.
    pub actor: &'static str,
    /// The field that names the game's folder.
    pub folder_key: &'static str,
    /// The file that marks a project's folder. Such a folder can be opened, imported and written back to.
    pub project_file: Option<&'static str>,
    /// The engine's own fields.
    pub option_keys: &'static [&'static str],
    /// Says what is wrong with the folder's field or with the engine's own.
    pub check: fn(&Options) -> Result<(), Fault>,
    /// Every metric that a run of such a game can have, for a scene to name before its game is launched.
    pub metrics: fn() -> &'static [Metric],
    /// Whether its scenes can have `user_files`.
    pub has_user_folder: bool,
    /// Whether its frames can come at another rate than its ticks.
    pub has_frames: bool,
    /// Whether a game of it may take values while it runs. A launch tells whether one does.
    pub takes_edits: bool,
}

impl PartialEq for GameSyntax {
    fn eq(&self, other: &Self) -> bool {
        self.actor == other.actor
    }
}

/// A game, as a scene describes it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameSpec {
    pub syntax: &'static GameSyntax,
    /// The folder's field and the engine's own, as they are written.
    pub options: Options,
    /// How long it may go with no frame.
    pub timeout_sec: Option<f64>,
    /// How long it may take to start, and to send its first frame.
    pub start_timeout_sec: Option<f64>,
    seed: Option<u32>,
    /// The absolute path of its folder.
    folder: PathBuf,
    /// When its scene's file was last written, if it has one.
    pub saved_at: Option<SystemTime>,
    /// The build of it that the scene means, once it has been launched. This is no part of the file.
    pub build: Option<GameBuild>,
}

impl GameSpec {
    /// Reads the fields of a scene's `actor`. A fault's path starts there.
    pub(super) fn read(syntax: &'static GameSyntax, source: &Source, actor: &Node) -> Result<Self, Fault> {
        let mut options = Options::read(source, actor)?;
        let own_keys = syntax.option_keys.iter().copied();
        let keys: Vec<_> = [syntax.folder_key].into_iter().chain(own_keys).chain(SHARED_KEYS).collect();
        if let Some(key) = options.keys().find(|key| !keys.contains(key)) {
            return Err(Fault::new(key, unknown_among("field", key, &keys)));
        }
        let named_folder: Option<String> = options.get(syntax.folder_key)?;
        Ok(Self {
            syntax,
            timeout_sec: options.take("timeout_sec")?,
            start_timeout_sec: options.take("start_timeout_sec")?,
            seed: options.take("seed")?,
            options,
            folder: find_folder(syntax, source, named_folder.as_deref().unwrap_or(".")),
            saved_at: source.path.as_ref().and_then(|path| path.metadata().ok()?.modified().ok()),
            build: None,
        })
    }

    /// The actor, as a scene file has it.
    pub fn to_ron(&self) -> String {
        let mut fields = self.options.clone();
        fields.set("timeout_sec", &self.timeout_sec);
        fields.set("start_timeout_sec", &self.start_timeout_sec);
        fields.set("seed", &self.seed);
        format!("{}({fields})", self.syntax.actor)
    }

    /// The absolute path of its folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The engine's own options, by name. The folder is left out, since its spelling depends on the scene's place.
    pub fn engine_options(&self) -> Options {
        let mut options = self.options.clone();
        options.remove(self.syntax.folder_key);
        options.sort();
        options
    }

    /// The metrics that its runs can have, beside the user's own. A launch may narrow them down.
    pub fn metrics(&self) -> &[Metric] {
        match &self.build {
            Some(build) => &build.info.metrics,
            None => (self.syntax.metrics)(),
        }
    }

    /// Whether it takes values as it runs, or may turn out to once it has been launched.
    pub fn takes_edits(&self) -> bool {
        self.build.as_ref().map_or(self.syntax.takes_edits, |build| build.info.abilities.takes_edits)
    }

    pub fn seed(&self) -> u32 {
        self.seed.unwrap_or(1)
    }

    pub fn set_seed(&mut self, seed: u32) {
        self.seed = Some(seed);
    }

    /// Spells its folder for a scene file at `path`, or in full for a scene that has no file.
    pub fn relink(&mut self, path: Option<&Path>) {
        let link = match path.and_then(folder_of) {
            Some(scene_folder) => link_from(&scene_folder, &self.folder),
            None => self.folder.to_string_lossy().into(),
        };
        let key = self.syntax.folder_key;
        if !link.is_empty() {
            self.options.set(key, &link);
        } else if self.options.has(key) {
            self.options.set(key, &".");
        }
    }

    pub fn check(&self) -> Result<(), Fault> {
        for (key, sec) in [("timeout_sec", self.timeout_sec), ("start_timeout_sec", self.start_timeout_sec)] {
            if sec.is_some_and(|sec| !TIMEOUT_LIMITS_SEC.contains(&sec)) {
                let (low, high) = TIMEOUT_LIMITS_SEC.into_inner();
                return Err(Fault::new(key, format!("`{key}` must be from {low} to {high}")));
            }
        }
        (self.syntax.check)(&self.options)
    }
}

/// The folder that a scene's file names. A project's own file stands for the folder that it is in.
fn find_folder(syntax: &GameSyntax, source: &Source, named: &str) -> PathBuf {
    let mut path = source.locate(named).unwrap_or_else(|| named.into());
    if syntax.project_file.is_some_and(|file| path.ends_with(file)) {
        path.set_file_name(".");
    }
    dunce::canonicalize(&path).or_else(|_| std::path::absolute(&path)).unwrap_or(path)
}
