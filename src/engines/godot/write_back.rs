//! A project's files with other values in them: for a run, and for writing back.

use super::Project;
use super::tunable::Tunable;
use crate::cvar::{Value, Values};
use crate::engines::{FileEdit, PlannedFile, WriteBack, as_declared};
use crate::text::splice::{Splice, apply};
use crate::text::{Inputs, unknown};
use std::collections::BTreeMap;

/// What to do about a value that the project has changed since it was read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stale {
    Refuse,
    Overwrite,
}

/// The values that differ from the project's.
pub(crate) type Changes<'a> = Vec<(&'a Tunable, Value)>;

fn by_file<'a>(changes: &Changes<'a>) -> BTreeMap<&'a str, Vec<Splice>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    changes.iter().for_each(|(own, value)| files.entry(&*own.site.file).or_default().push(own.splice(value)));
    files
}

impl Project {
    /// What `values` sets that the project has otherwise. One that the project cannot hold is left out.
    pub fn changes(&self, values: &Values) -> Changes<'_> {
        let set = values.registry().iter().filter(|(id, _)| values.is_set(*id));
        let held = set.filter_map(|(id, cvar)| {
            let tunable = self.tunable(&cvar.name)?;
            Some((tunable, as_declared(&tunable.cvar, values.get(id)).ok()?))
        });
        held.filter(|(tunable, value)| *value != tunable.cvar.default).collect()
    }

    /// The new text of each file that these changes touch. With a `mouse_stand_in`, scripts use that
    /// expression in place of `Input` for the mouse's mode.
    pub fn changed_files(&self, changes: &Changes, mouse_stand_in: Option<&str>) -> BTreeMap<String, String> {
        let mut files = by_file(changes);
        for (stand_in, (path, script)) in
            mouse_stand_in.into_iter().flat_map(|own| std::iter::repeat(own).zip(&self.sources.scripts))
        {
            for span in &script.mouse_mode_uses {
                files.entry(path).or_default().push((span.clone(), stand_in.into()));
            }
        }
        files.into_iter().map(|(path, splices)| (path.into(), apply(self.text(path), splices))).collect()
    }

    /// Works out the changes that put what `values` sets into the project's files. A CVar's default in
    /// `values` is what the project had when it was read.
    pub fn write_back(&self, values: &Values, stale: Stale, inputs: &Inputs) -> Result<WriteBack, String> {
        let (mut plan, mut refusals, registry) = (WriteBack::default(), Vec::new(), values.registry());
        for (id, cvar) in registry.iter().filter(|(id, _)| values.is_set(*id)) {
            let name = &cvar.name;
            let Some(tunable) = self.tunable(name) else {
                match registry.is_built_in(id) {
                    true => plan.warnings.push(format!("{name} is left out: it is one of Feelbench's own")),
                    false => refusals.push(self.why_not(name)),
                }
                continue;
            };
            let (now, wanted) = (&tunable.cvar.default, as_declared(&tunable.cvar, values.get(id)));
            let is_as_read = as_declared(&tunable.cvar, &cvar.default).as_ref() == Ok(now);
            match wanted {
                Err(cause) => refusals.push(cause),
                Ok(wanted) if wanted == *now || is_as_read || stale == Stale::Overwrite => {}
                Ok(_) => refusals.push(format!(
                    "{}: {name} has changed since it was read, from {} to {now}. Import the project again, or overwrite it with --force",
                    self.location(tunable),
                    cvar.default
                )),
            }
        }
        if !refusals.is_empty() {
            return Err(format!("nothing was written:\n  {}", refusals.join("\n  ")));
        }
        let changes = self.changes(values);
        for (path, splices) in by_file(&changes) {
            let mut edit = FileEdit::open(&self.folder.join(path.trim_start_matches("res://")))?;
            inputs.check(&edit.path)?;
            if edit.old_text() != self.text(path) {
                return Err(format!(
                    "{}: it has changed since it was read, so nothing was written",
                    edit.path.display()
                ));
            }
            let summary = format!("{} changed", splices.len());
            edit.new_text = apply(self.text(path), splices);
            plan.files.push(PlannedFile { diff: edit.diff(), edit, summary });
        }
        Ok(plan)
    }

    /// Why a name is none of its values.
    pub fn why_not(&self, name: &str) -> String {
        let listed = self.untunable.iter().find(|line| line.contains(&format!(": {name} ")));
        let names = self.tunables.iter().map(|own| &*own.cvar.name);
        listed.cloned().unwrap_or_else(|| unknown("value of the project", name, names))
    }

    /// The file and line of a value.
    fn location(&self, Tunable { site, .. }: &Tunable) -> String {
        let line = self.text(&site.file)[..site.span.start].matches('\n').count() + 1;
        format!("{}:{line}", self.folder.join(site.file.trim_start_matches("res://")).display())
    }
}
