//! The values that a game has had, and the markers of their edits.

use super::RunBuilder;
use crate::cvar::{Declaration, Value};
use crate::record::{EDIT, Run, RunCVar};

impl RunBuilder {
    /// Notes what the game holds from now on. Returns whether that is a change, and the first to this
    /// CVar for half a second.
    pub fn note_value(&mut self, cvar: &Declaration, value: Value) -> bool {
        let is_full = self.is_full();
        let Run { ticks, hz, conditions, .. } = self.recorder.run_mut();
        let place = self.cvar_places.get(&cvar.name.to_lowercase()).copied();
        let is_known = place.is_some_and(|place| conditions.cvars[place].history.last() == Some(&value));
        if is_known || is_full && place.is_none() {
            return false;
        }
        self.cvar_bytes += cvar.name.len() + value.to_string().len() + size_of::<RunCVar>();
        let Some(history) = place.map(|place| &mut conditions.cvars[place].history) else {
            self.cvar_places.insert(cvar.name.to_lowercase(), conditions.cvars.len());
            conditions.cvars.push(RunCVar::new(cvar, true, *ticks, value));
            return false;
        };
        let is_news = history.changed_on().is_none_or(|tick| *ticks - tick > *hz as usize / 2);
        history.set(*ticks, value);
        is_news
    }

    /// Marks an edit on the timeline.
    pub fn mark_edit(&mut self, text: &str) {
        if !self.is_full() {
            let label = self.labels.of(text);
            self.recorder.note(EDIT.with([]).on(label));
        }
    }

    /// Notes a value that the game has taken in mid-run. A drag gets one marker, which names its last value.
    pub fn note_edit(&mut self, cvar: &Declaration, value: Value) {
        let held = self.run().conditions.cvar(&cvar.name).and_then(|own| own.history.last());
        if held == Some(&value) || self.is_full() {
            return;
        }
        let label = self.labels.of(&format!("{} set to {value}", cvar.name));
        let is_new_drag = self.note_value(cvar, value);
        match self.edit_markers.get(&cvar.name).filter(|_| !is_new_drag) {
            Some(place) => self.recorder.run_mut().relabel(*place, label),
            None => {
                self.edit_markers.insert(cvar.name.clone(), self.run().events.len());
                self.recorder.note(EDIT.with([]).on(label));
            }
        }
    }
}
