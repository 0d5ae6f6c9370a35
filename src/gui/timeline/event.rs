//! Fitting the timeline to one event.

use super::Timeline;
use crate::editor::{Playback, TransportCommand};
use crate::record::{Fold, Prominence, Run};

/// How much is shown before the event, so that the approach is seen too.
const LEAD_IN_SEC: f64 = 0.25;
/// The least and the most that is shown after it.
const AFTER_SEC: [f64; 2] = [0.6, 3.0];
/// A signal has died away once it stays under this share of its peak.
const DIED_AWAY: f32 = 0.01;

/// How long after an event the featured plots take to die away. The next event of its kind ends that too.
fn aftermath_sec(run: &Run, event: &Fold) -> f64 {
    let start = event.first.tick;
    let kind = &run.rule(&event.first.why).kind;
    let later = &run.folds[run.folds.partition_point(|fold| fold.first.tick <= start)..];
    let next = later.iter().find(|fold| run.rule(&fold.first.why).kind == *kind).map(|fold| fold.first.tick);
    let end = next.unwrap_or(run.ticks).min(run.tick_at(run.time_sec(start) + AFTER_SEC[1]));
    let featured = run.catalog.plots.iter().filter(|plot| plot.prominence == Prominence::Featured);
    let last_lively_tick = |signal: &usize| {
        let track = &run.signals[*signal];
        let (low, high) = track.extremes(start..end)?;
        let least = DIED_AWAY * high.max(-low);
        (start..end).rfind(|tick| track.get(*tick).is_some_and(|value| value.abs() > least))
    };
    let last = featured.flat_map(|plot| &plot.signals).filter_map(last_lively_tick).max();
    run.time_sec(last.unwrap_or(start) - start).max(AFTER_SEC[0])
}

impl Timeline {
    /// Zooms to an event, or back to the whole run if it is there already. Returns what makes the playhead follow.
    pub fn fit_event(&mut self, playback: &Playback, event: &Fold) -> Vec<TransportCommand> {
        let run = playback.run();
        let transport = playback.transport;
        if std::mem::take(&mut self.is_on_event) && transport.loop_sec.is_some() && self.zoomed_sec.is_some()
        {
            self.fit();
            return vec![TransportCommand::SetLoop(None)];
        }
        let at_sec = run.time_sec(event.first.tick);
        let stretch =
            [(at_sec - LEAD_IN_SEC).max(0.0), (at_sec + aftermath_sec(run, event)).min(run.duration_sec())];
        self.zoomed_sec = Some(stretch);
        self.last_playhead_sec = transport.time_sec;
        self.is_on_event = true;
        let mut commands = vec![TransportCommand::SetLoop(Some(stretch))];
        if !transport.is_playing {
            commands.push(TransportCommand::Seek(at_sec));
        }
        commands
    }
}
