use super::options::{self, SceneFlags, ValueFlags};
use super::{Outcome, Result, output};
use crate::record::{Columns, Detail, Event, Recording, Tone};
use crate::run::Simulation;
use serde_json::json;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A built-in scene or a scene file
    scene: PathBuf,
    #[command(flatten)]
    values: ValueFlags,
    #[command(flatten)]
    flags: SceneFlags,
    /// Write every signal and state to a file, one row a tick
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn main(arguments: Arguments, out: &mut impl Write) -> Result {
    let (preset, scene) = (arguments.values.preset()?, arguments.flags.scene(&arguments.scene)?);
    let values = arguments.values.values(&preset, Some(&scene))?;
    let plan = options::plan(&arguments.scene, &scene, values, arguments.flags.hz)?;
    let inputs = options::inputs(&preset, &arguments.scene, &scene);
    arguments.csv.iter().try_for_each(|path| inputs.check(path))?;
    let run = Simulation::complete(plan, Detail::Signals);
    if let Some(path) = &arguments.csv {
        inputs.save(path, &run.recording().to_csv(Columns::SignalsAndStates)?)?;
    }
    let name = arguments.scene.to_string_lossy();
    match arguments.json {
        true => output::json(out, &to_json(&name, &run))?,
        false => print(&name, &run, out)?,
    }
    Ok(Outcome::Success)
}

pub(super) fn events_json(recording: &Recording) -> serde_json::Value {
    let event = |event: &Event| {
        json!({
            "time_sec": recording.time_sec(event.tick), "kind": event.why.rule.kind,
            "reason": event.why.rule.reason, "detail": event.why.sentence(&recording.names),
        })
    };
    recording.events.iter().map(event).collect()
}

fn to_json(name: &str, run: &Simulation) -> serde_json::Value {
    let recording = run.recording();
    let metrics =
        run.metrics().into_iter().map(|(metric, value)| (metric.name.to_owned(), output::json_number(value)));
    json!({
        "scene": name, "hz": recording.hz, "ticks": recording.ticks, "hash": run.hash(),
        "metrics": metrics.collect::<serde_json::Map<_, _>>(), "events": events_json(recording),
    })
}

fn print(name: &str, run: &Simulation, out: &mut impl Write) -> io::Result<()> {
    let recording = run.recording();
    writeln!(out, "{name}: {} ticks at {} Hz, hash {}\n", recording.ticks, recording.hz, run.hash())?;
    let metrics = run.metrics().into_iter();
    output::table(
        out,
        metrics.map(|(metric, value)| [metric.name.into(), output::measured(value, metric.unit)]),
    )?;
    writeln!(out)?;
    let notable = recording.folds.iter().filter(|fold| fold.first.why.rule.tone != Tone::Quiet);
    output::table(
        out,
        notable.map(|fold| {
            let why = &fold.first.why;
            let repeats = if fold.count > 1 { format!(" x{}", fold.count) } else { String::new() };
            [
                format!("{:7.3} s", recording.time_sec(fold.first.tick)),
                format!("{} ({}){repeats}", why.rule.kind, why.rule.reason),
                why.sentence(&recording.names),
            ]
        }),
    )
}
