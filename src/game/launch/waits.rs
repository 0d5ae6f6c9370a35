//! Finding the tick on which each line of input with a `when` takes over in a game.
//!
//! A game is sent its input ahead. So it is played with the lines before such a line, and that run shows the tick.

use crate::job::lock;
use crate::record::{Run, Wait};
use crate::run::{Plan, RunError};
use crate::scene::{Condition, line_ticks};
use crate::text::unknown;
use std::sync::{Arc, Mutex};

/// How many answers are remembered.
const MAX_KNOWN: usize = 128;

/// Remembers what happens before a plan is tuned, which no edit changes.
#[derive(Default)]
pub(super) struct Waits(Mutex<Vec<(Plan, Condition, Option<Wait>)>>);

/// The ticks of a plan before it is tuned.
fn untuned_start(plan: &Plan) -> Plan {
    let mut start = Plan { ticks: plan.tune_tick, values: plan.start_values(), ..plan.clone() };
    start.edits.retain(|edit| edit.tick < plan.tune_tick);
    Arc::make_mut(&mut start.scene).measure_from_sec = None;
    start
}

impl Waits {
    /// What becomes of each line of a plan that has a `when`. `play` is given plans that wait for nothing.
    pub fn of(
        &self,
        plan: &Plan,
        play: impl Fn(&Plan) -> Result<Run, RunError>,
    ) -> Result<Vec<Wait>, RunError> {
        let mut waits = Vec::new();
        for (line, when) in plan.scene.conditions() {
            let from_tick = line_ticks(&plan.scene.input, plan.hz, &waits).last().copied().unwrap_or(0);
            if from_tick >= plan.ticks {
                break;
            }
            let before = plan.as_played(&waits);
            let find =
                |run: &Run| when.next_tick_in(run, from_tick).map(|tick| when.wait_in(run, line, tick));
            let mut wait = None;
            if from_tick < plan.tune_tick && plan.tune_tick < plan.ticks {
                wait =
                    self.in_untuned(untuned_start(&before), when, |start| play(start).map(|run| find(&run)))?;
            }
            if wait.is_none() {
                let run = play(&before)?;
                if run.catalog.signal(&when.signal).is_none() {
                    let cause =
                        unknown("signal", &when.signal, run.catalog.signals.iter().map(|own| &*own.name));
                    return Err(RunError::Failed(format!(
                        "in the `when` of input line {}: {cause}",
                        line + 1
                    )));
                }
                wait = find(&run);
            }
            let Some(wait) = wait else {
                waits.push(when.wait(line, None));
                break;
            };
            waits.push(wait);
        }
        Ok(waits)
    }

    /// What `find` makes of a condition before a plan is tuned, unless that is known.
    fn in_untuned(
        &self,
        start: Plan,
        when: &Condition,
        find: impl Fn(&Plan) -> Result<Option<Wait>, RunError>,
    ) -> Result<Option<Wait>, RunError> {
        if let Some((.., wait)) = lock(&self.0).iter().find(|(plan, own, _)| own == when && *plan == start) {
            return Ok(wait.clone());
        }
        let wait = match find(&start) {
            // It may end in a menu, with no player. Any other fault shows in the whole run too.
            Err(RunError::Failed(_)) => None,
            found => found?,
        };
        let mut known = lock(&self.0);
        known.truncate(MAX_KNOWN - 1);
        known.insert(0, (start, when.clone(), wait.clone()));
        Ok(wait)
    }
}
