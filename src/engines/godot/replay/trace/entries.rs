//! Reading the entries that trace.gd sends.

use crate::engines::godot::replay::variant::decode_plain_values;
use crate::record::trace::{CodeMap, Effect, Entry, PointId, PointKind, TracedValue};
use base64::Engine;
use std::sync::Arc;

/// Reads the entries of one run, tick by tick.
#[derive(Default)]
pub(in crate::engines::godot::replay) struct EntryReader {
    map: Arc<CodeMap>,
    /// For each tracepoint, the place of the one that starts its function.
    starts: Vec<usize>,
    /// For each of those, whether an object of the player's last entered the function.
    is_players: Vec<bool>,
}

impl EntryReader {
    pub fn new(map: Arc<CodeMap>) -> Self {
        let mut start = 0;
        let start_of = |(place, (point, _)): (usize, &(crate::record::trace::Tracepoint, _))| {
            start = if point.kind == PointKind::Function { place } else { start };
            start
        };
        let starts = map.points.iter().enumerate().map(start_of).collect();
        Self { is_players: vec![false; map.points.len()], starts, map }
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
        let (point, logic) = self.map.points.get(place)?;
        if point.kind == PointKind::Function {
            self.is_players[place] = value == TracedValue::Bool(true);
        }
        // The player's own code puts other things in place too, such as its camera.
        let is_players =
            has_moved_player || self.is_players[self.starts[place]] && logic.effect != Effect::Place;
        let has_value = !matches!(point.kind, PointKind::Function | PointKind::Statement);
        Some(Entry {
            point: PointId(place as u32),
            value: if has_value { value } else { TracedValue::Nothing },
            is_players,
        })
    }
}
