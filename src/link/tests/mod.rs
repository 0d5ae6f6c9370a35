//! Both ends of the link, over real sockets on free loopback ports.

mod client;
mod guards;
mod pages;
mod stream;

use crate::cvar::{Origin, Value, Values};
use crate::game::Admission;
use crate::game::live::SyncStatus;
use crate::game::live::{LinkServer, LinkState, Purpose};
use crate::preset::Preset;
use crate::record::Run;
use crate::record::report::RunBuilder;
use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The deadline only turns a hang into a failure.
#[track_caller]
pub(crate) fn until(mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_done() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// A game written from the protocol's page alone.
pub(crate) struct Raw(pub BufReader<TcpStream>);

impl Raw {
    pub fn to(address: SocketAddr) -> Self {
        Self::over(TcpStream::connect(address).unwrap())
    }

    fn over(stream: TcpStream) -> Self {
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        Self(BufReader::new(stream))
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        let _ = self.0.get_mut().write_all(bytes.as_ref());
    }

    pub fn say(&mut self, message: Json) {
        self.write(format!("{message}\n"));
    }

    /// The next line but for pings; null once the connection is closed.
    pub fn hear(&mut self) -> Json {
        // Pings come for ever, so a line that never does would hang the test.
        let lines = (&mut self.0).lines().map_while(Result::ok).take(30);
        let mut messages = lines.map(|line| serde_json::from_str::<Json>(&line).unwrap());
        messages.find(|message| message["type"] != "ping").unwrap_or_default()
    }
}

/// Our end, as the command line runs it.
struct Bench {
    server: LinkServer,
    stream: Option<RunBuilder>,
    values: Values,
    preset: Preset,
    notices: Vec<String>,
}

impl Bench {
    fn new() -> Self {
        Self::at("0", "")
    }

    fn at(address: &str, token: &str) -> Self {
        let preset = Preset::blank(crate::testing::registry());
        let server =
            LinkServer::listen(address, Admission::by_token(token), Purpose::Editor, Arc::new(|| ()))
                .unwrap();
        Self { server, stream: None, values: preset.values(), preset, notices: Vec::new() }
    }

    fn poll(&mut self) {
        let news = self.server.poll(&mut self.stream);
        self.notices.extend(news.notices.into_iter().map(|(_, text)| text));
        if news.has_declared {
            self.preset.declare(&self.server.cvars.declarations());
            if !self.values.has_same_registry(&self.preset.inherited) {
                self.values = self.preset.values();
            }
            self.server.reconcile(&self.values);
        }
    }

    #[track_caller]
    fn until(&mut self, mut is_done: impl FnMut(&Self) -> bool) {
        until(|| {
            self.poll();
            is_done(self)
        });
    }

    #[track_caller]
    fn until_told(&mut self, words: &str) {
        self.until(|bench| bench.notices.iter().any(|text| text.contains(words)));
    }

    #[track_caller]
    fn until_ticks(&mut self, ticks: usize) -> &Run {
        self.until(|bench| bench.stream.as_ref().is_some_and(|stream| stream.run().ticks >= ticks));
        self.stream.as_ref().unwrap().run()
    }

    fn game(&mut self, hz: u32) -> Raw {
        let mut game = Raw::to(self.server.address());
        game.say(json!({"type": "hello", "version": 1, "game": "Raw", "hz": hz}));
        self.until(|bench| bench.server.state == LinkState::Linked);
        assert_eq!(game.hear(), json!({"type": "welcome", "version": 1}));
        game
    }

    fn set(&mut self, name: &str, value: Value) {
        let id = self.values.registry().find(name).unwrap();
        self.values.set(id, value, Origin::Edited);
        self.server.reconcile(&self.values);
    }

    fn status(&self, name: &str) -> Option<SyncStatus> {
        self.server.cvars.status(self.values.registry().find(name)?, &self.values)
    }
}
