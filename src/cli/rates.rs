use super::metrics::MetricFlags;
use super::options::{ValueFlags, read_scene};
use super::{Outcome, Result, output, progress};
use crate::run::Simulator;
use crate::study::Setup;
use crate::study::rates::{self, RATES_HZ};
use serde_json::json;
use std::sync::Arc;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A built-in scene or a scene file
    scene: std::path::PathBuf,
    #[command(flatten)]
    values: ValueFlags,
    #[command(flatten)]
    metrics: MetricFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let preset = arguments.values.preset()?;
    let scene = read_scene(&arguments.scene, None, &preset)?;
    let setup = Setup { values: arguments.values.values(&preset, Some(&scene))?, scene, hz: None };
    let experiment = rates::experiment(Arc::new(Simulator::default()), arguments.metrics.add_to(setup)?)?;
    let Some(rows) = progress::watch(RATES_HZ.len(), None, |progress| rates::report(&experiment, progress))?
    else {
        return Ok(Outcome::Interrupted);
    };
    if arguments.json {
        let rows = rows.iter().map(|row| json!({"name": row.metric.name, "hz": RATES_HZ, "values": row.values, "depends_on_rate": row.depends_on_rate}));
        output::json(out, &rows.collect::<Vec<_>>())?;
        return Ok(Outcome::Success);
    }
    let line = |name: &str, [a, b, c, d]: [String; 4], note: &str| [name.into(), a, b, c, d, note.into()];
    let lines = rows.iter().map(|row| {
        let values = std::array::from_fn(|index| output::measured(row.values[index], &row.metric.unit));
        line(&row.metric.name, values, if row.depends_on_rate { "depends on the rate" } else { "" })
    });
    output::table(out, [line("", RATES_HZ.map(|hz| format!("{hz} Hz")), "")].into_iter().chain(lines))?;
    Ok(Outcome::Success)
}
