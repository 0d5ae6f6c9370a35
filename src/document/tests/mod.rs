//! The workspace, driven by commands as the editor drives it.

mod files;
mod game;
mod replay;
mod times;

use super::*;
use crate::scene::Intent;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

const FRAME_SEC: f64 = 1.0 / 60.0;

impl Workspace {
    /// On carry-wall.
    fn for_test(recovery_folder: Option<&Path>) -> Self {
        let mut workspace = Self::new(Arc::new(|| ()), recovery_folder);
        workspace.run(Command::OpenAll(vec![Place::BuiltIn("carry-wall".into())]));
        workspace
    }

    /// One command as a gesture of its own, with its replay waited for.
    fn run(&mut self, command: Command) {
        self.apply(command);
        self.end_gesture();
        self.catch_up(Duration::from_secs(600));
    }

    fn type_line(&mut self, line: &str) {
        self.run(Command::Console(line.into()));
    }

    fn number(&self, name: &str) -> f64 {
        self.values.number(name).unwrap()
    }

    fn walk(&mut self, frames: usize, walk: [f64; 2]) {
        for _ in 0..frames {
            self.advance(FRAME_SEC, Intent { walk, ..Intent::default() });
        }
    }
}
