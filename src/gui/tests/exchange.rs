use super::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1");

#[test]
fn an_ini_is_imported_tuned_and_written_back() {
    let folder = tempfile::tempdir().unwrap();
    let ini = folder.path().join("DefaultScalability.ini");
    let text = "[Shadows@0]\nr.Far=1.5\n[Shadows@1]\nr.Far=2.5\n";
    std::fs::write(&ini, text).unwrap();
    let mut editor = Driver::open(&[ini.to_str().unwrap()]);
    editor.click("Shadows@1");
    editor.enter("Path", folder.path().join("game").to_str().unwrap());
    assert!(editor.shows("new r.Far = 2.5"));
    editor.click("Close");
    editor.enter("Search CVars", "r.far");
    editor.enter("r.Far value", "4");
    editor.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::I);
    assert!(editor.shows("4 - r.Far=2.5") && editor.shows("4 + r.Far=4.0"));
    // A change that the user was not shown is shown before anything is written.
    let text = format!("; theirs\n{text}");
    std::fs::write(&ini, &text).unwrap();
    editor.click("Write");
    assert!(editor.shows("5 + r.Far=4.0") && std::fs::read_to_string(&ini).unwrap() == text);
    editor.click("Write");
    assert_eq!(std::fs::read_to_string(ini).unwrap(), text.replace("2.5", "4.0"));
}

#[test]
fn a_level_is_walked_and_saved_as_a_scene_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let level = folder.path().join("level.gltf");
    std::fs::copy(format!("{FIXTURES}/level.gltf"), &level).unwrap();
    let mut editor = Driver::open(&[level.to_str().unwrap()]);
    editor.hold(Key::W, 20);
    assert!(
        editor.metric("end_z_cm").abs() < 0.01
            && editor.workspace().playback.run().series("speed_cm_s")[15] > 300.0
    );
    editor.press(Modifiers::COMMAND, Key::E);
    editor.click("Save file");
    assert!(
        std::fs::read_to_string(folder.path().join("level.scene.ron"))
            .unwrap()
            .contains("path: \"level.gltf\"")
    );
    assert!(std::fs::read_to_string(level).unwrap().contains("asset"));
}

#[test]
fn a_presets_own_cvars_are_brought_into_view_and_stay_there() {
    let folder = tempfile::tempdir().unwrap();
    let cvars: String = (0..80).map(|n| format!("(name: \"z.Own{n}\", default: 1.0),")).collect();
    std::fs::write(folder.path().join("own.ron"), format!("Schema(version: 1, cvars: [{cvars}])")).unwrap();
    let mut editor = Driver::open_with(builder().with_size(vec2(1280.0, 720.0)), &["carry-wall"]);
    editor.press(Modifiers::COMMAND, Key::O);
    editor.enter("Path", folder.path().join("own.ron").to_str().unwrap());
    for _ in 0..20 {
        editor.settle();
    }
    assert!(editor.shows("z.Own15 row") && !editor.shows("Carry.MaxRise row"));
}

#[test]
fn an_imported_value_of_another_mechanic_is_unfolded_and_in_view() {
    let folder = tempfile::tempdir().unwrap();
    let ini = folder.path().join("ConsoleVariables.ini");
    std::fs::write(&ini, "[Startup]\nParkour.MaxHeight=180\n").unwrap();
    let mut editor = Driver::open(&[ini.to_str().unwrap()]);
    editor.enter("Path", folder.path().join("game").to_str().unwrap());
    editor.click("Close");
    editor.0.run_steps(60);
    assert!(editor.shows("Parkour.MaxHeight value"));
}
