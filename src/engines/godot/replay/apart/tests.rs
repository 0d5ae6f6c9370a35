use super::mirror::{Entry, Mirror, Tree};
use crate::job::Progress;
use proptest::prelude::*;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Something that a game does at a path of its sandbox.
#[derive(Clone, Debug)]
enum Deed {
    Write(String),
    MakeFolder,
    Remove,
    Rename(PathBuf),
    MakeReadOnly,
}

impl Deed {
    /// Does the deed at a path under `top`. It may well fail, as it would for a game.
    fn attempt(&self, top: &Path, path: &Path) -> std::io::Result<()> {
        let path = top.join(path);
        match self {
            Self::Write(text) => fs::write(path, text),
            Self::MakeFolder => fs::create_dir_all(path),
            Self::Remove => fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)),
            Self::Rename(to) => fs::rename(path, top.join(to)),
            Self::MakeReadOnly if path.is_file() => {
                let mut permissions = path.metadata()?.permissions();
                permissions.set_readonly(true);
                fs::set_permissions(path, permissions)
            }
            Self::MakeReadOnly => Ok(()),
        }
    }
}

fn any_path() -> impl Strategy<Value = PathBuf> {
    "(d/|d/e/)?(a|b|é c)|d|d/e".prop_map(PathBuf::from)
}

/// Files of one size and one time, as a fresh checkout has them, with their folders.
fn any_tree() -> impl Strategy<Value = Tree> {
    prop::collection::btree_map("(d/|d/e/)?(a|b|é c)", "[xy]", 0..6).prop_map(|files| {
        let folders = ["d", "d/e"].map(|path| (path.into(), Entry::Folder));
        files.iter().map(|(path, text)| (path.into(), Entry::text(text))).chain(folders).collect()
    })
}

fn any_deed() -> impl Strategy<Value = Deed> {
    prop_oneof![
        "[xz]{0,2}".prop_map(Deed::Write),
        Just(Deed::MakeFolder),
        Just(Deed::Remove),
        any_path().prop_map(Deed::Rename),
        Just(Deed::MakeReadOnly),
    ]
}

fn contents(top: &Path) -> Tree {
    let entry = |found: walkdir::DirEntry| {
        let text = fs::read_to_string(found.path());
        (
            found.path().strip_prefix(top).unwrap().into(),
            text.map_or(Entry::Folder, |text| Entry::text(&text)),
        )
    };
    walkdir::WalkDir::new(top).min_depth(1).into_iter().flatten().map(entry).collect::<BTreeMap<_, _>>()
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn a_folder_that_is_used_again_holds_nothing_of_the_last_game(
        rounds in prop::collection::vec((any_tree(), prop::collection::vec((any_path(), any_deed()), 0..8)), 1..3),
    ) {
        let top = tempfile::tempdir().unwrap();
        let mut mirror = Mirror::new(top.path().into()).unwrap();
        for (tree, deeds) in rounds {
            mirror.fill(&tree, &Progress::default()).unwrap();
            prop_assert_eq!(&contents(top.path()), &tree);
            for (path, deed) in &deeds {
                let _ = deed.attempt(top.path(), path);
            }
            mirror.undo_changes().unwrap();
            mirror.fill(&tree, &Progress::default()).unwrap();
            prop_assert_eq!(&contents(top.path()), &tree);
        }
    }
}
