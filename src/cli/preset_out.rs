//! Writing a study's answer as a preset.

use super::Result;
use crate::cvar::{Origin, Values};
use crate::preset::Preset;
use crate::study::Vary;
use crate::text::Inputs;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct PresetOut {
    /// The preset to write, if there is an answer
    #[arg(long, value_name = "PRESET")]
    out: Option<PathBuf>,
    /// Replace that preset if it exists
    #[arg(long)]
    force: bool,
}

impl PresetOut {
    /// Says before the work whether an answer for these knobs could be written.
    pub fn check(&self, varies: &[Vary], preset: &Preset, inputs: &Inputs) -> Result<()> {
        let Some(path) = &self.out else { return Ok(()) };
        if let Some(vary) = varies.iter().find(|vary| vary.knob.cvar(preset.registry()).is_none()) {
            let name = vary.knob.name();
            return Err(format!("{name} is no CVar, so a preset cannot hold it; leave out --out").into());
        }
        inputs.check(path)?;
        Ok(super::options::check_free(path, self.force)?)
    }

    /// Writes the preset with those of `values` that the command has set, if that was asked for.
    pub fn save(&self, mut preset: Preset, values: &Values, inputs: &Inputs) -> Result<()> {
        let Some(path) = &self.out else { return Ok(()) };
        let set = values.registry().iter().filter(|(id, _)| *values.origin(*id) == Origin::CommandLine);
        preset.own.extend(set.map(|(id, _)| (id, values.get(id).clone())));
        preset.save_as(path, inputs)?;
        Ok(())
    }
}
