//! One of our signals, as a curve that has a value between the ticks too.

use crate::record::Run;
use crate::record::stats::range_of;

/// A change over one tick is a step, such as an impact makes, if it is this many times the larger change beside it,
const STEP_OVER_LARGER: f64 = 1.5;
/// this many times the smaller,
const STEP_OVER_SMALLER: f64 = 6.0;
/// and this share of the signal's range.
const STEP_SHARE: f64 = 0.05;

#[derive(Clone, Copy)]
struct Step {
    time_sec: f64,
    size: f64,
    /// The sum of the sizes of the steps before it.
    sum_before: f64,
}

/// A smooth curve and some sudden steps, which add up to the signal. A spline through a step would ring.
pub(super) struct Curve {
    hz: f64,
    /// For each tick. Where the signal has no value, it has the nearest earlier one, or else the first.
    smooth: Vec<f64>,
    has_value: Vec<bool>,
    steps: Vec<Step>,
    /// The distance from its lowest value to its highest.
    pub range: f64,
}

impl Curve {
    /// A run's signal by its name. If the run lacks that, the curve has no value anywhere.
    pub fn of(run: &Run, name: &str) -> Self {
        let values = run.catalog.signal(name).map(|signal| run.curve(signal)).unwrap_or_default();
        let mut last = values.iter().copied().find(|value| value.is_finite()).unwrap_or(0.0);
        let fill = |value: &f32| {
            last = if value.is_finite() { *value } else { last };
            f64::from(last)
        };
        let filled: Vec<_> = values.iter().map(fill).collect();
        let range = range_of(filled.iter().copied());
        let hz = f64::from(run.hz);
        let change =
            |tick: usize| filled.get(tick).filter(|_| tick > 0).map_or(0.0, |now| now - filled[tick - 1]);
        let mut steps = Vec::new();
        let mut sum = 0.0;
        let mut smooth = Vec::with_capacity(filled.len());
        for (tick, value) in filled.iter().enumerate() {
            let before = change(tick.saturating_sub(1));
            let [a, b] = [before.abs(), change(tick + 1).abs()];
            let least =
                (STEP_OVER_LARGER * a.max(b)).max(STEP_OVER_SMALLER * a.min(b)).max(STEP_SHARE * range);
            if change(tick).abs() > least {
                let size = change(tick) - before;
                steps.push(Step { time_sec: tick as f64 / hz, size, sum_before: sum });
                sum += size;
            }
            smooth.push(value - sum);
        }
        Self { hz, smooth, has_value: values.iter().map(|value| value.is_finite()).collect(), steps, range }
    }

    /// The time of its last tick.
    pub fn end_sec(&self) -> f64 {
        self.smooth.len().saturating_sub(1) as f64 / self.hz
    }

    pub fn tick_sec(&self) -> f64 {
        1.0 / self.hz
    }

    /// Its value on each tick.
    pub fn tick_values(&self) -> Vec<f64> {
        (0..self.smooth.len()).map(|tick| self.at(tick as f64 / self.hz, self.tick_sec())).collect()
    }

    /// Whether the signal has a value on the ticks around a time.
    pub fn covers(&self, time_sec: f64) -> bool {
        let ticks = time_sec * self.hz;
        let has_value = |tick: f64| tick >= 0.0 && self.has_value.get(tick as usize) == Some(&true);
        has_value((ticks + 1e-3).floor()) && has_value((ticks - 1e-3).ceil().max(0.0))
    }

    fn steps_from(&self, time_sec: f64) -> &[Step] {
        &self.steps[self.steps.partition_point(|step| step.time_sec < time_sec)..]
    }

    pub fn has_step_within(&self, [from_sec, to_sec]: [f64; 2]) -> bool {
        self.steps_from(from_sec).first().is_some_and(|step| step.time_sec <= to_sec)
    }

    /// Its value at a time. Each step is spread over the `ramp_sec` before it, so that a fit can feel its way there.
    pub fn at(&self, time_sec: f64, ramp_sec: f64) -> f64 {
        let ahead = self.steps_from(time_sec);
        let all = || self.steps.last().map_or(0.0, |last| last.sum_before + last.size);
        let passed = ahead.first().map_or_else(all, |next| next.sum_before);
        let shares = ahead.iter().map(|step| (step.size, 1.0 - (step.time_sec - time_sec) / ramp_sec));
        let begun: f64 = shares.take_while(|(_, share)| *share > 0.0).map(|(size, share)| size * share).sum();
        self.smooth_at(time_sec) + passed + begun
    }

    /// A Catmull-Rom spline. Straight lines between the ticks would flatten a quick wobble by several percent.
    fn smooth_at(&self, time_sec: f64) -> f64 {
        let Some(last) = self.smooth.len().checked_sub(1) else { return 0.0 };
        let ticks = (time_sec * self.hz).clamp(0.0, last as f64);
        let (tick, share) = (ticks as usize, ticks.fract());
        let [a, b, c, d] =
            [tick.saturating_sub(1), tick, tick + 1, tick + 2].map(|tick| self.smooth[tick.min(last)]);
        // The slope changes at a step, so a tick on its other side is made up from this side's.
        let is_step =
            |tick: usize| self.has_step_within([-0.5, 0.5].map(|half| (tick as f64 + half) / self.hz));
        let a = if is_step(tick) { 3.0 * (b - c) + d } else { a };
        let d = if is_step(tick + 1) { 2.0 * c - b } else { d };
        let bend = 2.0 * a - 5.0 * b + 4.0 * c - d + share * (3.0 * (b - c) + d - a);
        b + 0.5 * share * (c - a + share * bend)
    }
}
