//! The first line that a game sends, linked or launched.

use crate::link::lines::Lines;
use crate::link::protocol::{FromEditor, FromGame, Hello, VERSION, line_of};
use crate::record::HZ_LIMITS;
use crate::text::excerpt;
use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

const GREETING_WITHIN: Duration = Duration::from_secs(2);

/// Compares two tokens, and takes as long wherever the two differ.
fn is_same_secret(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b)) == 0
}

/// The game's name and tick rate, from a greeting that has been checked.
pub(super) fn name_and_rate(hello: &Hello) -> (String, u32) {
    let name = if hello.game.trim().is_empty() { "The game".into() } else { excerpt(&hello.game) };
    (name, hello.hz.map_or(crate::scene::DEFAULT_HZ, |hz| hz.round() as u32))
}

fn fault_of(hello: &Hello, token: &str) -> Option<String> {
    let (low, high) = HZ_LIMITS.into_inner();
    if !token.is_empty() && !is_same_secret(&hello.token, token) {
        Some("its token is missing or wrong".into())
    } else if hello.version != f64::from(VERSION) {
        Some(format!("it speaks version {}, and this editor speaks {VERSION}", hello.version))
    } else {
        let is_outside = |hz: &f64| !(f64::from(low)..=f64::from(high)).contains(hz);
        hello.hz.filter(is_outside).map(|_| format!("its `hz` is outside the limits, {low} to {high}"))
    }
}

/// Reads and checks the first line of a connection.
pub(super) fn greeting(stream: &TcpStream, token: &str) -> Result<(Hello, Lines), String> {
    let prepare = || {
        // On some systems it inherits the listener's mode.
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(Duration::from_secs(10)))?;
        stream.try_clone()
    };
    let mut lines = Lines::new(prepare().map_err(|error| error.to_string())?);
    let line = lines.next(GREETING_WITHIN).map_err(|cause| format!("before any greeting, it {cause}"))?;
    // Whatever else this is, such as a web page's request, it is told nothing.
    let Ok(FromGame::Hello(hello)) = FromGame::parse(&line) else {
        return Err("its first line is not the greeting".into());
    };
    match fault_of(&hello, token) {
        Some(message) => {
            let _ = { stream }.write_all(&line_of(&FromEditor::Error { message: message.clone() }));
            Err(message)
        }
        None => Ok((hello, lines)),
    }
}
