//! A preset file, read again whenever it changes.

use crate::{FileError, Preset};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::time::{Duration, SystemTime};

/// Polling needs no dependency, and works on network drives too.
const LOOK_EVERY: Duration = Duration::from_millis(100);

/// A preset that fails to load has not told us which files it names, so it is simply tried again.
const RETRY_EVERY_LOOKS: u32 = 10;

type Version = Result<Preset, FileError>;
type Stamps = Vec<Option<(SystemTime, u64)>>;

pub(super) struct Watch {
    /// Never locked: it only lets a game share its `Link` between threads.
    versions: Mutex<Receiver<Version>>,
    _alive: Sender<()>,
}

struct Reader {
    /// The preset first.
    files: Vec<PathBuf>,
    read_at: Stamps,
    error: Option<FileError>,
    versions: SyncSender<Version>,
}

impl Reader {
    fn stamps(&self) -> Stamps {
        let stamp =
            |file: &PathBuf| file.metadata().ok().and_then(|own| Some((own.modified().ok()?, own.len())));
        self.files.iter().map(stamp).collect()
    }

    fn read(&mut self) {
        // Stamped first, so that a save during the reading is not missed.
        self.read_at = self.stamps();
        let version = Preset::load(&self.files[0]);
        if let Ok(preset) = &version {
            self.files.splice(1.., preset.linked.iter().cloned());
            self.read_at.extend(self.stamps().into_iter().skip(self.read_at.len()));
        }
        let error = version.as_ref().err().cloned();
        if std::mem::replace(&mut self.error, error) != self.error || version.is_ok() {
            let _ = self.versions.send(version);
        }
    }
}

impl Watch {
    /// The first version is ready on return, so that a game's first frame has its values.
    pub fn new(path: PathBuf) -> Self {
        let ((sender, versions), (alive, stopped)) = (sync_channel(1), channel());
        let mut reader = Reader { files: vec![path], read_at: Vec::new(), error: None, versions: sender };
        reader.read();
        std::thread::spawn(move || {
            let (mut last, mut looks) = (reader.stamps(), 0);
            while stopped.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
                looks = (looks + 1) % RETRY_EVERY_LOOKS;
                // Editors save in several steps, so a change must hold still for one look.
                let is_still = std::mem::replace(&mut last, reader.stamps()) == last;
                if is_still && (last != reader.read_at || reader.error.is_some() && looks == 0) {
                    reader.read();
                }
            }
        });
        Self { versions: versions.into(), _alive: alive }
    }

    pub fn take(&mut self) -> Option<Version> {
        self.versions.get_mut().ok()?.try_recv().ok()
    }
}
