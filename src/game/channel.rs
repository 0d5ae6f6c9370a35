//! The two halves of a connection to a game, whatever its messages travel in.

use crate::link::lines::{Lines, NoLine};
use std::io::{self, Write};
use std::net::TcpStream;
use std::time::Duration;

/// Gives a game's messages, one at a time.
pub(super) trait Reader: Send {
    /// The next message, if it comes whole in this time. What has come of it is kept for the next call.
    fn next(&mut self, within: Duration) -> Result<Vec<u8>, NoLine>;

    /// The number of the last message, from 1.
    fn number(&self) -> usize;
}

/// Sends messages to a game.
pub(super) trait Writer: Send {
    /// Sends one, which is given as a line.
    fn send(&mut self, line: &[u8]) -> io::Result<()>;

    /// The socket under it.
    fn socket(&self) -> &TcpStream;
}

/// A connection to a game.
pub(super) struct Channel {
    pub reader: Box<dyn Reader>,
    pub writer: Box<dyn Writer>,
}

impl Channel {
    /// One whose messages are lines of at most this length.
    pub fn of_lines(stream: TcpStream, most_bytes: usize) -> io::Result<Self> {
        let mut lines = Lines::new(stream.try_clone()?);
        lines.most_bytes = most_bytes;
        Ok(Self { reader: Box::new(lines), writer: Box::new(stream) })
    }
}

impl Reader for Lines {
    fn next(&mut self, within: Duration) -> Result<Vec<u8>, NoLine> {
        Lines::next(self, within)
    }

    fn number(&self) -> usize {
        self.number
    }
}

impl Writer for TcpStream {
    fn send(&mut self, line: &[u8]) -> io::Result<()> {
        self.write_all(line)
    }

    fn socket(&self) -> &TcpStream {
        self
    }
}
