use super::options::{SceneFlags, plan, read_preset, with_assignments};
use super::{Outcome, Result, output};
use crate::cvar::Value;
use crate::record::Detail;
use crate::run::Simulation;
use crate::study::{Change, Comparison, changed_values};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A preset file or a shipped preset
    a: PathBuf,
    /// The preset to compare it with
    b: PathBuf,
    /// Also run both in this scene
    #[arg(long)]
    scene: Option<PathBuf>,
    #[command(flatten)]
    flags: SceneFlags,
    /// Set a CVar over both presets; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let scene = arguments.scene.as_ref().map(|path| arguments.flags.scene(path)).transpose()?;
    let read =
        |path: &PathBuf| with_assignments(read_preset(path)?.values(), &arguments.set, scene.as_deref());
    let (a, b) = (read(&arguments.a)?, read(&arguments.b)?);
    let values = changed_values(&a, &b);
    let mut runs = None;
    if let Some((path, scene)) = arguments.scene.as_ref().zip(scene) {
        let (a, b) = (plan(path, &scene, a, arguments.flags.hz)?, plan(path, &scene, b, arguments.flags.hz)?);
        let (a, b) = (Simulation::complete(a, Detail::Signals), Simulation::complete(b, Detail::Signals));
        let comparison = Comparison::of(&a, &b);
        let first_sec = comparison.first_different_tick.map(|tick| a.recording().time_sec(tick));
        runs = Some((comparison, first_sec));
    }

    if arguments.json {
        let mut report = json!({"values": values});
        if let Some((comparison, first_sec)) = &runs {
            report["metrics"] = json!(comparison.metrics);
            report["first_different_tick"] = json!(comparison.first_different_tick);
            report["first_different_sec"] = json!(first_sec);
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
