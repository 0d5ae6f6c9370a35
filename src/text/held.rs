//! Files that another program holds open, which Windows lets nobody replace.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

/// A virus scanner or an indexer lets go of a file within this time. A spreadsheet does not.
const PATIENCE: Duration = Duration::from_secs(1);

const ERROR_ACCESS_DENIED: i32 = 5;
const ERROR_SHARING_VIOLATION: i32 = 32;

/// Does something to a file, and tries again for a moment while another program holds it.
pub(crate) fn when_free<T>(mut work: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let may_be_held = |error: &io::Error| {
        cfg!(windows) && matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
    };
    let start = Instant::now();
    loop {
        match work() {
            Err(error) if may_be_held(&error) && start.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(5));
            }
            Err(error) if may_be_held(&error) => {
                return Err(io::Error::new(
                    io::ErrorKind::PermissionDenied,
                    "another program has it open, or it is protected",
                ));
            }
            result => return result,
        }
    }
}

/// Gives a file another's name, in one step, and so replaces that.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    when_free(|| std::fs::rename(from, to))
}
