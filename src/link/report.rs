//! What a game reports in a frame. With no editor, each of these returns at once.

use super::Link;
use super::protocol::{Cuboid, Event, FromGame, Hit, MAX_LINE_BYTES, Part, Shape, line_of};
use serde::Serialize;
use std::fmt::Display;

/// The insides of a frame's brackets, as JSON.
#[derive(Default)]
pub(super) struct Report {
    signals: Vec<u8>,
    states: Vec<u8>,
    events: Vec<u8>,
    shapes: Vec<u8>,
    frames: u64,
}

fn add(list: &mut Vec<u8>, key: Option<&str>, item: &impl Serialize) {
    // A game that never ends its frame must not grow this for ever.
    if list.len() > MAX_LINE_BYTES {
        return;
    }
    list.extend((!list.is_empty()).then_some(b','));
    if let Some(key) = key {
        let _ = serde_json::to_writer(&mut *list, key);
        list.push(b':');
    }
    let _ = serde_json::to_writer(list, item);
}

impl Report {
    fn take_line(&mut self, time_sec: f64) -> Vec<u8> {
        let parts = [
            (r#","signals":{"#, &mut self.signals, b'}'),
            (r#","states":{"#, &mut self.states, b'}'),
            (r#","events":["#, &mut self.events, b']'),
            (r#","shapes":["#, &mut self.shapes, b']'),
        ];
        let mut line = Vec::with_capacity(128 + parts.iter().map(|(_, list, _)| list.len()).sum::<usize>());
        line.extend(br#"{"type":"frame","time_sec":"#);
        let _ = serde_json::to_writer(&mut line, &time_sec);
        for (opening, list, closing) in parts.into_iter().filter(|(_, list, _)| !list.is_empty()) {
            line.extend(opening.as_bytes());
            line.append(list);
            line.push(closing);
        }
        line.extend(b"}\n");
        line
    }
}

impl Link {
    /// A number to plot. A name that ends in a unit, such as `height_cm`, is shown with that unit.
    pub fn signal(&mut self, name: &str, value: impl Into<f64>) {
        if self.is_connected() {
            add(&mut self.report.signals, Some(name), &(value.into() as f32));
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

    fn shape(&mut self, make: impl FnOnce() -> Shape) {
        if self.is_connected() {
            add(&mut self.report.shapes, None, &make());
        }
    }

    /// The player's body, which the camera follows.
    pub fn actor(&mut self, body: Cuboid) {
        self.shape(|| Shape::Actor(body));
    }

    /// Anything else that moves.
    pub fn body(&mut self, body: Cuboid) {
        self.shape(|| Shape::Box(body));
    }

    /// A ray that was cast.
    pub fn ray(&mut self, name: &str, at_cm: [f32; 3], to_cm: [f32; 3], hit: Option<Hit>) {
        self.shape(|| Shape::Ray { name: Some(name.into()), at_cm, to_cm, hit });
    }

    /// A box that was swept until its centre was at `to_cm`.
    pub fn sweep(&mut self, name: &str, from: Cuboid, to_cm: [f32; 3], hit: Option<Hit>) {
        self.shape(|| Shape::Sweep { name: Some(name.into()), from, to_cm, hit });
    }

    /// The boxes that stand still, in place of the last. Each editor that connects is sent them.
    pub fn scenery(&mut self, boxes: &[Cuboid]) {
        let line = line_of(&FromGame::Scenery { boxes: boxes.iter().map(|own| Part(Ok(*own))).collect() });
        if line.len() > MAX_LINE_BYTES {
            return self.notify(format!("the scenery is over the limit of {} KiB", MAX_LINE_BYTES >> 10));
        }
        if self.scenery.as_ref() != Some(&line) {
            (self.scenery, self.is_scenery_due) = (Some(line), true);
        }
    }

    /// Sends what was reported, as one step of a game that runs at a fixed rate.
    pub fn end_frame(&mut self) {
        self.end_frame_at(self.report.frames as f64 / self.hello.hz.unwrap_or(1.0));
    }

    /// Sends what was reported, at this time on the game's clock. A frame is dropped if the editor
    /// has fallen behind.
    pub fn end_frame_at(&mut self, time_sec: f64) {
        self.report.frames += 1;
        let line = self.report.take_line(time_sec);
        let Some(outbox) = self.outbox.as_ref().filter(|outbox| outbox.has_room()) else {
            return;
        };
        if std::mem::take(&mut self.is_scenery_due) {
            self.scenery.iter().for_each(|scenery| outbox.send(scenery.clone()));
        }
        match line.len() <= MAX_LINE_BYTES {
            true => outbox.send(line),
            false => self.notify(format!("a frame is over the limit of {} KiB", MAX_LINE_BYTES >> 10)),
        }
    }
}
