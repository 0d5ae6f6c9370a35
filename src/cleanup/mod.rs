//! Leaving nothing behind when the program ends, however it ends.
//!
//! Whatever must not outlive us is registered as a [`Leftover`]. [`finish`] removes them all, and is
//! called at the end of `main` and on Ctrl-C or SIGTERM. After a kill, the next start clears the folders.

mod scratch;
mod signals;

pub(crate) use scratch::{Scratch, clear_abandoned_scratch};
pub(crate) use signals::{cancel_on_signal, handle_signals};

use crate::job::lock;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};

type Removal = Box<dyn FnOnce() + Send>;

static LEFTOVERS: Mutex<BTreeMap<u64, Removal>> = Mutex::new(BTreeMap::new());
static NEXT_ID: AtomicU64 = AtomicU64::new(0);
/// Is held for reading by work that makes files or processes, and for writing by the end of the program.
static GATE: RwLock<()> = RwLock::new(());

/// Keeps the program from ending until the result is dropped. Once it is ending, this never returns.
///
/// A thread must not ask twice at once.
pub(crate) fn delay_exit() -> RwLockReadGuard<'static, ()> {
    GATE.read().unwrap_or_else(PoisonError::into_inner)
}

/// Something that is removed when this is dropped, or when the program ends.
#[derive(Debug)]
pub(crate) struct Leftover(u64);

impl Leftover {
    /// The caller holds [`delay_exit`] from before it made the thing.
    pub fn removed_by(removal: impl FnOnce() + Send + 'static) -> Self {
        let id = NEXT_ID.fetch_add(1, Relaxed);
        lock(&LEFTOVERS).insert(id, Box::new(removal));
        Self(id)
    }
}

impl Drop for Leftover {
    fn drop(&mut self) {
        let _delay = delay_exit();
        let removal = lock(&LEFTOVERS).remove(&self.0);
        if let Some(removal) = removal {
            removal();
        }
    }
}

/// Removes every leftover, and lets no new one be made. The program must end after this.
pub(crate) fn finish() {
    let gate = GATE.write().unwrap_or_else(PoisonError::into_inner);
    let leftovers = std::mem::take(&mut *lock(&LEFTOVERS));
    // Newest first, so that a game has ended before its folder is removed.
    for removal in leftovers.into_values().rev() {
        removal();
    }
    std::mem::forget(gate);
}
