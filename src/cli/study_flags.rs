//! The flags that sweeps, sensitivity, solving and fitting share.

use super::games::{Games, TellingRunner};
use super::metrics::MetricFlags;
use super::options::ValueFlags;
use super::scene_flags::{Opened, SceneFlags};
use super::{Outcome, Result};
use crate::study::{ConditionLists, Experiment, NoAnswer, Setup, Vary};
use crate::text::excerpt;
use std::path::Path;

#[derive(clap::Args)]
pub(super) struct StudyFlags {
    /// NAME=LO:HI:N, NAME=LO:HI, NAME=A,B,C, or NAME alone for its slider's range. NAME is a CVar,
    /// `hz`, `loadout`, a game's `fps` or `seed`, or a number of the scene such as `actor.item.reach` or `bodies.wall.size.z`
    #[arg(long, value_name = "NAME=RANGE", required = true, num_args = 1..)]
    vary: Vec<String>,
    #[command(flatten)]
    pub values: ValueFlags,
    #[command(flatten)]
    pub flags: SceneFlags,
    /// How many runs go at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    pub threads: Option<u16>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl StudyFlags {
    pub fn games(&self) -> Games<'_> {
        Games::new(&self.flags.game).naming(&self.vary).naming(&self.values.set)
    }

    /// The scene and its values, with these metrics of the user's beside the scene's own.
    pub fn open(&self, path: &Path, metrics: &MetricFlags) -> Result<Opened> {
        let opened = self.flags.open_plain(&mut self.games(), path, &self.values, metrics)?;
        Ok(Opened { setup: self.flags.first_condition(&opened.setup)?, ..opened })
    }

    /// What `--vary` names in a setup.
    pub fn varies(&self, setup: &Setup) -> Result<Vec<Vary>> {
        let parse = |text: &String| {
            Vary::parse(text, setup).map_err(|cause| format!("--vary {}: {cause}", excerpt(text)).into())
        };
        self.vary.iter().map(parse).collect()
    }

    /// An experiment over what `--vary` names, and over each list in `--loadout` and `--hz`.
    pub fn experiment(&self, Opened { setup, runner, .. }: &Opened) -> Result<Experiment> {
        let mut varies = self.varies(setup)?;
        let ConditionLists { loadouts, rates_hz } = self.flags.lists();
        let rates = rates_hz.iter().map(u32::to_string).collect();
        for (name, list) in [("actor.loadout", loadouts), ("hz", rates)] {
            if list.len() > 1 {
                varies.push(Vary::parse(&format!("{name}={}", list.join(",")), setup)?);
            }
        }
        Ok(Experiment::new(TellingRunner::over(runner.clone()), setup.clone(), varies)?)
    }

    /// Says why a study of some scenes has no answer. `empty` is its JSON with none.
    pub fn tell_no_answer(
        &self,
        scenes: &str,
        none: &NoAnswer,
        empty: &serde_json::Value,
        out: &mut impl std::io::Write,
    ) -> Outcome {
        let Some(message) = none.message() else { return Outcome::Interrupted };
        super::say(format!("{scenes}: {message}"));
        if self.json {
            // A closed pipe must not turn a failure into a success.
            let _ = super::output::json(out, empty);
        }
        Outcome::Failed
    }
}
