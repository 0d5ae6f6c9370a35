//! The link's server: it lets one game in at a time, and takes in what that sends.

use super::CVarSync;
use super::listener::{Connection, Heard, Listener, MAX_LINES_PER_SEC};
use crate::cvar::{CVarId, Value, Values};
use crate::game::Admission;
use crate::game::frame::{SceneryReader, report_of};
use crate::game::greeting::{name_and_rate, space_of};
use crate::job::Waker;
use crate::link::protocol::{FromEditor, FromGame, VERSION, json_of, value_of};
use crate::record::report::{RunBuilder, WorldChange};
use crate::record::{Detail, Tone};
use crate::text::excerpt;
use std::time::{Duration, Instant};

/// The longest that one `poll` reads for, so that a flood is taken in over several frames.
const POLL_AT_MOST: Duration = Duration::from_millis(4);
/// The most faults that are reported for one connection.
const MAX_COMPLAINTS: usize = 20;

/// Whether a game is there.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LinkState {
    /// No game has come yet.
    Awaited,
    Linked,
    /// The game is connected but sends nothing, as at a breakpoint.
    Silent,
    /// The game has left; the text says how.
    Gone(String),
}

/// Who the server works for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// The editor, which marks its own edits and lets one game follow another.
    Editor,
    /// A command that keeps one game's run at this detail, which nothing may replace.
    File(Detail),
}

/// What happened during one `poll`.
#[derive(Default)]
pub(crate) struct News {
    pub notices: Vec<(Tone, String)>,
    pub has_joined: bool,
    /// Whether CVars were declared, so that `reconcile` is due.
    pub has_declared: bool,
}

/// The socket that games connect to, and the game that has.
pub(crate) struct LinkServer {
    pub state: LinkState,
    pub cvars: CVarSync,
    listener: Listener,
    connection: Option<Connection>,
    /// What the games of this run have said of their scenery.
    scenery: SceneryReader,
    purpose: Purpose,
    wake: Waker,
    /// Whether the game has said that it is ready, and has not been told that it has its values.
    is_awaiting_values: bool,
    complaints: Vec<String>,
    /// The last refusal that was reported. A game that is turned away tries again and again.
    last_refusal: String,
}

impl LinkServer {
    pub fn listen(
        address: &str,
        admission: Admission,
        purpose: Purpose,
        wake: Waker,
    ) -> Result<Self, String> {
        Ok(Self {
            state: LinkState::Awaited,
            cvars: CVarSync::default(),
            listener: Listener::at(address, admission, wake.clone())?,
            connection: None,
            scenery: SceneryReader::default(),
            purpose,
            wake,
            is_awaiting_values: false,
            complaints: Vec::new(),
            last_refusal: String::new(),
        })
    }

    pub fn address(&self) -> std::net::SocketAddr {
        self.listener.address
    }

    /// Takes in what has come, and never waits. A game that comes back goes on in its old run.
    pub fn poll(&mut self, builder: &mut Option<RunBuilder>) -> News {
        let mut news = News::default();
        let deadline = Instant::now() + POLL_AT_MOST;
        while let Some((connection, builder)) = self.connection.as_ref().zip(builder.as_mut())
            && let Ok(heard) = connection.heard.try_recv()
        {
            self.take_in(heard, builder, &mut news);
            if Instant::now() > deadline {
                (self.wake)();
                break;
            }
        }
        for arrival in self.listener.arrivals.try_iter().take(16).collect::<Vec<_>>() {
            if let Err(text) = arrival.and_then(|connection| self.accept(connection, builder, &mut news))
                && std::mem::replace(&mut self.last_refusal, text.clone()) != text
            {
                news.notices.push((Tone::Caution, text));
            }
        }
        news
    }

    /// Links a game that has greeted us, or turns it away and returns why.
    fn accept(
        &mut self,
        connection: Connection,
        builder: &mut Option<RunBuilder>,
        news: &mut News,
    ) -> Result<(), String> {
        let (game_name, hz) = name_and_rate(&connection.hello);
        let space = space_of(&connection.hello);
        // Two games that each reconnect would push each other out for ever.
        if self.state == LinkState::Linked {
            connection.say(FromEditor::Error { message: "another game is linked".into() });
            return Err(format!("{game_name} was turned away, since a game is linked already"));
        }
        let recorded =
            builder.as_ref().filter(|old| old.run().ticks > 0).map(|old| old.game_name().to_owned());
        let mut text = format!("{game_name} is linked");
        let is_another_game = builder.as_ref().is_some_and(|old| old.game_name() != game_name);
        match (&mut *builder, recorded) {
            (Some(old), _) if old.game_name() == game_name && old.run().hz == hz && old.space() == space => {
                old.resume()
            }
            (_, Some(old)) if self.purpose != Purpose::Editor => {
                connection.say(FromEditor::Error {
                    message: format!("it is recording {old}, at another rate or under another name"),
                });
                return Err(format!(
                    "{game_name} at {hz} Hz was turned away, since it would replace the recording"
                ));
            }
            (_, recorded) => {
                let generation = builder.as_ref().map_or(0, |old| old.generation + 1);
                let detail = if let Purpose::File(detail) = self.purpose { detail } else { Detail::Full };
                let new = builder.insert(RunBuilder::new(game_name, hz, detail));
                new.generation = generation;
                new.set_space(space);
                self.scenery = SceneryReader::default();
                if let Some(old) = recorded {
                    text += &format!(", and its recording replaces that of {old}");
                }
            }
        }
        if is_another_game {
            self.cvars = CVarSync::default();
        }
        self.cvars.expect_anew();
        connection.say(FromEditor::Welcome { version: VERSION });
        self.connection = Some(connection);
        self.state = LinkState::Linked;
        self.complaints.clear();
        self.last_refusal.clear();
        self.is_awaiting_values = false;
        news.has_joined = true;
        news.notices.push((Tone::Good, text));
        // Lines that it sent with its greeting are waiting.
        (self.wake)();
        Ok(())
    }

    fn take_in(&mut self, heard: Heard, builder: &mut RunBuilder, news: &mut News) {
        match heard {
            Heard::Line(number, message) => {
                if std::mem::replace(&mut self.state, LinkState::Linked) == LinkState::Silent {
                    news.notices.push((Tone::Good, format!("{} answers again", builder.game_name())));
                }
                if let Err(cause) = message.and_then(|message| self.handle_message(*message, builder, news)) {
                    self.complain(builder.game_name(), format!("line {number}: "), cause, news);
                }
            }
            Heard::TooFast => {
                let cause = format!(
                    "lines come faster than the limit of {MAX_LINES_PER_SEC} a second, and are read at that rate"
                );
                self.complain(builder.game_name(), String::new(), cause, news);
            }
            Heard::Silence if self.state == LinkState::Silent => {}
            Heard::Silence => {
                self.state = LinkState::Silent;
                news.notices.push((
                    Tone::Caution,
                    format!("{} has gone silent. Edits are kept for it", builder.game_name()),
                ));
            }
            Heard::End(cause) => {
                let text = format!("{} {cause}", builder.game_name());
                news.notices.push((Tone::Caution, text.clone()));
                self.connection = None;
                self.state = LinkState::Gone(text);
            }
        }
    }

    fn handle_message(
        &mut self,
        message: FromGame,
        builder: &mut RunBuilder,
        news: &mut News,
    ) -> Result<(), String> {
        match message {
            FromGame::Cvar(declared) => {
                let cvar = declared.declaration()?;
                let held = match &declared.value {
                    Some(json) => cvar.validate(value_of(json, &cvar.name)?)?,
                    None => cvar.default.clone(),
                };
                self.cvars.declare(cvar.clone(), held.clone())?;
                builder.note_value(&cvar, held);
                news.has_declared = true;
                Ok(())
            }
            FromGame::Value { name, value } => {
                let cvar = self
                    .cvars
                    .declaration(&name)
                    .ok_or_else(|| format!("`{}` was not declared", excerpt(&name)))?
                    .clone();
                let is_answer = self.cvars.count_answer(&name);
                let held = cvar.validate(value_of(&value, &name)?)?;
                self.cvars.hear(&name, Some(held.clone()));
                if builder.note_value(&cvar, held.clone()) && !(is_answer && self.purpose == Purpose::Editor)
                {
                    builder.mark_edit(&format!(
                        "{name} {} {held}",
                        if is_answer { "set to" } else { "set by the game to" }
                    ));
                }
                Ok(())
            }
            FromGame::Scenery(message) => {
                let faults = self.scenery.take_in(message, builder.space());
                faults.first().map_or(Ok(()), |cause| Err(format!("a shape of the scenery: {cause}")))
            }
            FromGame::Frame(frame) => {
                let (mut report, fault) = report_of(*frame, builder.space());
                report.world.push(WorldChange::Scenery(self.scenery.scenery()));
                let added = builder.add(report);
                fault.map_or(added, Err)
            }
            FromGame::Hello(_) => Err("it has greeted already".into()),
            FromGame::Ready => {
                self.is_awaiting_values = true;
                news.has_declared = true;
                Ok(())
            }
            FromGame::Ping => Ok(()),
        }
    }

    /// Reports a fault to the user and to the game, once for each cause.
    fn complain(&mut self, game_name: &str, place: String, cause: String, news: &mut News) {
        if self.complaints.len() < MAX_COMPLAINTS && !self.complaints.contains(&cause) {
            let message = place + &cause;
            news.notices.push((Tone::Caution, format!("{game_name}: {message}")));
            if let Some(connection) = &self.connection {
                connection.say(FromEditor::Error { message });
            }
            self.complaints.push(cause);
        }
    }

    /// Lets a game that waits for its values go on. They have been sent by [`Self::reconcile`].
    pub fn release_game(&mut self) {
        let was_waiting = std::mem::take(&mut self.is_awaiting_values);
        if was_waiting && let Some(connection) = &self.connection {
            connection.say(FromEditor::Synced);
        }
    }

    /// Sends the game those of these values that it does not have yet. Returns the game's values for the
    /// CVars where ours is only a default that nobody has touched.
    pub fn reconcile(&mut self, values: &Values) -> Vec<(CVarId, Value)> {
        let mut is_reading = true;
        let offered = self.cvars.reconcile(values, |cvar, value| {
            let set = FromEditor::Set { name: cvar.name.clone(), value: json_of(&value) };
            if let Some(connection) = &self.connection {
                is_reading &= connection.say(set);
            }
        });
        if !is_reading {
            self.connection = None;
            self.state = LinkState::Gone("The game has stopped reading".into());
        }
        offered
    }
}
