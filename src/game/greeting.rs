//! The first line that a game sends, linked or launched.

use super::channel::Channel;
use super::web_socket;
use crate::link::lines::NoLine;
use crate::link::protocol::{self, FromEditor, FromGame, Hello, Unit, VERSION, line_of};
use crate::record::HZ_LIMITS;
use crate::record::report::{Axes, Space};
use crate::text::excerpt;
use serde_json::Value as Json;
use std::io::ErrorKind;
use std::net::TcpStream;
use std::time::Duration;

const GREETING_WITHIN: Duration = Duration::from_secs(2);
const WRONG_TOKEN: &str = "its token is missing or wrong";

/// What has connected.
#[derive(Clone, Copy, PartialEq)]
enum Caller {
    Program,
    Page,
}

/// Which games are let in.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Admission {
    /// What a game must greet us with. With none, any program is let in.
    pub token: String,
    /// What a web page may greet us with in its place. With neither, no page is let in.
    pub page_token: String,
    /// The origins whose pages are let in, beside the loopback ones.
    pub origins: Vec<String>,
}

impl Admission {
    /// Of games that have this token, and of no page from elsewhere.
    pub fn by_token(token: &str) -> Self {
        Self { token: token.into(), ..Self::default() }
    }

    /// A token that nobody can guess.
    pub fn new_token() -> std::io::Result<String> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(std::io::Error::other)?;
        Ok(format!("{:032x}", u128::from_ne_bytes(secret)))
    }

    fn takes_token(&self, token: &str, caller: Caller) -> bool {
        let is_given = |secret: &String| !secret.is_empty() && is_same_secret(token, secret);
        match caller {
            Caller::Program => self.token.is_empty() || is_given(&self.token),
            Caller::Page => is_given(&self.token) || is_given(&self.page_token),
        }
    }

    /// Whether a line that is no sound message is meant as a greeting, and has the token.
    fn takes_faulty_hello(&self, line: &[u8], caller: Caller) -> bool {
        let json: Json = serde_json::from_slice(line).unwrap_or_default();
        json["type"] == "hello" && self.takes_token(json["token"].as_str().unwrap_or_default(), caller)
    }
}

/// Compares two tokens, and takes as long wherever the two differ.
fn is_same_secret(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b)) == 0
}

/// The game's name and tick rate, from a greeting that has been checked.
pub(super) fn name_and_rate(hello: &Hello) -> (String, u32) {
    let name = if hello.game.trim().is_empty() { "The game".into() } else { excerpt(&hello.game) };
    (name, hello.hz.map_or(crate::scene::DEFAULT_HZ, |hz| hz.round() as u32))
}

/// The unit and the axes that a greeting names.
pub(super) fn space_of(hello: &Hello) -> Space {
    let axes = match hello.axes {
        protocol::Axes::ZUp => Axes::ZUp,
        protocol::Axes::YUp => Axes::YUp,
        protocol::Axes::ZUpLeft => Axes::ZUpLeft,
        protocol::Axes::YUpLeft => Axes::YUpLeft,
        protocol::Axes::FlatYDown => Axes::Flat,
        protocol::Axes::FlatYUp => Axes::FlatYUp,
    };
    let scale = match hello.unit {
        Unit::Centimetre => Space::CENTIMETRES,
        Unit::Metre => Space::METRES_Y_UP,
        Unit::Pixel => Space::PIXELS,
    };
    Space { axes, ..scale }
}

fn fault_of(hello: &Hello) -> Option<String> {
    let (low, high) = HZ_LIMITS.into_inner();
    if hello.version != f64::from(VERSION) {
        Some(format!("it speaks version {}, and this editor speaks {VERSION}", hello.version))
    } else {
        let is_outside = |hz: &f64| !(f64::from(low)..=f64::from(high)).contains(hz);
        hello.hz.filter(is_outside).map(|_| format!("its `hz` is outside the limits, {low} to {high}"))
    }
}

/// Reads and checks the first message of a connection, whose later lines may be this long.
pub(super) fn greeting(
    stream: TcpStream,
    admission: &Admission,
    most_line_bytes: usize,
) -> Result<(Hello, Channel), String> {
    let no_greeting = |cause: NoLine| format!("before any greeting, it {cause}");
    let caller = caller_on(&stream).map_err(no_greeting)?;
    let mut channel = match caller {
        // Any page that the user visits could be this one.
        Caller::Page if admission.token.is_empty() && admission.page_token.is_empty() => {
            return Err("it may be a web page, which is let in only with a token".into());
        }
        Caller::Page => web_socket::accept(stream, &admission.origins, GREETING_WITHIN)?,
        Caller::Program => Channel::of_lines(stream, most_line_bytes).map_err(|error| error.to_string())?,
    };
    let line = channel.reader.next(GREETING_WITHIN).map_err(no_greeting)?;
    // Whatever else this is, it is told nothing.
    let fault = match FromGame::parse(&line) {
        Ok(FromGame::Hello(hello)) if !admission.takes_token(&hello.token, caller) => WRONG_TOKEN.into(),
        Ok(FromGame::Hello(hello)) => match fault_of(&hello) {
            Some(fault) => fault,
            None => return Ok((hello, channel)),
        },
        Err(cause) if admission.takes_faulty_hello(&line, caller) => {
            format!("its `hello` is at fault: {cause}")
        }
        _ => return Err("its first line is not the greeting".into()),
    };
    if caller == Caller::Program || fault != WRONG_TOKEN {
        let _ = channel.writer.send(&line_of(&FromEditor::Error { message: fault.clone() }));
    }
    Err(fault)
}

/// Makes a new connection ready, and tells from its first byte whether it asks for something over HTTP.
fn caller_on(stream: &TcpStream) -> Result<Caller, NoLine> {
    // On some systems it inherits the listener's mode.
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(Duration::from_secs(10)))?;
    stream.set_read_timeout(Some(GREETING_WITHIN))?;
    let mut first = [0];
    match stream.peek(&mut first) {
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
            Err(NoLine::Silent)
        }
        _ => Ok(if first == *b"G" { Caller::Page } else { Caller::Program }),
    }
}
