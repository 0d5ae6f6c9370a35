//! The protocol's frames, as reports of ticks.

use crate::link::protocol::{self, Cuboid, Frame, FromGame, Part, Shape};
use crate::record::report::{Cast, CastKind, CastMaker, Hit, ReportedEvent, TickReport, bounded};
use crate::record::{Figure, Form, Role, Tone};
use crate::text::excerpt;
use glam::Vec3;
use serde_json::{Map, Value as Json};
use std::collections::BTreeMap;

const MAX_EVENTS_A_FRAME: usize = 64;
const MAX_SHAPES_A_FRAME: usize = 1024;

/// The message on a launched game's line of this number. A blank line or one of a later version has none.
pub(crate) fn message_of(line: &[u8], number: usize) -> Result<Option<FromGame>, String> {
    match FromGame::parse(line) {
        Ok(message) => Ok(Some(message)),
        Err(_) if line.trim_ascii().is_empty() || FromGame::is_of_later_type(line) => Ok(None),
        Err(cause) => Err(format!("sent a bad line {number}: {cause}")),
    }
}

/// A frame as a report. A part that is at fault is left out, and the first such fault is returned too.
pub(crate) fn report_of(frame: Frame) -> (TickReport, Option<String>) {
    let mut report = TickReport { time_sec: frame.time_sec, ..TickReport::default() };
    let fault = add_frame(&mut report, frame);
    (report, fault)
}

/// Adds a frame's parts to a report, and returns the first fault among them.
pub(crate) fn add_frame(report: &mut TickReport, frame: Frame) -> Option<String> {
    let mut faults = Vec::new();
    if frame.events.len() > MAX_EVENTS_A_FRAME || frame.shapes.len() > MAX_SHAPES_A_FRAME {
        faults.push(format!(
            "a frame is over the limit of {MAX_EVENTS_A_FRAME} events and {MAX_SHAPES_A_FRAME} shapes"
        ));
    }
    for (name, json) in frame.signals {
        match number_of(&json) {
            Some(number) => report.signals.push((name, number)),
            None => faults.push(format!("the signal `{}` must be a number", excerpt(&name))),
        }
    }
    for (band, json) in frame.states {
        report.states.push((band, json.as_str().map_or_else(|| json.to_string(), String::from)));
    }
    for Part(shape) in frame.shapes.into_iter().take(MAX_SHAPES_A_FRAME) {
        match shape {
            Ok(shape) => add_shape(report, shape),
            Err(cause) => faults.push(format!("a shape: {cause}")),
        }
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

/// A number, or a flag as 0 or 1.
pub(crate) fn number_of(json: &Json) -> Option<f64> {
    json.as_bool().map(f64::from).or(json.as_f64())
}

/// Controls as numbers. What is no number becomes NaN, which a take refuses.
pub(crate) fn controls_of(controls: Map<String, Json>) -> BTreeMap<String, f64> {
    controls.into_iter().map(|(name, json)| (name, number_of(&json).unwrap_or(f64::NAN))).collect()
}

/// The figures of some scenery, and what is wrong with each box that is left out.
pub(crate) fn scenery_of(boxes: Vec<Part<Cuboid>>) -> (Vec<Figure>, Vec<String>) {
    let mut figures = Vec::new();
    let mut faults = Vec::new();
    for Part(cuboid) in boxes {
        match cuboid {
            Ok(cuboid) => figures.push(figure(cuboid, Role::Scenery)),
            Err(cause) => faults.push(cause),
        }
    }
    (figures, faults)
}

fn size_cm(cuboid: Cuboid) -> Vec3 {
    bounded(cuboid.size_cm.into()).abs().max(Vec3::splat(0.1))
}

fn yaw_deg(cuboid: Cuboid) -> f32 {
    cuboid.yaw_deg.clamp(-1e9, 1e9)
}

fn figure(cuboid: Cuboid, role: Role) -> Figure {
    let centre_cm = bounded(cuboid.at_cm.into());
    Figure::upright(Form::Box, role, centre_cm.into(), size_cm(cuboid).into(), yaw_deg(cuboid).into())
}

fn add_shape(report: &mut TickReport, shape: Shape) {
    let cast =
        |kind, name: Option<String>, from_cm: [f32; 3], to_cm: [f32; 3], hit: Option<protocol::Hit>| Cast {
            kind,
            name: name.unwrap_or_default(),
            from_cm: from_cm.into(),
            to_cm: to_cm.into(),
            hit: hit.map(|hit| Hit { body: hit.body, point_cm: hit.at_cm.into(), normal: hit.normal.into() }),
            maker: CastMaker::Game,
        };
    match shape {
        Shape::Actor(cuboid) => report.figures.push(figure(cuboid, Role::Actor)),
        Shape::Box(cuboid) => report.figures.push(figure(cuboid, Role::Toned(Tone::Info))),
        Shape::Ray { name, at_cm, to_cm, hit } => {
            report.casts.push(cast(CastKind::Ray, name, at_cm, to_cm, hit))
        }
        Shape::Sweep { name, from, to_cm, hit } => {
            let kind = CastKind::Sweep { form: Form::Box, size_cm: size_cm(from), yaw_deg: yaw_deg(from) };
            report.casts.push(cast(kind, name, from.at_cm, to_cm, hit));
        }
    }
}
