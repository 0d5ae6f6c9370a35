//! A web page's connection: a WebSocket, with one message in each text frame.

use super::channel::{Channel, Reader, Writer};
use crate::job::lock;
use crate::link::lines::NoLine;
use crate::link::protocol::MAX_LINE_BYTES;
use crate::text::excerpt;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{IpAddr, Shutdown, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tungstenite::error::ProtocolError;
use tungstenite::handshake::server::{Callback, ErrorResponse, Request, Response};
use tungstenite::http::Uri;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

/// One of two handles to a socket. Each is for one thread, but the reading one writes too, to answer pings.
struct Half {
    socket: TcpStream,
    /// When a read gives up.
    deadline: Instant,
    /// Held for each write, so that the two halves' frames never mix.
    writing: Arc<Mutex<()>>,
}

impl Read for Half {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
        self.socket.set_read_timeout(Some(left.ok_or(ErrorKind::WouldBlock)?))?;
        // On Windows, a read that times out just as data comes may lose that. A peek cannot.
        match self.socket.peek(&mut [0]) {
            Err(error) if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Interrupted) => {
                Err(ErrorKind::WouldBlock.into())
            }
            peeked => peeked.and_then(|_| self.socket.read(buffer)),
        }
    }
}

impl Write for Half {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _writing = lock(&self.writing);
        self.socket.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whether a page of this origin was served by this machine to itself.
fn is_loopback(origin: &str) -> bool {
    let Ok(uri) = origin.parse::<Uri>() else { return false };
    let host = uri.host().unwrap_or_default().to_lowercase();
    let is_loopback_host = host == "localhost"
        || host.ends_with(".localhost")
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
    is_loopback_host && matches!(uri.scheme_str(), Some("http" | "https"))
}

/// Lets in a page of a loopback origin or of a named one, and a program that is no browser and so has none.
struct OriginCheck<'a> {
    named: &'a [String],
    socket: &'a TcpStream,
    /// Is told the origin of a page that is turned away.
    refused: &'a mut Option<String>,
}

impl Callback for OriginCheck<'_> {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        let is_named = |origin: &str| {
            self.named.iter().any(|name| name.trim_end_matches('/').eq_ignore_ascii_case(origin))
        };
        let mut origins =
            request.headers().get_all("origin").iter().map(|own| String::from_utf8_lossy(own.as_bytes()));
        let Some(stranger) = origins.find(|origin| !is_loopback(origin) && !is_named(origin)) else {
            return Ok(response);
        };
        *self.refused = Some(stranger.into_owned());
        // Not even a refusal is sent.
        let _ = self.socket.shutdown(Shutdown::Both);
        Err(ErrorResponse::default())
    }
}

/// Answers the request for a WebSocket, if it comes in this time and from an origin that is let in.
pub(super) fn accept(socket: TcpStream, origins: &[String], within: Duration) -> Result<Channel, String> {
    let writing = Arc::default();
    let half = || {
        let socket = socket.try_clone().map_err(|error| error.to_string())?;
        Ok::<_, String>(Half { socket, deadline: Instant::now() + within, writing: Arc::clone(&writing) })
    };
    let limit = Some(MAX_LINE_BYTES);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    let mut refused = None;
    let check = OriginCheck { named: origins, socket: &socket, refused: &mut refused };
    let accepted = tungstenite::accept_hdr_with_config(half()?, check, Some(config)).ok();
    let Some(frames) = accepted else {
        return Err(match refused {
            Some(origin) => {
                format!("it is a web page of {}, an origin that has not been named", excerpt(&origin))
            }
            None => "its first line is not the greeting".into(),
        });
    };
    Ok(Channel {
        reader: Box::new(FrameReader { frames, number: 0 }),
        writer: Box::new(WebSocket::from_raw_socket(half()?, Role::Server, Some(config))),
    })
}

struct FrameReader {
    frames: WebSocket<Half>,
    number: usize,
}

fn why_no_message(error: Error) -> NoLine {
    match error {
        Error::Io(error) if error.kind() == ErrorKind::WouldBlock => NoLine::Silent,
        Error::Io(error)
            if matches!(error.kind(), ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted) =>
        {
            NoLine::Closed
        }
        Error::ConnectionClosed
        | Error::AlreadyClosed
        | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => NoLine::Closed,
        Error::Capacity(_) => NoLine::TooLong(MAX_LINE_BYTES),
        other => NoLine::Broken(io::Error::other(other)),
    }
}

impl Reader for FrameReader {
    fn next(&mut self, within: Duration) -> Result<Vec<u8>, NoLine> {
        self.frames.get_mut().deadline = Instant::now() + within;
        loop {
            match self.frames.read().map_err(why_no_message)? {
                Message::Close(_) => {
                    // The answer to it waits to be sent.
                    let _ = self.frames.flush();
                    return Err(NoLine::Closed);
                }
                Message::Ping(_) | Message::Pong(_) | Message::Frame(_) => {}
                message @ (Message::Text(_) | Message::Binary(_)) => {
                    self.number += 1;
                    return Ok(message.into_data().into());
                }
            }
        }
    }

    fn number(&self) -> usize {
        self.number
    }
}

impl Writer for WebSocket<Half> {
    fn send(&mut self, line: &[u8]) -> io::Result<()> {
        let message = Message::text(String::from_utf8_lossy(line.trim_ascii_end()).into_owned());
        WebSocket::send(self, message).map_err(|error| match error {
            Error::Io(error) => error,
            other => io::Error::other(other),
        })
    }

    fn socket(&self) -> &TcpStream {
        &self.get_ref().socket
    }
}
