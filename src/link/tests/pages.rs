//! A game in a web page, over a WebSocket.

use super::*;
use std::io::Read;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

const TOKEN: &str = "open-sesame";

fn bench(token: &str, origins: &[&str]) -> Bench {
    let admission = Admission {
        token: token.into(),
        origins: origins.iter().map(ToString::to_string).collect(),
        ..Admission::default()
    };
    Bench {
        server: LinkServer::listen("0", admission, Purpose::Editor, Arc::new(|| ())).unwrap(),
        ..Bench::new()
    }
}

fn greet(bench: &Bench, origin: &str, token: &str) -> WebSocket<TcpStream> {
    let mut request = format!("ws://{}/", bench.server.address()).into_client_request().unwrap();
    request.headers_mut().insert("Origin", origin.parse().unwrap());
    let (mut page, _) = tungstenite::client(request, Raw::to(bench.server.address()).0.into_inner()).unwrap();
    say(&mut page, json!({"type": "hello", "version": 1, "game": "Page", "token": token}));
    page
}

fn say(page: &mut WebSocket<TcpStream>, message: Json) {
    page.send(Message::text(format!("{message:#}"))).unwrap();
}

fn hear(page: &mut WebSocket<TcpStream>) -> Json {
    let messages = std::iter::from_fn(|| page.read().ok()).filter(Message::is_text).take(30);
    let mut parsed = messages.map(|message| message.to_text().unwrap().parse::<Json>().unwrap());
    parsed.find(|message| message["type"] != "ping").unwrap_or_default()
}

/// All that a page of an origin is sent when it asks for a WebSocket.
fn answer_to(bench: &Bench, origin: &str) -> String {
    let mut page = Raw::to(bench.server.address());
    page.write(format!(
        "GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nOrigin: {origin}\r\n\
         Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
    ));
    let mut answer = String::new();
    let _ = page.0.read_to_string(&mut answer);
    answer
}

#[test]
fn a_page_of_a_loopback_or_a_named_origin_is_tuned() {
    for origin in ["http://localhost:5173", "http://127.0.0.1", "https://[::1]:8000", "https://my.game"] {
        let mut bench = bench(TOKEN, &["https://My.Game/"]);
        let mut page = greet(&bench, origin, TOKEN);
        say(&mut page, json!({"type": "cvar", "name": "Car.waitSec", "default": 2}));
        page.send(Message::Ping("?".into())).unwrap();
        say(&mut page, json!({"type": "frame", "signals": {"speed": 3}}));
        assert_eq!(bench.until_ticks(1).evaluate("max(speed)"), Some(3.0));
        bench.set("Car.waitSec", Value::Float(0.5));
        assert_eq!(hear(&mut page)["type"], "welcome");
        assert_eq!(hear(&mut page), json!({"type": "set", "name": "Car.waitSec", "value": 0.5}));
        page.close(None).unwrap();
        bench.until_told("closed the connection");
    }
}

#[test]
fn a_page_of_another_origin_is_sent_nothing() {
    let mut bench = bench(TOKEN, &["https://my.game"]);
    let strangers = [
        "https://evil.test",
        "http://localhost.evil.test",
        "http://127.0.0.1.evil.test",
        "null",
        "http://my.game",
    ];
    for origin in strangers {
        assert_eq!(answer_to(&bench, origin), "", "{origin}");
        bench.until_told(&format!("a web page of {origin},"));
    }
}

#[test]
fn a_page_with_no_token_is_sent_nothing_even_where_a_program_needs_none() {
    let mut open = bench("", &[]);
    assert_eq!(answer_to(&open, "http://localhost"), "");
    open.until_told("only with a token");
    let mut guarded = bench(TOKEN, &[]);
    for token in ["", "open-sesamE"] {
        assert_eq!(hear(&mut greet(&guarded, "http://localhost", token)), Json::Null);
    }
    guarded.until_told("token is missing or wrong");
    assert_eq!(guarded.server.state, LinkState::Awaited);
}

#[test]
fn a_message_over_the_limit_ends_a_pages_link() {
    let mut bench = bench(TOKEN, &[]);
    let mut page = greet(&bench, "http://localhost", TOKEN);
    bench.until(|bench| bench.server.state == LinkState::Linked);
    let _ = page.send(Message::text("x".repeat(300 << 10)));
    bench.until_told("over the limit of 256 KiB");
}

#[test]
fn the_editors_token_for_pages_lets_one_in_and_asks_nothing_of_a_program() {
    let admission = Admission { page_token: TOKEN.into(), ..Admission::default() };
    let listen = || LinkServer::listen("0", admission.clone(), Purpose::Editor, Arc::new(|| ())).unwrap();
    let mut bench = Bench { server: listen(), ..Bench::new() };
    assert_eq!(hear(&mut greet(&bench, "http://localhost", "")), Json::Null);
    let _page = greet(&bench, "http://localhost", TOKEN);
    bench.until(|bench| bench.server.state == LinkState::Linked);
    Bench { server: listen(), ..Bench::new() }.game(60);
}
