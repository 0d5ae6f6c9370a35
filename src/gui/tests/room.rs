//! Building a room of one's own.

use super::*;

impl Driver {
    fn bodies(&self) -> &[crate::scene::Body] {
        &self.workspace().document.scene.edited.bodies
    }
}

#[test]
fn a_new_room_is_named_given_a_doorway_saved_and_checked_with_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Driver::open(&["carry-wall"]);
    editor.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::N);
    editor.enter("Scene name", "Hall");
    editor.enter("Scene description", "A \"tight\" door");
    editor.click("+ Doorway");
    assert!(editor.metric("end_x_cm") > 1000.0, "it walks through");
    editor.enter("Body opening width", "60");
    // The body is 68 cm wide, and the wall's face is at 150.
    assert!((100.0..150.0).contains(&editor.metric("end_x_cm")));
    editor.press(Modifiers::COMMAND, Key::Z);
    for label in [
        "Add an expectation",
        "item_health",
        "Add an expectation",
        "impacts",
        "Add an expectation",
        "end_x_cm",
    ] {
        editor.click(label);
    }
    let checks = &editor.workspace().document.scene.edited.expect;
    assert_eq!([&checks[0], &checks[1]].map(|check| check.bounds()), ["at least 52", "at most 0"]);

    let path = folder.path().join("hall.scene.ron");
    editor.click("Save scene");
    editor.enter("Path", path.to_str().unwrap());
    let saved = crate::run::tests::parse(&std::fs::read_to_string(&path).unwrap());
    assert_eq!((&*saved.name, &*saved.description), ("Hall", "A \"tight\" door"));
    for label in ["Choose a scene", "carry-wall"] {
        editor.click(label);
    }
    editor.until_shown("checks pass in 8 scenes");
    editor.enter("Console line", "WalkSpeed 350");
    editor.until_shown("Fails: hall.scene.ron: end_x_cm");
}

#[test]
fn several_bodies_are_selected_moved_in_steps_and_deleted_as_one() {
    let mut editor = Driver::open(&["carry-counter"]);
    for label in ["Scene", "Select shelf"] {
        editor.click(label);
    }
    for label in ["Select left leg", "Select right leg"] {
        editor.get_by_label(label).click_modifiers(Modifiers::SHIFT);
        editor.settle();
    }
    editor.press(Modifiers::SHIFT, Key::F);
    let handle = editor.get_by_label("Move along X").rect().center();
    editor.drag(handle, handle - vec2(47.0, 0.0));
    editor.release(handle - vec2(47.0, 0.0));
    let x_cm = editor.bodies()[1].at[0];
    assert!(
        x_cm < 450.0 && x_cm % 10.0 == 0.0 && editor.bodies()[1..].iter().all(|body| body.at[0] == x_cm),
        "{x_cm}"
    );

    editor.key(Key::O);
    let handle = editor.get_by_label("Resize +Z").rect().center();
    editor.drag(handle, handle - vec2(0.0, 40.0));
    editor.release(handle - vec2(0.0, 40.0));
    let shelf = &editor.bodies()[1];
    let height_cm = editor.bodies()[1].shape.size().z;
    assert!(height_cm > 6.0 && shelf.at[2] - height_cm / 2.0 == 53.0, "its underside stays");
    editor.key(Key::Delete);
    assert_eq!(editor.bodies().len(), 1);
    editor.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(editor.bodies().len(), 4);
}

#[test]
fn a_preset_keeps_its_name_description_and_item() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Driver::open(&["carry-wall", "heavy"]);
    for label in ["File", "Preset details…"] {
        editor.click(label);
    }
    editor.type_text("Removals");
    for label in ["Preset item", "Wardrobe"] {
        editor.click(label);
    }
    editor.click("Preset description");
    editor.press(Modifiers::COMMAND, Key::A);
    editor.type_text("For big things");
    editor.click("Keep it");
    let path = folder.path().join("mine.ron");
    editor.press(Modifiers::COMMAND, Key::S);
    editor.enter("Path", path.to_str().unwrap());

    let mut editor = Driver::open(&["carry-stairs", path.to_str().unwrap()]);
    let about = &editor.workspace().document.preset.about;
    assert_eq!([&*about.name, &*about.description], ["Removals", "For big things"]);
    assert_eq!(editor.metric("item_health"), 120.0, "the wardrobe's");
    for label in ["Choose a preset", "default"] {
        editor.click(label);
    }
    assert_eq!(editor.metric("item_health"), 52.0, "the scene's own again");
}

#[test]
fn the_scripts_checks_are_no_failures_of_play_by_hand() {
    let mut editor = Driver::open(&["carry-stairs"]);
    editor.hold(Key::S, 20);
    assert!(!editor.shows("Fails:"));
    editor.key(Key::Escape);
    assert!(!editor.shows("Fails:") && editor.shows("Differs: end_x_cm"));
    for label in ["Scene", "Add an expectation", "end_y_cm"] {
        editor.click(label);
    }
    editor.enter("Console line", "WalkSpeed 100");
    assert!(editor.shows("Fails: end_y_cm"), "that one was written for the take");
}

#[test]
fn a_typed_path_is_listed_and_completed() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Driver::open(&[]);
    std::fs::create_dir(folder.path().join("Présets")).unwrap();
    for name in ["slow.ron", "slower.ron", "other.ron"] {
        std::fs::write(folder.path().join("Présets").join(name), "Preset(version: 1)").unwrap();
    }
    editor.press(Modifiers::COMMAND, Key::O);
    editor.press(Modifiers::COMMAND, Key::A);
    editor.type_text(&format!("{}/pré", folder.path().display()));
    editor.key(Key::Tab);
    assert!(editor.shows("Entry other.ron"));
    editor.type_text("s");
    editor.key(Key::Tab);
    assert!(!editor.shows("Entry other.ron") && editor.shows("Entry slow.ron"));
    editor.type_text("e");
    for key in [Key::Tab, Key::Enter] {
        editor.key(key);
    }
    assert_eq!(editor.workspace().document.preset.title(), "slower.ron");
}
