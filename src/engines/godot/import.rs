//! A project's values as a preset and a schema.

use super::{GodotProject, Naming, Rank, files};
use crate::engines::Imported;
use crate::engines::StoredNames;
use crate::preset::Preset;

impl GodotProject {
    /// Its values, for a new preset.
    pub fn imported(&self) -> Result<Imported, String> {
        self.imported_as(self.cvars().cloned().collect())
    }

    /// Its values under the names that a preset has for them, with the bare numbers that the preset has picked.
    pub fn imported_into(&self, preset: &Preset) -> Result<Imported, String> {
        let values = preset.values();
        let naming = Naming::of(self, StoredNames { preset, values: &values, scene: None, typed: &[] });
        let is_wanted =
            |rank: Rank, name: &str| rank != Rank::BareNumber || preset.registry().find_own(name).is_some();
        let cvars = naming.cvars().into_iter().filter(|(tunable, cvar)| is_wanted(tunable.rank, &cvar.name));
        let mut imported = self.imported_as(cvars.map(|(_, cvar)| cvar).collect())?;
        let set = values
            .registry()
            .iter()
            .filter(|(id, _)| values.is_set(*id) && !values.registry().is_built_in(*id));
        imported.warnings.extend(set.filter_map(|(_, cvar)| naming.tunable(&cvar.name).err()));
        Ok(imported)
    }

    fn imported_as(&self, cvars: Vec<crate::cvar::Declaration>) -> Result<Imported, String> {
        let folder = self.folder.display();
        match (cvars.is_empty(), self.has_csharp) {
            (true, true) => {
                return Err(format!("{folder}: its scripts are C#, and only GDScript's values are read"));
            }
            (true, false) => return Err(format!("{folder}: it has no values that can be tuned")),
            (false, _) => {}
        }
        Ok(Imported::of_project(&self.game, &cvars, self.untunable.clone(), files::sources(&self.folder)?))
    }
}
