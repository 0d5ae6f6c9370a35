mod exporting;
mod importing;

use super::import::{Imported, Refusal, harvest_text};
use crate::mechanics::registry;

fn import(file: &str, text: &str, section: Option<&str>) -> Result<Imported, Refusal> {
    Ok(Imported::sort(harvest_text(file.as_ref(), text, section)?, registry()))
}

/// What was taken, as `name=value` in RON.
#[track_caller]
fn taken(file: &str, text: &str, section: Option<&str>) -> Vec<String> {
    let imported = import(file, text, section).ok().unwrap();
    let all =
        imported.known.into_iter().chain(imported.new.into_iter().map(|(name, value, _)| (name, value)));
    all.map(|(name, value)| format!("{name}={}", value.to_ron())).collect()
}
