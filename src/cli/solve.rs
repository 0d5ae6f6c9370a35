use super::options::StudyFlags;
use super::{Outcome, Result, output, progress};
use crate::cvar::Origin;
use crate::study::Experiment;
use crate::study::solve::{self, Solution, Target};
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
            let empty =
                serde_json::json!({"met": false, "values": [], "metrics": [], "failing": [none.message()]});
            return Ok(study.tell_no_answer(&none, &empty, out));
        }
    };
    if let Some(path) = arguments.out.as_ref().filter(|_| solution.is_met) {
        let values = experiment.setup.with(&experiment.settings(&solution.point))?.values;
        let set = values.registry().iter().filter(|(id, _)| *values.origin(*id) == Origin::CommandLine);
        preset.own.extend(set.map(|(id, _)| (id, values.get(id).clone())));
        preset.save_as(path, &inputs)?;
    }
    let printed = print(&experiment, &solution, study.json, out);
    if solution.is_met { Ok(printed.map(|()| Outcome::Success)?) } else { Ok(Outcome::Failed) }
}

fn print(
    experiment: &Experiment,
    solution: &Solution,
    as_json: bool,
    out: &mut impl std::io::Write,
) -> std::io::Result<()> {
    let (values, metrics) = solution.changes(experiment);
    let Solution { is_met, after, .. } = solution;
    if as_json {
        return output::json(
            out,
            &serde_json::json!({"met": is_met, "values": values, "metrics": metrics, "failing": after.failures}),
        );
    }
    let rows = values.iter().map(super::diff::value_row);
    output::table(out, rows.chain(metrics.iter().map(super::diff::metric_row)))?;
    writeln!(out, "\n{}", solution.verdict())
}
