//! The editor's end of a connection, for checks of what a client sends.

use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(60);

/// Waits until `attempt` gives something.
#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// The editor's end of one connection, which shows the game's messages as they were sent.
pub struct StandInEditor(BufReader<TcpStream>);

impl StandInEditor {
    pub fn accept(listener: &TcpListener) -> Self {
        listener.set_nonblocking(true).unwrap();
        let (stream, _) = eventually(|| listener.accept().ok());
        stream.set_nonblocking(false).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(BufReader::new(stream))
    }

    pub fn write(&mut self, text: &str) {
        self.0.get_mut().write_all(text.as_bytes()).unwrap();
    }

    pub fn send(&mut self, message: Json) {
        self.write(&format!("{message}\n"));
    }

    /// The game's next message that has all that `wanted` has. Those before it are passed over.
    #[track_caller]
    pub fn wait_for(&mut self, wanted: Json) -> Json {
        eventually(|| {
            let mut line = String::new();
            self.0.read_line(&mut line).unwrap();
            let message = plainly(line.parse().expect("the game keeps the link, and sends JSON"));
            includes(&message, &wanted).then_some(message)
        })
    }

    /// Checks that the game's next message of a type has all that `wanted` has.
    #[track_caller]
    pub fn expect(&mut self, wanted: Json) {
        let message = self.wait_for(json!({"type": wanted["type"]}));
        assert!(includes(&message, &wanted), "got {message}\nnot {wanted}");
    }

    /// Welcomes the game, and lets it start with no new values.
    pub fn let_game_start(&mut self) {
        self.expect(json!({"type": "hello"}));
        self.send(json!({"type": "welcome", "version": 1}));
        self.expect(json!({"type": "ready"}));
        self.send(json!({"type": "synced"}));
    }
}

/// A message in one of the spellings that the protocol allows: with no `_cm` on a key, and boxes among the shapes.
fn plainly(json: Json) -> Json {
    let entry = |(key, value): (String, Json)| {
        (key.replace("boxes", "shapes").trim_end_matches("_cm").to_owned(), plainly(value))
    };
    match json {
        Json::Object(keys) => keys.into_iter().map(entry).collect(),
        Json::Array(items) => items.into_iter().map(plainly).collect(),
        other => other,
    }
}

/// Whether `found` has all that `wanted` has. A null stands for a key that is left out.
pub fn includes(found: &Json, wanted: &Json) -> bool {
    match (found, wanted) {
        (Json::Object(_), Json::Object(keys)) => keys.iter().all(|(key, part)| includes(&found[key], part)),
        (Json::Array(items), Json::Array(parts)) => {
            items.len() == parts.len() && items.iter().zip(parts).all(|(item, part)| includes(item, part))
        }
        (Json::Number(one), Json::Number(other)) => {
            (one.as_f64().unwrap() - other.as_f64().unwrap()).abs() < 1e-3
        }
        _ => found == wanted,
    }
}

pub fn loopback() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}
