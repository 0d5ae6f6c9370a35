use super::{Folder, Output, column};
use feelbench::link::{CVar, Link};
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStderr, Stdio};

#[path = "../../examples/hopper/game.rs"]
#[allow(dead_code, reason = "its picture is not drawn here")]
mod hopper;

/// Ends its process when the test does.
pub(super) struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// `feelbench link` on a loopback port, which is any free one for 0.
pub(super) struct Listening {
    process: Running,
    err: BufReader<ChildStderr>,
    pub port: u16,
}

impl Listening {
    pub fn new(folder: &Folder, port: u16, flags: &str) -> Self {
        let mut command = folder.command(&format!("link --listen {port} --wait 60 {flags}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut err, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        err.read_line(&mut line).unwrap();
        let port = line.split([':', ';']).nth(1).and_then(|port| port.parse().ok()).expect(&line);
        Self { process: Running(child), err, port }
    }

    fn link(&self) -> Link {
        let mut link = Link::new("Hopper", hopper::HZ);
        link.connect_with_token(&format!("127.0.0.1:{}", self.port), "open-sesame");
        link
    }

    /// Waits until it tells of a game that has connected.
    pub fn wait_for_game(&mut self) {
        self.err.read_line(&mut String::new()).unwrap();
    }

    /// Calls `frame` until the process ends.
    pub fn finish(mut self, mut frame: impl FnMut()) -> Output {
        let status = loop {
            if let Some(status) = self.process.0.try_wait().unwrap() {
                break status.code().unwrap();
            }
            frame();
            std::thread::sleep(std::time::Duration::from_millis(1));
        };
        let (mut out, mut err) = (String::new(), String::new());
        self.process.0.stdout.take().unwrap().read_to_string(&mut out).unwrap();
        self.err.read_to_string(&mut err).unwrap();
        Output { status, out, err }
    }
}

#[test]
fn a_preset_is_applied_to_the_example_game_and_its_jump_is_recorded() {
    let folder = Folder::new();
    folder.write("high.ron", r#"Preset(version: 1, values: {"Hop.JumpSpeed": 900})"#);
    let flags =
        "--preset high.ron --set hop.gravity=1500 --token open-sesame --duration 2 --csv out.csv --json";
    let listening = Listening::new(&folder, 0, flags);
    let mut link = listening.link();
    let mut game = hopper::Hopper::new(&mut link);
    let probe = link.declare(CVar::new("Hop.Gravity", 0.0));
    let output = listening.finish(|| {
        link.receive();
        if link.get(probe) == 1500.0 {
            game.tick(&mut link);
            link.end_frame();
        }
    });
    assert_eq!(output.status, 0, "{}", output.err);
    let json: serde_json::Value = serde_json::from_str(&output.out).unwrap();
    assert_eq!(
        (&json["ticks"], &json["values"][1]["status"], &json["events"][2]["kind"]),
        (&120.into(), &"confirmed".into(), &"jump".into())
    );
    // v² / 2g = 900² / 3000.
    let peak_cm = column(&folder.read("out.csv"), "height_cm").into_iter().fold(0.0, f64::max);
    assert!((peak_cm - 270.0).abs() < 0.5, "{peak_cm}");
}

#[test]
fn a_value_that_the_game_lacks_fails_and_the_recording_of_a_game_that_left_is_kept() {
    let folder = Folder::new();
    folder.write("own.ron", r#"Preset(version: 1, values: {"g.Sped": 2, "WallBounce": 0.5, "g.Speed": 2})"#);
    let listening = Listening::new(&folder, 0, "--preset own.ron --csv out.csv");
    let mut link = Some(listening.link());
    link.as_mut().unwrap().declare(CVar::new("g.Speed", 1.0));
    let output = listening.finish(|| {
        if let Some(mut link) = link.take_if(Link::receive) {
            link.signal("a", 4);
            link.end_frame();
        }
    });
    let rows: Vec<Vec<_>> =
        output.out.lines().skip(1).map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(
        rows,
        [["Carry.WallBounce", "0.5", "unknown"], ["g.Speed", "2", "confirmed"], ["g.Sped", "2", "unknown"]]
    );
    assert!(output.status == 1 && output.err.contains("did you mean `g.Speed`"), "{}", output.err);
    assert_eq!(folder.read("out.csv"), "tick,time_sec,a,events\n0,0,4,edit/cvar\n");
}

#[test]
fn bad_flags_are_refused_before_it_listens_and_no_game_is_a_failure() {
    let folder = Folder::new();
    folder.refuses("link --listen 0.0.0.0:0", &["needs a token"]);
    folder.refuses("link --listen somewhere", &["no address"]);
    folder.refuses("link --listen 0 --csv no/out.csv", &["folder does not exist"]);
    folder.refuses("link --listen 0 --duration nan", &["seconds"]);
    let output = folder.run("link --listen 0 --wait 0.1");
    assert!(output.status == 1 && output.err.contains("no game connected"));
}

#[test]
fn a_version_1_stream_is_recorded_with_no_complaint() {
    let folder = Folder::new();
    let mut listening = Listening::new(&folder, 0, "--csv out.csv --duration 0.2");
    let mut game = std::net::TcpStream::connect(("127.0.0.1", listening.port)).unwrap();
    std::io::Write::write_all(&mut game, folder.read("link.jsonl").as_bytes()).unwrap();
    listening.wait_for_game();
    let output = listening.finish(|| ());
    assert_eq!((output.status, &*output.err), (0, ""));
    assert_eq!(
        folder.read("out.csv"),
        "tick,time_sec,height_cm,is_on,legs,events\n0,0,1.5,1,air,bump/low\n1,0.1,-2,,,edit/cvar\n"
    );
}

#[test]
fn a_game_that_waits_has_its_values_from_its_first_frame() {
    let folder = Folder::new();
    for _ in 0..4 {
        let listening = Listening::new(&folder, 0, "--set Hop.JumpSpeed=900 --duration 1 --csv out.csv");
        let mut link = listening.link();
        let speed = link.declare(CVar::new("Hop.JumpSpeed", 700.0));
        assert!(link.wait_for_values(std::time::Duration::from_secs(60)));
        // As after a respawn.
        link.connect_with_token(&format!("127.0.0.1:{}", listening.port), "open-sesame");
        assert!(link.is_connected());
        let output = listening.finish(|| {
            ["speed", "tick", "events"].iter().for_each(|name| link.signal(name, link.get(speed)));
            link.end_frame();
            link.receive();
        });
        let table = folder.read("out.csv");
        assert!(
            table.starts_with("tick,time_sec,speed,tick_2,events_2,events\n")
                && !output.err.contains("warning"),
            "{}",
            output.err
        );
        assert_eq!(column(&table, "speed"), [900.0; 60]);
    }
}
