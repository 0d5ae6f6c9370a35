//! Writing a trace tick by tick, within a bounded memory.

use super::cause::{Recent, Subject};
use super::presses::Presses;
use super::{CauseId, CodeMap, Entry, PointId, RanPoint, Trace, TracedValue};
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

/// The most memory that the entries of one run take. Past it, those farthest from one tick are let go.
pub(super) const MAX_ENTRY_BYTES: usize = 48 << 20;
/// What a text takes beside its entry, at most.
const TEXT_BYTES: usize = 100;

/// Why something happened, as the game's code has it.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::record) struct Blame {
    pub text: String,
    /// The places in the code, the most direct first.
    pub points: Vec<PointId>,
}

/// Makes the trace of one run.
pub(in crate::record) struct TraceWriter {
    map: Arc<CodeMap>,
    /// The tick whose entries are kept whatever else must go.
    wanted_tick: usize,
    ticks: usize,
    /// For each tracepoint, a bit for each tick on which it has run.
    ran: Vec<Vec<u64>>,
    first_kept_tick: usize,
    kept: VecDeque<Vec<Entry>>,
    kept_bytes: usize,
    /// The entries of the last three ticks, in order.
    recent: [Vec<Entry>; 3],
    causes: HashMap<Vec<PointId>, CauseId>,
    pub presses: Presses,
}

pub(super) fn bytes_of(entries: &[Entry]) -> usize {
    let texts = entries.iter().filter(|entry| matches!(entry.value, TracedValue::Text(_)));
    size_of::<Vec<Entry>>() + size_of_val(entries) + texts.count() * TEXT_BYTES
}

impl TraceWriter {
    pub fn new(map: Arc<CodeMap>, wanted_tick: usize, hz: u32) -> Self {
        Self {
            ran: vec![Vec::new(); map.points.len()],
            map,
            wanted_tick,
            ticks: 0,
            first_kept_tick: 0,
            kept: VecDeque::new(),
            kept_bytes: 0,
            recent: Default::default(),
            causes: HashMap::new(),
            presses: Presses::new(hz),
        }
    }

    /// Takes in the next tick, with the actions that were pressed as it began.
    pub fn add_tick(&mut self, mut entries: Vec<Entry>, pressed: Vec<String>) {
        entries.retain(|entry| self.map.has(entry.point));
        for entry in &entries {
            self.note_run(entry.point, self.ticks);
        }
        self.presses.follow(&self.map, self.ticks, &entries, pressed);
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

    /// The cause of an event of the last tick, which came after this many of its entries.
    pub fn cause_of(&self, subject: Subject, entry_count: usize) -> Option<Blame> {
        let [oldest, earlier, own] = &self.recent;
        Recent::new(&self.map, [oldest, earlier, &own[..entry_count.min(own.len())]]).cause_of(subject)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::trace::{Bearing, Logic, PointKind, Tracepoint};

    #[test]
    fn a_long_run_keeps_its_values_around_one_tick_and_knows_every_tick_of_a_line() {
        let point = |line| {
            let kind = PointKind::Statement;
            let point = Tracepoint {
                file: "a".into(),
                line,
                function: "f".into(),
                kind,
                code: String::new(),
                cvars: Vec::new(),
                choices: Vec::new(),
            };
            (point, Logic::default())
        };
        let map = Arc::new(CodeMap { points: vec![point(1), point(2)], ..CodeMap::default() });
        let entry =
            |id| Entry { point: PointId(id), value: TracedValue::Text("".into()), bearing: Bearing::Players };
        // The entries of 100 ticks fill the memory.
        let count = MAX_ENTRY_BYTES / 100 / (size_of::<Entry>() + TEXT_BYTES) - 1;
        for (wanted_tick, kept) in [(0, 0..100), (150, 100..200), (299, 200..300)] {
            let mut writer = TraceWriter::new(map.clone(), wanted_tick, 60);
            for tick in 0..300 {
                writer.add_tick(vec![entry(u32::from(tick % 128 == 1)); count], Vec::new());
            }
            let trace = writer.finish();
            assert_eq!((trace.kept_ticks(), trace.ticks_of_line("a", 2)), (kept, vec![1, 129, 257]));
        }
    }
}
