//! Recordings and variants in the window, and what the next session comes back to.

use super::*;
use eframe::{App, Storage};
use std::collections::BTreeMap;

#[test]
fn a_recording_shows_its_values_plots_reasons_and_checks() {
    let mut editor = Driver::open(&["arena", &fixture("wall.fbrun")]);
    editor.get_by_label_contains("Impact: new surface").click();
    editor.settle();
    for text in [
        "Carry.BounceSpin was 20",
        "Wobble lane",
        "Impact on wall at 400 cm/s",
        "peak_deg: 20 deg",
        "1 of 3 fail",
    ] {
        assert!(editor.shows(text), "{text}");
    }
    editor.key(Key::Num1);
    editor.until(|editor| editor.shows("Arena.RunSpeed value"));
}

#[test]
fn every_tab_shows_any_recording() {
    for name in ["wall.fbrun", "level.fbrun", "game.fbrun"] {
        let mut editor = Driver::open(&[&fixture(name)]);
        editor.key(Key::B);
        for key in [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num7, Key::Num8, Key::Num6] {
            editor.press(Modifiers::COMMAND, key);
        }
        assert!(editor.shows("The runs are the same on every tick"), "{name}");
    }
}

#[test]
fn one_table_holds_what_differs_among_an_item_a_recording_and_the_present() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.press(Modifiers::COMMAND, Key::Num6);
    editor.click("Add a variant");
    editor.click("Wardrobe");
    editor.click("Add a variant");
    editor.click("A preset, recording or log file…");
    editor.enter("Path", &fixture("wall.fbrun"));
    editor.until_shown("Carry.BounceSpin: 12 in A, 20 in B, 12 in Now");
    assert!(
        editor.shows("wobble_peak_deg: 12 in A, 20 in B, 12 in Now") && !editor.shows("WallBounce: 0.35 in")
    );
    editor.click("Align on");
    editor.click("Align: impact");
    assert!(editor.workspace().playback.ghosts().all(|ghost| ghost.occurrence == Some(0)));
}

#[derive(Default)]
struct Stored(BTreeMap<String, String>);

impl Storage for Stored {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.into(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}

/// The editor as it opens after these have been stored.
fn started_from(stored: Stored) -> Driver {
    let stored = &*Box::leak(Box::new(stored));
    let mut editor = Driver(builder().build_eframe(|creation| {
        creation.storage = Some(stored);
        Editor::new(creation, Platform::Offscreen, &[])
    }));
    editor.settle();
    editor
}

fn restarted(mut editor: Driver) -> Driver {
    let mut stored = Stored::default();
    editor.0.state_mut().save(&mut stored);
    started_from(stored)
}

#[test]
fn a_session_after_a_new_preset_opens_its_scene_with_no_error() {
    let mut editor = Driver::open(&["carry-stairs"]);
    editor.press(Modifiers::COMMAND, Key::N);
    // The last release stored the preset's name, which leads nowhere.
    let old = r#"(scene: Some(BuiltIn("carry-stairs")), preset: Some(BuiltIn("untitled")))"#;
    for next in [restarted(editor), started_from(Stored([("editor".into(), old.into())].into()))] {
        assert!(next.workspace().document.scene.title() == "carry-stairs" && !next.shows("unknown"));
    }
}

#[test]
fn a_session_returns_to_the_recording_that_was_on_show() {
    restarted(Driver::open(&[&fixture("game.fbrun")])).until_shown("apex_cm: 40 cm");
}
