//! The protocol's frames, as reports of ticks.

mod casts;
mod scenery;
mod shapes;
#[cfg(test)]
mod tests;
mod viewpoint;

pub(crate) use scenery::SceneryReader;

use crate::link::protocol::{self, Frame, FromGame, Part, Shape, ShapeKind};
use crate::record::report::{ReportedEvent, Space, TickReport};
use crate::text::excerpt;
use serde_json::{Map, Value as Json};
use std::collections::BTreeMap;

const MAX_EVENTS_A_FRAME: usize = 64;
const MAX_GAUGES_A_FRAME: usize = 64;
const MAX_SHAPES_A_FRAME: usize = 1024;

/// The message on a launched game's line of this number. A blank line or one of a later version has none.
pub(crate) fn message_of(line: &[u8], number: usize) -> Result<Option<FromGame>, String> {
    match FromGame::parse(line) {
        Ok(message) => Ok(Some(message)),
        Err(_) if line.trim_ascii().is_empty() || FromGame::is_of_later_type(line) => Ok(None),
        Err(cause) => Err(format!("sent a bad line {number}: {cause}")),
    }
}

/// A frame, which is in a game's own space, as a report. A part that is at fault is left out, and the first such fault is returned too.
pub(crate) fn report_of(frame: Frame, space: Space) -> (TickReport, Option<String>) {
    let mut report = TickReport { time_sec: frame.time_sec, ..TickReport::default() };
    let fault = add_frame(&mut report, frame, space);
    (report, fault)
}

/// Adds a frame's parts to a report, and returns the first fault among them.
pub(crate) fn add_frame(report: &mut TickReport, frame: Frame, space: Space) -> Option<String> {
    let mut faults = Vec::new();
    if frame.events.len() > MAX_EVENTS_A_FRAME || frame.shapes.len() > MAX_SHAPES_A_FRAME {
        faults.push(format!(
            "a frame is over the limit of {MAX_EVENTS_A_FRAME} events and {MAX_SHAPES_A_FRAME} shapes"
        ));
    }
    if frame.gauges.len() > MAX_GAUGES_A_FRAME {
        faults.push(format!("a frame is over the limit of {MAX_GAUGES_A_FRAME} gauges"));
    }
    for (name, json) in frame.signals {
        match number_of(&json) {
            Some(number) => report.signals.push((name, number)),
            None => faults.push(format!("the signal `{}` must be a number", excerpt(&name))),
        }
    }
    for (signal, json) in frame.limits {
        match json {
            Json::String(cvar) => report.limits.push((signal, cvar)),
            _ => faults.push(format!("the limit of `{}` must be the name of a CVar", excerpt(&signal))),
        }
    }
    for (band, json) in frame.states {
        report.states.push((band, json.as_str().map_or_else(|| json.to_string(), String::from)));
    }
    for Part(shape) in frame.shapes.into_iter().take(MAX_SHAPES_A_FRAME) {
        if let Err(cause) = shape.and_then(|shape| add_shape(report, shape, space)) {
            faults.push(format!("a shape: {cause}"));
        }
    }
    for Part(gauge) in frame.gauges.into_iter().take(MAX_GAUGES_A_FRAME) {
        match gauge {
            Ok(gauge) => report.gauges.push(casts::gauge_of(gauge, space)),
            Err(cause) => faults.push(format!("a gauge: {cause}")),
        }
    }
    match frame.player.map(|Part(player)| player) {
        Some(Ok(player)) => report.player = Some(viewpoint::player_of(player, space)),
        Some(Err(cause)) => faults.push(format!("the player: {cause}")),
        None => {}
    }
    match frame.camera.map(|Part(camera)| viewpoint::camera_of(camera?, space)) {
        Some(Ok(camera)) => report.camera = Some(camera),
        Some(Err(cause)) => faults.push(format!("the camera: {cause}")),
        None => {}
    }
    for Part(event) in frame.events.into_iter().take(MAX_EVENTS_A_FRAME) {
        match event {
            Ok(protocol::Event { kind, reason, text, cvars, alarm }) => report.events.push(ReportedEvent {
                entries_before: None,
                kind,
                reason,
                text,
                cvars,
                is_alarm: alarm,
            }),
            Err(cause) => faults.push(format!("an event: {cause}")),
        }
    }
    report.controls.append(&mut controls_of(frame.controls));
    faults.into_iter().next()
}

fn add_shape(report: &mut TickReport, shape: Shape, space: Space) -> Result<(), String> {
    match shape.shape {
        ShapeKind::Ray | ShapeKind::Sweep => return casts::add_cast(&mut report.casts, shape, space),
        _ => report.figures.push(shapes::figure_of(&shape, space, shapes::Setting::Frame)?),
    }
    Ok(())
}

/// A number, or a flag as 0 or 1.
pub(crate) fn number_of(json: &Json) -> Option<f64> {
    json.as_bool().map(f64::from).or(json.as_f64())
}

/// Controls as numbers. What is no number becomes NaN, which a take refuses.
pub(crate) fn controls_of(controls: Map<String, Json>) -> BTreeMap<String, f64> {
    controls.into_iter().map(|(name, json)| (name, number_of(&json).unwrap_or(f64::NAN))).collect()
}
