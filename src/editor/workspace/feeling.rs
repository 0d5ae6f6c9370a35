//! Routing the commands about takes, moments and feeling the values.

use super::Workspace;
use crate::cvar::CVarId;
use crate::editor::document::Input;
use crate::editor::effect::Effects;
use crate::editor::playback::sides_differ_in;
use crate::editor::presses::Presses;
use crate::editor::{Command, HandCommand, RunSource, TakeCommand, TransportCommand};
use crate::record::Tone;
use crate::run::WindowKey;
use crate::scene::{Moment, first_tick_from};

impl Workspace {
    pub(super) fn input(&self) -> Input {
        if self.playback.take(&self.document).is_some() { Input::Take } else { Input::Script }
    }

    /// The moment of the script or the take that is being replayed, if it has one.
    pub fn moment(&self) -> Option<Moment> {
        let abilities = self.playback.abilities();
        self.document
            .moment(self.playback.take(&self.document))
            .filter(|_| abilities.replays && !abilities.grows)
    }

    fn presses_to_edit(&self) -> Result<&Presses, String> {
        self.presses.as_ref().ok_or_else(|| "only the input of a script or a take can be edited".into())
    }

    pub(super) fn route_take(&mut self, command: TakeCommand, effects: &mut Effects) -> Result<(), String> {
        let lines = match command {
            TakeCommand::Use(place) => {
                self.document.use_take(place);
                self.playback.show(RunSource::Take, &self.document, &self.game)?;
                self.loop_over_moment();
                return Ok(());
            }
            TakeCommand::Rename(place, name) => return self.document.rename_take(place, &name),
            TakeCommand::Remove(place) => {
                effects.say(
                    Tone::Info,
                    format!("{} is removed. Undo brings it back", self.document.takes.name(place)),
                );
                self.document.remove_take(place);
                return Ok(());
            }
            TakeCommand::Trim => {
                let run = self.playback.run();
                let end_sec = run.time_sec(self.playback.tick() + 1);
                effects.say(Tone::Info, format!("The take now ends at {end_sec:.2} s. Undo takes that back"));
                return self.document.trim_take(end_sec, run.hz, &run.conditions.waits);
            }
            TakeCommand::SetChecks(checks) => return self.document.set_take_checks(checks),
            TakeCommand::SetMoment(range) => return self.set_moment(range, effects),
            TakeCommand::AddPress(lane, ticks) => self.presses_to_edit()?.with_added(&lane, ticks)?,
            TakeCommand::MovePress(hold, ticks) => self.presses_to_edit()?.with_moved(&hold, ticks),
            TakeCommand::DeletePress(hold) => self.presses_to_edit()?.without(&hold),
            TakeCommand::TiePress(hold) if hold.when.is_some() => {
                self.presses_to_edit()?.with_tie(&hold, None)
            }
            TakeCommand::TiePress(hold) => {
                let when = self.presses_to_edit()?.place_of(&hold, &self.playback)?;
                effects.say(Tone::Good, format!("The press now comes when {when}"));
                self.presses_to_edit()?.with_tie(&hold, Some(when))
            }
        };
        self.document.set_lines(self.input(), lines)
    }

    fn set_moment(&mut self, range: Option<[f64; 2]>, effects: &mut Effects) -> Result<(), String> {
        let run = self.playback.run();
        let whole = self.playback.take(&self.document).map(|take| take.duration_sec());
        let whole_sec = whole.unwrap_or(self.document.scene.edited.duration_sec);
        let on_tick = |sec: f64| run.time_sec(first_tick_from(sec, run.hz)).min(whole_sec);
        let moment = range.map(|[from, to]| Moment { from_sec: on_tick(from), to_sec: on_tick(to) });
        if moment.is_some_and(|moment| moment.to_sec <= moment.from_sec) {
            return Err("a moment needs at least one tick".into());
        }
        self.document.set_moment(self.input(), moment)?;
        self.loop_over_moment();
        let text = match moment {
            Some(Moment { from_sec, .. }) if self.document.abilities().takes_edits => {
                format!("Edits now apply from {from_sec:.2} s, and the metrics are those of the moment")
            }
            Some(_) => "The metrics are now those of the moment. This game takes its values from 0 s".into(),
            None => "Edits apply from 0 s again".into(),
        };
        effects.say(Tone::Info, text);
        Ok(())
    }

    /// Has the playhead keep to the moment, or else to the whole run.
    pub(super) fn loop_over_moment(&mut self) {
        let range = self.moment().map(|moment| [moment.from_sec, moment.to_sec]);
        self.playback.move_playhead(TransportCommand::SetLoop(range));
        if range.is_some() {
            self.playback.move_playhead(TransportCommand::Restart);
        }
    }

    pub(super) fn route_hand(&mut self, command: HandCommand, effects: &mut Effects) -> Result<(), String> {
        // Only a try from a later place is dropped for the next. Play from 0 s may be a long recording.
        if command == HandCommand::PlayFromHere && self.playback.hand_ticks() == Some(0) {
            return self.play_from_start();
        }
        let (document, game, playback) = (&self.document, &self.game, &mut self.playback);
        let mut verdict = None;
        match command {
            HandCommand::PlayFromHere => {
                playback.play_from_here(document, game)?;
                let text = match playback.abilities().takes_keys {
                    true => "It is yours from here, and goes on at your first key",
                    false => {
                        "Play in the game's window, which opens once it has got here. The next tries wait, minimised"
                    }
                };
                effects.say(Tone::Info, text);
            }
            HandCommand::Watch if playback.is_watched() => playback.stop_watching(),
            HandCommand::Watch => playback.watch(document, game)?,
            HandCommand::StartWith(id) => return self.start_with(id, effects),
            HandCommand::SwapSides | HandCommand::Blind if !playback.has_sides(document) => {
                return Err(
                    "there is nothing to swap with. Keep the values as a variant first, with B".into()
                );
            }
            HandCommand::SwapSides => playback.sides.swap(),
            HandCommand::Blind if playback.sides.is_blind() => verdict = playback.sides.stop(document),
            HandCommand::Blind if sides_differ_in(document).is_empty() => {
                return Err("the variant has the current values. Change one first".into());
            }
            HandCommand::Blind => {
                if !playback.is_being_felt() {
                    playback.play_from_here(document, game)?;
                }
                playback.sides.start_blind();
            }
            HandCommand::PickSide => verdict = playback.sides.pick(document),
        }
        verdict.into_iter().for_each(|verdict| effects.say(Tone::Info, verdict));
        self.playback.pass_on(&self.document);
        Ok(())
    }

    /// Keeps what has been played by hand as a take, and hands the controls over at 0 s.
    pub(super) fn play_from_start(&mut self) -> Result<(), String> {
        self.end_hand();
        self.playback.transport.time_sec = 0.0;
        self.playback.show(RunSource::Hand, &self.document, &self.game)
    }

    /// Has whatever is on show start again, with a CVar's current value from 0 s.
    fn start_with(&mut self, id: CVarId, effects: &mut Effects) -> Result<(), String> {
        if self.playback.hand_ticks().is_some() {
            return self.play_from_start();
        }
        self.document.start_with(self.input(), id)?;
        let name = &self.document.registry().get(id).name;
        effects.say(Tone::Info, format!("The game now starts with this value of {name}"));
        if self.playback.is_watched() { self.playback.watch(&self.document, &self.game) } else { Ok(()) }
    }

    /// Does what has been asked for in the game's window, and puts the current values back on once that has gone.
    pub(super) fn hear_window(&mut self) {
        for key in self.playback.take_window_keys() {
            let command = match key {
                WindowKey::Again => HandCommand::PlayFromHere,
                WindowKey::Swap => HandCommand::SwapSides,
                WindowKey::Pick => HandCommand::PickSide,
                WindowKey::Close => continue,
            };
            if self.playback.is_being_felt() {
                self.apply(Command::Hand(command));
            }
        }
        self.playback.note_unswapped(&self.document);
        let is_felt = self.playback.is_being_felt();
        if std::mem::replace(&mut self.was_felt, is_felt) && !is_felt {
            if let Some(verdict) = self.playback.sides.stop(&self.document).map(String::from) {
                self.say(Tone::Info, verdict);
            }
            self.is_edited = true;
        }
    }
}
