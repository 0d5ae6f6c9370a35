//! A player that its game reports as a point, in frames that need not come once a tick.

use super::builder::Row;
use super::player::PlayerTracker;
use super::{PlayerKind, PlayerState, RunBuilder, Step, TickReport};
use crate::record::Standing;
use glam::{Affine3A, Vec3};

/// What the last report that had a tick of its own said of such a player.
#[derive(Clone)]
pub(super) struct Sighting {
    time_sec: Option<f64>,
    state: PlayerState,
    /// The names of the player's signals that the game uses for its own.
    taken_names: Vec<String>,
}

fn position(state: &PlayerState) -> Vec3 {
    state.world_from_body.translation.into()
}

impl RunBuilder {
    /// Whether the game has given its player no body.
    pub(super) fn has_bare_player(&self) -> bool {
        !self.world.has_player_body
    }

    /// Writes the ticks between the last report and this one, with the player on its way from one place to the
    /// next. The report's own step is evened out, so that every tick has the speed that the game's clock gives.
    pub(super) fn write_held_ticks(&mut self, held_ticks: usize, report: &mut TickReport) {
        let is_moving = |state: &&mut PlayerState| matches!(state.step, Step::Motion { .. });
        let (Some(last), Some(state)) = (self.sighting.clone(), report.player.as_mut().filter(is_moving))
        else {
            return (0..held_ticks).for_each(|_| self.write_last());
        };
        let way = position(state) - position(&last.state);
        let share = way / (held_ticks + 1) as f32;
        let ticks_passed =
            report.time_sec.zip(last.time_sec).map(|(now, then)| (now - then) * f64::from(self.run().hz));
        let true_share = ticks_passed.filter(|ticks| *ticks > 0.01).map_or(share, |ticks| way / ticks as f32);
        state.step = Step::Motion { frame_lag: true_share - share };
        for tick in 1..=held_ticks {
            let world_from_body = Affine3A::from_translation(position(&last.state) + share * tick as f32);
            // Whichever end is off the floor holds for the way, so that no tick stands in the air.
            let footing =
                if last.state.footing == super::Footing::Floor { state.footing } else { last.state.footing };
            self.write_player_between(&PlayerState {
                world_from_body,
                step: state.step,
                footing,
                ..last.state
            });
        }
    }

    /// Writes the last report again, with the player in this state.
    fn write_player_between(&mut self, state: &PlayerState) {
        let mut between = TickReport::default();
        if let Some(player) = &mut self.player {
            player.follow(state, &mut between);
        }
        let taken_names = self.sighting.as_ref().map_or(&[][..], |last| &last.taken_names);
        between.signals.retain(|(name, _)| !taken_names.contains(name));
        let mut row = Row::default();
        // These names came with an earlier report, so they have room or were told of then.
        let _ = self.add_signals_and_states(&between, &mut row);
        self.widen_recorder();
        let _ = self.add_events(&between.events, Standing::Hashed);
        let _ = self.add_events(&between.unasked.events, Standing::Unasked);
        self.last.signals.retain(|(place, _)| row.signals.iter().all(|(new, _)| new != place));
        self.last.signals.extend(row.signals);
        self.last.states.retain(|(place, _)| row.states.iter().all(|(new, _)| new != place));
        self.last.states.extend(row.states);
        self.write_last();
    }

    /// Follows a player that may be new, or may have been out of sight.
    pub(super) fn follow_bare_player(&mut self, report: &mut TickReport) {
        let was_in_sight = self.sighting.take().is_some();
        let Some(state) = report.player else { return };
        let start = position(&state).as_dvec3();
        let new =
            || PlayerTracker::new(self.world.space, self.recorder.run().hz, PlayerKind::Character, start);
        let player = self.player.get_or_insert_with(new);
        if !was_in_sight {
            player.break_off(Some(start));
        }
        // The game has chosen its own signals, so those are plotted first and keep their names.
        let own = std::mem::take(&mut report.signals);
        player.follow(&state, report);
        let is_own = |(name, _): &mut (String, f64)| own.iter().any(|(taken, _)| taken == name);
        let taken_names = report.signals.extract_if(.., is_own).map(|(name, _)| name).collect();
        report.signals.splice(0..0, own);
        self.sighting = Some(Sighting { time_sec: report.time_sec, state, taken_names });
    }
}
