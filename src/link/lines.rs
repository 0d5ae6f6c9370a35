//! Lines from a socket, bounded in length and in time.

use super::protocol::MAX_LINE_BYTES;
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::net::TcpStream;
use std::time::{Duration, Instant};

/// Why no line came. It reads on from "the game" or "the editor".
#[derive(Debug, thiserror::Error)]
pub(crate) enum NoLine {
    /// What has come of the line is kept for the next call.
    #[error("has gone silent")]
    Silent,
    #[error("closed the connection")]
    Closed,
    #[error("closed the connection in the middle of a line")]
    CutShort,
    #[error("sent a line over the limit of {} KiB", .0 >> 10)]
    TooLong(usize),
    #[error("was cut off: {0}")]
    Broken(#[from] io::Error),
}

pub(crate) struct Lines {
    reader: BufReader<TcpStream>,
    partial: Vec<u8>,
    /// Of the last line, from 1.
    pub number: usize,
    pub most_bytes: usize,
}

impl Lines {
    pub fn new(stream: TcpStream) -> Self {
        Self {
            reader: BufReader::with_capacity(64 << 10, stream),
            partial: Vec::new(),
            number: 0,
            most_bytes: MAX_LINE_BYTES,
        }
    }

    pub fn next(&mut self, within: Duration) -> Result<Vec<u8>, NoLine> {
        let deadline = Instant::now() + within;
        loop {
            let mut waited = Ok(0);
            if self.reader.buffer().is_empty() {
                let left = deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
                self.reader.get_ref().set_read_timeout(Some(left.ok_or(NoLine::Silent)?))?;
                // On Windows, a read that times out just as data comes may lose that. A peek cannot.
                waited = self.reader.get_ref().peek(&mut [0]);
            }
            let bytes = match waited.and_then(|_| self.reader.fill_buf()) {
                Ok([]) => return Err(self.closed()),
                Ok(bytes) => bytes,
                Err(error) => match error.kind() {
                    ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted => continue,
                    // A killed process that had unread input resets its connections.
                    ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted => return Err(self.closed()),
                    _ => return Err(error.into()),
                },
            };
            let end = bytes.iter().position(|byte| *byte == b'\n');
            let taken = end.map_or(bytes.len(), |end| end + 1);
            self.partial.extend_from_slice(&bytes[..taken]);
            self.reader.consume(taken);
            if self.partial.len() > self.most_bytes {
                return Err(NoLine::TooLong(self.most_bytes));
            }
            if end.is_some() {
                self.number += 1;
                let line = std::mem::take(&mut self.partial);
                // A .NET StreamWriter starts with a byte-order mark.
                return Ok(line.strip_prefix("\u{feff}".as_bytes()).map(Vec::from).unwrap_or(line));
            }
        }
    }

    /// The next line, if it has begun to come.
    pub fn next_if_there(&mut self, within: Duration) -> Result<Vec<u8>, NoLine> {
        if self.reader.buffer().is_empty() {
            let stream = self.reader.get_ref();
            stream.set_nonblocking(true)?;
            let peeked = stream.peek(&mut [0]);
            stream.set_nonblocking(false)?;
            if peeked.is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
                return Err(NoLine::Silent);
            }
        }
        self.next(within)
    }

    fn closed(&self) -> NoLine {
        if self.partial.is_empty() { NoLine::Closed } else { NoLine::CutShort }
    }
}
