use super::options::SentFlags;
use super::project::ProjectFlags;
use super::{Outcome, Result, output};
use crate::cvar::Values;
use crate::engines::export::{Format, dead_lines, render, select_for_file};
use crate::engines::write_back::{Choices, Destination, Request, Side};
use crate::engines::{DiffLine, ENGINES, Engine, FileEdit, GameRef, WriteBack};
use crate::preset::Preset;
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
    project: ProjectFlags,
    /// Write the preset's value where the project has changed it too, or replace a file that is not updated in place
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
    /// The sources of a project of this engine.
    Project(&'static Engine),
    /// The source of any game whose CVars say where they are written.
    Source,
}

/// What `--to` calls the sources of an engine's project.
fn source_name(engine: &Engine) -> String {
    format!("{}-source", engine.name().to_lowercase())
}

impl ValueEnum for Target {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Target>> = LazyLock::new(|| {
            let formats = Format::value_variants().iter().copied().map(Target::Format);
            let with_projects = ENGINES.iter().copied().filter(|engine| engine.syntax.project_file.is_some());
            formats.chain(with_projects.map(Target::Project)).chain([Target::Source]).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Format(format) => format.to_possible_value(),
            Self::Source => Some(
                PossibleValue::new("source")
                    .help("The literals that the game's CVars name, in the folder at --into"),
            ),
            Self::Project(engine) => {
                let help = format!("The literals in the {} project at --into", engine.name());
                Some(PossibleValue::new(source_name(engine)).help(help))
            }
        }
    }
}

pub(super) fn main(arguments: Arguments, out: &mut impl Write) -> Result {
    // A project's values are found by reading it, so they need no `source`.
    let to = match (arguments.to, arguments.into.as_deref().and_then(GameRef::at)) {
        (Target::Source, Some(game)) => Target::Project(game.engine),
        (to, _) => to,
    };
    match (to, arguments.into.clone()) {
        (Target::Project(engine), None) => {
            return Err(format!("--to {} needs the project's folder as --into", source_name(engine)).into());
        }
        (Target::Source, into) => {
            let folder =
                into.ok_or("--to source needs the folder of the game's source as --into".to_owned())?;
            let (preset, values) = arguments.sent.preset_and_values()?;
            write_back(&arguments, &preset, &values, &Destination::Source(folder), out)?
        }
        (Target::Project(engine), Some(into)) => {
            let mut game = GameRef::among(&[engine], &into)?;
            let (preset, values) =
                arguments.sent.preset_and_values_for(&*arguments.project.read(&mut game)?)?;
            write_back(&arguments, &preset, &values, &Destination::Project(game), out)?
        }
        (Target::Format(Format::UnrealIni), Some(into)) => {
            let destination = Destination::Unreal(into, arguments.section.clone());
            let (preset, values) = arguments.sent.preset_and_values()?;
            write_back(&arguments, &preset, &values, &destination, out)?
        }
        (Target::Format(format), _) => write_format(format, &arguments, out)?,
    }
    if arguments.dry_run {
        writeln!(out, "This was a dry run: nothing was written.")?;
    }
    Ok(Outcome::Success)
}

fn write_back(
    arguments: &Arguments,
    preset: &Preset,
    values: &Values,
    destination: &Destination,
    out: &mut impl Write,
) -> Result<()> {
    let plan = WriteBack::plan(&Request {
        preset,
        values,
        scope: arguments.sent.scope(),
        destination,
        choices: &Choices { rest: arguments.force.then_some(Side::Mine), ..Choices::default() },
        inputs: &Inputs::default(),
        own_folder: crate::folders::own_data().as_deref(),
    })?;
    let cure = "To keep the project's value, give the preset the same with `feelbench set`. To write yours, add --force";
    plan.check_decided().map_err(|cause| format!("{cause}\n{cure}"))?;
    if !arguments.dry_run {
        plan.write()?;
    }
    output::warn(&plan.warnings);
    for file in &plan.files {
        print(&file.edit.path, &file.summary, &file.diff, out)?;
    }
    let kept: Vec<_> =
        plan.conflicts.iter().filter(|conflict| conflict.winner == Some(Side::Theirs)).collect();
    for conflict in &kept {
        writeln!(
            out,
            "{conflict}, and stays so. `--set {}={} --force` would put it back",
            conflict.name, conflict.mine
        )?;
    }
    if plan.files.is_empty() && kept.is_empty() {
        writeln!(out, "{}: it has these values already", destination.path().display())?;
    }
    Ok(())
}

/// Prints a whole file in a format, or makes a new one.
fn write_format(to: Format, arguments: &Arguments, out: &mut impl Write) -> Result<()> {
    let Arguments { sent, into, section, force, dry_run, .. } = arguments;
    let (preset, values) = sent.preset_and_values()?;
    let section = section.as_deref();
    let (selected, warnings) = select_for_file(&values, sent.scope(), to, &preset.unreal);
    output::warn(&warnings);
    output::warn(&dead_lines(&selected, to, section, &preset.unreal));
    let text = render(&selected, to, section, &preset.unreal)?;
    let Some(path) = into else { return Ok(out.write_all(text.as_bytes())?) };
    let inputs: Inputs = preset.files().collect();
    inputs.check(path)?;
    if path.exists() && !force && !dry_run {
        let cause = "it exists, and only an Unreal ini is updated in place; --force replaces it";
        return Err(format!("{}: {cause}", path.display()).into());
    }
    let edit = FileEdit::replacing(path, text);
    if !dry_run {
        inputs.save(path, edit.new_text.as_bytes())?;
    }
    Ok(print(path, &format!("{} values", selected.len()), &edit.diff(), out)?)
}

fn print(path: &Path, summary: &str, diff: &[DiffLine], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}: {summary}", path.display())?;
    diff.iter().try_for_each(|line| writeln!(out, "{line}"))
}
