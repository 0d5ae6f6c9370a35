use super::games::TellingRunner;
use super::no_effect::{self, Among};
use super::preset_out::PresetOut;
use super::scene_flags::Opened;
use super::study_flags::StudyFlags;
use super::{Outcome, Result, output, progress};
use crate::job::Progress;
use crate::record::Detail;
use crate::study::solve::{self, Goal, Solution, Target};
use crate::study::{Experiment, effect};
use crate::text::{Inputs, excerpt};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Built-in scenes or scene files. Each keeps its checks, with every --loadout and at every --hz
    #[arg(value_name = "SCENE", required = true)]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    study: StudyFlags,
    /// A metric or an expression, then =, <= or >=, then a number; may be repeated. METRIC=min makes it as small as
    /// possible, and METRIC=max as large. It must hold in every scene, or with @SCENE after it, in that one
    #[arg(long, value_name = "METRIC=VALUE", required = true, num_args = 1..)]
    target: Vec<String>,
    #[command(flatten)]
    metrics: super::metrics::MetricFlags,
    #[command(flatten)]
    out: PresetOut,
    /// How near is met, as a share of each target
    #[arg(long, value_name = "SHARE", default_value_t = solve::DEFAULT_TOLERANCE)]
    tolerance: f64,
    /// Another seed searches other points
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
}

/// Opens the scenes, each with the metrics that its targets name or spell out.
fn open_scenes(arguments: &Arguments) -> Result<(Vec<Opened>, Vec<Target>)> {
    let Arguments { study, metrics, .. } = arguments;
    let in_flag = |text: &str, cause: String| format!("--target {}: {cause}", excerpt(text));
    let parse = |text: &String| Target::parse(text).map_err(|cause| in_flag(text, cause).into());
    let typed = arguments.target.iter().map(parse).collect::<Result<Vec<_>>>()?;
    let mut targets = typed.clone();
    let mut games = study.games();
    let mut scenes = Vec::new();
    for path in &arguments.scenes {
        let mut opened = study.flags.open_plain(&mut games, path, &study.values, metrics)?;
        for (index, target) in
            typed.iter().enumerate().filter(|(_, own)| own.holds_in(&path.to_string_lossy()))
        {
            let named = opened.setup.add_metric(&target.metric);
            let place =
                if arguments.scenes.len() > 1 { format!("in {}, ", path.display()) } else { String::new() };
            targets[index].metric =
                named.map_err(|cause| in_flag(&arguments.target[index], place + &cause))?;
        }
        scenes.push(opened);
    }
    Ok((scenes, targets))
}

/// The targets in every condition of every scene. The first scene says what a short name means.
fn goal_of(arguments: &Arguments, scenes: &[Opened], targets: Vec<Target>) -> Result<Goal> {
    let lists = arguments.study.flags.lists();
    lists.check(scenes.iter().map(|opened| &*opened.setup.scene))?;
    let mut played = Vec::new();
    for (path, opened) in arguments.scenes.iter().zip(scenes) {
        let runner = TellingRunner::over(opened.runner.clone());
        let spread = lists.spread(&path.to_string_lossy(), &opened.setup);
        played.extend(spread.into_iter().map(|(condition, setup)| (condition, setup, runner.clone())));
    }
    let varies = arguments.study.varies(&played[0].1)?;
    Ok(Goal::new(played, &varies, targets)?)
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let Arguments { study, tolerance, seed, .. } = &arguments;
    if !(0.0..=1.0).contains(tolerance) {
        return Err("--tolerance must be from 0 to 1".to_owned().into());
    }
    let (scenes, targets) = open_scenes(&arguments)?;
    let goal = goal_of(&arguments, &scenes, targets)?;
    let preset = scenes[0].preset.clone();
    let inputs = preset.guarded(&scenes.iter().flat_map(|opened| opened.inputs.paths()).collect::<Inputs>());
    arguments.out.check(goal.varies(), &preset, &inputs)?;
    let solved = progress::watch(solve::run_count(&goal), study.threads, |progress| {
        solve::solve(&goal, *tolerance, *seed, progress)
    })?;
    let solution = match solved {
        Ok(solution) => solution,
        Err(none) => {
            let empty = json!({
                "met": false, "values": [], "metrics": [], "failing": [none.message()], "missed": [], "no_effect": [],
                "conditions": [],
            });
            let names: Vec<_> = arguments.scenes.iter().map(|path| path.to_string_lossy()).collect();
            return Ok(study.tell_no_answer(&names.join(", "), &none, &empty, out));
        }
    };
    if solution.is_met {
        arguments.out.save(preset, &goal.first().setup.with(&solution.settings(&goal))?.values, &inputs)?;
    }
    let idle_names = idle_names(&goal, &solution, if study.json { Among::All } else { Among::Typed });
    let printed = match study.json {
        true => output::json(out, &to_json(&goal, &solution, &idle_names)),
        false => print(&goal, &solution, out),
    };
    if solution.is_met { Ok(printed.map(|()| Outcome::Success)?) } else { Ok(Outcome::Failed) }
}

/// The names that were varied or set, and change nothing in any condition. Each that was typed gets a warning.
fn idle_names(goal: &Goal, solution: &Solution, among: Among) -> Vec<String> {
    let progress = Progress::default();
    let experiments = || goal.conditions.iter().map(|(_, experiment)| experiment);
    let is_idle = |knob: &usize| {
        experiments()
            .all(|experiment| effect::is_idle_knob(experiment, *knob, &solution.after.moves, &progress))
    };
    let name_of = |knob: usize| goal.varies()[knob].knob.name().to_owned();
    let mut names: Vec<_> = (0..goal.varies().len()).filter(is_idle).map(name_of).collect();
    let place = if goal.conditions.len() > 1 { "any of these conditions" } else { "this scene" };
    output::warn(&names.iter().map(|name| format!("{name} has no effect in {place}")).collect::<Vec<_>>());

    let idle_of_set = |experiment: &Experiment| -> Option<_> {
        let plan = experiment.setup.plan().ok().filter(|plan| !effect::changed_cvars(plan).is_empty())?;
        let runner = experiment.runner()?;
        let run = runner.run(&plan, Detail::Metrics, &progress).ok()?;
        Some(no_effect::find(runner, &plan, &run, among))
    };
    let mut findings = experiments().map(|experiment| idle_of_set(experiment).unwrap_or_default());
    let mut common = findings.next().unwrap_or_default();
    for other in findings {
        common.retain(|finding| other.contains(finding));
    }
    let is_varied = |name: &String| goal.varies().iter().any(|vary| vary.knob.name() == name);
    names.extend(no_effect::warn(common).into_iter().filter(|name| !is_varied(name)));
    names
}

fn to_json(goal: &Goal, solution: &Solution, idle_names: &[String]) -> serde_json::Value {
    let conditions = goal.conditions.iter().enumerate().map(|(index, (condition, experiment))| {
        json!({
            "scene": condition.scene, "loadout": condition.loadout.map(str::to_lowercase),
            "hz": experiment.setup.plan().ok().map(|plan| plan.hz),
            "metrics": solution.metric_changes(goal, index), "failing": solution.after.outcomes[index].failures,
        })
    });
    json!({
        "met": solution.is_met, "values": solution.value_changes(goal), "metrics": solution.metric_changes(goal, 0),
        "failing": solution.failures(goal), "missed": solution.misses, "no_effect": idle_names,
        "conditions": conditions.collect::<Vec<_>>(),
    })
}

fn print(goal: &Goal, solution: &Solution, out: &mut impl std::io::Write) -> std::io::Result<()> {
    output::table(out, solution.value_changes(goal).iter().map(super::diff::value_row))?;
    for (index, (condition, _)) in goal.conditions.iter().enumerate() {
        let changes = solution.metric_changes(goal, index);
        if goal.conditions.len() > 1 && !changes.is_empty() {
            writeln!(out, "\n{condition}")?;
        }
        output::table(out, changes.iter().map(super::diff::metric_row))?;
    }
    writeln!(out, "\n{}", solution.verdict(goal))?;
    let has_scenes =
        goal.conditions.iter().any(|(condition, _)| condition.scene != goal.conditions[0].0.scene);
    if has_scenes && !solution.misses.is_empty() && goal.targets.iter().any(|target| target.scene.is_none()) {
        writeln!(out, "A target must hold in every scene. To keep it to one, put @SCENE after it.")?;
    }
    Ok(())
}
