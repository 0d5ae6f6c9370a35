//! A jump preset as a reference, so that a game can be given its jump.

use crate::cvar::Values;
use crate::job::Progress;
use crate::record::{Detail, Provenance, Run};
use crate::run::{Plan, Runner, Simulator, built_in};

const SCENE: &str = "jump-arc";
/// That scene's input up to its first press, which is then never let go.
const INPUT_LINES: usize = 2;
const SIGNAL: &str = "height_cm";
const LONGEST_SEC: f64 = 20.0;
/// How much of the ground is kept before the take-off and after the landing.
const MARGIN_SEC: f64 = 0.25;

/// The height of one held jump of our platformer under some values, from just before it to just after.
pub(crate) fn held_jump(title: &str, values: Values) -> Result<Run, String> {
    let mut scene = built_in::named(SCENE, values.registry())?;
    scene.input.truncate(INPUT_LINES);
    for line in &mut scene.input {
        line.walk = Default::default();
    }
    scene.duration_sec = LONGEST_SEC;
    let plan = Plan::new(scene.into(), values, None)?;
    let run = Simulator::default()
        .run(&plan, Detail::Signals, &Progress::default())
        .map_err(|error| error.to_string())?;
    let signal = run.catalog.signal(SIGNAL).ok_or("the platformer has no height")?;
    let heights_cm = run.curve(signal);
    let is_in_air = |height_cm: &f32| *height_cm > 0.01;
    let air = heights_cm.iter().position(is_in_air).zip(heights_cm.iter().rposition(is_in_air));
    let (first, last) = air.ok_or("with these values the platformer never leaves the ground")?;
    let margin = (MARGIN_SEC * f64::from(run.hz)) as usize;
    let kept_cm = heights_cm[first.saturating_sub(margin)..heights_cm.len().min(last + margin)].to_vec();
    Ok(Run::of_curves(title, Provenance::Played, run.hz, &[(run.catalog.signals[signal].clone(), kept_cm)]))
}
