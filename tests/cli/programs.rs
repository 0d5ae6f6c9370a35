//! Finding a game's program, and Godot's. Feelbench itself stands in for one that answers wrongly.

use super::Folder;
use std::env::consts::EXE_SUFFIX;

impl Folder {
    fn put_program(&self, name: &str) {
        self.write(name, "");
        std::fs::remove_file(self.path(name)).unwrap();
        let program = env!("CARGO_BIN_EXE_feelbench");
        #[cfg(unix)]
        std::os::unix::fs::symlink(program, self.path(name)).unwrap();
        #[cfg(windows)]
        std::fs::copy(program, self.path(name)).unwrap();
    }

    /// What is said of a Godot scene, with only this folder's `bin` on the path and its `home` as the user's.
    fn error_of_godot(&self, flags: &str) -> String {
        let mut command = self.command(&format!("run game.ron --trust {flags}"));
        command.env_remove("GODOT").env("PATH", self.path("bin"));
        command.env(if cfg!(windows) { "USERPROFILE" } else { "HOME" }, self.path("home"));
        String::from_utf8(command.output().unwrap().stderr).unwrap()
    }
}

#[test]
fn godot_is_found_on_the_path_by_its_name_with_or_without_its_ending() {
    let folder = Folder::with_godot("solid", "", "");
    let file = format!("my-godot{EXE_SUFFIX}");
    folder.put_program(&format!("bin/{file}"));
    for name in ["my-godot", &file] {
        let error = folder.error_of_godot(&format!("--godot {name}"));
        assert!(error.contains(&format!("{file} is not Godot")), "{error}");
    }
}

#[cfg(not(target_os = "macos"))]
#[test]
fn godot_is_found_where_it_was_downloaded() {
    let folder = Folder::with_godot("solid", "", "");
    let system = match std::env::consts::ARCH {
        _ if cfg!(windows) => "win64.exe",
        "aarch64" => "linux.arm64",
        _ => "linux.x86_64",
    };
    for version in ["4.98", "4.99"] {
        folder.put_program(&format!("home/Downloads/Godot_v{version}-stable_{system}"));
    }
    let error = folder.error_of_godot("");
    assert!(error.contains(&format!("Godot_v4.99-stable_{system} is not Godot")), "{error}");
}

#[test]
fn a_scene_names_its_program_in_one_way_for_every_system() {
    let folder = Folder::new();
    folder.put_program(&format!("build/game{EXE_SUFFIX}"));
    let scene = r#"Scene(version: 2, duration_sec: 1, actor: Game(command: ["build/game", "--version"]))"#;
    folder.write("game.ron", scene);
    folder.refuses("run game.ron --trust", &["never connected", env!("CARGO_PKG_VERSION")]);
}
