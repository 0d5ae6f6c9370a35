//! Notes, pictures and clips.

use super::*;
use crate::record::Run;

impl Driver {
    fn write_note(&mut self, at_sec: f64, text: &str) {
        self.seek(at_sec);
        self.key(Key::N);
        self.type_text(text);
        self.key(Key::Enter);
    }

    fn save(&mut self, command: &str, path: &std::path::Path) {
        for label in ["File", command] {
            self.click(label);
        }
        self.until_shown("Path");
        self.enter("Path", path.to_str().unwrap());
    }

    fn notes(&self) -> Vec<(f64, &str)> {
        self.workspace().notes().iter().map(|note| (note.at_sec, &*note.text)).collect()
    }
}

#[test]
fn notes_stay_with_their_take_through_its_scene_file_and_its_recording() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Driver::open(&["carry-wall"]);
    let [take, first, second] = ["take.scene.ron", "a.fbrun", "b.fbrun"].map(|name| folder.path().join(name));
    editor.hold(Key::S, 70);
    editor.key(Key::Escape);
    editor.write_note(1.0, "too \"floaty\", é");
    editor.write_note(0.5, "fine");
    let written = [(0.5, "fine"), (1.0, "too \"floaty\", é")];
    editor.key(Key::Num1);
    assert!(editor.notes().is_empty(), "the script has its own");
    editor.key(Key::Num2);
    editor.save("Save take as…", &take);
    editor.save("Save recording as…", &first);
    assert_eq!(Driver::open(&[take.to_str().unwrap()]).notes(), written);

    let mut editor = Driver::open(&[first.to_str().unwrap()]);
    assert_eq!(editor.notes(), written);
    for label in ["Note: fine", "Remove it"] {
        editor.click(label);
    }
    editor.save("Save recording as…", &second);
    assert_eq!(Run::read(&second).unwrap().conditions.notes.len(), 1);
    editor.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(editor.notes(), written);

    editor.write_note(0.1, "mine");
    editor.press(Modifiers::COMMAND, Key::O);
    editor.enter("Path", second.to_str().unwrap());
    assert_eq!(
        editor.notes(),
        written[1..],
        "notes on one file do not hide those in another of the same run"
    );
}

#[test]
#[ignore = "needs Vulkan"]
fn the_window_saves_a_picture_and_a_clip_of_the_selected_stretch() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Driver::open(&["carry-wall"]);
    editor.seek(1.0);
    editor.key(Key::M);
    editor.seek(1.2);
    editor.save("Save a picture…", &folder.path().join("a"));
    editor.save("Save a clip…", &folder.path().join("a"));
    assert_eq!(image::open(folder.path().join("a.png")).unwrap().width(), 1280);
    let mut clip = gif::Decoder::new(std::fs::File::open(folder.path().join("a.gif")).unwrap()).unwrap();
    let delays: Vec<_> = std::iter::from_fn(|| Some(clip.read_next_frame().unwrap()?.delay)).collect();
    assert_eq!(
        (delays.iter().sum::<u16>(), editor.tick()),
        (20, 72),
        "0.2 s, and the playhead has not moved"
    );
}
