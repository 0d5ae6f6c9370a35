//! What is as it was left when the editor opens again. egui itself keeps the panels' sizes.

use super::focus::Focus;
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

impl Remembered {
    /// What was open, and can be opened again.
    pub fn last_open(&self) -> Vec<Place> {
        let places =
            [&self.scene, &self.preset].into_iter().flatten().filter(|place| place.can_be_reopened());
        let recording = self.recording.iter().filter(|path| path.is_file()).map(|path| Place::file(path));
        places.cloned().chain(recording).collect()
    }
}
