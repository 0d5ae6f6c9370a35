use super::metrics::MetricFlags;
use super::no_effect::{self, Among};
use super::options::{self, ValueFlags};
use super::scene_flags::{Opened, SceneFlags};
use super::{Outcome, Result, output};
use crate::record::file::{is_recording, is_stored_run};
use crate::record::log::Mapping;
use crate::record::{Columns, Detail, Event, Problem, Run, Tone};
use crate::text::Inputs;
use serde_json::json;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A built-in scene, a scene file, a recording or a log
    scene: PathBuf,
    #[command(flatten)]
    values: ValueFlags,
    #[command(flatten)]
    flags: SceneFlags,
    /// Write every signal and state to a file, one row a tick
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the whole run to a recording, which opens with no scene, preset or level at hand
    #[arg(long, value_name = "FILE.fbrun")]
    record: Option<PathBuf>,
    #[command(flatten)]
    metrics: MetricFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    log: Mapping,
}

pub(super) fn main(arguments: Arguments, out: &mut impl Write) -> Result {
    let Arguments { scene: path, values, flags, csv, record, metrics, .. } = &arguments;
    let (run, inputs) = if is_stored_run(path) {
        let mut run = options::read_stored_run(path, &arguments.log, values.is_given() || flags.is_given())?;
        metrics.measure(&mut run)?;
        let inputs = Inputs::from_iter([path.clone()]);
        check_outputs(&inputs, csv, record)?;
        (run, inputs)
    } else {
        let Opened { setup, runner, inputs, .. } = flags.open(path, values, metrics)?;
        let (plan, detail) =
            (options::plan(path, &setup)?, if record.is_some() { Detail::Full } else { Detail::Signals });
        check_outputs(&inputs, csv, record)?;
        let mut run = options::play(path, &*runner, &plan, detail)?;
        let among = if arguments.json || record.is_some() { Among::All } else { Among::Typed };
        run.results.idle_cvars = no_effect::warn(no_effect::find(&*runner, &plan, &run, among));
        (options::traced(&*runner, &plan, run, plan.measure_tick()), inputs)
    };
    record.iter().try_for_each(|path| run.save(path, &inputs))?;
    if let Some(path) = csv {
        inputs.save(path, &run.to_csv(Columns::SignalsAndStates)?)?;
    }
    match arguments.json {
        true => output::json(out, &to_json(&run))?,
        false => print(&run, out)?,
    }
    Ok(Outcome::Success)
}

/// Says before the work whether `--csv` and `--record` could be written.
pub(super) fn check_outputs(inputs: &Inputs, csv: &Option<PathBuf>, record: &Option<PathBuf>) -> Result<()> {
    csv.iter().chain(record).try_for_each(|path| inputs.check(path))?;
    let place = |path: &PathBuf| {
        Some(
            crate::text::folder_of(path)?
                .join(dunce::canonicalize(path).unwrap_or(path.clone()).file_name()?),
        )
    };
    let cause = match record {
        Some(path) if csv.as_ref().is_some_and(|csv| place(csv) == place(path)) => {
            "--csv and --record name the same file"
        }
        Some(path) if path.exists() && !is_recording(path) => {
            "it exists and is not a recording; choose another name"
        }
        _ => return Ok(()),
    };
    Err(format!("{}: {cause}", record.clone().unwrap_or_default().display()).into())
}

pub(super) fn event_json(run: &Run, event: &Event) -> serde_json::Value {
    let rule = run.rule(&event.why);
    let mut json = json!({
        "time_sec": run.time_sec(event.tick), "kind": rule.kind,
        "reason": rule.reason, "detail": run.sentence(&event.why),
    });
    if let Some(point) = run.cause(&event.why).next() {
        json["file"] = json!(point.file);
        json["line"] = json!(point.line);
        json["cvars"] = json!(run.cvars_of_cause(&event.why));
    }
    json
}

pub(super) fn events_json(run: &Run) -> serde_json::Value {
    run.events.iter().map(|event| event_json(run, event)).collect()
}

pub(super) fn metrics_json(run: &Run) -> serde_json::Value {
    run.metrics()
        .map(|measured| (measured.metric.name.to_string(), output::json_number(measured.value)))
        .collect()
}

pub(super) fn print_metrics(run: &Run, out: &mut impl Write) -> io::Result<()> {
    output::table(
        out,
        run.metrics().map(|own| [own.metric.name.to_string(), output::measured(own.value, &own.metric.unit)]),
    )
}

pub(super) fn problem_json(scene: &str, problem: &Problem) -> serde_json::Value {
    json!({"scene": scene, "kind": problem.kind, "detail": problem.detail})
}

fn to_json(run: &Run) -> serde_json::Value {
    json!({
        "scene": run.conditions.title, "hz": run.hz, "ticks": run.ticks, "hash": run.hash(),
        "metrics": metrics_json(run), "events": events_json(run), "notes": run.conditions.notes,
        "problems": run.results.failing_problems().map(|problem| problem_json(&run.conditions.title, problem)).collect::<Vec<_>>(),
        "no_effect": run.results.idle_cvars, "overwritten": run.results.overwritten,
        "start_up_only": run.results.start_up_only,
    })
}

fn print(run: &Run, out: &mut impl Write) -> io::Result<()> {
    let name = crate::text::one_line(&run.conditions.title);
    writeln!(out, "{name}: {} ticks at {} Hz, hash {}\n", run.ticks, run.hz, run.hash())?;
    print_metrics(run, out)?;
    writeln!(out)?;
    let notable = run.folds.iter().filter(|fold| run.rule(&fold.first.why).tone != Tone::Quiet);
    let notes = run
        .conditions
        .notes
        .iter()
        .map(|note| [format!("{:7.3} s", note.at_sec), "note".into(), crate::text::one_line(&note.text)]);
    output::table(
        out,
        notable
            .map(|fold| {
                let rule = run.rule(&fold.first.why);
                let repeats = if fold.count > 1 { format!(" x{}", fold.count) } else { String::new() };
                [
                    format!("{:7.3} s", run.time_sec(fold.first.tick)),
                    format!("{}{repeats}", rule.heading()),
                    run.sentence(&fold.first.why),
                ]
            })
            .chain(notes),
    )
}
