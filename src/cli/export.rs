use super::options::SentFlags;
use super::{Outcome, Result, output};
use crate::engines::export::{Format, dead_lines, render, select};
use crate::engines::unreal::WriteBack;
use crate::engines::{DiffLine, FileEdit};
use crate::text::Inputs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    sent: SentFlags,
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    /// Write to a file. An Unreal ini or project is updated in place; other formats make a new file
    #[arg(long, value_name = "PATH")]
    into: Option<PathBuf>,
    /// The section of an Unreal ini [default: each value's own, or the one that Unreal reads]
    #[arg(long, value_name = "NAME")]
    section: Option<String>,
    /// Let --into replace a file that is not an Unreal ini
    #[arg(long)]
    force: bool,
    /// List the lines that --into would change, and write nothing
    #[arg(long, requires = "into")]
    dry_run: bool,
}

pub(super) fn main(
    Arguments { sent, to, into, section, force, dry_run }: Arguments,
    out: &mut impl Write,
) -> Result {
    let ((preset, values), section) = (sent.preset_and_values()?, section.as_deref());
    let (selected, warnings) = select(&values, sent.scope(), to);
    output::warn(&warnings);
    if into.is_none() || to != Format::UnrealIni {
        output::warn(&dead_lines(&selected, to, section, &preset.unreal));
    }
    let Some(path) = into else {
        out.write_all(render(&selected, to, section, &preset.unreal)?.as_bytes())?;
        return Ok(Outcome::Success);
    };
    let inputs: Inputs = preset.files().collect();
    if to == Format::UnrealIni {
        let plan = WriteBack::plan(&selected, &values, &preset.unreal, (&path, section), &inputs)?;
        if !dry_run {
            plan.write()?;
        }
        output::warn(&plan.warnings);
        plan.files.iter().try_for_each(|file| print(&file.edit.path, &file.summary, &file.diff, out))?;
    } else {
        inputs.check(&path)?;
        if path.exists() && !force && !dry_run {
            let cause = "it exists, and only an Unreal ini is updated in place; --force replaces it";
            return Err(format!("{}: {cause}", path.display()).into());
        }
        let edit = FileEdit::replacing(&path, render(&selected, to, None, &preset.unreal)?);
        if !dry_run {
            inputs.save(&path, edit.new_text.as_bytes())?;
        }
        print(&path, &format!("{} values", selected.len()), &edit.diff(), out)?;
    }
    if dry_run {
        writeln!(out, "This was a dry run: nothing was written.")?;
    }
    Ok(Outcome::Success)
}

fn print(path: &Path, summary: &str, diff: &[DiffLine], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}: {summary}", path.display())?;
    diff.iter().try_for_each(|line| writeln!(out, "{line}"))
}
