//! A Godot 4 project as its files describe it.

use super::anchor::Anchor;
use super::gather::Gatherer;
use super::player::{Playable, guess_player, home_scene, is_body};
use super::resource::ResourceFile;
use super::script::Script;
use super::tree::{Object, Sources};
use super::tunable::{Rank, Tunable};
use super::{GodotOptions, files};
use crate::engines::GameRef;
use crate::engines::file_edit::read_large_bytes;
use crate::record::report::Space;
use crate::text::{FileError, decode_text, excerpt, has_ending, read_text, unknown};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(super) const SETTINGS: &str = "res://project.godot";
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

#[derive(Debug)]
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
    /// The `res://` path of the player's script.
    pub player_script: Option<String>,
    /// The space that the player moves in. It is absent if no player could be found.
    pub space: Option<Space>,
    /// The scenes that have a body which reads the input, largest first.
    pub playable_scenes: Vec<String>,
    pub other_scenes: Vec<String>,
    /// The values that can be tuned, those nearest to the player first.
    pub tunables: Vec<Tunable>,
    /// Each value that cannot be tuned, with its place and the reason.
    pub untunable: Vec<String>,
    pub has_csharp: bool,
    /// Each tunable's place, by its name in lower case.
    places: HashMap<String, usize>,
    /// The places of the tunables of each anchor's family.
    families: HashMap<String, Vec<usize>>,
    /// The places of the tunables with each long name, in lower case.
    long_names: HashMap<String, Vec<usize>>,
    pub(super) sources: Sources,
}

/// Reads every text file of a project. For each file that is not text, a message is added to `unread`.
fn read_sources(folder: &Path, files: &[PathBuf], unread: &mut Vec<String>) -> Result<Sources, FileError> {
    let mut sources = Sources::default();
    for file in files.iter().filter(|file| !has_ending(file, &["cs"])) {
        let decoded = decode_text(file, &read_large_bytes(file)?);
        let Ok((text, _)) = decoded.map_err(|error| unread.push(error.into())) else { continue };
        let path = format!(
            "res://{}",
            file.strip_prefix(folder).unwrap_or(file).to_string_lossy().replace('\\', "/")
        );
        if has_ending(file, &["gd"]) {
            let script = Script::parse(text);
            if let Ok((uid, _)) = read_text(&file.with_extension("gd.uid")) {
                sources.paths_by_uid.insert(uid.trim().into(), path.clone());
            }
            if let Some(class) = &script.class_name {
                sources.paths_by_class.insert(class.clone(), path.clone());
            }
            sources.counted.extend(script.counted.iter().cloned());
            sources.scripts.insert(path, script);
        } else {
            let resource = ResourceFile::parse(text);
            if let Some(uid) = resource.uid() {
                sources.paths_by_uid.insert(uid.into(), path.clone());
            }
            sources.resources.insert(path, resource);
        }
    }
    Ok(sources)
}

/// The paths of the user's own scenes, which are those outside `addons`.
fn own_scenes(sources: &Sources) -> impl Iterator<Item = &String> {
    sources.resources.keys().filter(|path| path.ends_with(".tscn") && !path.starts_with("res://addons/"))
}

/// Adds a scene's values, those of its player and its camera first.
fn gather_scene<'s>(gatherer: &mut Gatherer<'s>, nodes: &[Object<'s>], player: Option<&Object>) {
    let cameras: Vec<_> = nodes.iter().filter(|node| node.class().starts_with("Camera")).take(8).collect();
    let rank = |node: &Object| match player {
        _ if node.class().starts_with("Camera") => Rank::Camera,
        Some(player) if node.is_within(player) => Rank::Player,
        Some(player) if !player.is_within(node) && cameras.iter().any(|camera| camera.is_within(node)) => {
            Rank::Camera
        }
        _ => Rank::Rest,
    };
    let mut ranked: Vec<_> = nodes.iter().map(|node| (rank(node), node)).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    gatherer.player_path = player.map(|player| player.path.clone());
    for (rank, node) in ranked {
        gatherer.add_object(node, rank, 0);
    }
    gatherer.player_path = None;
}

impl GodotProject {
    /// Reads a project, for the scene and the player that the game's options name. It runs nothing.
    pub fn read(game: &GameRef) -> Result<Self, FileError> {
        let folder = &*game.folder;
        let options = GodotOptions::read(&game.options)
            .map_err(|fault| FileError::new(folder.display(), fault.cause))?;
        let settings_file = folder.join("project.godot");
        let settings = ResourceFile::parse(read_text(&settings_file)?.0);
        if settings
            .setting("", "config_version")
            .and_then(|number| number.parse::<u32>().ok())
            .is_some_and(|number| number < 5)
        {
            let cause = "this is a Godot 3 project, and only Godot 4 is replayed. Convert it in Godot 4, or tune it live with the feelbench.gd of Feelbench 0.1.0";
            return Err(FileError::new(settings_file.display(), cause));
        }
        let files = files::sources(folder)?;
        let mut untunable = Vec::new();
        let mut sources = read_sources(folder, &files, &mut untunable)?;
        let setting = |section, key| settings.setting(section, key).filter(|text| !text.is_empty());
        let folder_name = folder
            .canonicalize()
            .ok()
            .and_then(|real| Some(real.file_name()?.to_string_lossy().into_owned()));
        let name = setting("application", "config/name").map(excerpt).or(folder_name).unwrap_or_default();
        let hz = setting("physics", "common/physics_ticks_per_second").and_then(|hz| hz.parse().ok());
        let scene = match options
            .scene
            .as_deref()
            .or(setting("application", "run/main_scene"))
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
        let has_csharp = setting("application", "config/features")
            .is_some_and(|features| features.contains("C#"))
            || sources.scripts.is_empty() && files.iter().any(|file| has_ending(file, &["cs"]));
        sources.resources.insert(SETTINGS.into(), settings);
        let mut project = Self {
            folder: folder.into(),
            game: game.clone(),
            options: options.clone(),
            name,
            hz: hz.unwrap_or(crate::scene::DEFAULT_HZ),
            scene,
            nodes: Vec::new(),
            player: None,
            player_script: None,
            space: None,
            playable_scenes: Vec::new(),
            other_scenes: Vec::new(),
            tunables: Vec::new(),
            untunable,
            has_csharp,
            places: HashMap::new(),
            families: HashMap::new(),
            long_names: HashMap::new(),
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

    fn find_values(&mut self, named_player: Option<&str>) {
        let sources = &self.sources;
        let nodes = sources.nodes(self.scene.as_deref().unwrap_or_default());
        let mut scenes: Vec<_> = own_scenes(sources).map(|path| (path, sources.nodes(path))).collect();
        scenes.sort_by_key(|(_, nodes)| std::cmp::Reverse(nodes.len()));
        let playable = scenes.iter().filter_map(|(path, nodes)| {
            Some(Playable { path, nodes, player: guess_player(sources, nodes).filter(|guess| guess.1)?.0 })
        });
        let playable: Vec<_> = playable.collect();
        let player = match named_player {
            Some(name) => nodes
                .iter()
                .find(|node| node.path == name)
                .or_else(|| nodes.iter().find(|node| node.name() == name)),
            None => guess_player(sources, &nodes)
                .filter(|(_, is_steered)| *is_steered || playable.is_empty())
                .map(|guess| guess.0),
        };
        let elsewhere = || {
            home_scene(sources, self.scene.as_deref().unwrap_or_default(), &playable)
                .map(|scene| (scene.nodes, scene.player))
        };
        let home = player.map(|player| (&nodes[..], player)).or_else(elsewhere);
        let mut gatherer =
            Gatherer::new(sources, home.and_then(|(_, player)| sources.script_path(player)).as_deref());
        if let Some((nodes, player)) = home {
            let space = if player.class().ends_with("2D") { Space::PIXELS } else { Space::METRES_Y_UP };
            gather_scene(&mut gatherer, nodes, Some(player));
            gatherer.add_body(player, space);
            gatherer.add_gravity(space);
            self.space = Some(space);
        }
        gather_scene(&mut gatherer, &nodes, None);
        // What is not in the scene is spawned from its own, which is the smallest that has it.
        for node in scenes.iter().rev().flat_map(|(_, nodes)| nodes) {
            if sources.script_path(node).is_some_and(|path| !gatherer.used_scripts.contains(&*path)) {
                gatherer.add_object(node, Rank::Rest, 0);
            }
        }
        let own_scripts = || sources.scripts.iter().filter(|(path, _)| !path.starts_with("res://addons/"));
        for (path, _) in own_scripts() {
            if !gatherer.used_scripts.contains(&**path) {
                gatherer.add_script(path, &Object::default(), Rank::Rest, 0);
            }
        }
        gatherer.tunables.sort_by_key(|tunable| tunable.rank);
        let player_script = home.and_then(|(_, player)| sources.script_path(player));
        let mut scripts: Vec<_> =
            sources.scripts.iter().filter(|(path, _)| gatherer.used_scripts.contains(&***path)).collect();
        scripts.sort_by_key(|(path, _)| Some(*path) != player_script.as_ref());
        for (path, script) in scripts {
            gatherer.add_bare_numbers(path, script);
        }

        let describe = |node: &Object| {
            let path = sources.script_path(node).unwrap_or_default();
            let members = sources.lineage(&path).flat_map(|(_, script)| &script.members);
            let variables = members.filter(|member| member.kind != super::script::MemberKind::Constant);
            SceneNode {
                path: node.path.clone(),
                class: node.class().into(),
                variables: variables.map(|member| member.name.clone()).collect(),
            }
        };
        self.nodes = nodes.iter().map(describe).collect();
        self.player = player.map(|player| player.path.clone());
        self.playable_scenes = playable.iter().map(|scene| scene.path.into()).collect();
        self.other_scenes = scenes
            .iter()
            .map(|(path, _)| path.to_string())
            .filter(|path| !self.playable_scenes.contains(path))
            .collect();
        self.has_csharp |=
            nodes.iter().any(|node| sources.script_path(node).is_some_and(|path| path.ends_with(".cs")));
        self.player_script = player_script;
        self.tunables = gatherer.tunables;
        self.untunable.extend(gatherer.untunable);
    }

    /// The value of this name, in any letter case.
    pub fn tunable(&self, name: &str) -> Option<&Tunable> {
        self.places.get(&name.to_lowercase()).map(|place| &self.tunables[*place])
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

    /// Returns advice on what to choose when the scene has no player to follow.
    pub fn advice_on_scenes(&self) -> String {
        match &self.playable_scenes[..self.playable_scenes.len().min(5)] {
            [] => {
                "Name a scene with a CharacterBody or a RigidBody as `scene`, or any node as `player`".into()
            }
            scenes => format!("Choose another `scene`. These have a player: {}", scenes.join(", ")),
        }
    }
}
