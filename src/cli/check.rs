use super::games::{GameFlags, Games};
use super::options::{self, ValueFlags};
use super::{Outcome, Result, output};
use crate::preset::Preset;
use crate::record::file::is_recording;
use crate::record::{Checked, Detail, Run};
use crate::run::{Plan, Runner, Scene, built_in};
use crate::study::Setup;
use rayon::prelude::*;
use serde_json::json;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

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
    #[command(flatten)]
    game: GameFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// A run that is stored, or one that is yet to be made.
enum Subject<'a> {
    Recorded(Report),
    Planned(&'a PathBuf, Arc<dyn Runner>, Plan),
}

/// A run's name, its tick rate and its checks.
type Report = (String, u32, Vec<Checked>);

fn report(run: Run) -> Report {
    (run.conditions.title, run.hz, run.results.checks)
}

/// The names that the preset or `--set` gives values to, and that none of these scenes reads.
fn unread_values(flags: &ValueFlags, preset: &Preset, subjects: &[Subject]) -> Result<Vec<String>> {
    let plans = subjects.iter().filter_map(|subject| match subject {
        Subject::Planned(_, _, plan) => Some(plan),
        Subject::Recorded(_) => None,
    });
    let checked = plans.clone().filter(|plan| !plan.scene.expect.is_empty());
    let name = |plan: &Plan, id| plan.values.registry().get(id).name.clone();
    let read: BTreeSet<_> =
        checked.flat_map(|plan| plan.cvars().into_iter().map(move |id| name(plan, id))).collect();
    let mut unread: BTreeSet<_> = preset.unknown_entries().into_keys().collect();
    for plan in plans {
        let values = flags.values(preset, Some(&plan.scene))?;
        let set =
            values.registry().iter().filter(|(id, cvar)| values.is_set(*id) && !read.contains(&cvar.name));
        unread.extend(set.map(|(_, cvar)| cvar.name.clone()));
    }
    Ok(unread.into_iter().collect())
}

/// Reads every scene before any game is launched, and launches every game before any value is set.
fn subjects<'a>(arguments: &'a Arguments, preset: &mut Preset) -> Result<Vec<Subject<'a>>> {
    let mut rates: Vec<_> = arguments.hz.iter().copied().map(Some).collect();
    rates.extend(rates.is_empty().then_some(None));
    let has_flags = arguments.values.is_given() || !arguments.hz.is_empty() || arguments.loadout.is_some();
    let (mut games, mut scenes) =
        (Games::new(&arguments.game).naming(&arguments.values.set), Vec::<Option<Scene>>::new());
    for path in &arguments.scenes {
        let read = || options::read_scene(path, arguments.loadout.as_deref(), preset);
        let scene = (!is_recording(path)).then(read).transpose()?;
        scene.iter().try_for_each(|scene| games.check_consent(path, scene))?;
        scenes.push(scene);
    }
    let mut for_built_ins = preset.clone();
    let mut launch = |(path, scene): (&PathBuf, Option<Scene>)| {
        let with_runner = |mut scene: Scene| {
            Ok((games.runner(path, &mut scene, std::slice::from_mut(preset))?, Arc::new(scene)))
        };
        scene.map(with_runner).transpose()
    };
    let launched = arguments.scenes.iter().zip(scenes).map(&mut launch).collect::<Result<Vec<_>>>()?;
    output::warn(preset.warnings());
    // `--set` may name a game's CVars, but a game must not change the built-in ones for other scenes.
    let games_own =
        preset.unsaved_cvars().filter(|cvar| preset.registry().stock().find_exact(&cvar.name).is_none());
    for_built_ins.declare(&games_own.cloned().collect::<Vec<_>>());

    let mut subjects = Vec::new();
    for (path, launched) in arguments.scenes.iter().zip(launched) {
        let is_unchecked = if let Some((runner, scene)) = launched {
            let preset = if scene.actor.mechanic().is_some() { &for_built_ins } else { &*preset };
            let values = arguments.values.values(preset, Some(&scene))?;
            for hz in &rates {
                let setup = Setup { scene: scene.clone(), values: values.clone(), hz: *hz };
                subjects.push(Subject::Planned(path, runner.clone(), options::plan(path, &setup)?));
            }
            scene.expect.is_empty()
        } else {
            let run = options::read_recording(path, has_flags)?;
            let is_unchecked = run.results.checks.is_empty();
            subjects.push(Subject::Recorded(report(run)));
            is_unchecked
        };
        output::warn(is_unchecked.then(|| format!("{} has no expectations", path.display())).as_slice());
    }
    Ok(subjects)
}

pub(super) fn main(mut arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    if arguments.scenes.is_empty() {
        arguments.scenes.extend(built_in::names().map(PathBuf::from));
    }
    let mut preset = arguments.values.preset()?;
    let subjects = subjects(&arguments, &mut preset)?;
    let unread = unread_values(&arguments.values, &preset, &subjects)?;
    if !unread.is_empty() {
        let more = if unread.len() > 8 { format!(" and {} more", unread.len() - 8) } else { String::new() };
        let names = crate::text::one_line(&unread[..unread.len().min(8)].join(", "));
        output::warn(&[format!("no checked scene reads {names}{more}, so the checks say nothing of that")]);
    }
    let check = |subject| match subject {
        Subject::Recorded(report) => Ok(report),
        Subject::Planned(path, runner, plan) => {
            options::play(path, &*runner, &plan, Detail::Metrics).map(report)
        }
    };
    let reports: Vec<_> = subjects.into_par_iter().map(check).collect::<Result<_>>()?;
    let results: Vec<(&str, u32, Checked)> = reports
        .iter()
        .flat_map(|(name, hz, checks)| checks.iter().map(|check| (&**name, *hz, check.clone())))
        .collect();
    let failures = results.iter().filter(|(.., checked)| !checked.passed()).count();
    let printed = match arguments.json {
        true => output::json(out, &to_json(&results, failures, &unread)),
        false => print(&results, failures, unread.len(), out),
    };
    // A closed pipe must not turn a failure into a success.
    if failures > 0 {
        return Ok(Outcome::Failed);
    }
    printed?;
    Ok(Outcome::Success)
}

fn to_json(results: &[(&str, u32, Checked)], failures: usize, unread: &[String]) -> serde_json::Value {
    let rows = results.iter().map(|(scene, hz, checked)| {
        let expected = &checked.expectation;
        json!({
            "scene": scene, "hz": hz, "metric": expected.metric, "event": expected.event, "reason": expected.reason,
            "min": expected.min, "max": expected.max, "measured": output::json_number(checked.measured), "passed": checked.passed(),
        })
    });
    json!({"passed": failures == 0, "checks": rows.collect::<Vec<_>>(), "unread": unread})
}

fn print(
    results: &[(&str, u32, Checked)],
    failures: usize,
    unread: usize,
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
    let caveat = if unread > 0 {
        format!(", but no checked scene reads {unread} of the values")
    } else {
        String::new()
    };
    writeln!(out, "\n{} of {} checks passed{caveat}", results.len() - failures, results.len())
}
