//! The client's threads. All waiting is done here, and none in the game's frame.

use super::lines::Lines;
use super::protocol::{FromEditor, FromGame, Hello, line_of};
use super::report::Report;
use crate::text::{excerpt, one_line};
use std::io::{ErrorKind, Write};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, SyncSender, TryRecvError, channel, sync_channel};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

const RETRY_EVERY: Duration = Duration::from_millis(500);
/// An editor that neither speaks nor reads for this long is given up on.
const PATIENCE: Duration = Duration::from_secs(5);
/// Reports wait for this, since waking a thread would cost the game a system call a frame.
const FLUSH_EVERY: Duration = Duration::from_millis(4);
/// Frames are dropped while this much waits to be sent.
pub(super) const MAX_QUEUED_BYTES: usize = 512 << 10;

pub(super) enum Incoming {
    Linked(Outbox),
    Set(String, serde_json::Value),
    /// Every value that was due when the game said that it was ready has come.
    Synced,
    /// The editor could not use a line.
    Complaint(String),
    Unlinked(String),
}

enum Outgoing {
    Line(Vec<u8>),
    Frame(Box<Report>),
}

impl Outgoing {
    fn bytes(&self) -> usize {
        match self {
            Self::Line(line) => line.len(),
            Self::Frame(report) => report.bytes(),
        }
    }
}

/// The lines on their way to one connection.
pub(super) struct Outbox {
    lines: Sender<Outgoing>,
    queued_bytes: Arc<AtomicUsize>,
    writer: Thread,
}

impl Outbox {
    pub fn queued_bytes(&self) -> usize {
        self.queued_bytes.load(Relaxed)
    }

    pub fn has_room(&self) -> bool {
        self.queued_bytes() < MAX_QUEUED_BYTES
    }

    pub fn send(&self, line: Vec<u8>) {
        self.queue(Outgoing::Line(line));
    }

    pub fn send_frame(&self, report: Report) {
        self.queue(Outgoing::Frame(report.into()));
    }

    fn queue(&self, item: Outgoing) {
        self.queued_bytes.fetch_add(item.bytes(), Relaxed);
        if self.lines.send(item).is_err() {
            self.queued_bytes.store(0, Relaxed);
        }
    }

    pub fn flush(&self) {
        self.writer.unpark();
    }

    /// Gives the last lines a moment to leave.
    pub fn finish(self) {
        self.flush();
        let deadline = Instant::now() + Duration::from_millis(100);
        while self.queued_bytes() > 0 && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Keeps a connection up for as long as it lives.
pub(super) struct Wire {
    pub address: String,
    /// Never locked: it only lets a game share its `Link` between threads.
    incoming: Mutex<Receiver<Incoming>>,
    _alive: Arc<()>,
}

impl Wire {
    pub fn to(address: String, hello: Hello) -> Self {
        let ((tell, incoming), alive) = (sync_channel(1024), Arc::new(()));
        let owner: Weak<()> = Arc::downgrade(&alive);
        let wire = Self { address: address.clone(), incoming: incoming.into(), _alive: alive };
        thread::spawn(move || {
            let mut last_cause = String::new();
            while owner.strong_count() > 0 {
                let (cause, was_linked) = match greet(&address, &hello) {
                    Ok((stream, lines)) => (converse(stream, lines, &tell), true),
                    Err(cause) => (cause, false),
                };
                if was_linked || cause != last_cause {
                    let _ = tell.send(Incoming::Unlinked(format!("{}: {cause}", excerpt(&address))));
                }
                last_cause = cause;
                thread::sleep(RETRY_EVERY);
            }
        });
        wire
    }

    pub fn take(&mut self) -> Option<Incoming> {
        self.incoming.get_mut().ok()?.try_recv().ok()
    }
}

pub(super) fn greet(address: &str, hello: &Hello) -> Result<(TcpStream, Lines), String> {
    let open = || {
        let mut opened = Err(ErrorKind::NotFound.into());
        for address in address.to_socket_addrs()? {
            opened = opened.or_else(|_| TcpStream::connect_timeout(&address, PATIENCE));
        }
        let mut stream = opened?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(PATIENCE))?;
        stream.write_all(&line_of(&FromGame::Hello(hello.clone())))?;
        std::io::Result::Ok((Lines::new(stream.try_clone()?), stream))
    };
    let (mut lines, stream) = open().map_err(|error| format!("no editor is listening ({error})"))?;
    match hear(&mut lines)? {
        FromEditor::Welcome { .. } => Ok((stream, lines)),
        FromEditor::Error { message } => Err(format!("the editor refused the link: {}", one_line(&message))),
        _ => Err("the answer is not the editor's welcome".into()),
    }
}

fn hear(lines: &mut Lines) -> Result<FromEditor, String> {
    let line = lines.next(PATIENCE).map_err(|cause| format!("the editor {cause}"))?;
    serde_json::from_slice(&line)
        .map_err(|_| format!("line {} from the editor is not a message", lines.number))
}

/// Returns why it ended.
fn converse(stream: TcpStream, mut lines: Lines, tell: &SyncSender<Incoming>) -> String {
    let ((sender, queue), queued_bytes) = (channel(), Arc::new(AtomicUsize::new(0)));
    let (stream, is_over) = (&stream, AtomicBool::new(false));
    thread::scope(|scope| {
        let writer = scope.spawn(|| write_queue(stream, queue, &queued_bytes, &is_over));
        let (queued_bytes, thread) = (queued_bytes.clone(), writer.thread().clone());
        let mut is_wanted =
            tell.send(Incoming::Linked(Outbox { lines: sender, queued_bytes, writer: thread })).is_ok();
        let mut cause = String::new();
        while is_wanted {
            is_wanted = match hear(&mut lines) {
                Ok(FromEditor::Set { name, value }) => tell.send(Incoming::Set(name, value)).is_ok(),
                Ok(FromEditor::Error { message }) => tell.send(Incoming::Complaint(message)).is_ok(),
                Ok(FromEditor::Synced) => tell.send(Incoming::Synced).is_ok(),
                Ok(_) => true,
                Err(why) => {
                    cause = why;
                    false
                }
            };
        }
        is_over.store(true, Relaxed);
        let _ = stream.shutdown(Shutdown::Both);
        match writer.join() {
            Ok(Some(ErrorKind::WouldBlock | ErrorKind::TimedOut)) => "the editor has stopped reading".into(),
            _ => cause,
        }
    })
}

/// Returns the error that ended it, if one did.
fn write_queue(
    mut stream: &TcpStream,
    queue: Receiver<Outgoing>,
    queued_bytes: &AtomicUsize,
    is_over: &AtomicBool,
) -> Option<ErrorKind> {
    let (mut batch, mut taken_bytes) = (Vec::new(), 0);
    let error = loop {
        match queue.try_recv() {
            Ok(item) => {
                taken_bytes += item.bytes();
                batch.extend(match item {
                    Outgoing::Line(line) => line,
                    Outgoing::Frame(report) => report.into_line(),
                });
                if batch.len() < MAX_QUEUED_BYTES {
                    continue;
                }
            }
            Err(_) if !batch.is_empty() => {}
            Err(TryRecvError::Empty) if !is_over.load(Relaxed) => thread::park_timeout(FLUSH_EVERY),
            Err(_) => break None,
        }
        if let Err(error) = stream.write_all(&batch) {
            break Some(error.kind());
        }
        queued_bytes.fetch_sub(std::mem::take(&mut taken_bytes), Relaxed);
        batch.clear();
    };
    let _ = stream.shutdown(Shutdown::Both);
    error
}
