//! The socket that games connect to, and the threads that read and write for each.

use crate::game::channel::{Channel, Reader, Writer};
use crate::game::greeting::greeting;
use crate::game::{Admission, MAX_CVARS};
use crate::job::Waker;
use crate::link::lines::NoLine;
use crate::link::protocol::{FromEditor, FromGame, Hello, MAX_LINE_BYTES, PING_EVERY, line_of};
use crate::text::excerpt;
use std::io;
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub(crate) const MAX_LINES_PER_SEC: usize = 5000;
const MIN_TOKEN_CHARS: usize = 8;
const MAX_CONNECTIONS: usize = 16;
const SILENT_AFTER: Duration = Duration::from_millis(2500);
const ACCEPT_EVERY: Duration = Duration::from_millis(50);

/// What came over a connection.
pub(super) enum Heard {
    /// A line's number, and its message or its fault.
    Line(usize, Result<Box<FromGame>, String>),
    Silence,
    TooFast,
    End(NoLine),
}

/// A game that has greeted us. Dropping this closes the connection.
pub(super) struct Connection {
    pub hello: Hello,
    pub heard: Receiver<Heard>,
    said: SyncSender<FromEditor>,
}

impl Connection {
    /// Queues a message. Returns false if the game has long stopped reading.
    pub fn say(&self, message: FromEditor) -> bool {
        self.said.try_send(message).is_ok()
    }
}

/// A game, or why a connection was dropped.
pub(super) type Arrival = Result<Connection, String>;

pub(super) struct Listener {
    pub address: SocketAddr,
    pub arrivals: Receiver<Arrival>,
    acceptor: Option<(Sender<()>, JoinHandle<()>)>,
}

/// Parses `IP:PORT`, `localhost:PORT` or a port alone. No name is looked up.
fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let port = text.trim_start_matches("localhost").trim_start_matches(':').parse::<u16>();
    port.map(|port| (Ipv4Addr::LOCALHOST, port).into()).or(text.parse()).map_err(|_| {
        format!("`{}` is no address; write a port, or one such as 127.0.0.1:7463", excerpt(text))
    })
}

impl Listener {
    pub fn at(address: &str, admission: Admission, wake: Waker) -> Result<Self, String> {
        let address = parse_address(address.trim())?;
        if !address.ip().is_loopback() && admission.token.chars().count() < MIN_TOKEN_CHARS {
            return Err(format!(
                "other machines can reach {address}, so it needs a token of at least {MIN_TOKEN_CHARS} characters"
            ));
        }
        let bind = || {
            let socket = TcpListener::bind(address)?;
            socket.set_nonblocking(true)?;
            io::Result::Ok((socket.local_addr()?, socket))
        };
        let (address, socket) = bind().map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => {
                format!("another program listens on {address}; close it, or choose another port")
            }
            _ => format!("cannot listen on {address}: {error}"),
        })?;
        let (arrived, arrivals) = sync_channel(MAX_CONNECTIONS);
        let (open, closed) = channel::<()>();
        // Each connection's thread holds this, so its reference count tells how many there are.
        let admission = Arc::new(admission);
        let acceptor = thread::spawn(move || {
            while closed.recv_timeout(ACCEPT_EVERY) == Err(RecvTimeoutError::Timeout) {
                for (stream, peer) in std::iter::from_fn(|| socket.accept().ok()).take(MAX_CONNECTIONS) {
                    if Arc::strong_count(&admission) <= MAX_CONNECTIONS {
                        let admission = admission.clone();
                        let arrived = arrived.clone();
                        let wake = wake.clone();
                        thread::spawn(move || serve(stream, peer, &admission, &arrived, &wake));
                    }
                }
            }
        });
        Ok(Self { address, arrivals, acceptor: Some((open, acceptor)) })
    }
}

impl Drop for Listener {
    /// Closes the socket, so that the port is free on return.
    fn drop(&mut self) {
        if let Some((open, acceptor)) = self.acceptor.take() {
            drop(open);
            let _ = acceptor.join();
        }
    }
}

fn serve(
    stream: TcpStream,
    peer: SocketAddr,
    admission: &Admission,
    arrived: &SyncSender<Arrival>,
    wake: &Waker,
) {
    let (hello, Channel { reader, writer }) = match greeting(stream, admission, MAX_LINE_BYTES) {
        Ok(greeted) => greeted,
        Err(cause) => {
            let _ = arrived.try_send(Err(format!("Dropped a connection from {}: {cause}", peer.ip())));
            return wake();
        }
    };
    // When `heard` is full the socket is not read, and a game drops its frames.
    let (tell, heard) = sync_channel(256);
    let (said, to_say) = sync_channel(4 * MAX_CVARS);
    if arrived.try_send(Ok(Connection { hello, heard, said })).is_ok() {
        wake();
        thread::scope(|scope| {
            scope.spawn(|| write_lines(writer, to_say));
            read_lines(reader, |heard| tell.send(heard).inspect(|()| wake()).is_ok());
        });
    }
}

fn write_lines(mut writer: Box<dyn Writer>, to_say: Receiver<FromEditor>) {
    // No ping may come before the welcome.
    let mut next = to_say.recv().map_err(RecvTimeoutError::from);
    while !matches!(next, Err(RecvTimeoutError::Disconnected))
        && writer.send(&line_of(&next.unwrap_or(FromEditor::Ping))).is_ok()
    {
        next = to_say.recv_timeout(PING_EVERY);
    }
    let _ = writer.socket().shutdown(Shutdown::Both);
}

fn read_lines(mut lines: Box<dyn Reader>, tell: impl Fn(Heard) -> bool) {
    let mut second_from = Instant::now();
    let mut first_line = lines.number();
    loop {
        if lines.number() - first_line >= MAX_LINES_PER_SEC {
            if let Some(rest) = Duration::from_secs(1).checked_sub(second_from.elapsed()) {
                tell(Heard::TooFast);
                thread::sleep(rest);
            }
            second_from = Instant::now();
            first_line = lines.number();
        }
        let heard = match lines.next(SILENT_AFTER) {
            Ok(line) if line.trim_ascii().is_empty() => continue,
            Ok(line) => Heard::Line(lines.number(), FromGame::parse(&line).map(Box::new)),
            Err(NoLine::Silent) => Heard::Silence,
            Err(cause) => Heard::End(cause),
        };
        let is_last = matches!(heard, Heard::End(_));
        if !tell(heard) || is_last {
            return;
        }
    }
}
