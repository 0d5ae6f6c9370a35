//! The actor of a scene that the user's own game plays.

use super::{Fault, GodotSpec, Space, is_default};
use crate::cvar::{CVarId, Declaration, Registry};
use crate::record::expression::KnownNames;
use crate::text::{Source, folder_of, has_ending, link_from};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const DEFAULT_TIMEOUT_SEC: f64 = 10.0;
/// A Godot game loads its next level within one frame.
const DEFAULT_GODOT_TIMEOUT_SEC: f64 = 30.0;
const DEFAULT_START_TIMEOUT_SEC: f64 = 120.0;
pub(crate) const TIMEOUT_LIMITS_SEC: std::ops::RangeInclusive<f64> = 0.01..=86_400.0;
const MAX_WORDS: usize = 256;
const MAX_WORD_BYTES: usize = 4096;

/// `Game(command: [..])`, as a scene file has it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GameSpec {
    /// The program and its arguments.
    pub(super) command: Vec<String>,
    /// Where it is started, from the scene file's folder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) folder: Option<String>,
    /// More files whose change calls for a new launch.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) watch: Vec<String>,
    /// How long it may go with no frame.
    #[serde(default, skip_serializing_if = "is_default")]
    pub timeout_sec: Option<f64>,
    /// How long it may take to start, and to send its first frame.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) start_timeout_sec: Option<f64>,
    /// Whether every run gets a new process, whatever the game says of itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) fresh: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) seed: Option<u32>,
    /// The absolute path that `folder` leads to.
    #[serde(skip)]
    pub(super) found_folder: PathBuf,
    /// When its scene's file was last written, if it has one.
    #[serde(skip)]
    pub saved_at: Option<std::time::SystemTime>,
    /// Present where the game is a Godot project, whose folder is `folder`.
    #[serde(skip)]
    pub godot: Option<GodotSpec>,
    #[serde(skip)]
    pub info: KnownInfo,
}

/// What a game says of itself when it starts.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GameInfo {
    pub name: String,
    pub hz: u32,
    pub cvars: Vec<Declaration>,
    /// CVars that it has too many of to list, by their names. One counts once the preset has it.
    pub spare_cvars: HashMap<String, Declaration>,
    /// What each CVar is listed under, by its name, where that is not the name's first part.
    pub headings: HashMap<String, Heading>,
    /// Whether a Godot game is 2D or 3D, if that is known.
    pub space: Option<Space>,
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
    /// Its CVars, and the spare ones that `registry` has or that are `named`.
    pub fn cvars_with<'a>(
        &self,
        registry: &Registry,
        named: impl Iterator<Item = &'a str>,
    ) -> Vec<Declaration> {
        let held = registry.iter().filter_map(|(_, cvar)| self.spare_cvars.get(&cvar.name));
        let find =
            |name: &str| self.spare_cvars.values().find(|cvar| cvar.name.eq_ignore_ascii_case(name.trim()));
        let named = named.filter(|name| registry.find_exact(name).is_none()).filter_map(find);
        self.cvars.iter().chain(held).chain(named).cloned().collect()
    }

    /// Refuses the first of these stored names that has lost its meaning.
    pub fn check_names<'a>(&self, mut names: impl Iterator<Item = &'a str>) -> Result<(), String> {
        names.find_map(|name| self.refusals.get(&name.to_lowercase())).cloned().map_or(Ok(()), Err)
    }

    /// The CVars of `registry` that it reads. Spare ones come first, since the user has picked them.
    pub fn ids_in(&self, registry: &Registry) -> Vec<CVarId> {
        let spare =
            registry.iter().filter(|(_, cvar)| self.spare_cvars.contains_key(&cvar.name)).map(|(id, _)| id);
        spare.chain(self.cvars.iter().filter_map(|cvar| registry.find_exact(&cvar.name))).collect()
    }
}

/// A game's info, once it has been launched. It is no part of the scene, so all are equal.
#[derive(Clone, Debug, Default)]
pub(crate) struct KnownInfo(pub Option<Arc<GameInfo>>);

impl PartialEq for KnownInfo {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A command and the folder that it runs in: what the user consents to.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct GameCommandLine {
    pub words: Vec<String>,
    pub folder: PathBuf,
}

/// How a game is launched and kept running.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Launch {
    pub command: GameCommandLine,
    pub start_timeout_sec: f64,
    pub frame_timeout_sec: f64,
    pub is_always_fresh: bool,
    /// Present for a Godot project. Its program has yet to be found while `command` is as the scene gave it.
    pub godot: Option<GodotSpec>,
}

impl GameCommandLine {
    /// The file that is started. A bare name is looked for on the path, and a path starts in the folder.
    pub fn program(&self) -> PathBuf {
        let name = &self.words[0];
        if name.contains(['/', '\\']) { self.folder.join(name) } else { name.into() }
    }
}

/// Every word in full, and in quotes where it could be misread.
impl std::fmt::Display for GameCommandLine {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let is_plain = |word: &str| {
            !word.is_empty()
                && word.chars().all(|letter| letter.is_ascii_graphic() && !"\"'".contains(letter))
        };
        let shown =
            self.words.iter().map(|word| if is_plain(word) { word.clone() } else { format!("{word:?}") });
        f.write_str(&shown.collect::<Vec<_>>().join(" "))
    }
}

impl GameSpec {
    pub fn launch(&self) -> Launch {
        let default_sec = if self.godot.is_some() { DEFAULT_GODOT_TIMEOUT_SEC } else { DEFAULT_TIMEOUT_SEC };
        Launch {
            command: GameCommandLine { words: self.command.clone(), folder: self.found_folder.clone() },
            start_timeout_sec: self
                .start_timeout_sec
                .or(self.timeout_sec)
                .unwrap_or(DEFAULT_START_TIMEOUT_SEC),
            frame_timeout_sec: self.timeout_sec.unwrap_or(default_sec),
            is_always_fresh: self.fresh,
            godot: self.godot.clone(),
        }
    }

    /// The absolute path of the folder that it starts in.
    pub fn folder(&self) -> &Path {
        &self.found_folder
    }

    pub fn seed(&self) -> u32 {
        self.seed.unwrap_or(1)
    }

    /// The files that the game is made of, as far as the scene tells: the program, the script that it
    /// is given, and those under `watch`; or a Godot project's scripts and scenes.
    pub fn files(&self) -> Vec<PathBuf> {
        if self.godot.is_some() {
            return super::godot_files(&self.found_folder).unwrap_or_default();
        }
        let (program, path) = (self.launch().command.program(), std::env::var_os("PATH").unwrap_or_default());
        let in_folder = |name: &String| self.found_folder.join(name);
        let found =
            std::env::split_paths(&path).map(|folder| folder.join(&program)).find(|file| file.is_file());
        // What follows `--log` may be a file that the game writes, and watching that would launch it for ever.
        let operand =
            self.command.windows(2).find(|pair| !pair[0].starts_with("--") && !pair[1].starts_with('-'));
        let script = operand.map(|pair| in_folder(&pair[1])).filter(|file| file.is_file());
        let program = found.or(Some(program).filter(|program| program.is_absolute()));
        program.into_iter().chain(script).chain(self.watch.iter().map(in_folder)).collect()
    }

    /// The files whose change calls for a new launch. A Godot project is played from a copy, so that is any of its own.
    pub fn watched_files(&self) -> Vec<PathBuf> {
        if self.godot.is_none() {
            return self.files();
        }
        let mut files = super::godot_assets(&self.found_folder).unwrap_or_default();
        files.retain(|file| !has_ending(file, &["ron", crate::record::file::EXTENSION]));
        files
    }

    /// Works out its folder from the file that it was read from.
    pub fn locate(&mut self, source: &Source) {
        self.saved_at = source.path.as_ref().and_then(|path| path.metadata().ok()?.modified().ok());
        let named = self.folder.as_deref().unwrap_or(".");
        let folder = source.locate(named).unwrap_or_else(|| named.into());
        let folder =
            super::godot_folder(&folder).filter(|_| self.godot.is_some()).unwrap_or(&folder).to_owned();
        self.found_folder = folder.canonicalize().or_else(|_| std::path::absolute(&folder)).unwrap_or(folder);
    }

    /// Makes `folder` right for a scene file at `path`, or absolute for one that has no place.
    pub fn relink(&mut self, path: Option<&Path>) {
        let link = path.and_then(folder_of).map(|own| link_from(&own, &self.found_folder));
        self.folder = Some(link.unwrap_or_else(|| self.found_folder.to_string_lossy().into()));
        self.folder.take_if(|link| link.is_empty());
    }

    pub fn fault(&self) -> Option<Fault> {
        if self.command.first().is_none_or(String::is_empty) {
            return Some(Fault::new("command", r#"`command` needs a program, as in ["python3", "hop.py"]"#));
        }
        for (path, sec) in [("timeout_sec", self.timeout_sec), ("start_timeout_sec", self.start_timeout_sec)]
        {
            if sec.is_some_and(|sec| !TIMEOUT_LIMITS_SEC.contains(&sec)) {
                let (low, high) = TIMEOUT_LIMITS_SEC.into_inner();
                return Some(Fault::new(path, format!("`{path}` must be from {low} to {high}")));
            }
        }
        if let Some(godot) = &self.godot {
            return godot.fault();
        }
        let is_too_long = |words: &[String]| {
            words.len() > MAX_WORDS || words.iter().any(|word| word.len() > MAX_WORD_BYTES)
        };
        let (path, _) = [("command", &self.command), ("watch", &self.watch)]
            .into_iter()
            .find(|(_, words)| is_too_long(words))?;
        Some(Fault::new(
            path,
            format!("`{path}` is over the limit of {MAX_WORDS} words of {MAX_WORD_BYTES} bytes"),
        ))
    }
}
