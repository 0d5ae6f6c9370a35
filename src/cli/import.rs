use super::{Outcome, Result, output};
use crate::engines::{GameRef, import};
use crate::mechanics::Library;
use crate::preset::{Preset, schema};
use crate::text::Inputs;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A project's folder, an ini file, the output of DumpCVars, or C++
    file: PathBuf,
    /// The one section of an ini file to take, such as a device profile
    #[arg(long, value_name = "NAME")]
    section: Option<String>,
    #[command(flatten)]
    project: super::project::ProjectFlags,
    /// The preset to write. Names that are not known go into a schema beside it
    #[arg(long, value_name = "PRESET")]
    out: PathBuf,
    /// A preset whose engine names say which CVar each name is [default: the one that --force replaces]
    #[arg(long, value_name = "FILE")]
    preset: Option<PathBuf>,
    /// Merge into the preset and its schema if they are from this source, and replace them if they are from another
    #[arg(long)]
    force: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let Arguments { file, section, out: path, force, .. } = &arguments;
    let named = arguments.preset.as_deref().map(super::options::read_preset).transpose()?;
    let named = named.or_else(|| Preset::load(path).ok().filter(|_| *force));
    let library = Library::new();
    let names = named.as_ref().map_or(library.registry(), Preset::registry);
    let imported = match GameRef::at(file) {
        Some(mut game) => arguments.project.read(&mut game)?.import(None)?,
        None => import::read(file, section.as_deref(), names).map_err(|refusal| refusal.message(file))?,
    };
    let mut inputs: Inputs = named.iter().flat_map(Preset::files).collect();
    if let Some(preset) = named.filter(|preset| preset.source.is_at(path)) {
        inputs = preset.named_file("schema").iter().fold(inputs, |inputs, schema| inputs.except(schema));
        inputs = inputs.except(path).except(&schema::path_beside(path));
    }
    let inputs = inputs.and(imported.files.iter().cloned());
    let schema = imported.schema_path(path);
    let own_folder = crate::game::launch::Consent::user_folder();
    for target in [path].into_iter().chain(&schema) {
        inputs.check(target)?;
        if !force && imported.earlier_preset(path, own_folder.as_deref()).is_some() {
            let cure = "add --force to merge the project's changes into it, which keeps your own";
            return Err(format!("{}: it was imported before; {cure}", path.display()).into());
        }
        super::options::check_free(target, *force)?;
    }
    let imported = imported.write(path, &inputs, own_folder.as_deref())?;
    output::warn(&imported.warnings);
    if arguments.json {
        let [known, new] = imported.known_and_new();
        let schema = schema.map(|path| path.to_string_lossy().into_owned());
        output::json(
            out,
            &serde_json::json!({"known": known, "new": new, "skipped": imported.skipped, "schema": schema}),
        )?;
    } else {
        output::table(
            out,
            imported
                .taken_lines()
                .chain(imported.skipped_lines())
                .chain([String::new(), imported.summary()])
                .map(|line| [line]),
        )?;
    }
    Ok(Outcome::Success)
}
