//! From the protocol's lines to the reports of a run.

use super::level::LevelMesh;
use crate::cvar::Value;
use crate::game::driver::{Decoder, Heard, Request};
use crate::game::frame::{SceneryReader, message_of, report_of};
use crate::game::launch::GameLog;
use crate::link::protocol::{Frame, FromGame, TimedEdit};
use crate::record::report::{TakenEdit, WorldChange};
use crate::scene::GameInfo;
use crate::text::excerpt;
use serde_json::Value as Json;
use std::collections::VecDeque;
use std::sync::Arc;

/// Reads a run that is sent as `frame` messages, one for each tick.
pub(super) struct ProtocolDecoder {
    info: Arc<GameInfo>,
    log: Arc<GameLog>,
    level: LevelMesh,
    scenery: SceneryReader,
    /// Whether that has changed since the last frame, and so goes with the next.
    is_scenery_due: bool,
    /// How many frames have come.
    ticks: usize,
    /// The run's edits that are yet to come.
    timed_edits: VecDeque<TimedEdit>,
    /// The values that the game has taken since the last frame.
    taken: Vec<TakenEdit>,
    /// Whether the game tells of each value that it takes, as it does in a take.
    hears_values: bool,
    heard: Option<Heard>,
}

impl ProtocolDecoder {
    pub fn new(request: &Request, level: LevelMesh, log: Arc<GameLog>) -> Self {
        Self {
            info: request.info.clone(),
            log,
            level,
            scenery: SceneryReader::default(),
            is_scenery_due: true,
            ticks: 0,
            timed_edits: request.message.edits.clone().into(),
            taken: Vec::new(),
            hears_values: request.is_live && request.message.ticks == 0,
            heard: None,
        }
    }

    fn note_taken(&mut self, name: String, value: &Json) {
        self.taken.retain(|earlier| earlier.name != name);
        let value = Value::from_json(value).filter(|_| self.info.cvar(&name).is_some());
        self.taken.extend(value.map(|value| TakenEdit { name, value, start_up_cause: None }));
    }

    fn add_frame(&mut self, frame: Frame) {
        let space = self.info.space;
        let (mut report, fault) = report_of(frame, space);
        if let Some(cause) = fault {
            self.log.warn_of_frame(&cause);
        }
        if self.ticks == 0 {
            report.world.push(WorldChange::Space(space));
        }
        if std::mem::take(&mut self.is_scenery_due) {
            report.world.push(WorldChange::Scenery(self.level.added_to(self.scenery.scenery(), space.axes)));
        }
        if let Some(edit) = self.timed_edits.pop_front_if(|edit| edit.tick <= self.ticks) {
            for (name, value) in edit.values {
                self.note_taken(name, &value);
            }
        }
        report.edits = std::mem::take(&mut self.taken);
        self.ticks += 1;
        self.heard = Some(Heard::Tick(report.into()));
    }
}

impl Decoder for ProtocolDecoder {
    fn start_with(&mut self, scenery: SceneryReader) {
        self.scenery = scenery;
    }

    fn take_in(&mut self, line: &[u8], number: usize) -> Result<(), String> {
        match message_of(line, number)? {
            Some(FromGame::Frame(frame)) => self.add_frame(*frame),
            Some(FromGame::Ready) => self.heard = Some(Heard::Ready),
            Some(FromGame::Scenery(message)) => {
                self.log.warn_of_scenery(&self.scenery.take_in(message, self.info.space));
                self.is_scenery_due = true;
            }
            Some(FromGame::Value { name, value }) if self.hears_values => self.note_taken(name, &value),
            Some(FromGame::Cvar(late)) if self.info.cvar(&late.name).is_none() => {
                let name = excerpt(&late.name);
                self.log.warn(format!("{name} cannot be tuned: the game declares it after `ready`"));
            }
            Some(FromGame::Cvar(_) | FromGame::Hello(_) | FromGame::Value { .. } | FromGame::Ping) | None => {
            }
        }
        Ok(())
    }

    fn next(&mut self) -> Result<Option<Heard>, String> {
        Ok(self.heard.take())
    }
}
