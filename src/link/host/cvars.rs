//! A game's CVars: what it holds, and what it is still owed.

use crate::cvar::{CVarId, Declaration, Origin, Registry, Value, Values};
use crate::engines::{Standing, as_declared};
use crate::link::protocol::{Declared, FromEditor, json_of, value_of};
use crate::text::excerpt;
use std::collections::{BTreeMap, HashMap};

pub(crate) const MAX_CVARS: usize = 4096;

struct Remote {
    cvar: Declaration,
    /// What the game last said that it holds.
    held: Value,
    /// Ours, when it was last looked at.
    seen: Option<Value>,
    /// Whether our value stands over the game's. Once the user has set or changed it, it does.
    is_ours: bool,
    /// Whether it has been declared since it was last looked at.
    is_fresh: bool,
    /// Whether the game has declared it on this connection, or on the last if there is none.
    is_current: bool,
    unanswered: usize,
}

/// A game may keep 32 bits, and print six decimals.
fn agree(a: &Value, b: &Value) -> bool {
    match (a, b.number()) {
        (Value::Float(a), Some(b)) => (a - b).abs() <= 6e-7 * a.abs().max(1.0),
        _ => a == b,
    }
}

impl Remote {
    fn holds(&self, ours: &Value) -> bool {
        as_declared(&self.cvar, ours).is_ok_and(|ours| agree(&ours, &self.held))
    }
}

#[derive(Default)]
pub(crate) struct GameCVars {
    remotes: Vec<Remote>,
    /// In lower case.
    by_name: HashMap<String, usize>,
    current_count: usize,
    /// By our own ids, as of the last `reconcile`.
    by_id: BTreeMap<CVarId, usize>,
}

impl GameCVars {
    /// What is known of each is kept, so that an edit made meanwhile still reaches the game.
    pub fn expect_anew(&mut self) {
        self.remotes.retain(|remote| remote.is_current || remote.is_ours);
        self.by_name = self.remotes.iter().map(|remote| remote.cvar.name.to_lowercase()).zip(0..).collect();
        self.by_id.clear();
        self.remotes.iter_mut().for_each(|remote| remote.is_current = false);
        self.current_count = 0;
    }

    /// Returns what the game holds.
    pub(super) fn declare(&mut self, declared: &Declared) -> Result<&Value, String> {
        let cvar = declared.declaration()?;
        let held = match &declared.value {
            Some(json) => cvar.validate(value_of(json, &cvar.name)?)?,
            None => cvar.default.clone(),
        };
        let key = cvar.name.to_lowercase();
        let old = self.by_name.get(&key).map(|index| &self.remotes[*index]);
        if old.is_none_or(|old| !old.is_current) {
            if self.current_count >= MAX_CVARS {
                return Err(format!("{} is past the limit of {MAX_CVARS} CVars", cvar.name));
            }
            self.current_count += 1;
        }
        // A value that changes only because its default does is no edit of the user's.
        let seen = old.filter(|old| old.cvar.default == cvar.default).and_then(|old| old.seen.clone());
        let is_ours = old.is_some_and(|old| old.is_ours);
        let remote = Remote { cvar, held, seen, is_ours, is_fresh: true, is_current: true, unanswered: 0 };
        let index = *self.by_name.entry(key).or_insert(self.remotes.len());
        match self.remotes.get_mut(index) {
            Some(old) => *old = remote,
            None => self.remotes.push(remote),
        }
        Ok(&self.remotes[index].held)
    }

    /// Returns what the game holds, and whether we had asked.
    pub(super) fn hear(&mut self, name: &str, json: &serde_json::Value) -> Result<(&Value, bool), String> {
        let index = self.by_name.get(&name.to_lowercase());
        let remote =
            &mut self.remotes[*index.ok_or_else(|| format!("`{}` was not declared", excerpt(name)))?];
        let is_answer = remote.unanswered > 0;
        remote.unanswered -= usize::from(is_answer);
        remote.held = remote.cvar.validate(value_of(json, name)?)?;
        Ok((&remote.held, is_answer))
    }

    fn current(&self) -> impl Iterator<Item = &Remote> {
        self.remotes.iter().filter(|remote| remote.is_current)
    }

    pub fn declarations(&self) -> Vec<Declaration> {
        self.current().map(|remote| remote.cvar.clone()).collect()
    }

    /// The ids that the game's CVars have in a registry.
    pub fn ids_in(&self, registry: &Registry) -> Vec<CVarId> {
        self.current().filter_map(|remote| registry.find_exact(&remote.cvar.name)).collect()
    }

    pub fn ids(&self) -> impl Iterator<Item = CVarId> {
        self.by_id.keys().copied()
    }

    /// Sends the game what it is owed. Returns what it came with that we have no value of our own for.
    pub(super) fn reconcile(
        &mut self,
        values: &Values,
        mut send: impl FnMut(FromEditor),
    ) -> Vec<(CVarId, Value)> {
        let (registry, mut offered) = (values.registry(), Vec::new());
        self.by_id.clear();
        for (index, remote) in self.remotes.iter_mut().enumerate().filter(|(_, remote)| remote.is_current) {
            let Some(id) = registry.find_exact(&remote.cvar.name) else { continue };
            self.by_id.insert(id, index);
            let ours = values.get(id);
            let is_changed = remote.seen.replace(ours.clone()).is_some_and(|seen| seen != *ours);
            remote.is_ours |= is_changed || values.is_set(id);
            let is_due = std::mem::take(&mut remote.is_fresh) || is_changed;
            if is_due && !remote.is_ours && !remote.holds(ours) {
                offered.extend(as_declared(registry.get(id), &remote.held).map(|held| (id, held)));
            } else if is_due
                && remote.is_ours
                && let Ok(value) = as_declared(&remote.cvar, ours)
                && (value != remote.held || remote.unanswered > 0)
            {
                remote.unanswered += 1;
                send(FromEditor::Set { name: remote.cvar.name.clone(), value: json_of(&value) });
            }
        }
        offered
    }

    /// Makes our values stand over all of the game's, at the next `reconcile`.
    pub fn insist(&mut self) {
        self.remotes.iter_mut().for_each(|remote| (remote.is_ours, remote.is_fresh) = (true, true));
    }

    /// The game's values, where they are not ours and we can hold them.
    pub fn differences(&self, values: &Values) -> Vec<(CVarId, Value)> {
        let differs = |(id, index): (&CVarId, &usize)| {
            let remote = Some(&self.remotes[*index])
                .filter(|remote| remote.unanswered == 0 && !remote.holds(values.get(*id)))?;
            Some((*id, as_declared(values.registry().get(*id), &remote.held).ok()?))
        };
        self.by_id.iter().filter_map(differs).collect()
    }

    /// Nothing for a CVar that neither the game has nor the preset sets.
    pub fn standing(&self, id: CVarId, values: &Values) -> Option<Standing> {
        let Some(remote) = self.by_id.get(&id).map(|index| &self.remotes[*index]) else {
            let is_set = !matches!(values.origin(id), Origin::Default | Origin::Scene);
            return is_set.then_some(Standing::Unknown);
        };
        Some(match remote.unanswered {
            1.. => Standing::Waiting,
            0 if remote.holds(values.get(id)) => Standing::Confirmed,
            0 => Standing::Different(remote.held.to_string()),
        })
    }
}
