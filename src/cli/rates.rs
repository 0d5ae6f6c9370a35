use super::games::{GameFlags, Games, TellingRunner};
use super::metrics::MetricFlags;
use super::options::{Opened, ValueFlags};
use super::{Outcome, Result, output, progress};
use crate::study::rates::{self, RATES_HZ};
use serde_json::json;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A built-in scene or a scene file
    scene: std::path::PathBuf,
    #[command(flatten)]
    values: ValueFlags,
    #[command(flatten)]
    metrics: MetricFlags,
    #[command(flatten)]
    game: GameFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let Arguments { scene, values, metrics, game, .. } = &arguments;
    let Opened { setup, runner, .. } = Opened::read(scene, values, metrics, None, None, Games::new(game))?;
    let experiment = rates::experiment(TellingRunner::over(runner), setup)?;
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
