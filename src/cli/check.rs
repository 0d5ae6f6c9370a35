use super::options::{self, ValueFlags};
use super::{Outcome, Result, output};
use crate::record::file::is_recording;
use crate::record::{Checked, Detail, Run};
use crate::run::{Plan, built_in};
use rayon::prelude::*;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Built-in scenes, scene files or recordings [default: every built-in scene]
    #[arg(value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    values: ValueFlags,
    /// Tick rates, such as 30,60,120 [default: each scene's own, or 60]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    hz: Vec<u32>,
    /// Swap in one of the actor's loadouts, such as `wardrobe`
    #[arg(long, value_name = "NAME", requires = "scenes")]
    loadout: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// A run that is stored, or one that is yet to be made.
enum Subject<'a> {
    Recorded(Report),
    Planned(&'a PathBuf, Plan),
}

/// A run's name, its tick rate and its checks.
type Report = (String, u32, Vec<Checked>);

fn report(run: Run) -> Report {
    (run.conditions.title, run.hz, run.results.checks)
}

pub(super) fn main(mut arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    if arguments.scenes.is_empty() {
        arguments.scenes.extend(built_in::names().map(PathBuf::from));
    }
    let preset = arguments.values.preset()?;
    let mut rates: Vec<_> = arguments.hz.iter().copied().map(Some).collect();
    rates.extend(rates.is_empty().then_some(None));
    let has_flags = arguments.values.is_given() || !arguments.hz.is_empty() || arguments.loadout.is_some();
    let warn_if = |is_unchecked: bool, path: &PathBuf| {
        if is_unchecked {
            output::warn(&[format!("{} has no expectations", path.display())]);
        }
    };
    let mut subjects = Vec::new();
    for path in &arguments.scenes {
        if is_recording(path) {
            let run = options::read_recording(path, has_flags)?;
            warn_if(run.results.checks.is_empty(), path);
            subjects.push(Subject::Recorded(report(run)));
            continue;
        }
        let scene = options::read_scene(path, arguments.loadout.as_deref(), &preset)?;
        warn_if(scene.expect.is_empty(), path);
        let values = arguments.values.values(&preset, Some(&scene))?;
        for hz in &rates {
            subjects.push(Subject::Planned(path, options::plan(path, &scene, values.clone(), *hz)?));
        }
    }
    let check = |subject| match subject {
        Subject::Recorded(report) => Ok(report),
        Subject::Planned(path, plan) => options::play(path, &plan, Detail::Metrics).map(report),
    };
    let reports: Vec<_> = subjects.into_par_iter().map(check).collect::<Result<_>>()?;
    let results: Vec<(&str, u32, Checked)> = reports
        .iter()
        .flat_map(|(name, hz, checks)| checks.iter().map(|check| (&**name, *hz, check.clone())))
        .collect();
    let failures = results.iter().filter(|(.., checked)| !checked.passed()).count();
    let printed = match arguments.json {
        true => output::json(out, &to_json(&results, failures)),
        false => print(&results, failures, out),
    };
    // A closed pipe must not turn a failure into a success.
    if failures > 0 {
        return Ok(Outcome::Failed);
    }
    printed?;
    Ok(Outcome::Success)
}

fn to_json(results: &[(&str, u32, Checked)], failures: usize) -> serde_json::Value {
    let rows = results.iter().map(|(scene, hz, checked)| {
        let expected = &checked.expectation;
        json!({
            "scene": scene, "hz": hz, "metric": expected.metric, "event": expected.event, "reason": expected.reason,
            "min": expected.min, "max": expected.max, "measured": output::json_number(checked.measured), "passed": checked.passed(),
        })
    });
    json!({"passed": failures == 0, "checks": rows.collect::<Vec<_>>()})
}

fn print(
    results: &[(&str, u32, Checked)],
    failures: usize,
    out: &mut impl std::io::Write,
) -> std::io::Result<()> {
    // Failures go last, where a log is read from.
    let (passed, failed): (Vec<_>, Vec<_>) = results.iter().partition(|(.., checked)| checked.passed());
    output::table(
        out,
        passed.into_iter().chain(failed).map(|(scene, hz, checked)| {
            [
                if checked.passed() { "ok" } else { "FAIL" }.into(),
                (*scene).into(),
                format!("{hz} Hz"),
                checked.expectation.subject(),
                format!("expected {}", checked.expectation.bounds()),
                format!("measured {}", output::measured(checked.measured, "")),
            ]
        }),
    )?;
    writeln!(out, "\n{} of {} checks passed", results.len() - failures, results.len())
}
