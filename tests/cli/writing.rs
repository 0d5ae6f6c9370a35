//! No command loses a file or an edit.

use super::Folder;
use std::process::Stdio;

const SOLVE: &str = "solve carry-wall --vary WobbleDecay=1:20 --target wobble_settle_sec=0.4 --force";

#[test]
fn no_command_writes_over_what_it_read() {
    let folder = Folder::new();
    std::fs::hard_link(folder.path("heavy.ron"), folder.path("hard.csv")).unwrap();
    let preset_files = ["my-game.ron", "./heavy.ron", "my-game.cvars.ron", "hard.csv"];
    let scene_files = ["level.scene.ron", "level.gltf"];
    for (line, targets) in [
        ("run level.scene.ron --preset my-game.ron --csv", [&preset_files[..], &scene_files].concat()),
        (
            "sweep level.scene.ron --preset my-game.ron --vary WallBounce=0,1 --out",
            [&preset_files[..], &scene_files].concat(),
        ),
        ("link --listen 0 --wait 1 --preset my-game.ron --csv", preset_files.into()),
        ("export my-game.ron --to unity-json --force --into", preset_files.into()),
        (&format!("{SOLVE} --preset my-game.ron --out"), preset_files[1..].into()),
        (&format!("{} --out", SOLVE.replace("carry-wall", "wall.scene.ron")), vec!["wall.scene.ron"]),
        ("import Engine.ini --force --out", vec!["Engine.ini"]),
        ("import . --force --out", vec!["Engine.ini", "Grab.cpp"]),
    ] {
        for target in targets {
            let before = folder.read(target);
            folder.refuses(&format!("{line} {target}"), &[target, "left alone"]);
            assert_eq!(folder.read(target), before, "{line} {target}");
        }
    }
}

#[test]
fn solving_may_edit_the_preset_that_it_started_from() {
    let folder = Folder::new();
    folder.ok(&format!("{SOLVE} --preset my-game.ron --out ./my-game.ron"));
    let text = folder.read("my-game.ron");
    assert!(text.contains("WobbleDecay") && text.contains("\"My game\""), "{text}");
}

#[test]
fn edits_made_at_once_all_land() {
    let folder = Folder::new();
    let names = ["WallBounce", "WobbleHz", "Padding", "SameFaceDot", "StepMargin", "DamageCooldown"];
    for round in 1..=3 {
        folder.write("p.ron", "Preset(version: 1, values: {})");
        let start = |name| {
            folder.command(&format!("set p.ron {name}=0.{round}")).stdout(Stdio::null()).spawn().unwrap()
        };
        assert!(names.map(start).iter_mut().all(|child| child.wait().unwrap().success()));
        assert_eq!(folder.read("p.ron").matches(&format!(": 0.{round}")).count(), names.len());
    }
    assert!(!folder.path(".p.ron.lock").exists());
}

#[test]
fn an_export_is_written_though_nobody_reads_its_warnings() {
    let (folder, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
    drop(reader);
    let mut command = folder.command("export default --set WobbleHz=2 --to unreal-ini --into Engine.ini");
    assert!(command.stderr(writer).stdout(Stdio::null()).status().unwrap().success());
    assert!(folder.read("Engine.ini").contains("Carry.WobbleHz=2.0"));
}

#[cfg(unix)]
#[test]
fn a_linked_file_finds_what_it_names_and_stays_a_link() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("links")).unwrap();
    for name in ["my-game.ron", "level.scene.ron"] {
        std::os::unix::fs::symlink(folder.path(name), folder.path("links").join(name)).unwrap();
    }
    folder.ok("set links/my-game.ron Jump.Height=99");
    assert!(folder.path("links/my-game.ron").is_symlink() && folder.read("my-game.ron").contains("99.0"));
    folder.ok("run links/level.scene.ron --preset my-game.ron");
    folder.refuses("run carry-wall --preset my-game.ron --csv links/my-game.ron", &["left alone"]);
}

#[cfg(unix)]
#[test]
fn a_sweep_refuses_a_pipe_and_leaves_only_whole_rows_on_a_full_disk() {
    let (folder, sweep) =
        (Folder::new(), "sweep carry-wall --threads 1 --hz 30 --vary WallBounce=0:1:200 --out");
    let shell = |script: &str| {
        let mut command = std::process::Command::new("sh");
        command
            .args(["-c", script, env!("CARGO_BIN_EXE_feelbench")])
            .current_dir(folder.path(""))
            .output()
            .unwrap()
    };
    // A limit on the file's size fails a write part of the way through, as a full disk does.
    let output = shell(&format!("mkfifo pipe.csv; trap '' XFSZ; ulimit -f 13; \"$0\" {sweep} full.csv"));
    let table = folder.read("full.csv");
    let cells: std::collections::HashSet<_> = table.lines().map(|row| row.split(',').count()).collect();
    assert_eq!((output.status.code(), cells.len(), table.ends_with('\n')), (Some(2), 1, true));
    folder.refuses(&format!("{sweep} pipe.csv"), &["not a file"]);
}
