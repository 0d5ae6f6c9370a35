//! Writing a trace tick by tick, within a bounded memory.

use super::cause::Recent;
use super::lines::ran_lines;
use super::refusal::Gates;
use super::{CauseId, CodeMap, Entry, PointId, RanPoint, Trace, TracedValue};
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

/// The most memory that the entries of one run take. Past it, those farthest from one tick are let go.
pub(super) const MAX_ENTRY_BYTES: usize = 48 << 20;
/// What a text takes beside its entry, at most.
const TEXT_BYTES: usize = 100;
/// How long a game may take to answer a press, as one that buffers a jump does.
const PATIENCE_SEC: f64 = 0.5;

/// Why something happened, as the game's code has it.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::record) struct Blame {
    pub text: String,
    /// The places in the code, the most direct first.
    pub points: Vec<PointId>,
}

/// A press that has not been answered.
pub(in crate::record) struct OpenPress {
    pub tick: usize,
    pub action: String,
    /// The tests that refused it, once some have been found.
    pub refusal: Option<Blame>,
}

/// Makes the trace of one run.
pub(in crate::record) struct TraceWriter {
    map: Arc<CodeMap>,
    /// The tick whose entries are kept whatever else must go.
    wanted_tick: usize,
    patience_ticks: usize,
    ticks: usize,
    /// For each tracepoint, a bit for each tick on which it has run.
    ran: Vec<Vec<u64>>,
    first_kept_tick: usize,
    kept: VecDeque<Vec<Entry>>,
    kept_bytes: usize,
    /// The entries of the last three ticks, in order.
    recent: [Vec<Entry>; 3],
    causes: HashMap<Vec<PointId>, CauseId>,
    gates: HashMap<String, Gates>,
    open_presses: Vec<OpenPress>,
    unanswered: Vec<OpenPress>,
}

fn bytes_of(entries: &[Entry]) -> usize {
    let texts = entries.iter().filter(|entry| matches!(entry.value, TracedValue::Text(_)));
    size_of::<Vec<Entry>>() + size_of_val(entries) + texts.count() * TEXT_BYTES
}

impl TraceWriter {
    pub fn new(map: Arc<CodeMap>, wanted_tick: usize, hz: u32) -> Self {
        Self {
            ran: vec![Vec::new(); map.points.len()],
            map,
            wanted_tick,
            patience_ticks: (PATIENCE_SEC * f64::from(hz)) as usize,
            ticks: 0,
            first_kept_tick: 0,
            kept: VecDeque::new(),
            kept_bytes: 0,
            recent: Default::default(),
            causes: HashMap::new(),
            gates: HashMap::new(),
            open_presses: Vec::new(),
            unanswered: Vec::new(),
        }
    }

    /// Takes in the next tick, with the actions that were pressed as it began.
    pub fn add_tick(&mut self, mut entries: Vec<Entry>, pressed: Vec<String>) {
        entries.retain(|entry| self.map.has(entry.point));
        for entry in &entries {
            self.note_run(entry.point, self.ticks);
        }
        self.follow_presses(&entries, pressed);
        self.keep(&entries);
        self.recent.rotate_left(1);
        self.recent[2] = entries;
        self.ticks += 1;
    }

    fn note_run(&mut self, id: PointId, tick: usize) {
        let bits = &mut self.ran[id.0 as usize];
        bits.resize(tick / 64 + 1, 0);
        bits[tick / 64] |= 1 << (tick % 64);
    }

    fn keep(&mut self, entries: &[Entry]) {
        if self.first_kept_tick + self.kept.len() < self.ticks {
            return;
        }
        let bytes = bytes_of(entries);
        while self.kept_bytes + bytes > MAX_ENTRY_BYTES {
            if self.first_kept_tick.abs_diff(self.wanted_tick) <= self.ticks.saturating_sub(self.wanted_tick)
            {
                return;
            }
            let Some(oldest) = self.kept.pop_front() else { break };
            self.kept_bytes -= bytes_of(&oldest);
            self.first_kept_tick += 1;
        }
        self.kept_bytes += bytes;
        self.kept.push_back(entries.into());
    }

    fn follow_presses(&mut self, entries: &[Entry], pressed: Vec<String>) {
        let is_over = |press: &mut OpenPress| {
            pressed.contains(&press.action) || self.ticks > press.tick + self.patience_ticks
        };
        self.unanswered.extend(self.open_presses.extract_if(.., is_over));
        self.open_presses.extend(pressed.into_iter().map(|action| OpenPress {
            tick: self.ticks,
            action,
            refusal: None,
        }));
        if self.open_presses.is_empty() {
            return;
        }
        let map = &*self.map;
        let lines = ran_lines(entries, |id| map.point(id));
        self.open_presses.retain_mut(|press| {
            let gates =
                self.gates.entry(press.action.clone()).or_insert_with(|| Gates::of(map, &press.action));
            // A press that a frame reads reaches the physics a tick later.
            if press.refusal.is_none() && self.ticks <= press.tick + 1 {
                press.refusal = gates.refusal(map, &lines);
            }
            !gates.is_answered(map, &lines)
        });
    }

    /// The cause of an event of the last tick. `repeats_to_come` is how many more like it that tick has.
    pub fn cause_of(&self, kind: &str, reason: &str, repeats_to_come: usize) -> Option<Blame> {
        Recent::new(&self.map, self.recent.each_ref().map(Vec::as_slice)).cause_of(
            kind,
            reason,
            repeats_to_come,
        )
    }

    /// Notes that a cast was made here on the last tick, and returns that as its cause.
    pub fn place_of_cast(&mut self, id: PointId) -> Option<CauseId> {
        if !self.map.has(id) {
            return None;
        }
        self.note_run(id, self.ticks.saturating_sub(1));
        Some(self.id_of(vec![id]))
    }

    /// The id that some places, which have all run, have as a cause.
    pub fn id_of(&mut self, points: Vec<PointId>) -> CauseId {
        let next = CauseId(self.causes.len() as u32);
        *self.causes.entry(points).or_insert(next)
    }

    /// The presses that were never answered, once the run is over.
    pub fn take_unanswered(&mut self) -> Vec<OpenPress> {
        self.unanswered.drain(..).chain(self.open_presses.drain(..)).collect()
    }

    pub fn finish(self) -> Trace {
        let ran = self.map.ids().zip(self.ran).filter(|(_, ticks)| !ticks.is_empty());
        let mut causes: Vec<_> = self.causes.into_iter().collect();
        causes.sort_by_key(|(_, id)| id.0);
        Trace {
            points: ran
                .map(|(id, ticks)| (id, RanPoint { point: self.map.point(id).clone(), ticks }))
                .collect(),
            first_tick: self.first_kept_tick,
            entries: self.kept.into(),
            causes: causes.into_iter().map(|(points, _)| points).collect(),
            untraced: self.map.untraced.clone(),
        }
    }
}
