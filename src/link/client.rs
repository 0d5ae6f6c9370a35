//! A game's CVars, kept up with an editor and with a preset file.

use super::cvar::{CVar, CVarType, Handle};
use super::notices::Notices;
use super::protocol::{
    Axes, Declared, FromGame, Hello, PING_EVERY, Unit, VERSION, json_of, line_of, value_of,
};
use super::replay::{Phase, is_launched};
use super::report::Report;
use super::watch::Watch;
use super::wire::{Incoming, Outbox, Wire};
use crate::cvar::{Declaration, Kind, Origin};
use crate::{Preset, Tuning, Values};
use serde_json::Value as Json;
use std::collections::{BTreeSet, HashMap};
use std::marker::PhantomData;
use std::time::{Duration, Instant};

/// How far the exchange of the editor's first values has come.
#[derive(Clone, Copy, PartialEq)]
enum FirstValues {
    /// It is not yet known whether there is an editor.
    Connecting,
    NotAsked,
    Asked,
    Done,
    NoEditor,
}

struct Slot {
    declared: Declared,
    /// The checked declaration. It is absent if the declaration is at fault, and the CVar then keeps its
    /// default.
    rules: Option<Declaration>,
    value: Json,
    /// What the watched file last gave it.
    filed: Option<Json>,
}

impl Slot {
    fn declaration_line(&self) -> Option<Vec<u8>> {
        let declared = |_| Declared { value: Some(self.value.clone()), ..self.declared.clone() };
        self.rules.as_ref().map(declared).map(|declared| line_of(&FromGame::Cvar(declared.into())))
    }

    fn value_line(&self) -> Vec<u8> {
        line_of(&FromGame::Value { name: self.declared.name.clone(), value: self.value.clone() })
    }
}

/// A game's CVars and reports. Only [`watch`](Self::watch), [`wait_for_values`](Self::wait_for_values)
/// and the replay loop wait for a socket or a file.
/// Dropping it gives the last frames up to 0.1 s to leave.
pub struct Link {
    pub(super) hello: Hello,
    pub(super) outbox: Option<Outbox>,
    pub(super) report: Report,
    pub(super) frames: u64,
    /// The latest scenery, as the lines of JSON that are sent for it.
    pub(super) scenery: Option<Vec<u8>>,
    /// Whether someone can play the game when Feelbench launches it.
    pub(super) can_be_played: bool,
    pub(super) is_scenery_due: bool,
    slots: Vec<Slot>,
    by_name: HashMap<String, usize>,
    /// The slots that the game has changed, and that the editor has yet to be told of. Only the newest value
    /// of each waits, however far behind the editor is.
    untold: BTreeSet<usize>,
    wire: Option<Wire>,
    pinged_at: Instant,
    watch: Option<Watch>,
    /// The last good version of the watched file.
    preset: Option<Preset>,
    is_preset_due: bool,
    first_values: FirstValues,
    pub(super) phase: Phase,
    pub(super) notices: Notices,
}

impl Link {
    /// Makes a link for a game of this name that ends `hz` frames a second, or at most that many.
    pub fn new(game: &str, hz: u32) -> Self {
        Self {
            hello: Hello {
                version: VERSION.into(),
                game: game.into(),
                hz: Some(hz.into()),
                ..Hello::default()
            },
            outbox: None,
            report: Report::default(),
            frames: 0,
            scenery: None,
            can_be_played: true,
            is_scenery_due: false,
            slots: Vec::new(),
            by_name: HashMap::new(),
            untold: BTreeSet::new(),
            wire: None,
            pinged_at: Instant::now(),
            watch: None,
            preset: None,
            is_preset_due: false,
            first_values: FirstValues::NoEditor,
            phase: Phase::default(),
            notices: Notices::default(),
        }
    }

    /// Names the unit and the axes of all that the game reports, in place of centimetres with Z up.
    pub fn in_space(mut self, unit: Unit, axes: Axes) -> Self {
        self.hello.unit = unit;
        self.hello.axes = axes;
        self
    }

    /// Looks for an editor at `host:port` from now on, and again whenever it goes away. Asking for the
    /// same again changes nothing, and nor does asking in a game that Feelbench has launched.
    pub fn connect(&mut self, address: &str) {
        self.connect_with_token(address, "");
    }

    /// As [`connect`](Self::connect), to an editor that was given a token.
    pub fn connect_with_token(&mut self, address: &str, token: &str) {
        let is_same =
            self.wire.as_ref().is_some_and(|wire| wire.address == address) && self.hello.token == token;
        if !is_same && !is_launched() {
            self.hello.token = token.into();
            self.first_values = FirstValues::Connecting;
            self.outbox = None;
            self.wire = Some(Wire::to(address.into(), self.hello.clone()));
        }
    }

    /// Waits up to `timeout` until the editor's values are in force, and returns whether they are. With
    /// no editor listening it returns at once. Call it once the CVars are declared, before the first frame.
    pub fn wait_for_values(&mut self, timeout: Duration) -> bool {
        let start = Instant::now();
        if self.first_values == FirstValues::Done {
            self.first_values = FirstValues::NotAsked;
        }
        loop {
            self.receive();
            match (self.first_values, &self.outbox) {
                (FirstValues::Done, _) => return true,
                (FirstValues::NoEditor, _) => return matches!(self.phase, Phase::Launched(_)),
                _ if start.elapsed() >= timeout => return false,
                (FirstValues::NotAsked, Some(outbox)) => {
                    outbox.send(line_of(&FromGame::Ready));
                    outbox.flush();
                    self.first_values = FirstValues::Asked;
                }
                _ => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    }

    /// Reads a preset file now, and again whenever it or a file that it names is saved. A broken
    /// version leaves a notice, and the values as they were. A game that Feelbench has launched reads none.
    pub fn watch(&mut self, path: impl Into<std::path::PathBuf>) {
        self.watch = if is_launched() { None } else { Some(Watch::new(path.into())) };
    }

    /// Whether an editor was listening at the last [`receive`](Self::receive).
    pub fn is_connected(&self) -> bool {
        self.outbox.is_some() || matches!(self.phase, Phase::Launched(_))
    }

    /// The oldest unread sentence for the game's log: a link made or lost, or what is wrong.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notices.take()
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
            let rules = rules.map_err(|cause| self.notices.fault(cause)).ok();
            self.slots.push(Slot { value: declared.default.clone(), declared, rules, filed: None });
            self.announce(index);
            self.is_preset_due = true;
        } else if declared.default != self.slots[index].declared.default {
            self.notices.fault(format!(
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
                    self.outbox = Some(outbox);
                    self.is_scenery_due = true;
                    for index in 0..self.slots.len() {
                        self.announce(index);
                    }
                    self.first_values = FirstValues::NotAsked;
                    self.notices.link_change("linked to the editor".into());
                }
                Incoming::Set(name, value) => {
                    if let Some(index) = self.by_name.get(&name.to_lowercase()).copied() {
                        is_changed |= self.store(index, &value);
                        self.confirm(index);
                    }
                }
                Incoming::Synced => self.first_values = FirstValues::Done,
                Incoming::Complaint(text) => {
                    self.notices.fault(format!("the editor says: {}", crate::text::one_line(&text)))
                }
                Incoming::Unlinked(cause) => {
                    self.outbox = None;
                    self.first_values = FirstValues::NoEditor;
                    self.notices.link_change(cause);
                }
            }
        }
        if self.outbox.as_ref().is_none_or(Outbox::has_room) {
            for index in std::mem::take(&mut self.untold) {
                self.confirm(index);
            }
        }
        // From here and not from a thread, so that the editor can tell when the game has stalled.
        if let Some(outbox) = self.outbox.as_ref().filter(|_| self.pinged_at.elapsed() >= PING_EVERY) {
            outbox.send(line_of(&FromGame::Ping));
            self.pinged_at = Instant::now();
        }
        is_changed
    }

    /// Gives a slot a value, and returns whether it changed. One that the CVar cannot hold is refused.
    fn store(&mut self, index: usize, json: &Json) -> bool {
        let slot = &mut self.slots[index];
        let Some(rules) = &slot.rules else { return false };
        match value_of(json, &rules.name).and_then(|value| rules.validate(value)) {
            Ok(value) => std::mem::replace(&mut slot.value, json_of(&value)) != slot.value,
            Err(cause) => {
                self.notices.fault(cause);
                false
            }
        }
    }

    /// Puts a run's values in force, and the default of any CVar that it leaves out.
    pub(super) fn start_over(&mut self, values: &serde_json::Map<String, Json>) {
        for slot in &mut self.slots {
            slot.value = slot.declared.default.clone();
        }
        self.take_values(values);
        self.frames = 0;
        self.report = Report::default();
    }

    /// Puts values in force. Returns the `value` lines that say what those CVars then hold.
    pub(super) fn take_values(&mut self, values: &serde_json::Map<String, Json>) -> Vec<u8> {
        let mut lines = Vec::new();
        for (name, value) in values {
            if let Some(index) = self.by_name.get(&name.to_lowercase()).copied() {
                self.store(index, value);
                lines.extend(self.slots[index].value_line());
            }
        }
        lines
    }

    pub(super) fn declaration_lines(&self) -> impl Iterator<Item = Vec<u8>> {
        self.slots.iter().filter_map(Slot::declaration_line)
    }

    fn announce(&mut self, index: usize) {
        match (self.slots[index].declaration_line(), &self.outbox, &mut self.phase) {
            (Some(line), Some(outbox), _) => outbox.send(line),
            (Some(line), _, Phase::Launched(session)) => _ = session.send(&line),
            _ => {}
        }
    }

    fn confirm(&self, index: usize) {
        if let Some(outbox) = &self.outbox {
            outbox.send(self.slots[index].value_line());
            outbox.flush();
        }
    }

    /// Takes in the watched file's values, and returns whether any changed. Only what a new version changes
    /// is applied, so a save does not undo the editor's other edits.
    fn follow_file(&mut self) -> bool {
        match self.watch.as_mut().and_then(Watch::take) {
            Some(Ok(preset)) => {
                self.notices.file_read(format!("read {}", preset.source.label));
                self.preset = Some(preset);
                self.is_preset_due = true;
            }
            Some(Err(error)) => self.notices.fault(error.to_string()),
            None => {}
        }
        let Some(mut preset) =
            self.preset.as_ref().filter(|_| std::mem::take(&mut self.is_preset_due)).cloned()
        else {
            return false;
        };
        let declared: Vec<_> = self.slots.iter().filter_map(|slot| slot.rules.clone()).collect();
        let refused = preset.declare(&declared);
        let values = preset.values();
        let mut is_changed = false;
        for error in refused.iter().chain(preset.warnings()) {
            self.notices.fault(error.to_string());
        }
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
        for index in &self.untold {
            self.confirm(*index);
        }
        if let Some(outbox) = self.outbox.take() {
            outbox.finish();
        }
    }
}
