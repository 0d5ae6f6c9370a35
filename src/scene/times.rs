//! The times that a scene names: their order, and the moment that it is tuned and measured over.

use super::read::require;
use super::when::MAX_WAITING_LINES;
use super::{Fault, Scene, SceneActor};
use crate::text::unknown;

/// The stretch of a script or a take that is being tuned.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub(crate) struct Moment {
    pub from_sec: f64,
    pub to_sec: f64,
}

/// Refuses a list whose times go back. With each time comes whether it may, since it only says what follows it.
fn check_order(list: &str, times: impl Iterator<Item = (f64, bool)>) -> Result<(), Fault> {
    let mut before = 0.0;
    for (index, (time, is_free)) in times.enumerate() {
        if is_free {
            before = 0.0;
        }
        if !(time >= before && time.is_finite()) {
            let cause = format!("`{list}` is out of order: at_sec {time} comes after {before}");
            return Err(Fault::new(format!("{list}.{index}.at_sec"), cause));
        }
        before = time;
    }
    Ok(())
}

impl<A: SceneActor> Scene<A> {
    /// Whether its values can change while it runs.
    pub fn takes_edits(&self) -> bool {
        self.actor.game().is_none_or(|game| game.takes_edits())
    }

    /// The stretch that it is tuned or measured over, unless that is all of it.
    pub fn moment(&self) -> Option<Moment> {
        let from_sec = self.measure_from_sec.or(self.tune_from_sec)?;
        Some(Moment { from_sec, to_sec: self.duration_sec })
    }

    /// Ends it with a moment, and has it tuned and measured from that moment's start.
    pub fn keep_to(&mut self, moment: Moment) {
        self.duration_sec = moment.to_sec;
        self.measure_from_sec = Some(moment.from_sec);
        self.tune_from_sec = Some(moment.from_sec).filter(|_| self.takes_edits());
    }

    /// Refuses times that are out of order, or outside it.
    pub fn check_times(&self) -> Result<(), Fault> {
        check_order("input", self.input.iter().map(|line| (line.at_sec, line.when.is_some())))?;
        check_order("edits", self.edits.iter().map(|edit| (edit.at_sec, false)))?;
        for (field, sec) in
            [("tune_from_sec", self.tune_from_sec), ("measure_from_sec", self.measure_from_sec)]
        {
            require(sec.is_none_or(|sec| (0.0..=self.duration_sec).contains(&sec)), field, || {
                format!("`{field}` must be from 0 to the scene's end, at {} s", self.duration_sec)
            })?;
        }
        require(
            self.takes_edits() || self.tune_from_sec.is_none_or(|sec| sec == 0.0),
            "tune_from_sec",
            || {
                format!(
                    "a {} takes its values once, and cannot be tuned from a later time",
                    self.actor.name()
                )
            },
        )
    }

    /// Refuses a `when` that names no signal of a built-in actor. A game's signals are known only from its runs.
    pub(super) fn check_conditions(&self) -> Result<(), Fault> {
        let catalog = self.actor.catalog();
        for (count, (index, when)) in self.conditions().enumerate() {
            let path = format!("input.{index}.when");
            require(count < MAX_WAITING_LINES, &path, || {
                format!("more lines have a `when` than the limit of {MAX_WAITING_LINES}")
            })?;
            require(self.actor.game().is_some() || catalog.signal(&when.signal).is_some(), &path, || {
                unknown("signal", &when.signal, catalog.signals.iter().map(|signal| &*signal.name))
            })?;
        }
        Ok(())
    }
}
