use super::{Outcome, Result, output};
use crate::run::built_in;
use serde_json::json;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let library = crate::mechanics::Library::new();
    let read = |name| Ok((name, built_in::named(name, library.registry())?));
    let scenes = built_in::names().map(read).collect::<Result<Vec<_>>>()?;
    if arguments.json {
        let rows = scenes.iter().map(|(name, scene)| {
            json!({"name": name, "title": scene.name, "description": scene.description, "duration_sec": scene.duration_sec})
        });
        output::json(out, &rows.collect::<Vec<_>>())?;
    } else {
        output::table(out, scenes.into_iter().map(|(name, scene)| [name.into(), scene.description]))?;
    }
    Ok(Outcome::Success)
}
