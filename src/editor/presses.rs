//! The presses of the input on show, as its lanes offer them for editing.

use super::{Document, Playback};
use crate::scene::{Channel, Condition, Hold, InputLine, SceneActor, TimedInput};
use std::collections::BTreeMap;
use std::ops::Range;

/// The starts of the names of a game's controls that are places or motions, and so have no presses.
const AMOUNTS: [&str; 5] = ["pointer_", "window_", "screen_mouse_", "mouse_x", "mouse_y"];

/// The starts of the names of a game's controls that are a device's own buttons.
const BUTTONS: [&str; 3] = ["key:", "mouse_button:", "pad_button:"];

/// One lane that can be edited.
pub(crate) struct PressLane {
    /// Where a new press goes.
    channel: Channel,
    pub holds: Vec<Hold>,
}

/// The script or the take, on the ticks that the run on show had it on.
pub(crate) struct Presses {
    input: TimedInput,
    /// Whether it was played in a game, where presses with the very same ticks come from one key.
    is_games_take: bool,
    /// The sticks of a game, by the action that each causes.
    sticks: Vec<(String, String)>,
    /// By the controls' names. A control that has yet to be pressed is among them.
    pub lanes: BTreeMap<String, PressLane>,
}

impl Presses {
    /// There are none while the run on show is not a replay of the script or a take.
    pub(super) fn of(document: &Document, playback: &Playback) -> Option<Self> {
        let abilities = playback.abilities();
        if !abilities.replays || abilities.grows {
            return None;
        }
        let (scene, run) = (&document.scene.edited, playback.run());
        let lines = playback.take(document).map_or(&scene.input, |take| &take.input);
        let input = TimedInput::new(lines, run.hz, &run.conditions.waits);
        let named = scene.actor.named_controls();
        let channels = |name: &str| match scene.actor.game() {
            Some(_) if AMOUNTS.iter().any(|start| name.starts_with(start)) => Vec::new(),
            Some(_) => vec![Channel::Named(name.into())],
            None => Channel::of_built_in(name, &named),
        };
        let lane = |name: &str| {
            let channels = channels(name);
            let holds = channels.iter().flat_map(|channel| input.holds(channel)).collect();
            Some((name.into(), PressLane { channel: channels.into_iter().next()?, holds }))
        };
        let of_game = document.game_info().into_iter().flat_map(|info| &info.actions);
        let of_mechanic = playback.controls().iter().flat_map(|control| control.lanes());
        let names = run.conditions.input.keys().chain(of_game).map(String::as_str).chain(of_mechanic);
        let is_games_take = scene.actor.game().is_some() && playback.take(document).is_some();
        let sticks = document.game_info().map(|info| info.sticks.clone()).unwrap_or_default();
        Some(Self { lanes: names.filter_map(lane).collect(), input, is_games_take, sticks })
    }

    /// A press, and all else that the same key, button or stick has left in the input. A game is given them all.
    fn with_its_kin(&self, hold: &Hold) -> Vec<Hold> {
        let is_button = |name: &str| BUTTONS.iter().any(|start| name.starts_with(start));
        let alike = self.lanes.iter().filter_map(|(name, lane)| {
            Some((name, lane.holds.iter().find(|other| other.ticks == hold.ticks)?))
        });
        let mut kin: Vec<_> = alike.collect();
        if !self.is_games_take && !kin.iter().any(|(name, _)| is_button(name)) {
            kin.retain(|(_, other)| *other == hold);
        }
        let sticks = self.sticks.iter().filter(|(action, _)| kin.iter().any(|(name, _)| *name == action));
        let sticks = sticks
            .map(|(_, stick)| Hold { channel: Channel::Named(stick.clone()), ..hold.clone() })
            .filter(|stick| self.input.changes_with(&stick.channel, hold));
        kin.iter().map(|(_, other)| (*other).clone()).chain(sticks).collect()
    }

    fn edited(&self, edit: impl FnOnce(&mut TimedInput)) -> Vec<InputLine> {
        let mut input = self.input.clone();
        edit(&mut input);
        input.into_lines()
    }

    /// The input with one more press in a lane.
    pub(super) fn with_added(&self, lane: &str, ticks: Range<usize>) -> Result<Vec<InputLine>, String> {
        let lane = self.lanes.get(lane).ok_or("that lane has no presses")?;
        let end = if lane.channel.is_tap() { ticks.start + 1 } else { ticks.end.max(ticks.start + 1) };
        Ok(self.edited(|input| input.fill(&lane.channel, ticks.start..end, 1.0)))
    }

    pub(super) fn with_moved(&self, hold: &Hold, ticks: Range<usize>) -> Vec<InputLine> {
        self.edited(|input| self.with_its_kin(hold).iter().for_each(|own| input.shift(own, ticks.clone())))
    }

    pub(super) fn without(&self, hold: &Hold) -> Vec<InputLine> {
        self.edited(|input| self.with_its_kin(hold).iter().for_each(|own| input.delete(own)))
    }

    /// The condition that ties a press to the place where the run on show has it.
    pub(super) fn place_of(&self, hold: &Hold, playback: &Playback) -> Result<Condition, String> {
        let tick = hold.ticks.start;
        Condition::of_place(playback.run(), self.input.tick_before(tick), tick).ok_or_else(|| {
            "That press cannot be tied, since the player is standing or has been in that place just before".into()
        })
    }

    pub(super) fn with_tie(&self, hold: &Hold, when: Option<Condition>) -> Vec<InputLine> {
        self.edited(|input| input.tie(hold, when))
    }
}
