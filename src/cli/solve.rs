use super::no_effect::{self, Among};
use super::options::StudyFlags;
use super::{Outcome, Result, output, progress};
use crate::cvar::Origin;
use crate::job::Progress;
use crate::record::Detail;
use crate::run::Runner;
use crate::study::solve::{self, Solution, Target};
use crate::study::{Experiment, effect};
use crate::text::excerpt;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    study: StudyFlags,
    /// A metric or an expression, and the value that it should have; may be repeated
    #[arg(long, value_name = "METRIC=VALUE", required = true, num_args = 1..)]
    target: Vec<String>,
    #[command(flatten)]
    metrics: super::metrics::MetricFlags,
    /// The preset to write, if every target is met
    #[arg(long, value_name = "PRESET")]
    out: Option<PathBuf>,
    /// Replace that preset if it exists
    #[arg(long)]
    force: bool,
    /// How near is met, as a share of each target
    #[arg(long, value_name = "SHARE", default_value_t = solve::DEFAULT_TOLERANCE)]
    tolerance: f64,
    /// Another seed searches other points
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let Arguments { study, tolerance, seed, .. } = &arguments;
    let mut opened = study.open(&arguments.metrics)?;
    let mut name_metric = |text: &String| {
        let Some((metric, value)) = text.rsplit_once('=') else { return Ok(text.clone()) };
        let name = opened
            .setup
            .add_metric(metric)
            .map_err(|cause| format!("--target {}: {cause}", excerpt(text)))?;
        Ok(format!("{name}={value}"))
    };
    let named = arguments.target.iter().map(&mut name_metric).collect::<Result<Vec<_>>>()?;
    let (experiment, preset) = (study.experiment(&opened)?, &mut opened.preset);
    let parse = |text: &String| {
        Target::parse(text, &experiment).map_err(|cause| format!("--target {}: {cause}", excerpt(text)))
    };
    let targets = named.iter().map(parse).collect::<std::result::Result<Vec<_>, _>>()?;
    if !(0.0..=1.0).contains(tolerance) {
        return Err("--tolerance must be from 0 to 1".to_owned().into());
    }
    if let Some(vary) = experiment
        .varies
        .iter()
        .find(|vary| vary.knob.cvar(preset.registry()).is_none() && arguments.out.is_some())
    {
        return Err(
            format!("{} is no CVar, so a preset cannot hold it; leave out --out", vary.knob.name()).into()
        );
    }
    let inputs = preset.guarded(&opened.inputs);
    if let Some(path) = &arguments.out {
        inputs.check(path)?;
        super::options::check_free(path, arguments.force)?;
    }
    let runs = solve::run_count(experiment.varies.len());
    let solved = progress::watch(runs, study.threads, |progress| {
        solve::solve(&experiment, &targets, *tolerance, *seed, progress)
    })?;
    let solution = match solved {
        Ok(solution) => solution,
        Err(none) => {
            let empty = serde_json::json!({"met": false, "values": [], "metrics": [], "failing": [none.message()], "no_effect": []});
            return Ok(study.tell_no_answer(&none, &empty, out));
        }
    };
    if let Some(path) = arguments.out.as_ref().filter(|_| solution.is_met) {
        let values = experiment.setup.with(&experiment.settings(&solution.point))?.values;
        let set = values.registry().iter().filter(|(id, _)| *values.origin(*id) == Origin::CommandLine);
        preset.own.extend(set.map(|(id, _)| (id, values.get(id).clone())));
        preset.save_as(path, &inputs)?;
    }
    let idle_names = idle_names(&experiment, &*opened.runner, &solution, study.json);
    let printed = print(&experiment, &solution, &idle_names, study.json, out);
    if solution.is_met { Ok(printed.map(|()| Outcome::Success)?) } else { Ok(Outcome::Failed) }
}

/// The names that were varied or set, and change nothing.
fn idle_names(
    experiment: &Experiment,
    runner: &dyn Runner,
    solution: &Solution,
    as_json: bool,
) -> Vec<String> {
    let progress = Progress::default();
    let mut names = effect::idle_knobs(experiment, &solution.point, &progress);
    output::warn(&names.iter().map(|name| format!("{name} has no effect in this scene")).collect::<Vec<_>>());
    if let Ok(plan) = experiment.setup.plan()
        && !effect::changed_cvars(&plan).is_empty()
        && let Ok(run) = runner.run(&plan, Detail::Metrics, &progress)
    {
        let of_set =
            no_effect::find_and_warn(runner, &plan, &run, if as_json { Among::All } else { Among::Typed });
        let is_varied = |name: &String| experiment.varies.iter().any(|vary| vary.knob.name() == name);
        names.extend(of_set.into_iter().filter(|name| !is_varied(name)));
    }
    names
}

fn print(
    experiment: &Experiment,
    solution: &Solution,
    idle_names: &[String],
    as_json: bool,
    out: &mut impl std::io::Write,
) -> std::io::Result<()> {
    let (values, metrics) = solution.changes(experiment);
    let Solution { is_met, after, .. } = solution;
    if as_json {
        return output::json(
            out,
            &serde_json::json!({"met": is_met, "values": values, "metrics": metrics, "failing": after.failures, "no_effect": idle_names}),
        );
    }
    let rows = values.iter().map(super::diff::value_row);
    output::table(out, rows.chain(metrics.iter().map(super::diff::metric_row)))?;
    writeln!(out, "\n{}", solution.verdict())
}
