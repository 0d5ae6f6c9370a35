mod exporting;
mod importing;
mod scenes;
pub(super) mod toy;
mod writing_back;

use super::Imported;
use super::import::{Refusal, read_file};
use crate::Preset;
use crate::testing::registry;

fn import(file: &str, text: &str, section: Option<&str>) -> Result<Imported, Refusal> {
    Ok(Imported::sort(read_file(file.as_ref(), text, section)?, registry()))
}

/// What was taken, as `name=value` in RON, with the built-in CVars first.
#[track_caller]
fn taken(file: &str, text: &str, section: Option<&str>) -> Vec<String> {
    let mut cvars = import(file, text, section).unwrap().cvars;
    cvars.sort_by_key(|own| own.entry.is_some());
    cvars
        .into_iter()
        .map(|own| format!("{}={}", own.name, own.value.or(own.default).unwrap().to_ron()))
        .collect()
}

/// The preset that an import's files hold.
fn saved(imported: &Imported) -> Preset {
    saved_in(tempfile::tempdir().unwrap().path(), imported)
}

fn saved_in(folder: &std::path::Path, imported: &Imported) -> Preset {
    imported.write(&folder.join("p.ron"), &Default::default(), None).unwrap();
    Preset::load(folder.join("p.ron")).unwrap()
}
