mod junit;
mod report;

use super::games::Games;
use super::options::{self, ValueFlags};
use super::scene_flags::SceneFlags;
use super::{Outcome, Result, output};
use crate::cvar::{CVarId, Declaration, Origin};
use crate::engines::files_of_scene;
use crate::job::Progress;
use crate::preset::Preset;
use crate::record::Detail;
use crate::record::file::is_stored_run;
use crate::record::log::Mapping;
use crate::run::{Plan, Runner, Scene, built_in};
use crate::study::{Condition, Setup};
use crate::text::Inputs;
use rayon::prelude::*;
use report::{Hidden, Report, Verdict};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Built-in scenes, scene files, recordings or logs [default: every built-in scene]
    #[arg(value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    values: ValueFlags,
    #[command(flatten)]
    flags: SceneFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML, for a build server to show
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    log: Mapping,
}

/// A run that is stored, or one that is yet to be made.
enum Subject {
    Recorded(Verdict),
    Planned(Condition, Arc<dyn Runner>, Plan),
}

/// The values of a game's own that a scene hides with others.
fn hidden_values(scene: &str, plan: &Plan) -> Vec<Hidden> {
    let registry = plan.values.registry();
    let is_hiding = |(id, cvar): &(CVarId, &Declaration)| {
        *plan.values.origin(*id) == Origin::Scene && *plan.values.get(*id) != cvar.default
    };
    let hidden = |(id, cvar): (CVarId, &Declaration)| Hidden {
        scene: scene.into(),
        name: cvar.name.clone(),
        value: plan.values.get(id).clone(),
        own: cvar.default.clone(),
    };
    registry.iter().filter(|_| plan.scene.actor.mechanic().is_none()).filter(is_hiding).map(hidden).collect()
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
fn subjects(arguments: &Arguments, preset: &mut Preset) -> Result<Vec<Subject>> {
    let flags = &arguments.flags;
    let has_flags = arguments.values.is_given() || flags.is_given();
    let mut games = Games::new(&flags.game).naming(&arguments.values.set);
    let mut scenes = Vec::<Option<Scene>>::new();
    for path in &arguments.scenes {
        let scene = (!is_stored_run(path)).then(|| flags.read_scene(path, preset)).transpose()?;
        if let Some(scene) = &scene {
            games.check_consent(path, scene)?;
        }
        scenes.push(scene);
    }
    let lists = flags.lists();
    if scenes.iter().any(Option::is_some) {
        lists.check(scenes.iter().flatten())?;
    }
    // Each game's scene has a preset of its own, since two scenes may mean different nodes by one name.
    let unlaunched = preset.clone();
    let mut launched = Vec::new();
    for (path, scene) in arguments.scenes.iter().zip(scenes) {
        let with_runner = |mut scene: Scene| -> Result<_> {
            let mut scene_preset = unlaunched.clone();
            let runner = games.runner(path, &mut scene, std::slice::from_mut(&mut scene_preset))?;
            preset.declare(&scene_preset.unsaved_cvars().cloned().collect::<Vec<_>>());
            Ok((runner, Arc::new(scene), scene_preset))
        };
        launched.push(scene.map(with_runner).transpose()?);
    }
    output::warn(preset.warnings());

    let mut subjects = Vec::new();
    for (path, launched) in arguments.scenes.iter().zip(launched) {
        let is_unchecked = if let Some((runner, scene, mut scene_preset)) = launched {
            // `--set` may name another game's CVars, but a game must not change the built-in ones for other scenes.
            let others = preset
                .unsaved_cvars()
                .filter(|cvar| scene_preset.registry().find_exact(&cvar.name).is_none());
            scene_preset.declare(&others.cloned().collect::<Vec<_>>());
            let values = arguments.values.values(&scene_preset, Some(&scene))?;
            let plain = Setup { scene: scene.clone(), values, hz: None };
            for (condition, setup) in lists.spread(&path.to_string_lossy(), &plain) {
                subjects.push(Subject::Planned(condition, runner.clone(), options::plan(path, &setup)?));
            }
            scene.expect.is_empty()
        } else {
            let run = options::read_stored_run(path, &arguments.log, has_flags)?;
            let is_unchecked = run.results.checks.is_empty();
            subjects.push(Subject::Recorded(Verdict::of(run.conditions.title.clone(), None, run)));
            is_unchecked
        };
        if is_unchecked {
            output::warn(&[format!("{} has no expectations", path.display())]);
        }
    }
    Ok(subjects)
}

/// Every file that the checks read.
fn inputs(arguments: &Arguments, preset: &Preset, subjects: &[Subject]) -> Inputs {
    let of_scenes = subjects.iter().flat_map(|subject| match subject {
        Subject::Planned(_, _, plan) => files_of_scene(&plan.scene),
        Subject::Recorded(_) => Vec::new(),
    });
    preset.files().chain(arguments.scenes.iter().cloned()).chain(of_scenes).collect()
}

/// Says before the work whether `--junit` could be written.
fn check_junit_path(path: &Path, inputs: &Inputs) -> Result<()> {
    inputs.check(path)?;
    // `check --junit *.scene.ron` would take the first scene for the report's name.
    if !matches!(crate::text::peek(path).trim_start().chars().next(), None | Some('<')) {
        return Err(format!("{}: it exists and is not XML; choose another name", path.display()).into());
    }
    Ok(())
}

pub(super) fn main(mut arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    if arguments.scenes.is_empty() {
        arguments.scenes.extend(built_in::names().map(PathBuf::from));
    }
    let mut preset = arguments.values.preset()?;
    let subjects = subjects(&arguments, &mut preset)?;
    let junit = arguments.junit.as_ref().map(|path| (path, inputs(&arguments, &preset, &subjects)));
    if let Some((path, inputs)) = &junit {
        check_junit_path(path, inputs)?;
    }
    let unread = unread_values(&arguments.values, &preset, &subjects)?;
    if !unread.is_empty() {
        let more = if unread.len() > 8 { format!(" and {} more", unread.len() - 8) } else { String::new() };
        let names = crate::text::one_line(&unread[..unread.len().min(8)].join(", "));
        output::warn(&[format!("no checked scene reads {names}{more}, so the checks say nothing of that")]);
    }
    let mut hidden = Vec::new();
    for subject in &subjects {
        if let Subject::Planned(condition, _, plan) = subject {
            // A scene is planned once for each condition.
            let new: Vec<_> = hidden_values(&condition.scene, plan)
                .into_iter()
                .filter(|value| !hidden.contains(value))
                .collect();
            hidden.extend(new);
        }
    }
    let judge = |subject| match subject {
        Subject::Recorded(verdict) => Ok(verdict),
        Subject::Planned(Condition { scene: name, loadout, .. }, runner, plan) => {
            let run = runner.run_and_repeat(&plan, Detail::Metrics, &Progress::default());
            let run = run.map_err(|error| format!("{name}: {error}"))?;
            options::warn_of_run(&name, &run);
            Ok(Verdict::of(name, loadout, run))
        }
    };
    let verdicts = subjects.into_par_iter().map(judge).collect::<Result<_>>()?;
    let report = Report { verdicts, hidden, unread };
    output::warn(&report.hidden);
    if let Some((path, inputs)) = &junit {
        inputs.save(path, &junit::to_xml(&report.verdicts)?)?;
    }
    let printed = if arguments.json { output::json(out, &report.to_json()) } else { report.print(out) };
    // A closed pipe must not turn a failure into a success.
    if !report.has_passed() {
        return Ok(Outcome::Failed);
    }
    printed?;
    Ok(Outcome::Success)
}
