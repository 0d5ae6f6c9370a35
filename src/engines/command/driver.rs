//! Starting a game's command as it is, and telling it of edits.

use super::decoder::ProtocolDecoder;
use super::level::LevelMesh;
use crate::cvar::{Values, as_declared};
use crate::game::CommandLine;
use crate::game::driver::{Cue, Decoder, Driver, Invocation, Mode, Request};
use crate::game::launch::GameLog;
use crate::job::Progress;
use crate::link::protocol::{FromEditor, TimedEdit, json_of};
use crate::run::{RunError, TimedValue};
use serde_json::{Value as Json, json};
use std::sync::Arc;

/// Runs the command as it is.
pub(super) struct CommandDriver {
    pub command: CommandLine,
    pub is_fresh: bool,
    pub level: LevelMesh,
    pub log: Arc<GameLog>,
}

impl Driver for CommandDriver {
    fn prepare_process(&self, _: Mode, _fps: u32, _: &Progress) -> Result<Invocation, RunError> {
        Ok(Invocation::in_place(self.command.clone()))
    }

    fn complete_request(&self, request: &mut Request) -> Result<(), RunError> {
        let Request { message, edits, values, info, .. } = request;
        for TimedValue { tick, id, value } in edits.iter() {
            let Some(cvar) = info.cvar(&values.registry().get(*id).name) else { continue };
            let entry = (cvar.name.clone(), json_of(&as_declared(cvar, value).map_err(RunError::Failed)?));
            match message.edits.last_mut() {
                Some(last) if last.tick == *tick => last.values.extend([entry]),
                _ => message.edits.push(TimedEdit { tick: *tick, values: [entry].into_iter().collect() }),
            }
        }
        Ok(())
    }

    fn cue(&self, cue: &Cue, start: &Values) -> Result<Json, RunError> {
        let Cue::Edits(edits) = cue else {
            return Err(RunError::Failed("this game is told nothing in mid-run but its values".into()));
        };
        let entry = |edit: &TimedValue| (start.registry().get(edit.id).name.clone(), json_of(&edit.value));
        Ok(json!(FromEditor::Edit { values: edits.iter().map(entry).collect() }))
    }

    fn decoder(&self, request: &Request) -> Box<dyn Decoder> {
        Box::new(ProtocolDecoder::new(request, self.level.clone(), self.log.clone()))
    }

    fn reuses_processes(&self) -> bool {
        !self.is_fresh
    }
}
