//! Paths and files as they are on a designer's computer. Every [`Folder`] has a space and Korean in its name.

use super::Folder;

const PRESET: &str =
    "Preset(\r\n    version: 2,\r\n    values: {\r\n        \"Carry.WallBounce\": 0.5,\r\n    },\r\n)\r\n";

#[test]
fn a_preset_with_crlf_is_edited_by_its_whole_path_and_keeps_its_line_ends() {
    let folder = Folder::new();
    folder.write("새 폴더/무거운 상자.ron", PRESET);
    let mut set = folder.command("set");
    set.arg(folder.path("새 폴더").join("무거운 상자.ron")).args(["WallBounce=0.25", "WobbleHz=2"]);
    assert!(set.output().unwrap().status.success());
    let text = folder.read("새 폴더/무거운 상자.ron");
    assert!(text.contains("0.25") && text.contains("WobbleHz"), "{text}");
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count(), "{text:?}");
}

#[test]
fn a_scene_with_crlf_plays_as_it_does_with_lf() {
    let folder = Folder::new();
    folder.write("crlf.scene.ron", folder.read("level.scene.ron").replace('\n', "\r\n"));
    assert_eq!(folder.json("run crlf.scene.ron")["hash"], folder.json("run level.scene.ron")["hash"]);
}

#[test]
fn a_read_only_preset_is_read_and_is_not_written() {
    let folder = Folder::new();
    folder.write("locked.ron", PRESET);
    let mut permissions = folder.path("locked.ron").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("locked.ron"), permissions).unwrap();
    folder.ok("run carry-wall --preset locked.ron");
    folder.refuses("set locked.ron WallBounce=0.25", &["locked.ron", "read-only"]);
    assert_eq!(folder.read("locked.ron"), PRESET);
}

#[test]
fn a_project_imported_by_its_whole_path_is_named_so_that_another_computer_finds_it() {
    let folder = Folder::new();
    folder.copy_in("examples/godot", "게임 하나");
    let mut import = folder.command("import --out feel.ron");
    assert!(import.arg(folder.path("게임 하나")).output().unwrap().status.success());
    let files = folder.read("feel.ron") + &folder.read("feel.cvars.ron");
    assert!(
        files.contains("\"게임 하나\"") && !files.contains("내 게임") && !files.contains('\\'),
        "{files}"
    );
}
