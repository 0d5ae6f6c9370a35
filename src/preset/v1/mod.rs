//! The migration of version 1: what the names in its presets, scenes and schemas mean.
//!
//! These rules are frozen. They see only the user's CVars and the built-in ones in [`table`], so a CVar
//! that is added to Feelbench cannot change what such a file means.

mod preset;
mod scene;
mod schema;
mod table;
#[cfg(test)]
mod tests;

pub(super) use preset::{PresetNames, refuse_misfits, splices_for_saving};
pub(crate) use scene::{check_scene_values, full_name_in_scene, is_name_of_edit, spell_out_scene_values};
pub(super) use schema::{free_engine_name, full_name_in_defaults, full_name_in_engine_names, upgraded_entry};

use crate::cvar::{CVarId, Registry};
use std::sync::Arc;

/// What a CVar is to version 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Standing {
    Original,
    Added,
    /// The user's schema or game declares it.
    Own,
    /// It is built in, and version 1 has no name for it.
    Newer,
}

/// Lets files of version 1 mean a CVar that a game has declared, even if it has since become a built-in one.
pub(super) fn note_declared_by_game(id: CVarId, registry: &mut Arc<Registry>) {
    if (View { registry }).standing(id) == Standing::Newer {
        Arc::make_mut(registry).share(id);
    }
}

/// Whether a game that gives no unit for this built-in CVar is taken to mean ours.
pub(super) fn is_unit_implied(id: CVarId, registry: &Registry) -> bool {
    View { registry }.standing(id) == Standing::Original
}

fn is_listed(list: &[&str], name: &str) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(name))
}

/// A registry as version 1 sees it.
#[derive(Clone, Copy)]
struct View<'a> {
    registry: &'a Registry,
}

impl View<'_> {
    fn standing(self, id: CVarId) -> Standing {
        let name = &self.registry.get(id).name;
        if !self.registry.is_built_in(id) {
            Standing::Own
        } else if is_listed(table::ORIGINAL, name) {
            Standing::Original
        } else if is_listed(table::ADDED, name) {
            Standing::Added
        } else if self.registry.is_shared(id) {
            Standing::Own
        } else {
            Standing::Newer
        }
    }

    /// The CVar that has this name or engine name, unless Feelbench gave it that after version 1.
    fn exact(self, name: &str) -> Option<CVarId> {
        let id = self.registry.find_exact(name)?;
        let is_users =
            self.standing(id) == Standing::Own || self.registry.stock().find_exact(name) != Some(id);
        let lists = [table::ORIGINAL, table::ADDED, table::ENGINE_NAMES];
        (is_users || lists.iter().any(|list| is_listed(list, name))).then_some(id)
    }

    /// The CVars of one standing that have this short name.
    fn with_short_name(self, name: &str, standing: Standing) -> Vec<CVarId> {
        let all = self.registry.with_short_name(name).iter().copied();
        all.filter(|id| self.standing(*id) == standing).collect()
    }

    /// The original CVar that has this short name, unless that is some CVar's full name.
    fn original(self, name: &str) -> Option<CVarId> {
        match self.exact(name) {
            Some(_) => None,
            None => self.with_short_name(name, Standing::Original).pop(),
        }
    }

    /// The CVar of a full name. A short name is the user's own, else an original CVar's, else an added one's.
    fn find(self, name: &str) -> Option<CVarId> {
        if let Some(id) = self.exact(name.trim()) {
            return Some(id);
        }
        let ranks = [Standing::Own, Standing::Original, Standing::Added];
        let mut ranked = ranks.into_iter().map(|standing| self.with_short_name(name, standing));
        match ranked.find(|candidates| !candidates.is_empty())?[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    fn full_name(self, id: CVarId) -> String {
        self.registry.get(id).name.clone()
    }
}
