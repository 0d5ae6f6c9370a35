//! The conformance test: each client plays the same game, and goes through every check that it supports.

mod godot_addon;
mod live;
mod replay;
mod runner;
mod stand_in_editor;

use super::Folder;
use super::link::Running;
use std::process::{Command, Stdio};

/// What a game takes in to talk to Feelbench.
#[derive(Clone, Copy)]
enum Client {
    Rust,
    C,
    JavaScript,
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

/// The same for a client that speaks all of the protocol, with any checks beyond those that all such pass.
macro_rules! conforms_in_full {
    ($(#[$needs:meta])? mod $module:ident: $client:expr, [$($more:tt)*]) => {
        conforms!($(#[$needs])? mod $module: $client, [
            live::says_what_the_protocol_shows,
            live::refuses_a_wrong_value_and_passes_over_an_unknown_message,
            live::has_its_values_from_its_first_frame,
            live::outlives_a_killed_listener,
            replay::replays_its_input_and_repeats,
            replay::is_replayed_with_other_values,
            replay::takes_timed_edits,
            replay::explains_its_casts,
            replay::has_its_values_written_back,
            $($more)*
        ]);
    };
}

conforms_in_full!(mod rust: Client::Rust, [
    live::follows_a_file,
    live::is_played_by_hand_and_takes_an_edit,
    replay::has_its_player_measured,
]);

conforms_in_full!(#[ignore = "needs a C compiler"] mod c: Client::C, [
    live::is_played_by_hand_and_takes_an_edit,
    replay::has_its_player_measured,
]);

conforms_in_full!(#[ignore = "needs Node"] mod javascript: Client::JavaScript, [
    live::is_played_by_hand_and_takes_an_edit,
    replay::has_its_player_measured,
]);

// Its takes and its player are the driver's, and are tested with that.
conforms_in_full!(#[ignore = "needs Godot 4"] mod godot: Client::Godot, [live::follows_a_file,]);

// It has no live link and no takes.
conforms!(#[ignore = "needs python3"] mod python: Client::Python, [
    replay::replays_its_input_and_repeats,
    replay::is_replayed_with_other_values,
    replay::takes_timed_edits,
    replay::explains_its_casts,
    replay::has_its_values_written_back,
    replay::has_its_player_measured,
]);

conforms!(#[ignore = "needs Godot 4"] mod old_godot: Client::OldGodot, [
    live::has_its_values_from_its_first_frame,
    replay::replays_its_input_and_repeats,
    replay::is_replayed_with_other_values,
]);

fn godot_program() -> String {
    std::env::var("GODOT").unwrap_or("godot".into())
}

impl Client {
    /// A folder with the game and this client in `game`.
    fn folder(self) -> Folder {
        let folder = Folder::new();
        match self {
            // It is compiled into the tests, and a copy of its source is there to be written back to.
            Self::Rust => folder.write(&format!("game/{}", self.source_file()), include_str!("runner.rs")),
            Self::C => {
                folder.copy_in("tests/clients/c", "game");
                folder.copy_in("clients/c", "game");
                let mut compiler = Command::new("cc");
                compiler.args(["-I.", "runner.c", "-lm", "-o", "runner"]).current_dir(folder.path("game"));
                assert!(compiler.status().unwrap().success());
            }
            Self::JavaScript => {
                folder.copy_in("tests/clients/js", "game");
                folder.copy_in("clients/js", "game");
            }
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
            Self::C | Self::JavaScript | Self::Python => {}
            Self::Rust => {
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
            Self::C => vec!["./runner".into()],
            Self::JavaScript => vec!["node".into(), "runner.mjs".into()],
            Self::Python => vec!["python3".into(), "runner.py".into()],
            Self::Godot | Self::OldGodot => vec![godot_program(), "--headless".into()],
        }
    }

    /// The file that the game's defaults are written in, from its folder.
    fn source_file(self) -> &'static str {
        match self {
            Self::Rust => "tests/cli/clients/runner.rs",
            Self::C => "runner.c",
            Self::JavaScript => "runner.mjs",
            Self::Python => "runner.py",
            Self::Godot | Self::OldGodot => "runner.gd",
        }
    }

    /// The `actor` of a scene that replays the game.
    fn actor(self) -> String {
        match self {
            Self::Godot | Self::OldGodot => r#"Godot(project: "game", player: ".")"#.into(),
            _ => format!(r#"Game(command: {:?}, folder: "game")"#, self.command()),
        }
    }

    /// Starts the game on its own, to link to this loopback port. Its notices and errors go to `log`.
    fn start(self, folder: &Folder, port: u16) -> Running {
        self.start_with(folder, &[(runner::PORT_VARIABLE, &port.to_string())])
    }

    fn start_with(self, folder: &Folder, variables: &[(&str, &str)]) -> Running {
        let words = self.command();
        let is_in_folder = words[0].starts_with("./");
        let mut command = Command::new(if is_in_folder {
            folder.path("game").join(&words[0])
        } else {
            words[0].clone().into()
        });
        command.args(&words[1..]).current_dir(folder.path("game"));
        folder.in_own_folders(&mut command).envs(variables.iter().copied());
        command.stdout(Stdio::null()).stderr(std::fs::File::create(folder.path("log")).unwrap());
        Running(command.spawn().unwrap())
    }
}
