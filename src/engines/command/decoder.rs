//! From the protocol's lines to the reports of a run.

use crate::game::driver::{Decoder, Heard};
use crate::game::frame::{message_of, report_of, scenery_of};
use crate::game::launch::GameLog;
use crate::link::protocol::FromGame;
use crate::record::Figure;
use crate::record::report::WorldChange;
use crate::scene::GameInfo;
use crate::text::excerpt;
use std::sync::Arc;

/// Reads a run that is sent as `frame` messages, one for each tick.
pub(super) struct ProtocolDecoder {
    info: Arc<GameInfo>,
    log: Arc<GameLog>,
    /// Scenery that has come since the last frame, and goes with the next.
    new_scenery: Option<Vec<Figure>>,
    heard: Option<Heard>,
}

impl ProtocolDecoder {
    pub fn new(info: Arc<GameInfo>, log: Arc<GameLog>) -> Self {
        Self { info, log, new_scenery: None, heard: None }
    }
}

impl Decoder for ProtocolDecoder {
    fn take_in(&mut self, line: &[u8], number: usize) -> Result<(), String> {
        match message_of(line, number)? {
            Some(FromGame::Frame(frame)) => {
                let (mut report, fault) = report_of(frame);
                if let Some(cause) = fault {
                    self.log.warn_of_frame(&cause);
                }
                report.world.extend(self.new_scenery.take().map(WorldChange::Scenery));
                self.heard = Some(Heard::Tick(report.into()));
            }
            Some(FromGame::Ready) => self.heard = Some(Heard::Ready),
            Some(FromGame::Scenery { boxes }) => {
                let (figures, faults) = scenery_of(boxes);
                self.log.warn_of_scenery(&faults);
                self.new_scenery = Some(figures);
            }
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
