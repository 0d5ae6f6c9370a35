//! The large files that a snapshot leaves out, and bringing one in once a game is seen to read it.

use super::listing::{Listed, Stamp};
use super::mirror::{Entry, Keeper, Mirror, Tree};
use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

/// Returns the entry that replaces a file which is left out. It is not empty, so that the drive notes a read.
pub(super) fn stand_in() -> Entry {
    Entry::text("Feelbench has left this large file out of its copy of the project.\n")
}

/// A snapshot's files, some of which are stand-ins.
#[derive(Debug)]
pub(super) struct Contents {
    pub tree: Arc<Tree>,
    /// The real file of each path that has had a stand-in.
    left_out: BTreeMap<PathBuf, Listed>,
    keeper: Keeper,
}

impl Contents {
    pub fn new(mut tree: Tree, left_out: BTreeMap<PathBuf, Listed>, keeper: Keeper) -> Self {
        let entry = stand_in();
        tree.extend(left_out.keys().map(|path| (path.clone(), entry.clone())));
        Self { tree: Arc::new(tree), left_out, keeper }
    }

    /// Brings in each file whose stand-in a game has read in `mirror`, and returns the first of them.
    pub fn add_those_read(&mut self, mirror: &Mirror) -> io::Result<Option<PathBuf>> {
        let entry = stand_in();
        let mut first = None;
        for (path, listed) in self.left_out.iter().filter(|(path, _)| mirror.holds_and_was_read(path, &entry))
        {
            if self.tree.get(path) == Some(&entry) {
                if Stamp::at(&listed.path) != Some(listed.stamp) {
                    let file = listed.path.display();
                    return Err(io::Error::other(format!("{file} has changed since the game was launched")));
                }
                Arc::make_mut(&mut self.tree).insert(path.clone(), self.keeper.keep(listed)?);
            }
            first.get_or_insert(listed.path.clone());
        }
        Ok(first)
    }
}
