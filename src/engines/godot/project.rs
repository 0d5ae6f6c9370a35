//! A Godot 4 project as its files describe it.

use super::gather::Gatherer;
use super::player::{Playable, guess_player, home_scene, is_body};
use super::resource::ResourceFile;
use super::script::Script;
use super::tree::{Object, Sources};
use super::tunable::{Rank, Tunable};
use crate::engines::Imported;
use crate::scene::{GodotSpec, Space, godot_files};
use crate::text::{FileError, excerpt, has_ending, read_text};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

pub(super) const SETTINGS: &str = "res://project.godot";
/// The most nodes that are laid out, over all scenes.
const MAX_NODES: usize = 500_000;
const MAX_VALUES: usize = 2000;
const MAX_VALUES_AND_BARE_NUMBERS: usize = 50_000;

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
pub(crate) struct Project {
    pub folder: PathBuf,
    pub name: String,
    pub hz: u32,
    /// The `res://` path of the scene to play, or why there is none.
    pub scene: Result<String, String>,
    pub nodes: Vec<SceneNode>,
    /// The player's path in that scene, if it is there before the game starts.
    pub player: Option<String>,
    /// The `res://` path of the player's script.
    pub player_script: Option<String>,
    /// Absent where no player could be found.
    pub space: Option<Space>,
    /// The scenes that have a body which reads the input, largest first.
    pub playable_scenes: Vec<String>,
    pub other_scenes: Vec<String>,
    /// Nearest to the player first.
    pub tunables: Vec<Tunable>,
    /// Each value that cannot be tuned, with its place and the reason.
    pub untunable: Vec<String>,
    pub has_csharp: bool,
    /// Each tunable's place, by its name in lower case.
    places: HashMap<String, usize>,
    pub(super) sources: Sources,
}

/// Reads every text file of a project. One that cannot be read is told of in `unread`.
fn read_sources(folder: &Path, files: &[PathBuf], unread: &mut Vec<String>) -> Sources {
    let mut sources = Sources::default();
    for file in files.iter().filter(|file| !has_ending(file, &["cs"])) {
        let Ok((text, _)) = read_text(file).map_err(|error| unread.push(error.into())) else { continue };
        let path = format!(
            "res://{}",
            file.strip_prefix(folder).unwrap_or(file).to_string_lossy().replace('\\', "/")
        );
        if has_ending(file, &["gd"]) {
            let script = Script::parse(text);
            let uid = read_text(&file.with_extension("gd.uid")).ok();
            sources.paths_by_uid.extend(uid.map(|(uid, _)| (uid.trim().into(), path.clone())));
            sources.paths_by_class.extend(script.class_name.clone().map(|class| (class, path.clone())));
            sources.counted.extend(script.counted.iter().cloned());
            sources.scripts.insert(path, script);
        } else {
            let resource = ResourceFile::parse(text);
            let uid = resource.sections.get(1).and_then(|header| header.attribute("uid"));
            sources.paths_by_uid.extend(uid.map(|uid| (uid.into(), path.clone())));
            sources.resources.insert(path, resource);
        }
    }
    sources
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
    ranked.into_iter().for_each(|(rank, node)| gatherer.add_object(node, rank, 0));
}

impl Project {
    /// Reads a project, for the scene and the player that `spec` names. It runs nothing.
    pub fn read(folder: &Path, spec: &GodotSpec) -> Result<Self, FileError> {
        let settings_file = folder.join("project.godot");
        let settings = ResourceFile::parse(read_text(&settings_file)?.0);
        if settings
            .setting("", "config_version")
            .and_then(|number| number.parse::<u32>().ok())
            .is_some_and(|number| number < 5)
        {
            let cause = "this is a Godot 3 project, and only Godot 4 is replayed. Convert it in Godot 4, or tune it live with feelbench.gd";
            return Err(FileError::new(settings_file.display(), cause));
        }
        let (files, mut untunable) = (godot_files(folder), Vec::new());
        let mut sources = read_sources(folder, &files, &mut untunable);
        let setting = |section, key| settings.setting(section, key).filter(|text| !text.is_empty());
        let folder_name =
            folder.canonicalize().ok().and_then(|own| Some(own.file_name()?.to_string_lossy().into_owned()));
        let name = setting("application", "config/name").map(excerpt).or(folder_name).unwrap_or_default();
        let hz = setting("physics", "common/physics_ticks_per_second").and_then(|hz| hz.parse().ok());
        let scene = match spec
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
        let (nodes, player, space, playable_scenes, other_scenes, tunables, places) = Default::default();
        let mut project = Self {
            folder: folder.into(),
            name,
            hz: hz.unwrap_or(crate::scene::DEFAULT_HZ),
            player_script: None,
            has_csharp,
            scene,
            nodes,
            player,
            space,
            playable_scenes,
            other_scenes,
            tunables,
            untunable,
            places,
            sources,
        };
        project.find_values(spec.player.as_deref());
        Ok(project)
    }

    fn find_values(&mut self, named_player: Option<&str>) {
        let (sources, mut budget) = (&self.sources, MAX_NODES);
        let nodes = sources.nodes(self.scene.as_deref().unwrap_or_default(), &mut budget);
        let scene_paths = sources
            .resources
            .keys()
            .filter(|path| path.ends_with(".tscn") && !path.starts_with("res://addons/"));
        let mut scenes: Vec<_> = scene_paths.map(|path| (path, sources.nodes(path, &mut budget))).collect();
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
                .map(|own| (own.nodes, own.player))
        };
        let home = player.map(|player| (&nodes[..], player)).or_else(elsewhere);
        let mut gatherer =
            Gatherer::new(sources, home.and_then(|(_, player)| sources.script_path(player)).as_deref());
        if let Some((nodes, player)) = home {
            let space = if player.class().ends_with("2D") { Space::TwoD } else { Space::ThreeD };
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
        if gatherer.tunables.len() > MAX_VALUES {
            gatherer.untunable.push(format!("the values past the limit of {} are left out", MAX_VALUES));
            gatherer.tunables.truncate(MAX_VALUES);
        }
        let player_script = home.and_then(|(_, player)| sources.script_path(player));
        let mut scripts: Vec<_> =
            sources.scripts.iter().filter(|(path, _)| gatherer.used_scripts.contains(&***path)).collect();
        scripts.sort_by_key(|(path, _)| Some(*path) != player_script.as_ref());
        scripts
            .into_iter()
            .for_each(|(path, script)| gatherer.add_bare_numbers(path, script, MAX_VALUES_AND_BARE_NUMBERS));

        let describe = |node: &Object| {
            let path = sources.script_path(node).unwrap_or_default();
            let members = sources.lineage(&path).flat_map(|(_, script)| &script.members);
            let variables = members.filter(|member| member.kind != super::script::MemberKind::Constant);
            SceneNode {
                path: node.path.clone(),
                class: node.class().into(),
                variables: variables.map(|own| own.name.clone()).collect(),
            }
        };
        self.nodes = nodes.iter().map(describe).collect();
        self.player = player.map(|player| player.path.clone());
        self.playable_scenes = playable.iter().map(|own| own.path.into()).collect();
        self.other_scenes = scenes
            .iter()
            .map(|(path, _)| path.to_string())
            .filter(|path| !self.playable_scenes.contains(path))
            .collect();
        self.has_csharp |=
            nodes.iter().any(|node| sources.script_path(node).is_some_and(|path| path.ends_with(".cs")));
        self.player_script = player_script;
        self.places = gatherer.tunables.iter().map(|own| own.cvar.name.to_lowercase()).zip(0..).collect();
        self.tunables = gatherer.tunables;
        self.untunable.extend(gatherer.untunable);
    }

    /// The value of this name, in any letter case.
    pub fn tunable(&self, name: &str) -> Option<&Tunable> {
        self.places.get(&name.to_lowercase()).map(|place| &self.tunables[*place])
    }

    /// Its CVars, without the bare numbers.
    pub fn cvars(&self) -> impl Iterator<Item = &crate::cvar::Declaration> {
        self.tunables.iter().filter(|own| own.rank != Rank::BareNumber).map(|own| &own.cvar)
    }

    /// The text of a file, as it was read.
    pub fn text(&self, path: &str) -> &str {
        self.sources.text(path)
    }

    /// Whether any script has one of these in it.
    pub fn mentions(&self, words: &[&str]) -> bool {
        self.sources.scripts.values().any(|script| words.iter().any(|word| script.text.contains(word)))
    }

    /// The global names that its scripts declare.
    pub fn class_names(&self) -> impl Iterator<Item = &str> {
        self.sources.paths_by_class.keys().map(String::as_str)
    }

    /// Its own input actions, and any of Godot's that a script names.
    pub fn actions(&self) -> BTreeSet<&str> {
        let own =
            self.sources.resources[SETTINGS].section("input").into_iter().flat_map(|input| &input.properties);
        let strings = self.sources.scripts.values().flat_map(|script| script.text.split(['"', '\'']));
        let is_word = |text: &str| text.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_');
        own.map(|(name, _)| &**name)
            .chain(strings.filter(|text| text.starts_with("ui_") && is_word(text)))
            .collect()
    }

    /// What to say where the scene has nothing to follow, with the cure.
    pub fn advice_on_scenes(&self) -> String {
        match &self.playable_scenes[..self.playable_scenes.len().min(5)] {
            [] => {
                "Name a scene with a CharacterBody or a RigidBody as `scene`, or any node as `player`".into()
            }
            scenes => format!("Choose another `scene`. These have a player: {}", scenes.join(", ")),
        }
    }

    /// Its values as a preset and a schema.
    pub fn imported(&self) -> Result<Imported, String> {
        let imported =
            Imported::of_declarations(self.cvars(), self.untunable.clone(), godot_files(&self.folder));
        match (imported.cvars.is_empty(), self.has_csharp) {
            (false, _) => Ok(imported),
            (true, true) => Err(format!(
                "{}: its scripts are C#, and only GDScript's values are read",
                self.folder.display()
            )),
            (true, false) => Err(format!("{}: it has no values that can be tuned", self.folder.display())),
        }
    }
}
