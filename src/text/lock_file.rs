//! A lock that tells other processes that its owner is still at work.

use std::fs::File;

/// A file that is there to be locked. Dropping it frees the lock at once.
pub(crate) struct LockFile(File);

impl From<File> for LockFile {
    fn from(file: File) -> Self {
        Self(file)
    }
}

impl LockFile {
    /// Takes the lock unless another owner has it, and returns whether it did.
    pub fn try_lock(&self) -> bool {
        self.0.try_lock().is_ok()
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        // Closing is not enough on Unix: a program that is just being started shares our open files.
        let _ = self.0.unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::process::Command;

    #[test]
    fn a_lock_is_free_once_dropped_though_programs_are_being_started() {
        let folder = tempfile::tempdir().unwrap();
        let open = || LockFile::from(File::create(folder.path().join("lock")).unwrap());
        std::thread::scope(|scope| {
            let starter = scope.spawn(|| {
                for _ in 0..30 {
                    Command::new(std::env::current_exe().unwrap()).arg("--help").output().unwrap();
                }
            });
            while !starter.is_finished() {
                let owner = open();
                assert!(owner.try_lock());
                assert!(!open().try_lock());
            }
        });
    }
}
