//! Choosing the grid's conditions, and watching one of them.

use super::Workspace;
use crate::cvar::Value;
use crate::editor::{Command, GridCommand, GridInput, PathPurpose, RunSource, Subject};
use crate::study::{Condition, Knob};

impl Workspace {
    pub(super) fn route_grid(&mut self, command: GridCommand) -> Result<(), String> {
        match command {
            GridCommand::Choose(choice) => self.document.choose_grid(choice),
            GridCommand::Watch(input, condition) => {
                let open =
                    (input.place != self.document.scene.place()).then(|| Command::Open(input.place.clone()));
                self.files
                    .queue(open.into_iter().chain([Command::Grid(GridCommand::Show(input, condition))]));
                Ok(())
            }
            // Why its scene could not be opened has been said.
            GridCommand::Show(input, _) if input.place != self.document.scene.place() => Ok(()),
            GridCommand::Show(input, condition) => self.show_condition(&input, &condition),
        }
    }

    /// Shows an input of the open scene, with a condition's loadout and rate.
    fn show_condition(&mut self, input: &GridInput, condition: &Condition) -> Result<(), String> {
        if let Some(name) = &input.take {
            self.document.use_take(self.document.takes.place_of(name).ok_or("the take is gone")?);
        }
        let source = if input.take.is_some() { RunSource::Take } else { RunSource::Script };
        // Going from cell to cell of one input compares one moment, so the playhead stays.
        if source != self.playback.source() {
            self.playback.show(source, &self.document, &self.game)?;
        }
        let setup = self.playback.setup(&self.document)?;
        let loadout = condition.loadout.map(|name| ("actor.loadout", Value::Text(name.to_lowercase())));
        let rate = condition.hz.map(|hz| ("hz", Value::Int(hz.into())));
        let settings =
            loadout.into_iter().chain(rate).map(|(name, value)| Ok((Knob::named(name, &setup)?, value)));
        self.document.watched = settings.collect::<Result<_, String>>()?;
        Ok(())
    }

    /// The scene or the take on show.
    pub fn shown_input(&self) -> GridInput {
        self.playback.input(&self.document)
    }

    /// Whether the run on show is that of this cell of the grid.
    pub fn is_watching(&self, input: &GridInput, condition: &Condition) -> bool {
        self.shown_input() == *input
            && condition.loadout.is_none_or(|name| name == self.loadout_name())
            && condition.hz.is_none_or(|hz| hz == self.playback.run().hz)
    }

    /// The name of the loadout on show, which may be that of a study's run or of the grid's cell.
    pub fn loadout_name(&self) -> &'static str {
        let actor = &self.document.scene.edited.actor;
        let tried = self.document.trial.iter().flatten().chain(&self.document.watched).find_map(|setting| {
            match setting {
                (knob, Value::Text(name)) if knob.is_loadout() => actor.with_loadout(name).ok(),
                _ => None,
            }
        });
        tried.as_ref().unwrap_or(actor).loadout_name()
    }

    /// Whether the cell that is being watched stays on show through a command. It does for all that tunes or measures.
    pub(super) fn keeps_watching(&self, command: &Command) -> bool {
        match command {
            Command::Try(trial) => trial.is_some() || self.document.trial.is_some(),
            Command::Adopt(settings) => {
                !settings.iter().any(|(knob, _)| knob.is_loadout() || knob.is_tick_rate())
            }
            Command::Set(..)
            | Command::SetAll(_)
            | Command::SetTyped(..)
            | Command::Reset(_)
            | Command::Revert
            | Command::Console(_)
            | Command::Undo
            | Command::Redo
            | Command::SetMetrics(_)
            | Command::Expect(_)
            | Command::Variant(_)
            | Command::Grid(GridCommand::Choose(_))
            | Command::StartStudy(_)
            | Command::CancelStudy
            | Command::Export(..)
            | Command::Answer(_)
            | Command::Save(Subject::Preset)
            | Command::AskPath(PathPurpose::Save(Subject::Preset)) => true,
            _ => false,
        }
    }
}
