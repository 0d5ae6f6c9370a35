//! Links to games that run by themselves: over our own protocol, and through Unreal's Remote Control.

mod link;
mod unreal;

pub(crate) use link::LinkCommand;
pub(crate) use unreal::Transfer;

use crate::cvar::{CVarId, Values};
use crate::game::live::{LinkState, SyncStatus};
use crate::job::Waker;
use link::LiveLink;
use unreal::UnrealLink;

pub(crate) struct Connections {
    pub link: LiveLink,
    pub unreal: UnrealLink,
}

impl Connections {
    pub(super) fn new(wake: &Waker) -> Self {
        Self { link: LiveLink::new(wake), unreal: UnrealLink::new(wake) }
    }

    /// Whether there is a game to say anything of our values.
    pub fn has_sync_status(&self) -> bool {
        self.link.joined().is_some() || self.unreal.cvars.ids().next().is_some()
    }

    /// What a linked game, or else Unreal, has made of a CVar's value.
    pub fn status(&self, id: CVarId, values: &Values) -> Option<SyncStatus> {
        let Some(server) = self.link.joined() else { return self.unreal.status(id, values) };
        // What a game that has gone once held says nothing.
        let is_gone = matches!(server.state, LinkState::Gone(_));
        server.cvars.status(id, values).filter(|status| *status == SyncStatus::Waiting || !is_gone)
    }

    /// Passes on a change of the preset's values.
    pub(super) fn note_edit(&mut self, before: &Values, now: &Values) {
        self.link.note_edit(before, now);
        self.unreal.note_edit(now);
    }
}
