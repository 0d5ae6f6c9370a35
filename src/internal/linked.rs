//! The editor with a game linked to it, for the benchmarks.

use super::BenchEditor;
use crate::editor::{Answer, Command, LinkCommand, TransportCommand};
use crate::game::live::SyncStatus;

impl BenchEditor {
    /// Listens on a free loopback port, and returns its address.
    pub fn listen(&mut self) -> String {
        let workspace = &mut self.editor.workspace;
        workspace
            .apply(Command::Link(LinkCommand::Listen { address: "0".into(), admission: Default::default() }));
        workspace.connections.link.server.as_ref().expect("a port is free").address().to_string()
    }

    /// Takes in what the game has sent, and returns the ticks and the bytes of its recording.
    pub fn hear(&mut self) -> (usize, usize) {
        self.editor.workspace.hear_link();
        let run = self.editor.workspace.playback.linked.as_ref().map(|linked| linked.run());
        run.map_or((0, 0), |run| (run.ticks, run.bytes()))
    }

    pub fn type_line(&mut self, line: String) {
        self.editor.workspace.apply(Command::Console(line));
    }

    /// Opens a game's scene, agrees to launch it, and waits for its first run.
    pub fn open_game(&mut self, path: &std::path::Path) {
        self.open(path);
        self.editor.workspace.apply(Command::Answer(Answer::Yes));
        self.editor.workspace.catch_up(crate::job::UNTIL_DONE);
        // From here on a frame waits for nothing, as in a window.
        self.editor.platform = crate::gui::Platform::Desktop { folder: None };
    }

    /// Takes in the replay of the last edit, once it is ready.
    pub fn wait_for_replay(&mut self) {
        self.editor.workspace.end_gesture();
        self.until(|own| !own.editor.workspace.playback.awaits_results());
    }

    /// The value of a CVar in the run on show.
    pub fn replayed_value(&self, name: &str) -> Option<f64> {
        self.editor.workspace.playback.run().conditions.cvar(name)?.at(0).number()
    }

    pub fn replayed_hz(&self) -> u32 {
        self.editor.workspace.playback.run().hz
    }

    /// The name and value of the first CVar of the run on show that takes fractions.
    pub fn first_float(&self) -> Option<(String, f64)> {
        let cvars = &self.editor.workspace.playback.run().conditions.cvars;
        let cvar = cvars.iter().find(|cvar| matches!(cvar.default, crate::cvar::Value::Float(_)))?;
        Some((cvar.name.clone(), cvar.default.number()?))
    }

    pub fn is_confirmed(&self, name: &str) -> bool {
        let workspace = &self.editor.workspace;
        workspace
            .values
            .registry()
            .find(name)
            .and_then(|id| workspace.connections.status(id, &workspace.preset_values))
            == Some(SyncStatus::Confirmed)
    }

    /// Pauses, with all that was recorded in view.
    pub fn show_all(&mut self) {
        self.editor.workspace.apply(Command::Transport(TransportCommand::Pause));
        self.editor.fit_timeline();
    }
}
