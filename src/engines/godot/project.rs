//! A Godot 4 project as its files describe it.

use super::anchor::Anchor;
use super::player::is_body;
use super::property::{Layouts, is_property_name};
use super::settings::SETTINGS;
use super::site::Site;
use super::sources::{own_scenes, read_sources};
use super::tree::Sources;
use super::tunable::{Rank, Tunable};
use super::{GodotOptions, files};
use crate::engines::GameRef;
use crate::record::report::Space;
use crate::text::{FileError, excerpt, has_ending, unknown};
use std::collections::HashMap;
use std::path::PathBuf;

/// The most nodes that are laid out, over all scenes.
const MAX_NODES: usize = 5_000_000;
const MAX_VALUES: usize = 20_000;
const MAX_NUMBERS_IN_SCRIPTS: usize = 500_000;

/// A node of the scene that is played.
#[derive(Clone, Debug)]
pub(crate) struct SceneNode {
    pub path: String,
    pub class: String,
    /// The variables of its script.
    pub variables: Vec<String>,
}

impl SceneNode {
    pub fn is_body(&self) -> bool {
        is_body(&self.class)
    }
}

pub(crate) struct GodotProject {
    pub folder: PathBuf,
    /// The game that it was read for.
    pub game: GameRef,
    /// The options that say which scene and player are played.
    pub options: GodotOptions,
    pub name: String,
    pub hz: u32,
    /// The `res://` path of the scene to play, or why there is none.
    pub scene: Result<String, String>,
    pub nodes: Vec<SceneNode>,
    /// The player's path in that scene, if it is there before the game starts.
    pub player: Option<String>,
    /// The `res://` path of the scene that gives the player its values, or nothing if there is no player.
    pub player_scene: String,
    /// The `res://` path of the script that steers the player.
    pub player_script: Option<String>,
    /// The `res://` paths of the scripts of all of the player's nodes.
    pub player_scripts: Vec<String>,
    /// The space that the player moves in. It is absent if no player could be found.
    pub space: Option<Space>,
    /// The scenes that have a node which the controls steer, largest first.
    pub playable_scenes: Vec<String>,
    pub other_scenes: Vec<String>,
    /// The values that can be tuned, those nearest to the player first.
    pub tunables: Vec<Tunable>,
    /// Each value that cannot be tuned, with its place and the reason.
    pub untunable: Vec<String>,
    /// Whether what is played needs C#.
    pub has_csharp: bool,
    /// Each tunable's place, by its name in lower case.
    places: HashMap<String, usize>,
    /// The places of the tunables of each anchor's family.
    families: HashMap<String, Vec<usize>>,
    /// The places of the tunables with each long name, in lower case.
    long_names: HashMap<String, Vec<usize>>,
    /// The properties that have been looked up, by their names and their anchors.
    properties: elsa::sync::FrozenMap<(String, String), Box<Result<Tunable, String>>>,
    pub(super) sources: Sources,
}

impl GodotProject {
    /// Reads a project, for the scene and the player that the game's options name. It runs nothing.
    pub fn read(game: &GameRef) -> Result<Self, FileError> {
        let folder = &*game.folder;
        let options = GodotOptions::read(&game.options)
            .map_err(|fault| FileError::new(folder.display(), fault.cause))?;
        let files = files::sources(folder)?;
        let mut untunable = Vec::new();
        let sources = read_sources(folder, &files, &mut untunable)?;
        let folder_name = dunce::canonicalize(folder)
            .ok()
            .and_then(|real| Some(real.file_name()?.to_string_lossy().into_owned()));
        let name =
            sources.setting("application/config/name").map(excerpt).or(folder_name).unwrap_or_default();
        let hz = sources.setting("physics/common/physics_ticks_per_second").and_then(|hz| hz.parse().ok());
        let scene = match options
            .scene
            .as_deref()
            .or(sources.setting("application/run/main_scene"))
            .map(|named| sources.resolve(named, SETTINGS))
        {
            Some(path)
                if path.starts_with("uid://") || folder.join(path.trim_start_matches("res://")).is_file() =>
            {
                Ok(path)
            }
            Some(path) => Err(format!("the project has no scene {}", excerpt(&path))),
            None => Err("the project has no main scene".into()),
        };
        // Many addons carry C# that a project in GDScript never uses.
        let has_csharp = sources.scripts.is_empty() && files.iter().any(|file| has_ending(file, &["cs"]));
        let mut project = Self {
            folder: folder.into(),
            game: game.clone(),
            options: options.clone(),
            name,
            hz: hz.unwrap_or(crate::scene::DEFAULT_HZ),
            scene,
            nodes: Vec::new(),
            player: None,
            player_scene: String::new(),
            player_script: None,
            player_scripts: Vec::new(),
            space: None,
            playable_scenes: Vec::new(),
            other_scenes: Vec::new(),
            tunables: Vec::new(),
            untunable,
            has_csharp,
            places: HashMap::new(),
            families: HashMap::new(),
            long_names: HashMap::new(),
            properties: Default::default(),
            sources,
        };
        project.check_size()?;
        project.find_values(options.player.as_deref());
        if project.cvars().count() > MAX_VALUES {
            return Err(FileError::new(
                folder.display(),
                format!("it has more values than the limit of {MAX_VALUES}"),
            ));
        }
        project.index_values();
        Ok(project)
    }

    /// Refuses a project that is too large to be read whole. A part of it would give wrong values.
    fn check_size(&self) -> Result<(), FileError> {
        let sources = &self.sources;
        let mut counts = HashMap::new();
        let scenes = own_scenes(sources)
            .map(String::as_str)
            .chain(self.scene.as_deref().ok().filter(|path| path.starts_with("res://addons/")));
        let nodes = scenes
            .fold(0usize, |sum, scene| sum.saturating_add(sources.count_nodes(scene, &[], &mut counts)));
        let numbers: usize = sources.scripts.values().map(|script| script.numbers.len()).sum();
        let cause = if nodes > MAX_NODES {
            format!(
                "its scenes have more nodes than the limit of {MAX_NODES}, or nest more than {} deep",
                super::tree::MAX_DEPTH
            )
        } else if numbers > MAX_NUMBERS_IN_SCRIPTS {
            format!("its scripts have more numbers than the limit of {MAX_NUMBERS_IN_SCRIPTS}")
        } else {
            return Ok(());
        };
        Err(FileError::new(self.folder.display(), cause))
    }

    fn index_values(&mut self) {
        for (place, tunable) in self.tunables.iter().enumerate() {
            self.places.insert(tunable.cvar.name.to_lowercase(), place);
            self.families.entry(tunable.anchor.family()).or_default().push(place);
            if !tunable.long_name.is_empty() {
                self.long_names.entry(tunable.long_name.to_lowercase()).or_default().push(place);
            }
        }
    }

    /// The value that is listed under this name, in any letter case.
    pub fn tunable(&self, name: &str) -> Option<&Tunable> {
        self.places.get(&name.to_lowercase()).map(|place| &self.tunables[*place])
    }

    /// The property of a name such as `Player/Boost:wait_time`. `anchor` is what was stored with the name, or nothing.
    pub(super) fn property(&self, name: &str, anchor: &str) -> Result<&Tunable, String> {
        let found = self.property_even_if_shared(name, anchor)?;
        let Some(other) = &found.shared_with else { return Ok(found) };
        let for_all = self
            .listed_at(&found.site)
            .map(|listed| format!(", or change all of them as {}", listed.cvar.name));
        Err(format!(
            "{name} is written only in {}, so {other} would change with it. Make it an export of plain numbers{}",
            self.location(&found.site.file, found.site.span.start),
            for_all.unwrap_or_default()
        ))
    }

    /// The listed value or the bare number whose literal ends where a site's does.
    pub(super) fn listed_at(&self, site: &Site) -> Option<&Tunable> {
        self.tunables.iter().find(|own| own.site.file == site.file && own.site.span.end == site.span.end)
    }

    pub(super) fn property_even_if_shared(&self, name: &str, anchor: &str) -> Result<&Tunable, String> {
        let anchor = Anchor::parse(anchor).map(|anchor| anchor.exact_name().to_owned()).unwrap_or_default();
        let is_same = |listed: &&Tunable| anchor.is_empty() || anchor == listed.anchor.exact_name();
        if let Some(listed) = self.tunable(name).filter(is_same) {
            return Ok(listed);
        }
        let key = (name.to_owned(), anchor);
        let found = self.properties.get(&key).unwrap_or_else(|| {
            let layouts = Layouts::new(&self.sources, self.scene.as_deref().unwrap_or_default());
            let found = layouts.tunable(name, Some(&*key.1).filter(|anchor| !anchor.is_empty()));
            self.properties.insert(key, Box::new(found))
        });
        found.as_ref().map_err(String::clone)
    }

    /// The value that a name means now, or why it means none.
    pub fn value_named(&self, name: &str) -> Result<&Tunable, String> {
        match is_property_name(name) {
            true => self.property(name, ""),
            false => {
                self.tunable(name).or(self.tunable_by_exact_name(name)).ok_or_else(|| self.why_not(name))
            }
        }
    }

    /// Its CVars, without the bare numbers.
    pub fn cvars(&self) -> impl Iterator<Item = &crate::cvar::Declaration> {
        self.tunables.iter().filter(|tunable| tunable.rank != Rank::BareNumber).map(|tunable| &tunable.cvar)
    }

    /// The values that could take one another's names.
    pub(super) fn family(&self, anchor: &Anchor) -> impl Iterator<Item = &Tunable> {
        self.families.get(&anchor.family()).into_iter().flatten().map(|place| &self.tunables[*place])
    }

    /// Returns a name for a value that no edit of the project can make mean another.
    pub(super) fn exact_name(&self, tunable: &Tunable) -> String {
        let is_unique = self.tunable_by_exact_name(&tunable.long_name) == Some(tunable);
        if is_unique { tunable.long_name.clone() } else { tunable.marked_name() }
    }

    /// Finds a value by its marked name, or by a long name that no other value has.
    pub(super) fn tunable_by_exact_name(&self, name: &str) -> Option<&Tunable> {
        if let Some((_, mark)) = name.rsplit_once('@') {
            let mut marked =
                self.tunables.iter().filter(|tunable| tunable.anchor.mark().eq_ignore_ascii_case(mark));
            return marked.find(|tunable| tunable.marked_name().eq_ignore_ascii_case(name));
        }
        match self.long_names.get(&name.to_lowercase())?[..] {
            [only] => Some(&self.tunables[only]),
            _ => None,
        }
    }

    /// Says why the value of this name cannot be tuned, if it is one of those that cannot.
    pub(super) fn why_untunable(&self, name: &str) -> Option<String> {
        self.untunable.iter().find(|line| line.contains(&format!(": {name} "))).cloned()
    }

    /// Says why the project has no tunable value of this name.
    pub fn why_not(&self, name: &str) -> String {
        let names = self.tunables.iter().map(|tunable| &*tunable.cvar.name);
        self.why_untunable(name).unwrap_or_else(|| unknown("value of the project", name, names))
    }

    /// Says why a run had no player, and what to do, as the end of a sentence about the game. `candidates` are the
    /// nodes that could have been.
    pub fn why_no_player(&self, candidates: &[String], has_input: bool) -> String {
        let scene = self.scene.as_deref().unwrap_or_default();
        if let Some(name) = &self.options.player {
            let bodies: Vec<_> =
                self.nodes.iter().filter(|node| node.is_body()).take(8).map(|node| &*node.path).collect();
            let cure = match bodies.is_empty() {
                true => self.advice_on_scenes(),
                false => format!("Name one of these as `player`: {}", bodies.join(", ")),
            };
            return format!("has no 2D or 3D node `{}` in {scene}. {cure}", excerpt(name));
        }
        let lack = if has_input { "nothing that answers the controls" } else { "no player" };
        let offer = match candidates {
            [] => String::new(),
            paths => format!(". To follow a node all the same, name it as `player`: {}", paths.join(", ")),
        };
        let advice = self.advice_on_scenes();
        format!(
            "has {lack} in {scene}. If that is a menu, record a take that clicks through it. {advice}{offer}"
        )
    }

    /// Returns advice on what to choose when the scene has no player to follow.
    pub fn advice_on_scenes(&self) -> String {
        let others = self.playable_scenes.iter().filter(|path| Ok(*path) != self.scene.as_ref());
        match &others.take(5).map(String::as_str).collect::<Vec<_>>()[..] {
            [] => "Or name a scene with a player as `scene`, any node as `player`, or `signals` to measure"
                .into(),
            scenes => format!("Or choose another `scene`. These have a player: {}", scenes.join(", ")),
        }
    }
}
