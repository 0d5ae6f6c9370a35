//! Which input actions a run holds, tick by tick.

use super::driver::is_device_control;
use crate::link::protocol::ControlChange;
use crate::record::report::TickReport;
use std::collections::{BTreeSet, VecDeque};

/// How many actions get a band.
const MAX_BANDS: usize = 16;

#[derive(Default)]
pub(super) struct Actions {
    /// The input that was sent, from the next tick on.
    input: VecDeque<ControlChange>,
    /// Whether any was.
    pub has_input: bool,
    held: BTreeSet<String>,
    with_bands: BTreeSet<String>,
}

impl Actions {
    pub fn add_input(&mut self, input: &[ControlChange]) {
        self.has_input |= !input.is_empty();
        self.input.extend(input.iter().cloned());
    }

    /// Takes in a tick's input, sent or played by hand, and gives its report the presses and the actions' bands.
    pub fn follow(&mut self, tick: usize, report: &mut TickReport) {
        let sent = self.input.pop_front_if(|change| change.tick <= tick).map(|change| change.controls);
        for (name, value) in report.controls.iter().chain(sent.iter().flatten()) {
            if *value == 0.0 {
                self.held.remove(name);
            } else if !is_device_control(name) && self.held.insert(name.clone()) {
                report.pressed.push(name.clone());
                self.with_bands.extend((self.with_bands.len() < MAX_BANDS).then(|| name.clone()));
            }
        }
        for action in self.held.intersection(&self.with_bands) {
            report.set_state(action, "held");
        }
    }

    /// Whether one of the game's own actions is held, and not only a menu's.
    pub fn is_steering(&self) -> bool {
        self.held.intersection(&self.with_bands).any(|name| !name.starts_with("ui_"))
    }
}
