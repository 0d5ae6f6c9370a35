use super::games::{GameFlags, Games};
use super::{Outcome, Result, output};
use crate::engines::{GameRef, Imported, import, read_scene};
use crate::mechanics::Library;
use crate::preset::{Preset, schema};
use crate::scene::SceneActor;
use crate::text::{Inputs, Source, has_ending};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A project's folder, the scene of a game, an ini file, the output of DumpCVars, or C++
    file: PathBuf,
    /// The one section of an ini file to take, such as a device profile
    #[arg(long, value_name = "NAME")]
    section: Option<String>,
    #[command(flatten)]
    project: super::project::ProjectFlags,
    #[command(flatten)]
    game: GameFlags,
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

/// The CVars of the game that a file names, if it is such a scene. A game with no project is launched to tell them.
fn import_scene(path: &Path, flags: &GameFlags) -> Result<Option<Imported>> {
    let source = has_ending(path, &["ron"]).then(|| Source::read(path).ok()).flatten();
    let Some(source) = source.filter(|source| source.expect_any_version("Scene").is_ok()) else {
        return Ok(None);
    };
    let mut preset = Library::new().blank_preset();
    let mut scene = read_scene(&source, preset.registry())?;
    let Some(game) = scene.actor.game().map(GameRef::of) else { return Ok(None) };
    if game.engine.syntax.project_file.is_some() {
        return Ok(Some(game.read()?.import(None)?));
    }
    Games::new(flags).runner(path, &mut scene, std::slice::from_mut(&mut preset))?;
    let cvars = scene.actor.game_info().map(|info| &info.cvars).filter(|cvars| !cvars.is_empty());
    let cvars = cvars.ok_or_else(|| format!("{}: its game declares no CVars", path.display()))?;
    let files = [path.into()].into_iter().chain(game.source_files()).collect();
    Ok(Some(Imported::of_project(&game, cvars, Vec::new(), files)))
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let Arguments { file, section, out: path, force, .. } = &arguments;
    let named = arguments.preset.as_deref().map(super::options::read_preset).transpose()?;
    let named = named.or_else(|| Preset::load(path).ok().filter(|_| *force));
    let library = Library::new();
    let names = named.as_ref().map_or(library.registry(), Preset::registry);
    let imported = match GameRef::at(file) {
        Some(mut game) => arguments.project.read(&mut game)?.import(None)?,
        None if let Some(imported) = import_scene(file, &arguments.game)? => imported,
        None => import::read(file, section.as_deref(), names).map_err(|refusal| refusal.message(file))?,
    };
    let mut inputs: Inputs = named.iter().flat_map(Preset::files).collect();
    if let Some(preset) = named.filter(|preset| preset.source.is_at(path)) {
        inputs = preset.named_file("schema").iter().fold(inputs, |inputs, schema| inputs.except(schema));
        inputs = inputs.except(path).except(&schema::path_beside(path));
    }
    let inputs = inputs.and(imported.files.iter().cloned());
    let schema = imported.schema_path(path);
    let own_folder = crate::folders::own_data();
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
