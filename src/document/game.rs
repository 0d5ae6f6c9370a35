//! A game that is linked: its CVars in the open preset, and its stream in the player.

use super::{Input, Workspace};
use crate::cvar::{CVarId, Value, Values};
use crate::engines::Standing;
use crate::link::host::{GameCVars, Host, MAX_CVARS, Presence, Purpose};
use crate::record::Tone;
use std::collections::BTreeSet;

/// More edits than this at once are a new preset, and get one marker.
const MAX_MARKERS: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum GameCommand {
    Listen {
        address: String,
        token: String,
    },
    StopListening,
    /// Makes the game take every value of ours.
    Push,
    /// Takes the game's values where they differ.
    Pull,
    ClearRecording,
}

#[derive(Default)]
pub(crate) struct GameLink {
    /// Present while we listen.
    pub host: Option<Host>,
    /// Kept while we do not, so that an edit made meanwhile still reaches the game.
    shelved: GameCVars,
    /// The last few things that were said of the link, oldest first.
    pub log: Vec<super::Notice>,
    /// Changed in this gesture, and not yet marked on the timeline.
    unmarked: BTreeSet<CVarId>,
}

impl GameLink {
    pub fn is_linked(&self) -> bool {
        self.host.as_ref().is_some_and(|host| host.presence == Presence::Linked)
    }
}

impl Workspace {
    pub(super) fn command_game(&mut self, command: GameCommand) -> Result<(), String> {
        match command {
            GameCommand::Listen { address, token } => {
                self.stop_listening();
                let mut host = Host::listen(&address, &token, Purpose::Editor, self.wake.clone())?;
                host.cvars = std::mem::take(&mut self.game.shelved);
                self.say(Tone::Info, format!("Listening on {}. Start the game", host.address()));
                self.game.host = Some(host);
            }
            GameCommand::StopListening => {
                self.stop_listening();
                self.say(Tone::Info, "Nothing listens now. The game keeps the values that it has");
            }
            GameCommand::Push => self.game.host.iter_mut().for_each(|host| host.cvars.insist()),
            GameCommand::Pull => self.document.set(self.game_differences())?,
            GameCommand::ClearRecording => self.player.clear_game(),
        }
        Ok(())
    }

    fn stop_listening(&mut self) {
        if let Some(mut host) = self.game.host.take() {
            host.cvars.expect_anew();
            self.game = GameLink { shelved: host.cvars, ..GameLink::default() };
        }
    }

    /// Whether rows say what a game has made of them.
    pub fn has_standings(&self) -> bool {
        self.game.host.as_ref().is_some_and(|host| host.presence != Presence::Awaited)
            || !self.unreal.sent.is_empty()
    }

    /// The game's values, where they are not ours.
    pub fn game_differences(&self) -> Vec<(CVarId, Value)> {
        self.game.host.as_ref().map(|host| host.cvars.differences(&self.preset_values)).unwrap_or_default()
    }

    /// What a linked game, or else Unreal, has made of a CVar's value.
    pub fn standing(&self, id: CVarId) -> Option<Standing> {
        match self.game.host.as_ref().filter(|host| host.presence != Presence::Awaited) {
            // What a game that has gone once held says nothing.
            Some(host) => host.cvars.standing(id, &self.preset_values).filter(|standing| {
                *standing == Standing::Waiting || !matches!(host.presence, Presence::Gone(_))
            }),
            None => self.unreal.standing(id, &self.preset_values),
        }
    }

    pub(super) fn tell_game(&mut self, before: &Values) {
        let Some(host) = &mut self.game.host else { return };
        host.reconcile(&self.preset_values);
        if before.has_same_registry(&self.preset_values) {
            let is_changed = |id: &CVarId| before.get(*id) != self.preset_values.get(*id);
            self.game.unmarked.extend(host.cvars.ids().filter(is_changed));
        } else {
            self.game.unmarked.clear();
        }
    }

    pub(super) fn mark_edits(&mut self) {
        let (edited, values) = (std::mem::take(&mut self.game.unmarked), &self.preset_values);
        let Some(stream) = &mut self.player.game else { return };
        if edited.len() > MAX_MARKERS {
            return stream.mark_edit(&format!("{} values changed", edited.len()));
        }
        for id in edited {
            stream.mark_edit(&format!("{} set to {}", values.registry().get(id).name, values.get(id)));
        }
    }

    fn log_game(&mut self, tone: Tone, text: String) {
        self.say(tone, text);
        self.game.log.drain(..self.game.log.len().saturating_sub(19));
        self.game.log.extend(self.notice.clone());
    }

    /// Takes in what the game has sent. Nothing that this leads to reads or writes a file.
    pub fn hear_game(&mut self) {
        let Some(host) = &mut self.game.host else { return };
        let generation = self.player.game.as_ref().map(|stream| stream.generation);
        let was_awaited = host.presence == Presence::Awaited;
        let news = host.poll(&mut self.player.game);
        news.notices.into_iter().for_each(|(tone, text)| self.log_game(tone, text));
        // A game that only comes back does not pull the user away from what they are looking at.
        let is_new = generation != self.player.game.as_ref().map(|stream| stream.generation);
        if news.has_joined && (is_new || was_awaited) {
            let _ = self.player.use_input(Input::Game, &mut self.document);
            self.refresh_values();
        }
        if news.has_declared {
            self.take_declarations();
        }
        if self.player.is_live() && self.player.game.as_ref().is_some_and(|stream| stream.is_full()) {
            self.player.clear_game();
            self.log_game(Tone::Info, "The game's recording was full, and has started afresh".into());
        }
    }

    fn take_declarations(&mut self) {
        let declared = self.game.host.as_ref().map(|host| host.cvars.declarations()).unwrap_or_default();
        if self.document.preset.saved.unfiled().count() > 2 * MAX_CVARS {
            self.log_game(Tone::Caution, "This preset can take no more games' CVars; start a new one".into());
        } else if let warnings @ [_, ..] = &self.document.declare(&declared)[..] {
            self.log_game(
                Tone::Caution,
                format!("Of the game's CVars: {}", warnings[..warnings.len().min(3)].join("; ")),
            );
        }
        let values = self.document.preset.values();
        let offered = self.game.host.as_mut().map(|host| host.reconcile(&values)).unwrap_or_default();
        if !offered.is_empty() {
            let names: Vec<_> =
                offered.iter().take(20).map(|(id, _)| values.registry().get(*id).short_name()).collect();
            let text = format!(
                "Took the game's {}. Undo gives it the preset's instead",
                crate::text::excerpt(&names.join(", "))
            );
            self.document.end_gesture();
            if self.document.set(offered).is_ok() {
                self.log_game(Tone::Info, text);
            }
            self.document.end_gesture();
        }
        self.refresh_values();
    }
}
