//! What a running game made of each value.

use super::output;
use crate::cvar::Value;
use crate::engines::Standing;
use crate::text::excerpt;

#[derive(Default)]
pub(super) struct Report(Vec<(String, Value, Standing)>);

fn status(standing: &Standing) -> (&'static str, Option<&String>) {
    match standing {
        Standing::Confirmed => ("confirmed", None),
        Standing::Waiting => ("unanswered", None),
        Standing::Different(held) => ("different", Some(held)),
        Standing::Unknown => ("unknown", None),
    }
}

impl Report {
    pub fn add(&mut self, name: &str, value: &Value, standing: Standing) {
        self.0.push((name.into(), value.clone(), standing));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn confirmed(&self) -> usize {
        self.0.iter().filter(|(.., standing)| *standing == Standing::Confirmed).count()
    }

    pub fn is_all_confirmed(&self) -> bool {
        self.confirmed() == self.0.len()
    }

    pub fn to_json(&self) -> serde_json::Value {
        let row = |(name, value, standing): &(String, Value, Standing)| {
            let (status, held) = status(standing);
            serde_json::json!({"name": name, "value": value, "status": status, "in_game": held})
        };
        self.0.iter().map(row).collect()
    }

    pub fn print(&self, out: &mut impl std::io::Write) -> std::io::Result<()> {
        let row = |(name, value, standing): &(String, Value, Standing)| {
            let (status, held) = status(standing);
            let held = held.map(|held| format!(": the game has {}", excerpt(held))).unwrap_or_default();
            [name.clone(), value.to_string(), format!("{status}{held}")]
        };
        output::table(out, self.0.iter().map(row))
    }
}
