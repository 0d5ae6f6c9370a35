//! Finding the file that a game names, without ever leaving the folder that the user has named.

use std::path::{Path, PathBuf};

/// The file in `top` that a path from a game means. An error reads on from the path, after "which".
///
/// A compiler names a file from where it ran, which may be another folder or another machine. So the longest end
/// of the path that `top` has is taken.
pub(super) fn within(top: &Path, named: &str) -> Result<PathBuf, String> {
    let all: Vec<_> = named.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let is_from_top =
        !named.starts_with(['/', '\\']) && all.iter().all(|part| *part != ".." && !part.contains(':'));
    let mut parts = Vec::new();
    for part in all {
        match part {
            ".." => _ = parts.pop(),
            // A drive, or the scheme of a URL.
            _ if part.contains(':') => parts.clear(),
            _ => parts.push(part),
        }
    }
    // A path from above the folder has that folder's name in it.
    let is_start = |start: &usize| !is_from_top || *start == 0 || top.ends_with(parts[start - 1]);
    let mut candidates =
        (0..parts.len()).filter(is_start).map(|start| top.join(parts[start..].iter().collect::<PathBuf>()));
    let found = candidates
        .find(|path| path.is_file())
        .ok_or_else(|| format!("is no file within {}", top.display()))?;
    let real = dunce::canonicalize(found).map_err(|error| format!("cannot be read: {error}"))?;
    match real.starts_with(top) {
        true => Ok(real),
        false => Err(format!("is a link to a file outside {}", top.display())),
    }
}
