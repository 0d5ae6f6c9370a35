use super::study_flags::StudyFlags;
use super::{Outcome, Result, output, progress};
use crate::study::sensitivity::{self, Estimate, Influence};
use serde_json::json;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A built-in scene or a scene file
    scene: std::path::PathBuf,
    #[command(flatten)]
    study: StudyFlags,
    /// The metric to explain: a name, or an expression such as "max(z_cm)"
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    metric: String,
    /// Runs are this many times two more than the things varied; a power of two is best
    #[arg(long, value_name = "N", default_value_t = 512)]
    samples: usize,
    /// Another seed draws other samples
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
}

pub(super) fn main(
    Arguments { scene, study, metric, samples, seed }: Arguments,
    out: &mut impl std::io::Write,
) -> Result {
    let mut opened = study.open(&scene, &Default::default())?;
    let metric = opened.setup.add_metric(&metric).map_err(|cause| format!("--metric: {cause}"))?;
    let experiment = study.experiment(&opened)?;
    let (index, runs) =
        (experiment.metric_index(&metric)?, sensitivity::run_count(experiment.varies.len(), samples)?);
    let ranked = progress::watch(runs, study.threads, |progress| {
        sensitivity::rank(&experiment, index, samples, seed, progress)
    })?;
    let ranking = match ranked {
        Ok(ranking) => ranking,
        Err(none) => return Ok(study.tell_no_answer(&scene.to_string_lossy(), &none, &json!([]), out)),
    };
    let name = |influence: &Influence| experiment.varies[influence.knob].knob.name();
    if study.json {
        let rows = ranking.influences.iter().map(|influence| {
            let [first, total] = [0, 1].map(|order| influence.indices.map(|indices| indices[order]));
            json!({
                "name": name(influence), "first_order": first.map(|index| index.value), "total": total.map(|index| index.value),
                "first_order_interval": first.map(|index| index.interval), "total_interval": total.map(|index| index.interval),
                "has_effect": influence.has_effect, "runs": ranking.runs, "runs_without_value": ranking.runs_without_value,
            })
        });
        output::json(out, &rows.collect::<Vec<_>>())?;
        return Ok(Outcome::Success);
    }
    let shown = |Estimate { value, interval: [low, high] }| format!("{value:.3} ({low:.3} to {high:.3})");
    let rows = ranking.influences.iter().map(|influence| {
        let [first, total] = match (influence.has_effect, influence.indices) {
            (false, _) => [format!("no effect on {metric}"), String::new()],
            (true, None) => ["too few runs with a value".into(), String::new()],
            (true, Some(indices)) => indices.map(shown),
        };
        [name(influence).to_owned(), first, total]
    });
    output::table(out, [["", "First order (95%)", "Total (95%)"].map(String::from)].into_iter().chain(rows))?;
    writeln!(out, "\n{} of {} runs gave {metric} no value.", ranking.runs_without_value, ranking.runs)?;
    Ok(Outcome::Success)
}
