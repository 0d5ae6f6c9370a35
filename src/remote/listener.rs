//! The socket that games connect to, and the threads that read and write for each.

use crate::job::Waker;
use crate::link::lines::{Lines, NoLine};
use crate::link::protocol::{FromEditor, FromGame, Hello, PING_EVERY, VERSION, line_of};
use crate::record::HZ_LIMITS;
use crate::text::excerpt;
use std::io::{self, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub(crate) const MAX_LINES_PER_SEC: usize = 5000;
const MIN_TOKEN_CHARS: usize = 8;
const MAX_CONNECTIONS: usize = 16;
const GREETING_WITHIN: Duration = Duration::from_secs(2);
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

/// `IP:PORT`, `localhost:PORT` or a port alone. No name is looked up.
fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let port = text.trim_start_matches("localhost").trim_start_matches(':').parse::<u16>();
    port.map(|port| (Ipv4Addr::LOCALHOST, port).into()).or(text.parse()).map_err(|_| {
        format!("`{}` is no address; write a port, or one such as 127.0.0.1:7463", excerpt(text))
    })
}

impl Listener {
    pub fn at(address: &str, token: &str, wake: Waker) -> Result<Self, String> {
        let address = parse_address(address.trim())?;
        if !address.ip().is_loopback() && token.chars().count() < MIN_TOKEN_CHARS {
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
        let ((arrived, arrivals), (open, closed)) = (sync_channel(MAX_CONNECTIONS), channel::<()>());
        // Each connection's thread holds the token, so its count is theirs.
        let token: Arc<str> = token.into();
        let acceptor = thread::spawn(move || {
            while closed.recv_timeout(ACCEPT_EVERY) == Err(RecvTimeoutError::Timeout) {
                for (stream, peer) in std::iter::from_fn(|| socket.accept().ok()).take(MAX_CONNECTIONS) {
                    if Arc::strong_count(&token) <= MAX_CONNECTIONS {
                        let (token, arrived, wake) = (token.clone(), arrived.clone(), wake.clone());
                        thread::spawn(move || serve(stream, peer, &token, &arrived, &wake));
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

fn serve(stream: TcpStream, peer: SocketAddr, token: &str, arrived: &SyncSender<Arrival>, wake: &Waker) {
    let (hello, lines) = match greeting(&stream, token) {
        Ok(greeted) => greeted,
        Err(cause) => {
            let _ = arrived.try_send(Err(format!("Dropped a connection from {}: {cause}", peer.ip())));
            return wake();
        }
    };
    // When `heard` is full the socket is not read, and a game drops its frames.
    let ((tell, heard), (said, to_say)) = (sync_channel(256), sync_channel(4 * super::MAX_CVARS));
    if arrived.try_send(Ok(Connection { hello, heard, said })).is_ok() {
        wake();
        thread::scope(|scope| {
            scope.spawn(|| write_lines(&stream, to_say));
            read_lines(lines, |heard| tell.send(heard).inspect(|()| wake()).is_ok());
        });
    }
}

fn write_lines(mut stream: &TcpStream, to_say: Receiver<FromEditor>) {
    // No ping may come before the welcome.
    let mut next = to_say.recv().map_err(RecvTimeoutError::from);
    while !matches!(next, Err(RecvTimeoutError::Disconnected))
        && stream.write_all(&line_of(&next.unwrap_or(FromEditor::Ping))).is_ok()
    {
        next = to_say.recv_timeout(PING_EVERY);
    }
    let _ = stream.shutdown(Shutdown::Both);
}

fn read_lines(mut lines: Lines, tell: impl Fn(Heard) -> bool) {
    let (mut second_from, mut first_line) = (Instant::now(), lines.number);
    loop {
        if lines.number - first_line >= MAX_LINES_PER_SEC {
            if let Some(rest) = Duration::from_secs(1).checked_sub(second_from.elapsed()) {
                tell(Heard::TooFast);
                thread::sleep(rest);
            }
            (second_from, first_line) = (Instant::now(), lines.number);
        }
        let heard = match lines.next(SILENT_AFTER) {
            Ok(line) if line.trim_ascii().is_empty() => continue,
            Ok(line) => Heard::Line(lines.number, FromGame::parse(&line).map(Box::new)),
            Err(NoLine::Silent) => Heard::Silence,
            Err(cause) => Heard::End(cause),
        };
        let is_last = matches!(heard, Heard::End(_));
        if !tell(heard) || is_last {
            return;
        }
    }
}
