//! Runs that hold curves and nothing else, such as those that the user draws.

use super::{Catalog, Conditions, Detail, Plot, Provenance, Recorder, Run, Signal};

impl Run {
    /// A run of some signals, each with its value on every tick from the first. NaN is no value.
    pub fn of_curves(title: &str, provenance: Provenance, hz: u32, curves: &[(Signal, Vec<f32>)]) -> Self {
        let signals: Vec<_> = curves.iter().map(|(signal, _)| signal.clone()).collect();
        let plot = |(index, signal): (usize, &Signal)| Plot::new(&signal.label, &[index], &[]);
        let catalog =
            Catalog { plots: signals.iter().enumerate().map(plot).collect(), signals, ..Catalog::default() };
        let conditions = Conditions { title: title.into(), provenance, ..Conditions::default() };
        let mut recorder = Recorder::new(catalog.into(), conditions, hz, Detail::Signals);
        for tick in 0..curves.iter().map(|(_, values)| values.len()).max().unwrap_or(0) {
            for (index, (_, values)) in curves.iter().enumerate() {
                recorder.signal(index, values.get(tick).copied().unwrap_or(f32::NAN).into());
            }
            recorder.end_tick(&[]);
        }
        recorder.into_run()
    }

    /// A signal's value on every tick, with NaN where it has none.
    pub fn curve(&self, signal: usize) -> Vec<f32> {
        (0..self.ticks).map(|tick| self.signals[signal].get(tick).unwrap_or(f32::NAN)).collect()
    }
}
