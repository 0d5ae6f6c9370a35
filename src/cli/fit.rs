//! `feelbench fit`: the values that bring a scene closest to a log.

use super::games::TellingRunner;
use super::options;
use super::preset_out::PresetOut;
use super::scene_flags::Opened;
use super::study_flags::StudyFlags;
use super::{Outcome, Result, output, progress};
use crate::mechanics::Library;
use crate::record::file::is_stored_run;
use crate::record::log::Mapping;
use crate::record::{Detail, Run, SignalPair};
use crate::study::Experiment;
use crate::study::fit::{Fit, Fitting, Matching, Shift, held_jump, parse_seconds};
use crate::text::{excerpt, one_line, rounded};
use serde_json::json;
use std::cmp::Ordering;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A built-in scene or a scene file
    scene: PathBuf,
    /// The reference to fit it to: a log, a recording, or a jump preset such as `jump-snappy`
    #[arg(long, value_name = "LOG")]
    to: PathBuf,
    /// One of the scene's signals, and the column that stands for it; may be repeated. Units are converted.
    /// OURS=-COLUMN turns its sign, and OURS=COLUMN*100 gives the factor yourself [default: the names that both have]
    #[arg(long, value_name = "OURS=COLUMN")]
    signal: Vec<String>,
    /// Compare only this stretch of the scene, in seconds, such as 1:2.5 or 1:
    #[arg(long, value_name = "FROM:TO", value_parser = parse_stretch)]
    stretch: Option<[f64; 2]>,
    /// Look only at this stretch of the log, in seconds from its first row
    #[arg(long, value_name = "FROM:TO", value_parser = parse_stretch)]
    log_stretch: Option<[f64; 2]>,
    /// How much later things happen in the log than in the scene [default: it is fitted too]
    #[arg(long, value_name = "SEC", allow_negative_numbers = true, value_parser = parse_seconds)]
    shift: Option<f64>,
    #[command(flatten)]
    study: StudyFlags,
    #[command(flatten)]
    out: PresetOut,
    #[command(flatten)]
    log: Mapping,
}

fn parse_stretch(text: &str) -> std::result::Result<[f64; 2], String> {
    let (from, to) = text.split_once(':').ok_or("expected FROM:TO")?;
    let end = |text: &str, open: f64| if text.trim().is_empty() { Ok(open) } else { parse_seconds(text) };
    Ok([end(from, 0.0)?, end(to, f64::INFINITY)?])
}

/// Reads the reference. Returns the files that it came from, too.
fn read_reference(Arguments { to: path, log, .. }: &Arguments) -> Result<(Run, Vec<PathBuf>)> {
    let name = path.to_string_lossy();
    let is_preset =
        crate::text::has_ending(path, &["ron"]) || crate::preset::shipped::names().any(|own| own == name);
    if is_stored_run(path) || !is_preset {
        return Ok((options::read_stored_run(path, log, false)?, vec![path.clone()]));
    }
    let preset = Library::new().file_or_shipped_preset(path)?;
    let run = held_jump(&name, preset.values()).map_err(|cause| format!("{name}: {cause}"))?;
    Ok((run, preset.files().collect()))
}

fn matching(arguments: &Arguments, ours: &Run, reference: &Run) -> Result<Matching> {
    let mut matching = Matching::usual(ours, reference);
    if !arguments.signal.is_empty() {
        let parse = |text: &String| {
            SignalPair::parse(text, ours, reference)
                .map_err(|cause| format!("--signal {}: {cause}", excerpt(text)).into())
        };
        matching.pairs = arguments.signal.iter().map(parse).collect::<Result<_>>()?;
    }
    if matching.pairs.is_empty() {
        let [ours, theirs] = [ours, reference].map(|run| {
            let names: Vec<_> = run.catalog.signals.iter().map(|signal| &*signal.name).collect();
            format!("{} has {}", run.conditions.title, one_line(&names.join(", ")))
        });
        let cause = "no signal that moves has one name in both; pair them with --signal OURS=COLUMN";
        return Err(format!("{cause}\n  {ours}\n  {theirs}").into());
    }
    matching.scene_sec = arguments.stretch.unwrap_or(matching.scene_sec);
    options::within(ours.duration_sec(), "--stretch", matching.scene_sec[0])?;
    matching.reference_sec = arguments.log_stretch.unwrap_or(matching.reference_sec);
    matching.shift = arguments.shift.map_or(Shift::Unknown, Shift::Sec);
    Ok(matching)
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let Arguments { scene: path, study, .. } = &arguments;
    let (reference, reference_files) = read_reference(&arguments)?;
    let Opened { preset, setup, runner, inputs } = study.open(path, &Default::default())?;
    let setup = study.flags.one_condition(&setup)?;
    let varies = study.varies(&setup)?;
    let inputs = preset.guarded(&inputs.and(reference_files));
    arguments.out.check(&varies, &preset, &inputs)?;
    let ours = options::play(path, &*runner, &options::plan(path, &setup)?, Detail::Signals)?;
    let matching = matching(&arguments, &ours, &reference)?;
    let experiment = Experiment::new(TellingRunner::over(runner), setup.clone(), varies)?;
    let fitting = Fitting::new(experiment, reference.into(), matching)?;
    let fit = match progress::watch(fitting.run_count(), study.threads, |progress| fitting.fit(progress))? {
        Ok(fit) => fit,
        Err(none) => {
            let empty = json!({"values": {}, "rms": null, "shift_sec": null, "undetermined": [], "failing": [none.message()]});
            return Ok(study.tell_no_answer(&path.to_string_lossy(), &none, &empty, out));
        }
    };
    arguments.out.save(preset, &setup.with(&fit.settings())?.values, &inputs)?;
    match study.json {
        true => output::json(out, &to_json(&fit))?,
        false => print(&fit, out)?,
    }
    if study.json && (fit.is_poor() || fit.is_partial) {
        output::warn(&[fit.verdict()]);
    }
    Ok(if fit.is_poor() { Outcome::Failed } else { Outcome::Success })
}

fn to_json(fit: &Fit) -> serde_json::Value {
    let mut values = serde_json::Map::new();
    let mut uncertainty = serde_json::Map::new();
    let mut undetermined = Vec::new();
    for fitted in &fit.values {
        let name = fitted.knob.name();
        values.insert(name.into(), json!(fitted.value));
        uncertainty.insert(name.into(), json!(fitted.uncertainty()));
        undetermined.extend(fitted.uncertainty().is_none().then_some(name));
    }
    let open_toward = |side: Ordering| -> Vec<_> {
        fit.values
            .iter()
            .filter(|fitted| fitted.open_side() == Some(side))
            .map(|fitted| fitted.knob.name())
            .collect()
    };
    let signals = fit.signals.iter().map(|signal| {
        json!({
            "signal": signal.pair.ours, "column": signal.pair.theirs, "factor": signal.pair.factor, "offset": signal.offset,
            "unit": signal.unit, "samples": signal.points.len(), "rms": signal.rms, "misfit": signal.misfit, "poor": signal.is_poor,
        })
    });
    json!({
        "values": values, "rms": fit.rms(), "shift_sec": fit.shift_sec, "undetermined": undetermined,
        "uncertainty": uncertainty, "shift_uncertainty_sec": fit.shift_uncertainty_sec, "poor": fit.is_poor(), "partial": fit.is_partial,
        "stretch_sec": fit.scene_sec(), "signals": signals.collect::<Vec<_>>(), "failing": fit.failures,
        "at_least": open_toward(Ordering::Greater), "at_most": open_toward(Ordering::Less), "remarks": fit.remarks(),
    })
}

fn print(fit: &Fit, out: &mut impl std::io::Write) -> std::io::Result<()> {
    let values = fit.values.iter().map(|fitted| {
        let cvar = &fitted.knob.declaration;
        let after = format!("{} {}", fitted.value, cvar.unit);
        [cvar.name.clone(), cvar.default.to_string(), "->".into(), after, fitted.uncertainty_text()]
    });
    output::table(out, values)?;
    writeln!(out)?;
    let signals = fit.signals.iter().map(|signal| {
        let SignalPair { ours, theirs, factor } = &signal.pair;
        let times = if *factor == 1.0 { String::new() } else { format!(" × {}", rounded(*factor, 4)) };
        [
            format!("{ours} = {theirs}{times}"),
            format!("rms {}", output::measured(Some(signal.rms), &signal.unit)),
            format!("misfit {}%", rounded(100.0 * signal.misfit, 1)),
            if signal.is_poor { "poor".into() } else { String::new() },
        ]
    });
    output::table(out, signals)?;
    writeln!(out, "\n{}\n{}", fit.placing(), fit.verdict())?;
    fit.remarks().iter().try_for_each(|remark| writeln!(out, "{remark}"))
}
