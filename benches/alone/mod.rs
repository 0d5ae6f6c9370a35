//! Godot alone, which the benchmarks of a Godot project compare with.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

pub fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

fn copy_folder(from: &Path, to: &Path) -> std::io::Result<()> {
    std::fs::create_dir(to)?;
    for entry in from.read_dir()? {
        let (source, target) = entry.map(|entry| (entry.path(), to.join(entry.file_name())))?;
        if source.is_dir() { copy_folder(&source, &target)? } else { _ = std::fs::copy(source, target)? }
    }
    Ok(())
}

/// The Godot and the project that `GODOT` and `PROJECT` name.
pub struct Alone {
    pub project: PathBuf,
    /// What Godot plays alone, since it needs a cache in the project and writes where it likes.
    pub copy: PathBuf,
    godot: OsString,
    folder: tempfile::TempDir,
}

impl Alone {
    /// Copies the project and imports that. With no Godot it says so.
    pub fn from_environment() -> io::Result<Option<Self>> {
        let Some(godot) = std::env::var_os("GODOT") else {
            println!("Set GODOT to Godot 4's program.");
            return Ok(None);
        };
        let example = || concat!(env!("CARGO_MANIFEST_DIR"), "/examples/godot").into();
        let project = dunce::canonicalize(std::env::var_os("PROJECT").map_or_else(example, PathBuf::from))?;
        let folder = tempfile::tempdir()?;
        let alone = Self { copy: folder.path().join("alone"), project, godot, folder };
        copy_folder(&alone.project, &alone.copy)?;
        alone.run(&["--import"])?;
        Ok(Some(alone))
    }

    fn run(&self, arguments: &[&str]) -> io::Result<String> {
        let data = self.folder.path().join("data");
        let mut command = Command::new(&self.godot);
        command.arg("--headless").args(arguments).current_dir(&self.copy);
        let output = command.env("XDG_DATA_HOME", &data).env("APPDATA", &data).output()?;
        Ok(String::from_utf8_lossy(&output.stdout).into())
    }

    /// Plays this many ticks with no window, and returns what the game printed.
    pub fn play(&self, hz: u32, ticks: u32) -> io::Result<String> {
        self.run(&["--fixed-fps", &hz.to_string(), "--quit-after", &ticks.to_string()])
    }
}
