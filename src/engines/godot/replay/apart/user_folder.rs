//! What a run finds in `user://`, and what it reads of that.

use super::listing::{Listing, godot_spelling};
use super::mirror::{Entry, Keeper, Mirror, Tree, has_been_read, long_ago};
use super::snapshot::within_budget;
use super::stand_ins::stand_in;
use crate::scene::{UserFile, UserFiles};
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// The variable that tells Godot where every game's user folder is, a custom one too.
pub(super) const DATA_VARIABLE: &str = if cfg!(windows) {
    "APPDATA"
} else if cfg!(target_os = "macos") {
    "HOME"
} else {
    "XDG_DATA_HOME"
};
/// The folders in `user://` where Godot keeps compiled shaders, to start a window sooner.
pub(super) const SHADER_FOLDERS: [&str; 2] = ["shader_cache", "vulkan"];
/// The other folders that Godot writes in `user://`. A game does not read them.
const LOG_FOLDERS: [&str; 2] = ["logs", "objectdb_snapshots"];
/// How much is copied of the files that no script names, such as screenshots. The rest are stand-ins.
const UNNAMED_BUDGET_BYTES: u64 = 64 << 20;

/// Returns the folder that Godot keeps user folders under when we do not set [`DATA_VARIABLE`].
pub(super) fn real_data_folder() -> Option<PathBuf> {
    crate::folders::from_variable(DATA_VARIABLE).or_else(if cfg!(target_os = "macos") {
        dirs::home_dir
    } else {
        dirs::data_dir
    })
}

/// Captures a real user folder as it is now. A file that `is_needed` is copied whatever its size.
pub(super) fn capture(
    folder: &Path,
    is_needed: impl Fn(&Path) -> bool,
    mut keeper: Keeper,
) -> io::Result<Tree> {
    let belongs_to_game =
        |path: &Path| !SHADER_FOLDERS.iter().chain(&LOG_FOLDERS).any(|name| path == Path::new(name));
    let listing = Listing::of(folder, belongs_to_game)?;
    let mut tree: Tree = listing.folders.into_iter().map(|path| (path, Entry::Folder)).collect();
    let (named, unnamed): (Vec<_>, _) = listing.files.into_iter().partition(|(path, _)| is_needed(path));
    let [fitting, left_out] = within_budget(unnamed, UNNAMED_BUDGET_BYTES);
    for (path, listed) in named.into_iter().chain(fitting) {
        tree.insert(path, keeper.keep(&listed)?);
    }
    tree.extend(left_out.into_iter().map(|(path, _)| (path, stand_in())));
    Ok(tree)
}

/// Turns the user files that a scene stores into a tree.
pub(super) fn tree_of(files: &UserFiles) -> Tree {
    let entry = |file: &UserFile| match file.path.strip_suffix('/') {
        Some(folder) => (folder.into(), Entry::Folder),
        None => {
            let modified = file
                .modified_sec
                .map_or(long_ago(), |sec| SystemTime::UNIX_EPOCH + Duration::from_secs(sec.into()));
            (
                file.path.as_str().into(),
                Entry::Bytes { bytes: file.bytes().unwrap_or_default().into(), modified },
            )
        }
    };
    files.iter().map(entry).collect()
}

/// Turns a tree into user files for a scene to store. A file that was not `read` is stored empty.
pub(super) fn files_of(tree: &Tree, read: &BTreeSet<PathBuf>) -> io::Result<UserFiles> {
    let mut files = Vec::new();
    for (path, entry) in tree {
        let name = godot_spelling(path);
        let is_read = read.contains(path);
        files.push(match entry {
            Entry::Folder => UserFile::folder(&name),
            Entry::Bytes { bytes, modified } if is_read => UserFile::new(name, bytes, *modified),
            Entry::CopyOf { file, modified } if is_read => {
                UserFile::new(name, &std::fs::read(file)?, *modified)
            }
            Entry::Bytes { modified, .. } | Entry::CopyOf { modified, .. } => {
                UserFile::new(name, &[], *modified)
            }
        });
    }
    Ok(files.into())
}

/// Whether a game may have read a file that was put in a mirror. One that it has changed or removed counts.
pub(super) fn may_have_read(mirror: &Mirror, path: &Path) -> bool {
    let metadata = mirror.folder.join(path).metadata();
    !metadata.is_ok_and(|now| mirror.is_unchanged(path, &now) && !has_been_read(&now))
}
