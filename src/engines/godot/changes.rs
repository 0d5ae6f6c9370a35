//! A project's files with other values in them: for a run, and for writing back.

use super::GodotProject;
use super::tunable::Tunable;
use crate::cvar::{Value, Values, as_declared};
use crate::text::splice::{Splice, apply};
use std::collections::{BTreeMap, HashMap};

/// The values that differ from the project's.
pub(crate) type Changes<'a> = Vec<(&'a Tunable, Value)>;

pub(super) fn by_file<'a>(changes: &Changes<'a>) -> BTreeMap<&'a str, Vec<Splice>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for (tunable, value) in changes {
        files.entry(&*tunable.site.file).or_default().push(tunable.splice(value));
    }
    files
}

/// Leaves one change for each value. It fails if two names for one value are set differently.
pub(super) fn without_repeats<'a>(named: Vec<(&str, &'a Tunable, Value)>) -> Result<Changes<'a>, String> {
    let mut changes = Vec::new();
    let mut seen = HashMap::new();
    for (name, tunable, value) in named {
        match seen.insert(&tunable.cvar.name, (name, value.clone())) {
            Some((other, earlier)) if earlier != value => {
                return Err(format!(
                    "{other} and {name} are one value, and are set to {earlier} and {value}"
                ));
            }
            None if value != tunable.cvar.default => changes.push((tunable, value)),
            _ => {}
        }
    }
    Ok(changes)
}

impl GodotProject {
    /// Returns the set values that differ from the project's. One that the project cannot hold is left out.
    /// It fails if a value's name no longer means what it did.
    pub fn changes(&self, values: &Values) -> Result<Changes<'_>, String> {
        let mut named = Vec::new();
        for (id, cvar) in values.registry().iter().filter(|(id, _)| values.is_set(*id)) {
            if let Some(tunable) = self.tunable_for(cvar, values.get(id))?
                && let Ok(value) = as_declared(&tunable.cvar, values.get(id))
            {
                named.push((&*cvar.name, tunable, value));
            }
        }
        without_repeats(named)
    }

    /// The new text of each file that these changes touch. With a `mouse_stand_in`, scripts use that
    /// expression in place of `Input` for the mouse's mode.
    pub fn changed_files(&self, changes: &Changes, mouse_stand_in: Option<&str>) -> BTreeMap<String, String> {
        let mut files = by_file(changes);
        if let Some(stand_in) = mouse_stand_in {
            for (path, script) in &self.sources.scripts {
                for span in &script.mouse_mode_uses {
                    files.entry(path).or_default().push((span.clone(), stand_in.into()));
                }
            }
        }
        files.into_iter().map(|(path, splices)| (path.into(), apply(self.text(path), splices))).collect()
    }
}
