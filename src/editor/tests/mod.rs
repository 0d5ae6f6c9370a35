//! The workspace, driven by commands as the editor drives it.

mod files;
mod grid;
mod kept;
mod launched;
mod linked;
mod logs;
mod moments;
mod recordings;
mod replay;
mod sides;
mod times;
mod variants;

use super::*;
use crate::job::UNTIL_DONE;
use crate::scene::Intent;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

const FRAME_SEC: f64 = 1.0 / 60.0;

pub(crate) fn fixture(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1").join(name)
}

impl Workspace {
    /// On carry-wall.
    pub fn for_test(recovery_folder: Option<&Path>) -> Self {
        let mut workspace = Self::new(crate::mechanics::Library::new(), Arc::new(|| ()), recovery_folder);
        workspace.run(Command::OpenAll(vec![Place::BuiltIn("carry-wall".into())]));
        workspace
    }

    /// One command as a gesture of its own, with its replay waited for.
    pub fn run(&mut self, command: Command) {
        self.apply(command);
        self.end_gesture();
        self.catch_up(UNTIL_DONE);
    }

    pub fn type_line(&mut self, line: &str) {
        self.run(Command::Console(line.into()));
    }

    fn open_built_in(&mut self, name: &str) {
        self.run(Command::Open(Place::BuiltIn(name.into())));
    }

    fn vary(&mut self, command: VariantCommand) {
        self.run(Command::Variant(command));
    }

    pub fn save_as(&mut self, subject: Subject, path: &Path) {
        self.run(Command::AskPath(PathPurpose::Save(subject)));
        self.run(Command::Answer(Answer::Path(path.into())));
    }

    /// Waits until a linked game has sent this many frames.
    fn until_ticks(&mut self, ticks: usize) {
        crate::link::tests::until(|| {
            self.advance(FRAME_SEC, Intent::default());
            self.playback.linked.as_ref().is_some_and(|stream| stream.run().ticks >= ticks)
        });
    }

    /// Plays by hand from the playhead, and goes on to watch the take.
    fn play_take(&mut self, frames: usize) {
        self.run(Command::Show(RunSource::Hand));
        self.walk(frames, [1.0, 0.0]);
        self.run(Command::Show(RunSource::Take));
    }

    /// The text in the status bar.
    pub fn said(&self) -> &str {
        self.notice.as_ref().map_or("", |notice| &notice.text)
    }

    pub fn kept_takes(&self, scene: &Place) -> document::Takes {
        self.document.loose_work().takes.remove(scene).unwrap_or_default()
    }

    pub fn number(&self, name: &str) -> f64 {
        self.values.number(name).unwrap()
    }

    fn walk(&mut self, frames: usize, walk: [f64; 2]) {
        for _ in 0..frames {
            self.advance(FRAME_SEC, Intent { walk, ..Intent::default() });
        }
    }
}
