use super::options::{assignment, read_preset};
use super::{Outcome, Result, output};
use crate::study::changed_values;
use crate::text::FileError;
use std::path::PathBuf;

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

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let path = &arguments.preset;
    if !path.is_file() {
        return Err(FileError::new(path.display(), "there is no such preset file").into());
    }
    let mut preset = read_preset(path)?;
    let before = preset.values();
    for text in &arguments.assignments {
        let (id, value) = assignment(preset.registry(), text)?;
        preset.own.insert(id, value);
    }
    preset.save_as(path)?;
    let changes = changed_values(&before, &preset.values());
    match arguments.json {
        true => output::json(out, &changes)?,
        false => output::table(out, changes.iter().map(super::diff::value_row))?,
    }
    Ok(Outcome::Success)
}
