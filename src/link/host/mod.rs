//! Our end of the link, for the editor and the command line. Nothing here touches a file.

mod cvars;
mod listener;
mod stream;
mod vocabulary;

pub(crate) use cvars::{GameCVars, MAX_CVARS};
pub(crate) use listener::MAX_LINES_PER_SEC;
pub(crate) use stream::Stream;

use super::protocol::{FromEditor, FromGame, VERSION};
use crate::cvar::{CVarId, Value, Values};
use crate::record::{Detail, Tone};
use crate::scene::DEFAULT_HZ;
use crate::text::excerpt;
use listener::{Connection, Heard, Listener};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Called from another thread when there is something new.
pub(crate) type Waker = Arc<dyn Fn() + Send + Sync>;

/// A flood is taken in over several frames.
const POLL_AT_MOST: Duration = Duration::from_millis(4);
/// Nobody reads more of one connection's faults than this.
const MAX_COMPLAINTS: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Presence {
    /// No game has come yet.
    Awaited,
    Linked,
    /// Its connection stands, as at a breakpoint.
    Silent,
    /// With how it went.
    Gone(String),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// It keeps shapes, marks its own edits, and lets one game follow another.
    Editor,
    /// One game's recording, which nothing may replace.
    File,
}

/// What one `poll` came to.
#[derive(Default)]
pub(crate) struct News {
    pub notices: Vec<(Tone, String)>,
    pub has_joined: bool,
    /// Whether CVars were declared, so that `reconcile` is due.
    pub has_declared: bool,
}

pub(crate) struct Host {
    pub presence: Presence,
    pub cvars: GameCVars,
    listener: Listener,
    connection: Option<Connection>,
    purpose: Purpose,
    wake: Waker,
    complaints: Vec<String>,
    /// A game that is turned away tries again and again.
    last_refusal: String,
}

impl Host {
    pub fn listen(address: &str, token: &str, purpose: Purpose, wake: Waker) -> Result<Self, String> {
        Ok(Self {
            presence: Presence::Awaited,
            cvars: GameCVars::default(),
            listener: Listener::at(address, token, wake.clone())?,
            connection: None,
            purpose,
            wake,
            complaints: Vec::new(),
            last_refusal: String::new(),
        })
    }

    pub fn address(&self) -> std::net::SocketAddr {
        self.listener.address
    }

    /// Takes in what has come, and never waits. A game that comes back goes on in its old stream.
    pub fn poll(&mut self, stream: &mut Option<Stream>) -> News {
        let (mut news, deadline) = (News::default(), Instant::now() + POLL_AT_MOST);
        while let Some((connection, stream)) = self.connection.as_ref().zip(stream.as_mut())
            && let Ok(heard) = connection.heard.try_recv()
        {
            self.take_in(heard, stream, &mut news);
            if Instant::now() > deadline {
                (self.wake)();
                break;
            }
        }
        for arrival in self.listener.arrivals.try_iter().take(16).collect::<Vec<_>>() {
            if let Err(text) = arrival.and_then(|connection| self.seat(connection, stream, &mut news))
                && std::mem::replace(&mut self.last_refusal, text.clone()) != text
            {
                news.notices.push((Tone::Caution, text));
            }
        }
        news
    }

    fn seat(
        &mut self,
        connection: Connection,
        stream: &mut Option<Stream>,
        news: &mut News,
    ) -> Result<(), String> {
        let hello = &connection.hello;
        let game = if hello.game.trim().is_empty() { "The game".into() } else { excerpt(&hello.game) };
        // Two games that each reconnect would push each other out for ever.
        if self.presence == Presence::Linked {
            connection.say(FromEditor::Error { message: "another game is linked".into() });
            return Err(format!("{game} was turned away, since a game is linked already"));
        }
        let hz = hello.hz.map_or(DEFAULT_HZ, |hz| hz.round() as u32);
        let recorded = stream.as_ref().filter(|old| old.recording().ticks > 0).map(|old| old.game.clone());
        let mut text = format!("{game} is linked");
        match (&mut *stream, recorded) {
            (Some(old), _) if old.game == game && old.recording().hz == hz => old.resume(),
            (_, Some(old)) if self.purpose == Purpose::File => {
                connection.say(FromEditor::Error {
                    message: format!("it is recording {old}, at another rate or under another name"),
                });
                return Err(format!(
                    "{game} at {hz} Hz was turned away, since it would replace the recording"
                ));
            }
            (_, recorded) => {
                let generation = stream.as_ref().map_or(0, |old| old.generation + 1);
                let detail = if self.purpose == Purpose::Editor { Detail::Full } else { Detail::Signals };
                stream.insert(Stream::new(game, hz, detail)).generation = generation;
                text.extend(recorded.map(|old| format!(", and its recording replaces that of {old}")));
            }
        }
        self.cvars.expect_anew();
        connection.say(FromEditor::Welcome { version: VERSION });
        (self.connection, self.presence, news.has_joined) = (Some(connection), Presence::Linked, true);
        (self.complaints, self.last_refusal) = Default::default();
        news.notices.push((Tone::Good, text));
        // Lines that it sent with its greeting are waiting.
        (self.wake)();
        Ok(())
    }

    fn take_in(&mut self, heard: Heard, stream: &mut Stream, news: &mut News) {
        match heard {
            Heard::Line(number, message) => {
                if std::mem::replace(&mut self.presence, Presence::Linked) == Presence::Silent {
                    news.notices.push((Tone::Good, format!("{} answers again", stream.game)));
                }
                if let Err(cause) = message.and_then(|message| self.obey(*message, stream, news)) {
                    self.complain(&stream.game, format!("line {number}: "), cause, news);
                }
            }
            Heard::TooFast => {
                let cause = format!(
                    "lines come faster than the limit of {MAX_LINES_PER_SEC} a second, and are read at that rate"
                );
                self.complain(&stream.game, String::new(), cause, news);
            }
            Heard::Silence if self.presence == Presence::Silent => {}
            Heard::Silence => {
                self.presence = Presence::Silent;
                news.notices
                    .push((Tone::Caution, format!("{} has gone silent. Edits are kept for it", stream.game)));
            }
            Heard::End(cause) => {
                let text = format!("{} {cause}", stream.game);
                news.notices.push((Tone::Caution, text.clone()));
                (self.connection, self.presence) = (None, Presence::Gone(text));
            }
        }
    }

    fn obey(&mut self, message: FromGame, stream: &mut Stream, news: &mut News) -> Result<(), String> {
        match message {
            FromGame::Cvar(declared) => self.cvars.declare(&declared).map(|held| {
                stream.hold(&declared.name, held);
                news.has_declared = true;
            }),
            FromGame::Value { name, value } => self.cvars.hear(&name, &value).map(|(held, is_answer)| {
                if stream.hold(&name, held) && !(is_answer && self.purpose == Purpose::Editor) {
                    stream.mark_edit(&format!(
                        "{name} {} {held}",
                        if is_answer { "set to" } else { "set by the game to" }
                    ));
                }
            }),
            FromGame::Scenery { boxes } => {
                let fault = boxes
                    .iter()
                    .find_map(|part| part.0.as_ref().err())
                    .map(|cause| format!("a box: {cause}"));
                stream.set_scenery(boxes.into_iter().flat_map(|part| part.0).collect());
                fault.map_or(Ok(()), Err)
            }
            FromGame::Frame(frame) => stream.record(frame),
            FromGame::Hello(_) => Err("it has greeted already".into()),
            FromGame::Ping => Ok(()),
        }
    }

    /// To both sides, and once for each cause.
    fn complain(&mut self, game: &str, place: String, cause: String, news: &mut News) {
        if self.complaints.len() < MAX_COMPLAINTS && !self.complaints.contains(&cause) {
            let message = place + &cause;
            news.notices.push((Tone::Caution, format!("{game}: {message}")));
            self.connection
                .iter()
                .for_each(|own| _ = own.say(FromEditor::Error { message: message.clone() }));
            self.complaints.push(cause);
        }
    }

    /// Sends the game what it is owed of these values. Returns the values that it came with, where
    /// ours are only defaults that nobody has touched.
    pub fn reconcile(&mut self, values: &Values) -> Vec<(CVarId, Value)> {
        let (connection, mut is_reading) = (&self.connection, true);
        let offered = self
            .cvars
            .reconcile(values, |set| is_reading &= connection.as_ref().is_none_or(|own| own.say(set)));
        if !is_reading {
            (self.connection, self.presence) = (None, Presence::Gone("The game has stopped reading".into()));
        }
        offered
    }
}
