//! Curves that the user draws over the plots. They are kept as one variant, which a fit can aim for.

use super::{Document, KeptRun, VariantSource};
use crate::record::{MAX_SIGNAL, MAX_TICKS, Provenance, Run, Signal};

const NAME: &str = "Drawn curve";

/// Writes a stroke's times and values into a value for each tick. Where it doubles back, the later part stays.
fn draw_into(values: &mut Vec<f32>, stroke: &[[f64; 2]], hz: u32, end_sec: f64) {
    let last_tick = (end_sec * f64::from(hz)).ceil().min(MAX_TICKS as f64) - 1.0;
    for leg in stroke.windows(2) {
        let [from, to] = [leg[0], leg[1]].map(|[time_sec, value]| [time_sec * f64::from(hz), value]);
        let [first, last] = [from[0].min(to[0]).ceil().max(0.0), from[0].max(to[0]).floor().min(last_tick)];
        for tick in (first as usize..=last as usize).filter(|_| first <= last && from[0] != to[0]) {
            let share = (tick as f64 - from[0]) / (to[0] - from[0]);
            values.resize(values.len().max(tick + 1), f32::NAN);
            values[tick] = ((from[1] + share * (to[1] - from[1])) as f32).clamp(-MAX_SIGNAL, MAX_SIGNAL);
        }
    }
}

impl Document {
    /// Adds a stroke to the drawn curve of one of the signals on show, over whatever was drawn there.
    pub(in crate::editor) fn draw(
        &mut self,
        shown: &Run,
        signal: &Signal,
        stroke: &[[f64; 2]],
    ) -> Result<(), String> {
        let earlier = self.variants.iter().find_map(|variant| Some((variant.slot, variant.drawn_run()?)));
        let kept = earlier.map(|(_, run)| run);
        let hz = kept.map_or(shown.hz, |run| run.hz);
        let curves_of = |run: &Run| {
            run.catalog.signals.iter().cloned().zip((0..).map(|index| run.curve(index))).collect()
        };
        let mut curves: Vec<(Signal, Vec<f32>)> = kept.map(|run| curves_of(run)).unwrap_or_default();
        // What was drawn for another mechanic's signals has no plot to be seen in.
        curves.retain(|(drawn, _)| shown.catalog.signal(&drawn.name).is_some());
        let place = curves.iter().position(|(drawn, _)| drawn.name == signal.name).unwrap_or_else(|| {
            curves.push((signal.clone(), Vec::new()));
            curves.len() - 1
        });
        draw_into(&mut curves[place].1, stroke, hz, shown.duration_sec());
        if curves[place].1.is_empty() {
            return Ok(());
        }
        let source =
            VariantSource::Run(KeptRun::new(Run::of_curves(NAME, Provenance::Drawn, hz, &curves).into()));
        match earlier.map(|(slot, _)| slot) {
            Some(slot) => self.edit_variant(slot, |variant| {
                variant.source = source.clone();
                variant.placement = Default::default();
            }),
            None => _ = self.add_variant(NAME, source, None)?,
        }
        Ok(())
    }
}
