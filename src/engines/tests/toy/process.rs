//! The toy engine's process: the test binary, started on the one test below.

use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

pub(super) fn command() -> Vec<String> {
    let test = module_path!().split_once("::").unwrap().1.to_owned() + "::its_jump_is_ballistic";
    let program = std::env::current_exe().unwrap().to_string_lossy().into();
    vec![program, "--exact".into(), "--nocapture".into(), test]
}

fn height_m(speed_m_s: f64, gravity_m_s2: f64, air_sec: f64) -> f64 {
    (air_sec * (speed_m_s - gravity_m_s2 * air_sec / 2.0)).max(0.0)
}

fn play(address: &str, token: &str) -> ! {
    let mut socket = TcpStream::connect(address).unwrap();
    writeln!(socket, "{}", json!({"type": "hello", "version": 1, "token": token, "replay": true})).unwrap();
    writeln!(socket, "{}", json!({"type": "ready"})).unwrap();
    let Some(Ok(line)) = BufReader::new(&socket).lines().nth(1) else { std::process::exit(0) };
    let run: Json = serde_json::from_str(&line).unwrap();
    let number = |name: &str| -> f64 {
        let mut lines = run["driver"].as_str().unwrap().lines();
        lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(" = ")?.parse().ok()).unwrap()
    };
    if number("gravity") <= 0.0 {
        println!("toy error: nothing ever lands");
    }
    let jump_tick = run["input"][0]["tick"].as_u64().unwrap_or(u64::MAX);
    for tick in 0..run["ticks"].as_u64().unwrap() {
        let air_sec = tick.saturating_sub(jump_tick) as f64 / run["hz"].as_f64().unwrap();
        writeln!(socket, "{}", height_m(number("jump_speed"), number("gravity"), air_sec)).unwrap();
    }
    std::process::exit(0)
}

#[test]
fn its_jump_is_ballistic() {
    if let [Ok(address), Ok(token)] = ["FEELBENCH_ADDRESS", "FEELBENCH_TOKEN"].map(std::env::var) {
        play(&address, &token);
    }
    assert_eq!(height_m(4.0, 8.0, 0.5), 4.0 * 4.0 / (2.0 * 8.0));
}
