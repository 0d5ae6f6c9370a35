//! What only Windows has: files that are held open, and programs with and without a console.

use super::Folder;
use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::process::Stdio;

/// Opens a file as a spreadsheet or a virus scanner does: others may only read it.
fn hold(folder: &Folder, name: &str) -> File {
    const FILE_SHARE_READ: u32 = 1;
    File::options().read(true).share_mode(FILE_SHARE_READ).open(folder.path(name)).unwrap()
}

fn names_in(folder: &Folder) -> Vec<std::ffi::OsString> {
    folder.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect()
}

#[test]
fn a_file_that_stays_held_is_read_and_is_refused_for_writing_with_no_litter() {
    let folder = Folder::new();
    folder.ok("run carry-wall --csv wall.csv");
    std::fs::create_dir_all(folder.path("data")).unwrap();
    let _held = [hold(&folder, "heavy.ron"), hold(&folder, "wall.csv"), hold(&folder, "Engine.ini")];
    let before = (folder.read("heavy.ron"), folder.read("Engine.ini"), names_in(&folder));
    folder.ok("run carry-wall --preset heavy.ron");
    for (line, file) in [
        ("set heavy.ron WallBounce=0.25", "heavy.ron"),
        ("run carry-wall --csv wall.csv", "wall.csv"),
        ("sweep carry-wall --vary WallBounce=0,1 --out wall.csv", "wall.csv"),
        ("export default --set WobbleHz=2 --to unreal-ini --into Engine.ini", "Engine.ini"),
    ] {
        let output = folder.run(line);
        assert!(output.status == 2 && output.err.contains(file), "{line}: {}", output.err);
        assert!(output.err.contains("another program has it open"), "{line}: {}", output.err);
    }
    assert_eq!((folder.read("heavy.ron"), folder.read("Engine.ini"), names_in(&folder)), before);
}

#[test]
fn a_file_that_is_held_for_a_moment_is_saved_once_it_is_free() {
    let folder = Folder::new();
    let held = hold(&folder, "heavy.ron");
    let mut set = folder.command("set heavy.ron WallBounce=0.125").stdout(Stdio::null()).spawn().unwrap();
    let has_draft = || names_in(&folder).iter().any(|name| name.to_string_lossy().starts_with(".tmp"));
    while !has_draft() && set.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    std::thread::sleep(std::time::Duration::from_millis(50));
    drop(held);
    assert!(set.wait().unwrap().success() && folder.read("heavy.ron").contains("0.125"));
}

#[test]
fn a_game_is_started_by_a_batch_file_that_is_named_without_its_ending() {
    let folder = Folder::new();
    folder.write("play.cmd", "@echo the batch file ran\r\n");
    folder.write("game.ron", r#"Scene(version: 2, duration_sec: 1, actor: Game(command: ["./play"]))"#);
    folder.refuses("run game.ron --trust", &["the batch file ran"]);
}

#[cfg(feature = "gui")]
#[test]
fn the_editors_program_asks_for_no_console_and_still_prints_and_the_command_lines_asks_for_one() {
    // The PE header's field, which is 2 for a program with windows and 3 for one with a console.
    let subsystem = |program: &str| {
        let bytes = std::fs::read(program).unwrap();
        bytes[u32::from_le_bytes(bytes[0x3c..0x40].try_into().unwrap()) as usize + 92]
    };
    let editor = env!("CARGO_BIN_EXE_feelbench-editor");
    assert_eq!([subsystem(editor), subsystem(env!("CARGO_BIN_EXE_feelbench"))], [2, 3]);
    let output = std::process::Command::new(editor).arg("--version").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(env!("CARGO_PKG_VERSION")));
}
