use super::games::{GameFlags, Games, TellingRunner};
use super::metrics::MetricFlags;
use super::options::{Opened, ValueFlags};
use super::{Outcome, Result, output, progress};
use crate::study::rates::{self, RATES_HZ, RateRow, Series};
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
    let runs = rates::run_count(&experiment);
    let Some(rows) = progress::watch(runs, None, |progress| rates::report(&experiment, progress))? else {
        return Ok(Outcome::Interrupted);
    };
    let fps: &[u32] = if runs > RATES_HZ.len() { &RATES_HZ } else { &[] };
    if arguments.json {
        output::json(out, &rows.iter().map(|row| to_json(row, fps)).collect::<Vec<_>>())?;
        return Ok(Outcome::Success);
    }
    print(out, &rows, "Hz", |row| &row.by_ticks, "depends on the tick rate")?;
    if !fps.is_empty() {
        writeln!(out)?;
        print(out, &rows, "fps", |row| &row.by_frames, "depends on the frame rate")?;
    }
    Ok(Outcome::Success)
}

fn to_json(RateRow { metric, by_ticks, by_frames }: &RateRow, fps: &[u32]) -> serde_json::Value {
    json!({
        "name": metric.name,
        "hz": RATES_HZ, "values": by_ticks.values, "depends_on_rate": by_ticks.depends_on_rate,
        "fps": fps, "values_by_fps": by_frames.values, "depends_on_fps": by_frames.depends_on_rate,
    })
}

/// Prints one series of each row, with `mark` beside those that depend on the rate.
fn print(
    out: &mut impl std::io::Write,
    rows: &[RateRow],
    rate_unit: &str,
    series_of: fn(&RateRow) -> &Series,
    mark: &str,
) -> std::io::Result<()> {
    let line = |name: &str, [a, b, c, d]: [String; 4], note: &str| [name.into(), a, b, c, d, note.into()];
    let lines = rows.iter().map(|row| {
        let series = series_of(row);
        let values = std::array::from_fn(|index| output::measured(series.values[index], &row.metric.unit));
        line(&row.metric.name, values, if series.depends_on_rate { mark } else { "" })
    });
    let heading = line("", RATES_HZ.map(|rate| format!("{rate} {rate_unit}")), "");
    output::table(out, [heading].into_iter().chain(lines))
}
