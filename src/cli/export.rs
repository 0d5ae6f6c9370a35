use super::options::SentFlags;
use super::{Outcome, Result, output};
use crate::engines::export::{Format, render, select};
use crate::engines::ini_update::update_file;
use crate::text::save_atomically;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    sent: SentFlags,
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    /// Write to a file. An Unreal ini is updated in place; other formats make a new file
    #[arg(long, value_name = "FILE")]
    into: Option<PathBuf>,
    /// The section of an Unreal ini [default: ConsoleVariables]
    #[arg(long, value_name = "NAME")]
    section: Option<String>,
    /// Let --into replace a file that is not an Unreal ini
    #[arg(long)]
    force: bool,
}

pub(super) fn main(
    Arguments { sent, to, into, section, force }: Arguments,
    out: &mut impl std::io::Write,
) -> Result {
    let values = sent.values()?;
    let (selected, warnings) = select(&values, sent.scope(), to);
    output::warn(&warnings);
    match into {
        None => out.write_all(render(&selected, to, section.as_deref())?.as_bytes())?,
        Some(path) if to == Format::UnrealIni => {
            let [changed, added] = update_file(&path, &selected, section.as_deref())?;
            writeln!(out, "{}: {changed} changed, {added} added", path.display())?;
        }
        Some(path) if path.exists() && !force => {
            return Err(format!(
                "{}: it exists, and only an Unreal ini is updated in place; --force replaces it",
                path.display()
            )
            .into());
        }
        Some(path) => save_atomically(&path, render(&selected, to, None)?.as_bytes())?,
    }
    Ok(Outcome::Success)
}
