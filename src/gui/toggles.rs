//! The user's choices of what to show.

use serde::{Deserialize, Serialize};

/// Things that are shown or hidden by name, where the user's choice differs from the default.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(transparent)]
pub(super) struct Toggles(std::collections::BTreeMap<String, bool>);

impl Toggles {
    pub fn is_on(&self, name: &str, at_first: bool) -> bool {
        self.0.get(name).copied().unwrap_or(at_first)
    }

    pub fn set(&mut self, name: &str, is_on: bool) {
        self.0.insert(name.to_owned(), is_on);
    }
}
