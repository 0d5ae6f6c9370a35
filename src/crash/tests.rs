use super::*;
use std::io::BufRead;
use std::process::{Child, Command, Stdio};

/// Starts the test below as a stand-in for an editor, and waits until it is open. It ends when its input does.
fn start_editor(folder: &Path, ending: &str) -> Child {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "--nocapture", "crash::tests::a_folder_with_no_marks_has_no_crash"]);
    command.env("CRASH_FOLDER", folder).env("CRASH_ENDING", ending);
    let mut editor =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = io::BufReader::new(editor.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().ends_with("it is open")));
    editor
}

#[test]
fn a_folder_with_no_marks_has_no_crash() {
    if let Some(folder) = std::env::var_os("CRASH_FOLDER").map(PathBuf::from) {
        report_panics(&folder);
        note("Graphics: a pencil");
        mark_editor_open(&folder).unwrap();
        let is_to_panic = std::env::var("CRASH_ENDING").unwrap() == "panic";
        if is_to_panic {
            std::thread::spawn(|| panic!("a job that the editor survives")).join().unwrap_err();
        } else {
            mark_editor_settled();
        }
        println!("it is open");
        io::stdin().read_line(&mut String::new()).unwrap();
        assert!(!is_to_panic, "the box fell through the floor");
        crate::cleanup::finish();
        std::process::exit(0);
    }
    assert_eq!(unreported_crash(tempfile::tempdir().unwrap().path()), None);
}

#[test]
fn a_panic_leaves_a_report_with_its_place_and_the_next_editor_is_told_once() {
    let folder = tempfile::tempdir().unwrap();
    let output = start_editor(folder.path(), "panic").wait_with_output().unwrap();
    let crash = unreported_crash(folder.path()).unwrap();
    let report = fs::read_to_string(&crash.report).unwrap();
    assert!(crash.is_at_start);
    for part in [env!("CARGO_PKG_VERSION"), OS, "a pencil", "the box fell through the floor", "tests.rs"] {
        assert!(report.contains(part), "{part} is not in {report}");
    }
    assert!(String::from_utf8_lossy(&output.stderr).contains(&*crash.report.to_string_lossy()));
    assert_eq!(unreported_crash(folder.path()), None);
}

#[test]
fn an_editor_that_is_open_or_was_closed_is_no_crash_and_one_that_was_killed_is() {
    let folder = tempfile::tempdir().unwrap();
    assert!(start_editor(folder.path(), "close").wait().unwrap().success());
    let mut editor = start_editor(folder.path(), "close");
    assert_eq!(unreported_crash(folder.path()), None);
    editor.kill().unwrap();
    editor.wait().unwrap();
    let crash = unreported_crash(folder.path()).unwrap();
    let report = fs::read_to_string(&crash.report).unwrap();
    assert!(
        !crash.is_at_start && report.contains("a pencil") && report.contains("without closing"),
        "{report}"
    );
}

#[test]
fn only_the_newest_reports_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = |number: usize| folder.path().join(format!("crash-{number:02}.txt"));
    for number in 0..25 {
        add_to_report(&path(number), "").unwrap();
    }
    assert_eq!(files_in(folder.path(), REPORT_ENDING), (5..25).map(path).collect::<Vec<_>>());
}
