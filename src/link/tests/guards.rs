//! What our end refuses, and the faults that it lives through.

use super::*;
use crate::game::MAX_CVARS;
use crate::game::live::MAX_LINES_PER_SEC;

fn hello() -> Json {
    json!({"type": "hello", "version": 1})
}

#[test]
fn an_address_beyond_loopback_is_refused_without_a_token_before_anything_listens() {
    for (address, token) in [("0.0.0.0:0", ""), ("[::]:0", ""), ("0.0.0.0:0", "short")] {
        let refusal =
            LinkServer::listen(address, Admission::by_token(token), Purpose::Editor, Arc::new(|| ()))
                .err()
                .unwrap();
        assert!(refusal.contains("needs a token"), "{refusal}");
    }
    assert!(Bench::at("localhost:0", "").server.address().ip().is_loopback());
}

#[test]
fn only_the_right_token_version_and_rate_are_welcomed() {
    let mut bench = Bench::at("0", "open sesame");
    for (key, value, cause) in [
        ("token", json!("open sesamE"), "token"),
        ("token", json!(""), "token"),
        ("version", json!(2), "version 2"),
        ("hz", json!(1e9), "10 to 1000"),
    ] {
        let mut greeting = json!({"type": "hello", "version": 1.0, "token": "open sesame"});
        greeting[key] = value;
        let mut game = Raw::to(bench.server.address());
        game.say(greeting);
        assert!(game.hear()["message"].as_str().unwrap().contains(cause));
        assert_eq!(game.hear(), Json::Null);
        bench.until_told(cause);
    }
    assert_eq!(bench.server.state, LinkState::Awaited);
    let mut game = Raw::to(bench.server.address());
    game.write(
        "\u{feff}{\"type\": \"hello\", \"version\": 1.0, \"token\": \"open sesame\", \"later\": 1}\r\n",
    );
    bench.until_told("is linked");
}

#[test]
fn a_web_page_is_told_nothing_and_its_body_is_not_read() {
    let mut bench = Bench::new();
    let mut page = Raw::to(bench.server.address());
    page.write(format!("POST / HTTP/1.1\r\nContent-Type: text/plain\r\n\r\n{}\n", hello()));
    assert_eq!(page.hear(), Json::Null);
    bench.until_told("not the greeting");
    assert!(bench.stream.is_none());
}

#[test]
fn a_connection_that_never_finishes_its_greeting_is_dropped_and_holds_up_no_game() {
    let mut bench = Bench::new();
    let mut idler = Raw::to(bench.server.address());
    idler.write("{\"type\": \"hel");
    let _game = bench.game(60);
    assert_eq!(idler.hear(), Json::Null);
}

#[test]
fn junk_is_named_by_its_line_to_both_sides_and_the_stream_goes_on() {
    let mut bench = Bench::new();
    let mut game = bench.game(60);
    game.write(b"\xff\xfe junk\n\n{\"type\": \"frame\", \"signals\": {\"a\": \"text\", \"b\": 2}}\n{\"type\": \"open\"}\n");
    game.say(json!({"type": "frame", "signals": {"b": 3}}));
    assert_eq!(bench.until_ticks(2).signals[0].extremes(0..2), Some((2.0, 3.0)));
    for words in ["line 2: it is not JSON", "line 4: the signal `a`", "line 5: unknown name `open`"] {
        bench.until_told(words);
        assert!(game.hear()["message"].as_str().unwrap().starts_with(words));
    }
}

#[test]
fn a_line_past_the_limit_or_cut_short_ends_the_connection_and_the_next_is_welcome() {
    let mut bench = Bench::new();
    let mut game = bench.game(60);
    game.write(vec![b'x'; 300 << 10]);
    bench.until_told("over the limit of 256 KiB");

    let mut game = bench.game(60);
    game.write("{\"type\": \"frame\"}\n{\"type\": \"fra");
    drop(game);
    bench.until_told("in the middle of a line");
    let _game = bench.game(60);
    assert_eq!(bench.until_ticks(1).ticks, 1);
}

#[test]
fn cvars_and_signals_past_their_limits_are_left_out() {
    let mut bench = Bench::new();
    let mut game = bench.game(60);
    (0..=MAX_CVARS).for_each(|n| game.say(json!({"type": "cvar", "name": format!("g.v{n}"), "default": 1})));
    let signals: serde_json::Map<_, _> = (0..300).map(|n| (format!("s{n}"), json!(n))).collect();
    game.say(json!({"type": "frame", "signals": signals}));
    bench.until_told("g.v4096 is past the limit of 4096 CVars");
    bench.until_told("`s256` is past the limit of 256 signals");
    assert_eq!((bench.server.cvars.ids().count(), bench.until_ticks(1).signals.len()), (MAX_CVARS, 256));
}

#[test]
fn a_flood_is_read_at_the_stated_rate_and_none_of_it_is_lost() {
    let mut bench = Bench::new();
    let mut game = bench.game(60);
    // Blank lines cost nothing to read, so they reach the limit on any machine.
    game.write("\n".repeat(2 * MAX_LINES_PER_SEC) + "{\"type\": \"frame\"}\n");
    bench.until_told("faster than the limit of 5000 a second");
    bench.until_ticks(1);
}

#[test]
fn a_second_game_is_turned_away_until_the_first_goes_silent() {
    let mut bench = Bench::new();
    let mut first = bench.game(60);
    let mut second = Raw::to(bench.server.address());
    second.say(hello());
    bench.until(|bench| {
        first.say(json!({"type": "ping"}));
        bench.notices.iter().any(|text| text.contains("turned away"))
    });
    assert_eq!(second.hear()["message"], "another game is linked");
    bench.until_told("gone silent");
    let _third = bench.game(60);
    assert_eq!(first.hear(), Json::Null);
}

#[test]
fn a_value_waits_for_a_stalled_game_and_one_that_it_clamps_is_different() {
    let mut bench = Bench::new();
    let mut game = bench.game(60);
    game.say(json!({"type": "cvar", "name": "g.Lives", "default": 3, "integer": true}));
    bench.until(|bench| bench.status("g.Lives") == Some(SyncStatus::Confirmed));
    bench.set("g.Lives", Value::Int(200));
    bench.until_told("gone silent");
    assert_eq!(bench.status("g.Lives"), Some(SyncStatus::Waiting));
    assert_eq!(game.hear(), json!({"type": "set", "name": "g.Lives", "value": 200}));
    game.say(json!({"type": "value", "name": "g.Lives", "value": 99.0}));
    bench.until_told("answers again");
    assert_eq!(bench.status("g.Lives"), Some(SyncStatus::Different("99".into())));
}
