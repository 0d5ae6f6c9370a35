use super::games::{Games, TellingRunner};
use super::metrics::MetricFlags;
use super::options::ValueFlags;
use super::scene_flags::{Opened, SceneFlags};
use super::{Outcome, Result, output, progress};
use crate::study::ConditionLists;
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
    flags: SceneFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// The metrics of one loadout over the rates.
struct Report {
    /// In lower case, if one was swapped in.
    loadout: Option<String>,
    rows: Vec<RateRow>,
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let Arguments { scene, values, metrics, flags, .. } = &arguments;
    let games = &mut Games::new(&flags.game).naming(&values.set);
    let Opened { setup, runner, .. } = flags.open_plain(games, scene, values, metrics)?;
    let mut lists: ConditionLists = flags.lists();
    lists.check([&*setup.scene].into_iter())?;
    let asked_hz = std::mem::take(&mut lists.rates_hz);
    let rates_hz = if asked_hz.is_empty() { &RATES_HZ[..] } else { &asked_hz };
    let fps: &[u32] = if setup.scene.has_frames() { &RATES_HZ } else { &[] };
    let mut reports = Vec::new();
    for (condition, setup) in lists.spread("", &setup) {
        let experiment = rates::experiment(TellingRunner::over(runner.clone()), setup, rates_hz)?;
        let runs = rates::run_count(&experiment);
        let Some(rows) = progress::watch(runs, None, |progress| rates::report(&experiment, progress))? else {
            return Ok(Outcome::Interrupted);
        };
        reports.push(Report { loadout: condition.loadout.map(str::to_lowercase), rows });
    }
    if arguments.json {
        let rows = reports.iter().flat_map(|report| to_json(report, rates_hz, fps));
        output::json(out, &rows.collect::<Vec<_>>())?;
        return Ok(Outcome::Success);
    }
    for (index, report) in reports.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        print(out, report, rates_hz, "Hz", |row| &row.by_ticks, "depends on the tick rate")?;
        if !fps.is_empty() {
            writeln!(out)?;
            print(out, report, fps, "fps", |row| &row.by_frames, "depends on the frame rate")?;
        }
    }
    Ok(Outcome::Success)
}

fn to_json(report: &Report, rates_hz: &[u32], fps: &[u32]) -> Vec<serde_json::Value> {
    let row = |RateRow { metric, by_ticks, by_frames }: &RateRow| {
        json!({
            "name": metric.name, "loadout": report.loadout,
            "hz": rates_hz, "values": by_ticks.values, "depends_on_rate": by_ticks.depends_on_rate,
            "fps": fps, "values_by_fps": by_frames.values, "depends_on_fps": by_frames.depends_on_rate,
        })
    };
    report.rows.iter().map(row).collect()
}

/// Prints one series of each row, with `mark` beside those that depend on the rate.
fn print(
    out: &mut impl std::io::Write,
    report: &Report,
    rates: &[u32],
    rate_unit: &str,
    series_of: fn(&RateRow) -> &Series,
    mark: &str,
) -> std::io::Result<()> {
    let line =
        |name: &str, cells: Vec<String>, note: &str| [vec![name.into()], cells, vec![note.into()]].concat();
    let lines = report.rows.iter().map(|row| {
        let series = series_of(row);
        let values = series.values.iter().map(|value| output::measured(*value, &row.metric.unit)).collect();
        line(&row.metric.name, values, if series.depends_on_rate { mark } else { "" })
    });
    let heads = rates.iter().map(|rate| format!("{rate} {rate_unit}")).collect();
    let heading = line(report.loadout.as_deref().unwrap_or_default(), heads, "");
    output::table(out, [heading].into_iter().chain(lines))
}
