//! What has been played by hand in one scene.

use crate::run::Take;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// How many takes a scene keeps. The oldest make way.
const MAX_TAKES: usize = 10;

/// A scene's takes, oldest first. The newest is the one in use.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(transparent)]
pub(crate) struct Takes(Vec<Arc<Take>>);

impl Takes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn in_use(&self) -> Option<&Take> {
        self.0.last().map(Arc::as_ref)
    }

    /// How many ticks each take has.
    #[cfg(test)]
    pub fn lengths(&self) -> Vec<usize> {
        self.0.iter().map(|take| take.ticks).collect()
    }

    pub(super) fn in_use_mut(&mut self) -> Option<&mut Take> {
        self.0.last_mut().map(Arc::make_mut)
    }

    /// These takes, and then a new one.
    pub(in crate::editor) fn with(&self, take: Take) -> Self {
        let kept = &self.0[self.0.len().saturating_sub(MAX_TAKES - 1)..];
        Self(kept.iter().cloned().chain([Arc::new(take)]).collect())
    }
}
