//! A game's CVars, kept up with an editor and with a preset file.

use super::cvar::{CVar, CVarType, Handle};
use super::protocol::{Declared, FromGame, Hello, PING_EVERY, VERSION, json_of, line_of, value_of};
use super::report::Report;
use super::watch::Watch;
use super::wire::{Incoming, Outbox, Wire};
use crate::cvar::{Declaration, Kind, Origin};
use crate::{Preset, Tuning, Values};
use serde_json::Value as Json;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::marker::PhantomData;
use std::time::Instant;

const MAX_NOTICES: usize = 32;

struct Slot {
    declared: Declared,
    /// Absent if the declaration is at fault. The CVar then keeps its default.
    rules: Option<Declaration>,
    value: Json,
    /// What the watched file last gave it.
    filed: Option<Json>,
}

/// A game's CVars and reports. No call but [`watch`](Self::watch) waits for a socket or a file.
/// Dropping it gives the last frames up to 0.1 s to leave.
pub struct Link {
    pub(super) hello: Hello,
    pub(super) outbox: Option<Outbox>,
    pub(super) report: Report,
    pub(super) frames: u64,
    /// As its line.
    pub(super) scenery: Option<Vec<u8>>,
    pub(super) is_scenery_due: bool,
    slots: Vec<Slot>,
    by_name: HashMap<String, usize>,
    /// Changed by the game. Only the newest value of each waits, however far behind the editor is.
    untold: BTreeSet<usize>,
    wire: Option<Wire>,
    pinged_at: Instant,
    watch: Option<Watch>,
    /// The last good version of the watched file.
    preset: Option<Preset>,
    is_preset_due: bool,
    notices: VecDeque<String>,
    last_notice: String,
}

impl Link {
    /// For a game of this name that ends `hz` frames a second, or at most that many.
    pub fn new(game: &str, hz: u32) -> Self {
        Self {
            hello: Hello {
                version: VERSION.into(),
                game: game.into(),
                hz: Some(hz.into()),
                token: String::new(),
            },
            outbox: None,
            report: Report::default(),
            frames: 0,
            scenery: None,
            is_scenery_due: false,
            slots: Vec::new(),
            by_name: HashMap::new(),
            untold: BTreeSet::new(),
            wire: None,
            pinged_at: Instant::now(),
            watch: None,
            preset: None,
            is_preset_due: false,
            notices: VecDeque::new(),
            last_notice: String::new(),
        }
    }

    /// Looks for an editor at `host:port` from now on, and again whenever it goes away.
    pub fn connect(&mut self, address: &str) {
        self.connect_with_token(address, "");
    }

    /// As [`connect`](Self::connect), to an editor that was given a token.
    pub fn connect_with_token(&mut self, address: &str, token: &str) {
        self.hello.token = token.into();
        (self.outbox, self.wire) = (None, Some(Wire::to(address.into(), self.hello.clone())));
    }

    /// Reads a preset file now, and again whenever it or a file that it names is saved. A broken
    /// version leaves a notice, and the values as they were.
    pub fn watch(&mut self, path: impl Into<std::path::PathBuf>) {
        self.watch = Some(Watch::new(path.into()));
    }

    /// Whether an editor was listening at the last [`receive`](Self::receive).
    pub fn is_connected(&self) -> bool {
        self.outbox.is_some()
    }

    /// The oldest unread sentence for the game's log: a link made or lost, or what is wrong.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notices.pop_front()
    }

    pub(super) fn notify(&mut self, text: String) {
        if text != self.last_notice {
            self.last_notice.clone_from(&text);
            self.notices.drain(..(self.notices.len() + 1).saturating_sub(MAX_NOTICES));
            self.notices.push_back(text);
        }
    }

    /// Adds a CVar, at any time. A name that is declared again keeps its first declaration.
    pub fn declare<T: CVarType>(&mut self, cvar: CVar<T>) -> Handle<T> {
        let mut rules = cvar.0.declaration();
        if let Ok(Declaration { kind: Kind::Float(bounds) | Kind::Int(bounds), .. }) = &mut rules {
            bounds.limits = T::LIMITS.0..=T::LIMITS.1;
        }
        Handle(self.slot_of(cvar.0, rules), PhantomData)
    }

    fn slot_of(&mut self, declared: Declared, rules: Result<Declaration, String>) -> usize {
        let index = *self.by_name.entry(declared.name.to_lowercase()).or_insert(self.slots.len());
        if index == self.slots.len() {
            let rules = rules.map_err(|cause| self.notify(cause)).ok();
            self.slots.push(Slot { value: declared.default.clone(), declared, rules, filed: None });
            self.announce(index);
            self.is_preset_due = true;
        } else if declared.default != self.slots[index].declared.default {
            self.notify(format!(
                "{} is declared again with another type or default; the first stands",
                declared.name
            ));
        }
        index
    }

    /// The value as of the last [`receive`](Self::receive).
    pub fn get<T: CVarType>(&self, handle: Handle<T>) -> T {
        T::from_json(self.slots.get(handle.0).map_or(&Json::Null, |slot| &slot.value))
    }

    /// Changes a value from the game's side, as its own console would. The editor is told at the
    /// next [`receive`](Self::receive).
    pub fn set<T: CVarType>(&mut self, handle: Handle<T>, value: T) {
        if handle.0 < self.slots.len() && self.store(handle.0, &value.to_json()) {
            self.untold.insert(handle.0);
        }
    }

    /// The CVars of one of Feelbench's own mechanics, which are declared on the first call. Take it
    /// again when [`receive`](Self::receive) returns true, not in every frame.
    pub fn tuning<T: Tuning>(&mut self) -> T {
        let registry = crate::mechanics::Library::new().registry().clone();
        let mut values = Values::defaults(registry.clone());
        for id in T::names().iter().filter_map(|name| registry.find(name)) {
            let cvar = registry.get(id);
            let index = self.slot_of(Declared::of(cvar), Ok(cvar.clone()));
            let slot = &self.slots[index];
            if let Ok(value) = value_of(&slot.value, &cvar.name).and_then(|value| cvar.validate(value)) {
                values.set(id, value, Origin::Edited);
            }
        }
        values.tuning()
    }

    /// Takes in what the editor and the file have changed, and returns whether any value did. Call it
    /// at the start of every frame, also while the game is paused.
    pub fn receive(&mut self) -> bool {
        let mut is_changed = self.follow_file();
        while let Some(news) = self.wire.as_mut().and_then(Wire::take) {
            match news {
                Incoming::Linked(outbox) => {
                    (self.outbox, self.is_scenery_due) = (Some(outbox), true);
                    (0..self.slots.len()).for_each(|index| self.announce(index));
                    self.notify("linked to the editor".into());
                }
                Incoming::Set(name, value) => {
                    if let Some(index) = self.by_name.get(&name.to_lowercase()).copied() {
                        is_changed |= self.store(index, &value);
                        self.confirm(index);
                    }
                }
                Incoming::Complaint(text) => {
                    self.notify(format!("the editor says: {}", crate::text::one_line(&text)))
                }
                Incoming::Unlinked(cause) => {
                    self.outbox = None;
                    self.notify(cause);
                }
            }
        }
        if self.outbox.as_ref().is_none_or(Outbox::has_room) {
            std::mem::take(&mut self.untold).into_iter().for_each(|index| self.confirm(index));
        }
        // From here and not from a thread, so that the editor can tell when the game has stalled.
        if let Some(outbox) = self.outbox.as_ref().filter(|_| self.pinged_at.elapsed() >= PING_EVERY) {
            outbox.send(line_of(&FromGame::Ping));
            self.pinged_at = Instant::now();
        }
        is_changed
    }

    /// Returns whether the value changed. One that the CVar cannot hold is refused.
    fn store(&mut self, index: usize, json: &Json) -> bool {
        let slot = &mut self.slots[index];
        let Some(rules) = &slot.rules else { return false };
        match value_of(json, &rules.name).and_then(|value| rules.validate(value)) {
            Ok(value) => std::mem::replace(&mut slot.value, json_of(&value)) != slot.value,
            Err(cause) => {
                self.notify(cause);
                false
            }
        }
    }

    fn announce(&self, index: usize) {
        let slot = &self.slots[index];
        if let Some(outbox) = self.outbox.as_ref().filter(|_| slot.rules.is_some()) {
            let declared = Declared { value: Some(slot.value.clone()), ..slot.declared.clone() };
            outbox.send(line_of(&FromGame::Cvar(declared)));
        }
    }

    fn confirm(&self, index: usize) {
        if let (Some(outbox), Slot { declared, value, .. }) = (&self.outbox, &self.slots[index]) {
            outbox.send(line_of(&FromGame::Value { name: declared.name.clone(), value: value.clone() }));
            outbox.flush();
        }
    }

    /// Only what a new version changes is applied, so a save does not undo the editor's other edits.
    fn follow_file(&mut self) -> bool {
        match self.watch.as_mut().and_then(Watch::take) {
            Some(Ok(preset)) => {
                self.notify(format!("read {}", preset.source.label));
                (self.preset, self.is_preset_due) = (Some(preset), true);
                self.last_notice.clear();
            }
            Some(Err(error)) => self.notify(error.to_string()),
            None => {}
        }
        let Some(mut preset) =
            self.preset.as_ref().filter(|_| std::mem::take(&mut self.is_preset_due)).cloned()
        else {
            return false;
        };
        let declared: Vec<_> = self.slots.iter().filter_map(|slot| slot.rules.clone()).collect();
        let (refused, values, mut is_changed) = (preset.declare(&declared), preset.values(), false);
        refused.iter().chain(preset.warnings()).for_each(|error| self.notify(error.to_string()));
        for index in 0..self.slots.len() {
            let slot = &mut self.slots[index];
            // It is not found where the file's value is of the wrong type.
            let Some(id) = values.registry().find_exact(&slot.declared.name) else { continue };
            let filed = values.is_set(id).then(|| json_of(values.get(id)));
            if std::mem::replace(&mut slot.filed, filed.clone()) != filed {
                let value = filed.unwrap_or_else(|| slot.declared.default.clone());
                if self.store(index, &value) {
                    self.confirm(index);
                    is_changed = true;
                }
            }
        }
        is_changed
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.untold.iter().for_each(|index| self.confirm(*index));
        self.outbox.take().into_iter().for_each(Outbox::finish);
    }
}
