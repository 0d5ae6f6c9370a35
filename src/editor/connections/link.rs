//! A game that is linked over our own protocol.

use crate::cvar::{CVarId, Value, Values};
use crate::editor::effect::{Effect, Effects};
use crate::editor::{Document, Notice};
use crate::game::Admission;
use crate::game::live::{CVarSync, LinkServer, LinkState, Purpose};
use crate::job::Waker;
use crate::record::Tone;
use crate::record::report::RunBuilder;
use std::collections::BTreeSet;

/// The most edits at once that get a marker each. More are a new preset, and get one between them.
const MAX_MARKERS: usize = 4;
const MAX_LOG_LINES: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LinkCommand {
    Listen {
        address: String,
        admission: Admission,
    },
    StopListening,
    /// Sends the open preset to a game that it was not made for.
    SendPreset,
    /// Makes the game take every value of ours.
    Push,
    /// Takes the game's values where they differ.
    Pull,
}

pub(crate) struct LiveLink {
    /// The server, while we listen.
    pub server: Option<LinkServer>,
    /// The game's CVars while we do not listen, so that an edit made meanwhile still reaches it.
    idle_cvars: CVarSync,
    /// The last few things that were said of the link, oldest first.
    pub log: Vec<Notice>,
    /// Whether the game is sent nothing, because the open preset is another game's.
    pub is_held_back: bool,
    /// The CVars that have changed in this gesture, and are not yet marked on the timeline.
    unmarked: BTreeSet<CVarId>,
    wake: Waker,
}

impl LiveLink {
    pub(super) fn new(wake: &Waker) -> Self {
        Self {
            server: None,
            idle_cvars: CVarSync::default(),
            log: Vec::new(),
            is_held_back: false,
            unmarked: BTreeSet::new(),
            wake: wake.clone(),
        }
    }

    pub fn is_linked(&self) -> bool {
        self.server.as_ref().is_some_and(|server| server.state == LinkState::Linked)
    }

    /// The server, once a game has come to it.
    pub(super) fn joined(&self) -> Option<&LinkServer> {
        self.server.as_ref().filter(|server| server.state != LinkState::Awaited)
    }

    /// The game's CVars, unless it has gone.
    pub(in crate::editor) fn cvars(&self) -> Option<&CVarSync> {
        let server = self
            .server
            .as_ref()
            .filter(|server| !self.is_held_back && !matches!(server.state, LinkState::Gone(_)));
        server.map(|server| &server.cvars)
    }

    /// The game's values, where they are not ours.
    pub fn differences(&self, values: &Values) -> Vec<(CVarId, Value)> {
        self.server.as_ref().map(|server| server.cvars.differences(values)).unwrap_or_default()
    }

    pub(in crate::editor) fn apply(
        &mut self,
        command: LinkCommand,
        values: &Values,
        effects: &mut Effects,
    ) -> Result<(), String> {
        match command {
            LinkCommand::Listen { address, admission } => {
                self.stop_listening();
                let mut server = LinkServer::listen(&address, admission, Purpose::Editor, self.wake.clone())?;
                server.cvars = std::mem::take(&mut self.idle_cvars);
                effects.say(Tone::Info, format!("Listening on {}. Start the game", server.address()));
                self.server = Some(server);
            }
            LinkCommand::StopListening => {
                self.stop_listening();
                effects.say(Tone::Info, "Nothing listens now. The game keeps the values that it has");
            }
            LinkCommand::SendPreset => effects.push(Effect::GivePresetToGame),
            LinkCommand::Push => {
                if let Some(server) = &mut self.server {
                    server.cvars.insist();
                }
            }
            LinkCommand::Pull => effects.push(Effect::SetValues(self.differences(values))),
        }
        Ok(())
    }

    fn stop_listening(&mut self) {
        if let Some(mut server) = self.server.take() {
            server.cvars.expect_anew();
            *self = Self { idle_cvars: server.cvars, ..Self::new(&self.wake) };
        }
    }

    pub(super) fn note_edit(&mut self, before: &Values, now: &Values) {
        let Some(server) = self.server.as_mut().filter(|_| !self.is_held_back) else { return };
        server.reconcile(now);
        if before.has_same_registry(now) {
            self.unmarked.extend(server.cvars.ids().filter(|id| before.get(*id) != now.get(*id)));
        } else {
            self.unmarked.clear();
        }
    }

    /// The texts of the timeline's markers for the gesture that has just ended.
    pub(in crate::editor) fn take_markers(&mut self, values: &Values) -> Vec<String> {
        let edited = std::mem::take(&mut self.unmarked);
        if edited.len() > MAX_MARKERS {
            return vec![format!("{} values changed", edited.len())];
        }
        edited
            .into_iter()
            .map(|id| format!("{} set to {}", values.registry().get(id).name, values.get(id)))
            .collect()
    }

    /// Says something of the link, and keeps it in the log.
    pub(in crate::editor) fn report(&mut self, tone: Tone, text: String, effects: &mut Effects) {
        effects.say(tone, &text);
        self.log.drain(..(self.log.len() + 1).saturating_sub(MAX_LOG_LINES));
        self.log.push(Notice { tone, text });
    }

    /// Takes in what the game has sent, and writes its frames to `linked`.
    pub(in crate::editor) fn poll(
        &mut self,
        linked: &mut Option<RunBuilder>,
        document: &Document,
        effects: &mut Effects,
    ) {
        let Some(server) = &mut self.server else { return };
        let generation = |linked: &Option<RunBuilder>| linked.as_ref().map(|linked| linked.generation);
        let before = generation(linked);
        let was_awaited = server.state == LinkState::Awaited;
        let news = server.poll(linked);
        for (tone, text) in news.notices {
            self.report(tone, text, effects);
        }
        // A game that only comes back does not pull the user away from what they are looking at.
        if news.has_joined && (was_awaited || before != generation(linked)) {
            effects.push(Effect::ShowLinked);
        }
        let Some(game) = linked.as_ref().map(RunBuilder::game_name).filter(|_| self.joined().is_some())
        else {
            return;
        };
        let owner = document.game_of_preset().filter(|owner| *owner != game);
        let was_held_back = std::mem::replace(&mut self.is_held_back, owner.is_some());
        match owner {
            // A game that tries again and again is asked about once.
            Some(owner) if !was_held_back || before != generation(linked) => {
                effects.push(Effect::AskToSendPreset { game: game.into(), owner: owner.into() })
            }
            None if news.has_declared || was_held_back => effects.push(Effect::DeclareLinkedCVars),
            _ => {}
        }
    }

    /// Settles the game's values with a preset that has just taken in its CVars, with these warnings.
    pub(in crate::editor) fn settle_declared(
        &mut self,
        values: &Values,
        warnings: &[String],
        effects: &mut Effects,
    ) {
        if !warnings.is_empty() {
            let first = warnings[..warnings.len().min(3)].join("; ");
            self.report(Tone::Caution, format!("Of the game's CVars: {first}"), effects);
        }
        let offered = self.server.as_mut().map(|server| server.reconcile(values)).unwrap_or_default();
        if let Some(server) = &mut self.server {
            server.release_game();
        }
        if !offered.is_empty() {
            let names: Vec<_> =
                offered.iter().take(20).map(|(id, _)| values.registry().get(*id).short_name()).collect();
            let names = crate::text::excerpt(&names.join(", "));
            self.report(
                Tone::Info,
                format!("Took the game's {names}. Undo gives it the preset's instead"),
                effects,
            );
            effects.push(Effect::SetValues(offered));
        }
    }
}
