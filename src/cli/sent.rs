//! What a running game made of each value.

use super::output;
use crate::cvar::Value;
use crate::game::live::SyncStatus;
use crate::text::excerpt;

#[derive(serde::Serialize)]
struct Row {
    name: String,
    value: Value,
    status: &'static str,
    /// Only where it differs.
    in_game: Option<String>,
}

#[derive(Default, serde::Serialize)]
pub(super) struct Report(Vec<Row>);

impl Report {
    pub fn add(&mut self, name: &str, value: &Value, status: SyncStatus) {
        let (status, in_game) = match status {
            SyncStatus::Confirmed => ("confirmed", None),
            SyncStatus::Waiting => ("unanswered", None),
            SyncStatus::Different(held) => ("different", Some(held)),
            SyncStatus::Unknown => ("unknown", None),
        };
        self.0.push(Row { name: name.into(), value: value.clone(), status, in_game });
    }

    /// A value as it was typed, that no CVar could take.
    pub fn add_unsent(&mut self, name: &str, typed: &str, is_name_known: bool) {
        let status = if is_name_known { "invalid" } else { "unknown" };
        self.0.push(Row { name: name.into(), value: Value::Text(typed.into()), status, in_game: None });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn confirmed(&self) -> usize {
        self.0.iter().filter(|row| row.status == "confirmed").count()
    }

    pub fn is_all_confirmed(&self) -> bool {
        self.confirmed() == self.0.len()
    }

    pub fn print(&self, out: &mut impl std::io::Write) -> std::io::Result<()> {
        let cells = |Row { name, value, status, in_game }: &Row| {
            let held =
                in_game.as_ref().map(|held| format!(": the game has {}", excerpt(held))).unwrap_or_default();
            [name.clone(), value.to_string(), format!("{status}{held}")]
        };
        output::table(out, self.0.iter().map(cells))
    }
}
