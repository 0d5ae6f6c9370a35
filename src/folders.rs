//! Where the system keeps programs' data, and Feelbench's own folders there.

use std::path::PathBuf;

/// The folder that an environment variable names, if that is a whole path.
pub(crate) fn from_variable(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute())
}

/// The folder of what the editor keeps, which the command line shares.
///
/// `dirs` ignores Windows' variables, by which a test or a portable install moves the folder.
pub(crate) fn own_data() -> Option<PathBuf> {
    if cfg!(windows) {
        Some(from_variable("APPDATA").or_else(dirs::data_dir)?.join("feelbench").join("data"))
    } else {
        Some(dirs::data_dir()?.join("feelbench"))
    }
}

/// The folder of what can be made again.
pub(crate) fn own_cache() -> Option<PathBuf> {
    let moved = from_variable("LOCALAPPDATA").filter(|_| cfg!(windows));
    Some(moved.or_else(dirs::cache_dir)?.join("feelbench"))
}
