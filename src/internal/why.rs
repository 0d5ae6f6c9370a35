//! The editor on a game's lines and pictures, for the benchmarks.

use super::BenchEditor;
use crate::editor::{Command, Frame, Side, TraceState, TransportCommand, VariantCommand};

impl BenchEditor {
    pub fn seek(&mut self, time_sec: f64) {
        self.editor.workspace.apply(Command::Transport(TransportCommand::Seek(time_sec)));
    }

    /// Sets whether the lines at the playhead are read first, as they are for the Source view.
    pub fn look_at_lines(&mut self, is_looking: bool) {
        self.editor.workspace.playback.are_lines_shown = is_looking;
    }

    pub fn wait_for_lines_at_playhead(&mut self) {
        self.editor.workspace.end_gesture();
        self.until(|own| !matches!(own.editor.workspace.playback.trace_state(), TraceState::Awaited(_)));
    }

    /// Returns once the run on show has been traced to its end.
    pub fn wait_for_lines(&mut self) {
        self.wait_for_lines_at_playhead();
        self.until(|own| !matches!(own.editor.workspace.playback.trace_state(), TraceState::Near(_)));
        assert!(matches!(self.editor.workspace.playback.trace_state(), TraceState::Ready));
    }

    /// Shows the Source view and the Game view, with a variant beside, and repeats a stretch.
    pub fn show_source_and_game(&mut self, loop_sec: [f64; 2]) {
        self.editor.workspace.apply(Command::Variant(VariantCommand::KeepShown));
        self.editor.workspace.apply(Command::Transport(TransportCommand::SetLoop(Some(loop_sec))));
        self.editor.show_source_and_game();
        self.seek(loop_sec[0]);
    }

    /// Shows frames until the game has drawn its pictures at the playhead.
    pub fn wait_for_pictures(&mut self) {
        self.frame();
        while self.editor.workspace.playback.progress().is_some()
            || !self.editor.workspace.has_pictures_at_playhead()
        {
            std::thread::sleep(std::time::Duration::from_millis(16));
            self.frame();
        }
        let workspace = &self.editor.workspace;
        if let Frame::Missing(cause) = workspace.pictures.frame(Side::Current, &workspace.playback) {
            panic!("{cause}");
        }
    }

    pub fn is_drawing(&self) -> bool {
        self.editor.workspace.pictures.is_drawing()
    }

    /// The memory of the run on show, of its lines, and of the pictures.
    pub fn game_bytes(&self) -> [usize; 3] {
        let workspace = &self.editor.workspace;
        [workspace.playback.run().bytes(), workspace.playback.run().trace.bytes(), workspace.pictures.bytes()]
    }
}
