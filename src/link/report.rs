//! What a game reports in a frame. With no editor, each of these returns at once.

use super::Link;
use super::protocol::{Camera, Cuboid, Event, Gauge, Hit, MAX_LINE_BYTES, Player, Shape, ShapeKind};
use super::replay::Phase;
use serde::Serialize;
use std::fmt::Display;

/// A frame's reports. Signals are the bulk of them, so another thread makes text of those.
#[derive(Clone, Default)]
pub(super) struct Report {
    time_sec: f64,
    /// The signals, packed: each is its value's four bytes, its name's length, and its name.
    signals: Vec<u8>,
    /// This list and those below are JSON, without their outer brackets.
    states: Vec<u8>,
    events: Vec<u8>,
    shapes: Vec<u8>,
    gauges: Vec<u8>,
    limits: Vec<u8>,
    controls: Vec<u8>,
    player: Option<Player>,
    camera: Option<Camera>,
}

fn add(list: &mut Vec<u8>, key: Option<&str>, item: &impl Serialize) {
    // A game that never ends its frame must not grow this for ever.
    if list.len() > MAX_LINE_BYTES {
        return;
    }
    if !list.is_empty() {
        list.push(b',');
    }
    if let Some(key) = key {
        let _ = serde_json::to_writer(&mut *list, key);
        list.push(b':');
    }
    let _ = serde_json::to_writer(list, item);
}

impl Report {
    pub fn bytes(&self) -> usize {
        let lists = [
            &self.signals,
            &self.states,
            &self.events,
            &self.shapes,
            &self.gauges,
            &self.limits,
            &self.controls,
        ];
        size_of::<Self>() + lists.into_iter().map(Vec::len).sum::<usize>()
    }

    pub fn add_control(&mut self, name: &str, value: f64) {
        add(&mut self.controls, Some(name), &value);
    }

    fn clear(&mut self) {
        let Self { time_sec: _, signals, states, events, shapes, gauges, limits, controls, player, camera } =
            self;
        for list in [signals, states, events, shapes, gauges, limits, controls] {
            list.clear();
        }
        *player = None;
        *camera = None;
    }

    pub fn into_line(self) -> Vec<u8> {
        let mut signals = Vec::new();
        let mut left = &*self.signals;
        while let Some(([a, b, c, d, length], rest)) = left.split_first_chunk() {
            let (name, after_name) = rest.split_at(usize::from(*length));
            left = after_name;
            add(&mut signals, Some(&String::from_utf8_lossy(name)), &f32::from_ne_bytes([*a, *b, *c, *d]));
        }
        let parts = [
            (r#","signals":{"#, signals, b'}'),
            (r#","states":{"#, self.states, b'}'),
            (r#","events":["#, self.events, b']'),
            (r#","shapes":["#, self.shapes, b']'),
            (r#","gauges":["#, self.gauges, b']'),
            (r#","limits":{"#, self.limits, b'}'),
            (r#","controls":{"#, self.controls, b'}'),
        ];
        let mut line = Vec::from(br#"{"type":"frame","time_sec":"#);
        let _ = serde_json::to_writer(&mut line, &self.time_sec);
        for (opening, list, closing) in parts.into_iter().filter(|(_, list, _)| !list.is_empty()) {
            line.extend(opening.as_bytes());
            line.extend(list);
            line.push(closing);
        }
        if let Some(player) = &self.player {
            add(&mut line, Some("player"), player);
        }
        if let Some(camera) = &self.camera {
            add(&mut line, Some("camera"), camera);
        }
        line.extend(b"}\n");
        line
    }
}

impl Link {
    /// A number to plot. A name that ends in a unit, such as `height_cm`, is shown with that unit.
    pub fn signal(&mut self, name: &str, value: impl Into<f64>) {
        // A name that is cut here is still over the editor's limit, and is reported by it.
        if self.is_connected() && self.report.signals.len() <= MAX_LINE_BYTES {
            let length = u8::try_from(name.len()).unwrap_or(u8::MAX);
            let signals = &mut self.report.signals;
            signals.extend((value.into() as f32).to_ne_bytes());
            signals.push(length);
            signals.extend(&name.as_bytes()[..length.into()]);
        }
    }

    /// The state that something is in on this frame, drawn as a band.
    pub fn state(&mut self, name: &str, state: &str) {
        if self.is_connected() {
            add(&mut self.report.states, Some(name), &state);
        }
    }

    /// Something that happened, with a sentence that says why and the CVars that decided it.
    pub fn event(&mut self, kind: &str, reason: &str, text: impl Display, cvars: &[&str]) {
        self.add_event(Event { kind, reason, text: "", cvars, alarm: false }, text);
    }

    /// An [`event`](Self::event) that should stand out: something went wrong for the player.
    pub fn alarm(&mut self, kind: &str, reason: &str, text: impl Display, cvars: &[&str]) {
        self.add_event(Event { kind, reason, text: "", cvars, alarm: true }, text);
    }

    fn add_event(&mut self, event: Event<&str, &[&str]>, text: impl Display) {
        if self.is_connected() {
            add(&mut self.report.events, None, &Event { text: &*text.to_string(), ..event });
        }
    }

    /// Has a signal plotted with a guide line at the value of a CVar.
    pub fn limit(&mut self, signal: &str, cvar: &str) {
        if self.is_connected() {
            add(&mut self.report.limits, Some(signal), &cvar);
        }
    }

    /// Any solid, guide or cast.
    pub fn shape(&mut self, shape: Shape) {
        self.add_shape(|| shape);
    }

    fn add_shape(&mut self, make: impl FnOnce() -> Shape) {
        if self.is_connected() {
            add(&mut self.report.shapes, None, &make());
        }
    }

    /// The player's body, which the camera follows.
    pub fn actor(&mut self, body: Cuboid) {
        self.add_shape(|| Shape { shape: ShapeKind::Actor, ..body.into() });
    }

    /// A box that moves.
    pub fn body(&mut self, body: Cuboid) {
        self.add_shape(|| body.into());
    }

    /// A ray that was cast, with no verdict.
    pub fn ray(&mut self, name: &str, from: [f32; 3], to: [f32; 3], hit: Option<Hit>) {
        self.add_shape(|| Shape::ray(from, to).named(name).hit(hit));
    }

    /// A box that was swept until its centre was at `to`, with no verdict.
    pub fn sweep(&mut self, name: &str, from: Cuboid, to: [f32; 3], hit: Option<Hit>) {
        self.add_shape(|| Shape::from(from).swept_to(to).named(name).hit(hit));
    }

    /// A deciding number that belongs to no cast.
    pub fn gauge(&mut self, gauge: Gauge) {
        if self.is_connected() {
            add(&mut self.report.gauges, None, &gauge);
        }
    }

    /// Where the player is, which gives it a trail, jump events and metrics.
    pub fn player(&mut self, player: Player) {
        self.report.player = Some(player);
    }

    /// The camera that the frame is drawn through.
    pub fn camera(&mut self, camera: Camera) {
        self.report.camera = Some(camera);
    }

    /// Sends what was reported, as one step of a game that runs at a fixed rate.
    pub fn end_frame(&mut self) {
        self.end_frame_at(self.frames as f64 / self.hello.hz.unwrap_or(1.0));
    }

    /// Sends what was reported, at this time on the game's clock. On the live link a frame is dropped if
    /// the editor has fallen behind.
    pub fn end_frame_at(&mut self, time_sec: f64) {
        self.frames += 1;
        self.report.time_sec = time_sec;
        if let Phase::Launched(session) = &mut self.phase {
            let scenery = self.scenery.iter().filter(|_| std::mem::take(&mut self.is_scenery_due));
            if !scenery.chain([&std::mem::take(&mut self.report).into_line()]).all(|line| session.send(line))
            {
                self.phase = Phase::Over;
            }
            return;
        }
        // Its signals take up to six times the room as text, so only a large frame needs measuring.
        let is_large = 6 * self.report.bytes() > MAX_LINE_BYTES;
        if is_large && self.report.clone().into_line().len() > MAX_LINE_BYTES {
            self.notices.fault(format!("a frame is over the limit of {} KiB", MAX_LINE_BYTES >> 10));
        } else if let Some(outbox) = self.outbox.as_ref().filter(|outbox| outbox.has_room()) {
            if std::mem::take(&mut self.is_scenery_due)
                && let Some(scenery) = &self.scenery
            {
                outbox.send(scenery.clone());
            }
            outbox.send_frame(self.report.clone());
        }
        self.report.clear();
    }
}
