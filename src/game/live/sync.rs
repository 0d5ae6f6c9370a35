//! Keeping a running game's CVars in step with ours, over the link or through Unreal's Remote Control.

use crate::cvar::as_declared;
use crate::cvar::{CVarId, Declaration, Origin, Registry, Value, Values};
use crate::game::MAX_CVARS;
use std::collections::{BTreeMap, HashMap};

/// What a running game has made of one of our values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SyncStatus {
    Confirmed,
    /// The value has not been sent yet, or the game has not answered.
    Waiting,
    /// The game holds another value, which is this.
    Different(String),
    /// The game has no such CVar.
    Unknown,
}

/// How closely the game's answer must match the number that it was sent.
#[derive(Clone, Copy, Default)]
pub(crate) enum Precision {
    /// A linked game may keep 32 bits, and print six decimals.
    #[default]
    SixDigits,
    Exact,
}

/// What the game last said of a CVar.
#[derive(PartialEq)]
enum Held {
    NotAsked,
    NoSuchCVar,
    Value(Value),
}

/// One CVar of the game's.
struct Entry {
    /// The CVar under the name that the game has for it.
    cvar: Declaration,
    held: Held,
    /// Our value, when it was last looked at.
    seen: Option<Value>,
    /// Whether our value wins over the game's. Once the user has set or changed it, it does.
    is_ours: bool,
    /// Whether it has been declared since it was last looked at.
    is_fresh: bool,
    /// Whether the game has declared it on this connection, or on the last if there is none.
    is_current: bool,
    /// How many values the game has been sent and has yet to answer.
    unanswered: usize,
}

impl Entry {
    fn holds(&self, ours: &Value, precision: Precision) -> bool {
        let (Ok(ours), Held::Value(held)) = (as_declared(&self.cvar, ours), &self.held) else { return false };
        match (precision, &ours, held.number()) {
            (Precision::SixDigits, Value::Float(a), Some(b)) => (a - b).abs() <= 6e-7 * a.abs().max(1.0),
            _ => ours == *held,
        }
    }

    /// The game's value as our own CVar would hold it, if it can.
    fn held_as(&self, ours: &Declaration) -> Option<Value> {
        if let Held::Value(held) = &self.held { as_declared(ours, held).ok() } else { None }
    }
}

/// A game's CVars: what it holds, and what it has yet to be sent.
#[derive(Default)]
pub(crate) struct CVarSync {
    precision: Precision,
    entries: Vec<Entry>,
    /// Indices into `entries`, by the game's names in lower case.
    by_name: HashMap<String, usize>,
    current_count: usize,
    /// Indices into `entries`, by our ids, as of the last `reconcile`.
    by_id: BTreeMap<CVarId, usize>,
}

impl CVarSync {
    pub fn new(precision: Precision) -> Self {
        Self { precision, ..Self::default() }
    }

    /// Waits for the game to declare its CVars again. An edit made meanwhile still reaches it.
    pub fn expect_anew(&mut self) {
        self.entries.retain(|entry| entry.is_current || entry.is_ours);
        self.by_name = self.entries.iter().map(|entry| entry.cvar.name.to_lowercase()).zip(0..).collect();
        self.by_id.clear();
        for entry in &mut self.entries {
            entry.is_current = false;
        }
        self.current_count = 0;
    }

    fn entry(&self, name: &str) -> Option<&Entry> {
        self.by_name.get(&name.to_lowercase()).map(|index| &self.entries[*index])
    }

    fn entry_mut(&mut self, name: &str) -> Option<&mut Entry> {
        self.by_name.get(&name.to_lowercase()).map(|index| &mut self.entries[*index])
    }

    /// Takes in a CVar that the game has declared, with the value that it holds.
    pub(super) fn declare(&mut self, cvar: Declaration, held: Value) -> Result<(), String> {
        let old = self.entry(&cvar.name);
        // A value that changes only because its default does is no edit of the user's.
        let seen = old.filter(|old| old.cvar.default == cvar.default).and_then(|old| old.seen.clone());
        let is_ours = old.is_some_and(|old| old.is_ours);
        if old.is_none_or(|old| !old.is_current) && self.current_count >= MAX_CVARS {
            return Err(format!("{} is past the limit of {MAX_CVARS} CVars", cvar.name));
        }
        self.put(Entry {
            cvar,
            held: Held::Value(held),
            seen,
            is_ours,
            is_fresh: true,
            is_current: true,
            unanswered: 0,
        });
        Ok(())
    }

    fn put(&mut self, entry: Entry) {
        let index = *self.by_name.entry(entry.cvar.name.to_lowercase()).or_insert(self.entries.len());
        self.current_count += usize::from(self.entries.get(index).is_none_or(|old| !old.is_current));
        match self.entries.get_mut(index) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
    }

    /// Keeps these CVars in step and no others, for a game that declares nothing. Each is under the
    /// game's name for it, and one that is new is sent at the next `reconcile`.
    pub fn track_only(&mut self, cvars: impl IntoIterator<Item = Declaration>) {
        let old = std::mem::replace(self, Self::new(self.precision));
        let mut old: HashMap<_, _> =
            old.entries.into_iter().map(|entry| (entry.cvar.name.clone(), entry)).collect();
        for cvar in cvars {
            let kept = old.remove(&cvar.name).filter(|entry| entry.cvar == cvar);
            let held = Held::NotAsked;
            self.put(kept.unwrap_or(Entry {
                cvar,
                held,
                seen: None,
                is_ours: true,
                is_fresh: true,
                is_current: true,
                unanswered: 0,
            }));
        }
    }

    /// The CVar that the game has under this name.
    pub fn declaration(&self, name: &str) -> Option<&Declaration> {
        self.entry(name).map(|entry| &entry.cvar)
    }

    /// Counts a message about a CVar as the answer to a value, and returns whether one was awaited.
    pub fn count_answer(&mut self, name: &str) -> bool {
        let Some(entry) = self.entry_mut(name).filter(|entry| entry.unanswered > 0) else { return false };
        entry.unanswered -= 1;
        true
    }

    /// Takes in what the game holds, or that it has no such CVar.
    pub fn hear(&mut self, name: &str, held: Option<Value>) {
        if let Some(entry) = self.entry_mut(name) {
            entry.held = held.map_or(Held::NoSuchCVar, |held| {
                Held::Value(as_declared(&entry.cvar, &held).unwrap_or(held))
            });
        }
    }

    fn current(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_current)
    }

    pub fn declarations(&self) -> Vec<Declaration> {
        self.current().map(|entry| entry.cvar.clone()).collect()
    }

    /// The ids that the game's CVars have in a registry.
    pub fn ids_in(&self, registry: &Registry) -> Vec<CVarId> {
        self.current().filter_map(|entry| registry.find_exact(&entry.cvar.name)).collect()
    }

    /// The ids that the game's CVars had at the last `reconcile`.
    pub fn ids(&self) -> impl Iterator<Item = CVarId> {
        self.by_id.keys().copied()
    }

    /// Finds the game's CVars among these values, which may belong to a different preset than last time.
    pub fn look_up(&mut self, values: &Values) {
        let current = self.entries.iter().enumerate().filter(|(_, entry)| entry.is_current);
        self.by_id = current
            .filter_map(|(index, entry)| Some((values.registry().find_exact(&entry.cvar.name)?, index)))
            .collect();
    }

    /// Calls `send` with each value that the game is due. Returns the values that the game came with,
    /// where we have none of our own.
    pub fn reconcile(
        &mut self,
        values: &Values,
        mut send: impl FnMut(&Declaration, Value),
    ) -> Vec<(CVarId, Value)> {
        self.look_up(values);
        // In the game's order, since setting one of its CVars may depend on another.
        let mut found: Vec<_> = self.by_id.iter().map(|(id, index)| (*index, *id)).collect();
        found.sort();
        let mut offered = Vec::new();
        for (index, id) in found {
            let entry = &mut self.entries[index];
            let ours = values.get(id);
            let is_changed = entry.seen.replace(ours.clone()).is_some_and(|seen| seen != *ours);
            entry.is_ours |= is_changed || values.is_set(id);
            let is_due = std::mem::take(&mut entry.is_fresh) || is_changed;
            if is_due && !entry.is_ours && !entry.holds(ours, self.precision) {
                if let Some(held) = entry.held_as(values.registry().get(id)) {
                    offered.push((id, held));
                }
            } else if is_due
                && entry.is_ours
                && let Ok(value) = as_declared(&entry.cvar, ours)
                && (entry.held != Held::Value(value.clone()) || entry.unanswered > 0)
            {
                entry.unanswered += 1;
                send(&entry.cvar, value);
            }
        }
        offered
    }

    /// Makes our values win over all of the game's, at the next `reconcile`.
    pub fn insist(&mut self) {
        for entry in &mut self.entries {
            entry.is_ours = true;
            entry.is_fresh = true;
        }
    }

    /// Forgets what the game holds and what it was sent, so that the next `reconcile` sends everything.
    pub fn forget_answers(&mut self) {
        self.insist();
        for entry in &mut self.entries {
            entry.held = Held::NotAsked;
            entry.unanswered = 0;
        }
    }

    /// Returns the game's values that differ from ours, leaving out any that our CVar cannot hold.
    pub fn differences(&self, values: &Values) -> Vec<(CVarId, Value)> {
        let differs = |(id, index): (&CVarId, &usize)| {
            let entry = Some(&self.entries[*index])
                .filter(|entry| entry.unanswered == 0 && !entry.holds(values.get(*id), self.precision))?;
            Some((*id, entry.held_as(values.registry().get(*id))?))
        };
        self.by_id.iter().filter_map(differs).collect()
    }

    /// Returns what the game has made of one of our values. It is `None` for a CVar that the game does not
    /// have and the preset does not set.
    pub fn status(&self, id: CVarId, values: &Values) -> Option<SyncStatus> {
        let is_set = !matches!(values.origin(id), Origin::Default | Origin::Scene);
        self.tracked(id, values).map(|(_, status)| status).or(is_set.then_some(SyncStatus::Unknown))
    }

    /// The game's name for a CVar and how its value stands, if it is kept in step.
    pub fn tracked(&self, id: CVarId, values: &Values) -> Option<(&str, SyncStatus)> {
        let entry = &self.entries[*self.by_id.get(&id)?];
        let ours = values.get(id);
        let status = match &entry.held {
            Held::NoSuchCVar => SyncStatus::Unknown,
            Held::Value(_) if entry.unanswered == 0 && entry.holds(ours, self.precision) => {
                SyncStatus::Confirmed
            }
            Held::Value(held) if entry.unanswered == 0 && entry.seen.as_ref() == Some(ours) => {
                SyncStatus::Different(held.to_string())
            }
            Held::Value(_) | Held::NotAsked => SyncStatus::Waiting,
        };
        Some((&entry.cvar.name, status))
    }
}
