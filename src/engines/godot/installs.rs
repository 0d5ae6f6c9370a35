//! Where each system's usual installs put Godot 4.

use super::OLDEST_VERSION;
use crate::engines::installs::Install;
use crate::folders::from_variable;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

const STEAM: &str = "Steam/steamapps/common/Godot Engine";

/// Every Godot that is installed or downloaded, the best first.
pub(super) fn installed() -> Vec<PathBuf> {
    let home = std::env::home_dir();
    let places = if cfg!(windows) {
        on_windows(home.as_deref())
    } else if cfg!(target_os = "macos") {
        on_macos(home.as_deref())
    } else {
        on_linux(home.as_deref())
    };
    best_first(&places)
}

/// The newest release first, then those whose names give no version, and last those that are too old.
fn best_first(places: &[Install]) -> Vec<PathBuf> {
    let mut paths: Vec<_> = places.iter().flat_map(Install::paths).collect();
    paths.sort_by_cached_key(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let version = name.strip_prefix("godot_v").and_then(|rest| rest.split('-').next()).unwrap_or("");
        let numbers: Vec<u32> = version.split('.').map_while(|part| part.parse().ok()).collect();
        let is_too_old = matches!(numbers[..], [major, minor, ..] if (major, minor) < OLDEST_VERSION);
        // The .NET build needs an SDK that a project in GDScript does without.
        (is_too_old, Reverse((name.contains("-stable"), numbers)), name.contains("mono"))
    });
    paths
}

/// Each of the patterns in a folder, if there is one.
fn under(folder: Option<&Path>, patterns: &[&str]) -> Vec<Install> {
    let install = |pattern: &&str| Some(Install { folder: folder?.into(), pattern: pattern.to_string() });
    patterns.iter().filter_map(install).collect()
}

/// A download from Godot's site in one of these folders or on the path: loose, or as its zip file unpacks.
fn downloads(home: Option<&Path>, more_folders: &[Option<PathBuf>], file: &str) -> Vec<Install> {
    let in_home =
        ["Downloads", "Desktop", "Documents", "Applications", ""].map(|name| Some(home?.join(name)));
    // These may have been moved or translated.
    let personal = [dirs::download_dir(), dirs::desktop_dir(), dirs::document_dir()];
    let path = std::env::var_os("PATH").unwrap_or_default();
    let on_path = std::env::split_paths(&path).filter(|folder| folder.is_absolute());
    let folders = in_home.iter().chain(&personal).chain(more_folders).flatten().cloned().chain(on_path);
    let patterns = [file, &format!("Godot*/{file}"), &format!("Godot*/Godot*/{file}")];
    folders.flat_map(|folder| under(Some(&folder), &patterns)).collect()
}

fn on_windows(home: Option<&Path>) -> Vec<Install> {
    let local = from_variable("LOCALAPPDATA");
    let folders = [
        local.as_ref().map(|local| local.join("Microsoft/WinGet/Packages")),
        local.as_ref().map(|local| local.join("Programs")),
        from_variable("ProgramFiles"),
        std::env::var("SystemDrive").ok().map(|drive| format!("{drive}\\").into()),
    ];
    // The ending leaves out the `_console.exe` that comes with each.
    let mut places = downloads(home, &folders, "Godot_v4*64.exe");
    let steam = format!("{STEAM}/godot.windows.opt.tools.64.exe");
    places.extend(under(from_variable("ProgramFiles(x86)").as_deref(), &[&steam]));
    places.extend(under(home, &["scoop/apps/godot/current/godot.exe"]));
    places
}

fn on_macos(home: Option<&Path>) -> Vec<Install> {
    let steam = format!("Library/Application Support/{STEAM}/Godot.app");
    let mut places = under(Some(Path::new("/Applications")), &["Godot*.app"]);
    places.extend(under(home, &["Applications/Godot*.app", &steam, "Downloads/Godot*.app"]));
    places
}

fn on_linux(home: Option<&Path>) -> Vec<Install> {
    let file = format!("Godot_v4*linux?{}", if cfg!(target_arch = "aarch64") { "arm64" } else { "x86_64" });
    let mut places = downloads(home, &[Some("/opt".into())], &file);
    let steam = format!("{STEAM}/godot.x11.opt.tools.64");
    // The program itself: under `flatpak run` it could not see the copy of the project in the temp folder.
    let flatpak = "flatpak/app/org.godotengine.Godot/current/active/files/bin/godot-bin";
    places.extend(under(dirs::data_dir().as_deref(), &[&steam, flatpak]));
    places.extend(under(Some(Path::new("/var/lib")), &[flatpak]));
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The files in a home folder that a system's search finds, the best first.
    fn found(search: fn(Option<&Path>) -> Vec<Install>, files: &[&str]) -> Vec<String> {
        let home = tempfile::tempdir().unwrap();
        for file in files.iter().map(|file| home.path().join(file)) {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "").unwrap();
        }
        let paths = best_first(&search(Some(home.path())));
        let in_home = paths.iter().filter_map(|path| path.strip_prefix(home.path()).ok());
        in_home.map(|path| path.to_string_lossy().replace('\\', "/")).collect()
    }

    #[test]
    fn on_windows_the_newest_release_comes_first_however_it_was_unpacked() {
        let wanted = [
            "Desktop/Godot_v4.10-stable_win64.exe",
            "Downloads/Godot_v4.10-stable_mono_win64/Godot_v4.10-stable_mono_win64/Godot_v4.10-stable_mono_win64.exe",
            "Downloads/Godot_v4.4.1-stable_win64 (1)/Godot_v4.4.1-stable_win64.exe",
            "Godot/Godot_v4.4-stable_win64.exe",
            "Downloads/Godot_v4.11-beta2_win64.exe",
            "scoop/apps/godot/current/godot.exe",
            "Downloads/Godot_v4.2.2-stable_win64.exe",
        ];
        let others = [
            "Desktop/Godot_v4.10-stable_win64_console.exe",
            "Downloads/Godot_v3.6-stable_win64.exe",
            "Downloads/Godot_v4.12-stable_win64.exe.zip",
        ];
        assert_eq!(found(on_windows, &[&wanted[..], &others].concat()), wanted);
    }

    #[test]
    fn on_macos_a_bundle_is_found() {
        assert_eq!(
            found(on_macos, &["Applications/Godot.app/Contents/MacOS/Godot"]),
            ["Applications/Godot.app"]
        );
    }
}
