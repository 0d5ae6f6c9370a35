//! Placing a game's reports on ticks, by the game's own clock.

/// A report that is this late was slow, and the last one stands until it comes.
const HOLD_SEC: f64 = 0.1;
/// A longer gap is shortened to this, and a clock that goes back further than `HOLD_SEC` has restarted.
const MAX_GAP_SEC: f64 = 2.0;

/// Where a report falls among the ticks.
pub(super) enum Arrival {
    /// On the next tick, once the last report has been repeated for this many.
    After { held_ticks: usize },
    /// After a gap or a restart of the clock, which is filled with this many empty ticks.
    AfterGap { empty_ticks: usize, gap_sec: f64 },
    /// On a tick that is written already, as when a game runs faster than it said.
    Early,
}

/// A game's clock, as far as its reports have shown it.
#[derive(Default)]
pub(super) struct Clock {
    /// Its time at tick 0, in ticks. Absent until the first report.
    origin: Option<f64>,
}

impl Clock {
    /// Places a report of this time. One that is a tick early is let pass, since a real clock jitters.
    pub fn place(&mut self, time_sec: f64, next_tick: usize, hz: u32) -> Arrival {
        let hz = f64::from(hz);
        let next = next_tick as f64;
        let now = time_sec.clamp(-1e12, 1e12) * hz;
        let origin = *self.origin.get_or_insert(now - next);
        let missing = (now - origin - next).round();
        if missing.abs() > (HOLD_SEC * hz).max(2.0) {
            let empty_ticks = missing.clamp(0.0, MAX_GAP_SEC * hz);
            self.origin = Some(now - next - empty_ticks);
            Arrival::AfterGap { empty_ticks: empty_ticks as usize, gap_sec: missing / hz }
        } else if missing >= -1.0 {
            Arrival::After { held_ticks: missing as usize }
        } else {
            Arrival::Early
        }
    }
}
