//! Any variable that a game's code assigns to, as a signal of its run.

use super::file_name;
use crate::record::{Run, Signal, Standing};
use std::sync::Arc;

/// No more are added to a run that has this many, so that it can still be saved.
const MAX_SIGNALS: usize = 1000;

/// A variable of one script.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ScriptVariable {
    pub file: String,
    /// As the code has it before the sign of an assignment.
    pub name: String,
}

impl ScriptVariable {
    /// The name of its signal, which is not that of a player's variable of the same name.
    pub fn signal_name(&self) -> String {
        let script = file_name(&self.file).split('.').next().unwrap_or_default();
        format!("{script}_{}", self.name).replace(|letter: char| !letter.is_alphanumeric(), "_")
    }
}

impl Run {
    /// Adds the signals of a variable from the trace, unless the run has them.
    pub fn add_signals_of(&mut self, variable: &ScriptVariable) {
        let trace = self.trace.clone();
        let values = trace.values_of(&variable.file, &variable.name);
        let first_numbers =
            values.iter().flatten().map(|value| value.numbers()).find(|numbers| !numbers.is_empty());
        for (ending, _) in first_numbers.unwrap_or_default() {
            let name = variable.signal_name() + ending;
            if self.catalog.signal(&name).is_some() || self.signals.len() >= MAX_SIGNALS {
                continue;
            }
            let number = |tick: usize| {
                let value = (*values.get(tick.checked_sub(trace.first_tick)?)?)?;
                let (_, number) = value.numbers().into_iter().find(|(own, _)| *own == ending)?;
                Some(number.clamp(-1e15, 1e15) as f32)
            };
            self.signals.push((0..self.ticks).map(|tick| number(tick).unwrap_or(f32::NAN)).collect());
            let signal = Signal { standing: Standing::Unasked, ..Signal::new(&name, &name, "") };
            Arc::make_mut(&mut self.catalog).signals.push(signal);
        }
    }
}
