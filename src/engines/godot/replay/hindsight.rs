//! Holding ticks back until later ones show what they were.
//!
//! A node is the player only if it goes on to answer the controls, and a long step is a teleport only if the next
//! is short again.

use crate::record::report::{Body, PlayerKind, Space, Step, TickReport, WorldChange};
use glam::Vec3;
use std::collections::VecDeque;

/// How long a node is followed with no answer before its first ticks are given up.
const PATIENCE_SEC: usize = 5;
/// A teleport is at least this long, in centimetres or pixels, and this many times the steps around it.
const LEAST_TELEPORT_CM: f32 = 50.0;
const LEAST_TELEPORT_PX: f32 = 12.0;
const TELEPORT_RATIO: f32 = 4.0;

/// A node that is followed, and that no report has introduced yet.
struct Newcomer {
    body: Body,
    kind: PlayerKind,
}

/// Turns the ticks of a run, as they come, into its reports.
pub(super) struct Hindsight {
    hz: usize,
    least_teleport: f32,
    /// Present until the node that is followed has answered.
    newcomer: Option<Newcomer>,
    /// The ticks that wait for its answer, each with the step that the body's own velocity would make.
    unanswered: VecDeque<(TickReport, f32)>,
    /// A tick whose step may be a teleport, and the length of that step.
    leap: Option<(TickReport, f32)>,
    /// The player's place after the last tick, and the length of the step to that.
    last: Option<(Vec3, f32)>,
    ready: VecDeque<TickReport>,
}

impl Hindsight {
    pub fn new(hz: u32) -> Self {
        Self {
            hz: hz as usize,
            least_teleport: 0.0,
            newcomer: None,
            unanswered: VecDeque::new(),
            leap: None,
            last: None,
            ready: VecDeque::new(),
        }
    }

    /// Starts on a node that may be the player, in a space of this kind.
    pub fn follow(&mut self, body: Body, kind: PlayerKind, space: Space) {
        self.give_up();
        self.least_teleport =
            if space.is_flat() { LEAST_TELEPORT_PX } else { LEAST_TELEPORT_CM / space.cm_per_unit };
        self.newcomer = Some(Newcomer { body, kind });
    }

    /// Whether the node that is followed has yet to answer.
    pub fn is_waiting(&self) -> bool {
        self.newcomer.is_some()
    }

    /// Takes the node that is followed as the player. `next` is the tick that is being put together.
    pub fn accept(&mut self, next: &mut TickReport) {
        let Some(Newcomer { body, kind }) = self.newcomer.take() else { return };
        self.settle_leap(0.0);
        self.last = Some((body.world_from_body.translation.into(), 0.0));
        let first = self.unanswered.front_mut().map_or(next, |(report, _)| report);
        first.world.push(WorldChange::Player(body, kind));
        for (report, own_step) in std::mem::take(&mut self.unanswered) {
            self.judge_step(report, own_step);
        }
    }

    /// Lets the ticks that wait for an answer go with no player.
    pub fn give_up(&mut self) {
        while !self.unanswered.is_empty() {
            self.give_up_oldest();
        }
        self.newcomer = None;
    }

    fn give_up_oldest(&mut self) {
        let Some((mut report, _)) = self.unanswered.pop_front() else { return };
        if let Some((newcomer, state)) = self.newcomer.as_mut().zip(report.player.take()) {
            newcomer.body.world_from_body = state.world_from_body;
        }
        report.casts.clear();
        self.judge_step(report, 0.0);
    }

    /// Takes in a tick, with the velocity that the player's body has for itself.
    pub fn add(&mut self, report: TickReport, own_velocity: Vec3) {
        let own_step = own_velocity.length() / self.hz as f32;
        if self.newcomer.is_none() {
            return self.judge_step(report, own_step);
        }
        self.unanswered.push_back((report, own_step));
        if self.unanswered.len() > PATIENCE_SEC * self.hz {
            self.give_up_oldest();
        }
    }

    fn judge_step(&mut self, report: TickReport, own_step: f32) {
        let place = report.player.map(|state| {
            let lag = if let Step::Motion { frame_lag } = state.step { frame_lag } else { Vec3::ZERO };
            (Vec3::from(state.world_from_body.translation), lag)
        });
        // A teleport by a frame is in the lag too, and a motion by frames is evened out by it.
        let step_from = |(before, _): (Vec3, f32)| place.map(|(now, lag)| (now - before + lag).length());
        let step = self.last.and_then(step_from).unwrap_or(0.0);
        self.settle_leap(step);
        let usual = own_step.max(self.last.map_or(0.0, |(_, step)| step));
        self.last = place.map(|(now, _)| (now, step));
        if step >= self.least_teleport && step > TELEPORT_RATIO * usual {
            self.leap = Some((report, step));
        } else {
            self.ready.push_back(report);
        }
    }

    /// Lets go of a tick that may have been a teleport, now that the next step is known.
    fn settle_leap(&mut self, next_step: f32) {
        let Some((mut report, step)) = self.leap.take() else { return };
        if let Some(state) = report.player.as_mut().filter(|_| step > TELEPORT_RATIO * next_step) {
            state.step = Step::Teleport;
        }
        self.ready.push_back(report);
    }

    /// Lets go of every tick, since no more will come.
    pub fn finish(&mut self) {
        self.give_up();
        self.settle_leap(0.0);
    }

    /// The next report that is known for what it is.
    pub fn next(&mut self) -> Option<TickReport> {
        self.ready.pop_front()
    }
}
