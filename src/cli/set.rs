use super::options::assignment;
use super::{Outcome, Result, output};
use crate::cvar::Meaning;
use crate::engines::GameRef;
use crate::preset::Preset;
use crate::study::changed_values;
use crate::text::{FileError, Inputs, holds};
use std::path::PathBuf;

const MAX_TRIES: u32 = 100;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The preset file to change
    preset: PathBuf,
    #[arg(value_name = "NAME=VALUE", required = true)]
    assignments: Vec<String>,
    /// Print the changes as JSON
    #[arg(long)]
    json: bool,
}

/// Declares the names that a preset lacks, if the project that it was imported from has them.
fn declare_from_project(preset: &mut Preset, assignments: &[String]) -> Result<()> {
    let names = assignments.iter().filter_map(|text| Some(text.split_once('=')?.0.trim()));
    let is_unknown = |name: &&str| preset.registry().meaning(name, &[]) == Meaning::Unknown;
    let unknown: Vec<_> = names.filter(is_unknown).collect();
    let folder = if unknown.is_empty() { None } else { preset.imported_project()? };
    let Some(game) = folder.as_deref().and_then(GameRef::at) else { return Ok(()) };
    let project = game.read()?;
    let cvars = unknown
        .into_iter()
        .map(|name| project.cvar_named(name))
        .collect::<std::result::Result<Vec<_>, _>>()?;
    Ok(preset.declare(&cvars).into_iter().next().map_or(Ok(()), Err)?)
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let path = &arguments.preset;
    if !path.is_file() {
        return Err(FileError::new(path.display(), "there is no such preset file").into());
    }
    let mut tries_left = MAX_TRIES;
    let changes = loop {
        let mut preset = Preset::load(path)?;
        declare_from_project(&mut preset, &arguments.assignments)?;
        let before = preset.values();
        for text in &arguments.assignments {
            let (id, value) = assignment(preset.registry(), text, &[])?;
            preset.own.insert(id, value);
        }
        match preset.save_as(path, &Inputs::default()) {
            // Another edit got there first, so this one is made again on top of it.
            Err(_) if tries_left > 0 && !holds(path, Some(&preset.source.text)) => tries_left -= 1,
            saved => {
                output::warn(preset.warnings());
                break saved.map(|()| changed_values(&before, &preset.values()))?;
            }
        }
    };
    match arguments.json {
        true => output::json(out, &changes)?,
        false => output::table(out, changes.iter().map(super::diff::value_row))?,
    }
    Ok(Outcome::Success)
}
