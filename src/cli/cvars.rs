use super::options::ValueFlags;
use super::{Outcome, Result, output};
use serde_json::json;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    values: ValueFlags,
    /// Print JSON, with each CVar's help
    #[arg(long)]
    json: bool,
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let preset = arguments.values.preset()?;
    output::warn(preset.warnings());
    let values = arguments.values.values(&preset, None)?;
    let cvars =
        values.registry().iter().map(|(id, cvar)| (cvar, values.get(id), values.origin(id).to_string()));
    if arguments.json {
        let rows = cvars.map(|(cvar, value, source)| {
            json!({
                "name": cvar.name, "engine_name": cvar.engine_name, "value": value, "default": cvar.default,
                "unit": cvar.unit, "source": source, "help": cvar.help,
            })
        });
        output::json(out, &rows.collect::<Vec<_>>())?;
    } else {
        let heading = ["Name", "Value", "Default", "Unit", "Source"].map(String::from);
        let rows = cvars.map(|(cvar, value, source)| {
            [cvar.name.clone(), value.to_string(), cvar.default.to_string(), cvar.unit.clone(), source]
        });
        output::table(out, std::iter::once(heading).chain(rows))?;
    }
    Ok(Outcome::Success)
}
