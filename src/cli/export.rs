use super::options::{SentFlags, StageFlags};
use super::{Outcome, Result, output};
use crate::engines::WriteBack;
use crate::engines::export::{Format, dead_lines, render, select};
use crate::engines::godot::Stale;
use crate::engines::{DiffLine, FileEdit};
use crate::scene::godot_folder;
use crate::text::Inputs;
use clap::ValueEnum;
use clap::builder::PossibleValue;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    sent: SentFlags,
    #[arg(long, value_name = "FORMAT")]
    to: Target,
    /// Write to a file. An Unreal ini or a project is updated in place; other formats make a new file
    #[arg(long, value_name = "PATH")]
    into: Option<PathBuf>,
    /// The section of an Unreal ini [default: each value's own, or the one that Unreal reads]
    #[arg(long, value_name = "NAME")]
    section: Option<String>,
    #[command(flatten)]
    stage: StageFlags,
    /// Let --into replace a file that is not an Unreal ini, or a Godot project's value that has changed since it was read
    #[arg(long)]
    force: bool,
    /// List the lines that --into would change, and write nothing
    #[arg(long, requires = "into")]
    dry_run: bool,
}

/// What `--to` can name.
#[derive(Clone, Copy)]
enum Target {
    Format(Format),
    /// The scripts, scenes and settings of a Godot project.
    GodotSource,
}

impl ValueEnum for Target {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Target>> = LazyLock::new(|| {
            Format::value_variants()
                .iter()
                .copied()
                .map(Target::Format)
                .chain([Target::GodotSource])
                .collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Format(format) => format.to_possible_value(),
            Self::GodotSource => {
                Some(PossibleValue::new("godot-source").help("The literals in the Godot project at --into"))
            }
        }
    }
}

pub(super) fn main(arguments: Arguments, out: &mut impl Write) -> Result {
    let is_dry_run = arguments.dry_run;
    match arguments.to {
        Target::Format(format) => write_format(format, arguments, out)?,
        Target::GodotSource => write_into_godot(arguments, out)?,
    }
    if is_dry_run {
        writeln!(out, "This was a dry run: nothing was written.")?;
    }
    Ok(Outcome::Success)
}

fn write_into_godot(
    Arguments { sent, into, stage, force, dry_run, .. }: Arguments,
    out: &mut impl Write,
) -> Result<()> {
    let into = into.ok_or("--to godot-source needs the project's folder as --into".to_owned())?;
    let folder = godot_folder(&into).ok_or_else(|| format!("{}: it has no project.godot", into.display()))?;
    let project = stage.project(folder)?;
    let (preset, values) = sent.preset_and_values_with(|name| Some(project.tunable(name)?.cvar.clone()))?;
    let unknown = preset.unknown_entries();
    let refusals: Vec<_> = unknown.keys().map(|name| project.why_not(name)).collect();
    if !refusals.is_empty() {
        return Err(format!("nothing was written:\n  {}", refusals.join("\n  ")).into());
    }
    let plan = project.write_back(
        &values,
        if force { Stale::Overwrite } else { Stale::Refuse },
        &preset.files().collect(),
    )?;
    output::warn(&plan.warnings);
    if !dry_run {
        plan.write()?;
        // So that the next export does not take this one's changes for somebody else's.
        let written = project.changes(&values).into_iter().map(|(own, value)| (own.cvar.name.clone(), value));
        output::warn(preset.save_defaults(&written.collect()).err().as_slice());
    }
    plan.files.iter().try_for_each(|file| print(&file.edit.path, &file.summary, &file.diff, out))?;
    if plan.files.is_empty() {
        writeln!(out, "{}: it has these values already", folder.display())?;
    }
    Ok(())
}

fn write_format(
    to: Format,
    Arguments { sent, into, section, force, dry_run, .. }: Arguments,
    out: &mut impl Write,
) -> Result<()> {
    let ((preset, values), section) = (sent.preset_and_values()?, section.as_deref());
    let (selected, warnings) = select(&values, sent.scope(), to);
    output::warn(&warnings);
    if into.is_none() || to != Format::UnrealIni {
        output::warn(&dead_lines(&selected, to, section, &preset.unreal));
    }
    let Some(path) = into else {
        out.write_all(render(&selected, to, section, &preset.unreal)?.as_bytes())?;
        return Ok(());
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
    Ok(())
}

fn print(path: &Path, summary: &str, diff: &[DiffLine], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}: {summary}", path.display())?;
    diff.iter().try_for_each(|line| writeln!(out, "{line}"))
}
