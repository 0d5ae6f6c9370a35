//! A file that Godot imports, and the `.import` file that says where the result is.

use super::listing::Stamp;
use crate::text::{checksum, checksum_of_file, has_ending, read_text};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The endings of the files that Godot imports with no addon.
const IMPORTED_ENDINGS: [&str; 27] = [
    "png", "jpg", "jpeg", "svg", "webp", "bmp", "tga", "exr", "hdr", "wav", "ogg", "mp3", "glb", "gltf",
    "obj", "fbx", "blend", "dae", "escn", "ttf", "otf", "woff", "woff2", "ttc", "fnt", "csv", "glsl",
];
/// The size above which an asset is imported only if it is sure to be needed.
pub(super) const LARGE_BYTES: u64 = 8 << 20;
/// How much later than its result Godot may write a `.import` file, in one import.
const ONE_IMPORT: Duration = Duration::from_secs(2);

pub(super) fn has_importer(source: &Path) -> bool {
    has_ending(source, &IMPORTED_ENDINGS)
}

/// The path of an asset's `.import` file.
pub(super) fn import_file_of(source: &Path) -> PathBuf {
    source.with_added_extension("import")
}

/// An asset's `.import` file.
#[derive(Clone, Debug)]
pub(super) struct ImportFile {
    pub text: String,
    /// The folder that its `res://` paths start in: the project, or our own cache.
    pub root: PathBuf,
}

impl ImportFile {
    /// Reads the `.import` file of `source`, which is a path from `root`.
    pub fn read(root: &Path, source: &Path) -> Option<Self> {
        let (text, _) = read_text(&import_file_of(&root.join(source))).ok()?;
        Some(Self { text, root: root.into() })
    }

    fn setting(&self, key: &str) -> Option<&str> {
        self.text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='))
    }

    pub fn uid(&self) -> Option<&str> {
        Some(self.setting("uid")?.trim().trim_matches('"'))
    }

    /// What the import makes, as paths from the root. There is nothing if the file is kept as it is.
    pub fn results(&self) -> impl Iterator<Item = &str> {
        self.setting("dest_files")
            .unwrap_or_default()
            .split('"')
            .filter_map(|path| path.strip_prefix("res://"))
    }

    /// Whether the import's results exist. One is enough, since a platform's own texture format may be
    /// missing.
    pub fn has_results(&self) -> bool {
        self.results().next().is_none() || self.results().any(|path| self.root.join(path).is_file())
    }

    /// The file in which Godot notes the checksum of what it imported.
    fn checksum_file(&self, source: &Path, cache_name: &str) -> PathBuf {
        let path_sum = checksum(format!("res://{}", super::listing::godot_spelling(source)));
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        self.root.join(cache_name).join(format!("imported/{name}-{path_sum}.md5"))
    }

    /// Whether the source and its settings are as they were imported, where the files' times can tell.
    pub fn freshness(&self, source: &Path, stamp: Stamp, cache_name: &str) -> Freshness {
        let checksum_file = self.checksum_file(source, cache_name);
        let Some(imported) = Stamp::at(&checksum_file) else { return Freshness::Fresh };
        let settings = Stamp::at(&import_file_of(&self.root.join(source)));
        // Copying a project renews every time, which must not have all of its large art imported again.
        if stamp.bytes <= LARGE_BYTES
            && settings.is_some_and(|settings| settings.modified > imported.modified + ONE_IMPORT)
        {
            return Freshness::Stale;
        }
        if stamp.modified <= imported.modified {
            return Freshness::Fresh;
        }
        let noted = read_text(&checksum_file).unwrap_or_default().0;
        match checksum_of_file(&self.root.join(source)) {
            Ok(sum) if noted.contains(&format!("source_md5=\"{sum}\"")) => Freshness::FreshByChecksum,
            _ => Freshness::Stale,
        }
    }
}

/// Whether an asset's import is up to date.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Freshness {
    Fresh,
    /// It is fresh, but only reading the whole file could tell, so that is worth remembering.
    FreshByChecksum,
    Stale,
}
