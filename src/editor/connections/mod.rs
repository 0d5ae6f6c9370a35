//! Links to running games: over our own protocol, through Unreal's Remote Control, and to the one that
//! the open scene launches.

mod game;
mod launcher;
mod unreal;

pub(crate) use game::GameCommand;
pub(crate) use launcher::{LaunchState, LaunchedGame, Launcher};
pub(crate) use unreal::Transfer;

use crate::cvar::{CVarId, Values};
use crate::job::Waker;
use crate::remote::{LinkState, SyncStatus};
use game::GameLink;
use unreal::UnrealLink;

pub(crate) struct Connections {
    pub game: GameLink,
    pub unreal: UnrealLink,
    pub launcher: Launcher,
}

impl Connections {
    pub(super) fn new(folder: Option<&std::path::Path>, wake: &Waker) -> Self {
        Self {
            game: GameLink::new(wake),
            unreal: UnrealLink::new(wake),
            launcher: Launcher::new(folder, wake),
        }
    }

    /// Whether there is a game to say anything of our values.
    pub fn has_sync_status(&self) -> bool {
        self.game.joined().is_some() || self.unreal.cvars.ids().next().is_some()
    }

    /// What a linked game, or else Unreal, has made of a CVar's value.
    pub fn status(&self, id: CVarId, values: &Values) -> Option<SyncStatus> {
        let Some(server) = self.game.joined() else { return self.unreal.status(id, values) };
        // What a game that has gone once held says nothing.
        let is_gone = matches!(server.state, LinkState::Gone(_));
        server.cvars.status(id, values).filter(|status| *status == SyncStatus::Waiting || !is_gone)
    }

    /// Passes on a change of the preset's values.
    pub(super) fn note_edit(&mut self, before: &Values, now: &Values) {
        self.game.note_edit(before, now);
        self.unreal.note_edit(now);
    }
}
