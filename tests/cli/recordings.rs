use super::Folder;
use serde_json::json;

#[test]
fn a_recording_reports_what_its_scene_did_with_no_other_file_at_hand() {
    for scene in ["metrics.scene.ron", "level.scene.ron", "drive-stuck"] {
        let (here, there) = (Folder::new(), Folder(tempfile::tempdir().unwrap()));
        let flags = format!("{scene} --preset my-game.ron --hz 30");
        let played = here.json(&format!("run {flags} --record a.fbrun --csv a.csv"));
        std::fs::copy(here.path("a.fbrun"), there.path("no-ending")).unwrap();
        assert_eq!(there.json("run no-ending --csv a.csv"), played, "{scene}");
        assert_eq!(there.read("a.csv"), here.read("a.csv"));
        let [stored, fresh] =
            [there.run("check no-ending --json"), here.run(&format!("check {flags} --json"))];
        let checks = |text: &str| text.parse::<serde_json::Value>().unwrap()["checks"].take();
        assert_eq!((stored.status, checks(&stored.out)), (fresh.status, checks(&fresh.out)));
        let facts = there.json("inspect no-ending");
        assert_eq!((&facts["kind"], &facts["hash"]), (&json!("recording"), &played["hash"]));
    }
}

#[test]
fn two_recordings_differ_as_their_presets_do_in_the_scene() {
    let folder = Folder::new();
    for preset in ["default", "bouncy"] {
        folder.ok(&format!("run carry-wall --preset {preset} --record {preset}.fbrun"));
    }
    let recorded = folder.json("diff default.fbrun bouncy.fbrun");
    assert_eq!(recorded, folder.json("diff default bouncy --scene carry-wall"));
    assert!(recorded["first_different_tick"].is_u64());
    assert!(folder.ok("diff wall.fbrun wall.fbrun").contains("the same on every tick"));
}

#[test]
fn what_a_recording_cannot_do_is_refused_with_the_reason() {
    let folder = Folder::new();
    folder.write("cut.fbrun", &std::fs::read(folder.path("wall.fbrun")).unwrap()[..500]);
    for command in ["run", "check", "inspect", "diff wall.fbrun"] {
        folder.refuses(&format!("{command} cut.fbrun"), &["cut.fbrun", "cut short"]);
    }
    for line in [
        "run wall.fbrun --set WallBounce=1",
        "check wall.fbrun --hz 30",
        "diff wall.fbrun heavy",
        "rates wall.fbrun",
    ] {
        folder.refuses(line, &["recording"]);
    }
}

#[test]
fn recording_never_replaces_an_input_or_a_file_of_another_kind() {
    let folder = Folder::new();
    let before = ["heavy.ron", "wall.fbrun"].map(|name| std::fs::read(folder.path(name)).unwrap());
    folder.refuses("run carry-wall --record heavy.ron", &["heavy.ron", "not a recording"]);
    folder.refuses("run wall.fbrun --record wall.fbrun", &["wall.fbrun"]);
    folder.refuses("run wall.fbrun --csv wall.fbrun", &["wall.fbrun"]);
    folder.refuses("run carry-wall --record a.fbrun --csv ./a.fbrun", &["the same file"]);
    assert_eq!(["heavy.ron", "wall.fbrun"].map(|name| std::fs::read(folder.path(name)).unwrap()), before);
}
