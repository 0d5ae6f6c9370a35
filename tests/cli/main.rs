//! The binary, run as a user runs it.

mod bad_input;
mod clients;
mod commands;
mod conditions;
mod curves;
mod engines;
#[cfg(feature = "gui")]
mod film;
mod game_faults;
mod games;
mod godot;
mod godot_apart;
mod godot_checks;
mod godot_faults;
mod godot_live;
mod godot_measuring;
mod godot_names;
mod godot_opening;
mod godot_unasked;
mod godot_values;
mod godot_why;
mod hashes;
mod jumper;
mod junit;
mod link;
mod logs;
mod metrics;
mod moments;
mod names;
mod paths;
mod programs;
mod push;
mod recordings;
mod small_game;
mod source;
mod stand_in;
mod stand_in_game;
mod studies;
mod unreal_project;
#[cfg(windows)]
mod windows;
mod write_back;
mod writing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where in a [`Folder`] Feelbench keeps its own files.
const OWN_DATA: &str = if cfg!(windows) {
    "data/feelbench/data"
} else if cfg!(target_os = "macos") {
    "data/Library/Application Support/feelbench"
} else {
    "data/feelbench"
};

/// A folder to work in, with copies of the version-1 fixtures.
struct Folder(tempfile::TempDir);

struct Output {
    status: i32,
    out: String,
    err: String,
}

/// The numbers under a heading of a CSV file.
fn column(csv: &str, name: &str) -> Vec<f64> {
    let index = csv.lines().next().unwrap().split(',').position(|own| own == name).unwrap();
    csv.lines().skip(1).filter_map(|line| line.split(',').nth(index)?.parse().ok()).collect()
}

/// The files under one of the repository's folders, by their paths from it, without what Godot adds.
fn repository_files(folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&root).unwrap();
        let is_godots = name.starts_with(".godot") || name.extension().is_some_and(|ending| ending == "uid");
        if path.is_file() && !is_godots {
            files.insert(name.to_owned(), std::fs::read(&path).unwrap());
        }
    }
    files
}

impl Folder {
    fn new() -> Self {
        // Every test thus meets a path with a space and letters beyond ASCII.
        let folder = Self(tempfile::Builder::new().prefix("내 게임 ").tempdir().unwrap());
        for entry in
            std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1")).unwrap().flatten()
        {
            std::fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    /// Copies one of the repository's folders into a folder of this one, without Godot's cache.
    fn copy_in(&self, from: &str, to: &str) {
        for (name, bytes) in repository_files(from) {
            self.write(Path::new(to).join(name).to_str().unwrap(), bytes);
        }
    }

    /// Replaces a part of a file, which must have it.
    #[track_caller]
    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} has no {old}:\n{text}");
        self.write(name, text.replace(old, new));
    }

    /// Has a program keep its data, its cache and its temporary files in this folder.
    fn in_own_folders<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        std::fs::create_dir_all(self.path("temp")).unwrap();
        let folders: &[_] = if cfg!(windows) {
            &[("APPDATA", "data"), ("LOCALAPPDATA", "cache"), ("TMP", "temp")]
        } else if cfg!(target_os = "macos") {
            &[("HOME", "data"), ("TMPDIR", "temp")]
        } else {
            &[("XDG_DATA_HOME", "data"), ("XDG_CACHE_HOME", "cache"), ("TMPDIR", "temp")]
        };
        command.envs(folders.iter().map(|(variable, name)| (variable, self.path(name))))
    }

    /// With no display. `line` is split at spaces.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_feelbench"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        self.in_own_folders(&mut command).env("RUST_BACKTRACE", "1");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    fn run(&self, line: &str) -> Output {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    fn ok(&self, line: &str) -> String {
        let output = self.run(line);
        assert_eq!(output.status, 0, "{line}: {}", output.err);
        output.out
    }

    #[track_caller]
    fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    /// Exit 2, nothing on standard output, and each of `words` in the message.
    #[track_caller]
    fn refuses(&self, line: &str, words: &[&str]) {
        let Output { status, out, err } = self.run(line);
        assert_eq!((status, &*out), (2, ""), "{line}: {err}");
        assert!(words.iter().all(|word| err.contains(word)), "{line}: {err}");
    }
}
