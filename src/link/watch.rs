//! A preset file, read again whenever it changes.

use crate::{FileError, Preset};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, SystemTime};

/// Polling needs no dependency, and works on network drives too.
const LOOK_EVERY: Duration = Duration::from_millis(100);

pub(super) struct Watch {
    pub versions: Receiver<Result<Preset, FileError>>,
    _alive: Arc<()>,
}

fn stamps(files: &[PathBuf]) -> Vec<Option<(SystemTime, u64)>> {
    let stamp = |file: &PathBuf| file.metadata().ok().and_then(|own| Some((own.modified().ok()?, own.len())));
    files.iter().map(stamp).collect()
}

impl Watch {
    /// The first version is ready on return, so that a game's first frame has its values.
    pub fn new(path: PathBuf) -> Self {
        let ((sender, versions), alive) = (sync_channel(1), Arc::new(()));
        let (owner, mut files) = (Arc::downgrade(&alive), vec![path.clone()]);
        let mut read = move || {
            // Stamped before the reading, so that a save during it is not missed.
            let (mut stamped, version) = (stamps(&files), Preset::load(&path));
            if let Ok(preset) = &version
                && preset.linked != files[1..]
            {
                files.splice(1.., preset.linked.iter().cloned());
                stamped.splice(1.., stamps(&files[1..]));
            }
            let _ = sender.send(version);
            (files.clone(), stamped)
        };
        let (mut files, mut stamped) = read();
        std::thread::spawn(move || {
            let mut last = stamped.clone();
            while owner.strong_count() > 0 {
                std::thread::sleep(LOOK_EVERY);
                let before = std::mem::replace(&mut last, stamps(&files));
                // Editors save in several steps, so a change must hold still for one look.
                if last != stamped && last == before {
                    (files, stamped) = read();
                }
            }
        });
        Self { versions, _alive: alive }
    }
}
