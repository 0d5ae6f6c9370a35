//! The conformance test: each client plays the same game, and goes through every check that it supports.

mod godot_addon;
mod live;
mod replay;
mod runner;

use super::Folder;
use super::link::Running;
use std::process::{Command, Stdio};

/// What a game takes in to talk to Feelbench.
#[derive(Clone, Copy)]
enum Client {
    Rust,
    Python,
    Godot,
    /// The single script that Feelbench 0.1.0 had for Godot, of which games have their own copies.
    OldGodot,
}

/// Makes a module with a test of one client for each of these checks.
macro_rules! conforms {
    ($(#[$needs:meta])? mod $module:ident: $client:expr, $checks:tt) => {
        mod $module {
            use super::*;
            conforms!(@tests [$(#[$needs])?] $client, $checks);
        }
    };
    (@tests $needs:tt $client:expr, [$($group:ident::$check:ident,)+]) => {
        $(conforms!(@test $needs $client, $group::$check);)+
    };
    (@test [$(#[$needs:meta])?] $client:expr, $group:ident::$check:ident) => {
        #[test]
        $(#[$needs])?
        fn $check() {
            $group::$check($client);
        }
    };
}

conforms!(mod rust: Client::Rust, [
    live::says_what_the_protocol_shows,
    live::refuses_a_wrong_value_and_passes_over_an_unknown_message,
    live::has_its_values_from_its_first_frame,
    live::follows_a_file_and_outlives_a_killed_listener,
    replay::replays_its_input_and_repeats,
    replay::is_replayed_with_other_values,
]);

// It has no live link.
conforms!(#[ignore = "needs python3"] mod python: Client::Python, [
    replay::replays_its_input_and_repeats,
    replay::is_replayed_with_other_values,
]);

// In a replay, the CVars that a Godot game declares keep their defaults.
conforms!(#[ignore = "needs Godot 4"] mod godot: Client::Godot, [
    live::says_what_the_protocol_shows,
    live::refuses_a_wrong_value_and_passes_over_an_unknown_message,
    live::has_its_values_from_its_first_frame,
    live::follows_a_file_and_outlives_a_killed_listener,
    replay::replays_its_input_and_repeats,
]);

conforms!(#[ignore = "needs Godot 4"] mod old_godot: Client::OldGodot, [
    live::has_its_values_from_its_first_frame,
    replay::replays_its_input_and_repeats,
]);

fn godot_program() -> String {
    std::env::var("GODOT").unwrap_or("godot".into())
}

impl Client {
    /// A folder with the game and this client in `game`.
    fn folder(self) -> Folder {
        let folder = Folder::new();
        match self {
            Self::Rust => {}
            Self::Python => {
                folder.copy_in("tests/clients/python", "game");
                folder.copy_in("clients/python", "game");
            }
            Self::Godot => {
                folder.copy_in("tests/clients/godot", "game");
                folder.copy_in("clients/godot", "game");
            }
            Self::OldGodot => {
                folder.copy_in("tests/clients/godot", "game");
                folder.copy_in("tests/fixtures/godot", "game");
                folder.edit("game/project.godot", "addons/feelbench/", "");
            }
        }
        self.write_watched_speed(&folder, 2.0);
        folder
    }

    /// Writes the file that the game watches while it is linked.
    fn write_watched_speed(self, folder: &Folder, speed_m_s: f64) {
        match self {
            Self::Rust | Self::Python => {
                let preset = format!(r#"Preset(version: 1, values: {{"Run.Speed": {speed_m_s:?}}})"#);
                folder.write("game/watched.ron", preset);
            }
            Self::Godot | Self::OldGodot => {
                folder.write("game/watched.cfg", format!("[Run]\nSpeed={speed_m_s:?}\n"));
            }
        }
    }

    /// The program and the arguments that start the game in its folder.
    fn command(self) -> Vec<String> {
        match self {
            Self::Rust => runner::command(),
            Self::Python => vec!["python3".into(), "runner.py".into()],
            Self::Godot | Self::OldGodot => vec![godot_program(), "--headless".into()],
        }
    }

    /// The `actor` of a scene that replays the game.
    fn actor(self) -> String {
        match self {
            Self::Rust | Self::Python => format!(r#"Game(command: {:?}, folder: "game")"#, self.command()),
            Self::Godot | Self::OldGodot => r#"Godot(project: "game", player: ".")"#.into(),
        }
    }

    /// Starts the game on its own, to link to this loopback port. Its notices and errors go to `log`.
    fn start(self, folder: &Folder, port: u16) -> Running {
        let words = self.command();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(folder.path("game"));
        folder.in_own_folders(&mut command).env(runner::PORT_VARIABLE, port.to_string());
        command.stdout(Stdio::null()).stderr(std::fs::File::create(folder.path("log")).unwrap());
        Running(command.spawn().unwrap())
    }
}
