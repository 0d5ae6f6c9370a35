//! The conformance game in Rust. tests/clients has the same game for the other clients.
//!
//! It declares a CVar of each type, and reports each on every tick. The control `boost` doubles its pace.
//! It takes a step on every tenth tick, and has a signal that is never a number and shapes that stand still.
//! A sweep of it meets a sill of 30 cm, which `Run.maxStep` drops or not. Its player hops 30 cm on ticks 11 to 15.
//! In a take it holds `boost` on ticks 5 to 9, and ends after 20.

use feelbench::link::{CVar, Camera, Cuboid, Gauge, Hit, Link, Player, Role, Shape, Verdict};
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
    let mut link = Link::new("Runner", 60).taking_edits();
    let speed = link.declare(CVar::new("Run.Speed", 2.0).range(0.0, 10.0).unit("m/s").help("Its pace."));
    let lives = link.declare(CVar::new("Run.Lives", 3));
    let is_tired = link.declare(CVar::new("Run.IsTired", false));
    let gait = link.declare(CVar::new("Run.Gait", "walk".to_owned()).choices(&["walk", "trot"]));
    let max_step = link.declare(CVar::new("Run.maxStep", 45.0).unit("cm"));
    let floor = Shape::cuboid([0.0, 0.0, -50.0], [800.0, 400.0, 100.0]);
    link.level(&[floor, Shape::mesh(&[[[0.0; 3], [100.0, 0.0, 0.0], [0.0, 100.0, 0.0]]])]);
    let is_take = std::env::var("FEELBENCH_MODE").is_ok_and(|mode| mode == "play");
    if let Ok(port) = std::env::var(PORT_VARIABLE) {
        link.watch("watched.ron");
        link.connect_with_token(&format!("127.0.0.1:{port}"), TOKEN);
        link.wait_for_values(Duration::from_secs(60));
    } else if std::env::var_os("FEELBENCH_MODE").is_none() {
        return;
    }

    while let Some(run) = link.next_run() {
        let mut tick = 0;
        while !(is_take && tick == 20) && link.next_tick() {
            let pace_m_s: f64 =
                link.get(speed) * (1.0 + link.control("boost", is_take && (5..10).contains(&tick)));
            link.signal("pace_m_s", pace_m_s);
            link.signal("lives", link.get::<i32>(lives));
            link.signal("is_tired", link.get(is_tired));
            link.signal("lost", f64::NAN);
            link.state("gait", &link.get(gait));
            if tick % 10 == 0 {
                link.event("step", "due", "a foot came down", &["Run.Speed"]);
            }
            link.limit("pace_m_s", "Run.Speed");
            link.gauge(Gauge::new("pace", pace_m_s).cvar("Run.Speed"));
            let height_cm = (30.0 - 10.0 * (tick as f32 - 13.0).abs()).max(0.0);
            link.player(Player::at([tick as f32, 0.0, height_cm]).stands(height_cm == 0.0));
            link.camera(Camera::new([0.0, -500.0, 100.0], [0.0, 0.0, 100.0], 50.0));
            tick += 1;
            report_shapes(&mut link);
            let max_step_cm = link.get(max_step);
            report_judged_sweeps(&mut link, max_step_cm);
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
    let sofa = Shape::cuboid([0.0, 0.0, 80.0], [40.0, 30.0, 20.0]).named("sofa").role(Role::Held);
    link.shape(sofa.colour([192, 128, 64]).rotation([0.0, 0.6, 0.0, 0.8]));
    link.shape(Shape::sphere([0.0, 100.0, 10.0], 10.0));
    link.shape(Shape::capsule([0.0, 200.0, 50.0], 20.0, 100.0));
    link.shape(Shape::cylinder([0.0, 300.0, 50.0], 20.0, 100.0));
    link.shape(Shape::line([0.0; 3], [0.0, 0.0, 45.0]));
    link.shape(Shape::plane([0.0, 0.0, 45.0], 50.0).named("step ceiling"));
    link.shape(Shape::label([0.0, 0.0, 120.0], "\"hé\" <b>\\"));
}

fn report_judged_sweeps(link: &mut Link, max_step_cm: f64) {
    let (verdict, reason) =
        if max_step_cm >= 30.0 { (Verdict::Dropped, "below_step") } else { (Verdict::Blocks, "too_high") };
    let guard = Shape::cuboid([0.0, 0.0, 55.0], [44.0, 36.0, 6.0]).swept_to([7.0, 0.0, 55.0]).named("guard");
    let top = Gauge::new("top", 30).cvar("Run.maxStep").between([28.0, 0.0, 0.0], [28.0, 0.0, 30.0]);
    let sill = Hit::new("sill", [28.0, 0.0, 30.0], [-1.0, 0.0, 0.0]);
    link.shape(guard.hit(sill).verdict(verdict, reason, "the sill is 30 cm high").gauge(top));
    let ball = Shape::sphere([0.0, 0.0, 10.0], 10.0).swept_to([50.0, 0.0, 10.0]).named("ball");
    link.shape(ball.hit(Hit::new("post", [40.0, 0.0, 10.0], [-1.0, 0.0, 0.0])));
}
