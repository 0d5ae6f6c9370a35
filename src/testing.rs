//! What the tests of several modules share.

#[path = "../tests/cli/stand_in_game.rs"]
#[cfg(feature = "gui")]
pub(crate) mod stand_in_game;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run. `PROPTEST_CASES` asks for more.
pub(crate) fn seeded(cases: u32) -> Config {
    let asked = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok());
    Config {
        cases: asked.unwrap_or(cases),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 300,
        max_global_rejects: u32::MAX,
        ..Config::default()
    }
}

/// The built-in CVars, made once for all tests.
pub(crate) fn registry() -> &'static std::sync::Arc<crate::cvar::Registry> {
    static LIBRARY: std::sync::LazyLock<crate::mechanics::Library> =
        std::sync::LazyLock::new(crate::mechanics::Library::new);
    LIBRARY.registry()
}

/// A copy of the files in one of the repository's folders, without hidden ones such as an engine's cache.
#[cfg(feature = "gui")]
pub(crate) fn copy_of(folder: &str) -> tempfile::TempDir {
    let from = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let copy = tempfile::tempdir().unwrap();
    let entries = walkdir::WalkDir::new(&from)
        .into_iter()
        .filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    for file in entries.flatten().filter(|entry| entry.path().is_file()) {
        let to = copy.path().join(file.path().strip_prefix(&from).unwrap());
        std::fs::create_dir_all(to.parent().unwrap()).unwrap();
        std::fs::copy(file.path(), to).unwrap();
    }
    copy
}
