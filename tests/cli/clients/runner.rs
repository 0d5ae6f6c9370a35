//! The conformance game in Rust. tests/clients has the same game for the other clients.
//!
//! It declares a CVar of each type, and reports each on every tick. The control `boost` doubles its pace.
//! It takes a step on every tenth tick, and has a signal that is never a number and shapes that stand still.

use feelbench::link::{CVar, Cuboid, Hit, Link};
use std::time::Duration;

/// The variable that has the game link to this loopback port, and watch its file.
pub const PORT_VARIABLE: &str = "RUNNER_PORT";
/// The token that the game gives on the live link.
pub const TOKEN: &str = "open-sesame";

/// The program and the arguments that start the game: the test binary, on the one test below.
pub fn command() -> Vec<String> {
    let program = std::env::current_exe().unwrap().display().to_string();
    let test = module_path!().split_once("::").unwrap().1.to_owned() + "::plays_if_started_as_a_game";
    vec![program, "--exact".into(), "--nocapture".into(), test]
}

#[test]
fn plays_if_started_as_a_game() {
    let mut link = Link::new("Runner", 60);
    let speed = link.declare(CVar::new("Run.Speed", 2.0).range(0.0, 10.0).unit("m/s").help("Its pace."));
    let lives = link.declare(CVar::new("Run.Lives", 3));
    let is_tired = link.declare(CVar::new("Run.IsTired", false));
    let gait = link.declare(CVar::new("Run.Gait", "walk".to_owned()).choices(&["walk", "trot"]));
    link.scenery(&[Cuboid::new([0.0, 0.0, -50.0], [800.0, 400.0, 100.0])]);
    if let Ok(port) = std::env::var(PORT_VARIABLE) {
        link.watch("watched.ron");
        link.connect_with_token(&format!("127.0.0.1:{port}"), TOKEN);
        link.wait_for_values(Duration::from_secs(60));
    } else if std::env::var_os("FEELBENCH_MODE").is_none() {
        return;
    }

    while let Some(run) = link.next_run() {
        let mut tick = 0;
        while link.next_tick() {
            let pace_m_s: f64 = link.get(speed) * (1.0 + link.control("boost", false));
            link.signal("pace_m_s", pace_m_s);
            link.signal("lives", link.get::<i32>(lives));
            link.signal("is_tired", link.get(is_tired));
            link.signal("lost", f64::NAN);
            link.state("gait", &link.get(gait));
            if tick % 10 == 0 {
                link.event("step", "due", "a foot came down", &["Run.Speed"]);
            }
            tick += 1;
            report_shapes(&mut link);
            link.end_frame();
            while let Some(notice) = link.take_notice() {
                eprintln!("{notice}");
            }
            if !run.is_replay {
                std::thread::sleep(Duration::from_secs(1) / run.hz);
            }
        }
    }
}

fn report_shapes(link: &mut Link) {
    let centre_cm = [100.0, -300.0, 200.0];
    let body = Cuboid::new(centre_cm, [50.0, 25.0, 100.0]).yaw_deg(90.0);
    let hit = Hit::new("floor", [100.0, -300.0, 0.0], [0.0, 0.0, 1.0]);
    link.actor(body);
    link.body(Cuboid::new([10.0, 0.0, -20.0], [30.0, 4.0, 40.0]));
    link.ray("down", centre_cm, [100.0, -300.0, -100.0], Some(hit));
    link.sweep("ahead", body, [200.0, -300.0, 200.0], None);
}
