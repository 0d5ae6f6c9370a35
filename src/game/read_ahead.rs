//! Taking a game's messages off its socket as soon as they come.
//!
//! On Windows, a game that exits without closing its socket resets the connection, and all that is still unread
//! is lost. A game plays faster than we record, so that would be the end of its run.

use super::channel::Reader;
use crate::link::lines::NoLine;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

/// Past this, the game must wait for us.
const MAX_QUEUED_BYTES: usize = 32 << 20;
/// How often the thread looks whether it is still wanted.
const POLL_EVERY: Duration = Duration::from_millis(50);

type Message = Result<Vec<u8>, NoLine>;

/// A reader whose messages another thread has read ahead.
pub(super) struct ReadAhead {
    messages: Receiver<Message>,
    queued_bytes: Arc<AtomicUsize>,
    number: usize,
}

impl ReadAhead {
    pub fn of(reader: Box<dyn Reader>) -> Self {
        let (sender, messages) = channel();
        let ahead = Self { messages, queued_bytes: Arc::default(), number: reader.number() };
        let queued_bytes = ahead.queued_bytes.clone();
        std::thread::spawn(move || pass_on(reader, &sender, &queued_bytes));
        ahead
    }
}

/// What a message counts for in the queue, so that empty ones are bounded too.
fn cost_bytes(line: &[u8]) -> usize {
    line.len() + size_of::<Message>()
}

/// Queues messages until the connection ends, or the [`ReadAhead`] is dropped.
fn pass_on(mut reader: Box<dyn Reader>, sender: &Sender<Message>, queued_bytes: &Arc<AtomicUsize>) {
    while Arc::strong_count(queued_bytes) > 1 {
        if queued_bytes.load(Relaxed) > MAX_QUEUED_BYTES {
            std::thread::sleep(Duration::from_millis(1));
            continue;
        }
        match reader.next(POLL_EVERY) {
            Ok(line) => {
                queued_bytes.fetch_add(cost_bytes(&line), Relaxed);
                let _ = sender.send(Ok(line));
            }
            Err(NoLine::Silent) => {}
            Err(end) => return drop(sender.send(Err(end))),
        }
    }
}

impl Reader for ReadAhead {
    fn next(&mut self, within: Duration) -> Message {
        let line = match self.messages.recv_timeout(within) {
            Ok(message) => message?,
            Err(RecvTimeoutError::Timeout) => return Err(NoLine::Silent),
            Err(RecvTimeoutError::Disconnected) => return Err(NoLine::Closed),
        };
        self.queued_bytes.fetch_sub(cost_bytes(&line), Relaxed);
        self.number += 1;
        Ok(line)
    }

    fn number(&self) -> usize {
        self.number
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::job::UNTIL_DONE;
    use crate::link::lines::Lines;
    use std::io::Write;
    use std::net::{TcpListener, TcpStream};

    #[test]
    fn a_game_can_send_more_than_a_socket_holds_and_leave_before_any_is_asked_for() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut game = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let mut reader = ReadAhead::of(Box::new(Lines::new(listener.accept().unwrap().0)));
        let line = |number: usize| format!("{number:8000}\n").into_bytes();
        game.set_write_timeout(Some(Duration::from_secs(60))).unwrap();
        (0..2000).for_each(|number| game.write_all(&line(number)).unwrap());
        game.write_all(b"half").unwrap();
        drop(game);
        assert!((0..2000).all(|number| reader.next(UNTIL_DONE).unwrap() == line(number)));
        assert_eq!(reader.number(), 2000);
        assert!(matches!(reader.next(UNTIL_DONE), Err(NoLine::CutShort)));
    }
}
