//! Reading the entries that trace.gd sends.

use crate::engines::godot::replay::variant::decode_plain_values;
use crate::record::trace::{Bearing, CodeMap, Entry, PointId, PointKind, TracedValue, Tracepoint};
use base64::Engine;
use std::sync::Arc;

/// What trace.gd sends in place of a tracepoint's further values. No node can have this name.
const PAST_LIMIT: &str = "...";

/// Reads the entries of one run, tick by tick.
#[derive(Default)]
pub(in crate::engines::godot::replay) struct EntryReader {
    map: Arc<CodeMap>,
    /// For each tracepoint, the place of the one that starts its function.
    starts: Vec<usize>,
    /// For each of those, whether an object of the player's last entered the function.
    is_players: Vec<bool>,
    /// Whether the last entry was of such a function.
    was_players: bool,
}

impl EntryReader {
    pub fn new(map: Arc<CodeMap>) -> Self {
        let mut start = 0;
        let start_of = |(place, (point, _)): (usize, &(Tracepoint, _))| {
            start = if point.kind == PointKind::Function { place } else { start };
            start
        };
        let starts = map.points.iter().enumerate().map(start_of).collect();
        Self { is_players: vec![false; map.points.len()], was_players: false, starts, map }
    }

    /// The entries of the next tick, unless they are not as trace.gd writes them.
    pub fn read(&mut self, encoded: &str) -> Option<Vec<Entry>> {
        let bytes = base64::engine::general_purpose::STANDARD.decode(encoded).ok()?;
        let mut values = decode_plain_values(&bytes)?.into_iter();
        let mut entries = Vec::with_capacity(values.len() / 2);
        while let Some((TracedValue::Int(number), value)) = values.next().zip(values.next()) {
            entries.push(self.entry(number, value)?);
        }
        Some(entries)
    }

    fn entry(&mut self, number: i64, value: TracedValue) -> Option<Entry> {
        let has_moved_player = number < 0;
        let place = usize::try_from(if has_moved_player { !number } else { number }).ok()?;
        let (point, _) = self.map.points.get(place)?;
        if point.kind == PointKind::Function {
            // An object that is no node, such as a state, belongs to whoever has called it.
            self.is_players[place] =
                if let TracedValue::Bool(is_players) = value { is_players } else { self.was_players };
        }
        self.was_players = self.is_players[self.starts[place]];
        let bearing = match (has_moved_player, self.was_players) {
            (true, _) => Bearing::MovedPlayer,
            (false, true) => Bearing::Players,
            (false, false) => Bearing::None,
        };
        let value = match (&point.kind, value) {
            (_, TracedValue::Text(text)) if &*text == PAST_LIMIT => TracedValue::Unreported,
            (PointKind::Function | PointKind::Statement, _) => TracedValue::Nothing,
            (_, value) => value,
        };
        Some(Entry { point: PointId(place as u32), value, bearing })
    }
}
