//! A project's files with other values in them: for a run, and for writing back.

use super::GodotProject;
use super::site::splices;
use super::tunable::Tunable;
use crate::cvar::{Value, Values, as_declared};
use crate::text::splice::Splice;
use std::collections::{BTreeMap, HashMap};

/// The values that differ from the project's.
pub(crate) type Changes<'a> = Vec<(&'a Tunable, Value)>;

/// A value that is set, with the name that it is set by.
pub(super) type Named<'n, 'a> = (&'n str, &'a Tunable, Value);

/// Whether a value that its own file leaves out could come from another's literal.
fn may_inherit(own: &Tunable, other: &Tunable) -> bool {
    let is_alike = (&own.member, &own.holder.steps, &own.cvar.default)
        == (&other.member, &other.holder.steps, &other.cvar.default);
    is_alike && !own.site.is_written() && own.site.file != other.site.file
}

impl GodotProject {
    /// The changes to the text of each file that some values are in.
    pub(super) fn splices_by_file<'a>(&self, changes: &Changes<'a>) -> BTreeMap<&'a str, Vec<Splice>> {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for (tunable, value) in changes {
            files.entry(&*tunable.site.file).or_default().push((&tunable.site, tunable.literal(value)));
        }
        files.into_iter().map(|(path, literals)| (path, splices(self.text(path), &literals))).collect()
    }

    /// Leaves one change for each place. It fails if two names for one are set differently, or if one is in a
    /// binary file.
    pub(super) fn changes_of<'a>(&self, named: &[Named<'_, 'a>]) -> Result<Changes<'a>, String> {
        let mut changes = Vec::new();
        let mut unchanged = Vec::new();
        let mut seen = HashMap::new();
        for (name, whole, value) in named {
            for tunable in whole.with_others() {
                match seen.insert(&tunable.site, (name, value)) {
                    Some((other, earlier)) if earlier != value => {
                        return Err(format!(
                            "{other} and {name} are one value, and are set to {earlier} and {value}"
                        ));
                    }
                    None if *value != tunable.cvar.default => {
                        self.check_writable(name, &tunable.site.file)?;
                        changes.push((tunable, value.clone()));
                    }
                    None => unchanged.push((tunable, value.clone())),
                    Some(_) => {}
                }
            }
        }
        // As for all bats but one, which must then be given the value that it had from the others' file.
        unchanged.retain(|(own, _)| changes.iter().any(|(changed, _)| may_inherit(own, changed)));
        changes.extend(unchanged);
        Ok(changes)
    }

    fn check_writable(&self, name: &str, path: &str) -> Result<(), String> {
        let text_ending = if path.ends_with(".scn") { "tscn" } else { "tres" };
        match self.sources.binaries.contains(path) {
            true => Err(format!(
                "{name} is in {}, a binary file, which Feelbench does not change. In Godot, save that as a .{text_ending} \
                 and use it in its place",
                self.path_of(path).display()
            )),
            false => Ok(()),
        }
    }

    /// Returns the values that are set, and that the project has and can hold. It fails if a value's name no
    /// longer means what it did.
    pub(super) fn set_values<'v>(&self, values: &'v Values) -> Result<Vec<Named<'v, '_>>, String> {
        let mut named = Vec::new();
        for (id, cvar) in values.registry().iter().filter(|(id, _)| values.is_set(*id)) {
            if let Some(tunable) = self.tunable_for(cvar, values.get(id))?
                && let Ok(value) = as_declared(&tunable.cvar, values.get(id))
            {
                named.push((&*cvar.name, tunable, value));
            }
        }
        Ok(named)
    }
}
