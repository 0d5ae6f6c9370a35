use super::*;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Two files that exist, in two folders, and one that does not yet.
struct Files {
    folder: tempfile::TempDir,
    edits: Vec<FileEdit>,
}

const NAMES: [&str; 3] = ["game/player.gd", "game/new.ini", "feel/a.cvars.ron"];

impl Files {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let edit = |name: &str| {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            if !name.contains("new") {
                fs::write(&path, "old").unwrap();
            }
            let mut edit = FileEdit::open(&path).unwrap();
            edit.new_text = format!("new {name}");
            edit
        };
        Self { edits: NAMES.map(edit).into(), folder }
    }

    fn own(&self) -> PathBuf {
        self.folder.path().join("own")
    }

    fn commit(&self, watcher: Watcher) -> Result<(), String> {
        commit_watched(&self.edits.iter().collect::<Vec<_>>(), Some(&self.own()), watcher)
    }

    /// Every file that there is, with its text.
    fn all(&self) -> BTreeMap<String, String> {
        let files =
            walkdir::WalkDir::new(&self.folder).into_iter().flatten().filter(|entry| entry.path().is_file());
        let entry = |file: walkdir::DirEntry| {
            let name = file.path().strip_prefix(&self.folder).unwrap().to_string_lossy().replace('\\', "/");
            (name, fs::read_to_string(file.path()).unwrap())
        };
        files.map(entry).collect()
    }

    /// Stops dead at a step, as a kill does, and leaves the lock files that one would.
    fn kill_at(&self, fatal: Step) {
        let mut watcher = |step| if step == fatal { std::panic::resume_unwind(Box::new(())) } else { Ok(()) };
        assert!(
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.commit(&mut watcher))).is_err()
        );
        if fatal != Step::WriteJournal {
            fs::write(self.folder.path().join("game/.player.gd.lock"), "").unwrap();
        }
    }
}

fn written() -> BTreeMap<String, String> {
    NAMES.map(|name| (name.to_owned(), format!("new {name}"))).into()
}

fn every_step() -> Vec<Step> {
    let (files, mut steps) = (Files::new(), Vec::new());
    let mut watcher = |step| {
        steps.push(step);
        Ok(())
    };
    files.commit(&mut watcher).unwrap();
    assert_eq!((files.all(), steps.len()), (written(), 3 * NAMES.len() + 3));
    steps
}

#[test]
fn a_failure_at_any_step_leaves_every_file_as_it_was() {
    for failing in every_step().into_iter().filter(|step| *step != Step::Tidy) {
        let files = Files::new();
        let before = files.all();
        let result = files.commit(&mut |step| {
            if step == failing { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
        });
        assert!(result.unwrap_err().starts_with("nothing was written"), "{failing:?}");
        assert_eq!(files.all(), before, "{failing:?}");
    }
}

#[test]
fn after_a_kill_at_any_step_the_next_start_leaves_all_or_nothing() {
    for fatal in every_step() {
        let files = Files::new();
        let before = files.all();
        files.kill_at(fatal);
        let told = recover(&files.own());
        assert_eq!(files.all(), if fatal == Step::Tidy { written() } else { before }, "{fatal:?}");
        assert_eq!(told.len(), usize::from(!matches!(fatal, Step::WriteJournal | Step::Tidy)), "{fatal:?}");
    }
}

#[test]
fn an_edit_that_is_made_after_a_kill_outlives_the_undoing() {
    let files = Files::new();
    files.kill_at(Step::MarkDone);
    fs::write(&files.edits[0].path, "edited elsewhere").unwrap();
    recover(&files.own());
    let expected = [(NAMES[0], "edited elsewhere"), (NAMES[2], "old")];
    assert_eq!(files.all(), expected.map(|(name, text)| (name.into(), text.into())).into());
}

#[test]
fn a_start_leaves_alone_a_write_that_is_still_going_on() {
    let files = Files::new();
    let mut watcher = |_| {
        assert_eq!(recover(&files.own()), [""; 0]);
        Ok(())
    };
    files.commit(&mut watcher).unwrap();
    assert_eq!(files.all(), written());
}

#[test]
fn a_file_that_has_changed_or_is_read_only_stops_them_all() {
    let files = Files::new();
    fs::write(&files.edits[2].path, "theirs").unwrap();
    let before = files.all();
    assert!(files.commit(&mut |_| Ok(())).unwrap_err().contains("has changed"));
    assert_eq!(files.all(), before);

    let files = Files::new();
    let mut permissions = files.edits[0].path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&files.edits[0].path, permissions).unwrap();
    let before = files.all();
    assert!(files.commit(&mut |_| Ok(())).unwrap_err().contains("read-only"));
    assert_eq!(files.all(), before);
}

#[test]
fn version_1_of_a_journal_is_still_undone() {
    let files = Files::new();
    let (before, script) = (files.all(), &files.edits[0].path);
    let text = include_str!("../../../tests/fixtures/v1/write.open")
        .replace("\"player.gd\"", &format!("{script:?}"));
    fs::create_dir_all(journal::folder_in(&files.own())).unwrap();
    fs::write(journal::folder_in(&files.own()).join("write.open"), text).unwrap();
    fs::rename(script, script.with_file_name(".player.gd.feelbench-old")).unwrap();
    fs::write(script, "new").unwrap();
    recover(&files.own());
    assert_eq!(files.all(), before);
}
