use super::games::Games;
use super::metrics::MetricFlags;
use super::options::{self, plan, play, read_stored_run, with_assignments};
use super::scene_flags::SceneFlags;
use super::{Outcome, Result, output};
use crate::cvar::Value;
use crate::mechanics::Library;
use crate::record::file::is_stored_run;
use crate::record::log::Mapping;
use crate::record::trace::Parting;
use crate::record::{Detail, Run};
use crate::study::{Change, Comparison, Setup, changed_values};
use serde_json::json;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A preset file, a shipped preset, a recording or a log
    a: PathBuf,
    /// The preset, recording or log to compare it with
    b: PathBuf,
    /// Also run both in this scene
    #[arg(long)]
    scene: Option<PathBuf>,
    #[command(flatten)]
    flags: SceneFlags,
    /// Set a CVar over both presets; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    metrics: MetricFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    log: Mapping,
}

/// The values that differ, and the two runs if there are any.
type Sides = (Vec<Change<Value>>, Option<[Run; 2]>);

fn of_recordings(arguments: &Arguments) -> Result<Sides> {
    if arguments.scene.is_some() || !(is_stored_run(&arguments.a) && is_stored_run(&arguments.b)) {
        let cause =
            "a recording is compared with another, and with no --scene; `run --record` makes one of a preset";
        return Err(cause.to_owned().into());
    }
    let read = |path| -> Result<Run> {
        let mut run =
            read_stored_run(path, &arguments.log, arguments.flags.is_given() || !arguments.set.is_empty())?;
        arguments.metrics.measure(&mut run).map(|()| run)
    };
    let (a, b) = (read(&arguments.a)?, read(&arguments.b)?);
    if a.hz != b.hz {
        output::warn(&[format!(
            "the recordings are at {} and {} Hz, so their ticks do not match",
            a.hz, b.hz
        )]);
    }
    Ok((Comparison::of(&a, &b).values, Some([a, b])))
}

fn of_presets(arguments: &Arguments) -> Result<Sides> {
    let (library, flags) = (Library::new(), &arguments.flags);
    let mut presets =
        [library.file_or_shipped_preset(&arguments.a)?, library.file_or_shipped_preset(&arguments.b)?];
    let open = |path| -> Result<_> {
        let mut scene = flags.read_scene(path, &presets[0])?;
        Ok((
            path,
            Games::new(&flags.game).naming(&arguments.set).runner(path, &mut scene, &mut presets)?,
            Arc::new(scene),
        ))
    };
    let opened = arguments.scene.as_deref().map(open).transpose()?;
    presets.iter().for_each(|preset| output::warn(preset.warnings()));
    let scene = opened.as_ref().map(|(.., scene)| &**scene);
    let [a, b] = presets.map(|preset| with_assignments(preset.values(), &arguments.set, scene));
    let (a, b) = (a?, b?);
    let values = changed_values(&a, &b);
    let Some((path, runner, scene)) = opened else {
        return match arguments.metrics.is_given() {
            true => Err("--metric needs a --scene to measure".to_owned().into()),
            false => Ok((values, None)),
        };
    };
    let run = |values| {
        let setup = flags.one_condition(&Setup { scene: scene.clone(), values, hz: None })?;
        let setup = arguments.metrics.add_to(setup)?;
        let plan = plan(path, &setup)?;
        play(path, &*runner, &plan, Detail::Signals).map(|run| (plan, run))
    };
    let runs = [run(a)?, run(b)?];
    let parting_tick = runs[0].1.first_difference(&runs[1].1);
    let runs = runs.map(|(plan, run)| match parting_tick {
        Some(tick) => options::traced(&*runner, &plan, run, tick),
        None => run,
    });
    Ok((values, Some(runs)))
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let (values, runs) = match is_stored_run(&arguments.a) || is_stored_run(&arguments.b) {
        true => of_recordings(&arguments)?,
        false => of_presets(&arguments)?,
    };
    let parting = runs.as_ref().and_then(|runs| Parting::of(runs.each_ref()));
    let runs = runs.map(|[a, b]| {
        let comparison = Comparison::of(&a, &b);
        let first_sec = comparison.first_different_tick.map(|tick| a.time_sec(tick));
        (comparison, first_sec)
    });

    if arguments.json {
        let mut report = json!({"values": values});
        if let Some((comparison, first_sec)) = &runs {
            report["metrics"] = json!(comparison.metrics);
            report["first_different_tick"] = json!(comparison.first_different_tick);
            report["first_different_sec"] = json!(first_sec);
        }
        if let Some(Parting { point, outcomes: [a, b], .. }) = &parting {
            report["first_different_line"] =
                json!({"file": point.file, "line": point.line, "code": point.code, "a": a, "b": b});
        }
        output::json(out, &report)?;
        return Ok(Outcome::Success);
    }
    if values.is_empty() {
        writeln!(out, "The values are the same.")?;
    }
    output::table(out, values.iter().map(value_row))?;
    if let Some((comparison, first_sec)) = runs {
        writeln!(out)?;
        output::table(out, comparison.metrics.iter().map(metric_row))?;
        match comparison.first_different_tick.zip(first_sec) {
            Some((tick, time_sec)) => {
                writeln!(out, "The runs first differ on tick {tick}, at {time_sec:.3} s.")?
            }
            None => writeln!(out, "The runs are the same on every tick.")?,
        }
        parting.iter().try_for_each(|parting| {
            writeln!(out, "They part at {}.", crate::text::one_line(&parting.to_string()))
        })?;
    }
    Ok(Outcome::Success)
}

pub(super) fn value_row(change: &Change<Value>) -> [String; 5] {
    let shown = |value: &Option<Value>| value.as_ref().map_or("not declared".into(), Value::to_string);
    [change.name.clone(), shown(&change.a), "->".into(), shown(&change.b), change.unit.clone()]
}

pub(super) fn metric_row(change: &Change<f64>) -> [String; 5] {
    [
        change.name.clone(),
        output::measured(change.a, ""),
        "->".into(),
        output::measured(change.b, ""),
        change.unit.clone(),
    ]
}
