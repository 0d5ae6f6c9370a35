//! The playhead.

use crate::record::Run;

/// A frame longer than this, as after sleep, counts as this long.
pub(super) const MAX_FRAME_SEC: f64 = 0.25;

/// A move of the playhead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TransportCommand {
    Play,
    Pause,
    /// Pauses at this time.
    Seek(f64),
    /// Pauses this many ticks on, or back.
    Step(isize),
    Restart,
    SetSpeed(f64),
    SetLoop(Option<[f64; 2]>),
}

/// Where the playhead is, and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transport {
    pub time_sec: f64,
    pub is_playing: bool,
    pub speed: f64,
    /// The stretch that repeats, where that is not the whole run.
    pub loop_sec: Option<[f64; 2]>,
}

impl Default for Transport {
    fn default() -> Self {
        Self { time_sec: 0.0, is_playing: true, speed: 1.0, loop_sec: None }
    }
}

impl Transport {
    pub(super) fn apply(&mut self, command: TransportCommand, run: &Run) {
        let mut pause_at = |tick: usize| {
            self.time_sec = run.time_sec(tick.min(run.ticks.saturating_sub(1)));
            self.is_playing = false;
        };
        match command {
            TransportCommand::Play => self.is_playing = true,
            TransportCommand::Pause => self.is_playing = false,
            TransportCommand::Seek(time_sec) => pause_at((time_sec * f64::from(run.hz)).round() as usize),
            TransportCommand::Step(ticks) => {
                let tick = run.tick_at(self.time_sec).saturating_add_signed(ticks);
                self.apply(TransportCommand::Seek(run.time_sec(tick)), run);
            }
            TransportCommand::Restart => self.time_sec = self.loop_sec.map_or(0.0, |[start, _]| start),
            TransportCommand::SetSpeed(speed) => self.speed = speed,
            TransportCommand::SetLoop(range) => {
                self.loop_sec = range.map(|[a, b]| [a.min(b).max(0.0), a.max(b)]).filter(|[a, b]| b > a);
            }
        }
    }

    /// The scene time that passes in a frame.
    pub(super) fn elapsed_sec(&self, frame_sec: f64) -> f64 {
        if self.is_playing { frame_sec.min(MAX_FRAME_SEC) * self.speed } else { 0.0 }
    }

    pub(super) fn advance(&mut self, frame_sec: f64, duration_sec: f64) {
        if !self.is_playing {
            return;
        }
        let within_run = self.loop_sec.filter(|[start, _]| *start < duration_sec);
        let [start, end] = within_run.unwrap_or([0.0, duration_sec]);
        self.time_sec += self.elapsed_sec(frame_sec);
        if !(start..end.min(duration_sec)).contains(&self.time_sec) {
            self.time_sec = start;
        }
    }
}
