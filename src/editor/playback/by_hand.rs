//! Starting play by hand or a replay in the game's window, and keeping either up with the values.

use super::{Playback, Shown, sides};
use crate::cvar::Values;
use crate::editor::{Document, SceneGame};
use crate::run::{Plan, WindowKey};
use crate::scene::first_tick_from;
use std::sync::Arc;

impl Playback {
    /// Whether the values are being felt: by hand, or in the game's own window.
    pub fn is_being_felt(&self) -> bool {
        self.scene.hand.is_some() || self.is_watched()
    }

    /// How many ticks were replayed before the user took over, while they play by hand.
    pub fn hand_ticks(&self) -> Option<usize> {
        self.scene.hand_ticks()
    }

    pub fn is_watched(&self) -> bool {
        self.scene.is_watched()
    }

    /// Whether there is a variant to feel the current values against, in a scene that can swap them as it runs.
    pub fn has_sides(&self, document: &Document) -> bool {
        self.shown == Shown::Scene && document.abilities().takes_edits && sides::rival(document).is_some()
    }

    /// How many ticks come before the playhead. While a loop plays, that stands for the loop's start.
    fn ticks_before_here(&self) -> usize {
        match self.transport.loop_sec.filter(|_| self.transport.is_playing) {
            Some([start_sec, _]) => first_tick_from(start_sec, self.run().hz),
            None => self.ticks_to_playhead(),
        }
    }

    pub(super) fn ticks_to_playhead(&self) -> usize {
        if self.transport.time_sec > 0.0 { self.tick() + 1 } else { 0 }
    }

    /// The plan of the run on show, with each tied press at the time that it had there.
    fn as_played(&self, plan: &Plan) -> Result<Plan, String> {
        if self.awaits_results() && self.scene.hand.is_none() && plan.scene.conditions().next().is_some() {
            return Err("wait for the replay, which shows when the tied presses come".into());
        }
        Ok(plan.as_played(self.scene.waits()))
    }

    /// Hands the controls over after this many ticks of the input in use.
    pub(super) fn take_over(
        &mut self,
        ticks: usize,
        document: &Document,
        game: &SceneGame,
    ) -> Result<(), String> {
        let plan = self.scene.setup(document)?.plan()?;
        let mut plan = match ticks {
            0 if document.game_spec().is_some() => {
                document.empty_plan(self.felt_values(document), plan.hz)?
            }
            _ => Plan { ticks: ticks.min(plan.ticks), ..self.as_played(&plan)? },
        };
        // Play from before a moment may never come by it.
        if plan.ticks < plan.measure_tick() {
            Arc::make_mut(&mut plan.scene).measure_from_sec = None;
        }
        self.scene.take_over(plan, document, game.ready_runner()?)?;
        self.pass_on(document);
        Ok(())
    }

    /// Hands the controls over here, or at the same place again if the user has them.
    pub(in crate::editor) fn play_from_here(
        &mut self,
        document: &Document,
        game: &SceneGame,
    ) -> Result<(), String> {
        if self.scene.hand.as_mut().is_some_and(|hand| hand.try_again()) {
            return Ok(());
        }
        let ticks = self.scene.drop_hand().unwrap_or_else(|| self.ticks_before_here());
        self.take_over(if document.abilities().parks { ticks } else { 0 }, document, game)?;
        // In our own window the first key of the controls stands for the countdown.
        self.transport.is_playing = !self.scene.takes_keys();
        Ok(())
    }

    /// Plays the input in use in the game's own window: the loop if there is one, and else from the playhead.
    pub(in crate::editor) fn watch(&mut self, document: &Document, game: &SceneGame) -> Result<(), String> {
        let mut plan =
            self.scene.setup(document)?.with(document.trial.as_deref().unwrap_or_default())?.plan()?;
        plan = self.as_played(&plan)?;
        let loop_ticks = self.transport.loop_sec.map(|range| range.map(|sec| first_tick_from(sec, plan.hz)));
        let from_tick = match loop_ticks.filter(|[start, _]| *start < plan.ticks) {
            Some([start, end]) => {
                plan.ticks = end.min(plan.ticks);
                start
            }
            // A playhead that runs is nowhere in particular.
            None if self.transport.is_playing || self.tick() + 1 >= plan.ticks => plan.measure_tick(),
            None => self.ticks_to_playhead(),
        };
        self.scene.watch(plan, from_tick, loop_ticks.is_some(), document.values(), game.ready_runner()?);
        self.pass_on(document);
        Ok(())
    }

    pub(in crate::editor) fn stop_watching(&mut self) {
        self.scene.stop_watching();
    }

    /// The values that the user is to feel: the current ones, or the variant's while that is on.
    pub(super) fn felt_values(&self, document: &Document) -> Values {
        self.sides.variant_values(document).unwrap_or_else(|| document.values())
    }

    /// What is shown over the picture while the values are being felt.
    pub fn tag(&self, document: &Document) -> Option<String> {
        let again = self.scene.hand_ticks().filter(|ticks| *ticks > 0).map(|_| "F7 tries again".to_owned());
        let sides = self.sides.tag(document).filter(|_| self.has_sides(document));
        let parts: Vec<_> = sides.into_iter().chain(again).collect();
        (self.is_being_felt() && !parts.is_empty()).then(|| parts.join("  ·  "))
    }

    /// Passes the values and the tag on to whatever they are being felt in.
    pub(in crate::editor) fn pass_on(&mut self, document: &Document) {
        self.variant_values = self.sides.variant_values(document);
        if self.is_being_felt() {
            self.scene.remote.want(self.felt_values(document), self.tag(document).unwrap_or_default());
        }
    }

    /// Notes the values in which the sides differ, and that the game has not taken in mid-run.
    pub(in crate::editor) fn note_unswapped(&mut self, document: &Document) {
        if self.sides.is_blind() {
            let mut names = sides::sides_differ_in(document);
            names.retain(|name| self.start_up_cause(name).is_some());
            self.sides.unswapped.extend(names);
        }
    }

    /// Whether the window of a replay that loops has only just come up again.
    pub fn has_lap_just_begun(&self) -> bool {
        self.is_watched() && self.scene.remote.has_lap_just_begun()
    }

    /// Our own keys that have been pressed in the game's window since this was last called.
    pub(in crate::editor) fn take_window_keys(&self) -> Vec<WindowKey> {
        self.scene.remote.take_keys()
    }

    /// Why a change to a CVar has not reached all of the game, as the end of a sentence about it.
    pub fn start_up_cause(&self, name: &str) -> Option<String> {
        let watched = if self.is_watched() { self.scene.remote.start_up_only() } else { Vec::new() };
        let mut all = watched.iter().chain(&self.run().results.start_up_only);
        all.find(|own| own.cvar == name).map(|own| own.detail.clone())
    }
}
