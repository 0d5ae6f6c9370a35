//! What a game tells the addon in a replay.

use crate::game::frame;
use crate::game::launch::GameLog;
use crate::link::protocol::{Frame, Part, Role, Shape, ShapeKind};
use crate::record::report::{Space, TickReport};

/// Adds the addon's frame to a report. The player, the camera and the controls are known from the game's own nodes.
pub(super) fn add_frame(report: &mut TickReport, mut told: Frame, log: &GameLog) {
    let is_actor = |shape: &Shape| shape.shape == ShapeKind::Actor || shape.role == Some(Role::Actor);
    told.signals.retain(|_, value| !value.is_null());
    told.shapes.retain(|Part(shape)| !shape.as_ref().is_ok_and(is_actor));
    told.player = None;
    told.camera = None;
    told.controls.clear();
    if let Some(cause) = frame::add_frame(report, told, Space::CENTIMETRES) {
        log.warn_of_frame(&cause);
    }
}
