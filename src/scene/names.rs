//! Which CVars the names in a scene mean.

use super::{Fault, Scene, SceneActor, TimedEdit};
use crate::cvar::{CVarId, Meaning, Registry, Value};
use crate::preset::{Names, read_entries, v1};
use crate::text::{FileError, Source, Version};
use std::collections::BTreeMap;

/// The lines of a scene's file that have no effect, and so are no part of the scene.
#[derive(Default)]
pub(super) struct IdleLines {
    pub values: BTreeMap<String, Value>,
    pub edits: Vec<TimedEdit>,
}

/// What the names in a built-in mechanic's scene mean.
struct MechanicNames<'a, A> {
    actor: &'a A,
    registry: &'a Registry,
}

impl<A: SceneActor> Names for MechanicNames<'_, A> {
    /// The scene can set its mechanic's CVars even where the user has taken their names.
    fn meaning(&self, name: &str) -> Meaning {
        let stock = self.registry.stock();
        if let Some(id) = stock.find_exact(name).or_else(|| self.registry.find_exact(name)) {
            return Meaning::One(id);
        }
        let in_use = self.actor.cvars(stock);
        let is_in_use = stock.with_short_name(name).iter().any(|id| in_use.contains(id));
        if is_in_use { stock.meaning(name, &in_use) } else { self.registry.meaning(name, &[]) }
    }

    fn why_unknown(&self, name: &str) -> String {
        self.registry.unknown(name)
    }
}

impl<A: SceneActor> Scene<A> {
    /// The CVar that it means by a name. A game's scene means only the game's own.
    pub fn find_cvar(&self, registry: &Registry, name: &str) -> Option<CVarId> {
        if self.actor.game().is_none() {
            return MechanicNames { actor: &self.actor, registry }.meaning(name).id();
        }
        let in_use = self.actor.cvars(registry);
        registry.find_among(name, &in_use).filter(|id| in_use.contains(id))
    }

    /// Checks the `values` in the file that it was just read from, and makes it of the current version.
    ///
    /// A scene has no schema of its own, so a name that the preset does not know either is a mistake.
    /// Only a game's names must wait until it has been launched.
    pub(super) fn settle_names(&mut self, source: &Source, registry: &Registry) -> Result<(), FileError> {
        self.version = Version::CURRENT.number();
        if self.actor.game().is_some() {
            return Ok(());
        }
        match source.version() {
            Version::One => {
                v1::check_scene_values(source, registry)?;
                self.spell_out_version_1(registry);
                Ok(())
            }
            Version::Two => {
                let names = MechanicNames { actor: &self.actor, registry };
                read_entries(source, registry, &names)?.warnings.into_iter().next().map_or(Ok(()), Err)
            }
        }
    }

    /// Replaces the names that a file of version 1 gave it with full ones, and takes out its idle lines.
    fn spell_out_version_1(&mut self, registry: &Registry) -> IdleLines {
        let in_use = self.actor.cvars(registry.stock());
        let values = v1::spell_out_scene_values(&mut self.values, registry, &in_use);
        let mut idle = IdleLines { values, edits: Vec::new() };
        for edit in std::mem::take(&mut self.edits) {
            if !v1::is_name_of_edit(&edit.name, registry) {
                // It is left for `check_edits` to judge.
                self.edits.push(edit);
            } else if let Some(name) = v1::full_name_in_scene(&edit.name, &edit.value, registry, &in_use) {
                self.edits.push(TimedEdit { name, ..edit });
            } else {
                idle.edits.push(edit);
            }
        }
        idle
    }

    /// The lines of a file that reach no built-in CVar, whichever preset it is read with.
    pub(super) fn idle_lines(source: &Source, registry: &Registry) -> IdleLines {
        if source.version() == Version::One
            && let Ok(mut scene) = source.deserialize::<Self>()
            && scene.actor.game().is_none()
        {
            return scene.spell_out_version_1(registry.stock());
        }
        IdleLines::default()
    }

    /// Refuses a timed edit or a lead-in value that does not name one CVar, or whose CVar cannot hold it.
    pub(super) fn check_edits(&self, registry: &Registry) -> Result<(), Fault> {
        let names = MechanicNames { actor: &self.actor, registry };
        let check = |name: &str, value: &Value| match names.meaning(name) {
            Meaning::One(id) => registry.get(id).validate(value.clone()),
            Meaning::Unknown => Err(names.why_unknown(name)),
            Meaning::Several(candidates) => Err(registry.ambiguous(name, &candidates)),
        };
        for (index, edit) in self.edits.iter().enumerate() {
            check(&edit.name, &edit.value).map_err(|cause| Fault::new(format!("edits.{index}"), cause))?;
        }
        for (name, value) in &self.lead_in_values {
            check(name, value).map_err(|cause| Fault::new("lead_in_values", cause))?;
        }
        Ok(())
    }
}
