use super::study_flags::StudyFlags;
use super::{Outcome, Result, output, progress};
use crate::study::sweep::{Grid, Table};
use crate::text::FileError;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A built-in scene or a scene file
    scene: PathBuf,
    #[command(flatten)]
    study: StudyFlags,
    /// The file to write, with a row for each run
    #[arg(long, value_name = "FILE.csv")]
    out: PathBuf,
    #[command(flatten)]
    metrics: super::metrics::MetricFlags,
}

pub(super) fn main(
    Arguments { scene, study, out: path, metrics }: Arguments,
    out: &mut impl std::io::Write,
) -> Result {
    let opened = study.open(&scene, &metrics)?;
    let (experiment, inputs) = (study.experiment(&opened)?, &opened.inputs);
    let grid = Grid::of(&experiment)?;
    inputs.check(&path)?;
    if path.exists() && !crate::text::has_ending(&path, &["csv"]) {
        return Err(
            FileError::new(path.display(), "it exists and is not a .csv file; choose another name").into()
        );
    }
    let unwritable = |error| FileError::new(path.display(), format!("cannot write it: {error}"));
    let all_metrics = (0..experiment.metrics.len()).collect();
    let mut table = Table::new(inputs.create(&path)?, &experiment, all_metrics).map_err(unwritable)?;
    // Rows are written as they come, and only at the end is it known which metrics never happened.
    let may_lose_columns = experiment.listed_metrics([].iter()).len() < experiment.metrics.len();
    let mut kept = Vec::new();
    let (mut rows, mut failing, mut errors) = (0, 0, 0);
    let written = progress::watch(grid.runs, study.threads, |progress| {
        grid.stream(&experiment, progress, |batch| {
            for (run, outcome) in batch {
                table.add(&grid.point(&experiment, run), &outcome)?;
                rows += 1;
                errors += usize::from(!outcome.is_played);
                failing += usize::from(outcome.is_played && !outcome.failures.is_empty());
                kept.extend(may_lose_columns.then_some((run, outcome)));
            }
            table.flush()
        })
    });
    written?.map_err(unwritable)?;
    drop(table);
    if may_lose_columns && path.is_file() {
        let mut bytes = Vec::new();
        let listed = experiment.listed_metrics(kept.iter().map(|(_, outcome)| outcome));
        let mut table = Table::new(&mut bytes, &experiment, listed)?;
        for (run, outcome) in &kept {
            table.add(&grid.point(&experiment, *run), outcome)?;
        }
        drop(table);
        inputs.save(&path, &bytes)?;
    }
    let unplayed = if errors > 0 { format!(", and {errors} could not be played") } else { String::new() };
    let (runs, file) = (grid.runs, path.display());
    let printed = match study.json {
        true => output::json(
            out,
            &serde_json::json!({"runs": runs, "rows": rows, "failing": failing, "errors": errors}),
        ),
        false => {
            writeln!(out, "{rows} of {runs} runs are in {file}; {failing} fail the scene's checks{unplayed}")
        }
    };
    if errors == runs {
        return Err(format!("none of the {runs} runs could be played").into());
    }
    printed?;
    Ok(if rows < runs { Outcome::Interrupted } else { Outcome::Success })
}
