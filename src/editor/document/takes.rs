//! What has been played by hand in one scene.

use crate::run::Take;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// How many takes a scene keeps. The oldest make way.
const MAX_TAKES: usize = 10;

/// A scene's takes, and which of them is replayed.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Takes {
    /// Oldest first.
    list: Vec<Arc<Take>>,
    /// A place in the list.
    in_use: usize,
}

impl Takes {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn in_use(&self) -> Option<&Take> {
        self.list.get(self.in_use).map(Arc::as_ref)
    }

    /// How many ticks each take has.
    #[cfg(test)]
    pub fn lengths(&self) -> Vec<usize> {
        self.list.iter().map(|take| take.ticks).collect()
    }

    pub(super) fn in_use_mut(&mut self) -> Option<&mut Take> {
        self.list.get_mut(self.in_use).map(Arc::make_mut)
    }

    /// These takes and then a new one, which is in use.
    pub(in crate::editor) fn with(&self, take: Take) -> Self {
        let kept = &self.list[self.list.len().saturating_sub(MAX_TAKES - 1)..];
        Self { list: kept.iter().cloned().chain([Arc::new(take)]).collect(), in_use: kept.len() }
    }
}
