use super::*;
use crate::editor::RunSource;
use crate::link::Link;
use crate::link::tests::Raw;
use serde_json::json;

#[path = "../../../examples/hopper/game.rs"]
#[allow(dead_code, reason = "its picture is not drawn here")]
mod hopper;

fn listening(files: &[&str]) -> (Driver, std::net::SocketAddr) {
    let mut editor = Driver::open(files);
    assert!(editor.workspace().connections.link.server.is_none());
    editor.click("Game");
    editor.enter("Address to listen on", "127.0.0.1:0");
    editor.click("Listen");
    let address = editor.workspace().connections.link.server.as_ref().unwrap().address();
    (editor, address)
}

/// A game with `g.Speed`, whose default is 1.
fn raw_game(editor: &mut Driver, address: std::net::SocketAddr, speed: f64) -> Raw {
    let mut game = Raw::to(address);
    game.say(json!({"type": "hello", "version": 1, "game": "Raw"}));
    game.say(json!({"type": "cvar", "name": "g.Speed", "default": 1, "value": speed, "unit": "m/s"}));
    editor.until_shown("Linked");
    editor.until_shown("g.Speed: ");
    assert_eq!(game.hear()["type"], "welcome");
    game
}

#[test]
fn a_value_typed_here_sets_the_height_of_the_example_games_jump() {
    let (mut editor, address) = listening(&[]);
    let mut link = Link::new("Hopper", hopper::HZ);
    let mut game = hopper::Hopper::new(&mut link);
    link.connect(&address.to_string());
    editor.until(|editor| !link.receive() && editor.shows("Hop.JumpSpeed: confirmed"));
    editor.enter("Hop.JumpSpeed value", "1000");
    assert!(editor.shows("Hop.JumpSpeed: not in the game yet"));
    editor.until(|editor| !link.receive() && editor.shows("Hop.JumpSpeed: confirmed"));
    for _ in 0..120 {
        game.tick(&mut link);
        link.end_frame();
    }
    editor.until(|editor| editor.workspace().playback.run().ticks == 120);

    // v² / 2g = 1000² / 4000.
    let (_, peak_cm) = editor.workspace().playback.run().signals[0].extremes(0..120).unwrap();
    assert!((peak_cm - 250.0).abs() < 0.5, "{peak_cm}");
    assert_eq!(editor.tick(), 119, "the playhead is live");
    editor.key(Key::ArrowLeft);
    game.tick(&mut link);
    link.end_frame();
    editor.until(|editor| editor.workspace().playback.run().ticks == 121);
    assert_eq!(editor.tick(), 118, "the past holds still while the game goes on");
    assert!(editor.shows("Jump: crate ahead"));
    editor.click("Back to live");
    assert_eq!(editor.tick(), 120);
}

#[test]
fn what_needs_a_scene_says_so_and_the_scene_is_a_key_away() {
    let (mut editor, address) = listening(&[]);
    let mut game = raw_game(&mut editor, address, 1.0);
    assert!(editor.shows("Each signal that the game reports"));
    editor.click("Study");
    assert!(editor.shows("Studies are off"));
    editor.key(Key::W);
    assert_eq!(editor.workspace().playback.source(), RunSource::Linked);
    editor.key(Key::Num1);
    assert!(editor.shows("impacts: "));
    editor.click("CVars");
    editor.enter("Search CVars", "g.speed");
    editor.enter("g.Speed value", "4");
    assert_eq!(game.hear()["value"], 4.0);
}

#[test]
fn edits_outlive_the_game_and_reach_it_when_it_is_back() {
    let (mut editor, address) = listening(&[]);
    drop(raw_game(&mut editor, address, 1.0));
    editor.until_shown("Raw closed the connection");
    editor.enter("g.Speed value", "3");
    let mut game = raw_game(&mut editor, address, 1.0);
    assert_eq!(game.hear(), json!({"type": "set", "name": "g.Speed", "value": 3.0}));
    drop(game);
    editor.until_shown("Gone");

    editor.press(Modifiers::COMMAND, Key::Z);
    let mut game = raw_game(&mut editor, address, 3.0);
    assert_eq!(game.hear()["value"], 1.0, "a default that the user went back to is sent too");
}

#[test]
fn a_value_that_the_game_comes_with_is_taken_and_a_later_one_is_offered() {
    let (mut editor, address) = listening(&[]);
    let mut game = raw_game(&mut editor, address, 2.0);
    assert!(editor.value("g.Speed") == 2.0 && editor.shows("g.Speed: confirmed"));
    game.say(json!({"type": "value", "name": "g.Speed", "value": 5}));
    editor.until_shown("g.Speed: the game has 5");
    editor.click("Game");
    editor.click("Send ours");
    assert_eq!(game.hear()["value"], 2.0);
    game.say(json!({"type": "value", "name": "g.Speed", "value": 6}));
    editor.until_shown("Take the game's");
    editor.click("Take the game's");
    assert_eq!(editor.value("g.Speed"), 6.0);
}
