use super::{Outcome, Result, output};
use crate::engines::import::{Imported, Refusal, ask_for_section};
use crate::mechanics::registry;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// An Unreal ini file, the output of DumpCVars, a C++ file or a folder of them
    file: PathBuf,
    /// The one section of an ini file to take, such as a device profile
    #[arg(long, value_name = "NAME")]
    section: Option<String>,
    /// The preset to write. Names that are not known go into a schema beside it
    #[arg(long, value_name = "PRESET")]
    out: PathBuf,
    /// Replace the preset and its schema if they exist
    #[arg(long)]
    force: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let imported =
        Imported::read(&arguments.file, arguments.section.as_deref(), registry()).map_err(|refusal| {
            match refusal {
                Refusal::ChooseSection(names) => {
                    format!("{}: {}", arguments.file.display(), ask_for_section(&names))
                }
                Refusal::Other(cause) => cause,
            }
        })?;
    let schema = imported.schema_path(&arguments.out);
    [&arguments.out]
        .into_iter()
        .chain(&schema)
        .try_for_each(|path| super::options::check_free(path, arguments.force))?;
    imported.write(&arguments.out)?;
    output::warn(&imported.warnings);
    if arguments.json {
        let known: Vec<_> = imported.known.iter().map(|(name, _)| name).collect();
        let new: Vec<_> = imported.new.iter().map(|(name, ..)| name).collect();
        let schema = schema.map(|path| path.to_string_lossy().into_owned());
        output::json(
            out,
            &serde_json::json!({"known": known, "new": new, "skipped": imported.skipped, "schema": schema}),
        )?;
    } else {
        output::table(out, imported.lines().chain([String::new(), imported.summary()]).map(|line| [line]))?;
    }
    Ok(Outcome::Success)
}
