//! A game for the tests to launch, which shares no code with Feelbench. It is the test binary itself,
//! started on the one test below, and it has whichever fault it is told to.

use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::Duration;

/// The `command` of a scene that launches it.
pub fn command(fault: &str) -> String {
    let test = module_path!().split_once("::").unwrap().1.to_owned() + "::its_jump_is_ballistic";
    let program = std::env::current_exe().unwrap();
    format!(r#"[{program:?}, "--exact", "--nocapture", {test:?}, "fault={fault}"]"#)
}

/// A scene of it that jumps once, and whose apex is v² / 2000.
pub fn scene(fault: &str, more_fields: &str) -> String {
    format!(
        r#"Scene(version: 1, duration_sec: 2.0, actor: Game(command: {}, {more_fields}),
           input: [(at_sec: 0.5, controls: {{"jump": 1}}), (at_sec: 0.6, controls: {{"jump": 0}})],
           metrics: {{"apex_cm": "max(height_cm)"}}, expect: [(metric: "apex_cm", min: 50)])"#,
        command(fault)
    )
}

#[derive(Default)]
struct Ball {
    height_cm: f64,
    rise_cm_s: f64,
}

impl Ball {
    fn step(&mut self, jump_cm_s: Option<f64>, tick_sec: f64) {
        self.rise_cm_s = jump_cm_s.filter(|_| self.height_cm == 0.0).unwrap_or(self.rise_cm_s);
        self.height_cm = (self.height_cm + (self.rise_cm_s - 500.0 * tick_sec) * tick_sec).max(0.0);
        self.rise_cm_s = if self.height_cm > 0.0 { self.rise_cm_s - 1000.0 * tick_sec } else { 0.0 };
    }
}

struct Game {
    fault: String,
    socket: TcpStream,
    ball: Ball,
    runs: usize,
    first_speed_cm_s: Option<f64>,
}

fn hang() -> ! {
    loop {
        std::thread::sleep(Duration::from_secs(1));
    }
}

/// Adds a line to a file in its folder, for the test to read.
fn note(file: &str, line: impl std::fmt::Display) {
    let mut file = std::fs::OpenOptions::new().append(true).create(true).open(file).unwrap();
    file.write_all(format!("{line}\n").as_bytes()).unwrap();
}

impl Game {
    fn say(&mut self, message: Json) {
        self.socket.write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    fn misbehave(&mut self, speed_cm_s: f64) {
        match &*self.fault {
            "crashes" | "crashes-over-800" if self.fault == "crashes" || speed_cm_s > 800.0 => {
                let _ = writeln!(std::io::stderr(), "the ball is lost");
                std::process::exit(3);
            }
            "hangs" => {
                println!("waiting for the ball");
                note("hanging", "");
                // Pings are no frames.
                loop {
                    let _ = self.socket.write_all(b"{\"type\": \"ping\"}\n");
                    std::thread::sleep(Duration::from_millis(20));
                }
            }
            "floods" => loop {
                let _ = std::io::stdout().write_all("ball ball ball\n".repeat(5000).as_bytes());
            },
            "chatters" => print!("{}", "ball\n".repeat(1 << 20)),
            "garbles" => {
                self.socket.write_all(b"{\"type\": \"frame\", \"signals\": {\"a\": NaN}}\n").unwrap()
            }
            _ => self.say(json!({"type": "from-a-later-version"})),
        }
    }

    /// Plays a `run`, or a `play` in which the player jumps on tick 20. One that takes edits waits for one on tick 10.
    fn play(&mut self, run: &Json, messages: &mut impl Iterator<Item = Json>) {
        let (fault, is_by_hand) = (self.fault.clone(), run["type"] == "play");
        let (tick_sec, mut speed_cm_s) =
            (1.0 / run["hz"].as_f64().unwrap(), run["values"]["Ball.Speed"].as_f64().unwrap());
        // Its code, which a test can edit.
        speed_cm_s *= std::fs::read_to_string("boost.txt").map_or(1.0, |text| text.parse().unwrap_or(1.0));
        match &*fault {
            "counts-runs" => speed_cm_s += 10.0 * self.runs as f64,
            "keeps-first-speed" => speed_cm_s = *self.first_speed_cm_s.get_or_insert(speed_cm_s),
            "reads-more-keys" if is_by_hand => speed_cm_s *= 2.0,
            _ => {}
        }
        if fault != "stays-in-the-air" {
            self.ball = Ball::default();
        }
        let asked = if is_by_hand { 100 } else { run["ticks"].as_u64().unwrap() };
        let (ticks, mut is_down) =
            (asked + u64::from(fault == "one-more") - u64::from(fault == "one-less"), false);
        for tick in 0..ticks {
            let timed =
                run["edits"].as_array().and_then(|edits| edits.iter().find(|edit| edit["tick"] == tick));
            let told =
                (fault == "takes-edits" && is_by_hand && tick == 10).then(|| messages.next()).flatten();
            if let Some(speed) = timed.or(told.as_ref()).map(|edit| &edit["values"]["Ball.Speed"]) {
                speed_cm_s = speed.as_f64().unwrap();
                self.say(json!({"type": "value", "name": "Ball.Speed", "value": speed}));
            }
            let change = run["input"].as_array().unwrap().iter().find(|change| change["tick"] == tick);
            is_down = change.map_or(is_down && !is_by_hand, |change| change["controls"]["jump"] == 1.0)
                || is_by_hand && tick == 20;
            self.ball.step(is_down.then_some(speed_cm_s), tick_sec);
            if tick == 40 {
                self.misbehave(speed_cm_s);
            }
            let noise = match &*fault {
                "random" if tick >= 45 => std::process::id() + self.runs as u32,
                "seeds-once" => std::process::id(),
                _ => 0,
            };
            let signals = match std::process::id().is_multiple_of(2) || fault != "once" {
                true => json!({"height_cm": self.ball.height_cm, "noise": noise}),
                false => json!({"noise": noise, "height_cm": self.ball.height_cm}),
            };
            let actor =
                json!({"shape": "actor", "at_cm": [tick, 0, self.ball.height_cm], "size_cm": [20, 20, 20]});
            self.say(json!({"type": "frame", "signals": signals, "shapes": [actor], "controls": {"jump": is_down}}));
        }
        self.runs += 1;
    }
}

fn be_the_game(address: &str, token: &str) -> ! {
    let fault = std::env::args().find_map(|word| Some(word.strip_prefix("fault=")?.to_owned())).unwrap();
    let alive = std::fs::File::create(format!("{}.alive", std::process::id())).unwrap();
    alive.lock().unwrap();
    note("launches", format!("{} {token}", std::process::id()));
    println!("the ball game starts");
    match &*fault {
        "never-connects" => hang(),
        "fails-to-start" => panic!("no level was found"),
        "hangs" => {
            let mut words = std::env::args().map(|word| word.replace("fault=hangs", "fault=never-connects"));
            #[allow(clippy::zombie_processes, reason = "it is left for Feelbench to end")]
            let helper = std::process::Command::new(words.next().unwrap()).args(words).spawn().unwrap();
            while !std::fs::read_to_string("launches").unwrap().contains(&format!("\n{} ", helper.id())) {
                std::thread::sleep(Duration::from_millis(5));
            }
        }
        _ => {}
    }
    let socket = TcpStream::connect(address).unwrap();
    socket.set_nodelay(true).unwrap();
    let lines = BufReader::new(socket.try_clone().unwrap()).lines().map_while(Result::ok);
    let (token, replay) = (if fault == "wrong-token" { "guess" } else { token }, fault != "only-live");
    let mut game = Game { fault, socket, ball: Ball::default(), runs: 0, first_speed_cm_s: None };
    game.say(json!({
        "type": "hello", "version": 1, "game": "Ball", "hz": 50, "token": token, "replay": replay,
        "play": game.fault != "no-window", "edits": game.fault == "takes-edits",
    }));
    let mut messages = lines.map(|line| serde_json::from_str::<Json>(&line).unwrap());
    while let Some(message) = messages.next() {
        match message["type"].as_str().unwrap() {
            "welcome" => {
                game.say(json!({
                    "type": "cvar", "name": "Ball.Speed", "default": 400, "range": [100, 700], "unit": "cm/s",
                    "source": {"file": "ball.c", "line": 1},
                }));
                game.say(json!({"type": "cvar", "name": "Ball.Gravity", "default": 3, "integer": true}));
            }
            "run" if game.fault != "once" => {
                note("runs", &message);
                game.play(&message, &mut messages);
            }
            "run" | "play" => {
                game.play(&message, &mut messages);
                break;
            }
            _ => break,
        }
        game.say(json!({"type": "ready"}));
    }
    std::process::exit(0)
}

#[test]
fn its_jump_is_ballistic() {
    if let [Ok(address), Ok(token)] = ["FEELBENCH_ADDRESS", "FEELBENCH_TOKEN"].map(std::env::var) {
        be_the_game(&address, &token);
    }
    let mut ball = Ball::default();
    (0..20).for_each(|_| ball.step(Some(400.0), 0.02));
    assert!((ball.height_cm - 400.0 * 400.0 / 2000.0).abs() < 1e-9);
}
