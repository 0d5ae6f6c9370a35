//! What is as it was left when the editor opens again. egui itself keeps the panels' sizes.

use super::request::Focus;
use super::timeline::{Arrangement, Lanes};
use super::viewport::{Camera, Layers};
use crate::editor::Place;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

pub(super) const KEY: &str = "editor";

/// Every field has a default, so what an older release stored still reads.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Remembered {
    pub scene: Option<Place>,
    pub preset: Option<Place>,
    /// The recording that was on show, or that of the game that was.
    pub recording: Option<PathBuf>,
    pub recent: Vec<PathBuf>,
    pub focus: Focus,
    pub camera: Option<Camera>,
    pub layers: Layers,
    pub lanes: Lanes,
    pub arrangement: Arrangement,
    pub console_history: Vec<String>,
    pub addresses: super::panels::game::Addresses,
}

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
