//! The driver's scripts, and what they are told of a project before any run.

use crate::engines::godot::GodotProject;
use crate::engines::godot::property::split_steps;
use crate::engines::godot::settings::SETTINGS;
use crate::engines::godot::tokens::{Token, statements};
use crate::text::excerpt;
use crate::text::splice::apply;
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// Where they are in a project's private copy. A game that lists its files does not see a hidden folder.
const FOLDER: &str = "res://.feelbench";
pub(super) const MAIN_SCRIPT: &str = "res://.feelbench/main.gd";

macro_rules! scripts {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("driver/", $name)))),*] };
}

const SCRIPTS: &[(&str, &str)] = scripts![
    "addon.gd",
    "bodies.gd",
    "code_casts.gd",
    "controls.gd",
    "driver.gd",
    "emitted.gd",
    "finder.gd",
    "footing.gd",
    "game_window.gd",
    "live.gd",
    "loading.gd",
    "luck.gd",
    "main.gd",
    "object_tree.gd",
    "objects.gd",
    "observer.gd",
    "pacer.gd",
    "pads.gd",
    "pictures.gd",
    "properties.gd",
    "scene_files.gd",
    "screen.gd",
    "sounds.gd",
    "space.gd",
    "space_2d.gd",
    "space_3d.gd",
    "stand_in.gd",
    "stored.gd",
    "tag.gd",
    "take.gd",
    "trace.gd",
    "variables.gd",
    "viewpoint.gd",
    "wire.gd",
    "words.gd",
    "world_digest.gd"
];

/// The handlers that a key reaches, and a bare action does not.
const KEY_HANDLERS: [&str; 2] = ["_shortcut_input", "_unhandled_key_input"];
/// Each kind of device control, and the words by which a script reads one with no action between.
const DEVICES: [(&str, &[&str]); 3] = [
    ("key", &["key_pressed", "InputEventKey", "keycode", "is_anything_pressed"]),
    ("mouse", &["InputEventMouseMotion", "get_last_mouse_"]),
    ("pad_button", &["InputEventJoypadButton", "is_joy_button_pressed"]),
];

/// The name of the class or the enum that a statement of ours declares, if it declares one.
fn declared_type<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    let [Token { text: "const" | "class" | "enum", .. }, name, ..] = tokens else { return None };
    Some(name.text).filter(|name| name.contains(char::is_lowercase))
}

/// Each script, with its types renamed. GDScript looks a type up among a game's classes and autoloads first.
fn with_private_names() -> impl Iterator<Item = (&'static str, String)> {
    let tokens_of =
        |text: &'static str| statements(text, 0..text.len()).into_iter().map(|statement| statement.tokens);
    let all = SCRIPTS.iter().flat_map(|(_, text)| tokens_of(text));
    let types: HashSet<_> = all.filter_map(|tokens| declared_type(&tokens)).collect();
    SCRIPTS.iter().map(move |(name, text)| {
        let uses = tokens_of(text).flatten().filter(|token| types.contains(token.text));
        (
            *name,
            apply(
                text,
                uses.map(|token| (token.end()..token.end(), "_of_the_feelbench_driver".into())).collect(),
            ),
        )
    })
}

/// The path of the script that is the project's main loop, or nothing if that is Godot's own.
fn main_loop(project: &GodotProject) -> Result<String, String> {
    let sources = &project.sources;
    let Some(named) = sources.setting("application/run/main_loop_type").filter(|name| *name != "SceneTree")
    else {
        return Ok(String::new());
    };
    let path = sources.paths_by_class.get(named).cloned().unwrap_or_else(|| sources.resolve(named, SETTINGS));
    match sources.lineage(&path).last().and_then(|(_, script)| script.extends.as_deref()) {
        Some("SceneTree") => Ok(path),
        _ => Err(format!(
            "the project's main loop, {}, is no script that extends SceneTree, so it has no scene to play",
            excerpt(named)
        )),
    }
}

/// Whether a 2D game is seen from above, going by its having a control for down, and its player no word for a floor or a jump.
fn is_top_down(project: &GodotProject) -> bool {
    let sources = &project.sources;
    let mut words =
        project.player_scripts.iter().flat_map(|path| sources.lineage(path)).flat_map(|(_, script)| {
            statements(&script.text, 0..script.text.len()).into_iter().flat_map(|statement| statement.tokens)
        });
    let tells = |word: &str| ["on_floor", "ground", "gravity", "jump"].iter().any(|sign| word.contains(sign));
    // Particles have a gravity too.
    let mut previous = "";
    let falls = words.any(|token| {
        let is_of_another = std::mem::replace(&mut previous, token.text) == "." && token.text == "gravity";
        !is_of_another && tells(&token.text.to_lowercase().replace("background", ""))
    });
    let is_down =
        |action: &str| ["down", "back", "south"].iter().any(|word| action.to_lowercase().contains(word));
    !falls && (project.mentions(&["get_vector("]) || project.actions().into_iter().any(is_down))
}

/// The words on each line that asks who listens to a signal. The signal's name is among those.
fn inspected_signals(project: &GodotProject) -> BTreeSet<&str> {
    const ASKS: [&str; 4] =
        ["get_connections", "has_connections", "get_signal_connection_list", "get_incoming_connections"];
    let sources = &project.sources;
    let built_in =
        sources.resources.values().map(|file| &file.text).filter(|text| text.contains("script/source"));
    let texts = sources.scripts.values().map(|script| &script.text).chain(built_in);
    let lines =
        texts.flat_map(|text| text.lines()).filter(|line| ASKS.iter().any(|word| line.contains(word)));
    lines.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_')).collect()
}

fn setup(project: &GodotProject, scene: &str) -> Result<Json, String> {
    let has_key_handlers = project.mentions(&KEY_HANDLERS);
    let has_shortcuts =
        project.mentions(&["Shortcut"]) || project.mentions_in_resources(&["type=\"Shortcut\""]);
    let is_read = |(kind, words): &&(&str, &[&str])| {
        project.mentions(words) || *kind != "mouse" && (has_key_handlers || has_shortcuts)
    };
    let signal = |(name, path): (&String, &String)| {
        let (node, property) = path.split_once(':').unwrap_or_default();
        (name.clone(), json!([node, split_steps(property)]))
    };
    let likely_class = project.space.map(|space| if space.is_flat() { "Node2D" } else { "Node3D" });
    let named_player = project.options.player.as_deref();
    let with_getters = project.sources.scripts.iter().filter(|(_, script)| !script.getters.is_empty());
    let getters: BTreeMap<_, _> = with_getters.map(|(path, script)| (path, &script.getters)).collect();
    Ok(json!({
        "scene": scene,
        "main_loop": main_loop(project)?,
        "named_player": named_player.map(|name| project.player.as_deref().unwrap_or(name)).unwrap_or_default(),
        "likely_path": project.player.as_deref().unwrap_or_default(),
        "likely_script": project.player_script.as_deref().unwrap_or_default(),
        "likely_class": likely_class.unwrap_or_default(),
        "is_top_down": is_top_down(project),
        "asks_for_floor": project.mentions(&["is_on_floor("]) || project.sources.scripts.is_empty(),
        "signals": project.options.signals.iter().map(signal).collect::<serde_json::Map<_, _>>(),
        "actions": project.actions(),
        "devices": DEVICES.iter().filter(is_read).map(|(kind, _)| kind).collect::<Vec<_>>(),
        "window_mode": project.sources.setting("display/window/size/mode").and_then(|mode| mode.parse::<u8>().ok()).unwrap_or(0),
        "getters": getters,
        "inspected_signals": inspected_signals(project),
        "has_threads": project.mentions(&["Thread", "thread_group"]) || project.mentions_in_resources(&["process_thread_group"]),
        "has_shortcuts": has_shortcuts,
        "has_key_handlers": has_key_handlers,
    }))
}

/// The driver's files for playing a scene of a project, by their `res://` paths.
pub(super) fn driver_files(project: &GodotProject, scene: &str) -> Result<BTreeMap<String, String>, String> {
    let files = with_private_names().chain([("setup.json", setup(project, scene)?.to_string())]);
    Ok(files.map(|(name, text)| (format!("{FOLDER}/{name}"), text)).collect())
}
