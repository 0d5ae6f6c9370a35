//! The checks of a client's live link.

use super::Client;
use super::runner::TOKEN;
use crate::link::Listening;
use crate::{Folder, column};
use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(60);

/// Waits until `attempt` gives something.
#[track_caller]
fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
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
struct StandInEditor(BufReader<TcpStream>);

impl StandInEditor {
    fn accept(listener: &TcpListener) -> Self {
        listener.set_nonblocking(true).unwrap();
        let (stream, _) = eventually(|| listener.accept().ok());
        stream.set_nonblocking(false).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(BufReader::new(stream))
    }

    fn write(&mut self, text: &str) {
        self.0.get_mut().write_all(text.as_bytes()).unwrap();
    }

    fn send(&mut self, message: Json) {
        self.write(&format!("{message}\n"));
    }

    /// The game's next message that has all that `wanted` has. Those before it are passed over.
    #[track_caller]
    fn wait_for(&mut self, wanted: Json) -> Json {
        eventually(|| {
            let mut line = String::new();
            self.0.read_line(&mut line).unwrap();
            let message = line.parse().expect("the game keeps the link, and sends JSON");
            includes(&message, &wanted).then_some(message)
        })
    }

    /// Checks that the game's next message of a type has all that `wanted` has.
    #[track_caller]
    fn expect(&mut self, wanted: Json) {
        let message = self.wait_for(json!({"type": wanted["type"]}));
        assert!(includes(&message, &wanted), "got {message}\nnot {wanted}");
    }

    /// Welcomes the game, and lets it start with no new values.
    fn let_game_start(&mut self) {
        self.expect(json!({"type": "hello"}));
        self.send(json!({"type": "welcome", "version": 1}));
        self.expect(json!({"type": "ready"}));
        self.send(json!({"type": "synced"}));
    }
}

/// Whether `found` has all that `wanted` has. A null stands for a key that is left out.
fn includes(found: &Json, wanted: &Json) -> bool {
    match (found, wanted) {
        (Json::Object(_), Json::Object(keys)) => keys.iter().all(|(key, part)| includes(&found[key], part)),
        (Json::Array(items), Json::Array(parts)) => {
            items.len() == parts.len() && items.iter().zip(parts).all(|(item, part)| includes(item, part))
        }
        (Json::Number(one), Json::Number(other)) => {
            (one.as_f64().unwrap() - other.as_f64().unwrap()).abs() < 1e-4
        }
        _ => found == wanted,
    }
}

fn loopback() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

#[track_caller]
fn assert_no_engine_error(folder: &Folder) {
    let log = folder.read("log");
    assert!(!log.contains("ERROR") && !log.contains("WARNING"), "{log}");
}

pub fn says_what_the_protocol_shows(client: Client) {
    let folder = client.folder();
    let (listener, port) = loopback();
    let _game = client.start(&folder, port);
    let mut editor = StandInEditor::accept(&listener);
    editor.expect(json!({"type": "hello", "version": 1, "game": "Runner", "hz": 60, "token": TOKEN}));
    editor.send(json!({"type": "welcome", "version": 1}));
    editor.expect(json!({
        "type": "cvar", "name": "Run.Speed", "default": 2, "range": [0, 10], "unit": "m/s", "help": "Its pace.",
    }));
    editor.expect(json!({"type": "cvar", "name": "Run.Lives", "default": 3, "integer": true}));
    editor.expect(json!({"type": "cvar", "name": "Run.IsTired", "default": false}));
    editor
        .expect(json!({"type": "cvar", "name": "Run.Gait", "default": "walk", "choices": ["walk", "trot"]}));
    editor.expect(json!({"type": "ready"}));
    editor.send(json!({"type": "synced"}));
    editor.expect(json!({"type": "scenery", "boxes": [{"at_cm": [0, 0, -50], "size_cm": [800, 400, 100]}]}));

    let frame = editor.wait_for(json!({"type": "frame", "events": [{"kind": "step"}]}));
    let centre_cm = [100, -300, 200];
    let size_cm = [50, 25, 100];
    let hit = json!({"body": "floor", "at_cm": [100, -300, 0], "normal": [0, 0, 1]});
    let wanted = json!({
        "signals": {"pace_m_s": 2, "lives": 3, "lost": null},
        "states": {"gait": "walk"},
        "events": [{"kind": "step", "reason": "due", "text": "a foot came down", "cvars": ["Run.Speed"]}],
        "shapes": [
            {"shape": "actor", "at_cm": centre_cm, "size_cm": size_cm, "yaw_deg": 90},
            {"shape": "box", "at_cm": [10, 0, -20], "size_cm": [30, 4, 40]},
            {"shape": "ray", "name": "down", "at_cm": centre_cm, "to_cm": [100, -300, -100], "hit": hit},
            {"shape": "sweep", "name": "ahead", "size_cm": size_cm, "to_cm": [200, -300, 200], "hit": null},
        ],
    });
    assert!(includes(&frame, &wanted), "{frame}");
    assert_no_engine_error(&folder);
}

pub fn refuses_a_wrong_value_and_passes_over_an_unknown_message(client: Client) {
    let folder = client.folder();
    let (listener, port) = loopback();
    let _game = client.start(&folder, port);
    let mut editor = StandInEditor::accept(&listener);
    editor.let_game_start();

    editor.send(json!({"type": "of_a_later_version"}));
    editor.send(json!({"type": "set", "name": "Run.Missing", "value": 1}));
    editor.send(json!({"type": "set", "name": "Run.Gait", "value": "gallop"}));
    editor.expect(json!({"type": "value", "name": "Run.Gait", "value": "walk"}));

    // The second line is cut in two, and the first must not wait for it.
    let whole = json!({"type": "set", "name": "Run.Speed", "value": "fast"});
    editor.write(&format!("{whole}\n{}", r#"{"type": "set", "name": "Run.Li"#));
    editor.expect(json!({"type": "value", "name": "Run.Speed", "value": 2}));
    editor.write("ves\", \"value\": 9}\n");
    editor.expect(json!({"type": "value", "name": "Run.Lives", "value": 9}));
    assert_no_engine_error(&folder);
}

pub fn has_its_values_from_its_first_frame(client: Client) {
    let folder = client.folder();
    let values = "--set Run.Speed=5.25 --set Run.Lives=7 --set Run.IsTired=true --set Run.Gait=trot";
    let listening =
        Listening::new(&folder, 0, &format!("{values} --token {TOKEN} --duration 0.5 --csv out.csv"));
    let _game = client.start(&folder, listening.port);
    let output = listening.finish(|| ());
    assert_eq!(output.status, 0, "{}{}{}", output.out, output.err, folder.read("log"));
    assert_eq!(output.out.matches("confirmed").count(), 4, "{}", output.out);

    let csv = folder.read("out.csv");
    for (signal, value) in [("pace_m_s", 5.25), ("lives", 7.0), ("is_tired", 1.0)] {
        let mut seen = column(&csv, signal);
        seen.dedup();
        assert_eq!(seen, [value], "{signal}");
    }
    assert!(csv.contains("trot") && !csv.contains("walk") && csv.contains("step/due"), "{csv}");
    assert_no_engine_error(&folder);
}

pub fn follows_a_file_and_outlives_a_killed_listener(client: Client) {
    const RECORD: &str = "--duration 0.5 --csv out.csv";
    let folder = client.folder();
    let last_pace_m_s = |listening: Listening| {
        let output = listening.finish(|| ());
        assert_eq!(output.status, 0, "{}{}{}", output.out, output.err, folder.read("log"));
        column(&folder.read("out.csv"), "pace_m_s").pop().unwrap()
    };
    client.write_watched_speed(&folder, 3.0);
    let first = Listening::new(&folder, 0, RECORD);
    let port = first.port;
    let _game = client.start(&folder, port);
    assert_eq!(last_pace_m_s(first), 3.0, "from the watched file");

    let second = Listening::new(&folder, port, &format!("--set Run.Speed=5.25 {RECORD}"));
    assert_eq!(last_pace_m_s(second), 5.25, "from the listener");

    let mut killed = Listening::new(&folder, port, "");
    killed.wait_for_game();
    drop(killed);
    assert_eq!(last_pace_m_s(Listening::new(&folder, port, RECORD)), 5.25, "kept with no listener");
    assert!(folder.read("log").contains("the editor closed the connection"), "{}", folder.read("log"));

    client.write_watched_speed(&folder, 4.5);
    eventually(|| (last_pace_m_s(Listening::new(&folder, port, RECORD)) == 4.5).then_some(()));
    assert_no_engine_error(&folder);
}
