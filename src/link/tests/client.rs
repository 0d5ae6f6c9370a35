//! The Rust client.

use super::*;
use crate::link::wire::MAX_QUEUED_BYTES;
use crate::link::{CVar, Cuboid, Hit, Link};
use crate::mechanics::carry::CarryTuning;
use std::net::TcpListener;

/// Runs frames of both until `is_done`.
#[track_caller]
fn play(bench: &mut Bench, link: &mut Link, is_done: impl Fn(&Bench, &Link) -> bool) {
    bench.until(|bench| {
        link.receive();
        is_done(bench, link)
    });
}

#[track_caller]
fn until_told(link: &mut Link, words: &str) {
    until(|| {
        link.receive();
        link.take_notice().is_some_and(|text| text.contains(words))
    });
}

fn linked_to(bench: &Bench) -> Link {
    let mut link = Link::new("Test", 60);
    link.connect(&bench.server.address().to_string());
    link
}

#[test]
fn each_type_is_set_and_confirmed_by_the_frame_that_takes_it() {
    let mut bench = Bench::new();
    let mut link = linked_to(&bench);
    let (share, lives) =
        (link.declare(CVar::new("g.Share", 0.35_f32)), link.declare(CVar::new("g.Lives", 3)));
    let is_on = link.declare(CVar::new("g.On", false));
    let mode = link.declare(CVar::new("g.Mode", String::from("a")).choices(&["a", "무거움"]));
    assert_eq!(link.tuning::<CarryTuning>(), CarryTuning::default());
    play(&mut bench, &mut link, |bench, _| bench.status("WallBounce").is_some());
    assert_eq!(bench.values.number("g.Share"), Some(0.35));

    bench.set("g.Share", Value::Float(0.1));
    bench.set("g.Lives", Value::Int(-7));
    bench.set("g.On", Value::Bool(true));
    bench.set("g.Mode", Value::Text("무거움".into()));
    bench.set("WallBounce", Value::Float(0.75));
    until(|| link.receive() && link.tuning::<CarryTuning>().wall_bounce == 0.75);
    assert_eq!(
        (link.get(share), link.get(lives), link.get(is_on), &*link.get(mode)),
        (0.1, -7, true, "무거움")
    );
    // The game runs no further frame.
    let names = ["g.Share", "g.Lives", "g.On", "g.Mode", "WallBounce"];
    bench.until(|bench| names.iter().all(|name| bench.status(name) == Some(SyncStatus::Confirmed)));

    bench.set("g.Lives", Value::Int(3_000_000_000));
    play(&mut bench, &mut link, |bench, _| {
        bench.status("g.Lives") == Some(SyncStatus::Different("-7".into()))
    });
    link.set(lives, 1);
    play(&mut bench, &mut link, |bench, _| {
        bench.status("g.Lives") == Some(SyncStatus::Different("1".into()))
    });
}

#[test]
fn reports_arrive_whole_and_the_last_frame_is_not_lost() {
    let mut bench = Bench::new();
    let mut link = linked_to(&bench);
    let body = Cuboid::new([1.0, 2.0, 3.0], [4.0; 3]).yaw_deg(90.0);
    link.scenery(&[body]);
    play(&mut bench, &mut link, |_, link| link.is_connected());
    link.signal("a \"b\"", 1.5);
    link.signal("nothing", f64::NAN);
    link.state("legs", "air");
    link.event("land", "hard", format_args!("at {} cm/s", 900), &["g.Speed"]);
    link.actor(body);
    link.ray("down", [0.0; 3], [0.0, 0.0, -9.0], Some(Hit::new("floor", [0.0, 0.0, -5.0], [0.0, 0.0, 1.0])));
    link.body(Cuboid::new([f32::NAN; 3], [1.0; 3]));
    link.sweep("ahead", body, [9.0; 3], None);
    link.end_frame();
    drop(link);

    let run = bench.until_ticks(1);
    assert_eq!((&*run.catalog.signals[0].name, run.signals[0].get(0)), ("a \"b\"", Some(1.5)));
    assert_eq!(run.state(0, 0).unwrap().name, "air");
    let why = run.why(&run.events[0].why);
    assert_eq!((&*why.sentence(&run.names), &*why.rule.cvars), ("at 900 cm/s", "g.Speed"));
    assert_eq!((run.actor(0).unwrap().centre.to_array(), run.all_figures(0).count()), ([1.0, 2.0, 3.0], 2));
    let [ray, sweep] = run.queries(0) else { panic!("two casts were reported") };
    assert_eq!((ray.hit.unwrap().distance_cm, sweep.shape.unwrap().2), (5.0, 90.0));
}

#[test]
fn it_keeps_its_values_when_the_editor_dies_and_tells_them_to_the_next() {
    let mut bench = Bench::new();
    let (address, mut link) = (bench.server.address().to_string(), linked_to(&bench));
    let speed = link.declare(CVar::new("g.Speed", 1.0));
    play(&mut bench, &mut link, |bench, _| bench.status("g.Speed").is_some());
    bench.set("g.Speed", Value::Float(2.0));
    play(&mut bench, &mut link, |_, link| link.get(speed) == 2.0);
    drop(bench);
    until_told(&mut link, "the editor closed the connection");

    let mut bench = Bench::at(&address, "");
    play(&mut bench, &mut link, |bench, _| {
        bench.status("g.Speed") == Some(SyncStatus::Different("2".into()))
    });
    assert_eq!(link.get(speed), 2.0);
}

#[test]
fn it_says_why_it_was_refused() {
    let bench = Bench::at("0", "open sesame");
    until_told(&mut linked_to(&bench), "refused the link: its token is missing or wrong");
}

/// An editor that is only a socket, and a client that it has welcomed.
fn welcomed(socket: &TcpListener, link: &mut Link) -> Raw {
    let mut editor = Raw::over(socket.accept().unwrap().0);
    assert_eq!(editor.hear()["type"], "hello");
    editor.say(json!({"type": "welcome", "version": 1}));
    until_told(link, "linked to the editor");
    editor
}

fn stand_in() -> (TcpListener, Link) {
    let (socket, mut link) = (TcpListener::bind("127.0.0.1:0").unwrap(), Link::new("Test", 60));
    link.connect(&socket.local_addr().unwrap().to_string());
    (socket, link)
}

#[test]
fn frames_are_dropped_while_the_editor_does_not_read_and_it_is_given_up_on() {
    let (socket, mut link) = stand_in();
    let _stalled = welcomed(&socket, &mut link);
    let (state, text) = ("x".repeat(20_000), link.declare(CVar::new("g.Text", String::new())));
    // Far more than the kernel's buffers hold.
    for frame in 0..5000 {
        link.set(text, format!("{frame:4000}"));
        link.receive();
        link.state("big", &state);
        link.end_frame();
        assert!(link.outbox.iter().all(|own| own.queued_bytes() < MAX_QUEUED_BYTES + 2 * state.len()));
    }
    until(|| !link.receive() && !link.is_connected());
    welcomed(&socket, &mut link);
}

#[test]
fn junk_from_the_editor_changes_nothing_and_it_connects_again() {
    let (socket, mut link) = stand_in();
    let speed = link.declare(CVar::new("g.Speed", 1.0));
    let mut editor = welcomed(&socket, &mut link);
    assert_eq!(editor.hear()["type"], "cvar");
    editor.say(json!({"type": "from_a_later_version"}));
    editor.say(json!({"type": "set", "name": "g.Speed", "value": "fast"}));
    until_told(&mut link, "g.Speed takes a number");
    assert_eq!(editor.hear(), json!({"type": "value", "name": "g.Speed", "value": 1.0}));
    editor.write("junk\n");
    until_told(&mut link, "line 4 from the editor is not a message");

    let mut editor = welcomed(&socket, &mut link);
    editor.write("{\"type\": \"set\", \"name\": \"g.Speed\", \"value\": 5");
    drop(editor);
    until_told(&mut link, "in the middle of a line");
    assert_eq!(link.get(speed), 1.0);
}

#[test]
fn a_watched_preset_is_followed_through_its_layers_and_a_broken_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, fields: &str| {
        std::fs::write(folder.path().join(name), format!("Preset(version: 1,\n{fields})")).unwrap()
    };
    write("base.ron", r#"values: {"g.Lives": 5}"#);
    write("own.ron", r#"extends: "base.ron", values: {"g.Speed": 2}"#);
    let mut link = Link::new("Test", 60);
    link.watch(folder.path().join("own.ron"));
    let (speed, lives) = (link.declare(CVar::new("g.Speed", 1.0)), link.declare(CVar::new("g.Lives", 3)));
    assert!(link.receive());
    assert_eq!((link.get(speed), link.get(lives)), (2.0, 5));

    link.set(speed, 9.0);
    write("base.ron", r#"values: {"g.Lives": 66}"#);
    until(|| link.receive());
    assert_eq!((link.get(speed), link.get(lives)), (9.0, 66), "what the file did not change is left");

    write("own.ron", r#"values: {"g.Speed" 3}"#);
    until_told(&mut link, "own.ron:2:");
    write("own.ron", r#"values: {"g.Speed": true, "g.Lives": 7}"#);
    until_told(&mut link, "g.Speed takes a number");
    assert_eq!((link.get(speed), link.get(lives)), (9.0, 7));
    write("own.ron", "");
    until(|| link.receive());
    assert_eq!((link.get(speed), link.get(lives)), (1.0, 3));

    write("own.ron", r#"extends: "later.ron""#);
    until_told(&mut link, "later.ron");
    write("later.ron", r#"values: {"g.Lives": 8}"#);
    until(|| link.receive());
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| link.get(lives)).join().unwrap()), 8);
}

#[test]
fn faults_that_take_turns_are_each_told_once() {
    let mut link = Link::new("Game", 60);
    let handles = ["g.A", "g.B"].map(|name| link.declare(CVar::new(name, 1.0)));
    (0..100).for_each(|frame| link.set(handles[frame % 2], f64::NAN));
    assert_eq!(std::iter::from_fn(|| link.take_notice()).count(), 2);
}
