//! Ctrl-C and SIGTERM.

use crate::job::{Progress, lock};
use std::sync::{Arc, Mutex, Weak};

/// The work that the next Ctrl-C cancels, in place of ending the program.
static CANCELLABLE: Mutex<Weak<Progress>> = Mutex::new(Weak::new());

/// Has the next Ctrl-C cancel this work, while it goes on. A second one ends the program.
pub(crate) fn cancel_on_signal(progress: &Arc<Progress>) {
    *lock(&CANCELLABLE) = Arc::downgrade(progress);
}

/// Cancels the work in hand, and says whether there was any.
fn cancel_work() -> bool {
    let work = std::mem::take(&mut *lock(&CANCELLABLE));
    work.upgrade().inspect(|progress| progress.cancel()).is_some()
}

/// Makes Ctrl-C and SIGTERM clean up before they end the program.
#[cfg(unix)]
pub(crate) fn handle_signals() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    // With no handler a signal ends the program at once, and the next start cleans up.
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            if signal == SIGTERM || !cancel_work() {
                super::finish();
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        }
    });
}

/// Makes Ctrl-C clean up before it ends the program.
#[cfg(not(unix))]
pub(crate) fn handle_signals() {
    const INTERRUPTED: i32 = 130;
    // With no handler Ctrl-C ends the program at once, and the next start cleans up.
    let _ = ctrlc::set_handler(|| {
        if !cancel_work() {
            super::finish();
            std::process::exit(INTERRUPTED);
        }
    });
}
